package fem_test

import (
	"fmt"
	"math"
	"runtime"
	"slices"
	"testing"

	"github.com/gopherlab/gopherlab/internal/devtest"
	"github.com/gopherlab/gopherlab/ops"
	"github.com/gopherlab/gopherlab/ops/fem"
	"github.com/gopherlab/gopherlab/ops/solve"
)

func distance(x, y *ops.Vector[float64]) float64 { return ops.Norm2(ops.Sub(nil, x, y)) / ops.Norm2(y) }

func times(a solve.Operator[float64], x *ops.Vector[float64]) *ops.Vector[float64] {
	rows, _ := a.Dims()
	y := ops.Zeros[float64](rows)
	a.Apply(y, x)
	return y
}

// operatorsOn returns an operator of each kind.
func operatorsOn(m *fem.Mesh) map[string]*fem.Operator[float64] {
	V, W, R := fem.NewH1[float64](m, 3), fem.NewVectorH1[float64](m, 2), fem.NewRT[float64](m, 1)
	c := func(p fem.Vec) float64 { return 1 + p.X*p.Y }
	all := map[string]*fem.Operator[float64]{
		"stiffness": V.Stiffness(c), "vector mass": W.Mass(c), "grad-div": R.GradDiv(c, nil), "L2 mass": R.L2().Mass(c),
		"convection": V.Form(func(q fem.Point, u, v fem.Scalar) float64 { return (q.Y*u.Grad.X + u.Value) * v.Value }).
			Plus(V.BoundaryForm(func(q fem.Point, u, v fem.Scalar) float64 { return u.Grad.Dot(q.Normal) * v.Value })),
		"fluxes": R.Form(func(q fem.Point, u, v fem.Flux) float64 { return u.Div*v.Value.X + u.Value.Dot(v.Value) }),
		"Stokes": fem.Saddle(W.Form(func(_ fem.Point, u, v fem.Vector) float64 {
			return u.Strain().Dot(v.Grad) + u.Value.X*v.Value.Y
		}),
			W.Constraint(fem.NewH1[float64](m, 1), func(_ fem.Point, u fem.Vector, p fem.Scalar) float64 {
				return u.Div() * p.Value
			})),
		"mixed Darcy": fem.Saddle(R.Mass(nil), R.Divergence()),
	}
	for _, name := range []string{"stiffness", "grad-div", "Stokes"} {
		n, _ := all[name].Dims()
		fixed, _ := all[name].Fix(noise(n), noise(n))
		all["fixed "+name], _ = fixed.FixDofs(noise(n), noise(n), n-1)
	}
	return all
}

func TestMatricesAreTheOperators(t *testing.T) {
	devtest.Each(t, func(t *testing.T, dev ops.Device) {
		for shape, m := range everyShape(t, 7, 2) {
			m = must(m.Warp(2, bend))
			if m.Dim() == 3 {
				m = must(everyShape(t, 7, 1)[shape].Warp(2, bend))
			}
			var onCPU map[string]*fem.Operator[float64]
			if dev.IsGPU() {
				devtest.On(ops.CPU(), func() { onCPU = operatorsOn(m) })
			}
			for name, A := range operatorsOn(m) {
				n, _ := A.Dims()
				x, matrix := noise(n), A.Matrix()
				near(t, shape+", "+name+": product", distance(times(matrix, x), times(A, x)), 0, 1e-13)
				near(t, shape+", "+name+": diagonal", distance(matrix.Diagonal(), A.Diagonal()), 0, 1e-13)
				if dev.IsGPU() {
					near(t, shape+", "+name+": beside the CPU",
						distance(times(onCPU[name].Matrix().To(dev), x), times(A, x)), 0, 1e-13)
				}
			}
		}
	})
}

