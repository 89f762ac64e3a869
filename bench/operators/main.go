// Command operators times CG and a user's own method on a stencil that is a kernel in Go, beside the stored matrix.
// Its kernels must be translated: start it with "gopherlab go run ./bench/operators".
package main

import (
	"errors"
	"fmt"
	"slices"

	"github.com/gopherlab/gopherlab/bench/internal/bench"
	"github.com/gopherlab/gopherlab/ops"
	"github.com/gopherlab/gopherlab/ops/rng"
	"github.com/gopherlab/gopherlab/ops/solve"
	"github.com/gopherlab/gopherlab/ops/sparse"
)

type (
	vector   = *ops.Vector[float64]
	operator = solve.Operator[float64]
	solver   = func(a operator, b, x vector, opt solve.Options) (*solve.Result, error)
)

func plane(n int) operator {
	return solve.Rows2(n, n, func(x *ops.Grid2[float64], i, j int) float64 {
		at := func(i, j int) float64 {
			if i < 0 || i >= n || j < 0 || j >= n {
				return 0
			}
			return x.At(i, j)
		}
		return 4*x.At(i, j) - at(i-1, j) - at(i+1, j) - at(i, j-1) - at(i, j+1)
	})
}

func cube(n int) operator {
	return solve.Rows3(n, n, n, func(x *ops.Grid3[float64], i, j, k int) float64 {
		at := func(i, j, k int) float64 {
			if min(i, j, k) < 0 || max(i, j, k) >= n {
				return 0
			}
			return x.At(i, j, k)
		}
		return 6*x.At(i, j, k) - at(i-1, j, k) - at(i+1, j, k) - at(i, j-1, k) - at(i, j+1, k) - at(i, j, k-1) - at(i, j, k+1)
	})
}

func torus(n int) operator {
	return solve.Rows3(n, n, n, func(x *ops.Grid3[float64], i, j, k int) float64 {
		return 6.001*x.At(i, j, k) - x.Wrap(i-1, j, k) - x.Wrap(i+1, j, k) - x.Wrap(i, j-1, k) - x.Wrap(i, j+1, k) -
			x.Wrap(i, j, k-1) - x.Wrap(i, j, k+1)
	})
}

// ownCG is conjugate gradients as a user would write them.
func ownCG(a operator, b, x vector, opt solve.Options) (*solve.Result, error) {
	return solve.Iterate("own CG", func(s *solve.Steps[float64]) (start, iteration func()) {
		r, p, q, rho, alpha, beta := s.R, s.Temp(), s.Temp(), s.Var(), s.Var(), s.Var()
		start = func() {
			s.Combine(p, r.Plain())
			s.Let(rho, s.Dot(r, r))
		}
		return start, func() {
			s.Multiply(q, p)
			s.Let(alpha, rho.Div(s.Dot(p, q)))
			s.Combine(r, r.Plain(), q.By(alpha.Neg()))
			next := s.Dot(r, r)
			s.Let(beta, next.Div(rho))
			s.Let(rho, next)
			s.Advance(p, alpha)
			s.Combine(p, r.Plain(), p.By(beta))
		}
	}, a, b, x, opt)
}

// perIteration returns the microseconds that one more iteration takes.
func perIteration(dev ops.Device, method solver, a operator) float64 {
	n, _ := a.Dims()
	b, x := ops.Zeros[float64](n), ops.Zeros[float64](n)
	rng.Normal(rng.New(1), b, 0, 1)
	best := func(iterations int) float64 {
		var times []float64
		for range 2 + min(8, 20_000_000/n) {
			times = append(times, bench.Once(dev, func() {
				if _, err := method(a, b, ops.Fill(x, 0), solve.Options{Tol: 1e-300, MaxIter: iterations}); !errors.Is(err, solve.ErrMaxIter) {
					bench.Check(fmt.Errorf("the solve was to run out of iterations: %w", err))
				}
			}))
		}
		return slices.Min(times)
	}
	few, many := 10, 110
	if dev.IsGPU() && n < 1e6 {
		many = 310 // or else the host's jitter would show
	}
	return 1e6 * (best(many) - best(few)) / float64(many-few)
}

func main() {
	dev := bench.Start("Operators that are kernels, µs for an iteration of CG")
	planes, cubes := []int{128, 512}, []int{32, 100}
	if dev.IsGPU() {
		planes, cubes = []int{64, 128, 300, 1024, 4096}, []int{32, 64, 128, 256}
	}
	bench.Table("Poisson", "stored", "Rows", "stored / Rows", "Rows, periodic", "Rows, own CG", "Func")
	row := func(name string, stored, kernel, periodic operator) {
		n, _ := stored.Dims()
		matrix, rows, wrapped := perIteration(dev, solve.CG, stored), perIteration(dev, solve.CG, kernel), 0.0
		if periodic != nil {
			wrapped = perIteration(dev, solve.CG, periodic)
		}
		bench.Row(name, matrix, rows, matrix/rows, wrapped, perIteration(dev, ownCG, kernel),
			perIteration(dev, solve.CG, solve.Func(n, kernel.Apply)))
	}
	for _, n := range planes {
		row(fmt.Sprint(n, "²"), sparse.Poisson2D[float64](n), plane(n), nil)
	}
	for _, n := range cubes {
		row(fmt.Sprint(n, "³"), sparse.Poisson3D[float64](n), cube(n), torus(n))
	}
}
