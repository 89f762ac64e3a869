// Package work has the workloads of bench/kernels, written as a student would write
// them. Each file is also run as a notebook cell, so it uses no file but this one.
package work

import (
	"math"
	"time"

	"github.com/gopherlab/gopherlab/ops"
)

// A Simulation is a workload that has been set up.
type Simulation struct {
	Step   func()
	Result func() float64 // one number that depends on the whole state
}

// A Measurement is the result after one batch of steps, and the seconds that a step
// takes in the best of three further batches.
type Measurement struct{ Result, Seconds float64 }

// Measure runs four batches of so many steps.
func (s Simulation) Measure(steps int) Measurement {
	batch := func() float64 {
		start := time.Now()
		for range steps {
			s.Step()
		}
		if err := ops.Default().Sync(); err != nil {
			panic(err)
		}
		return time.Since(start).Seconds() / float64(steps)
	}
	batch()
	result := s.Result()
	return Measurement{result, min(batch(), batch(), batch())}
}

// A Vec is a point or a direction in space.
type Vec struct{ X, Y, Z float64 }

func (a Vec) plus(b Vec) Vec      { return Vec{a.X + b.X, a.Y + b.Y, a.Z + b.Z} }
func (a Vec) minus(b Vec) Vec     { return Vec{a.X - b.X, a.Y - b.Y, a.Z - b.Z} }
func (a Vec) times(s float64) Vec { return Vec{s * a.X, s * a.Y, s * a.Z} }
func (a Vec) dot(b Vec) float64   { return a.X*b.X + a.Y*b.Y + a.Z*b.Z }

// scattered returns point i of a sequence that fills the unit cube evenly.
func scattered(i int) Vec {
	t := float64(i)
	return Vec{math.Mod(0.8191725134*t, 1), math.Mod(0.6710436067*t, 1), math.Mod(0.5497004779*t, 1)}
}

// Squares returns the sum of the squares of the entries of x.
func Squares(x *ops.Vector[float64]) float64 { return ops.Dot(x, x) }
