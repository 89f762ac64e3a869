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
type Factors[T kernels.Scalar] struct {
	inverse      kernels.Array[T] // D⁻¹
	lower, upper triangle[T]      // on the CPU
	levelled     *levelled[T]     // on a GPU
}

// Factor factorises a square matrix that has no zero on its diagonal. Each pivot
// depends on earlier ones, so the host works them out for either device. A pivot
// that cancels, as the last of a singular chain does, gives way to the diagonal.
func Factor[T kernels.Scalar](a spmv.CSR[T]) *Factors[T] {
	cancelled := math.Sqrt(kernels.Epsilon[T]())
	ptr, col, val := a.RowPtr.OnHost(), a.Col.OnHost(), a.Val.OnHost()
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
		if pivot += val[k]; cmplx.Abs(kernels.Widen(pivot/val[k])) < cancelled {
			pivot = val[k]
		}
		inverse[i] = 1 / pivot
	}
	whole := triangle[T]{ptr, col, val}
	f := &Factors[T]{
		inverse: kernels.Place(a.Device(), inverse),
		lower:   whole.pick(below, func(i int) (int64, T) { return ptr[i], inverse[i] }),
		upper:   whole.pick(above, func(i int) (int64, T) { return ptr[i+1] - (above[i+1] - above[i]), inverse[i] }),
	}
	if a.Device().IsGPU() {
		return &Factors[T]{inverse: f.inverse, levelled: newLevelled(a.Device(), f.lower, f.upper)}
	}
	return f
}

// pick returns rows of the lengths that ptr gives. source says where each
// starts among the entries of t, and by what it is scaled.
func (t triangle[T]) pick(ptr []int64, source func(row int) (start int64, scale T)) triangle[T] {
	rows := len(ptr) - 1
	out := triangle[T]{ptr, kernels.HostSlice[int32](int(ptr[rows])), kernels.HostSlice[T](int(ptr[rows]))}
	kernels.For(rows, 8192, func(lo, hi int) {
		for i := lo; i < hi; i++ {
			from, scale := source(i)
			for k := ptr[i]; k < ptr[i+1]; k, from = k+1, from+1 {
				out.col[k], out.val[k] = t.col[from], scale*t.val[from]
			}
		}
	})
	return out
}

// Solve sets z to M⁻¹·r.
func (f *Factors[T]) Solve(z, r kernels.Array[T]) {
	if f.levelled != nil {
		f.levelled.solve(z, r, f.inverse)
		return
	}
	// In each row the nearest column comes last, as it waits for the row before.
	dst, src, lower, upper := z.Data(), r.Data(), f.lower, f.upper
	for i, inverse := range f.inverse.Data() {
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

// Free releases the factors.
func (f *Factors[T]) Free() {
	f.inverse.Free()
	if f.levelled != nil {
		f.levelled.free()
	}
	f.lower, f.upper = triangle[T]{}, triangle[T]{}
}
