package solve_test

import (
	"errors"
	"fmt"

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

// Implicit steps of the heat equation, with an operator written in place and a
// preconditioner that is built once.
func ExampleBuild() {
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
