package fuse

import (
	"sync"

	"github.com/gopherlab/gopherlab/internal/hostmem"
	"github.com/gopherlab/gopherlab/internal/kernels/simd"
	"github.com/gopherlab/gopherlab/internal/parallel"
	"github.com/gopherlab/gopherlab/internal/scalar"
	"github.com/gopherlab/gopherlab/kernels/jit"
)

const (
	// piece is how many rows go through all steps of a phase together: few enough
	// for the second cache, and enough for the processor to prefetch well.
	piece = 4096
	// grain is how many rows a core takes at a time, unless a matrix asks for fewer.
	grain = 8192
)

// scratch is room for three pieces of any type: two operands and a partial result.
type scratch [3][piece]complex128

var scratches = sync.Pool{New: func() any { return new(scratch) }}

// A rowRange is the piece that a core works on, with its sums so far.
type rowRange[T scalar.Type] struct {
	lo, hi int
	room   [3][]T
	sums   [maxSums]complex128
}

func (m *Machine[T]) runOnCPU(ph *phase[T]) {
	rows, numSums := grain, 0
	steps := make([]func(*rowRange[T]), len(ph.steps))
	for k, s := range ph.steps {
		steps[k] = m.prepare(s, numSums)
		if s.sum != nil {
			numSums++
		}
		if s.matrix != nil {
			rows = min(rows, s.matrix.Grain())
		}
	}
	parts := parallel.Partials(ph.n, rows, func(lo, hi int) [maxSums]complex128 {
		room := scratches.Get().(*scratch)
		defer scratches.Put(room)
		var r rowRange[T]
		for k := range room {
			r.room[k] = hostmem.Cast[T](room[k][:])
		}
		for r.lo = lo; r.lo < hi; r.lo = r.hi {
			r.hi = min(r.lo+piece, hi)
			for _, do := range steps {
				do(&r)
			}
		}
		return r.sums
	})
	for k, sum := range ph.sums() {
		m.vars[sum.index] = 0
		for _, part := range parts {
			m.vars[sum.index] += part[k]
		}
	}
	m.interpret(ph.logic)
}

// A hostTerm is a Term with its coefficient and its arrays at hand.
type hostTerm[T scalar.Type] struct {
	coef T
	a, b []T
}

func (m *Machine[T]) onHost(t Term) hostTerm[T] {
	h := hostTerm[T]{coef: 1}
	if t.coef != nil {
		h.coef = scalar.Narrow[T](m.eval(t.coef))
	}
	for k, data := range []*[]T{&h.a, &h.b} {
		if array := t.vec.arrays[k]; array != 0 {
			*data = m.arrays[array-1].Data()
		}
	}
	return h
}

// in returns the term's vector on the rows of r, using r.room[room] if it is not stored.
func (t *hostTerm[T]) in(r *rowRange[T], room int) []T {
	if t.a != nil && t.b == nil {
		return t.a[r.lo:r.hi]
	}
	entries := r.room[room][:r.hi-r.lo]
	if t.a == nil {
		simd.Fill(entries, 1)
	} else {
		simd.Mul(entries, t.a[r.lo:r.hi], t.b[r.lo:r.hi])
	}
	return entries
}

// prepare returns the function that does s on a piece. A sum goes to sums[slot].
func (m *Machine[T]) prepare(s step[T], slot int) func(*rowRange[T]) {
	terms := make([]hostTerm[T], len(s.terms))
	for k, t := range s.terms {
		terms[k] = m.onHost(t)
	}
	switch s.kind {
	case dot:
		return func(r *rowRange[T]) { r.sums[slot] += simd.Dot(terms[0].in(r, 0), terms[1].in(r, 1)) }
	case sumAbs:
		return func(r *rowRange[T]) { r.sums[slot] += complex(simd.SumAbs(terms[0].in(r, 0)), 0) }
	}
	dst := m.Array(s.dst).Data()
	switch s.kind {
	case product:
		layout, x := s.matrix.OnHost(), m.Array(s.gather).Data()
		return func(r *rowRange[T]) { layout.Product(dst[r.lo:r.hi], r.lo, x) }
	case apply:
		run := jit.Loop.Pieces(m.bound(s))
		return func(r *rowRange[T]) { run(r.lo, r.hi) }
	case invert:
		return func(r *rowRange[T]) {
			for i, v := range terms[0].in(r, 0) {
				dst[r.lo+i] = 1 / v
			}
		}
	}
	return func(r *rowRange[T]) { combineRows(dst[r.lo:r.hi], terms, r) }
}

// combineRows writes dst only with the last term, since any of them may read it.
func combineRows[T scalar.Type](dst []T, terms []hostTerm[T], r *rowRange[T]) {
	sum, coef := terms[0].in(r, 0), terms[0].coef
	if len(terms) == 1 {
		simd.Scale(dst, coef, sum)
	}
	for k := 1; k < len(terms); k++ {
		out := dst
		if k < len(terms)-1 {
			out = r.room[2][:len(dst)]
		}
		if t := &terms[k]; coef == 1 {
			simd.Axpy(out, t.coef, t.in(r, 1), sum)
		} else {
			simd.Axpby(out, t.coef, t.in(r, 1), coef, sum)
		}
		sum, coef = out, 1
	}
}

func (m *Machine[T]) interpret(logic []statement) {
	for _, s := range logic {
		switch {
		case s.when != nil && m.eval(s.when) == 0:
		case s.stop != 0:
			m.stop = s.stop
			return
		case s.target != nil:
			m.vars[s.target.index] = m.eval(s.value)
		default:
			m.records = append(m.records, m.eval(s.value))
		}
	}
}
