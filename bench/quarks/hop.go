package main

import (
	_ "embed"
	"fmt"
	"math"
	"os"
	"path/filepath"

	"github.com/gopherlab/gopherlab/bench/internal/bench"
	"github.com/gopherlab/gopherlab/internal/cuda"
	"github.com/gopherlab/gopherlab/internal/device"
	"github.com/gopherlab/gopherlab/internal/scalar"
	"github.com/gopherlab/gopherlab/ops"
	"github.com/gopherlab/gopherlab/ops/rng"
	"github.com/gopherlab/gopherlab/ops/su3"
)

var (
	//go:embed hand.cu
	handSource string
	//go:embed peer.py
	peerSource string
)

// leastEntries is what a site of the hopping term must move: two rows of four links, and two spinors.
const leastEntries = 4*6 + 2*12

func noise[T ops.Complex](g *rng.Generator, n int) *ops.Vector[T] {
	x := ops.Zeros[T](n)
	rng.Normal(g, x, 0, 1)
	return x
}

// operators prints a row of times on a lattice of n⁴.
func operators[T ops.Complex](dev ops.Device, bandwidth float64, n int) {
	g := rng.New(1)
	u := su3.Hot[T](g, n, n, n, n)
	w, clover := su3.NewWilson(u, 0.12, 0), su3.NewWilson(u, 0.12, 1.5)
	x, y := noise[T](g, 12*u.Sites()), w.Zeros()
	defer device.FreeAll(u, w, clover, x, y)
	hop, byHand := bench.Seconds(dev, func() { w.Hop(y, x) }), 0.0
	if dev.IsGPU() {
		links, z := u.Strided(nil, u.Sites()), w.Zeros()
		defer device.FreeAll(links, z)
		kernel := device.Generated(dev, handSource, fmt.Sprintf("%THop", T(0)))
		byHand = bench.Seconds(dev, func() {
			kernel.Launch(cuda.Cover(u.Sites(), 128), int32(n), device.Of(z), device.Of(links), device.Of(x))
		})
		agree("CUDA by hand", ops.Norm2(ops.Sub(z, z, y))/ops.Norm2(y), 100*scalar.Epsilon[T]())
	}
	bytes := float64(leastEntries * u.Sites() * 16)
	if scalar.IsSingle[T]() {
		bytes /= 2
	}
	bench.Row(fmt.Sprintf("%d⁴, %T", n, T(0)), 1e6*hop, 100*bytes/bandwidth/hop, 1e6*byHand,
		1e6*bench.Seconds(dev, func() { clover.Apply(y, x) }), 1e6*evenOddSeconds(dev, w), 1e6*evenOddSeconds(dev, clover))
}

func evenOddSeconds[T ops.Complex](dev ops.Device, w *su3.Wilson[T]) float64 {
	a := bench.Must(w.EvenOdd())
	n, _ := a.Dims()
	x, y := noise[T](rng.New(2), n), ops.Zeros[T](n)
	defer device.FreeAll(x, y)
	return bench.Seconds(dev, func() { a.Apply(y, x) })
}

func agree(peer string, difference, tolerance float64) {
	if !(difference < tolerance) {
		bench.Check(fmt.Errorf("the result of %s differs by %g", peer, difference))
	}
}

// besideJAX times the hopping term on n⁴ in both, with the same links and field.
func besideJAX(dev ops.Device, n int) {
	g := rng.New(1)
	u := su3.Hot[complex128](g, n, n, n, n)
	w, x := su3.NewWilson(u, 0.12, 0), noise[complex128](g, 12*u.Sites())
	y, folder := w.Hop(nil, x), bench.Must(os.MkdirTemp("", "quarks"))
	defer os.RemoveAll(folder)
	bench.Check(ops.WriteNPY(filepath.Join(folder, "links.npy"), u.Strided(nil, u.Sites())))
	bench.Check(ops.WriteNPY(filepath.Join(folder, "field.npy"), x))
	kind := "cpu"
	if dev.IsGPU() {
		kind = "cuda"
	}
	var jax struct {
		Plain, Tuned struct{ Seconds, Product float64 }
	}
	if !bench.Python("JAX", peerSource, &jax, kind, folder) {
		return
	}
	product, ours := real(ops.Dot(x, y)), bench.Seconds(dev, func() { w.Hop(y, x) })
	agree("JAX", max(math.Abs(jax.Plain.Product/product-1), math.Abs(jax.Tuned.Product/product-1)), 1e-9)
	bench.Table("hopping term, µs", "ours", "JAX with einsum", "ratio", "JAX, tuned", "ratio")
	bench.Row(fmt.Sprintf("%d⁴, complex128", n), 1e6*ours,
		1e6*jax.Plain.Seconds, jax.Plain.Seconds/ours, 1e6*jax.Tuned.Seconds, jax.Tuned.Seconds/ours)
}
