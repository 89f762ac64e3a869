package direct

import (
	"math"
	"math/bits"
	"slices"
	"sync"
	"sync/atomic"
	"unsafe"

	"github.com/gopherlab/gopherlab/internal/hostmem"
	"github.com/gopherlab/gopherlab/internal/kernels/buildcsr"
	"github.com/gopherlab/gopherlab/internal/observe"
	"github.com/gopherlab/gopherlab/internal/parallel"
)

// Factors are L·U, or Uᴴ·D⁻¹·U, of a matrix that has been scaled and permuted.
type Factors[W Wide] struct {
	plan      *Plan
	scaling   scaling
	hermitian bool
	blocks    []block[W]
	smallest  float64 // pivot; 0 if a row had none
	room      solveRoom[W]
}

// A block is the pivots of a front: of each, upper has the row from its reciprocal on,
// and lower the column below it.
type block[W Wide] struct {
	pivots       int
	rows, cols   []int32 // of the front, before its border
	upper, lower []W
}

// A job is a factorisation under way.
type job[W Wide] struct {
	*Factors[W]
	values          []W
	fronts          []front[W] // those that wait for their parents
	sign, threshold float64
	failed          atomic.Bool
}

// A worker has the memory that one core works in.
type worker[W Wide] struct {
	*job[W]
	alone    bool // no other is at work, and it is on the caller's goroutine
	smallest float64
	spare    [23][][]W // by the logarithm of their size
	saved    []W
	places   []int32
	packed   [][8]float64
}

// Cholesky factors a Hermitian matrix with the plan's pattern, or returns nil if it is
// not definite, of either sign. Like [LU] it panics with a *cuda.MemoryError if the factors would not fit.
func Cholesky[W Wide](p *Plan, a *buildcsr.CSR[W]) *Factors[W] {
	s := scalingFor(p, a)
	for i, turn := range p.rowTurn {
		if s.sign == 0 || turn != p.colTurn[i] {
			return nil
		}
	}
	return (&job[W]{Factors: &Factors[W]{plan: p, scaling: s, hermitian: true}, sign: s.sign}).run(a)
}

// Pivoting says how large a pivot of LU must be beside the rest of its row.
type Pivoting int

const (
	// Lax keeps to the order that fills in least, and leaves it to refinement to make up for that.
	Lax Pivoting = iota
	// Strict lets the factors grow little.
	Strict
	// Unscaled is Strict on the columns as they are given. Where a matrix is nearly
	// singular, scales can magnify a residual that is small for the scaled one.
	Unscaled
)

// LU factors a matrix with the plan's pattern.
func LU[W Wide](p *Plan, a *buildcsr.CSR[W], how Pivoting) *Factors[W] {
	s := scalingFor(p, a)
	if how == Unscaled {
		s.row, s.col = scaleRows(a)
	}
	return (&job[W]{Factors: &Factors[W]{plan: p, scaling: s}, threshold: [...]float64{0.01, 0.3, 0.9}[how]}).run(a)
}

func scalingFor[W Wide](p *Plan, a *buildcsr.CSR[W]) scaling {
	if p.madeFor == any(a) {
		return p.scaling
	}
	return scale(a)
}

func (j *job[W]) run(a *buildcsr.CSR[W]) *Factors[W] {
	nodes := j.plan.nodes
	j.reserve()
	j.values, j.fronts = scaled(a, j.scaling), make([]front[W], len(nodes))

	// Small subtrees go to the cores whole; in the fronts above them the cores share each product.
	shares := j.plan.share(min(max(j.plan.Work/64, 1e6), 2e8), func(v *node) float64 { return v.work })
	workers := sync.Pool{New: func() any { return &worker[W]{job: j} }}
	do := func(w *worker[W], fronts []int32) float64 {
		w.smallest = math.Inf(1)
		for _, k := range fronts {
			if !j.failed.Load() {
				w.do(k)
			}
		}
		return w.smallest
	}
	smallest := make([]float64, len(shares.tasks))
	buildcsr.Each(observe.Poll, len(smallest), func(task int) {
		w := workers.Get().(*worker[W])
		defer workers.Put(w)
		smallest[task] = do(w, shares.tasks[task])
	})
	w := workers.Get().(*worker[W])
	w.alone = true
	if j.smallest = slices.Min(append(smallest, do(w, shares.top))); j.failed.Load() {
		return nil
	}
	return j.Factors
}

