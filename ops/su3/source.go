package su3

import (
	"math"

	"github.com/gopherlab/gopherlab/ops/rng"
)

// A Source says where quarks start. It has a number for each site of one time slice,
// and a propagator takes that in each spin and colour in turn. Coordinates wrap around.
type Source struct {
	origin [4]int
	// at takes a site of the slice by its number and its coordinates. Nil is a point at the origin.
	at func(number, x, y, z int) complex128
}

// PointSource is 1 at one site.
func PointSource(x, y, z, t int) Source { return Source{origin: [4]int{x, y, z, t}} }

// WallSource is 1 on a whole time slice. What comes from it depends on the gauge.
func WallSource(t int) Source { return ShapedSource(t, func(_, _, _ int) complex128 { return 1 }) }

// NoiseSource is one of (±1 ± i)/√2 at random on each site of a time slice. In the mean over such sources, a
// meson at rest is the sum of those from all points of the slice. It advances g, and stays the same once made.
func NoiseSource(g *rng.Generator, t int) Source {
	lanes := g.Lanes()
	return Source{[4]int{3: t}, func(number, _, _, _ int) complex128 {
		bits := lanes.At(number).IntN(4)
		return complex(float64(bits&1*2-1)/math.Sqrt2, float64(bits&2-1)/math.Sqrt2)
	}}
}

// ShapedSource is any function on a time slice, such as a Gaussian or a plane wave.
func ShapedSource(t int, shape func(x, y, z int) complex128) Source {
	if shape == nil {
		panic("su3.ShapedSource: the shape is nil")
	}
	return Source{[4]int{3: t}, func(_, x, y, z int) complex128 { return shape(x, y, z) }}
}

// on returns the origin within a lattice, and the numbers of the time slice.
func (s Source) on(dims [4]int) (origin [4]int, slice []complex128) {
	for mu, n := range dims {
		origin[mu] = (s.origin[mu]%n + n) % n
	}
	return origin, overSpace(dims, func(number int, x [3]int) complex128 {
		switch {
		case s.at != nil:
			return s.at(number, x[0], x[1], x[2])
		case x == [3]int(origin[:]):
			return 1
		}
		return 0
	})
}

// overSpace returns f of each site of a time slice.
func overSpace(dims [4]int, f func(number int, x [3]int) complex128) []complex128 {
	values := make([]complex128, dims[0]*dims[1]*dims[2])
	for i := range values {
		values[i] = f(i, [3]int{i % dims[0], i / dims[0] % dims[1], i / dims[0] / dims[1]})
	}
	return values
}
