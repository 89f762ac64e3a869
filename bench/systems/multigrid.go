package main

import (
	"fmt"
	"math"

	"github.com/gopherlab/gopherlab/bench/internal/bench"
	"github.com/gopherlab/gopherlab/internal/elastic"
	"github.com/gopherlab/gopherlab/ops"
	"github.com/gopherlab/gopherlab/ops/rng"
	"github.com/gopherlab/gopherlab/ops/solve"
	"github.com/gopherlab/gopherlab/ops/sparse"
)

// timeCG returns the iterations and the milliseconds of CG on a random right side.
func timeCG(w *workshop, a *sparse.Matrix[float64], p solve.Preconditioner) (iterations int, ms float64) {
	n, _ := a.Dims()
	b, x := ops.Zeros[float64](n), ops.Zeros[float64](n)
	rng.Uniform(rng.New(1), b, 0, 1)
	ms = 1e3 * w.least(func() {
		iterations = bench.Must(solve.CG(a, b, ops.Fill(x, 0),
			solve.Options{Precond: p})).Iterations
	})
	return iterations, ms
}

func fields(w *workshop) {
	fmt.Println("\nCG with multigrid to 1e-8, set-up included.")
	bench.Table("system", "iterations", "target", "ms", "PyAMG, ms")
	var rows [][]any
	for _, n := range []int{40, 80, 160} {
		a, modes := elastic.Sheet[float64](n, true)
		share(w, a)
		iterations, ms := timeCG(w, a, solve.Multigrid{NearNull: solve.Span(modes...)})
		rows = append(rows, []any{fmt.Sprintf("elasticity %d²", n), iterations, 15, ms})
	}
	for k, peer := range w.ask("elasticity") {
		bench.Row(append(rows[k], 1e3*peer)...)
	}
	coupling := sparse.Diags(3, []int{-2, -1, 0, 1, 2}, []float64{0.5}, []float64{0.8}, []float64{1}, []float64{0.8},
		[]float64{0.5})
	iterations, ms := timeCG(w, sparse.Kron(sparse.Poisson3D[float64](80), coupling), solve.AMG)
	bench.Row("three fields on 80³, found", iterations, 25, ms, 0.0)
}

func steps(w *workshop) {
	fmt.Println("\nms for multigrid in time steps. The refresh's target is a third of the set-up.")
	bench.Table("matrix", "set-up", "first solve", "later solves", "iterations",
		"first refresh", "later ones", "share", "solves after them")
	k := func(x, y, z float64) float64 { return math.Exp(x*y + z) }
	flat := func(x, y float64) float64 { return k(x, y, 0) }
	for _, c := range []struct {
		name string
		a    *sparse.Matrix[float64]
	}{{"128²", sparse.Diffusion2D[float64](128, flat)}, {"512²", sparse.Diffusion2D[float64](512, flat)}, {"64³",
		sparse.Diffusion3D[float64](64, k)}} {
		p := bench.Must(solve.Build(solve.AMG, c.a))
		setUp := w.least(func() { bench.Must(solve.Build(solve.AMG, c.a)).Free() })
		n, _ := c.a.Dims()
		first := bench.Once(w.dev, func() {
			bench.Must(solve.CG(c.a, ops.Fill(ops.Zeros[float64](n), 1), ops.Zeros[float64](n),
				solve.Options{Precond: p}))
		})
		iterations, ms := timeCG(w, c.a, p)
		firstRefresh := bench.Once(w.dev, func() { bench.Check(p.Refresh(c.a)) })
		refresh := w.least(func() { bench.Check(p.Refresh(c.a)) })
		_, after := timeCG(w, c.a, p)
		bench.Row(c.name, 1e3*setUp, 1e3*first, ms, iterations, 1e3*firstRefresh, 1e3*refresh, refresh/setUp, after)
	}
}
