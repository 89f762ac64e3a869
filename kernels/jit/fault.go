package jit

import (
	"errors"
	"fmt"
	"math"
	"strings"
	"sync"

	"github.com/gopherlab/gopherlab/kernels/jit/internal/expand"
	"github.com/gopherlab/gopherlab/kernels/jit/internal/ir"
)

// A Fault is the panic of a kernel: an index out of range, a division by zero or a call of panic.
type Fault struct {
	Position string // of the kernel's line
	Message  string
	Op       string // that launched it
	Index    []int  // for which it has failed
}

// Error says where, what and for which index.
func (f *Fault) Error() string {
	index := strings.ReplaceAll(strings.Trim(fmt.Sprint(f.Index), "[]"), " ", ", ")
	if len(f.Index) > 1 {
		index = "(" + index + ")"
	}
	return strings.TrimPrefix(fmt.Sprintf("%s: %s, at index %s of %s", f.Position, f.Message, index, f.Op), ": ")
}

// RuntimeError makes a fault a runtime.Error, as those of plain Go are.
func (f *Fault) RuntimeError() {}

// Poll lets the program's host stop the calling goroutine. Package ops sets it, once.
var Poll = func() {}

// Locate returns a position of a translation as its user knows it. A notebook sets it, once.
var Locate = func(position string) string { return position }

// located returns an error of an expansion for the user.
func located(err error) error {
	if r, ok := errors.AsType[*expand.Refusal](err); ok {
		return &expand.Refusal{Position: Locate(r.Position), Reason: r.Reason}
	}
	return err
}

// ErrInterrupted is the panic of a kernel that [Interrupt] has stopped.
var ErrInterrupted = errors.New("a kernel was interrupted, and has done only part of its work")

// The sites of all kernels share one numbering, since a GPU reports a fault long after its launch.
var sites struct {
	sync.Mutex
	all []site
}

type site struct {
	expand.Site
	op   string
	rank int
}

// register returns the number after which some sites are counted.
func register(op string, rank int, list []expand.Site) int {
	sites.Lock()
	defer sites.Unlock()
	first := len(sites.all)
	for _, s := range list {
		sites.all = append(sites.all, site{s, op, rank})
	}
	return first
}

func explain(fault ir.Fault) error {
	if fault.Site == ir.Stopped {
		Poll() // which in a notebook ends the cell
		return ErrInterrupted
	}
	sites.Lock()
	s := sites.all[fault.Site-1]
	sites.Unlock()
	var values []any
	for i, kind := range s.Kinds[:min(len(s.Kinds), ir.FaultValues)] {
		switch bits := fault.Values[i]; {
		case kind == ir.Bool:
			values = append(values, bits != 0)
		case kind == ir.F32:
			values = append(values, float32(math.Float64frombits(bits)))
		case kind == ir.F64:
			values = append(values, math.Float64frombits(bits))
		case kind.Signed():
			values = append(values, int64(bits))
		default:
			values = append(values, bits)
		}
	}
	f := &Fault{Position: Locate(s.Position), Message: fmt.Sprintf(s.Format, values...), Op: s.op}
	for _, i := range fault.Index[:s.rank] {
		f.Index = append(f.Index, int(i))
	}
	return f
}
