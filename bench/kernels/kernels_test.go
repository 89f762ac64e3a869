package main

import (
	"math"
	"testing"

	"github.com/gopherlab/gopherlab/bench/kernels/work"
	"github.com/gopherlab/gopherlab/internal/devtest"
)

func TestKernelsByHandCompile(t *testing.T) {
	devtest.CompileSource(t, "hand.cu", handSource, "grayScott", "heat", "ising", "mean", "gravity")
}

func TestRandomWorkloadsMeetTheory(t *testing.T) {
	devtest.OnCPU(t)
	for name, c := range map[string]struct {
		simulation work.Simulation
		steps      int
		want       float64
	}{
		"Ising": {work.Ising(128), 30, math.Pow(1-math.Pow(math.Sinh(1), -4), 1./8)},
		"Mean":  {work.Mean(1 << 16), 1, math.Pow(math.Sqrt(math.Pi)/2*math.Erf(1), 10)},
		"Walk":  {work.Walk(1 << 12), 1, 1000},
	} {
		for range c.steps {
			c.simulation.Step()
		}
		if got := c.simulation.Result(); math.Abs(got/c.want-1) > sampling {
			t.Errorf("%s gives %v, want %v", name, got, c.want)
		}
	}
}
