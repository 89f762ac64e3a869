package simd

import (
	"github.com/gopherlab/gopherlab/internal/hostmem"
	"github.com/gopherlab/gopherlab/internal/scalar"
)

// A reshaping is a loop whose entries change their layout or precision.
type reshaping int

const (
	realPart reshaping = iota
	imagPart
	squaredModulus
	conjugate
	join
	joinZero
	otherPrecision // of real numbers
)

// Convert sets dst to x. D is complex if S is.
func Convert[D, S scalar.Type](dst []D, x []S) {
	switch single := scalar.IsSingle[D](); {
	case single && scalar.IsSingle[S]():
		convert[float32, float32](dst, x)
	case single:
		convert[float32, float64](dst, x)
	case scalar.IsSingle[S]():
		convert[float64, float32](dst, x)
	default:
		convert[float64, float64](dst, x)
	}
}

func convert[To, From scalar.Real, D, S scalar.Type](dst []D, x []S) {
	to, from := hostmem.Cast[To](dst), hostmem.Cast[From](x[:len(dst)])
	switch {
	case len(to) > len(from):
		pairs := hostmem.Cast[[2]To](to)[:len(from)]
		for i := vectorReshape(joinZero, dst, x, x); i < len(from); i++ {
			pairs[i][0], pairs[i][1] = To(from[i]), 0
		}
	case samePrecision[To, From]():
		Copy(to, hostmem.Cast[To](from))
	default:
		for i := vectorReshape(otherPrecision, to, from, from); i < len(to); i++ {
			to[i] = To(from[i])
		}
	}
}

func samePrecision[A, B scalar.Type]() bool { return scalar.IsSingle[A]() == scalar.IsSingle[B]() }

// Conj sets dst to the complex conjugate of x.
func Conj[T scalar.Type](dst, x []T) {
	if !scalar.IsComplex[T]() {
		Copy(dst, x)
		return
	}
	done := vectorReshape(conjugate, dst, x, x)
	if dst, x = dst[done:], x[done:]; scalar.IsSingle[T]() {
		conj(hostmem.Cast[[2]float32](dst), hostmem.Cast[[2]float32](x))
	} else {
		conj(hostmem.Cast[[2]float64](dst), hostmem.Cast[[2]float64](x))
	}
}

func conj[R scalar.Real](dst, x [][2]R) {
	x = x[:len(dst)]
	for i := range dst {
		dst[i][0], dst[i][1] = x[i][0], -x[i][1]
	}
}

// Part sets dst to the real (0) or, of a complex x, the imaginary (1) part.
func Part[R scalar.Real, T scalar.Type](dst []R, x []T, which int) {
	if !scalar.IsComplex[T]() {
		Convert(dst, x)
		return
	}
	done := vectorReshape(realPart+reshaping(which&1), dst, x, x)
	if dst, x = dst[done:], x[done:]; scalar.IsSingle[T]() {
		part(dst, hostmem.Cast[[2]float32](x), which)
	} else {
		part(dst, hostmem.Cast[[2]float64](x), which)
	}
}

func part[To, From scalar.Real](dst []To, x [][2]From, which int) {
	x = x[:len(dst)]
	for i := range dst {
		dst[i] = To(x[i][which&1])
	}
}

// Abs2 sets dst to the squared modulus of x.
func Abs2[R scalar.Real, T scalar.Type](dst []R, x []T) {
	if scalar.IsComplex[T]() {
		done := vectorReshape(squaredModulus, dst, x, x)
		dst, x = dst[done:], x[done:]
	} else if samePrecision[R, T]() {
		Mul(dst, hostmem.Cast[R](x), hostmem.Cast[R](x))
		return
	}
	if scalar.IsSingle[T]() {
		abs2(dst, hostmem.Cast[float32](x), scalar.IsComplex[T]())
	} else {
		abs2(dst, hostmem.Cast[float64](x), scalar.IsComplex[T]())
	}
}

func abs2[To, From scalar.Real](dst []To, x []From, paired bool) {
	if !paired {
		for i, v := range x[:len(dst)] {
			dst[i] = To(float64(v) * float64(v))
		}
		return
	}
	pairs := hostmem.Cast[[2]From](x)[:len(dst)]
	for i := range dst {
		re, im := float64(pairs[i][0]), float64(pairs[i][1])
		dst[i] = To(float64(re*re) + float64(im*im))
	}
}

// Join sets dst to re + i·im.
func Join[C scalar.Complex, R scalar.Real](dst []C, re, im []R) {
	for i := vectorReshape(join, dst, re, im); i < len(dst); i++ {
		dst[i] = C(complex(float64(re[i]), float64(im[i])))
	}
}
