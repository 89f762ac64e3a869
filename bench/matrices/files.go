package main

import (
	_ "embed"
	"fmt"
	"math/rand/v2"
	"path/filepath"

	"github.com/gopherlab/gopherlab/bench/internal/bench"
	"github.com/gopherlab/gopherlab/ops/sparse"
)

//go:embed files.py
var filesScript string

// files times the ways in and out on a random matrix with ten entries a row.
func (s session) files(entries int) {
	n, r := entries/10, rand.New(rand.NewPCG(1, 2))
	row, col, val := make([]int, entries), make([]int, entries), make([]float64, entries)
	for k := range val {
		row[k], col[k], val[k] = r.IntN(n), r.IntN(n), r.NormFloat64()
	}
	a := bench.Must(sparse.FromTriplets(n, n, row, col, val))
	write := func(name string) func() {
		return func() { bench.Check(sparse.WriteMatrix(filepath.Join(s.dir, name), a)) }
	}
	read := func(name string) func() {
		return func() { bench.Must(sparse.ReadMatrix[float64](filepath.Join(s.dir, name))).Free() }
	}
	steps := []struct {
		name string
		run  func()
	}{
		{"assemble shuffled triplets", func() { bench.Must(sparse.FromTriplets(n, n, row, col, val)).Free() }},
		{"write .mtx", write("A.mtx")},
		{"read .mtx", read("A.mtx")},
		{"write .npz", write("A.npz")},
		{"read .npz", read("A.npz")},
	}
	ours, peer := map[string]float64{}, map[string]float64{}
	for _, step := range steps {
		ours[step.name] = s.best(step.run)
	}
	if s.peers {
		bench.Python("SciPy", filesScript, &peer, s.dir)
	}
	bench.Table(fmt.Sprintf("%d entries", entries), "Gopherlab, s", "SciPy, s", "ratio")
	for _, step := range steps {
		bench.Row(step.name, ours[step.name], peer[step.name], peer[step.name]/ours[step.name])
	}
	const bare = "read .mtx, where SciPy stops at triplets"
	bench.Row(bare, ours["read .mtx"], peer[bare], peer[bare]/ours["read .mtx"])
}
