package simd

import "github.com/gopherlab/gopherlab/kernels"

// A reshaping is a loop whose entries change their layout or precision.
// simd_amd64.s has them by number.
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
func Convert[D, S kernels.Scalar](dst []D, x []S) {
	switch single := kernels.IsSingle[D](); {
	case single && kernels.IsSingle[S]():
		convert[float32, float32](dst, x)
	case single:
		convert[float32, float64](dst, x)
	case kernels.IsSingle[S]():
		convert[float64, float32](dst, x)
	default:
		convert[float64, float64](dst, x)
	}
}

func convert[To, From kernels.Real, D, S kernels.Scalar](dst []D, x []S) {
	to, from := kernels.Cast[To](dst), kernels.Cast[From](x[:len(dst)])
	switch {
	case len(to) > len(from):
		pairs := kernels.Cast[[2]To](to)[:len(from)]
		for i := vectorReshape(joinZero, dst, x, x); i < len(from); i++ {
			pairs[i][0], pairs[i][1] = To(from[i]), 0
		}
	case samePrecision[To, From]():
		Copy(to, kernels.Cast[To](from))
	default:
		for i := vectorReshape(otherPrecision, to, from, from); i < len(to); i++ {
			to[i] = To(from[i])
		}
	}
}

func samePrecision[A, B kernels.Scalar]() bool { return kernels.IsSingle[A]() == kernels.IsSingle[B]() }

// Conj sets dst to the complex conjugate of x.
func Conj[T kernels.Scalar](dst, x []T) {
	if !kernels.IsComplex[T]() {
		Copy(dst, x)
		return
	}
	done := vectorReshape(conjugate, dst, x, x)
	if dst, x = dst[done:], x[done:]; kernels.IsSingle[T]() {
		conj(kernels.Cast[[2]float32](dst), kernels.Cast[[2]float32](x))
	} else {
		conj(kernels.Cast[[2]float64](dst), kernels.Cast[[2]float64](x))
	}
}

func conj[R kernels.Real](dst, x [][2]R) {
	x = x[:len(dst)]
	for i := range dst {
		dst[i][0], dst[i][1] = x[i][0], -x[i][1]
	}
}

// Part sets dst to the real (0) or, of a complex x, the imaginary (1) part.
func Part[R kernels.Real, T kernels.Scalar](dst []R, x []T, which int) {
	if !kernels.IsComplex[T]() {
		Convert(dst, x)
		return
	}
	done := vectorReshape(realPart+reshaping(which&1), dst, x, x)
	if dst, x = dst[done:], x[done:]; kernels.IsSingle[T]() {
		part(dst, kernels.Cast[[2]float32](x), which)
	} else {
		part(dst, kernels.Cast[[2]float64](x), which)
	}
}

func part[To, From kernels.Real](dst []To, x [][2]From, which int) {
	x = x[:len(dst)]
	for i := range dst {
		dst[i] = To(x[i][which&1])
	}
}

// Abs2 sets dst to the squared modulus of x.
func Abs2[R kernels.Real, T kernels.Scalar](dst []R, x []T) {
	if kernels.IsComplex[T]() {
		done := vectorReshape(squaredModulus, dst, x, x)
		dst, x = dst[done:], x[done:]
	} else if samePrecision[R, T]() {
		Mul(dst, kernels.Cast[R](x), kernels.Cast[R](x))
		return
	}
	if kernels.IsSingle[T]() {
		abs2(dst, kernels.Cast[float32](x), kernels.IsComplex[T]())
	} else {
		abs2(dst, kernels.Cast[float64](x), kernels.IsComplex[T]())
	}
}

func abs2[To, From kernels.Real](dst []To, x []From, paired bool) {
	if !paired {
		for i, v := range x[:len(dst)] {
			dst[i] = To(float64(v) * float64(v))
		}
		return
	}
	pairs := kernels.Cast[[2]From](x)[:len(dst)]
	for i := range dst {
		re, im := float64(pairs[i][0]), float64(pairs[i][1])
		dst[i] = To(float64(re*re) + float64(im*im))
	}
}

// Join sets dst to re + i·im.
func Join[C kernels.Complex, R kernels.Real](dst []C, re, im []R) {
	for i := vectorReshape(join, dst, re, im); i < len(dst); i++ {
		dst[i] = C(complex(float64(re[i]), float64(im[i])))
	}
}
