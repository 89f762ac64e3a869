package solve_test

import (
	"errors"
	"fmt"
	"math"

	"github.com/gopherlab/gopherlab/ops"
	"github.com/gopherlab/gopherlab/ops/solve"
	"github.com/gopherlab/gopherlab/ops/sparse"
)

func ExampleCG() {
	a := sparse.Poisson3D[float64](16)
	n, _ := a.Dims()
	b, x := ops.Fill(ops.Zeros[float64](n), 1), ops.Zeros[float64](n)

	res, err := solve.CG(a, b, x, solve.Options{Precond: solve.Jacobi, MaxIter: 5})
	fmt.Println(res.Iterations, errors.Is(err, solve.ErrMaxIter))

	res, err = solve.CG(a, b, x, solve.Options{Precond: solve.Jacobi}) // on from that x
	fmt.Println(res.Reason, res.Residual < 1e-8, err)
	// Output:
	// 5 true
	// converged true <nil>
}

// Crank–Nicolson steps of the heat equation, with a preconditioner that is built
// once. The slowest mode decays as exp(−2π²t).
func ExampleBuild() {
	const n, h, dt, steps = 63, 1.0 / 64, 1e-3, 50
	unit, laplacian := sparse.Identity[float64](n*n), sparse.Poisson2D[float64](n)
	left, right := sparse.Axpby(1, unit, dt/(2*h*h), laplacian), sparse.Axpby(1, unit, -dt/(2*h*h), laplacian)
	amg, err := solve.Build(solve.AMG, left)
	if err != nil {
		panic(err)
	}
	mode := make([]float64, n*n)
	for k := range mode {
		mode[k] = math.Sin(math.Pi*h*float64(k%n+1)) * math.Sin(math.Pi*h*float64(k/n+1))
	}
	u, b := ops.FromSlice(mode), ops.Zeros[float64](n*n)
	for range steps {
		right.Apply(b, u)
		if _, err := solve.CG(left, b, u, solve.Options{Precond: amg}); err != nil {
			panic(err)
		}
	}
	fmt.Printf("%.3f %.3f\n", ops.Max(u), math.Exp(-2*math.Pi*math.Pi*dt*steps))
	// Output: 0.373 0.373
}

// Implicit steps with an operator written in place, and the preconditioner of a
// matrix near it.
func ExampleFunc() {
	laplacian := sparse.Poisson2D[float64](8)
	n, _ := laplacian.Dims()
	step := solve.Func(n, func(y, x *ops.Vector[float64]) { // y = x + 10·L·x
		laplacian.Apply(y, x)
		ops.Axpy(y, 10, y, x)
	})
	dic, err := solve.Build(solve.DIC, laplacian)
	if err != nil {
		panic(err)
	}
	u := ops.Fill(ops.Zeros[float64](n), 1)
	for range 3 {
		if _, err := solve.CG(step, ops.Copy(nil, u), u, solve.Options{Precond: dic}); err != nil {
			panic(err)
		}
	}
	fmt.Printf("%.4f\n", ops.Sum(u))
	// Output: 1.2912
}
