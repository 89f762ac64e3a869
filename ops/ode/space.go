package ode

import (
	"math"

	"github.com/gopherlab/gopherlab/internal/kernels/simd"
	"github.com/gopherlab/gopherlab/internal/scalar"
	"github.com/gopherlab/gopherlab/ops"
)

// A space is the arithmetic of states, so that each method is written once for slices and vectors.
type space[V any] interface {
	Size() int
	Zeros() V
	Clear(v V)
	Free(v V)
	// Combine sets dst to the sum of up to seven weighted terms, of which dst may be the first.
	Combine(dst V, weights []float64, terms []V)
	// Measure returns the largest |e|/(abs + rel·max(|y|, |z|)), and the largest |z|. A NaN in e or z shows in them.
	Measure(e, y, z V, abs, rel float64) (err, largest float64)
}

// lists is the space of slices of one length.
type lists int

func (n lists) Size() int        { return int(n) }
func (n lists) Zeros() []float64 { return make([]float64, n) }
func (lists) Clear(v []float64)  { clear(v) }
func (lists) Free([]float64)     {}

func (lists) Combine(dst, weights []float64, terms [][]float64) {
	if len(dst) < 48 { // too short for vector code
		for i := range dst {
			sum := 0.0
			for k := len(terms) - 1; k >= 0; k-- {
				sum += weights[k] * terms[k][i]
			}
			dst[i] = sum
		}
		return
	}
	const piece = 2048 // stays in the first cache
	for lo := 0; lo < len(dst); lo += piece {
		hi := min(lo+piece, len(dst))
		if len(terms) == 1 {
			simd.Scale(dst[lo:hi], weights[0], terms[0][lo:hi])
			continue
		}
		simd.Axpby(dst[lo:hi], weights[0], terms[0][lo:hi], weights[1], terms[1][lo:hi])
		for k := 2; k < len(terms); k++ {
			simd.Axpy(dst[lo:hi], weights[k], terms[k][lo:hi], dst[lo:hi])
		}
	}
}

func (lists) Measure(e, y, z []float64, abs, rel float64) (err, largest float64) {
	for i := range e {
		size, before := math.Abs(z[i]), math.Abs(y[i])
		if size > largest || math.IsNaN(size) {
			largest = size
		}
		if math.Abs(e[i]) <= err*(abs+rel*size) { // as nearly all are, which saves the division
			continue
		}
		err = max(err, math.Abs(e[i])/(abs+rel*max(size, before)))
	}
	return err, largest
}

// vectors is the space of those like a given one.
type vectors[T ops.Scalar] struct{ like *ops.Vector[T] }

func (s vectors[T]) Size() int             { return s.like.Len() }
func (s vectors[T]) Zeros() *ops.Vector[T] { return ops.Like(s.like) }
func (vectors[T]) Clear(v *ops.Vector[T])  { ops.Fill(v, 0) }
func (vectors[T]) Free(v *ops.Vector[T])   { v.Free() }

func (vectors[T]) Combine(dst *ops.Vector[T], weights []float64, terms []*ops.Vector[T]) {
	var w [7]T
	var v [7]*ops.Vector[T]
	for k := range v {
		v[k] = terms[min(k, len(terms)-1)]
	}
	for k := range terms {
		w[k] = scalar.Narrow[T](complex(weights[k], 0))
	}
	a, b, c, d, e, f, g := v[0], v[1], v[2], v[3], v[4], v[5], v[6] // a repeated term is read from the cache
	ops.For(dst.Len(), translated1(func(i int) {
		dst.Set(i, w[0]*a.At(i)+(w[1]*b.At(i)+w[2]*c.At(i)+w[3]*d.At(i)+w[4]*e.At(i)+w[5]*f.At(i)+w[6]*g.At(i)))
	}, &dst, &w, &a, &b, &c, &d, &e, &f, &g))
}

func (vectors[T]) Measure(e, y, z *ops.Vector[T], abs, rel float64) (err, largest float64) {
	size := sizeOf[T]()
	both := ops.MaxOver(e.Len(), translated2(func(i int) [2]float64 {
		next := size(z.At(i))
		return [2]float64{size(e.At(i)) / (abs + rel*max(size(y.At(i)), next)), next}
	}, &size, &z, &e, &abs, &rel, &y))
	return both[0], both[1]
}

// sizeOf returns a kernel for the modulus. For complex numbers the larger part serves, and cannot overflow.
func sizeOf[T ops.Scalar]() func(T) float64 {
	for _, size := range []any{translated3(size32), translated4(size64), translated5(sizeComplex64)} {
		if size, ok := size.(func(T) float64); ok {
			return size
		}
	}
	return any(translated6(sizeComplex128)).(func(T) float64)
}

func size32(x float32) float64            { return math.Abs(float64(x)) }
func size64(x float64) float64            { return math.Abs(x) }
func sizeComplex64(z complex64) float64   { return sizeComplex128(complex128(z)) }
func sizeComplex128(z complex128) float64 { return max(math.Abs(real(z)), math.Abs(imag(z))) }
