package coarsen

import (
	"math"
	"math/cmplx"
	"slices"
	"sync"

	"github.com/gopherlab/gopherlab/internal/cuda"
	"github.com/gopherlab/gopherlab/internal/device"
	"github.com/gopherlab/gopherlab/internal/kernels/buildcsr"
	"github.com/gopherlab/gopherlab/internal/kernels/spalg"
	"github.com/gopherlab/gopherlab/internal/kernels/spmv"
	"github.com/gopherlab/gopherlab/internal/parallel"
	"github.com/gopherlab/gopherlab/internal/scalar"
)

// The size of a block, and the most entries that one thread takes, as in rows.cuh.
const threads, shortRow = 256, 256

// plainGrain is how many rows a core takes at a time, where it does not look at their entries.
const plainGrain = 1 << 13

// A graph is a matrix that is ready for work on each of its rows.
type graph[T scalar.Type] struct {
	spmv.CSR[T]
	// On a GPU, the count and then the numbers of the rows that take a whole block. The graph's maker frees it.
	long device.Array[int32]
}

func newGraph[T scalar.Type](a spmv.CSR[T]) graph[T] {
	g := graph[T]{CSR: a}
	if a.Device().IsGPU() && a.Cols > shortRow {
		g.long = device.Zeros[int32](a.Device(), 1+a.Val.Len()/shortRow)
		device.Kernel(a.Device(), "coarsen/smoother.cu", "listLongRows").
			Launch(cuda.Cover(a.Rows, threads), g.long, a.Rows, a.RowPtr)
	}
	return g
}

// launch runs a kernel whose first parameters are ROWS_OF(T).
func (g graph[T]) launch(file, template string, args ...any) {
	const mostForLongRows = 512
	blocks := (g.Rows+threads-1)/threads + min(g.long.Len(), mostForLongRows)
	device.Kernel(g.Device(), "coarsen/"+file, scalar.Instance[T](template)).
		Launch(cuda.Blocks(blocks, threads), append([]any{g.Rows, g.long, g.RowPtr, g.Col, g.Val}, args...)...)
}

// Prepare starts to compile, side by side, what a GPU needs for a Hermitian matrix.
func Prepare[T scalar.Type](dev *device.Device) {
	of := func(template string) string { return scalar.Instance[T](template) }
	device.Prepare(dev, "coarsen/smoother.cu", "listLongRows", of("measure"), of("setBars"), of("countStrong"), of("fillSmoother"))
	device.Prepare(dev, "coarsen/aggregate.cu", of("spreadKeys"), of("elect"), of("join"))
}

// eachRange shares the rows of a out to the cores.
func eachRange[T scalar.Type](a spmv.CSR[T], visit func(rows *buildcsr.CSR[T], lo, hi int)) {
	rows := a.Host()
	parallel.For(a.Rows, spalg.Grain(a), func(lo, hi int) { visit(&rows, lo, hi) })
}

var spareSizes = sync.Pool{New: func() any { return new([]float64) }}

// eachRowSized calls visit on all cores for each row of a, with the place of its
// first entry and the magnitudes of them all.
func eachRowSized[T scalar.Type](a spmv.CSR[T], visit func(i int, first int64, col []int32, sizes []float64)) {
	eachRange(a, func(rows *buildcsr.CSR[T], lo, hi int) {
		spare := spareSizes.Get().(*[]float64)
		defer spareSizes.Put(spare)
		ptr := rows.RowPtr
		start, n := ptr[lo], int(ptr[hi]-ptr[lo])
		sizes := slices.Grow((*spare)[:0], n)[:n]
		*spare = sizes
		magnitudes(sizes, rows.Val[start:ptr[hi]])
		for i := lo; i < hi; i++ {
			from, to := ptr[i], ptr[i+1]
			visit(i, from, rows.Col[from:to], sizes[from-start:to-start])
		}
	})
}

func magnitudes[T scalar.Type](sizes []float64, val []T) {
	switch val := any(val).(type) {
	case []float32:
		realMagnitudes(sizes, val)
	case []float64:
		realMagnitudes(sizes, val)
	case []T:
		for k, v := range val {
			sizes[k] = magnitude(v)
		}
	}
}

func realMagnitudes[R scalar.Real](sizes []float64, val []R) {
	for k, v := range val {
		sizes[k] = math.Abs(float64(v))
	}
}

func magnitude[T scalar.Type](v T) float64 {
	z := scalar.Widen(v)
	if imag(z) == 0 {
		return math.Abs(real(z))
	}
	return cmplx.Abs(z)
}
