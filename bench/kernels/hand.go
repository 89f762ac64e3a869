package main

import (
	_ "embed"

	"github.com/gopherlab/gopherlab/bench/kernels/work"
	"github.com/gopherlab/gopherlab/internal/cuda"
	"github.com/gopherlab/gopherlab/internal/device"
	"github.com/gopherlab/gopherlab/ops"
	"github.com/gopherlab/gopherlab/ops/rng"
)

//go:embed hand.cu
var handSource string

func handKernel(name string) *cuda.Kernel { return device.Generated(ops.Default(), handSource, name) }

// tiles covers nx×ny×nz points with blocks of 256 threads, which are width wide.
func tiles(width, nx, ny, nz int) cuda.Shape {
	height := 256 / width
	blocks := [3]int{(nx + width - 1) / width, (ny + height - 1) / height, nz}
	return cuda.Shape{Grid: blocks, Block: [3]int{width, height}}
}

func grayScottByHand(n int) work.Simulation {
	first, second := work.Patches(n)
	u, v, kernel := first.Vector(), second.Vector(), handKernel("grayScott")
	nextU, nextV := ops.Like(u), ops.Like(v)
	step := func() {
		kernel.Launch(tiles(256, n, n, 1), int32(n), device.Of(u), device.Of(v), device.Of(nextU), device.Of(nextV))
		u, v, nextU, nextV = nextU, nextV, u, v
	}
	return work.Simulation{Step: step, Result: func() float64 { return work.Squares(v) }}
}

func heatByHand(n int) work.Simulation {
	u, kernel := work.Blocks(n).Vector(), handKernel("heat")
	next := ops.Like(u)
	step := func() {
		kernel.Launch(tiles(64, n, n, n), int32(n), device.Of(u), device.Of(next))
		u, next = next, u
	}
	return work.Simulation{Step: step, Result: func() float64 { return work.Squares(u) }}
}

func isingByHand(n int) work.Simulation {
	spins, g, kernel := work.Aligned(n), rng.New(1), handKernel("ising")
	sweep := func() {
		for colour := range int32(2) {
			kernel.Launch(tiles(128, n/2, n, 1), int32(n), colour, 0.5, g.Uint64(), device.Of(spins.Vector()))
		}
	}
	return work.Simulation{Step: sweep, Result: func() float64 { return work.Magnetisation(spins) }}
}

func meanByHand(n int) work.Simulation {
	sums, g, kernel, mean := ops.Zeros[float64](8192), rng.New(1), handKernel("mean"), 0.0
	step := func() {
		kernel.Launch(cuda.Blocks(sums.Len(), 256), int32(n), g.Uint64(), device.Of(sums))
		mean = ops.Sum(sums) / float64(n)
	}
	return work.Simulation{Step: step, Result: func() float64 { return mean }}
}

func gravityByHand(n int) work.Simulation {
	bodies, pull, kernel := device.Upload(ops.Default(), work.Cloud(n)), ops.Zeros[float64](3*n), handKernel("gravity")
	step := func() { kernel.Launch(cuda.Cover(n, 128), int32(n), bodies, device.Of(pull)) }
	return work.Simulation{Step: step, Result: func() float64 { return work.Squares(pull) }}
}
