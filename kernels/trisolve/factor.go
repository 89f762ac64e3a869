// Package trisolve applies the diagonal incomplete factorisation of a sparse
// matrix, M = (D + L)·D⁻¹·(D + U), in which L and U are the matrix's own strict
// triangles and D makes the diagonal of M equal to the matrix's.
package trisolve

import (
	"math"
	"math/cmplx"
	"slices"

	"github.com/gopherlab/gopherlab/kernels"
	"github.com/gopherlab/gopherlab/kernels/spmv"
)

// A triangle is the rows of D⁻¹L or D⁻¹U, on the host.
type triangle[T kernels.Scalar] struct {
	ptr []int64
	col []int32
	val []T
}

// Factors is the factorisation of a matrix, on its device. One goroutine at a
// time may use it.
type Factors[T kernels.Scalar] interface {
	// Solve sets z to M⁻¹·r.
	Solve(z, r kernels.Array[T])
	// Free releases the factors.
	Free()
}

// Factor factorises a square matrix that has no zero on its diagonal. A pivot
// that cancels, as the last of a singular chain does, gives way to the diagonal.
func Factor[T kernels.Scalar](a spmv.CSR[T]) Factors[T] {
	if a.Device().IsGPU() {
		return newLevelled(a)
	}
	return newSweeps(a)
}

// cancelled returns the part of its diagonal entry below which a pivot has cancelled.
func cancelled[T kernels.Scalar]() float64 { return math.Sqrt(kernels.Epsilon[T]()) }

// sweeps is the factors on the CPU.
type sweeps[T kernels.Scalar] struct {
	inverse      []T // D⁻¹
	lower, upper triangle[T]
}

func newSweeps[T kernels.Scalar](a spmv.CSR[T]) *sweeps[T] {
	ptr, col, val, least := a.RowPtr.Data(), a.Col.Data(), a.Val.Data(), cancelled[T]()
	inverse := kernels.HostSlice[T](a.Rows)
	below, above := kernels.HostSlice[int64](a.Rows+1), kernels.HostSlice[int64](a.Rows+1)
	for i := range inverse {
		var pivot T
		k := ptr[i]
		for ; k < ptr[i+1] && int(col[k]) < i; k++ {
			j := col[k]
			if at, ok := slices.BinarySearch(col[ptr[j]:ptr[j+1]], int32(i)); ok {
				pivot -= val[k] * inverse[j] * val[ptr[j]+int64(at)]
			}
		}
		below[i+1] = below[i] + k - ptr[i]
		above[i+1] = above[i] + ptr[i+1] - (k + 1)
		if pivot += val[k]; cmplx.Abs(kernels.Widen(pivot/val[k])) < least {
			pivot = val[k]
		}
		inverse[i] = 1 / pivot
	}
	whole := triangle[T]{ptr, col, val}
	return &sweeps[T]{
		inverse: inverse,
		lower:   whole.pick(below, inverse, func(i int) int64 { return ptr[i] }),
		upper:   whole.pick(above, inverse, func(i int) int64 { return ptr[i+1] - (above[i+1] - above[i]) }),
	}
}

// pick returns rows of the lengths that ptr gives, each times its scale. start
// says where a row begins among the entries of t.
func (t triangle[T]) pick(ptr []int64, scales []T, start func(row int) int64) triangle[T] {
	rows := len(ptr) - 1
	out := triangle[T]{ptr, kernels.HostSlice[int32](int(ptr[rows])), kernels.HostSlice[T](int(ptr[rows]))}
	kernels.For(rows, 8192, func(lo, hi int) {
		for i := lo; i < hi; i++ {
			from, scale := start(i), scales[i]
			for k := ptr[i]; k < ptr[i+1]; k, from = k+1, from+1 {
				out.col[k], out.val[k] = t.col[from], scale*t.val[from]
			}
		}
	})
	return out
}

func (f *sweeps[T]) Solve(z, r kernels.Array[T]) {
	// In each row the nearest column comes last, as it waits for the row before.
	dst, src, lower, upper := z.Data(), r.Data(), f.lower, f.upper
	for i, inverse := range f.inverse {
		sum := inverse * src[i]
		for k := lower.ptr[i]; k < lower.ptr[i+1]; k++ {
			sum -= lower.val[k] * dst[lower.col[k]]
		}
		dst[i] = sum
	}
	for i := len(dst) - 1; i >= 0; i-- {
		sum := dst[i]
		for k := upper.ptr[i+1] - 1; k >= upper.ptr[i]; k-- {
			sum -= upper.val[k] * dst[upper.col[k]]
		}
		dst[i] = sum
	}
}

func (f *sweeps[T]) Free() { *f = sweeps[T]{} }
