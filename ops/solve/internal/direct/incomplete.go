package direct

import (
	"cmp"
	"slices"

	"github.com/gopherlab/gopherlab/internal/kernels/buildcsr"
	"github.com/gopherlab/gopherlab/internal/observe"
)

const (
	// dropBelow is the size under which an entry of the scaled factors is left out.
	dropBelow = 1e-4
	// mostFill bounds the entries of the factors, as a multiple of those of the rows so far,
	// and longestRow those of one row of a factor, as a multiple of the matrix's average.
	mostFill, longestRow = 10, 40
)

type term[W Wide] struct {
	col   int32
	value W
}

// Incomplete is Saad's incomplete LU with thresholds and pivoting (Iterative Methods for
// Sparse Linear Systems, 2003, section 10.4), of a matrix that is scaled and ordered as for [LU].
type Incomplete[W Wide] struct {
	plan *Plan
	// Of each row, lower has the multipliers by row, and upper the entries by column, led by the pivot's reciprocal.
	lower, upper [][]term[W]
	y, z         []W
}

// A workRow is the row under elimination, with its entries by column.
type workRow[W Wide] struct {
	values        []W
	present       []bool
	turnOf, colAt []int32 // as pivoting has swapped the columns
	before        []int32 // the turns of its entries that are to be eliminated, falling
	after         []int32 // the columns of the rest
}

func (w *workRow[W]) add(turn, col int32, v W) {
	if w.values[col] += v; w.present[col] {
		return
	}
	w.present[col] = true
	if w.turnOf[col] >= turn {
		w.after = append(w.after, col)
		return
	}
	at, _ := slices.BinarySearchFunc(w.before, w.turnOf[col], func(a, b int32) int { return int(b - a) })
	w.before = slices.Insert(w.before, at, w.turnOf[col])
}

func (w *workRow[W]) take(col int32) (v W) {
	v, w.values[col], w.present[col] = w.values[col], 0, false
	return v
}

// ILU factors the matrix that the plan was made for.
func ILU[W Wide](p *Plan, a *buildcsr.CSR[W]) *Incomplete[W] {
	n, values := a.Rows, scaled(a, p.scaling)
	f := &Incomplete[W]{plan: p, y: make([]W, n), z: make([]W, n)}
	w := workRow[W]{values: make([]W, n), present: make([]bool, n), turnOf: make([]int32, n)}
	for j := range w.turnOf {
		w.turnOf[j] = int32(j)
	}
	w.colAt = slices.Clone(w.turnOf)
	var lower, upper []term[W]
	room, longest := 0, longestRow*(1+len(values)/max(n, 1))
	for turn, i := range p.rowAt {
		for k := a.RowPtr[i]; k < a.RowPtr[i+1]; k++ {
			w.add(int32(turn), p.colTurn[a.Col[k]], values[k])
		}
		lower, upper = lower[:0], upper[:0]
		for len(w.before) > 0 {
			k := w.before[len(w.before)-1]
			w.before = w.before[:len(w.before)-1]
			if factor := w.take(w.colAt[k]) * f.upper[k][0].value; size(factor) >= dropBelow {
				lower = append(lower, term[W]{k, factor})
				for _, u := range f.upper[k][1:] {
					w.add(int32(turn), u.col, -factor*u.value)
				}
			}
		}
		pivot := w.pivot(int32(turn))
		for _, col := range w.after {
			if v := w.take(col); size(v) >= dropBelow*min(size(pivot.value), 1) {
				upper = append(upper, term[W]{col, v})
			}
		}
		w.after, room = w.after[:0], room+mostFill*len(a.Columns(int(i)))
		lower, upper = largest(lower, min(room/2, longest)), largest(upper, min(room/2, longest))
		room -= len(lower) + len(upper)
		f.lower = append(f.lower, slices.Clone(lower))
		f.upper = append(f.upper, slices.Concat([]term[W]{{pivot.col, 1 / pivot.value}}, upper))
		if turn%256 == 255 {
			observe.Poll()
		}
	}
	return f
}

// pivot takes the pivot out of the row, and gives its column this turn.
func (w *workRow[W]) pivot(turn int32) term[W] {
	planned := w.colAt[turn]
	best := planned
	for _, col := range w.after {
		if size(w.values[col]) > max(size(w.values[best]), 10*size(w.values[planned])) {
			best = col
		}
	}
	other := w.turnOf[best]
	w.colAt[turn], w.colAt[other], w.turnOf[planned], w.turnOf[best] = best, planned, other, turn
	value := w.take(best)
	if size(value) < 1e-13 { // dropping has emptied the row, or the matrix is singular
		value = 0.01
	}
	return term[W]{best, value}
}

func largest[W Wide](terms []term[W], most int) []term[W] {
	if len(terms) <= most {
		return terms
	}
	slices.SortFunc(terms, func(a, b term[W]) int { return cmp.Compare(size(b.value), size(a.value)) })
	return terms[:most]
}

// Solve is [Factors.Solve] for the incomplete factors.
func (f *Incomplete[W]) Solve(x, b []W) {
	enter(f.y, b, f.plan, f.plan.scaling)
	for i, row := range f.lower {
		f.y[i] -= dot(row, f.y)
	}
	for i, row := range slices.Backward(f.upper) {
		f.z[row[0].col] = (f.y[i] - dot(row[1:], f.z)) * row[0].value
	}
	leave(x, f.z, f.plan, f.plan.scaling)
}

func dot[W Wide](row []term[W], v []W) (sum W) {
	for _, t := range row {
		sum += t.value * v[t.col]
	}
	return sum
}
