package rng_test

import (
	"math"
	"slices"
	"testing"

	"github.com/gopherlab/gopherlab/internal/devtest"
	"github.com/gopherlab/gopherlab/ops"
	"github.com/gopherlab/gopherlab/ops/rng"
)

// evenly checks with χ² that the cells are equally likely, to five deviations.
func evenly(t *testing.T, name string, cells, n int, cell func(i int) int) {
	t.Helper()
	counts, mean, chi2 := make([]float64, cells), float64(n)/float64(cells), 0.0
	for i := range n {
		counts[cell(i)]++
	}
	for _, c := range counts {
		chi2 += (c - mean) * (c - mean) / mean
	}
	if free := float64(cells - 1); math.Abs(chi2-free) > 5*math.Sqrt(2*free) {
		t.Errorf("%s: χ² is %.0f with %.0f degrees of freedom", name, chi2, free)
	}
}

func distributions[T ops.Real](t *testing.T) {
	const n = 1 << 20
	cdfs := []func(float64) float64{
		func(x float64) float64 { return (x + 1.5) / 1.8 },
		func(x float64) float64 { return math.Erfc(-(x+1.5)/0.7/math.Sqrt2) / 2 },
		func(x float64) float64 { return -math.Expm1(-x / 0.7) },
	}
	for law, name := range []string{"uniform", "normal", "exponential"} {
		x := ops.Zeros[T](n)
		realFillers[T]()[law](rng.New(law), x)
		host := x.Host()
		bin := func(i, bins int) int { return min(int(cdfs[law](float64(host[i]))*float64(bins)), bins-1) }
		evenly(t, name, 1000, n, func(i int) int { return bin(i, 1000) })
		evenly(t, name+" pairs", 32*32, n/2, func(i int) int { return 32*bin(2*i, 32) + bin(2*i+1, 32) })
		tails := 0
		for i := range host {
			if b := bin(i, n/200); b == 0 || b == n/200-1 {
				tails++
			}
		}
		if tails < 300 || tails > 500 {
			t.Errorf("%s: %d values in the tails, want about 400", name, tails)
		}
	}
}

func TestDistributions(t *testing.T) {
	devtest.On(ops.CPU(), func() {
		t.Run("float32", distributions[float32])
		t.Run("float64", distributions[float64])
	})
}

func TestFloat64Has53Bits(t *testing.T) {
	x := ops.Zeros[float64](1 << 16)
	rng.Uniform(rng.New(4), x, 0, 0x1p53)
	host := x.Host()
	evenly(t, "the lowest bits", 256, len(host), func(i int) int { return int(host[i]) % 256 })
}

func TestIntegers(t *testing.T) {
	small, large, x := make([]int8, 1<<16), make([]uint64, 1<<16), ops.Zeros[float32](1<<16)
	rng.Ints(rng.New(5), small, -100, 101)
	evenly(t, "int8", 201, len(small), func(i int) int { return int(small[i]) + 100 })
	rng.Integers(rng.New(5), x, -100, 101)
	if !slices.EqualFunc(x.Host(), small, func(a float32, b int8) bool { return a == float32(b) }) {
		t.Errorf("a vector gets %v, a slice %v", x, small[:3])
	}
	rng.Ints(rng.New(5), large, 0, 3<<62) // where 64 bits would favour multiples of 3
	evenly(t, "uint64", 300, len(large), func(i int) int { return int(large[i] % 300) })
}

func TestStreamsAreIndependent(t *testing.T) {
	g, seen := rng.New(6), map[uint64]bool{}
	note := func(g *rng.Generator) { seen[g.Uint64()] = true }
	note(g)
	for i := range 50 {
		note(g.Stream(i))
		for j := range 50 {
			note(g.Stream(i).Stream(j))
		}
	}
	if len(seen) != 1+50+50*50 {
		t.Errorf("only %d streams differ", len(seen))
	}
	a, b := g.Stream(0), g.Stream(1)
	evenly(t, "neighbours", 256, 1<<16, func(int) int { return int(a.Uint64()%16*16 + b.Uint64()%16) })
}
