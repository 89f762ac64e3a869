package rng_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"sync"
	"testing"

	"pgregory.net/rapid"

	"github.com/gopherlab/gopherlab/internal/devtest"
	"github.com/gopherlab/gopherlab/internal/kernels/philox"
	"github.com/gopherlab/gopherlab/internal/property"
	"github.com/gopherlab/gopherlab/ops"
	"github.com/gopherlab/gopherlab/ops/rng"
)

// A source is a generator or a lane.
type source interface {
	Float64() float64
	NormFloat64() float64
	ExpFloat64() float64
	IntN(n int) int
}

// laws turn a draw of each kind into a number that is uniform in [0, 1).
var laws = map[string]func(source) float64{
	"Float64":     source.Float64,
	"NormFloat64": func(s source) float64 { return math.Erfc(-s.NormFloat64()/math.Sqrt2) / 2 },
	"ExpFloat64":  func(s source) float64 { return -math.Expm1(-s.ExpFloat64()) },
	"IntN":        func(s source) float64 { return (float64(s.IntN(9600)) + 0.5) / 9600 },
}

// independent checks that the pairs which draw gives fill the unit square evenly.
func independent(t *testing.T, name string, draw func(i int) (a, b float64)) {
	t.Helper()
	evenly(t, name, 32*32, 1<<16, func(i int) int {
		a, b := draw(i)
		return 32*int(32*a) + int(32*b)
	})
}

func TestDrawsFollowTheirLaws(t *testing.T) {
	for name, law := range laws {
		g := rng.New(1)
		independent(t, name, func(int) (a, b float64) { return law(g), law(g) })
	}
}

func TestLanesAreIndependent(t *testing.T) {
	for name, law := range laws {
		g := rng.New(2)
		first, second := g.Lanes(), g.Lanes()
		one := first.At(7)
		independent(t, name+" along a lane", func(int) (a, b float64) { return law(one), law(one) })
		independent(t, name+" of neighbours", func(i int) (a, b float64) {
			return law(first.At(2 * i)), law(first.At(2*i + 1))
		})
		independent(t, name+" of two launches", func(i int) (a, b float64) {
			return law(first.At(i)), law(second.At(i))
		})
		independent(t, name+" of one index", func(int) (a, b float64) {
			return law(g.Lanes().At(0)), law(g.Lanes().At(0))
		})
		independent(t, name+" of two seeds", func(i int) (a, b float64) {
			return law(rng.NewStream(0, uint64(i)).Lanes().At(0)), law(rng.NewStream(1, uint64(i)).Lanes().At(0))
		})
		// Draws of different sizes share a block, and must not share a word of it.
		for before := range 4 {
			independent(t, fmt.Sprint(name, " among ", before+2, " of Float32"), func(i int) (a, b float64) {
				r := second.At(i)
				for range before + 1 {
					a = float64(r.Float32())
				}
				if b = law(r); i%2 == 0 {
					a = float64(r.Float32())
				}
				return a, b
			})
		}
	}
}

// Programs rely on these numbers to repeat their results.
func TestFirstDrawsAreFixed(t *testing.T) {
	g := rng.New(1)
	r := g.Lanes().At(3)
	for _, c := range []struct{ got, want string }{
		{fmt.Sprint(r.Float64(), r.Float32(), r.NormFloat64(), r.NormFloat64(), r.ExpFloat64(), r.IntN(1000), r.Uint64()),
			"0.23622910018093934 0.64544576 -0.06267577069537722 -0.03412859032135134 2.0797240675586397 593 12187152949731770706"},
		{fmt.Sprint(g.Float64(), g.NormFloat64(), g.ExpFloat64(), g.IntN(1000), g.Position()),
			"0.8741119351871307 0.8345971110331554 0.5111761484625266 921 12"},
	} {
		if c.got != c.want {
			t.Errorf("got %s, want %s", c.got, c.want)
		}
	}
}

func TestDrawsAreThoseOfUniform(t *testing.T) {
	x, g := ops.Zeros[float64](5000), rng.New(3)
	rng.Uniform(g.Clone(), x, 0, 1)
	for i, want := range x.Host() {
		if got := g.Float64(); got != want {
			t.Fatalf("draw %d is %v, want %v", i, got, want)
		}
	}
}

// What has been computed ahead must never show in a position, a clone or a saved state.
func TestDrawsKeepThePosition(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		g, at := rng.NewStream(5, 6), uint64(0)
		for range 12 {
			n := rapid.SampledFrom([]int{1, 2, 3, 4, 9, 1500}).Draw(t, "n")
			switch rapid.IntRange(0, 5).Draw(t, "step") {
			case 0:
				g.Skip(uint64(n))
				at += uint64(n)
			case 1:
				g = g.Clone()
			case 2:
				saved, _ := g.MarshalBinary()
				if g.Float64(); g.UnmarshalBinary(saved) != nil {
					t.Fatal("the state does not load")
				}
			case 3:
				g.Lanes()
				at += at%2 + 4
			default:
				for range n {
					at += at%2 + 2
					w := philox.Stream{Key: 5, Lane: 6}.Block((at - 2) / 4)
					if got, want := g.Uint64(), uint64(w[(at-1)%4])<<32|uint64(w[(at-2)%4]); got != want {
						t.Fatalf("before word %d it draws %x, want %x", at, got, want)
					}
				}
			}
		}
		if g.Position() != at {
			t.Fatalf("it stands at word %d, want %d", g.Position(), at)
		}
	})
}

func TestDrawsStopAtTheEndOfTheStream(t *testing.T) {
	g := rng.New(1)
	g.Skip(math.MaxUint64 - 13)
	g.Uint64()
	g.Uint64()
	g.Uint64()
	devtest.Panics(t, func() { g.Uint64() }, "end of the stream")
	devtest.Panics(t, func() { (*rng.Generator)(nil).Float64() }, "rng.New")
	devtest.Panics(t, func() { rng.New(1).Lanes().At(0).IntN(0) }, "IntN(0)")
	devtest.Panics(t, func() { rng.New(1).IntN(-1) }, "IntN")
}

func TestGoroutinesGetEachDrawOnce(t *testing.T) {
	const goroutines, each = 8, 20_000
	g, got := rng.New(4), make([]uint64, goroutines*each)
	var wg sync.WaitGroup
	for own := range slices.Chunk(got, each) {
		wg.Go(func() {
			for i := range own {
				if own[i] = g.Uint64(); i%3000 == 0 {
					g.Position() // which closes the window under the others
				}
			}
		})
	}
	wg.Wait()
	alone, want := rng.New(4), make([]uint64, len(got))
	for i := range want {
		want[i] = alone.Uint64()
	}
	slices.Sort(got)
	if slices.Sort(want); !slices.Equal(got, want) || g.Position() != alone.Position() {
		t.Errorf("the draws differ from those of one goroutine; the positions are %d and %d", g.Position(), alone.Position())
	}
}

func TestDrawsAreThoseOfMathRand(t *testing.T) {
	g, r := rng.New(8), rand.New(rng.New(8))
	for range 1000 {
		if g.NormFloat64() != r.NormFloat64() || g.ExpFloat64() != r.ExpFloat64() || g.IntN(77) != r.IntN(77) {
			t.Fatal("they differ before", g)
		}
	}
}
