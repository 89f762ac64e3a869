package rng

import (
	"fmt"
	"math"

	"github.com/gopherlab/gopherlab/internal/device"
	"github.com/gopherlab/gopherlab/internal/kernels/philox"
	"github.com/gopherlab/gopherlab/internal/observe"
	"github.com/gopherlab/gopherlab/internal/scalar"
	"github.com/gopherlab/gopherlab/ops"
	"github.com/gopherlab/gopherlab/ops/internal/need"
)

// Uniform fills x with numbers that are uniform on [low, high). The bounds are
// finite, and low < high. The real and imaginary parts of complex numbers each
// have their own interval, and equal bounds fix that part.
func Uniform[T ops.Scalar](g *Generator, x *ops.Vector[T], low, high T) {
	lo, hi := parts(low), parts(high)
	var m philox.Affine[float64]
	for k := range 2 {
		if !finite(lo[k]) || !finite(hi[k]) || lo[k] > hi[k] || lo[k] == hi[k] && !scalar.IsComplex[T]() {
			panic(fmt.Sprintf("rng.Uniform: the bounds must be finite and in order, but low is %v and high is %v", low, high))
		}
		largest, top := math.MaxFloat64, math.Nextafter(hi[k], lo[k])
		if scalar.IsSingle[T]() {
			largest, top = math.MaxFloat32, float64(math.Nextafter32(float32(hi[k]), float32(lo[k])))
		}
		gain := 1.0
		if hi[k]-lo[k] > largest {
			gain = 2
		}
		m.Offset[k], m.Scale[k], m.Top[k], m.Gain[k] = lo[k]/gain, hi[k]/gain-lo[k]/gain, top, gain
	}
	fill("rng.Uniform", g, x, philox.Uniform, m)
}

// Normal fills x with normal numbers. The real and imaginary parts of complex
// numbers are independent, and each has the standard deviation sd.
func Normal[T ops.Scalar](g *Generator, x *ops.Vector[T], mean T, sd float64) {
	centre := parts(mean)
	if !finite(centre[0]) || !finite(centre[1]) || sd < 0 || !finite(parts(scalar.Narrow[T](complex(sd, 0)))[0]) {
		panic(fmt.Sprintf("rng.Normal: mean and sd must be finite and sd not negative, but mean is %v and sd is %v", mean, sd))
	}
	fill("rng.Normal", g, x, philox.Normal, philox.Affine[float64]{Offset: centre, Scale: [2]float64{sd, sd}})
}

// Exponential fills x with exponential numbers of a mean, which is 1/rate.
func Exponential[T ops.Real](g *Generator, x *ops.Vector[T], mean T) {
	if !finite(float64(mean)) || mean <= 0 {
		panic(fmt.Sprintf("rng.Exponential: the mean must be finite and positive, but is %v", mean))
	}
	fill("rng.Exponential", g, x, philox.Exponential, philox.Affine[float64]{Scale: parts(mean)})
}

// Integers fills x with whole numbers that are uniform on [low, high). T must
// hold them all: they are within ±2^24 for float32 and ±2^53 for float64.
func Integers[T ops.Real](g *Generator, x *ops.Vector[T], low, high int) {
	if limit := int(2 / scalar.Epsilon[T]()); low >= high || low < -limit || high-1 > limit {
		panic(fmt.Sprintf("rng.Integers: the bounds must be in order and within ±%d for %T, but low is %d and high is %d", limit, T(0), low, high))
	}
	need.Vector("rng.Integers", "x", x)
	inSlabs(x.Device(), x.Len(), g.Reserve(x.Len()), 4, func(lo, hi int, s philox.Stream) {
		philox.Integers(device.Of(x).Slice(lo, hi), s, int64(low), uint64(high-low))
	})
}

// Ints is [Integers] for a Go slice of any integer type.
func Ints[I Integer](g *Generator, dst []I, low, high I) {
	if low >= high {
		panic(fmt.Sprintf("rng.Ints: the bounds must be in order, but low is %d and high is %d", low, high))
	}
	inSlabs(ops.CPU(), len(dst), g.Reserve(len(dst)), 4, func(lo, hi int, s philox.Stream) {
		philox.HostIntegers(dst[lo:hi], s, int64(low), uint64(high)-uint64(low))
	})
}

// parts returns the real and imaginary part of a complex v, and a real v twice.
func parts[T ops.Scalar](v T) [2]float64 {
	z := scalar.Widen(v)
	if scalar.IsComplex[T]() {
		return [2]float64{real(z), imag(z)}
	}
	return [2]float64{real(z), real(z)}
}

func finite(v float64) bool { return math.Abs(v) <= math.MaxFloat64 }

func fill[T ops.Scalar](op string, g *Generator, x *ops.Vector[T], law philox.Law, m philox.Affine[float64]) {
	need.Vector(op, "x", x)
	if !scalar.IsSingle[T]() {
		fillAs(g, x, 2, law, m)
		return
	}
	round := func(p [2]float64) [2]float32 { return [2]float32{float32(p[0]), float32(p[1])} }
	fillAs(g, x, 1, law, philox.Affine[float32]{Offset: round(m.Offset), Scale: round(m.Scale), Top: round(m.Top), Gain: round(m.Gain)})
}

// fillAs fills x with real numbers of type R, each of which takes size words.
func fillAs[R ops.Real, T ops.Scalar](g *Generator, x *ops.Vector[T], size int, law philox.Law, m philox.Affine[R]) {
	reals := 1
	if scalar.IsComplex[T]() {
		reals = 2
	}
	s, skip := g.take(uint64(reals*x.Len()), uint64(size), law == philox.Normal)
	inSlabs(x.Device(), x.Len(), s, reals*size, func(lo, hi int, s philox.Stream) { philox.Fill(device.Of(x).Slice(lo, hi), s, skip, law, m) })
}

// inSlabs calls part on ranges that cover n entries of so many words each, with
// the stream that starts there. On the CPU it polls between them.
func inSlabs(dev ops.Device, n int, s philox.Stream, words int, part func(lo, hi int, s philox.Stream)) {
	slab := 1 << 23
	if dev.IsGPU() {
		slab = n
	}
	for lo := 0; lo < n; lo += slab {
		if lo > 0 {
			observe.Poll()
		}
		part(lo, min(lo+slab, n), s)
		s.Start += uint64(slab / 4 * words)
	}
}
