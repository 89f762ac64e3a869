package direct

import (
	"math"
	"slices"

	"github.com/gopherlab/gopherlab/internal/kernels/buildcsr"
	"github.com/gopherlab/gopherlab/internal/observe"
)

// Peeled is LU of a matrix whose cheap pivots have been taken one at a time, by Markowitz's rule.
// Those of circuits, linear programs and chemical plants have few others. They need no matching,
// and fill in far less than an order for A + Aᵀ would. What is left gets fronts.
type Peeled[W Wide] struct {
	scaling scaling
	pivots  []peeledPivot
	lower   []term[W] // the multipliers of one pivot after another, by row
	upper   []term[W] // the pivots' rows, each led by the reciprocal

	rest               *Factors[W] // or nil
	restRows, restCols []int32
	y, z, between      []W
}

type peeledPivot struct {
	row, multipliers, length int32
	start                    int // in upper
}

const (
	// Fronts are quicker once a pivot looks at more than dearestPivot entries,
	// and are worth planning if the pivots that are left would look at worthPlanning.
	dearestPivot, worthPlanning = 150, 200_000
	// mostEntries keeps the links of the columns within 32 bits.
	mostEntries = 1 << 27
)

// Peel returns the factors, or nil if few pivots are cheap, if the rest would take more than
// so much work, or if changing the entries by epsilon might make a singular. [LU] can tell.
func Peel[W Wide](a *buildcsr.CSR[W], mostWork, epsilon float64) *Peeled[W] {
	n := a.Rows
	if n == 0 || len(a.Val) > mostEntries || isLikeMesh(a) {
		return nil
	}
	f := &Peeled[W]{scaling: equilibrate(a), pivots: make([]peeledPivot, 0, n), lower: make([]term[W], 0, len(a.Val))}
	m, smallest := newActive(a, f.scaling), math.Inf(1)
	for recent := 0; len(f.pivots) < n; { // 16 times the mean work of the last few pivots
		row, at, fill := m.choose()
		if row == none {
			return nil
		}
		cost := max(fill, recent/16)
		if cost > dearestPivot && cost > worthPlanning/(n-len(f.pivots)) || len(m.links) > 8*mostEntries {
			break
		}
		smallest = min(smallest, size(m.row(row)[at].value))
		before, work := len(f.lower), 0
		f.lower, work = m.eliminate(f.lower, row, at)
		f.pivots = append(f.pivots, peeledPivot{row, int32(len(f.lower) - before), m.rows[row].length, m.rows[row].start})
		if recent += work - recent/16; len(f.pivots)%4096 == 0 {
			observe.Poll()
		}
	}
	if !(smallest > 0) || len(f.pivots) < n/4 {
		return nil
	}
	room := make([]W, 2*n)
	f.upper, f.y, f.z = m.terms, room[:n], room[n:]
	if len(f.pivots) < n && !f.factorRest(m, mostWork) {
		return nil
	}
	// The rest has been scaled anew, so its pivots do not show how much had cancelled.
	if (f.rest != nil || smallest < max(1e-7, 1e4*epsilon)) && growsBeyond(n, f.substitute, 10*epsilon) {
		return nil
	}
	return f
}

// isLikeMesh reports whether a sample of rows has a symmetric pattern, and either long rows, or a
// diagonal and hardly any short ones. Fronts are then the quicker from the start.
func isLikeMesh[W Wide](a *buildcsr.CSR[W]) bool {
	const sample, longRow, shortRow = 24, 8, 3
	oneWay, cheap := 0, 0
	for k := range sample {
		i := (2*k + 1) * a.Rows / (2 * sample)
		columns := a.Columns(i)
		if len(columns) <= shortRow || a.At(i, i) == 0 {
			cheap++
		}
		if len(columns) > 0 {
			if _, both := a.Find(int(columns[k%2*(len(columns)-1)]), i); !both {
				oneWay++
			}
		}
	}
	return oneWay <= sample/8 && (cheap <= sample/8 || len(a.Val) > longRow*a.Rows)
}

// factorRest reports whether it could factor what is left of m.
func (f *Peeled[W]) factorRest(m *active[W], mostWork float64) bool {
	numbers, entries := m.where[0], 0
	for j, c := range m.columns {
		if numbers[j] = int32(len(f.restCols)); c.count != none {
			f.restCols, entries = append(f.restCols, int32(j)), entries+int(c.count)
		}
	}
	n := len(f.restCols)
	a := &buildcsr.CSR[W]{Rows: n, Cols: n, RowPtr: make([]int64, 1, n+1), Col: make([]int32, 0, entries),
		Val: make([]W, 0, entries)}
	for i := range int32(len(m.rows)) {
		if m.rows[i].done {
			continue
		}
		for _, t := range m.row(i) {
			a.Col, f.z[numbers[t.col]] = append(a.Col, numbers[t.col]), t.value
		}
		columns := a.Col[len(a.Val):]
		slices.Sort(columns)
		for _, j := range columns {
			a.Val = append(a.Val, f.z[j])
		}
		f.restRows, a.RowPtr = append(f.restRows, i), append(a.RowPtr, int64(len(a.Val)))
	}
	if slices.ContainsFunc(a.Val, func(v W) bool { return v*0 != 0 }) {
		return false
	}
	plan := Analyse(a)
	if plan.Work > mostWork {
		return false
	}
	f.rest, f.between = LU(plan, a, Lax), make([]W, n)
	return f.rest.smallest > 0
}

// Solve is [Factors.Solve].
func (f *Peeled[W]) Solve(x, b []W) {
	for i, v := range b {
		f.y[i] = times(v, f.scaling.row[i])
	}
	f.substitute(f.z, f.y)
	for j, v := range f.z {
		x[j] = times(v, f.scaling.col[j])
	}
}

func (f *Peeled[W]) substitute(z, y []W) {
	lower := f.lower
	for _, p := range f.pivots {
		known := y[p.row]
		for _, l := range lower[:p.multipliers] {
			y[l.col] -= l.value * known
		}
		lower = lower[p.multipliers:]
	}
	if f.rest != nil {
		gather(f.between, y, f.restRows)
		f.rest.Solve(f.between, f.between)
		scatter(z, f.restCols, f.between)
	}
	for k := len(f.pivots) - 1; k >= 0; k-- {
		p := &f.pivots[k]
		row := f.upper[p.start:][:p.length]
		z[row[0].col] = (y[p.row] - dot(row[1:], z)) * row[0].value
	}
}
