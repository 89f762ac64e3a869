package su3_test

import (
	"fmt"
	"math"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/gopherlab/gopherlab/internal/devtest"
	"github.com/gopherlab/gopherlab/internal/devtest/long"
	"github.com/gopherlab/gopherlab/internal/scalar"
	"github.com/gopherlab/gopherlab/ops"
	"github.com/gopherlab/gopherlab/ops/rng"
	"github.com/gopherlab/gopherlab/ops/stats"
	"github.com/gopherlab/gopherlab/ops/su3"
)

// simulate measures after each sweep but those of the first fifth.
func simulate[T ops.Complex](f *su3.Field[T], beta float64, sweeps, overrelaxations int, measures ...func() float64) [][]float64 {
	g, series := rng.New(12), make([][]float64, len(measures))
	for sweep := range sweeps {
		f.Sweep(g, beta, overrelaxations)
		for k := 0; k < len(measures) && sweep >= sweeps/5; k++ {
			series[k] = append(series[k], measures[k]())
		}
	}
	return series
}

func skipIfShort(t *testing.T) {
	t.Helper()
	if testing.Short() {
		t.Skip("a long chain")
	}
	long.Only(t, "runs a long chain")
}

// agrees allows four of the run's errors and the reference's own tolerance.
func agrees(t *testing.T, what string, series []float64, want, tolerance, largestErr float64) {
	t.Helper()
	e := must(stats.Mean(series))
	t.Logf("%s: %v, expected %v", what, e, want)
	within(t, what, e.Value, want, 4*min(e.Err, largestErr)+tolerance)
}

// onePlaquette integrates Re tr U/3 with the weight exp(β Re tr U/3) over the
// eigenvalues of U. In two dimensions that is the plaquette.
func onePlaquette(beta float64) float64 {
	const n = 200
	var sum, norm float64
	for k := range n * n {
		a, b := 2*math.Pi*float64(k/n)/n, 2*math.Pi*float64(k%n)/n
		p := (math.Cos(a) + math.Cos(b) + math.Cos(a+b)) / 3
		weyl := math.Sin((a-b)/2) * math.Sin(a+b/2) * math.Sin(b+a/2)
		weight := weyl * weyl * math.Exp(beta*(p-1))
		sum, norm = sum+p*weight, norm+weight
	}
	return sum / norm
}

func TestExactPlaquetteInTwoDimensions(t *testing.T) {
	skipIfShort(t)
	within(t, "the integral", onePlaquette(6), 0.422531739650, 1e-11)
	devtest.Each(t, func(t *testing.T, _ ops.Device) {
		for _, beta := range []float64{-3, 0, 1, 4, 8, 30} {
			f, u := su3.Cold[complex128](24, 32), onePlaquette(beta)
			series := simulate(f, beta, 250, 1, f.Plaquette, func() float64 { return f.WilsonLoop(2, 2) })
			agrees(t, fmt.Sprint("the plaquette at β = ", beta), series[0], u, 0, 1e-3)
			agrees(t, fmt.Sprint("W(2, 2) at β = ", beta), series[1], u*u*u*u, 0, 2e-3)
		}
	})
}

func TestPlaquetteInThreeAndFourDimensions(t *testing.T) {
	skipIfShort(t)
	devtest.Each(t, func(t *testing.T, _ ops.Device) {
		// At strong coupling, the first correction comes from the 2(d-2) cubes at a plaquette.
		f, u := su3.Hot[complex128](rng.New(1), 6, 8, 10), onePlaquette(2)
		agrees(t, "three dimensions", simulate(f, 2, 200, 0, f.Plaquette)[0], u+2*math.Pow(u, 5), 2e-5, 1e-3)
		h := su3.Cold[complex128](8, 8, 8, 8)
		// The published value is for 32⁴, so allow for the small volume.
		agrees(t, "four dimensions", simulate(h, 6, 60, 1, h.Plaquette)[0], 0.59368, 7e-4, 6e-4)
		within(t, "a link's defect", h.Link(1, 1, 2, 3, 4).Defect(), 0, 1e-14)
	})
}

