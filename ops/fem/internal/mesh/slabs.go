package mesh

import (
	"runtime"
	"slices"
	"sync"

	"github.com/gopherlab/gopherlab/internal/observe"
	"github.com/gopherlab/gopherlab/internal/parallel"
	"github.com/gopherlab/gopherlab/ops/fem/internal/ref"
)

// A Formula holds a user's function, which need not be safe for concurrent use. The zero one
// gives nothing.
type Formula struct {
	Width int                                 // of its value
	Eval  func(values []float64, el *Element) // sets values(point, entry) from the positions
}

// Scalars returns the formula of f, which may be nil.
func Scalars(f func(p Vec) float64) Formula {
	if f == nil {
		return Formula{}
	}
	return Formula{1, func(values []float64, el *Element) {
		x, y, z := el.coordinates()
		for q := range x {
			values[q] = f(Vec{X: x[q], Y: y[q], Z: z[q]})
		}
	}}
}

// Vectors returns the formula of f, which may be nil.
func (m *Mesh) Vectors(f func(p Vec) Vec) Formula {
	if f == nil {
		return Formula{}
	}
	return Formula{m.Dim, func(values []float64, el *Element) {
		x, y, z := el.coordinates()
		u, v, w := values[:len(x)], values[len(x):][:len(x)], values[len(values)-len(x):][:len(x)]
		for q := range x {
			value := f(Vec{X: x[q], Y: y[q], Z: z[q]})
			w[q] = value.Z // in 2D this is v
			u[q], v[q] = value.X, value.Y
		}
	}}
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

// SlabOf returns how many elements with so many points all cores take between two polls.
func (b *Block) SlabOf(points int) int {
	return min(b.Count, chunkOf(points)*max(16, (1<<17)/points/chunkOf(points)))
}

// InSlabs calls use on one slab of elements after another, with f's values at their points. While the
// calling goroutine runs f on a slab, the other cores find the positions in the next and use the last.
// So use may run on any goroutine, and must not poll.
func (b *Block) InSlabs(points ref.Points, f Formula, use func(lo, hi int, given []float64)) {
	n, slab := len(points.List), b.SlabOf(len(points.List))
	if f.Eval == nil {
		for lo := 0; lo < b.Count; lo += slab {
			observe.Poll()
			use(lo, min(lo+slab, b.Count), nil)
		}
		return
	}
	size, slabs := slab*n*(f.Width+b.Dim), (b.Count+slab-1)/slab
	buffer, toPoints := borrow(min(slabs, 2)*size), b.Locator(points)
	defer buffers.Put(buffer)
	// on calls a step for slab i, if there is one, with the memory that is that slab's.
	on := func(i int, step func(lo, hi int, x, given []float64)) {
		if lo, hi := i*slab, min((i+1)*slab, b.Count); i >= 0 && i < slabs {
			memory := (*buffer)[i%2*size:]
			step(lo, hi, memory, memory[slab*n*b.Dim:][:(hi-lo)*n*f.Width])
		}
	}
	locate := func(lo, hi int, x, _ []float64) { toPoints(lo, hi, x) }
	el := &Element{Dim: b.Dim, Points: n, zeros: make([]float64, n)}
	evaluate := func(lo, hi int, x, given []float64) { f.run(b, el, lo, hi, x, given) }
	finish := func(lo, hi int, _, given []float64) { use(lo, hi, given) }
	on(0, locate)
	for i := range slabs {
		together(slabs > 1, func() { on(i, evaluate) }, func() { on(i-1, finish); on(i+1, locate) })
	}
	on(slabs-1, finish)
}

// run evaluates f on the elements from lo to hi, whose points are at x.
func (f Formula) run(b *Block, el *Element, lo, hi int, x, values []float64) {
	size, chunk := el.Points*f.Width, chunkOf(el.Points)
	for first := lo; first < hi; first += chunk {
		observe.Poll() // f may be slow
		for i := first - lo; i < min(first+chunk, hi)-lo; i++ {
			el.Number, el.x = b.Member(lo+i), x[i*el.Points*el.Dim:]
			f.Eval(values[i*size:][:size], el)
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

// InChunks calls body, on all cores, on runs of elements that have so many points.
func (b *Block) InChunks(points int, body func(lo, hi int)) {
	InRuns(b.Count, chunkOf(points), body)
}

// InRuns is parallel.For with polls in between.
func InRuns(n, grain int, body func(lo, hi int)) {
	for first, round := 0, 256*runtime.GOMAXPROCS(0)*grain; first < n; first += round {
		observe.Poll()
		parallel.For(min(round, n-first), grain, func(lo, hi int) { body(first+lo, first+hi) })
	}
}

const pollSteps = 1 << 16

// PollEvery lets the observer stop a loop whose steps are short.
func PollEvery(step int) {
	if step%pollSteps == 0 {
		observe.Poll()
	}
}

// Locator returns a function that sets x(point, coordinate, element) for the elements from lo to hi, on all cores.
func (b *Block) Locator(points ref.Points) func(lo, hi int, x []float64) {
	n, toPoints := len(points.List), b.To(points, ref.Value)
	return func(lo, hi int, x []float64) {
		parallel.For(hi-lo, chunkOf(n), func(from, to int) {
			toPoints.Apply(x[from*n*b.Dim:], b.CoordsOf(lo+from, lo+to))
		})
	}
}
