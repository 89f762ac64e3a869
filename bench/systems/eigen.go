package main

import (
	"fmt"

	"github.com/gopherlab/gopherlab/bench/internal/bench"
	"github.com/gopherlab/gopherlab/ops/solve"
	"github.com/gopherlab/gopherlab/ops/sparse"
)

func eigen(w *workshop) {
	plane, solid, peers, target := 200, 32, []string{"eigsh", "lobpcg"}, 2
	if w.dev.IsGPU() {
		plane, solid, peers, target = 200, 48, []string{"cupy_eigsh"}, 3
	}
	names := []string{fmt.Sprintf("Poisson %d²", plane), fmt.Sprintf("Poisson %d³", solid)}
	var ours []float64
	for _, a := range []*sparse.Matrix[float64]{sparse.Poisson2D[float64](plane), sparse.Poisson3D[float64](solid)} {
		share(w, a)
		ours = append(ours, w.least(func() {
			_, _, err := solve.Eigen(a, 10, solve.EigenOptions{})
			bench.Check(err)
		}))
	}
	fmt.Println("\nms for the ten smallest eigenvalues.")
	bench.Table("matrix", "Eigen", "peer", "its time", "ratio", "target")
	for _, peer := range peers {
		for k, time := range w.ask(peer) {
			bench.Row(names[k], 1e3*ours[k], peer, 1e3*time, time/ours[k], target)
		}
	}
}
