package work

import (
	"math"

	"github.com/gopherlab/gopherlab/ops"
)

// A Body is a point mass.
type Body struct {
	Place Vec
	Mass  float64
}

// Cloud returns the bodies of [Gravity].
func Cloud(n int) []Body {
	bodies := make([]Body, n)
	for i := range bodies {
		bodies[i] = Body{scattered(i), float64(1+i%3) / float64(n)}
	}
	return bodies
}

func squaredLengths(v *ops.Vector[Vec]) float64 {
	return ops.SumOver(v.Len(), func(i int) float64 { return v.At(i).dot(v.At(i)) })
}

// Gravity is the softened pull between all pairs of n bodies.
func Gravity(n int) Simulation {
	bodies, pull, softening := ops.FromSlice(Cloud(n)), ops.Zeros[Vec](n), 1e-4
	step := func() {
		ops.For(n, func(i int) {
			var sum Vec
			here := bodies.At(i).Place
			for j := range n {
				other := bodies.At(j)
				d := other.Place.minus(here)
				r2 := d.dot(d) + softening
				sum = sum.plus(d.times(other.Mass / (r2 * math.Sqrt(r2))))
			}
			pull.Set(i, sum)
		})
	}
	return Simulation{step, func() float64 { return squaredLengths(pull) }}
}

// Molecules is leapfrog steps of side³ Lennard-Jones atoms in a periodic box, over all pairs.
func Molecules(side int) Simulation {
	n, box, dt := side*side*side, 1.1*float64(side), 0.002
	start := make([]Vec, n)
	for i := range start {
		site := Vec{float64(i % side), float64(i / side % side), float64(i / side / side)}
		start[i] = site.times(1.1).plus(scattered(i).times(0.1))
	}
	place, velocity := ops.FromSlice(start), ops.Zeros[Vec](n)
	nearest := func(d float64) float64 { return d - box*math.Round(d/box) }
	step := func() {
		ops.For(n, func(i int) {
			var force Vec
			for j := range n {
				d := place.At(i).minus(place.At(j))
				d = Vec{nearest(d.X), nearest(d.Y), nearest(d.Z)}
				if r2 := d.dot(d); j != i && r2 < 2.5*2.5 {
					s := 1 / (r2 * r2 * r2)
					force = force.plus(d.times(24 * s * (2*s - 1) / r2))
				}
			}
			velocity.Set(i, velocity.At(i).plus(force.times(dt)))
		})
		ops.For(n, func(i int) { place.Set(i, place.At(i).plus(velocity.At(i).times(dt))) })
	}
	return Simulation{step, func() float64 { return squaredLengths(velocity) }}
}
