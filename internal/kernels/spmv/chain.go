package spmv

import (
	"cmp"
	"fmt"
	"math/bits"
	"slices"

	"github.com/gopherlab/gopherlab/internal/device"
	"github.com/gopherlab/gopherlab/internal/scalar"
)

// MostStages is the most products in a [Chain].
const MostStages = 48

// A Chain is a linear map made of small products, such as the coarse levels of multigrid. A GPU
// runs it within one kernel, whose code is the same for all chains. Products that do not depend
// on each other run side by side, since a barrier takes longer than a small product.
type Chain[T scalar.Type] struct {
	stages  []stage[T]
	room    int // for the results of all stages
	longest map[device.Array[int64]]int
	warps   int
	work    device.Array[T]
	arg     chainArgument
}

// A Link is a vector within a chain. The zero Link is a vector of zeros.
type Link struct {
	at     int32 // its place in the chain's memory, plus firstPlace
	passes int   // the barriers after which it is ready
}

// Input is the vector that a chain is applied to.
var Input = Link{at: firstPlace - 1}

// firstPlace makes the zero Link absent, and Input outside, as chain.cuh calls them.
const firstPlace = 2

type stage[T scalar.Type] struct {
	a         CSR[T]
	x, y, dst Link
	scale     float64
	lanes     int // that share a row
}

// chainArgument is the Chain of chain.cuh.
type chainArgument struct {
	work   uintptr
	count  int
	stages [MostStages]stageArgument
}

type stageArgument struct {
	ptr, col, val   uintptr
	rows, x, y, dst int32
	scale           float32
	shift, passEnd  int16 // the logarithm of the lanes; the first stage after the next barrier
}

// A lane takes up to usualInALane entries of an average row, which leaves room for
// longer rows in a batch of chain.cuh, and at most mostInALane of the longest.
const usualInALane, mostInALane = 3, 64

// Add returns y + scale·a·x, with scale in single precision. The chain goes on using a.
func (c *Chain[T]) Add(y Link, scale float64, a CSR[T], x Link) Link {
	if c.longest == nil {
		c.longest = map[device.Array[int64]]int{}
	}
	if _, known := c.longest[a.RowPtr]; !known {
		c.longest[a.RowPtr] = a.LongestRow()
	}
	lanes := max(min(32, (a.Val.Len()-1)/max(a.Rows, 1)/usualInALane+1), (c.longest[a.RowPtr]-1)/mostInALane+1)
	dst := Link{int32(firstPlace + c.room), max(x.passes, y.passes) + 1}
	c.stages = append(c.stages, stage[T]{a, x, y, dst, scale, 1 << bits.Len(uint(lanes-1))})
	c.room += (a.Rows + 31) &^ 31
	return dst
}

// Times returns a·x.
func (c *Chain[T]) Times(a CSR[T], x Link) Link { return c.Add(Link{}, 1, a, x) }

// Fits reports whether the chain has few enough products, and no row that would hold the others up.
func (c *Chain[T]) Fits() bool {
	return len(c.stages) <= MostStages && !slices.ContainsFunc(c.stages, func(s stage[T]) bool { return s.lanes > 32 })
}

// Matrix ends a chain that fits, and whose last result depends on all others and has the input's length.
// The matrix has no entries of its own, and only package fuse can multiply it.
func (c *Chain[T]) Matrix() *Matrix[T] {
	slices.SortStableFunc(c.stages, func(a, b stage[T]) int { return cmp.Compare(a.dst.passes, b.dst.passes) })
	last := &c.stages[len(c.stages)-1]
	last.dst.at = Input.at
	c.work = device.Make[T](last.a.Device(), c.room)
	if last.a.Device().IsGPU() {
		c.describe()
	}
	return &Matrix[T]{CSR: CSR[T]{Rows: last.a.Rows, Cols: last.a.Rows}, layout: c}
}

func (c *Chain[T]) describe() {
	c.arg = chainArgument{work: c.work.DeviceAddr(device.Context(c.work.Device())), count: len(c.stages)}
	first, warps := 0, 0 // of the pass
	for k, s := range c.stages {
		a, arg := s.a.Argument(), &c.arg.stages[k]
		*arg = stageArgument{ptr: a.ptr, col: a.col, val: a.val, rows: a.rows, scale: float32(s.scale),
			x: s.x.at - firstPlace, y: s.y.at - firstPlace, dst: s.dst.at - firstPlace,
			shift: int16(bits.TrailingZeros(uint(s.lanes)))}
		warps += (s.a.Rows*s.lanes + 31) / 32
		c.warps = max(c.warps, warps)
		if k == len(c.stages)-1 || c.stages[k+1].dst.passes > s.dst.passes {
			for ; first <= k; first++ {
				c.arg.stages[first].passEnd = int16(k + 1)
			}
			warps = 0
		}
	}
}

// Product does on the CPU what a GPU does, one stage after another. It is for checking chains.
func (c *Chain[T]) Product(dst []T, lo int, x []T) {
	work := make([]T, 2*c.room)
	vector := func(l Link) []T {
		switch l.at {
		case 0:
			return work[c.room:]
		case Input.at:
			return x
		}
		return work[l.at-firstPlace:]
	}
	for k, s := range c.stages {
		out := make([]T, s.a.Rows)
		rowwise[T]{s.a.Host()}.Product(out, 0, vector(s.x))
		for i, y := range vector(s.y)[:len(out)] {
			out[i] = y + scalar.Narrow[T](complex(s.scale, 0))*out[i]
		}
		if k < len(c.stages)-1 {
			copy(vector(s.dst), out)
		} else {
			copy(dst, out[lo:])
		}
	}
}

// CType names the type of chain.cuh.
func (c *Chain[T]) CType() string { return scalar.Instance[T]("Chain") }

// Chunks returns the most warps that have work between two barriers.
func (c *Chain[T]) Chunks() int { return c.warps }

// Argument returns the value of the chain's CType.
func (c *Chain[T]) Argument() any {
	for _, s := range c.stages {
		if s.a.Val.Freed() {
			panic("gopherlab: use of a freed matrix")
		}
	}
	return c.arg
}

func (c *Chain[T]) String() string { return fmt.Sprintf("a chain of %d products", len(c.stages)) }

func (c *Chain[T]) free() { c.work.Free() }

// IsChain reports whether m is from [Chain.Matrix].
func (m *Matrix[T]) IsChain() bool {
	_, ok := m.chooseLayout().(*Chain[T])
	return ok
}
