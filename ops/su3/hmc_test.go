package su3_test

import (
	"math"
	"strings"
	"testing"

	"github.com/gopherlab/gopherlab/internal/devtest"
	"github.com/gopherlab/gopherlab/ops"
	"github.com/gopherlab/gopherlab/ops/rng"
	"github.com/gopherlab/gopherlab/ops/stats"
	"github.com/gopherlab/gopherlab/ops/su3"
)

type wideField = su3.Field[complex128]

func thermal(g *rng.Generator, beta float64, dims ...int) *wideField {
	u := su3.Cold[complex128](dims...)
	for range 20 {
		u.Sweep(g, beta, 1)
	}
	return u
}

func hamiltonian(u *wideField, p *su3.Batch[complex128], beta float64) float64 {
	return math.Pow(ops.Norm2(p.Vector()), 2) + u.Action(beta)
}

func TestForceIsTheGradientOfTheAction(t *testing.T) {
	devtest.Each(t, func(t *testing.T, _ ops.Device) {
		for _, dims := range [][]int{{5, 3}, {2, 4, 3}, {4, 2, 3, 2}} {
			g := rng.New(1)
			u := su3.Hot[complex128](g, dims...)
			x := u.Momenta(g)
			moved := func(by complex128) float64 {
				return must(su3.FromLinks(su3.Mul(nil, su3.Exp(nil, su3.Scale(nil, by, x)), u.Links(nil)), dims...)).Action(5)
			}
			want := 2 * real(ops.Sum(su3.Trace(nil, su3.Mul(nil, x, u.Force(nil, 5)))))
			within(t, "the slope", (moved(1e-5)-moved(-1e-5))/2e-5, want, 1e-6)
		}
		u := su3.Cold[complex128](100, 100)
		within(t, "the kinetic energy of a link", hamiltonian(u, u.Momenta(rng.New(2)), 1)/20_000, 4, 0.05)
	})
}

func TestIntegratorsAreReversibleAndOfSecondOrder(t *testing.T) {
	devtest.Each(t, func(t *testing.T, _ ops.Device) {
		g := rng.New(3)
		start := thermal(g, 5.7, 4, 4, 2, 4)
		momenta := start.Momenta(g)
		change := func(how su3.Integrator, steps int) float64 {
			u, p, d := start.Clone(), momenta.Clone(), su3.Dynamics{Beta: 5.7, Steps: steps, Integrator: how}
			u.Integrate(p, d)
			deltaH := hamiltonian(u, p, 5.7) - hamiltonian(start, momenta, 5.7)
			u.Integrate(su3.Scale(p, -1, p), d)
			closeTo(t, "the links after their return", entries(u), entries(start), 1e-12)
			closeTo(t, "the momenta", su3.Scale(p, -1, p).Vector().Host(), momenta.Vector().Host(), 1e-12)
			return deltaH
		}
		leapfrog, minimumNorm := change(su3.Leapfrog, 80), change(su3.MinimumNorm, 80)
		within(t, "leapfrog's gain from half the step", leapfrog/change(su3.Leapfrog, 160), 4, 0.1)
		within(t, "that of the minimum norm", minimumNorm/change(su3.MinimumNorm, 160), 4, 0.1)
		within(t, "the ratio of their errors", minimumNorm/leapfrog, 0, 0.3)
	})
}

func TestHMCHasTheRightDistribution(t *testing.T) {
	skipIfShort(t)
	devtest.Each(t, func(t *testing.T, _ ops.Device) {
		g := rng.New(4)
		chain := func(u *wideField, d su3.Dynamics, terms ...su3.Term[complex128]) (plaquettes []float64) {
			var weights []float64
			rejected := 0
			for range 400 {
				before := u.Plaquette()
				outcome := u.HMC(g, d, terms...)
				plaquettes, weights = append(plaquettes, u.Plaquette()), append(weights, math.Exp(-outcome.DeltaH))
				if outcome.Accepted == (u.Plaquette() == before) {
					t.Fatalf("%+v, and the plaquette goes from %v to %v", outcome, before, u.Plaquette())
				} else if !outcome.Accepted {
					rejected++
				}
			}
			if rejected < 4 || rejected > 200 {
				t.Errorf("%d of 400 are rejected", rejected)
			}
			agrees(t, "exp(-ΔH)", weights, 1, 0, 0.05)
			return plaquettes
		}
		half := su3.Term[complex128]{
			Action: func(u *wideField) float64 { return u.Action(2) },
			Force:  func(u *wideField) *su3.Batch[complex128] { return u.Force(nil, 2) },
		}
		exact := onePlaquette(4)
		agrees(t, "leapfrog", chain(thermal(g, 4, 16, 16), su3.Dynamics{Beta: 4, Steps: 6, Integrator: su3.Leapfrog}), exact, 0, 2e-3)
		agrees(t, "with a term", chain(thermal(g, 4, 16, 16), su3.Dynamics{Beta: 2, Steps: 2}, half), exact, 0, 2e-3)

		u, heatbath := thermal(g, 6.4, 4, 4, 4, 4), 0.0
		for _, p := range simulate(u, 6.4, 500, 1, u.Plaquette)[0] {
			heatbath += p / 400
		}
		agrees(t, "four dimensions", chain(u, su3.Dynamics{Beta: 6.4, Steps: 5}), heatbath, 1e-3, 1e-3)
	})
}

