package fem_test

import (
	"fmt"
	"math"

	"github.com/gopherlab/gopherlab/ops"
	"github.com/gopherlab/gopherlab/ops/fem"
	"github.com/gopherlab/gopherlab/ops/solve"
)

// These are the examples of the manual.

func ExampleH1_SolvePoisson() {
	exact := func(p fem.Vec) float64 { return math.Sin(3*p.X + 2*p.Y) }
	source := func(p fem.Vec) float64 { return 13 * exact(p) }
	for mesh := fem.SimplexBox(4, 4); mesh.Elements() < 1000; mesh = mesh.Refine() {
		V := fem.NewH1[float64](mesh, 2)
		u, err := V.SolvePoisson(fem.Poisson{Source: source, Value: exact}, solve.Options{})
		fmt.Printf("%d dofs: error %.0e %v\n", V.Dofs(), u.L2Error(exact), err)
	}
	// Output:
	// 81 dofs: error 5e-03 <nil>
	// 289 dofs: error 6e-04 <nil>
	// 1089 dofs: error 7e-05 <nil>
}

// The lowest mode of a square decays as exp(-2π²t).
func ExampleOperator_RHS_heat() {
	V, dt := fem.NewH1[float64](fem.SimplexBox(8, 8), 2), 1e-3
	heat := func(sign float64) *fem.Operator[float64] { // Crank–Nicolson
		return V.Form(func(q fem.Point, u, v fem.Scalar) float64 {
			return u.Value*v.Value + sign*dt/2*u.Grad.Dot(v.Grad)
		})
	}
	u, b := V.Project(func(p fem.Vec) float64 { return math.Sin(math.Pi*p.X) * math.Sin(math.Pi*p.Y) }), V.Zeros()
	before := heat(-1)
	after, _ := heat(+1).Fix(b, u)
	factors := must(solve.Build(solve.Cholesky, after.Matrix()))
	for range 50 {
		before.Apply(b, u)
		factors.Apply(u, after.RHS(b, u))
	}
	fmt.Printf("%.3f, exactly %.3f\n", 2*V.Field(u).L2Error(nil), math.Exp(-2*math.Pi*math.Pi*0.05))
	// Output: 0.373, exactly 0.373
}

// Beam theory has the tip sag by 3 w L⁴ / (2 E h²), which shear raises and the clamp lowers by a percent.
func ExampleVectorH1_elasticity() {
	const young, poisson, weight = 200e9, 0.3, 77e3
	const mu, lambda = young / (2 + 2*poisson), young * poisson / (1 + poisson) / (1 - 2*poisson)
	mesh := must(fem.SimplexBox(20, 2, 2).Warp(1, fem.Diag(1, 0.1, 0.1).Apply))
	V := fem.NewVectorH1[float64](mesh, 2)
	A := V.Form(func(q fem.Point, u, v fem.Vector) float64 {
		return 2*mu*u.Strain().Dot(v.Strain()) + lambda*u.Div()*v.Div()
	})
	u := V.Zeros()
	A, b := A.Fix(V.Load(func(fem.Vec) fem.Vec { return fem.Vec{Z: -weight} }), u, 5)
	must(A.Solve(b, u, solve.Options{}))
	tip, _ := V.Field(u).At(fem.Vec{X: 1, Y: 0.05, Z: 0.05})
	fmt.Printf("%.0f µm, in theory %.0f\n", 1e6*tip.Z, -1e6*1.5*weight/(young*0.01))
	// Output: -58 µm, in theory -58
}

