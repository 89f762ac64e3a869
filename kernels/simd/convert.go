package simd

import "github.com/gopherlab/gopherlab/kernels"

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
	if len(to) > len(from) {
		for i, v := range from {
			pair := to[2*i : 2*i+2 : 2*i+2]
			pair[0], pair[1] = To(v), 0
		}
		return
	}
	for i, v := range from[:len(to)] {
		to[i] = To(v)
	}
}

// Conj sets dst to the complex conjugate of x.
func Conj[T kernels.Scalar](dst, x []T) {
	switch {
	case !kernels.IsComplex[T]():
		copy(dst, x)
	case kernels.IsSingle[T]():
		conj(kernels.Cast[[2]float32](dst), kernels.Cast[[2]float32](x))
	default:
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
	switch {
	case !kernels.IsComplex[T]():
		Convert(dst, x)
	case kernels.IsSingle[T]():
		part(dst, kernels.Cast[[2]float32](x), which)
	default:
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
	re, im = re[:len(dst)], im[:len(dst)]
	for i := range dst {
		dst[i] = C(complex(float64(re[i]), float64(im[i])))
	}
}
