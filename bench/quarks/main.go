// Command quarks times the Wilson operator beside CUDA by hand and JAX, its solves in
// double and in mixed precision, and a pion.
package main

import (
	"flag"
	"fmt"

	"github.com/gopherlab/gopherlab/bench/internal/bench"
	"github.com/gopherlab/gopherlab/ops"
	"github.com/gopherlab/gopherlab/ops/rng"
	"github.com/gopherlab/gopherlab/ops/solve"
	"github.com/gopherlab/gopherlab/ops/su3"
)

const beta, kappa = 6.0, 0.155

func main() {
	withPeers := flag.Bool("peers", true, "run JAX")
	flag.Parse()
	dev := bench.Start("Quarks")
	bandwidth := bench.CopyBandwidth(dev)
	fmt.Printf("\nCopy bandwidth: %.0f GB/s\n", bandwidth/1e9)
	sizes, dims := []int{8}, []int{8, 8, 8, 16}
	if dev.IsGPU() {
		sizes, dims = []int{16, 32}, []int{32, 32, 32, 32}
	}
	bench.Table("µs", "hopping term", "% of copy bandwidth", "CUDA by hand", "M with clover", "even–odd", "with clover")
	for _, n := range sizes {
		operators[complex128](dev, bandwidth, n)
		operators[complex64](dev, bandwidth, n)
	}
	g, u := rng.New(1), su3.Cold[complex128](dims...)
	for range 150 {
		u.Sweep(g, beta, 4)
	}
	solves(dev, u)
	pion(dev, u)
	if *withPeers {
		besideJAX(dev, sizes[0])
	}
}

// solves times a solve to 1e-10 in either precision.
func solves(dev ops.Device, u *su3.Field[complex128]) {
	w, narrow := su3.NewWilson(u, kappa, 0), su3.NewWilson(su3.Convert[complex64](u), kappa, 0)
	b, x := w.Zeros(), w.Zeros()
	b.Set(0, 1)
	bench.Table(fmt.Sprintf("%v, β = %g, κ = %g", u.Dims(), beta, kappa),
		"a solve to 1e-10, ms", "iterations", "% in the operator", "× double")
	var double float64
	for _, precision := range []string{"double", "mixed"} {
		w.Mixed = precision == "mixed"
		product := evenOddSeconds(dev, w)
		if w.Mixed {
			product = evenOddSeconds(dev, narrow)
		}
		var res *solve.Result
		once := func() { res = bench.Must(w.Solve(b, ops.Fill(x, 0), solve.Options{Tol: 1e-10})) }
		once()
		seconds := bench.Once(dev, once)
		if !w.Mixed {
			double = seconds
		}
		// An iteration applies the even–odd operator four times. No other product counts as the operator's time.
		share := 4 * float64(res.Iterations) * product / seconds
		bench.Row(precision, 1e3*seconds, res.Iterations, 100*share, double/seconds)
	}
}

// pion times all from the links to the correlator.
func pion(dev ops.Device, u *su3.Field[complex128]) {
	var s *su3.Propagator[complex128]
	seconds := bench.Once(dev, func() {
		s = bench.Must(su3.NewWilson(u, kappa, 0).PointPropagator(solve.Options{}))
		s.Pion()
	})
	fmt.Printf("\nA pion takes %.2f s, with the %v\n", seconds, s)
}
