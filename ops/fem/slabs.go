package fem

import (
	"runtime"
	"slices"
	"sync"

	"github.com/gopherlab/gopherlab/kernels"
	"github.com/gopherlab/gopherlab/ops/observe"
)

// A formula holds a user's function, which need not be safe for concurrent use. The zero formula
// gives nothing.
type formula struct {
	width int                                 // of its value
	eval  func(values []float64, el *element) // sets values(point, entry) from the positions
}

func scalars(f func(p Vec) float64) formula {
	if f == nil {
		return formula{}
	}
	return formula{1, func(values []float64, el *element) {
		x, y, z := el.coordinates()
		for q := range x {
			values[q] = f(Vec{x[q], y[q], z[q]})
		}
	}}
}

func (m *Mesh) vectors(f func(p Vec) Vec) formula {
	if f == nil {
		return formula{}
	}
	return formula{m.dim, func(values []float64, el *element) {
		x, y, z := el.coordinates()
		u, v, w := values[:len(x)], values[len(x):][:len(x)], values[len(values)-len(x):][:len(x)]
		for q := range x {
			value := f(Vec{x[q], y[q], z[q]})
			w[q] = value.Z // in 2D this is v
			u[q], v[q] = value.X, value.Y
		}
	}}
}

// required panics if a function that has no default is missing.
func required(op string, missing bool) {
	if missing {
		panic(op + ": the function is nil")
	}
}

var buffers = sync.Pool{New: func() any { return new([]float64) }}

// borrow returns n numbers of any value, to be put back into buffers.
func borrow(n int) *[]float64 {
	buffer := buffers.Get().(*[]float64)
	*buffer = slices.Grow((*buffer)[:0], n)[:n]
	return buffer
}

// chunkOf returns how many elements with so many points a core takes at a time: enough to fill the
// lanes of package tensor, and few enough to stay in the cache.
func chunkOf(points int) int {
	if points > 1<<13 {
		return 1
	}
	return (1024/points/8 + 1) * 8
}

// slabOf returns how many elements with so many points all cores take between two polls.
func (m *Mesh) slabOf(points int) int {
	return min(m.Elements(), chunkOf(points)*max(16, (1<<17)/points/chunkOf(points)))
}

// inSlabs calls use on one slab of elements after another, with f's values at their points. While the
// calling goroutine runs f on a slab, the other cores find the positions in the next and use the last.
// So use may run on any goroutine, and must not poll.
func (m *Mesh) inSlabs(points grid, f formula, use func(lo, hi int, given []float64)) {
	n, slab := points.size(), m.slabOf(points.size())
	if f.eval == nil {
		for lo := 0; lo < m.Elements(); lo += slab {
			observe.Poll()
			use(lo, min(lo+slab, m.Elements()), nil)
		}
		return
	}
	size, slabs := slab*n*(f.width+m.dim), (m.Elements()+slab-1)/slab
	buffer, toPoints := borrow(min(slabs, 2)*size), m.shape().product(points, -1)
	defer buffers.Put(buffer)
	// on calls a step for slab i, if there is one, with the memory that is that slab's.
	on := func(i int, step func(lo, hi int, x, given []float64)) {
		if lo, hi := i*slab, min((i+1)*slab, m.Elements()); i >= 0 && i < slabs {
			memory := (*buffer)[i%2*size:]
			step(lo, hi, memory, memory[slab*n*m.dim:][:(hi-lo)*n*f.width])
		}
	}
	locate := func(lo, hi int, x, _ []float64) {
		kernels.For(hi-lo, chunkOf(n), func(from, to int) { toPoints.Apply(x[from*n*m.dim:], m.nodesOf(lo+from, lo+to)) })
	}
	el := &element{dim: m.dim, points: n, zeros: make([]float64, n)}
	evaluate := func(lo, hi int, x, given []float64) { f.run(el, lo, hi, x, given) }
	finish := func(lo, hi int, _, given []float64) { use(lo, hi, given) }
	on(0, locate)
	for i := range slabs {
		together(slabs > 1, func() { on(i, evaluate) }, func() { on(i-1, finish); on(i+1, locate) })
	}
	on(slabs-1, finish)
}

// run evaluates f on the elements from lo to hi, whose points are at x.
func (f formula) run(el *element, lo, hi int, x, values []float64) {
	size, chunk := el.points*f.width, chunkOf(el.points)
	for first := lo; first < hi; first += chunk {
		observe.Poll() // f may be slow
		for el.number = first; el.number < min(first+chunk, hi); el.number++ {
			i := el.number - lo
			el.x = x[i*el.points*el.dim:]
			f.eval(values[i*size:][:size], el)
		}
	}
}

// together calls own on this goroutine and, if that is worth it, other on another at the same time.
// It waits for both, even if one panics, and passes the panic on.
func together(worth bool, own, other func()) {
	if !worth || runtime.GOMAXPROCS(0) == 1 {
		own()
		other()
		return
	}
	done := make(chan any)
	go func() {
		defer func() { done <- recover() }()
		other()
	}()
	defer func() {
		if failure := <-done; failure != nil {
			panic(failure)
		}
	}()
	own()
}

// inChunks calls body, on all cores, on runs of elements that have so many points.
func (m *Mesh) inChunks(points int, body func(lo, hi int)) {
	inRuns(m.Elements(), chunkOf(points), body)
}

// inRuns is kernels.For with polls in between.
func inRuns(n, grain int, body func(lo, hi int)) {
	for first, round := 0, 256*runtime.GOMAXPROCS(0)*grain; first < n; first += round {
		observe.Poll()
		kernels.For(min(round, n-first), grain, func(lo, hi int) { body(first+lo, first+hi) })
	}
}