func TestInterruptedHMCChangesNothing(t *testing.T) {
	u := su3.Hot[complex128](rng.New(5), 4, 4)
	before, g := entries(u), rng.New(6)
	interrupt(t, 12, func() { u.HMC(g, su3.Dynamics{Beta: 1, Steps: 20}) })
	closeTo(t, "the links", entries(u), before, 0)
	if outcome := u.HMC(rng.New(6), su3.Dynamics{Beta: 1e300, Steps: 1}); outcome.Accepted {
		t.Errorf("%+v", outcome)
	}
	devtest.Panics(t, func() { u.HMC(rng.New(6), su3.Dynamics{Beta: 6}) }, "su3.HMC", "0 steps")
	devtest.Panics(t, func() { u.HMC(rng.New(6), su3.Dynamics{Beta: math.NaN(), Steps: 1}) }, "Beta is NaN")
	devtest.Panics(t, func() { u.Integrate(nil, su3.Dynamics{Steps: 1}) }, "su3.Integrate", "p is nil")
	devtest.Panics(t, func() { u.Integrate(u.Momenta(rng.New(1)), su3.Dynamics{Beta: 1e300, Steps: 1}) }, "more Steps")
	closeTo(t, "the links", entries(u), before, 0)
}

func TestScales(t *testing.T) {
	// With t²E = a·t^1.5, both scales are known.
	history := func(a float64, n int) (energies []float64) {
		for i := range n {
			energies = append(energies, a/math.Sqrt(max(0.05*float64(i), 1e-9)))
		}
		return energies
	}
	t0, w0, err := su3.Scales(0.05, history(0.1, 60))
	within(t, "t0", t0.Value, math.Pow(3, 1/1.5), 1e-7)
	within(t, "w0", w0.Value, math.Pow(2, 1/3.0), 1e-5)
	if err != nil || !math.IsNaN(t0.Err) {
		t.Errorf("one configuration gives %v and %v", t0, err)
	}
	var run [][]float64
	var heights []float64
	for _, z := range normals[float64](rng.New(7), 400).Host() {
		run, heights = append(run, history(0.1+0.01*z, 60)), append(heights, 0.1+0.01*z)
	}
	t0, _, err = su3.Scales(0.05, run...)
	want := must(stats.Jackknife(func(a []float64) float64 { return math.Pow(0.3/a[0], 1/1.5) }, 0, heights))
	within(t, "the error of t0", t0.Err, want.Err, 1e-6)
	if err != nil {
		t.Error(err)
	}
	t0, w0, err = su3.Scales(0.05, history(0.1, 36), history(0.101, 36))
	if err == nil || !strings.Contains(err.Error(), "too early for t0") || !math.IsNaN(t0.Value) || !(w0.Err > 0) {
		t.Errorf("a short flow gives %v, %v and %v", t0, w0, err)
	}
	for _, bad := range [][][]float64{nil, {{1, 2}}, {history(1, 9), history(1, 8)}, {history(math.NaN(), 9)}} {
		if _, _, err := su3.Scales(0.05, bad...); err == nil {
			t.Errorf("%v gives no error", bad)
		}
	}

	u := su3.Hot[complex128](rng.New(8), 4, 2, 2, 3)
	energies, first := u.FlowEnergies(0.1, 3), u.Clover().Energy
	if u.Flow(0.1, 3); len(energies) != 4 || energies[0] != first || energies[3] != u.Clover().Energy {
		t.Errorf("the energies are %v, from %v to %v", energies, first, u.Clover().Energy)
	}
}
