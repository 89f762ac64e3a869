package gauge

import (
	"fmt"
	"math"

	"github.com/gopherlab/gopherlab/internal/cuda"
	"github.com/gopherlab/gopherlab/internal/device"
	"github.com/gopherlab/gopherlab/internal/kernels/mat3"
	"github.com/gopherlab/gopherlab/internal/kernels/vec"
	"github.com/gopherlab/gopherlab/internal/parallel"
)

// Loops sets each site of out to the mean Re tr/3 of the rectangles in the
// planes μ < ν with ν in [first, last). Their sides are the matrices of f, which
// span r sites in space and t in time.
func (f *Field[T]) Loops(out device.Array[float64], r, t, first, last int) {
	f.loops(out, r, t, first, last, false)
}

// MeanLoop returns the mean of [Field.Loops] over the sites.
func (f *Field[T]) MeanLoop(r, t, first, last int) float64 {
	terms := f.Sites
	if f.onGPU() {
		terms = f.coverSites().Grid[0]
	}
	out := device.Make[float64](f.Data.Device(), terms)
	defer out.Free()
	f.loops(out, r, t, first, last, true)
	return real(vec.Sum(out)) / float64(f.Sites)
}

// loops is Loops, but with byBlock a GPU gives the sum of each block's sites.
func (f *Field[T]) loops(out device.Array[float64], r, t, first, last int, byBlock bool) {
	var hops [4]int32
	for mu := range f.Dims - 1 {
		hops[mu] = int32(r % f.Size[mu])
	}
	hops[f.Dims-1] = int32(t % f.Size[f.Dims-1])
	planes := (last*(last-1) - first*(first-1)) / 2
	weight := 1 / float64(3*planes)
	if f.onGPU() {
		k := f.kernel("measure.cu", "loops", fmt.Sprintf(", %d, %d, %t", first, last, byBlock))
		k.Launch(f.coverSites(), out, f.Data, f.gpu(), hops, weight)
		return
	}
	values := out.Data()
	f.eachSite(func(c *cursor[T]) {
		sum := 0.0
		for nu := first; nu < last; nu++ {
			up := c.shift(nu, int(hops[nu]))
			for mu := range nu {
				ahead := c.shift(mu, int(hops[mu]))
				sum += mat3.Closed(&[4]*mat3.Mat[T]{c.stored(mu, 0), c.stored(nu, ahead), c.stored(nu, 0), c.stored(mu, up)}, &c.scratch)
			}
		}
		values[c.site] = weight * sum
	})
}

// Traces sets each site of out to the mean Re tr/3 of its links.
func (f *Field[T]) Traces(out device.Array[float64]) {
	if f.onGPU() {
		f.kernel("measure.cu", "traces", "").Launch(cuda.Cover(f.Sites, threads), out, f.Data, f.gpu())
		return
	}
	values := out.Data()
	f.eachSite(func(c *cursor[T]) {
		sum := 0.0
		for mu := range f.Dims {
			for i := range 3 {
				sum += real(complex128(c.stored(mu, 0)[i][i]))
			}
		}
		values[c.site] = sum / float64(3*f.Dims)
	})
}

// Polyakov sets each spatial site of out to tr/3 of the line around time.
func (f *Field[T]) Polyakov(out device.Array[complex128]) {
	if f.onGPU() {
		f.kernel("measure.cu", "polyakov", "").Launch(cuda.Cover(out.Len(), threads), out, f.Data, f.gpu(), out.Len())
		return
	}
	values, links, time := out.Data(), f.links(), f.Dims-1
	// Neighbouring lines grow together, so that memory is read in runs.
	parallel.For(len(values), grain, func(lo, hi int) {
		var lines [grain]link
		var scratch link
		for t := range f.Size[time] {
			for site := lo; site < hi; site++ {
				u, next := &lines[site-lo], mat3.Widen(&scratch, &links[(t*len(values)+site)*f.Dims+time])
				if t == 0 {
					*u = *next
				} else {
					mat3.Product(u, u, next, mat3.Plain)
				}
			}
		}
		for site := lo; site < hi; site++ {
			values[site] = lines[site-lo].Trace() / 3
		}
	})
}

// Extend lengthens the straight lines along μ, one from each site, from one
// number of links to another. From 0 it does not read lines.
func (f *Field[T]) Extend(lines *Field[complex128], mu, from, to int) {
	if f.onGPU() {
		f.kernel("measure.cu", "extend", "").Launch(f.coverSites(), lines.Data, f.Data, f.gpu(), int32(mu), int32(from), int32(to))
		return
	}
	products := lines.links()
	f.eachSite(func(c *cursor[T]) {
		u := &products[c.site*f.Dims+mu]
		if from == 0 {
			*u = mat3.Identity[complex128]()
		}
		for hop := from; hop < to; hop++ {
			mat3.Product(u, u, c.link(&c.scratch[0], mu, c.shift(mu, hop)), mat3.Plain)
		}
	})
}

var (
	leaves = [][]step{
		{stepMu, stepNu, -stepMu, -stepNu}, {stepNu, -stepMu, -stepNu, stepMu},
		{-stepMu, -stepNu, stepMu, stepNu}, {-stepNu, stepMu, stepNu, -stepMu},
	}
	// The planes come in dual pairs, oriented so that each pair adds to the charge.
	dualPlanes = [6][2]int{{0, 1}, {2, 3}, {0, 2}, {3, 1}, {0, 3}, {1, 2}}
)

// Clover fills the thirds of out with the spatial energy, the temporal energy
// and the topological charge of each site.
func (f *Field[T]) Clover(out device.Array[float64]) {
	if f.onGPU() {
		f.kernel("measure.cu", "clover", "").Launch(f.coverSites(), out, f.Data, f.gpu())
		return
	}
	values := out.Data()
	f.eachSite(func(c *cursor[T]) {
		var spatial, temporal, charge float64
		var previous link
		for k, plane := range dualPlanes {
			top := max(plane[0], plane[1])
			if top >= f.Dims {
				continue
			}
			var sum link
			c.addPaths(&sum, plane[0], plane[1], leaves)
			mat3.AlgebraPart(&sum, &sum) // four times the field strength
			if top == f.Dims-1 {
				temporal += mat3.Inner(&sum, &sum)
			} else {
				spatial += mat3.Inner(&sum, &sum)
			}
			if k%2 == 1 && f.Dims == 4 {
				charge += mat3.Inner(&sum, &previous)
			}
			previous = sum
		}
		values[c.site], values[f.Sites+c.site] = spatial/16, temporal/16
		values[2*f.Sites+c.site] = charge / (16 * 4 * math.Pi * math.Pi)
	})
}
