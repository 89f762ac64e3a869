package main

import (
	"fmt"
	"math"

	"github.com/gopherlab/gopherlab/bench/kernels/work"
)

// A workload is a function of package work, which each peer has under the same name.
type workload struct {
	name      string
	start     func(n int) work.Simulation
	byHand    func(n int) work.Simulation // nil if there is none
	rank      int                         // it has n to this power of points
	bytes     int                         // that a stencil must read and write for a point
	tolerance float64                     // within which the results agree, relatively
	further   bool                        // it is one of those that the translator was not tuned to
	gpu, cpu  []size
}

// A size is the argument of a workload, and the steps in a batch.
type size struct{ n, steps int }

const rounding, sampling = 1e-7, 0.05

var workloads = []workload{
	{name: "GrayScott", start: work.GrayScott, byHand: grayScottByHand, rank: 2, bytes: 32, tolerance: rounding,
		gpu: []size{{256, 1000}, {1024, 500}, {8192, 20}}, cpu: []size{{512, 200}}},
	{name: "Heat2", start: work.Heat2, rank: 2, bytes: 16, tolerance: rounding, cpu: []size{{512, 500}}},
	{name: "Heat3", start: work.Heat3, byHand: heatByHand, rank: 3, bytes: 16, tolerance: rounding,
		gpu: []size{{64, 1000}, {512, 20}}},
	{name: "Ising", start: work.Ising, byHand: isingByHand, rank: 2, tolerance: sampling,
		gpu: []size{{256, 1000}, {8192, 20}}, cpu: []size{{512, 20}}},
	{name: "Mean", start: work.Mean, byHand: meanByHand, rank: 1, tolerance: sampling,
		gpu: []size{{1 << 26, 10}}, cpu: []size{{1 << 20, 2}}},
	{name: "Gravity", start: work.Gravity, byHand: gravityByHand, rank: 1, tolerance: rounding,
		gpu: []size{{65536, 2}}, cpu: []size{{4096, 2}}},

	{name: "Boltzmann", start: work.Boltzmann, rank: 2, bytes: 144, tolerance: rounding, further: true,
		gpu: []size{{2048, 50}}, cpu: []size{{256, 50}}},
	{name: "Wave", start: work.Wave, rank: 2, bytes: 32, tolerance: rounding, further: true,
		gpu: []size{{4096, 50}}, cpu: []size{{512, 200}}},
	{name: "Mandelbrot", start: work.Mandelbrot, rank: 2, tolerance: 1e-4, further: true,
		gpu: []size{{4096, 3}}, cpu: []size{{512, 2}}},
	{name: "Molecules", start: work.Molecules, rank: 3, tolerance: rounding, further: true,
		gpu: []size{{32, 3}}, cpu: []size{{12, 4}}},
	{name: "Walk", start: work.Walk, rank: 1, tolerance: sampling, further: true,
		gpu: []size{{1 << 20, 2}}, cpu: []size{{1 << 13, 1}}},
}

// A job is a workload at one size.
type job struct {
	workload
	size
}

func (j job) String() string {
	return fmt.Sprint(j.name, " ", j.n, []string{1: "", 2: "²", 3: "³"}[j.rank])
}

// request is how a peer is asked for the job.
func (j job) request() string { return fmt.Sprint(j.name, " ", j.n, " ", j.steps) }

func (j job) moved() float64 { return float64(j.bytes) * math.Pow(float64(j.n), float64(j.rank)) }
