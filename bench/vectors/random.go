package main

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"github.com/ebitengine/purego"

	"github.com/gopherlab/gopherlab/bench/internal/bench"
	"github.com/gopherlab/gopherlab/ops"
	"github.com/gopherlab/gopherlab/ops/rng"
)

// measureFills times our fills. The uniform ones are on an interval.
func measureFills(single *ops.Vector[float32], double *ops.Vector[float64]) timings {
	g, dev := rng.New(1), single.Device()
	return timings{
		"float32 uniform":     bench.Seconds(dev, func() { rng.Uniform(g, single, -1, 3) }),
		"float64 uniform":     bench.Seconds(dev, func() { rng.Uniform(g, double, -1, 3) }),
		"float32 normal":      bench.Seconds(dev, func() { rng.Normal(g, single, 0, 1) }),
		"float64 normal":      bench.Seconds(dev, func() { rng.Normal(g, double, 0, 1) }),
		"float32 exponential": bench.Seconds(dev, func() { rng.Exponential(g, single, 1) }),
		"float64 exponential": bench.Seconds(dev, func() { rng.Exponential(g, double, 1) }),
	}
}

func besideNumPyRandom(dev ops.Device, n int) {
	single, double := ops.Zeros[float32](n), ops.Zeros[float64](n)
	one, theirs := inTurns(dev, n, func() (one timings) {
		onOneCore(func() { one = measureFills(single, double) })
		return one
	})
	all := measureFills(single, double)
	bench.Table("10⁶ values/s", "all cores", "one core", "NumPy's Philox", "one core, times NumPy")
	for _, key := range slices.Sorted(maps.Keys(one)) {
		millions := float64(n) / 1e6
		bench.Row(key, millions/all[key], millions/one[key], millions/theirs[key], theirs[key]/one[key])
	}
}

func besideCuRAND(dev ops.Device, n int) {
	single, double := ops.Zeros[float32](n), ops.Zeros[float64](n)
	defer single.Free()
	defer double.Free()
	ours, theirs := measureFills(single, double), measureCuRAND(single, double)
	ours[scaled] = ours["float64 uniform"]
	bench.Table("10⁹ values/s", "Gopherlab", "cuRAND", "times cuRAND")
	for _, key := range slices.Sorted(maps.Keys(ours)) {
		bench.Row(key, float64(n)/1e9/ours[key], float64(n)/1e9/theirs[key], theirs[key]/ours[key])
	}
}

const scaled = "float64 uniform, cuRAND with a scaling pass"

// measureCuRAND times the Philox generator of the library beside NVRTC.
func measureCuRAND(single *ops.Vector[float32], double *ops.Vector[float64]) timings {
	dev, n := single.Device(), single.Len()
	lib, err := purego.Dlopen(filepath.Join(filepath.Dir(dev.Context().Compiler.Path), "libcurand.so.10"), purego.RTLD_NOW)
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
	return timings{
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