// Poiseuille's flow lies in the space, and its pressure falls by 8 along the channel.
func ExampleSaddle_stokes() {
	mesh := fem.SimplexBox(8, 8)
	V, Q := fem.NewVectorH1[float64](mesh, 2), fem.NewH1[float64](mesh, 1)
	A := V.Form(func(q fem.Point, u, v fem.Vector) float64 { return u.Grad.Dot(v.Grad) })
	B := V.Constraint(Q, func(q fem.Point, u fem.Vector, p fem.Scalar) float64 { return -u.Div() * p.Value })
	inflow := func(p fem.Vec) fem.Vec { return fem.Vec{X: 4 * p.Y * (1 - p.Y)} }
	x := ops.Zeros[float64](V.Dofs() + Q.Dofs())
	u, p := x.Slice(0, V.Dofs()), x.Slice(V.Dofs(), x.Len())
	ops.Copy(u, V.Project(inflow))
	S, b := fem.Saddle(A, B).Fix(ops.Like(x), x, 1, 3, 4)
	must(S.Solve(b, x, solve.Options{}))
	inlet, _ := Q.Field(p).At(fem.Vec{Y: 0.5})
	fmt.Printf("%.6f %t\n", inlet, V.Field(u).L2Error(inflow) < 1e-8)
	// Output: 8.000000 true
}

// Bratu's problem on the unit square has the maximum 0.2704 for λ = 3.
func ExampleScalarField_Value_newton() {
	V := fem.NewH1[float64](fem.SimplexBox(8, 8), 2)
	u := V.Zeros()
	for range 5 {
		w, step := V.Field(u), V.Zeros()
		J := V.Form(func(q fem.Point, u, v fem.Scalar) float64 {
			return u.Grad.Dot(v.Grad) - 3*math.Exp(w.Value(q))*u.Value*v.Value
		})
		r := V.LoadForm(func(q fem.Point, v fem.Scalar) float64 {
			return 3*math.Exp(w.Value(q))*v.Value - w.Gradient(q).Dot(v.Grad)
		})
		J, r = J.Fix(r, step)
		must(J.Solve(r, step, solve.Options{}))
		ops.Add(u, u, step)
	}
	top, _ := V.Field(u).At(fem.Vec{X: 0.5, Y: 0.5})
	fmt.Printf("%.4f\n", top)
	// Output: 0.2704
}

// The modes of a square have the eigenvalues (m² + n²) π².
func ExampleInterior() {
	V := fem.NewH1[float64](fem.SimplexBox(6, 6), 3)
	free := V.Interior()
	values, modes, err := solve.Eigen(free.Matrix(V.Stiffness(nil)), 3,
		solve.EigenOptions{Mass: free.Matrix(V.Mass(nil))})
	for _, value := range values {
		fmt.Printf("%.2f ", value/math.Pi/math.Pi)
	}
	fmt.Printf("%.4f %v\n", V.Field(free.Extend(modes[0])).L2Error(nil), err)
	// Output: 2.00 5.00 5.00 1.0000 <nil>
}

// Until it reaches the outlet, all the dye that has entered is in the mesh.
func ExampleVectorField_SideFluxes() {
	mesh := fem.SimplexBox(20, 10)
	flow := must(fem.NewRT[float64](mesh, 0).SolveDarcy(fem.Darcy{Pressures: map[int]float64{4: 1}, Walls: []int{1, 3}},
		solve.Options{}))
	cells, sides, flux := mesh.Cells(), mesh.Sides(), flow.Velocity.SideFluxes()
	dye, next, dt := ops.Zeros[float64](cells.Len()), ops.Zeros[float64](cells.Len()), 0.01
	for range 20 {
		ops.For(cells.Len(), translated207(func(e int) {
			gain := 0.0
			for s := range cells.At(e).Sides {
				upwind := 1.0 // what flows in from outside
				if other := sides.At(s, e).Neighbour; flux.At(s, e) >= 0 {
					upwind = dye.At(e)
				} else if other >= 0 {
					upwind = dye.At(other)
				}
				gain -= flux.At(s, e) * upwind
			}
			next.Set(e, dye.At(e)+dt*gain/cells.At(e).Volume)
		}, &cells, &sides, &flux, &dye, &next, &dt))
		dye, next = next, dye
	}
	fmt.Printf("%.6f\n", fem.NewL2[float64](mesh, 0).Field(dye).Integral())
	// Output: 0.200000
}
