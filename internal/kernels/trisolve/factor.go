// Package trisolve applies the diagonal incomplete factorisation of a sparse
// matrix, M = (D + L)·D⁻¹·(D + U), in which L and U are the matrix's own strict
// triangles and D makes the diagonal of M equal to the matrix's.
package trisolve

import (
	"math"
	"math/cmplx"

	"github.com/gopherlab/gopherlab/internal/device"
	"github.com/gopherlab/gopherlab/internal/hostmem"
	"github.com/gopherlab/gopherlab/internal/kernels/buildcsr"
	"github.com/gopherlab/gopherlab/internal/kernels/spmv"
	"github.com/gopherlab/gopherlab/internal/parallel"
	"github.com/gopherlab/gopherlab/internal/scalar"
)

// Factors is the factorisation of a matrix, on its device. One goroutine at a
// time may use it.
type Factors[T scalar.Type] interface {
	// Solve sets z to M⁻¹·r.
	Solve(z, r device.Array[T])
	// Free releases the factors.
	Free()
}

// Factor factorises a square matrix that has no zero on its diagonal. A pivot
// that cancels, as the last of a singular chain does, gives way to the diagonal.
func Factor[T scalar.Type](a spmv.CSR[T]) Factors[T] {
	if a.Device().IsGPU() {
		return newLevelled(a)
	}
	return newSweeps(a)
}

// cancelled returns the part of its diagonal entry below which a pivot has cancelled.
func cancelled[T scalar.Type]() float64 { return math.Sqrt(scalar.Epsilon[T]()) }

// sweeps is the factors on the CPU.
type sweeps[T scalar.Type] struct {
	inverse      []T             // D⁻¹
	lower, upper buildcsr.CSR[T] // D⁻¹L and D⁻¹U
}

func newSweeps[T scalar.Type](a spmv.CSR[T]) *sweeps[T] {
	whole, least := a.Host(), cancelled[T]()
	ptr, col, val := whole.RowPtr, whole.Col, whole.Val
	inverse := hostmem.Make[T](a.Rows)
	below, above := hostmem.Make[int64](a.Rows+1), hostmem.Make[int64](a.Rows+1)
	for i := range inverse {
		var pivot T
		k := ptr[i]
		for ; k < ptr[i+1] && int(col[k]) < i; k++ {
			j := col[k]
			if mirror, ok := whole.Find(int(j), i); ok {
				pivot -= val[k] * inverse[j] * mirror
			}
		}
		below[i+1] = below[i] + k - ptr[i]
		above[i+1] = above[i] + ptr[i+1] - (k + 1)
		if pivot += val[k]; cmplx.Abs(scalar.Widen(pivot/val[k])) < least {
			pivot = val[k]
		}
		inverse[i] = 1 / pivot
	}
	return &sweeps[T]{
		inverse: inverse,
		lower:   pick(whole, below, inverse, func(i int) int64 { return ptr[i] }),
		upper:   pick(whole, above, inverse, func(i int) int64 { return ptr[i+1] - (above[i+1] - above[i]) }),
	}
}

// pick returns rows of the lengths that ptr gives, each times its scale. start
// says where a row begins among the entries of t.
func pick[T scalar.Type](t buildcsr.CSR[T], ptr []int64, scales []T, start func(row int) int64) buildcsr.CSR[T] {
	n := int(ptr[t.Rows])
	out := buildcsr.CSR[T]{Rows: t.Rows, Cols: t.Cols, RowPtr: ptr, Col: hostmem.Undefined[int32](n),
		Val: hostmem.Undefined[T](n)}
	parallel.For(t.Rows, 8192, func(lo, hi int) {
		for i := lo; i < hi; i++ {
			from, scale := start(i), scales[i]
			for k := ptr[i]; k < ptr[i+1]; k, from = k+1, from+1 {
				out.Col[k], out.Val[k] = t.Col[from], scale*t.Val[from]
			}
		}
	})
	return out
}

func (f *sweeps[T]) Solve(z, r device.Array[T]) {
	// In each row the nearest column comes last, as it waits for the row before.
	dst, src, lower, upper := z.Data(), r.Data(), f.lower, f.upper
	for i, inverse := range f.inverse {
		sum := inverse * src[i]
		for k := lower.RowPtr[i]; k < lower.RowPtr[i+1]; k++ {
			sum -= lower.Val[k] * dst[lower.Col[k]]
		}
		dst[i] = sum
	}
	for i := len(dst) - 1; i >= 0; i-- {
		sum := dst[i]
		for k := upper.RowPtr[i+1] - 1; k >= upper.RowPtr[i]; k-- {
			sum -= upper.Val[k] * dst[upper.Col[k]]
		}
		dst[i] = sum
	}
}

func (f *sweeps[T]) Free() { *f = sweeps[T]{} }
