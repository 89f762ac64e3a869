package spmv

import (
	"math/cmplx"

	"github.com/gopherlab/gopherlab/internal/device"
	"github.com/gopherlab/gopherlab/internal/kernels/vec"
	"github.com/gopherlab/gopherlab/internal/scalar"
)

// Sizes is what the magnitudes and the row sums of a finite square matrix tell.
type Sizes struct {
	Largest  float64    // the largest modulus of an entry
	Total    complex128 // the sum of all entries
	Balanced bool       // every row adds up to zero, within rounding
}

// Sizes works them out on its first call.
func (m *Matrix[T]) Sizes() Sizes {
	if m.sizes.Load() == nil {
		m.sizes.Store(new(m.findSizes()))
	}
	return *m.sizes.Load()
}

func (m *Matrix[T]) findSizes() Sizes {
	if m.Val.Len() == 0 {
		return Sizes{}
	}
	ones, sums := device.Make[T](m.Device(), m.Rows), device.Make[T](m.Device(), m.Rows)
	defer device.FreeAll(ones, sums)
	vec.Fill(ones, 1)
	m.Product(sums, ones)
	s := Sizes{Largest: vec.NormInf(m.Val), Total: vec.Sum(sums)}
	if vec.NormInf(sums) > 1000*scalar.Epsilon[T]()*s.Largest {
		return s
	}
	// Single precision has no digits to spare: a shift of a few ε may be meant.
	rounding := max(2*scalar.Epsilon[T](), 32*scalar.Epsilon[float64]())
	diagonal := m.Diagonal()
	defer diagonal.Free()
	sums.Clear()
	m.Residual(sums, sums, ones)
	d := diagonal.OnHost()
	for i, sum := range sums.OnHost() {
		if sum != 0 && cmplx.Abs(scalar.Widen(sum)) > rounding*cmplx.Abs(scalar.Widen(d[i])) {
			return s
		}
	}
	s.Balanced = true
	return s
}
