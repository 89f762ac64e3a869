package work

import (
	"math"

	"github.com/gopherlab/gopherlab/ops"
	"github.com/gopherlab/gopherlab/ops/rng"
)

// Aligned returns spins that all point up.
func Aligned(n int) *ops.Grid2[int8] {
	spins := ops.NewGrid2[int8](n, n)
	ops.For2(n, n, func(i, j int) { spins.Set(i, j, 1) })
	return spins
}

// Magnetisation returns the mean spin.
func Magnetisation(spins *ops.Grid2[int8]) float64 {
	nx, ny := spins.Dims()
	return float64(ops.SumOver2(nx, ny, func(i, j int) int { return int(spins.At(i, j)) })) / float64(nx*ny)
}

// Ising is Metropolis sweeps over the two colours of a checkerboard.
func Ising(n int) Simulation {
	spins, g, beta := Aligned(n), rng.New(1), 0.5
	sweep := func() {
		for colour := range 2 {
			lanes := g.Lanes()
			ops.For2(n/2, n, func(half, j int) {
				i := 2*half + (j+colour)%2
				s := spins.At(i, j)
				around := spins.Wrap(i-1, j) + spins.Wrap(i+1, j) + spins.Wrap(i, j-1) + spins.Wrap(i, j+1)
				if lanes.At(j*n+i).Float32() < float32(math.Exp(-2*beta*float64(s*around))) {
					spins.Set(i, j, -s)
				}
			})
		}
	}
	return Simulation{sweep, func() float64 { return Magnetisation(spins) }}
}

// Mean is the mean of exp(−x·x) over n random points of the unit cube in ten dimensions.
func Mean(n int) Simulation {
	g, mean := rng.New(1), 0.0
	step := func() {
		lanes := g.Lanes()
		mean = ops.SumOver(n, func(i int) float64 {
			r, square := lanes.At(i), 0.0
			for range 10 {
				x := r.Float64()
				square += x * x
			}
			return math.Exp(-square)
		}) / float64(n)
	}
	return Simulation{step, func() float64 { return mean }}
}

// Walk is the mean square distance of n walkers after 1000 steps on a square lattice.
func Walk(n int) Simulation {
	g, total := rng.New(1), 0
	step := func() {
		lanes := g.Lanes()
		total = ops.SumOver(n, func(i int) int {
			r, x, y := lanes.At(i), 0, 0
			for range 1000 {
				switch r.IntN(4) {
				case 0:
					x++
				case 1:
					x--
				case 2:
					y++
				default:
					y--
				}
			}
			return x*x + y*y
		})
	}
	return Simulation{step, func() float64 { return float64(total) / float64(n) }}
}
