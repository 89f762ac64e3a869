// Command su3 times the SU(3) algebra and lattice code beside JAX, PyTorch and
// NumPy, and against the bandwidth and the arithmetic of the device.
package main

import (
	"github.com/gopherlab/gopherlab/internal/device"

	_ "embed"
	"flag"
	"fmt"
	"runtime"
	"strconv"

	"github.com/gopherlab/gopherlab/bench/internal/bench"
	"github.com/gopherlab/gopherlab/internal/scalar"
	"github.com/gopherlab/gopherlab/ops"
	"github.com/gopherlab/gopherlab/ops/rng"
	"github.com/gopherlab/gopherlab/ops/su3"
)

//go:embed peers.py
var peers string

type machine struct {
	dev       ops.Device
	bandwidth float64 // bytes a second
	roof      float64 // double-precision instructions a second, on a GPU
}

func main() {
	withPeers := flag.Bool("peers", true, "run the peers")
	flag.Parse()
	m := machine{dev: bench.Start("SU(3)")}
	m.bandwidth = bench.CopyBandwidth(m.dev)
	fmt.Printf("\nCopy bandwidth: %.0f GB/s\n", m.bandwidth/1e9)
	usual, sizes := 12, []int{8, 12}
	if m.dev.IsGPU() {
		usual, sizes, m.roof = 32, []int{8, 16, 32, 48}, arithmeticRoof(m.dev)
		fmt.Printf("\nDouble precision: %.1f×10¹² fused multiply-adds a second\n", m.roof/1e12)
	}
	m.besidePeers(usual, *withPeers)
	bench.Table("ms (% of copy bandwidth, % of arithmetic)", "links", "plaquette", "a user's", "heatbath + 4 overrelaxations", "10⁶ link updates/s", "clover", "flow step", "Symanzik step")
	for _, size := range sizes {
		lattice[complex128](m, size)
		lattice[complex64](m, size)
	}
	if !m.dev.IsGPU() {
		m.teachingRun()
	}
}

func (m machine) seconds(f func()) float64 { return bench.Seconds(m.dev, f) }

// percent compares a time with that of moving so many entries of T at copy bandwidth.
func percent[T ops.Complex](m machine, entries int, seconds float64) float64 {
	bytes := 16.0
	if scalar.IsSingle[T]() {
		bytes = 8
	}
	return 100 * bytes * float64(entries) / m.bandwidth / seconds
}

// entriesRead is how much of a link a stencil must read.
func (m machine) entriesRead() int {
	if m.dev.IsGPU() {
		return 6
	}
	return 9
}

type peerTimes struct{ Product, Inverse, Plaquette, Unrolled float64 }

func (m machine) besidePeers(size int, run bool) {
	var jax, torch, numpy peerTimes
	kind := "cpu"
	if m.dev.IsGPU() {
		kind = "cuda"
		device.Context(m.dev).Trim()
	}
	if run {
		bench.Python("JAX", peers, &jax, "jax", kind, strconv.Itoa(size))
		bench.Python("PyTorch", peers, &torch, "torch", kind, strconv.Itoa(size))
		if !m.dev.IsGPU() {
			bench.Python("NumPy", peers, &numpy, "numpy", kind, strconv.Itoa(size))
		}
	}
	bench.Table(fmt.Sprintf("links of %d⁴", size), "ms", "% of copy bandwidth", "× JAX", "× PyTorch", "× NumPy")
	algebra[complex128](m, size, jax, torch, numpy)
	algebra[complex64](m, size, peerTimes{}, peerTimes{}, peerTimes{})
}

func algebra[T ops.Complex](m machine, size int, jax, torch, numpy peerTimes) {
	g := rng.New(1)
	f := su3.Hot[T](g, size, size, size, size)
	defer f.Free()
	n := 4 * f.Sites()
	a, b, c := su3.Zeros[T](n), su3.Zeros[T](n), su3.Zeros[T](n)
	defer func() { a.Free(); b.Free(); c.Free() }()
	rng.Normal(g, a.Vector(), 0, 1)
	rng.Normal(g, b.Vector(), 0, 1)
	row := func(name string, entries int, work func(), jax, torch, numpy float64) {
		t := m.seconds(work)
		bench.Row(fmt.Sprintf("%s, %T", name, T(0)), 1e3*t, percent[T](m, entries*n, t), jax/t, torch/t, numpy/t)
	}
	row("product", 27, func() { su3.Mul(c, a, b) }, jax.Product, torch.Product, numpy.Product)
	// Among millions of random matrices, a few may be singular in single precision.
	row("inverse", 18, func() { _, _ = su3.Inverse(c, a) }, jax.Inverse, torch.Inverse, numpy.Inverse)
	row("plaquette", m.entriesRead(), func() { f.Plaquette() }, jax.Plaquette, torch.Plaquette, numpy.Plaquette)
	if jax.Unrolled > 0 {
		row("plaquette, with JAX unrolled by entry", m.entriesRead(), func() { f.Plaquette() }, jax.Unrolled, 0, 0)
	}
}

func (m machine) teachingRun() {
	g, f := rng.New(1), su3.Cold[complex128](8, 8, 8, 8)
	sweep := func() { f.Sweep(g, 5.7, 4) }
	sweep()
	t := bench.Once(m.dev, func() {
		for range 200 {
			sweep()
		}
	})
	fmt.Printf("\n200 sweeps (heatbath + 4 overrelaxations) on 8⁴: %.1f s\n", t)

	bench.Table("cores", "such a sweep, ms")
	for cores := runtime.GOMAXPROCS(0); cores > 0; cores /= 2 {
		runtime.GOMAXPROCS(cores)
		bench.Row(cores, 1e3*m.seconds(sweep))
	}
}
