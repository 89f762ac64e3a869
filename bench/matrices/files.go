package main

import (
	_ "embed"
	"math/rand/v2"
	"path/filepath"

	"github.com/gopherlab/gopherlab/bench/internal/bench"
	"github.com/gopherlab/gopherlab/ops/sparse"
)

//go:embed files.py
var filesScript string

// files times writing and reading a random matrix with ten entries a row.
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
	// A step's target is the least ratio that is promised.
	steps := []struct {
		name   string
		ours   float64
		target float64
	}{
		{"write .mtx", s.best(write("A.mtx")), 0},
		{"read .mtx, where SciPy stops at triplets", s.best(read("A.mtx")), 1},
		{"write .npz", s.best(write("A.npz")), 0},
		{"read .npz", s.best(read("A.npz")), 0},
	}
	peer := map[string]float64{}
	if s.peers {
		bench.Python("SciPy", filesScript, &peer, s.dir)
	}
	for _, step := range steps {
		bench.Row(step.name, step.ours, "SciPy", peer[step.name], peer[step.name]/step.ours, step.target)
	}
}
