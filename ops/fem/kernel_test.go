package fem_test

import (
	"math"
	"testing"

	"github.com/gopherlab/gopherlab/internal/devtest"
	"github.com/gopherlab/gopherlab/internal/devtest/long"
	"github.com/gopherlab/gopherlab/ops"
	"github.com/gopherlab/gopherlab/ops/fem"
	"github.com/gopherlab/gopherlab/ops/solve"
)

// Each function is given once as a kernel, which runs on the device, and once behind a counter, which makes it none.
func TestKernelsGiveWhatPlainFunctionsDo(t *testing.T) {
	long.Only(t, "compiles a dozen kernels")
	devtest.Each(t, func(t *testing.T, _ ops.Device) {
		k := translated201(func(p fem.Vec) float64 { return 2 + math.Sin(p.X*p.Y+p.Z) })
		if err := ops.IsKernel(k); err != nil {
			t.Skip(err)
		}
		force := translated202(func(p fem.Vec) fem.Vec { return fem.Vec{X: p.Y, Y: p.Z - p.X, Z: 1} })
		load := translated203(func(q fem.Point, v fem.Scalar) float64 { return q.X*v.Value + v.Grad.Dot(q.Normal) })
		calls := 0
		plainK := func(p fem.Vec) float64 { calls++; return k(p) }
		plainForce := func(p fem.Vec) fem.Vec { calls++; return force(p) }
		plainLoad := func(q fem.Point, v fem.Scalar) float64 { calls++; return load(q, v) }
		for name, m := range everyShape(t, 10, 2) {
			m = must(m.Warp(2, bend))
			V, W, R := fem.NewH1[float64](m, 2), fem.NewVectorH1[float64](m, 1), fem.NewRT[float64](m, 0)
			moduli := noise(m.Elements())
			form := translated204(func(q fem.Point, u, v fem.Vector) float64 {
				return moduli.At(q.Element)*u.Strain().Dot(v.Grad) + q.Y*u.Value.X*v.Div()
			}, &moduli)
			onHost := moduli.Host()
			plainForm := func(q fem.Point, u, v fem.Vector) float64 {
				return onHost[q.Element]*u.Strain().Dot(v.Grad) + q.Y*u.Value.X*v.Div()
			}
			x, w, r := noise(V.Dofs()), noise(W.Dofs()), noise(R.Dofs())
			for what, pair := range map[string][2]*ops.Vector[float64]{
				"load":          {V.Load(k), V.Load(plainK)},
				"vector load":   {W.Load(force), W.Load(plainForce)},
				"RT load":       {R.Load(force), R.Load(plainForce)},
				"boundary form": {V.BoundaryLoadForm(load), V.BoundaryLoadForm(plainLoad)},
				"stiffness":     {times(V.Stiffness(k), x), times(V.Stiffness(plainK), x)},
				"RT mass":       {times(R.Mass(k), r), times(R.Mass(plainK), r)},
				"form":          {times(W.Form(form), w), times(W.Form(plainForm), w)},
			} {
				near(t, name+", "+what, distance(pair[0], pair[1]), 0, 1e-13)
			}
		}
		R := fem.NewRT[float64](fem.Box(4, 3), 1)
		flux := func(k func(fem.Vec) float64) float64 {
			return must(R.SolveDarcy(fem.Darcy{Permeability: k, Pressures: map[int]float64{4: 1}},
				solve.Options{})).Velocity.Flux(2)
		}
		near(t, "Darcy's flux", flux(k), flux(plainK), 1e-9)
		_, err := R.SolveDarcy(fem.Darcy{Permeability: translated205(func(p fem.Vec) float64 { return p.X - 0.5 })}, solve.Options{})
		wantError(t, err, "the permeability is -")
	})
}
