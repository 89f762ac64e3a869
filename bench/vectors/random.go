package main

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"github.com/ebitengine/purego"

	"github.com/gopherlab/gopherlab/bench/internal/bench"
	"github.com/gopherlab/gopherlab/internal/device"
	"github.com/gopherlab/gopherlab/ops"
	"github.com/gopherlab/gopherlab/ops/rng"
)

// fills returns our fills. The uniform ones are on an interval.
func fills(single *ops.Vector[float32], double *ops.Vector[float64]) map[string]func() {
	g := rng.New(1)
	return map[string]func(){
		"float32 uniform":     func() { rng.Uniform(g, single, -1, 3) },
		"float64 uniform":     func() { rng.Uniform(g, double, -1, 3) },
		"float32 normal":      func() { rng.Normal(g, single, 0, 1) },
		"float64 normal":      func() { rng.Normal(g, double, 0, 1) },
		"float32 exponential": func() { rng.Exponential(g, single, 1) },
		"float64 exponential": func() { rng.Exponential(g, double, 1) },
	}
}

func besideNumPyRandom(dev ops.Device, n int) {
	numpy, all := startPeer(dev, n), fills(ops.Zeros[float32](n), ops.Zeros[float64](n))
	defer numpy.stop()
	bench.Table("10⁶ values/s", "all cores", "one core", "NumPy's Philox", "one core, times NumPy")
	for _, key := range slices.Sorted(maps.Keys(all)) {
		one, theirs := numpy.race(key, all[key])
		millions := float64(n) / 1e6
		bench.Row(key, millions/bench.Seconds(dev, all[key]), millions/one, millions/theirs, theirs/one)
	}
}

func besideCuRAND(dev ops.Device, n int) {
	single, double := ops.Zeros[float32](n), ops.Zeros[float64](n)
	defer single.Free()
	defer double.Free()
	all, theirs := fills(single, double), measureCuRAND(single, double)
	all[scaled] = all["float64 uniform"]
	bench.Table("10⁹ values/s", "Gopherlab", "cuRAND", "times cuRAND")
	for _, key := range slices.Sorted(maps.Keys(all)) {
		ours := bench.Seconds(dev, all[key])
		bench.Row(key, float64(n)/1e9/ours, float64(n)/1e9/theirs[key], theirs[key]/ours)
	}
}

const scaled = "float64 uniform, cuRAND with a scaling pass"

// measureCuRAND returns the seconds of the Philox generator of the library beside NVRTC.
func measureCuRAND(single *ops.Vector[float32], double *ops.Vector[float64]) figures {
	dev, n := single.Device(), single.Len()
	lib, err := purego.Dlopen(filepath.Join(filepath.Dir(device.Context(dev).Compiler.Path), "libcurand.so.10"), purego.RTLD_NOW)
	if err != nil {
		fmt.Printf("\ncuRAND did not run: %v\n", err)
		return nil
	}
	var (
		create               func(g *uintptr, kind int32) int32
		uniform32, uniform64 func(g, out uintptr, n int) int32
		normal32             func(g, out uintptr, n int, mean, sd float32) int32
		normal64             func(g, out uintptr, n int, mean, sd float64) int32
	)
	for name, f := range map[string]any{"CreateGenerator": &create, "GenerateUniform": &uniform32, "GenerateUniformDouble": &uniform64,
		"GenerateNormal": &normal32, "GenerateNormalDouble": &normal64} {
		purego.RegisterLibFunc(f, lib, "curand"+name)
	}
	check := func(status int32) {
		if status != 0 {
			bench.Check(fmt.Errorf("cuRAND: status %d", status))
		}
	}
	const philox = 161
	var g uintptr
	check(create(&g, philox))
	return figures{
		"float32 uniform": bench.Seconds(dev, func() { check(uniform32(g, single.Pointer(), n)) }),
		"float64 uniform": bench.Seconds(dev, func() { check(uniform64(g, double.Pointer(), n)) }),
		"float32 normal":  bench.Seconds(dev, func() { check(normal32(g, single.Pointer(), n, 0, 1)) }),
		"float64 normal":  bench.Seconds(dev, func() { check(normal64(g, double.Pointer(), n, 0, 1)) }),
		scaled: bench.Seconds(dev, func() {
			check(uniform64(g, double.Pointer(), n))
			ops.Scale(double, 4, double)
		}),
	}
}
