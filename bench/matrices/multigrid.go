package main

import (
	"github.com/gopherlab/gopherlab/internal/device"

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
	sizes, peers, targets := []int{32, 64, 100}, []string{"PETSc GAMG", "PyAMG"}, map[int]float64{100: 2}
	if s.dev.IsGPU() {
		sizes, peers, targets = []int{32, 64, 128, 256}, []string{"CuPy Jacobi CG"}, map[int]float64{256: 3}
	}
	var ours []outcome
	var args []string
	for _, n := range sizes {
		a := sparse.Poisson3D[float64](n)
		ours, args = append(ours, s.solve(a, slices.Repeat([]float64{1}, n*n*n), solve.AMG)), append(args, strconv.Itoa(n))
		a.Free()
	}
	if s.dev.IsGPU() {
		device.Context(s.dev).Trim()
	}
	theirs := make([][]outcome, len(peers))
	for k, peer := range peers {
		if theirs[k] = make([]outcome, len(sizes)); s.peers {
			bench.Python(peer, multigridScript, &theirs[k], append([]string{peer}, args...)...)
		}
	}
	for i, n := range sizes {
		fastest := 0
		for k, peer := range theirs {
			if best := theirs[fastest][i].Seconds; peer[i].Seconds > 0 && (best == 0 || peer[i].Seconds < best) {
				fastest = k
			}
		}
		peer := theirs[fastest][i]
		bench.Row(fmt.Sprintf("AMG CG, Poisson %d³", n), fmt.Sprintf("%v, set-up %.2g", ours[i], ours[i].setup), peers[fastest], peer, peer.Seconds/ours[i].Seconds, targets[n])
	}
}

// preconditioners compares SPAI and AMG with Jacobi on other matrices, with a random b that adds up to zero.
func (s session) preconditioners() {
	n, r := 50, rand.New(rand.NewPCG(1, 2))
	if s.dev.IsGPU() {
		n = 125
	}
	rows := n * n * n
	side := int(math.Sqrt(float64(rows)))
	for _, p := range []struct {
		name string
		a    *sparse.Matrix[float64]
	}{
		{"Poisson 2D", sparse.Poisson2D[float64](side)},
		{"diffusion with k over four decades", sparse.Diffusion3D[float64](n, func(_, _, _ float64) float64 { return math.Pow(1e4, r.Float64()) })},
		{"convection–diffusion (BiCGStab)", sparse.ConvectionDiffusion3D[float64](n, 0.01, func(x, y, _ float64) (vx, vy, vz float64) { return y - 0.5, 0.5 - x, 0.2 })},
		{"scattered couplings", laplacian(rows, 6, func(i int) int { return i + r.IntN(3) - 1 + n*(r.IntN(3)-1) + n*n*(r.IntN(3)-1) })},
		{"network with hubs", laplacian(rows, 4, func(i int) int { u := r.Float64(); return int(float64(i) * u * u * u) })},
	} {
		length, _ := p.a.Dims()
		b := make([]float64, length)
		for i, j := range r.Perm(length) {
			b[i] = float64(j) - float64(length-1)/2
		}
		jacobi := s.solve(p.a, b, solve.Jacobi)
		for _, kind := range []solve.Kind{solve.SPAI, solve.AMG} {
			o := s.solve(p.a, b, kind)
			bench.Row(fmt.Sprintf("%v, %s", kind, p.name), o, "our Jacobi", jacobi, jacobi.Seconds/o.Seconds, "–")
		}
		p.a.Free()
	}
}

// laplacian returns the Laplacian of a connected graph in which each node picks so many partners.
func laplacian(nodes, partners int, pick func(i int) int) *sparse.Matrix[float64] {
	from, to := make([]int, 0, nodes*partners), make([]int, 0, nodes*partners)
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
