package fem_test

import (
	"fmt"
	"math"

	"github.com/gopherlab/gopherlab/ops/fem"
	"github.com/gopherlab/gopherlab/ops/solve"
)

// From a mesh to a convergence table, for -grad div u + u = f with u·n given on the boundary.
func Example() {
	exact := func(p fem.Vec) fem.Vec {
		x, y := math.Pi*p.X, math.Pi*p.Y
		return fem.Vec{X: math.Cos(x) * math.Sin(y), Y: math.Cos(y) * math.Sin(x)}
	}
	f := func(p fem.Vec) fem.Vec { return exact(p).Scale(1 + 2*math.Pi*math.Pi) }
	for mesh := fem.Box(4, 4); mesh.Elements() <= 256; mesh = mesh.Refine() {
		V := fem.NewRT[float64](mesh, 1)
		x := V.Project(exact)
		A, b := V.GradDiv(nil, nil).Fix(V.Load(f), x)
		if _, err := solve.CG(A, b, x, solve.Options{Precond: solve.Jacobi}); err != nil {
			fmt.Println(err)
		}
		fmt.Printf("%4d dofs: error %.3e\n", V.Dofs(), V.Field(x).L2Error(exact))
	}
	// Output:
	//  144 dofs: error 1.624e-02
	//  544 dofs: error 4.063e-03
	// 2112 dofs: error 1.016e-03
}

// Flow along a quarter of a ring, whose flux is 2 ln 2 / π.
func ExampleRT_SolveDarcy() {
	ring, err := fem.Box(4, 8).Warp(3, func(p fem.Vec) fem.Vec {
		sin, cos := math.Sincos(p.Y * math.Pi / 2)
		return fem.Vec{X: cos, Y: sin}.Scale(1 + p.X)
	})
	if err != nil {
		fmt.Println(err)
		return
	}
	flow, err := fem.NewRT[float64](ring, 2).SolveDarcy(fem.Darcy{
		Pressure: func(p fem.Vec) float64 { return p.X / p.Norm() }, // 1 at the inlet, 0 at the outlet
		Walls:    []int{2, 4},
	}, solve.Options{})
	if err != nil {
		fmt.Println(err)
		return
	}
	fmt.Printf("%.5f, exactly %.5f\n", flow.Velocity.Flux(3), 2*math.Ln2/math.Pi)
	// Output: 0.44127, exactly 0.44127
}
