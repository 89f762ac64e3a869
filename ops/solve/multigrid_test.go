package solve_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/gopherlab/gopherlab/internal/devtest"
	"github.com/gopherlab/gopherlab/internal/elastic"
	"github.com/gopherlab/gopherlab/ops"
	"github.com/gopherlab/gopherlab/ops/solve"
	"github.com/gopherlab/gopherlab/ops/sparse"
)

// needs returns the iterations that a method takes on a consistent system.
func needs[T ops.Scalar](t *testing.T, method solver[T], a *sparse.Matrix[T], p solve.Preconditioner) int {
	t.Helper()
	n, _ := a.Dims()
	b := ops.Zeros[T](n)
	a.Apply(b, vectorOf[T](answer[T](n)))
	res, err := method(a, b, ops.Zeros[T](n), solve.Options{Precond: p, MaxIter: 500})
	if err != nil {
		t.Error(err)
	}
	return res.Iterations
}

func elasticSheets[T ops.Scalar](t *testing.T, sides ...int) {
	for _, n := range sides {
		for _, clamped := range []bool{true, false} {
			a, modes := elastic.Sheet[T](n, clamped)
			if its := needs(t, solve.CG[T], a, solve.Multigrid{NearNull: solve.Span(modes...)}); its > 15 {
				t.Errorf("%T, %d², clamped %v: %d iterations", T(0), n, clamped, its)
			}
		}
	}
}

func TestMultigridOnElasticity(t *testing.T) {
	eachDevice(t, func(t *testing.T, _ ops.Device) {
		elasticSheets[float64](t, 3, 40, 80)
		elasticSheets[complex64](t, 40)
	})
}

func TestMultigridOnCoupledFields(t *testing.T) {
	eachDevice(t, func(t *testing.T, _ ops.Device) {
		coupling := matrixOf[float64](dense([]float64{1, 0.99, 9}, []float64{0.99, 1, 9}, []float64{9, 9, 100}))
		a := sparse.Kron(sparse.Poisson2D[float64](50), coupling)
		if its := needs(t, solve.CG[float64], a, solve.AMG); its > 15 { // over 500 as a single field
			t.Errorf("%d iterations with the blocks found", its)
		}
		wind := sparse.ConvectionDiffusion2D[float64](50, 0.01, func(_, _ float64) (float64, float64) { return 1, 0.5 })
		if its := needs(t, solve.GMRES[float64], sparse.Kron(wind, coupling), solve.Multigrid{Block: 3}); its > 25 {
			t.Errorf("%d iterations with convection", its)
		}
		// Rescaled unknowns hide the constant.
		r, scales := rand.New(rand.NewPCG(1, 2)), make([]float64, 3600)
		inverses := convert(scales, func(float64) float64 { return math.Exp(2 * r.NormFloat64()) })
		d := sparse.Diag(ops.FromSlice(convert(inverses, func(v float64) float64 { return 1 / v })))
		hidden := sparse.Mul(d, sparse.Mul(sparse.Poisson2D[float64](60), d))
		if its := needs(t, solve.CG[float64], hidden,
			solve.Multigrid{NearNull: solve.Span(ops.FromSlice(inverses))}); its > 15 {
			t.Errorf("%d iterations with rescaled unknowns", its)
		}
		if _, err := solve.Build(solve.Multigrid{Block: 7}, a); err == nil {
			t.Error("7500 rows were cut into blocks of 7")
		}
	})
}

func TestRefreshFollowsNewValues(t *testing.T) {
	devtest.Each(t, func(t *testing.T, _ ops.Device) {
		n := devtest.Sized(60, 13)
		field := func(size float64) *sparse.Matrix[float64] {
			return sparse.Diffusion2D[float64](n,
				func(x, y float64) float64 { return size * math.Exp(math.Sin(size*x)*y) })
		}
		sheet, modes := elastic.Sheet[float64](n/2, true)
		for _, c := range []struct {
			kind     solve.Preconditioner
			matrices []*sparse.Matrix[float64]
		}{
			{solve.AMG, []*sparse.Matrix[float64]{field(1), field(5), field(9),
				sparse.Axpby(1, field(2), 0.01, sparse.Mul(field(1), field(1)))}},
			{solve.Multigrid{NearNull: solve.Span(modes...)},
				[]*sparse.Matrix[float64]{sheet.To(sheet.Device()), sparse.Axpby(7, sheet, 0, sheet), sheet}},
			{solve.DIC, []*sparse.Matrix[float64]{field(1), field(5)}},
		} {
			p := must(solve.Build(c.kind, c.matrices[0]))
			for k, a := range c.matrices[1:] {
				c.matrices[k].Free()
				if err := p.Refresh(a); err != nil {
					t.Fatal(err)
				}
				if got, fresh := needs(t, solve.CG[float64], a, p), needs(t, solve.CG[float64], a,
					c.kind); got > fresh+2 {
					t.Errorf("%v: %d iterations, but %d when built anew", c.kind, got, fresh)
				}
			}
		}
	})
}
