package su3_test

import (
	"math/cmplx"
	"testing"

	"github.com/gopherlab/gopherlab/internal/devtest"
	"github.com/gopherlab/gopherlab/ops"
	"github.com/gopherlab/gopherlab/ops/rng"
	"github.com/gopherlab/gopherlab/ops/stats"
	"github.com/gopherlab/gopherlab/ops/su3"
)

// onLargeGPU runs a test that takes seconds on a GPU with so many GiB.
func onLargeGPU(t *testing.T, gib uint64, test func()) {
	gpu := devtest.GPU(t)
	if testing.Short() || gpu.Info().Memory < gib<<30 {
		t.Skipf("needs a GPU with %d GiB, and no -short", gib)
	}
	devtest.On(gpu, test)
}

// The reference is Boyd et al., hep-lat/9602007: 0.5936846(39) on 32⁴.
func TestPublishedPlaquette(t *testing.T) {
	onLargeGPU(t, 2, func() {
		f := su3.Cold[complex128](32, 32, 32, 32)
		defer f.Free()
		e := must(stats.Mean(simulate(f, 6, 750, 4, f.Plaquette)[0]))
		t.Logf("plaquette %v, Tau %.1f", e, e.Tau)
		within(t, "the plaquette", e.Value, 0.59368, 1e-4)
	})
}

// The reference is Boyd et al.: β = 5.6908(2) on 16³×4.
func TestDeconfinementTransition(t *testing.T) {
	onLargeGPU(t, 1, func() {
		var peak, largest float64
		for _, beta := range []float64{5.65, 5.67, 5.68, 5.69, 5.70, 5.71, 5.73} {
			f := su3.Cold[complex128](16, 16, 16, 4)
			loops := simulate(f, beta, 2500, 4, func() float64 { return cmplx.Abs(f.Polyakov()) })[0]
			squares := make([]float64, len(loops))
			for i, l := range loops {
				squares[i] = l * l
			}
			modulus := must(stats.Mean(loops))
			susceptibility := must(stats.Jackknife(func(m []float64) float64 { return 16 * 16 * 16 * (m[1] - m[0]*m[0]) }, 0, loops, squares))
			t.Logf("β = %.2f: |L| = %v, susceptibility %v", beta, modulus, susceptibility)
			if susceptibility.Value > largest {
				peak, largest = beta, susceptibility.Value
			}
			if beta <= 5.67 && modulus.Value > 0.05 || beta >= 5.71 && modulus.Value < 0.12 {
				t.Errorf("β = %v is in the wrong phase: |L| = %v", beta, modulus)
			}
		}
		within(t, "the peak of the susceptibility", peak, 5.69, 0.005)
	})
}

// The reference is Cè et al., arXiv:1506.06052: t0/a² = 2.7887 at β = 5.96. Lüscher has 2.785(6) on this lattice.
func TestPublishedFlowScale(t *testing.T) {
	onLargeGPU(t, 4, func() {
		g, f := rng.New(17), su3.Cold[complex128](24, 24, 24, 48)
		defer f.Free()
		var energies [][]float64
		for sweep := 1; sweep <= 1500; sweep++ {
			if f.Sweep(g, 5.96, 4); sweep > 300 && sweep%30 == 0 {
				energies = append(energies, f.FlowEnergies(0.08, 44))
			}
		}
		t0, w0, err := su3.Scales(0.08, energies...)
		t.Logf("t0 = %v, w0 = %v, %v", t0, w0, err)
		within(t, "t0", t0.Value, 2.7887, 0.045)
	})
}

func TestMoreThanFourBillionEntries(t *testing.T) {
	onLargeGPU(t, 70, func() {
		f := su3.Cold[complex64](112, 112, 112, 96)
		defer f.Free()
		small := su3.Cold[complex64](24, 24, 24, 24)
		for _, field := range []*su3.Field[complex64]{f, small} {
			field.Sweep(rng.New(16), 6, 1)
		}
		sites := f.Plaquettes(nil)
		within(t, "the plaquette", f.Plaquette(), small.Plaquette(), 1e-3)
		within(t, "the last sites' plaquette", ops.Sum(sites.Slice(sites.Len()-1e6, sites.Len()))/1e6, small.Plaquette(), 1e-3)
		within(t, "the last link's defect", f.Link(3, -1, -1, -1, -1).Defect(), 0, 1e-6)
	})
}
