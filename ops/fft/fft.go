// Package fft has discrete Fourier transforms of vectors and grids of any size, on the device that
// holds them.
//
//	spectrum := fft.Real[complex128](nil, signal)
//	f := fft.RealFrequencies(signal.Len(), dt)
//
// The conventions are NumPy's: entry k of a transform is Σ x[j]·exp(-2πi·jk/n), and the inverse
// divides by n. Each function returns its destination, and allocates one when given nil. The
// destination may be the source. A GPU needs cuFFT; without it a call panics, and says how to get it.
package fft

import (
	"fmt"
	"slices"

	"github.com/gopherlab/gopherlab/internal/device"
	"github.com/gopherlab/gopherlab/internal/kernels/fourier"
	"github.com/gopherlab/gopherlab/internal/newvec"
	"github.com/gopherlab/gopherlab/internal/operand"
	"github.com/gopherlab/gopherlab/internal/scalar"
	"github.com/gopherlab/gopherlab/ops"
	"github.com/gopherlab/gopherlab/ops/internal/need"
)

// Forward sets dst to the transform of x.
func Forward[C ops.Complex](dst, x *ops.Vector[C]) *ops.Vector[C] {
	const op = "fft.Forward"
	return transform(op, dst, x, false, need.Vector(op, "x", x).Len())
}

// Inverse undoes [Forward].
func Inverse[C ops.Complex](dst, x *ops.Vector[C]) *ops.Vector[C] {
	const op = "fft.Inverse"
	return transform(op, dst, x, true, need.Vector(op, "x", x).Len())
}

// Real sets dst to the entries 0 to n/2 of the transform of n reals, as in Real[complex128](nil, x).
// The other entries are their conjugates.
func Real[C ops.Complex, R ops.Real](dst *ops.Vector[C], x *ops.Vector[R]) *ops.Vector[C] {
	const op = "fft.Real"
	return fromReals(op, dst, x, need.Vector(op, "x", x).Len())
}

// InverseReal undoes [Real] for n reals, as in InverseReal[float64](nil, x, n).
func InverseReal[R ops.Real, C ops.Complex](dst *ops.Vector[R], x *ops.Vector[C], n int) *ops.Vector[R] {
	return toReals("fft.InverseReal", dst, x, n)
}

// Frequencies returns the frequency of each entry of [Forward] for n samples that lie step apart,
// in cycles per unit: first 0 and the positive ones, then the negative ones.
func Frequencies(n int, step float64) []float64 {
	f := make([]float64, points("fft.Frequencies", []int{n}))
	for k := range f {
		f[k] = float64((k+n/2)%n-n/2) / (float64(n) * step)
	}
	return f
}

// RealFrequencies is [Frequencies] for the n/2+1 entries of [Real].
func RealFrequencies(n int, step float64) []float64 {
	f := make([]float64, points("fft.RealFrequencies", []int{n})/2+1)
	for k := range f {
		f[k] = float64(k) / (float64(n) * step)
	}
	return f
}

func transform[C ops.Complex](op string, dst, x *ops.Vector[C], inverse bool, shape ...int) *ops.Vector[C] {
	n := points(op, shape)
	dst, in := operands(op, dst, n, x, n)
	if in != device.Of(dst) && in.Overlaps(device.Of(dst)) {
		in = in.To(in.Device())
		defer in.Free()
	}
	fourier.Complex(device.Of(dst), in, shape, inverse)
	return dst
}

func fromReals[C ops.Complex, R ops.Real](
	op string, dst *ops.Vector[C], x *ops.Vector[R], shape ...int,
) *ops.Vector[C] {
	n := points(op, shape)
	dst, in := operands(op, dst, n/shape[0]*(shape[0]/2+1), x, n)
	fourier.Real(device.Of(dst), in, shape)
	return dst
}

func toReals[R ops.Real, C ops.Complex](op string, dst *ops.Vector[R], x *ops.Vector[C], shape ...int) *ops.Vector[R] {
	n := points(op, shape)
	dst, in := operands(op, dst, n, x, n/shape[0]*(shape[0]/2+1))
	fourier.InverseReal(device.Of(dst), in, shape, symmetrize[C])
	return dst
}

// symmetrize sets dst to the part of half a spectrum that reals give, times a scale. Only its planes
// kx = 0 and, for an even length, kx = n/2 hold both an entry and its mirror image, which must be conjugates.
func symmetrize[C ops.Complex](dst, half device.Array[C], shape []int, scale float64) {
	out, x, dims := newvec.Over(dst), newvec.Over(half), [3]int{1, 1, 1}
	copy(dims[:], shape)
	nx, row, ny, nz := dims[0], dims[0]/2+1, dims[1], dims[2]
	ops.For(x.Len(), translated1(func(at int) {
		z := complex128(x.At(at))
		re, im := real(z), imag(z)
		if i := at % row; i == 0 || 2*i == nx {
			j, k := at/row%ny, at/row/ny
			image := complex128(x.At(i + row*((ny-j)%ny+ny*((nz-k)%nz))))
			re, im = (re+real(image))/2, (im-imag(image))/2
		}
		out.Set(at, C(complex(scale*re, scale*im)))
	}, &x, &row, &nx, &ny, &nz, &out, &scale, (*C)(nil)))
}

func points(op string, shape []int) int {
	if slices.Min(shape) < 1 {
		panic(fmt.Sprintf("%s: the size is %v, but a transform needs at least one point", op, shape))
	}
	n := 1
	for _, extent := range shape {
		n *= extent
	}
	return n
}

// operands checks that dst has m entries and x has n, and makes dst if it is nil.
func operands[D, S ops.Scalar](
	op string, dst *ops.Vector[D], m int, x *ops.Vector[S], n int,
) (*ops.Vector[D], device.Array[S]) {
	in := need.Vector(op, "x", x)
	operand.Check(op, "x", in, in.Device(), n)
	if scalar.IsSingle[D]() != scalar.IsSingle[S]() {
		panic(fmt.Sprintf("%s: dst is of %T and x of %T, but they need the same precision", op, *new(D), *new(S)))
	}
	if dst == nil {
		return newvec.Make[D](in.Device(), m), in
	}
	need.Sized(op, "dst", dst, in.Device(), m)
	return dst, in
}
