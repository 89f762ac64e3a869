package fuse

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unsafe"

	"github.com/gopherlab/gopherlab/internal/device"
	"github.com/gopherlab/gopherlab/internal/kernels/spmv"
	"github.com/gopherlab/gopherlab/internal/scalar"
)

// plainThreads is the size of the blocks of a kernel without barriers.
const plainThreads = 256

// A composer writes the CUDA source of phases. Parameters are numbered by
// first use, so equal steps give equal source, which is compiled once.
type composer[T scalar.Type] struct {
	composed
	matrices []*spmv.Matrix[T]
	parts    int // so far
	body     strings.Builder
	varsOut  string // the format of a variable
}

// compose returns the kernel "run" for one phase, or for rounds of several.
func compose[T scalar.Type](phases []*phase[T], loop bool) (*composed, string) {
	first := phases[0]
	c := &composer[T]{matrices: matricesOf(phases)}
	head, bounds := "Grid grid, ", device.GridThreads
	if loop || first.changesScalars() || first.isChain() {
		c.withBarriers(phases, loop)
	} else {
		head, bounds = "", plainThreads
		c.withoutBarriers(first)
	}
	head += "State* state, int64 n, int64 rounds"
	for k, ph := range phases {
		if ph.n != first.n {
			head += fmt.Sprintf(", int64 n%d", k)
		}
	}
	for k := range c.arrays {
		head += fmt.Sprintf(", T* v%d", k)
	}
	for k := range c.inputs {
		head += fmt.Sprintf(", complex128 in%d", k)
	}
	for k, a := range c.matrices {
		head += fmt.Sprintf(", const __grid_constant__ %s m%d", a.OnDevice().CType(), k)
	}
	parts, flags := "", ""
	for k, s := range applications(phases) {
		source, cType := s.part.Named(fmt.Sprint("part", k))
		parts, head = parts+source, head+fmt.Sprintf(", const __grid_constant__ %s k%d", cType, k)
		flags += fmt.Sprintf("bool unusual%d = false;\n", k)
	}
	return new(c.composed), fmt.Sprintf(kernelFormat, parts, scalar.CName[T](), bounds, head, flags+c.body.String())
}

const kernelFormat = `#include "fuse/fuse.cuh"
%s
typedef %s T;
typedef Wide<T> W;
__global__ void __launch_bounds__(%d) run(%s) {
%s}
`

func (c *composer[T]) line(format string, args ...any) {
	fmt.Fprintf(&c.body, format, args...)
	c.body.WriteByte('\n')
}

// number returns the place of v in list, where it is added if it is new.
func number[V comparable](list *[]V, v V) int {
	if !slices.Contains(*list, v) {
		*list = append(*list, v)
	}
	return slices.Index(*list, v)
}

func (c *composer[T]) withoutBarriers(ph *phase[T]) {
	c.varsOut = "narrow<W>(state->vars[%d])"
	c.tile = 1
	c.line("awaitEarlier();\n[[maybe_unused]] const int round = 0;")
	if ph.steps[0].kind == sumChunks {
		c.sumChunks(ph.steps[0])
		return
	}
	c.tile = tile(ph)
	c.rows(ph, nil)
	c.line("takeRows<%d, 0, W>(int64(blockIdx.x) * %d + threadIdx.x, %d, n, nullptr, compute, store);", c.tile, c.tile*plainThreads, plainThreads)
}

func (c *composer[T]) withBarriers(phases []*phase[T], loop bool) {
	c.varsOut, c.barriers = "s.vars[%d]", len(phases)
	c.line("__shared__ Scalars<W> s;\ns.load(state);\n[[maybe_unused]] bool backward = true;\nfor (int round = 0; round < rounds; round++) {")
	for k, ph := range phases {
		var next *phase[T]
		if loop {
			next = phases[(k+1)%len(phases)]
		}
		c.line("{")
		if ph.n != phases[0].n {
			c.line("[[maybe_unused]] const int64 n = n%d;", k)
		}
		switch {
		case len(ph.steps) == 0:
			c.line("grid.sync();")
		case ph.isChain():
			s := ph.steps[0]
			c.line("m%d.run(grid, %s, %s);", slices.Index(c.matrices, s.matrix), c.array(s.gather.array()), c.array(s.dst.array()))
			c.barriers += spmv.MostStages
		case ph.steps[0].kind == sumChunks:
			c.sumChunks(ph.steps[0])
			c.line("grid.sync();")
		default:
			c.rows(ph, next)
			// Without a sum that depends on them, only a fence orders a product's loads before later stores.
			fence := loop && (next.gathers() || ph.gathers() && len(ph.sums()) == 0)
			if len(ph.sums()) > 0 {
				c.line("const W* sums =")
			}
			c.line("sweep<%d, %d, %t, W>(grid, n, backward = !backward, compute, store);", tile(ph), len(ph.sums()), fence)
		}
		c.logic(ph)
		c.line("}")
	}
	c.line("}\ns.store(state);")
}

func (ph *phase[T]) isChain() bool {
	return len(ph.steps) > 0 && ph.steps[0].kind == sumChunks && ph.steps[0].matrix.IsChain()
}

func (ph *phase[T]) gathers() bool {
	return slices.ContainsFunc(ph.steps, func(s step[T]) bool { return s.gather != Vec{} })
}

// reads reports whether a step of ph reads an array.
func (ph *phase[T]) reads(array int) bool {
	has := func(v Vec) bool { return slices.Contains(v.arrays[:], array) }
	return slices.ContainsFunc(ph.steps, func(s step[T]) bool {
		return has(s.gather) || slices.ContainsFunc(s.terms, func(t Term) bool { return has(t.vec) })
	})
}

// tile returns how many rows a thread takes at a time: enough to keep the
// memory busy, and few enough for its registers.
func tile[T scalar.Type](ph *phase[T]) int {
	size := int(unsafe.Sizeof(T(0)))
	for _, s := range ph.steps {
		if s.matrix != nil && !s.matrix.IsBanded() {
			return 1
		}
	}
	if ph.gathers() {
		return max(8/size, 1)
	}
	return max(16/size, 1)
}

func (c *composer[T]) scalar(s *Scalar) string {
	switch s.kind {
	case constant:
		return "W(" + strconv.FormatFloat(s.value, 'e', -1, 64) + ")"
	case variable:
		return fmt.Sprintf(c.varsOut, s.index)
	case input:
		return fmt.Sprintf("narrow<W>(in%d)", number(&c.inputs, s.index))
	}
	a := c.scalar(s.a)
	if s.b == s.a {
		return fmt.Sprintf(s.op.cuda, a, a)
	}
	return fmt.Sprintf(s.op.cuda, a, c.scalar(s.b))
}

// logic writes what the first thread of each block does after a barrier.
func (c *composer[T]) logic(ph *phase[T]) {
	if !ph.changesScalars() {
		return
	}
	c.line("if (threadIdx.x == 0) do {")
	for k, sum := range ph.sums() {
		c.line("%s = sums[%d];", c.scalar(sum), k)
	}
	for _, s := range ph.logic {
		if s.when != nil {
			c.line("if (%s != W(0))", c.scalar(s.when))
		}
		switch {
		case s.stop != 0:
			c.line("{ s.stop = %d; break; }", s.stop)
		case s.target != nil:
			c.line("%s = %s;", c.scalar(s.target), c.scalar(s.value))
		default:
			c.line("s.emit(state, %s);", c.scalar(s.value))
			c.emits++
		}
	}
	c.line("} while (false);\n__syncthreads();")
	if ph.canStop() {
		c.line("if (s.stop) break;")
	}
}
