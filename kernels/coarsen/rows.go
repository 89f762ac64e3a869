package coarsen

import (
	"math"
	"math/cmplx"
	"slices"
	"sync"

	"github.com/gopherlab/gopherlab/cuda"
	"github.com/gopherlab/gopherlab/kernels"
	"github.com/gopherlab/gopherlab/kernels/spalg"
	"github.com/gopherlab/gopherlab/kernels/spmv"
)

// launch runs a kernel with a thread for each row of a. It takes the rows and arrays of a before args.
func launch[T kernels.Scalar](a spmv.CSR[T], file, name string, args ...any) {
	a.Device().Kernel("coarsen/"+file, name+"<"+kernels.CName[T]()+">").
		Launch(cuda.Cover(a.Rows, 128), append([]any{a.Rows, a.RowPtr, a.Col, a.Val}, args...)...)
}

// eachRow is launch on the CPU.
func eachRow[T kernels.Scalar](a spmv.CSR[T], visit func(i int, col []int32, val []T)) {
	ptr, col, val := a.RowPtr.Data(), a.Col.Data(), a.Val.Data()
	kernels.For(a.Rows, spalg.Grain(a), func(lo, hi int) {
		for i := lo; i < hi; i++ {
			visit(i, col[ptr[i]:ptr[i+1]], val[ptr[i]:ptr[i+1]])
		}
	})
}

var spareSizes = sync.Pool{New: func() any { return new([]float64) }}

// eachRowSized is eachRow with the magnitudes of the entries.
func eachRowSized[T kernels.Scalar](a spmv.CSR[T], visit func(i int, col []int32, val []T, sizes []float64)) {
	ptr, col, val := a.RowPtr.Data(), a.Col.Data(), a.Val.Data()
	kernels.For(a.Rows, spalg.Grain(a), func(lo, hi int) {
		spare := spareSizes.Get().(*[]float64)
		defer spareSizes.Put(spare)
		first, n := ptr[lo], int(ptr[hi]-ptr[lo])
		sizes := slices.Grow((*spare)[:0], n)[:n]
		*spare = sizes
		magnitudes(sizes, val[first:ptr[hi]])
		for i := lo; i < hi; i++ {
			from, to := ptr[i], ptr[i+1]
			visit(i, col[from:to], val[from:to], sizes[from-first:to-first])
		}
	})
}

func magnitudes[T kernels.Scalar](sizes []float64, val []T) {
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

func realMagnitudes[R kernels.Real](sizes []float64, val []R) {
	for k, v := range val {
		sizes[k] = math.Abs(float64(v))
	}
}

func magnitude[T kernels.Scalar](v T) float64 {
	z := kernels.Widen(v)
	if imag(z) == 0 {
		return math.Abs(real(z))
	}
	return cmplx.Abs(z)
}
