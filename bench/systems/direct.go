package main

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"

	"github.com/gopherlab/gopherlab/bench/internal/bench"
	"github.com/gopherlab/gopherlab/ops"
	"github.com/gopherlab/gopherlab/ops/solve"
	"github.com/gopherlab/gopherlab/ops/sparse"
)

// helmholtz returns h²·(−Δ − k²) on n² points.
func helmholtz(n int, k float64) *sparse.Matrix[float64] {
	kh := k / float64(n+1)
	return sparse.Axpby(1, sparse.Poisson2D[float64](n), -kh*kh, sparse.Identity[float64](n*n))
}

type directRow struct {
	name, method      string
	factors, solution float64
}

func timeDirect[T ops.Scalar](w *workshop, name string, kind solve.Kind, a *sparse.Matrix[T]) directRow {
	share(w, a)
	n, _ := a.Dims()
	b, x := ops.Zeros[T](n), ops.Zeros[T](n)
	a.Apply(b, ops.Fill(x, 1))
	row := directRow{name: name}
	// Copies, since a matrix remembers what has been found out about it.
	row.factors = w.least(func() { bench.Must(solve.Build(kind, a.To(w.dev))).Apply(x, b) })
	row.solution = w.least(func() {
		res := bench.Must(solve.Solve(a.To(w.dev), b, ops.Fill(x, 0), solve.Options{}))
		row.method, _, _ = strings.Cut(res.String(), ":")
	})
	return row
}

func direct(w *workshop) {
	rows := []directRow{
		timeDirect(w, "Poisson 100²", solve.Cholesky, sparse.Poisson2D[float64](100)),
		timeDirect(w, "Poisson 400²", solve.Cholesky, sparse.Poisson2D[float64](400)),
		timeDirect(w, "Poisson 28³", solve.Cholesky, sparse.Poisson3D[float64](28)),
		timeDirect(w, "Helmholtz 300², k = 60", solve.LU, helmholtz(300, 60)),
	}
	for _, file := range bench.Must(filepath.Glob(filepath.Join(os.Getenv("GOPHERLAB_REFDATA"), "mtx", "hard",
		"*.mtx.gz"))) {
		name := strings.TrimSuffix(filepath.Base(file), ".mtx.gz")
		if a, err := sparse.ReadMatrix[float64](file); err == nil {
			rows = append(rows, timeDirect(w, name, solve.LU, a))
		} else {
			rows = append(rows, timeDirect(w, name, solve.LU, bench.Must(sparse.ReadMatrix[complex128](file))))
		}
	}
	fmt.Println("\nms to order, factor and solve once.")
	bench.Table("matrix", "splu", "Build and Apply", "ratio", "Solve", "ratio", "which takes")
	factors, solution := 1.0, 1.0
	for k, peer := range w.ask("splu") {
		r := rows[k]
		bench.Row(r.name, 1e3*peer, 1e3*r.factors, peer/r.factors, 1e3*r.solution, peer/r.solution, r.method)
		factors, solution = factors*peer/r.factors, solution*peer/r.solution
	}
	root := 1 / float64(len(rows))
	bench.Row("geometric mean (target 2)", "", "", math.Pow(factors, root), "", math.Pow(solution, root), "")
}
