package main

import (
	_ "embed"
	"fmt"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"strconv"

	"github.com/gopherlab/gopherlab/bench/internal/bench"
	"github.com/gopherlab/gopherlab/ops"
	"github.com/gopherlab/gopherlab/ops/solve"
	"github.com/gopherlab/gopherlab/ops/sparse"
)

//go:embed multigrid.py
var multigridScript string

// An outcome is a whole solve, from CSR arrays on the device to the answer.
type outcome struct {
	Seconds    float64
	Iterations int
	setup      float64
	failed     bool
}

func (o outcome) String() string {
	switch {
	case o.failed:
		return "no convergence"
	case o.Seconds == 0:
		return "–"
	}
	return fmt.Sprintf("%.3g (%d)", o.Seconds, o.Iterations)
}

// solve returns the faster of two solves, each on a copy of a that has not been converted yet.
func (s session) solve(a *sparse.Matrix[float64], b []float64, kind solve.Kind) (best outcome) {
	method := solve.BiCGStab[float64]
	if a.IsSymmetric() {
		method = solve.CG[float64]
	}
	for try := range 2 {
		fresh, rhs, x := a.To(s.dev), ops.FromSlice(b), ops.Zeros[float64](len(b))
		var o outcome
		runtime.GC()
		o.Seconds = bench.Once(s.dev, func() {
			res, err := method(fresh, rhs, x, solve.Options{Precond: kind, MaxIter: 10000})
			o.Iterations, o.setup, o.failed = res.Iterations, res.SetupTime.Seconds(), err != nil
		})
		if try == 0 || o.Seconds < best.Seconds {
			best = o
		}
		fresh.Free()
		rhs.Free()
		x.Free()
	}
	return best
}

// multigrid times AMG CG on Poisson's equation with b = 1.
func (s session) multigrid() {
	sizes, peers := []int{32, 64, 100}, []string{"PETSc GAMG", "PyAMG"}
	if s.dev.IsGPU() {
		sizes, peers = []int{32, 64, 100, 128, 256}, []string{"CuPy Jacobi CG"}
	}
	var ours []outcome
	var args []string
	for _, n := range sizes {
		a := sparse.Poisson3D[float64](n)
		ours, args = append(ours, s.solve(a, slices.Repeat([]float64{1}, n*n*n), solve.AMG)), append(args, strconv.Itoa(n))
		a.Free()
	}
	if s.dev.IsGPU() {
		s.dev.Context().Trim()
	}
	theirs := make([][]outcome, len(peers))
	for k, peer := range peers {
		if theirs[k] = make([]outcome, len(sizes)); s.peers {
			bench.Python(peer, multigridScript, &theirs[k], append([]string{peer}, args...)...)
		}
	}
	bench.Table(slices.Concat([]string{"Poisson to 1e-8, s (iterations)", "AMG CG", "of which set-up"}, peers, []string{"ratio to the fastest"})...)
	for i, n := range sizes {
		cells, fastest := []any{fmt.Sprintf("%d³", n), ours[i], ours[i].setup}, math.Inf(1)
		for _, peer := range theirs {
			if cells = append(cells, peer[i]); peer[i].Seconds > 0 {
				fastest = min(fastest, peer[i].Seconds)
			}
		}
		bench.Row(append(cells, fastest/ours[i].Seconds)...)
	}
}

// preconditioners compares the preconditioners on other matrices, with a random b that adds up to zero.
func (s session) preconditioners() {
	n, r := 50, rand.New(rand.NewPCG(1, 2))
	if s.dev.IsGPU() {
		n = 125
	}
	rows := n * n * n
	side := int(math.Sqrt(float64(rows)))
	bench.Table(fmt.Sprintf("about %d rows, to 1e-8, s (iterations)", rows), "Jacobi", "SPAI", "AMG")
	for _, p := range []struct {
		name string
		a    *sparse.Matrix[float64]
	}{
		{"Poisson, 2D", sparse.Poisson2D[float64](side)},
		{"diffusion, k random over four decades", sparse.Diffusion3D[float64](n, func(_, _, _ float64) float64 { return math.Pow(1e4, r.Float64()) })},
		{"convection–diffusion, ν = 0.01 (BiCGStab)", sparse.ConvectionDiffusion3D[float64](n, 0.01, func(x, y, _ float64) (vx, vy, vz float64) { return y - 0.5, 0.5 - x, 0.2 })},
		{"pure Neumann, scattered couplings", laplacian(rows, 6, func(i int) int { return i + r.IntN(3) - 1 + n*(r.IntN(3)-1) + n*n*(r.IntN(3)-1) })},
		{"pure Neumann, network with hubs", laplacian(rows, 4, func(i int) int { return int(float64(i) * math.Pow(r.Float64(), 3)) })},
	} {
		length, _ := p.a.Dims()
		b := make([]float64, length)
		for i, j := range r.Perm(length) {
			b[i] = float64(j) - float64(length-1)/2
		}
		bench.Row(p.name, s.solve(p.a, b, solve.Jacobi), s.solve(p.a, b, solve.SPAI), s.solve(p.a, b, solve.AMG))
		p.a.Free()
	}
}

// laplacian returns the Laplacian of a connected graph in which each node picks so many partners.
func laplacian(nodes, partners int, pick func(i int) int) *sparse.Matrix[float64] {
	var from, to []int
	diagonal := make([]float64, nodes)
	for i := 1; i < nodes; i++ {
		for k := range partners {
			j := i - 1
			if k > 0 {
				j = pick(i)
			}
			if j >= 0 && j < nodes && j != i {
				from, to = append(from, i), append(to, j)
				diagonal[i]++
				diagonal[j]++
			}
		}
	}
	return bench.Must(sparse.FromLDU(from, to, nil, diagonal, slices.Repeat([]float64{-1}, len(from))))
}