func TestOverrelaxationKeepsTheAction(t *testing.T) {
	devtest.Each(t, func(t *testing.T, _ ops.Device) {
		for _, dims := range [][]int{{2, 2}, {6, 4}, {2, 4, 6}, {4, 2, 6, 2}} {
			f := su3.Hot[complex128](rng.New(13), dims...)
			before, plaquette := f.Links(nil).Host(), f.Plaquette()
			f.Overrelax()
			within(t, fmt.Sprint("the plaquette of ", dims), f.Plaquette(), plaquette, 1e-14)
			for k, u := range f.Links(nil).Host() {
				if real(u.MulAdj(before[k]).Trace()) > 3-1e-6 {
					t.Fatalf("link %d of %v has not moved", k, dims)
				}
			}
		}
	})
}

func TestStaplesThatCancel(t *testing.T) {
	devtest.Each(t, func(t *testing.T, _ ops.Device) {
		for _, beta := range []float64{0, 6, 1e300} {
			f := su3.Cold[complex128](4, 4)
			for _, y := range []int{1, 2} {
				if err := f.SetLink(su3.Mat[complex128]{{-1}, {0, -1}, {0, 0, 1}}, 0, 0, y); err != nil {
					t.Fatal(err)
				}
			}
			h := f.Clone()
			f.Heatbath(rng.New(1), beta)
			h.Overrelax()
			for _, field := range []*su3.Field[complex128]{f, h} {
				if _, err := su3.FromLinks(field.Links(nil), 4, 4); err != nil {
					t.Errorf("β = %v: %v", beta, err)
				}
			}
		}
	})
}

func TestResumedRunHasTheSameBits(t *testing.T) {
	bothPrecisions(t, testResume[complex64], testResume[complex128])
}

func testResume[T ops.Complex](t *testing.T) {
	for _, dims := range [][]int{{6, 4}, {2, 4, 6}, {4, 4, 6, 2}} {
		g, path := rng.New(14), filepath.Join(t.TempDir(), "run")
		f := su3.Hot[T](g, dims...)
		f.Sweep(g, 5.7, 1)
		if err := f.SaveRun(path, g); err != nil {
			t.Fatal(err)
		}
		resumed, h, err := su3.LoadRun[T](path)
		if err != nil {
			t.Fatal(err)
		}
		f.Sweep(g, 5.7, 1)
		cores := runtime.GOMAXPROCS(5)
		resumed.Sweep(h, 5.7, 1)
		runtime.GOMAXPROCS(cores)
		closeTo(t, fmt.Sprint("the links of ", dims), entries(resumed), entries(f), 0)
	}
}

func TestGPUAgreesWithCPU(t *testing.T) {
	gpu := devtest.GPU(t)
	t.Run("complex64", func(t *testing.T) { testAgreement[complex64](t, gpu) })
	t.Run("complex128", func(t *testing.T) { testAgreement[complex128](t, gpu) })
}

func testAgreement[T ops.Complex](t *testing.T, gpu ops.Device) {
	for _, dims := range someShapes([]int{34, 6}, []int{18, 2, 12, 4}, []int{2, 2, 20, 4}, []int{200, 10, 2, 2}, []int{17, 5, 9, 7}) {
		changes := smoothings[T]()
		even := true
		for _, n := range dims {
			even = even && n%2 == 0
		}
		if even {
			changes["Overrelax"] = (*su3.Field[T]).Overrelax
			changes["Heatbath"] = func(f *su3.Field[T]) { f.Heatbath(rng.New(2), 4) }
		}
		for name, change := range changes {
			got := su3.Hot[T](rng.New(15), dims...).To(gpu)
			want := got.To(ops.CPU())
			change(got)
			change(want)
			tolerance := 200 * scalar.Epsilon[T]()
			if name == "Overrelax" || name == "Heatbath" {
				tolerance *= 500 // a weak pull amplifies rounding, once for each colour
			}
			what := fmt.Sprint(dims, " after ", name)
			closeTo(t, "the links of "+what, entries(got), entries(want), tolerance)
			if testing.Short() && name != "nothing" {
				continue
			}
			closeTo(t, "the observables of "+what, invariants(got), invariants(want), tolerance)
			within(t, "the link trace of "+what, got.LinkTrace(), want.LinkTrace(), tolerance)
		}
	}
}