// reserve gives each block the memory that the plan foresees, after checking that the largest fronts fit beside it.
func (j *job[W]) reserve() {
	nodes, triangles, widest := j.plan.nodes, 2.0, 0.0
	if j.hermitian {
		triangles = 1
	}
	for k := range nodes {
		widest = max(widest, float64(int(nodes[k].pivots)+len(nodes[k].border)))
	}
	hostmem.CheckRoom(uint64(min(float64(unsafe.Sizeof(W(0)))*(triangles*j.plan.Entries+3*widest*widest), 1<<62)))
	memory, turns := hostmem.Undefined[W](int(triangles*j.plan.Entries)+1), make([]int32, 2*len(j.plan.rowTurn))
	j.blocks = make([]block[W], len(nodes))
	for k := range nodes {
		b, p := &j.blocks[k], int(nodes[k].pivots)
		entries := trapezium(p, p+len(nodes[k].border))
		b.rows, b.cols, turns = turns[:0:p], turns[p:p:2*p], turns[2*p:]
		if b.upper, memory = memory[:0:entries], memory[entries:]; !j.hermitian {
			b.lower, memory = memory[:0:entries-p], memory[entries-p:]
		}
	}
}

// trapezium returns the entries in the first rows of an upper triangle of order n.
func trapezium(rows, n int) int { return rows*n - rows*(rows-1)/2 }

// do assembles and factors the front of node k.
func (w *worker[W]) do(k int32) {
	nodes := w.plan.nodes
	v, f, b := &nodes[k], &w.fronts[k], &w.blocks[k]
	f.hermitian, f.rows, f.cols = w.hermitian, b.rows, b.cols
	for i := range v.pivots {
		f.rows, f.cols = append(f.rows, v.first+i), append(f.cols, v.first+i)
	}
	for c := v.child; c != none; c = nodes[c].sibling {
		child := &w.fronts[c]
		f.rows, f.cols = append(f.rows, child.rows[child.done:]...), append(f.cols, child.cols[child.done:]...)
	}
	f.ready = len(f.rows)
	f.n = f.ready + len(v.border)
	f.values = w.zeros(f.n * f.n)
	late := int32(f.ready) - v.pivots
	place := func(planned int32) int32 {
		if planned >= v.pivots {
			return planned + late
		}
		return planned
	}
	for _, e := range w.plan.entries[v.entryFrom:v.upTo] {
		f.values[int(place(e.row))*f.n+int(place(e.col))] = w.values[e.source]
	}
	next := v.pivots
	for c := v.child; c != none; c = nodes[c].sibling {
		child, places := &w.fronts[c], w.places[:0]
		for range child.ready - child.done {
			places, next = append(places, next), next+1
		}
		for _, planned := range nodes[c].inParent {
			places = append(places, place(planned))
		}
		w.inRows(len(places), func(lo, hi int) { f.add(child, places, lo, hi) })
		w.release(child.values)
		child.values, w.places = nil, places
	}
	if !w.eliminate(f) {
		w.failed.Store(true)
		return
	}
	b.keep(f)
	if v.parent == none {
		w.release(f.values)
		f.values = nil
	}
}

// inRows calls do on ranges of the n rows of a front, which all cores share if that pays.
func (w *worker[W]) inRows(n int, do func(lo, hi int)) {
	if !w.alone || n <= 128 {
		do(0, n)
		return
	}
	observe.Poll()
	parallel.For(n, tileRows, do)
}

// add adds the rows [lo, hi) of what is left of a child, whose rows and columns go to the given places.
func (f *front[W]) add(child *front[W], places []int32, lo, hi int) {
	for i := lo; i < hi; i++ {
		at, from := places[i], 0
		if f.hermitian {
			from = i
		}
		dst, to := f.row(int(at)), places[from:]
		for j, v := range child.row(child.done + i)[child.done+from:][:len(to)] {
			dst[to[j]] += v
		}
	}
}

func (b *block[W]) keep(f *front[W]) {
	b.pivots, b.rows, b.cols = f.done, f.rows, f.cols
	entries := trapezium(f.done, f.n)
	b.upper = slices.Grow(b.upper, entries)
	for k := range f.done {
		b.upper = append(b.upper, f.row(k)[k:]...)
	}
	if f.hermitian {
		return
	}
	// Row by row, since the columns of a large front are far apart.
	b.lower = slices.Grow(b.lower, entries-f.done)[:entries-f.done]
	for i := 1; i < f.n; i++ {
		at := i - 1
		for k, v := range f.row(i)[:min(i, f.done)] {
			b.lower[at] = v
			at += f.n - k - 2
		}
	}
}

func (w *worker[W]) zeros(n int) []W {
	class := bits.Len(uint(n - 1))
	if class >= len(w.spare) {
		return hostmem.Make[W](n)
	}
	last := len(w.spare[class]) - 1
	if last < 0 {
		return make([]W, n, 1<<class)
	}
	values := w.spare[class][last][:n]
	w.spare[class] = w.spare[class][:last]
	clear(values)
	return values
}

func (w *worker[W]) release(values []W) {
	if class := bits.Len(uint(len(values) - 1)); class < len(w.spare) {
		w.spare[class] = append(w.spare[class], values)
	}
}
