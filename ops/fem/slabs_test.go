package fem_test

import (
	"math"
	"runtime"
	"slices"
	"testing"

	"github.com/gopherlab/gopherlab/internal/devtest"
	"github.com/gopherlab/gopherlab/ops"
	"github.com/gopherlab/gopherlab/ops/fem"
)

// On a large mesh a function is evaluated on one slab while the others are in use.
func TestFunctionsOnLargeMeshes(t *testing.T) {
	if testing.Short() {
		t.Skip("needs a large mesh")
	}
	devtest.Each(t, func(t *testing.T, _ ops.Device) {
		defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
		results := func(cores int) []float64 {
			runtime.GOMAXPROCS(cores)
			calls := 0 // the race detector sees it if two goroutines call f
			f := func(p fem.Vec) fem.Vec { calls++; return fem.Vec{X: p.X, Y: p.Y} }
			c := func(p fem.Vec) float64 { calls++; return p.Y }
			m := must(fem.Box(211, 173).Warp(2, func(p fem.Vec) fem.Vec { return fem.Vec{X: 2 * p.X, Y: p.Y} }))
			V := fem.NewRT[float64](m, 1)
			x := V.Project(f)
			near(t, "calls of Project", float64(calls), float64(V.Dofs()), 0)
			return []float64{
				V.Field(x).L2Error(f), math.Pow(V.Field(x).L2Error(nil), 2), inner(V.Load(f), x), energy(V.Mass(c), x),
				m.Integral(c, 4), inner(V.L2().Load(c), V.L2().Project(c)),
			}
		}
		alone := results(1)
		for i, want := range []float64{0, 10.0 / 3, 10.0 / 3, 11.0 / 6, 1, 2.0 / 3} {
			near(t, "integral", alone[i], want, 1e-11)
		}
		if got := results(4); !slices.Equal(got, alone) {
			t.Errorf("%v on four cores, %v on one", got, alone)
		}
	})
}

func TestPanicOfAFunctionReachesTheCaller(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(3))
	m := fem.Box(300, 200)
	devtest.Panics(t, func() {
		m.Integral(func(p fem.Vec) float64 {
			if p.Y > 0.6 {
				panic("too far up")
			}
			return 1
		}, 3)
	}, "too far up")
	near(t, "a later integral", m.Integral(func(p fem.Vec) float64 { return p.Y }, 3), 0.5, 1e-13)
}