// Each form is compared with what the fields' own integrals give.
func TestFormsAreTheirIntegrals(t *testing.T) {
	devtest.Each(t, func(t *testing.T, _ ops.Device) {
		for name, m := range everyShape(t, 8, 2) {
			m = must(m.Warp(2, bend))
			V, W, R := fem.NewH1[float64](m, 2).WithPoints(5), fem.NewVectorH1[float64](m, 1).WithPoints(5),
				fem.NewRT[float64](m, 1).WithPoints(5)
			x, y, z := noise(V.Dofs()), noise(W.Dofs()), noise(R.Dofs())
			u, w, r := V.Field(x), W.Field(y), R.Field(z)
			square := func(x float64) float64 { return x * x }
			for i, pair := range [][2]float64{
				{energy(V.Stiffness(nil), x), square(u.Grad().L2Error(nil))},
				{energy(V.Form(func(_ fem.Point, u, v fem.Scalar) float64 { return u.Value * v.Value }), x),
					square(u.L2Error(nil))},
				{energy(W.Mass(nil), y), square(w.L2Error(nil))},
				{energy(W.Form(func(_ fem.Point, u, v fem.Vector) float64 { return u.Div() * v.Div() }), y),
					square(w.Div().L2Error(nil))},
				{energy(R.GradDiv(nil, nil), z), square(r.L2Error(nil)) + square(r.Div().L2Error(nil))},
				{energy(R.Form(func(_ fem.Point, u, v fem.Flux) float64 { return u.Div * v.Div }), z),
					square(r.Div().L2Error(nil))},
				{inner(W.BoundaryLoadForm(func(q fem.Point, v fem.Vector) float64 { return v.Value.Dot(q.Normal) }), y),
					w.Div().Integral()},
				{w.Flux(), w.Div().Integral()},
				{r.Flux(), r.Div().Integral()},
				{inner(R.BoundaryLoad(func(fem.Vec) float64 { return 1 }), z), r.Flux()},
				{inner(R.Load(func(fem.Vec) fem.Vec { return fem.Vec{Y: 1} }), z), r.Integral().Y},
				{inner(W.Load(swirl), y), inner(W.LoadForm(func(q fem.Point, v fem.Vector) float64 {
					return swirl(q.Vec).Dot(v.Value)
				}), y)},
				{inner(V.LoadForm(func(_ fem.Point, v fem.Scalar) float64 { return v.Grad.X }), x),
					u.Grad().Integral().X},
			} {
				near(t, fmt.Sprint(name, ", case ", i), pair[0], pair[1], 1e-11)
			}
		}
	})
}

func TestRigidMotionsStrainNothing(t *testing.T) {
	for count, m := range map[int]*fem.Mesh{3: fem.SimplexBox(2, 1), 6: fem.SimplexBox(1, 1, 1)} {
		V := fem.NewVectorH1[float64](m, 1)
		A := V.Form(func(_ fem.Point, u, v fem.Vector) float64 { return u.Strain().Dot(v.Strain()) })
		near(t, "motions", float64(len(V.RigidMotions())), float64(count), 0)
		for _, x := range V.RigidMotions() {
			near(t, "force", ops.Norm2(times(A, x))/ops.Norm2(x), 0, 1e-14)
		}
	}
}

func TestFormsThatAreNotLinearAreRefused(t *testing.T) {
	V := fem.NewH1[float64](fem.SimplexBox(2, 2), 1)
	for _, a := range []func(q fem.Point, u, v fem.Scalar) float64{
		func(_ fem.Point, u, v fem.Scalar) float64 { return u.Value * u.Grad.X * v.Value },
		func(_ fem.Point, u, v fem.Scalar) float64 { return u.Grad.Dot(v.Grad) - v.Value },
		func(_ fem.Point, u, _ fem.Scalar) float64 { return u.Value * u.Value },
	} {
		devtest.Panics(t, func() { V.Form(a) }, "fem.H1.Form", "not linear")
	}
	devtest.Panics(t, func() { V.LoadForm(func(q fem.Point, _ fem.Scalar) float64 { return 1 + q.X }) }, "not linear")
}

// The order of u and v matters: u' = 1 with u(0) = 0 has the solution x.
func TestTrialAndTestFunctions(t *testing.T) {
	V := fem.NewH1[float64](fem.SimplexBox(3, 3), 1)
	x, A := V.Zeros(), V.Form(func(_ fem.Point, u, v fem.Scalar) float64 { return u.Grad.X * (v.Value + 0.1*v.Grad.X) })
	A, b := A.Fix(V.LoadForm(func(_ fem.Point, v fem.Scalar) float64 { return v.Value + 0.1*v.Grad.X }), x, 4)
	must(solve.GMRES(A, b, x, solve.Options{Tol: 1e-12}))
	near(t, "error", V.Field(x).L2Error(func(p fem.Vec) float64 { return p.X }), 0, 1e-10)
	near(t, "another right side", distance(A.RHS(V.Load(nil), x), func() *ops.Vector[float64] {
		y := V.Load(nil)
		for _, dof := range V.BoundaryDofs(4) {
			y.Set(dof, 0)
		}
		return y
	}()), 0, 1e-12)
}

func TestAssemblyHasTheSameBits(t *testing.T) {
	devtest.Each(t, func(t *testing.T, _ ops.Device) {
		defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
		results := func(cores int) []float64 {
			runtime.GOMAXPROCS(cores)
			V := fem.NewH1[float64](must(fem.SimplexBox(60, 50).Warp(1, bend)), 2)
			_, _, values := V.Stiffness(func(p fem.Vec) float64 { return 2 + math.Sin(p.X) }).Matrix().CSR()
			return append(values, V.Load(wave).Host()...)
		}
		if !slices.Equal(results(1), results(5)) {
			t.Error("the results differ")
		}
	})
}
