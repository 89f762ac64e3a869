package ode

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/gopherlab/gopherlab/internal/observe"
)

// mostDirect is the length of a slice up to which its Jacobian is formed and factorised.
const mostDirect = 2000

// direct keeps a Jacobian for as long as Newton's method converges with it.
type direct struct {
	*problem[[]float64]
	jacobian []row // with its rows and columns in the order of unknowns
	unknowns []int
	formedAt float64 // the time
	triedAt  float64 // that of the last solve
	stale    bool

	c        float64 // of the factors
	factors  []row
	store    []float64
	order    []int     // the row of the equations that each row of the factors comes from
	inverses []float64 // of the pivots
	work     []float64
}

// A row is zero but for its entries from first on. Differences on a line have narrow rows, which
// cost little. gonum has no factorisation for such bands.
type row struct {
	first   int
	entries []float64
}

func (r row) end() int { return r.first + len(r.entries) }

func (d *direct) forget() bool {
	d.stale = d.formedAt != d.triedAt
	return d.stale
}

func (d *direct) solve(b []float64, c, t float64, y, dy []float64) float64 {
	d.triedAt = t
	if d.jacobian == nil || d.stale {
		d.differentiate(t, y, dy)
		d.formedAt, d.stale, d.c = t, false, 0
	}
	if c != d.c && !d.factorize(c) {
		return math.Inf(1)
	}
	x := d.work
	for i, r := range d.factors {
		x[i] = b[d.order[i]] - dot(r.entries[:i-r.first], x[r.first:i])
	}
	for i := len(x) - 1; i >= 0; i-- {
		r := &d.factors[i]
		x[i] = (x[i] - dot(r.entries[i+1-r.first:], x[i+1:r.end()])) * d.inverses[i]
		b[d.unknowns[i]] = x[i]
	}
	return 0
}

func dot(x, y []float64) (sum float64) {
	if len(x) > 8 { // which repays a call
		return floats.Dot(x, y)
	}
	for i, v := range x {
		sum += v * y[i]
	}
	return sum
}

// differentiate takes two steps away from zero in each entry. That is exact for the products of
// chemistry, however small the entry, and keeps what must be positive so.
func (d *direct) differentiate(t float64, y, dy []float64) {
	n := len(y)
	if d.store == nil {
		d.store, d.work, d.inverses = make([]float64, n*n), make([]float64, n), make([]float64, n)
		d.jacobian, d.factors, d.order = make([]row, n), make([]row, n), make([]int, n)
	}
	near, far, linked := make([]float64, n), make([]float64, n), make([][]int32, n)
	clear(d.store)
	least := min(1e-10*cmp.Or(d.largest, d.guess, 1), 1e4*max(d.absTol(), 1e-100))
	for j, old := range y {
		h := (old + math.Copysign(max(1e-6*math.Abs(old), least), old)) - old
		y[j] = old + h
		d.call(near, t, y)
		y[j] = old + 2*h
		d.call(far, t, y)
		y[j] = old
		for i, slope := range dy {
			if near[i] != slope || far[i] != slope {
				d.store[i*n+j] = (4*(near[i]-slope) - (far[i] - slope)) / (2 * h)
				linked[i], linked[j] = append(linked[i], int32(j)), append(linked[j], int32(i))
			}
		}
		if j%64 == 63 {
			observe.Poll()
		}
	}
	d.unknowns = narrowOrder(linked)
	for i, from := range d.unknowns {
		first, end, all := 0, n, near
		for j, column := range d.unknowns {
			all[j] = d.store[from*n+column]
		}
		for first < i && all[first] == 0 {
			first++
		}
		for end > i+1 && all[end-1] == 0 {
			end--
		}
		d.jacobian[i] = row{first, slices.Clone(all[first:end])}
	}
}

// factorize eliminates in 1 - c·J with partial pivoting, and reports whether that is regular.
func (d *direct) factorize(c float64) bool {
	n, rows, below := len(d.work), d.factors, 0
	for i, r := range d.jacobian {
		rows[i] = row{r.first, d.store[i*n+r.first:][:len(r.entries)]}
		d.order[i], below = d.unknowns[i], max(below, i-r.first)
		floats.ScaleTo(rows[i].entries, -c, r.entries)
		rows[i].entries[i-r.first]++
	}
	entry := func(i, j int) float64 {
		if r := rows[i]; j >= r.first && j < r.end() {
			return r.entries[j-r.first]
		}
		return 0
	}
	d.c = 0
	for k := range n {
		last, best := min(n, k+below+1), k
		for i := k + 1; i < last; i++ {
			if math.Abs(entry(i, k)) > math.Abs(entry(best, k)) {
				best = i
			}
		}
		rows[k], rows[best], d.order[k], d.order[best] = rows[best], rows[k], d.order[best], d.order[k]
		pivot := entry(k, k)
		if !(math.Abs(pivot) > 0) {
			return false
		}
		d.inverses[k] = 1 / pivot
		for i := k + 1; i < last; i++ {
			if factor := entry(i, k) / pivot; factor != 0 {
				rows[i].eliminate(k, factor, rows[k])
			}
		}
		if k%64 == 63 {
			observe.Poll()
		}
	}
	d.c = c
	return true
}

// eliminate takes a multiple of the pivot's row from r beyond column k, and stores the factor there.
func (r *row) eliminate(k int, factor float64, pivot row) {
	if had := len(r.entries); r.end() < pivot.end() {
		r.entries = r.entries[:pivot.end()-r.first] // the store has room up to the last column
		clear(r.entries[had:])
	}
	r.entries[k-r.first] = factor
	floats.AddScaled(r.entries[k+1-r.first:pivot.end()-r.first], -factor, pivot.entries[k+1-pivot.first:])
}
