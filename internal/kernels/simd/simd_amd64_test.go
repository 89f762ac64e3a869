package simd

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/gopherlab/gopherlab/internal/parallel"
	"github.com/gopherlab/gopherlab/internal/scalar"
)

// everything returns the results of all loops as text, which tells any two
// numbers apart but NaNs.
func everything[T scalar.Type](x, y []T, a, b T) []string {
	var out []string
	for _, f := range []func(dst []T){
		func(dst []T) { Scale(dst, a, x) }, func(dst []T) { Axpy(dst, a, x, dst) },
		func(dst []T) { Axpby(dst, a, x, b, y) }, func(dst []T) { Mul(dst, x, y) }, func(dst []T) { Fill(dst, a) },
		func(dst []T) { Conj(dst, x) },
	} {
		dst := append(slices.Clone(y), 7)
		f(dst[:len(y)])
		out = append(out, fmt.Sprint(dst))
	}
	out = append(out, fmt.Sprint(Sum(x), Dot(x, y), DotU(x, y), SumAbs(x), SumSquares(x), MaxAbs(x)))
	return slices.Concat(out, reshapings[float32, complex64](x, y), reshapings[float64, complex128](x, y))
}

// reshapings is everything for the loops between T and one precision.
func reshapings[R scalar.Real, C scalar.Complex, T scalar.Type](x, y []T) []string {
	n := len(x)
	re, im, squares, converted, joined := make([]R, n+1), make([]R, n+1), make([]R, n+1), make([]C, n+1), make([]C, n+1)
	Part(re[:n], x, 0)
	Part(im[:n], y, 1)
	Abs2(squares[:n], x)
	Convert(converted[:n], x)
	Join(joined[:n], re, im)
	return []string{fmt.Sprint(re, im), fmt.Sprint(squares), fmt.Sprint(converted), fmt.Sprint(joined), fmt.Sprint(Min(re[:n]), Max(re[:n]), Min(squares[:n]))}
}

func sameBits[T scalar.Type](t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	special := []float64{0, math.Copysign(0, -1), math.Inf(1), math.NaN(), 1e-320, -1e200}
	for trial := range 400 {
		x, y := make([]T, 1+trial%100), make([]T, 1+trial%100)
		for i := range x {
			x[i] = scalar.Narrow[T](complex(r.NormFloat64(), r.NormFloat64()))
			y[i] = scalar.Narrow[T](complex(r.NormFloat64(), r.NormFloat64()))
		}
		if trial >= 200 {
			x[r.IntN(len(x))] = scalar.Narrow[T](complex(special[trial%len(special)], 0))
		}
		a, b := scalar.Narrow[T](complex(0.3, float64(trial%3))), scalar.Narrow[T](complex(-1.7, float64(trial%2)))
		fast := everything(x, y, a, b)
		useAVX2 = false
		portable := everything(x, y, a, b)
		useAVX2 = true
		for k := range fast {
			if fast[k] != portable[k] {
				t.Fatalf("loop %d on %d entries:\nAVX2     %s\nportable %s", k, len(x), fast[k], portable[k])
			}
		}
	}
}

func TestAVX2GivesThePortableBits(t *testing.T) {
	if !useAVX2 {
		t.Skip("no AVX2")
	}
	t.Run("float32", sameBits[float32])
	t.Run("float64", sameBits[float64])
	t.Run("complex64", sameBits[complex64])
	t.Run("complex128", sameBits[complex128])
}

// pastTheCaches compares one call on a long destination with calls on its pieces.
func pastTheCaches[T scalar.Type](t *testing.T) {
	const n = Uncached/4 + 77
	x, y := make([]T, n), make([]T, n)
	for i := range x {
		x[i], y[i] = scalar.Narrow[T](complex(float64(i), 0.5)), scalar.Narrow[T](complex(0.1, float64(-i)))
	}
	a := scalar.Narrow[T](2 - 3i)
	samePieces(t, x, y, func(dst, _, _ []T) { Fill(dst, a) }, func(dst, x, _ []T) { Copy(dst, x) }, func(dst, x, _ []T) { Conj(dst, x) },
		func(dst, x, y []T) { Axpby(dst, a, x, a, y) }, Mul)
	samePieces(t, x, y, func(dst []float32, x, _ []T) { Abs2(dst, x) }, func(dst []float32, x, _ []T) { Part(dst, x, 0) })
	samePieces(t, x, y, func(dst []float64, x, _ []T) { Abs2(dst, x) }, func(dst []float64, x, _ []T) { Part(dst, x, 0) })
	samePieces(t, x, y, func(dst []complex64, x, _ []T) { Convert(dst, x) })
	samePieces(t, x, y, func(dst []complex128, x, _ []T) { Convert(dst, x) })
}

func samePieces[D, T scalar.Type](t *testing.T, x, y []T, loops ...func(dst []D, x, y []T)) {
	for k, loop := range loops {
		for offset := range 2 {
			whole, pieces := make([]D, len(x)+offset)[offset:], make([]D, len(x))
			loop(whole, x, y)
			parallel.For(len(x), 1000, func(lo, hi int) { loop(pieces[lo:hi], x[lo:hi], y[lo:hi]) })
			if !slices.Equal(whole, pieces) {
				t.Errorf("loop %d into %T at offset %d", k, whole, offset)
			}
		}
	}
}

func TestLongDestinationsGetTheSameBits(t *testing.T) {
	t.Run("float32", pastTheCaches[float32])
	t.Run("float64", pastTheCaches[float64])
	t.Run("complex64", pastTheCaches[complex64])
	t.Run("complex128", pastTheCaches[complex128])
}

func TestNothingAllocates(t *testing.T) {
	if n := testing.AllocsPerRun(10, func() {
		var x [100]complex128
		Axpby(x[:], 1i, x[:], 2, x[:])
		x[0] = Dot(x[:], x[:]) + complex(SumAbs(x[:]), MaxAbs(x[:]))
	}); n != 0 {
		t.Errorf("%v allocations", n)
	}
}

func BenchmarkPiece(b *testing.B) {
	x, y := make([]float64, 256), make([]float64, 256)
	b.Run("Axpy", func(b *testing.B) {
		for b.Loop() {
			Axpy(y, 2, x, y)
		}
	})
	b.Run("Dot", func(b *testing.B) {
		for b.Loop() {
			Dot(x, y)
		}
	})
}
