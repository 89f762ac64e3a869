package main

import (
	"embed"
	"fmt"
	"math/rand/v2"

	"github.com/gopherlab/gopherlab/bench/internal/bench"
	"github.com/gopherlab/gopherlab/bench/internal/cells"
	"github.com/gopherlab/gopherlab/bench/kernels/work"
	"github.com/gopherlab/gopherlab/ops"
)

//go:embed work/*.go
var sources embed.FS

func inCell(nb *cells.Notebook, j job) work.Measurement {
	nb.Run(fmt.Sprintf("measured := %s(%d).Measure(%d); runtime.GC()", j.name, j.n, j.steps))
	return work.Measurement{Result: nb.Float("measured.Result"), Seconds: nb.Float("measured.Seconds")}
}

// newKernel is a cell with a captured number, and a constant that makes its kernel new to every cache.
const newKernel = `rate := %v
ops.For2(256, 256, func(i, j int) {
	c := field.At(i, j)
	around := field.Wrap(i-1, j) + field.Wrap(i+1, j) + field.Wrap(i, j-1) + field.Wrap(i, j+1)
	later.Set(i, j, c+rate*(around-4*c+%v*math.Exp(-c*c)))
})
corner := later.At(0, 0)`

// relaunch times the first launch with a new value of a captured variable, with its result.
const relaunch = `func relaunch(rate float64) float64 {
	start := time.Now()
	ops.For2(256, 256, func(i, j int) { later.Set(i, j, rate*field.At(i, j)) })
	later.At(0, 0)
	return time.Since(start).Seconds()
}
relaunch(1)`

// latency prints how soon a cell with a kernel answers.
func latency(nb *cells.Notebook) {
	nb.Run("field, later := Patches(256)")
	nb.Run(relaunch)
	var fresh, edited, launched []float64
	for range 3 {
		constant := rand.Float64()
		cell := func() { nb.Run(fmt.Sprintf(newKernel, rand.Float64(), constant)) }
		fresh = append(fresh, bench.Once(ops.CPU(), cell))
		edited = append(edited, bench.Once(ops.CPU(), cell))
		launched = append(launched, nb.Float(fmt.Sprintf("relaunch(%v)", rand.Float64())))
	}
	bench.Table("to the first result", "ms")
	bench.Row("a cell with a new kernel", 1e3*bench.Median(fresh))
	bench.Row("that cell, with a captured number edited", 1e3*bench.Median(edited))
	bench.Row("a launch after a captured value has changed", 1e3*bench.Median(launched))
}
