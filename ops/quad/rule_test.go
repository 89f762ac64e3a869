package quad_test

import (
	"math"
	"slices"
	"testing"

	"github.com/gopherlab/gopherlab/internal/devtest"
	"github.com/gopherlab/gopherlab/internal/kernels/tensor"
	"github.com/gopherlab/gopherlab/ops/quad"
)

func TestRulesAreExact(t *testing.T) {
	exact := func(name string, r quad.Rule, degree int) {
		if !slices.IsSorted(r.Points) {
			t.Errorf("%s(%d): points %v", name, len(r.Points), r.Points)
		}
		for k := range degree + 1 {
			got := r.Integrate(func(x float64) float64 { return math.Pow(x, float64(k)) }, 0, 1)
			if math.Abs(got*float64(k+1)-1) > 1e-13 {
				t.Errorf("%s(%d): x^%d gives %g", name, len(r.Points), k, got)
			}
		}
	}
	for n := 1; n <= 64; n++ {
		exact("GaussLegendre", quad.GaussLegendre(n), 2*n-1)
		r := quad.GaussLobatto(n + 1)
		if exact("GaussLobatto", r, 2*n-1); r.Points[0] != 0 || r.Points[n] != 1 {
			t.Errorf("GaussLobatto(%d) spans %g to %g", n+1, r.Points[0], r.Points[n])
		}
	}
	devtest.Panics(t, func() { quad.GaussLegendre(0) }, "0 points")
	devtest.Panics(t, func() { quad.GaussLobatto(1) }, "1 points")
}

func lagrange(nodes, points []float64) (values, slopes []float64) {
	return tensor.NewTable(nodes, points, false).Values, tensor.NewTable(nodes, points, true).Values
}

func TestLagrange(t *testing.T) {
	values, slopes := lagrange([]float64{0, 1, 2}, []float64{0, 3})
	near(t, "values", values, []float64{1, 1, 0, -3, 0, 3}, 0)
	near(t, "slopes", slopes, []float64{-1.5, 1.5, 2, -4, -0.5, 2.5}, 0)
}
