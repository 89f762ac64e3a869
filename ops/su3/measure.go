package su3

import (
	"fmt"

	"github.com/gopherlab/gopherlab/internal/observe"
	"github.com/gopherlab/gopherlab/ops"
	"github.com/gopherlab/gopherlab/ops/su3/internal/gauge"
)

// Plaquette returns the mean of Re tr U_p/3, which is 1 for a cold field.
func (f *Field[T]) Plaquette() float64 {
	return f.use("su3.Plaquette").MeanLoop(gauge.Rectangles{R: 1, T: 1, First: 1, Last: f.links.Dims})
}

// TemporalPlaquette is [Field.Plaquette] for the planes that include time.
func (f *Field[T]) TemporalPlaquette() float64 {
	return f.use("su3.TemporalPlaquette").MeanLoop(gauge.Rectangles{R: 1, T: 1, First: f.links.Dims - 1, Last: f.links.Dims})
}

// SpatialPlaquette is [Field.Plaquette] for the other planes. It panics in two
// dimensions, where there are none.
func (f *Field[T]) SpatialPlaquette() float64 {
	const op = "su3.SpatialPlaquette"
	if f.links.Dims == 2 {
		panic(op + ": a lattice in two dimensions has no spatial plane")
	}
	return f.use(op).MeanLoop(gauge.Rectangles{R: 1, T: 1, First: 1, Last: f.links.Dims - 1})
}

// Plaquettes sets each site of dst to the mean of the plaquettes that start there.
func (f *Field[T]) Plaquettes(dst *ops.Vector[float64]) *ops.Vector[float64] {
	const op = "su3.Plaquettes"
	dst = orVector(dst, f.Device(), f.use(op).Sites)
	vector("dst", dst, 1).check(op, f.Device(), f.Sites())
	f.links.Loops(dst, gauge.Rectangles{R: 1, T: 1, First: 1, Last: f.links.Dims})
	return dst
}

// LinkTrace returns the mean of Re tr U/3, which depends on the gauge.
func (f *Field[T]) LinkTrace() float64 { return f.use("su3.LinkTrace").MeanTrace() }

// Polyakov returns the mean of [Field.PolyakovLoops].
func (f *Field[T]) Polyakov() complex128 {
	loops := f.PolyakovLoops(nil)
	defer loops.Free()
	return ops.Sum(loops) / complex(float64(loops.Len()), 0)
}

// PolyakovLoops sets each spatial site of dst to tr/3 of the product of the
// links around the time direction.
func (f *Field[T]) PolyakovLoops(dst *ops.Vector[complex128]) *ops.Vector[complex128] {
	const op = "su3.PolyakovLoops"
	links := f.use(op)
	n := links.Sites / links.Size[links.Dims-1]
	dst = orVector(dst, f.Device(), n)
	vector("dst", dst, 1).check(op, f.Device(), n)
	links.Polyakov(dst)
	return dst
}

// WilsonLoop returns the mean of Re tr/3 around rectangles of r links along a
// spatial axis and t links in time. r and t go from 1 to the lattice's extents.
func (f *Field[T]) WilsonLoop(r, t int) float64 {
	lines := f.newLines("su3.WilsonLoop", r, t)
	defer lines.Data.Free()
	time := f.links.Dims - 1
	for mu := range time {
		f.links.Extend(&lines, mu, 0, r)
	}
	f.links.Extend(&lines, time, 0, t)
	return lines.MeanLoop(gauge.Rectangles{R: r, T: t, First: time, Last: time + 1})
}

// WilsonLoops returns w with w[r][t] = WilsonLoop(r, t) up to maxR and maxT, and
// 1 where r or t is 0. Each entry costs about as much as a plaquette.
func (f *Field[T]) WilsonLoops(maxR, maxT int) [][]float64 {
	lines := f.newLines("su3.WilsonLoops", maxR, maxT)
	defer lines.Data.Free()
	time := f.links.Dims - 1
	w := make([][]float64, maxR+1)
	for r := range w {
		for mu := 0; mu < time && r > 0; mu++ {
			f.links.Extend(&lines, mu, r-1, r)
		}
		w[r] = make([]float64, maxT+1)
		for t := range w[r] {
			w[r][t] = 1
			if r > 0 && t > 0 {
				observe.Poll()
				f.links.Extend(&lines, time, t-1, t)
				w[r][t] = lines.MeanLoop(gauge.Rectangles{R: r, T: t, First: time, Last: time + 1})
			}
		}
	}
	return w
}

func (f *Field[T]) newLines(op string, r, t int) gauge.Field[complex128] {
	links := f.use(op)
	for mu, n := range f.Dims() {
		length := r
		if mu == links.Dims-1 {
			length = t
		}
		if length < 1 || length > n {
			panic(fmt.Sprintf("%s: a loop of %d×%d does not fit the extents %v", op, r, t, f.Dims()))
		}
	}
	return gauge.NewField[complex128](f.Device(), links.Lattice)
}

// Clover holds what is measured with the field strength F_μν, the traceless
// anti-Hermitian part of the mean of the four plaquettes around a site.
type Clover struct {
	Energy            float64 // the mean of -Σ tr F_μν² over μ < ν; t²·Energy sets the scale of a flow
	Spatial, Temporal float64 // the parts of Energy from planes without and with time
	Charge            float64 // the topological charge; 0 below four dimensions
}

// Clover measures the energy and the topological charge.
func (f *Field[T]) Clover() Clover {
	spatial, temporal, charge := f.CloverDensities()
	defer charge.Free()
	n := float64(f.Sites())
	c := Clover{Spatial: ops.Sum(spatial) / n, Temporal: ops.Sum(temporal) / n, Charge: ops.Sum(charge)}
	c.Energy = c.Spatial + c.Temporal
	return c
}

// CloverDensities returns the two parts of the energy and the charge for each
// site. They are views of one vector, so freeing one frees all.
func (f *Field[T]) CloverDensities() (spatial, temporal, charge *ops.Vector[float64]) {
	n := f.use("su3.Clover").Sites
	all := orVector[float64](nil, f.Device(), 3*n)
	f.links.Clover(all)
	return all.Slice(0, n), all.Slice(n, 2*n), all.Slice(2*n, 3*n)
}
