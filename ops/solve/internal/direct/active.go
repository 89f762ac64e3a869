package direct

import (
	"math"

	"github.com/gopherlab/gopherlab/internal/kernels/buildcsr"
)

// An active is what is left of a matrix while its entries are eliminated one at a time.
type active[W Wide] struct {
	rows    []activeRow
	columns []activeColumn
	terms   []term[W] // of the rows, each in any order
	links   []link    // of the columns, which go on naming rows that are done
	byCount []int32   // the first row of each length; the last also has the longer ones
	lowest  int32     // no row is shorter
	lone    []int32   // columns that have had one entry

	// where[0] is, for some columns, where the row that was last updated has them. A hub would
	// take too long to look through at every update, so each has such a list of its own.
	where [][]int32
}

type activeRow struct {
	start          int
	length, room   int32
	previous, next int32 // among the rows of one length
	hub            int32 // its place in where, or 0
	done           bool
}

type activeColumn struct{ count, first int32 }

type link struct{ row, next int32 }

const longestFiled, mostHubs, shortestHub = 64, 16, 64

// newActive returns a under some scales, without the zeros that it stores.
func newActive[W Wide](a *buildcsr.CSR[W], s scaling) *active[W] {
	const spare = 2 // entries in each row
	n, entries := a.Rows, len(a.Val)
	m := &active[W]{
		rows: make([]activeRow, n), columns: make([]activeColumn, n), where: [][]int32{make([]int32, n)},
		terms: make([]term[W], entries+spare*n, 2*entries+2*spare*n), links: make([]link, 1, 1+2*entries),
		byCount: make([]int32, longestFiled+1),
	}
	for k := range m.byCount {
		m.byCount[k] = none
	}
	for i := int32(n) - 1; i >= 0; i-- {
		r, values := &m.rows[i], a.Values(int(i))
		r.start, r.room = int(a.RowPtr[i])+spare*int(i), int32(len(values)+spare)
		if len(values) >= shortestHub && len(m.where) <= mostHubs {
			r.hub, m.where = int32(len(m.where)), append(m.where, make([]int32, n))
		}
		for k, j := range a.Columns(int(i)) {
			if values[k] != 0 {
				m.insert(i, j, times(values[k], s.row[i]*s.col[j]))
			}
		}
		m.file(i)
	}
	for j, c := range m.columns {
		if c.count == 1 {
			m.lone = append(m.lone, int32(j))
		}
	}
	return m
}

func (m *active[W]) row(i int32) []term[W] { return m.terms[m.rows[i].start:][:m.rows[i].length] }

// insert adds an entry to a row that has room for it.
func (m *active[W]) insert(i, j int32, v W) {
	r, c := &m.rows[i], &m.columns[j]
	m.terms[r.start+int(r.length)], m.where[r.hub][j] = term[W]{j, v}, r.length
	m.links = append(m.links, link{i, c.first})
	r.length, c.count, c.first = r.length+1, c.count+1, int32(len(m.links)-1)
}

func (m *active[W]) file(i int32) {
	r := &m.rows[i]
	count := min(r.length, longestFiled)
	if r.previous, r.next = none, m.byCount[count]; r.next != none {
		m.rows[r.next].previous = i
	}
	m.byCount[count], m.lowest = i, min(m.lowest, count)
}

func (m *active[W]) unfile(r *activeRow) {
	if r.next != none {
		m.rows[r.next].previous = r.previous
	}
	if r.previous != none {
		m.rows[r.previous].next = r.next
	} else {
		m.byCount[min(r.length, longestFiled)] = r.next
	}
}

// choose returns a safe pivot that fills in little, as a row and a place in it, with a bound on that fill. It looks
// only at the few shortest rows (Zlatev, SIAM J. Numer. Anal. 17(1), 1980). The row is none if one is empty.
func (m *active[W]) choose() (row int32, at, fill int) {
	const safe, rowsToTry = 0.1, 3
	for len(m.lone) > 0 {
		j := m.lone[len(m.lone)-1]
		m.lone = m.lone[:len(m.lone)-1]
		for l := m.columns[j].first; l != 0 && m.columns[j].count == 1; l = m.links[l].next {
			if i := m.links[l].row; !m.rows[i].done {
				return i, int(m.locate(i)[j]), 0
			}
		}
	}
	for m.byCount[m.lowest] == none {
		m.lowest++
	}
	row, fill = none, math.MaxInt
	for count, tried := m.lowest, 0; count <= longestFiled && tried < rowsToTry; count++ {
		for i := m.byCount[count]; i != none && tried < rowsToTry; i, tried = m.rows[i].next, tried+1 {
			terms, largest, chosen := m.row(i), 0.0, 0.0
			for _, t := range terms {
				if s := size(t.value); s > largest {
					largest = s
				}
			}
			if !(largest > 0) {
				return none, 0, 0
			}
			for k, t := range terms {
				cost, s := (len(terms)-1)*int(m.columns[t.col].count-1), size(t.value)
				if s >= safe*largest && (cost < fill || cost == fill && row == i && s > chosen) {
					row, at, fill, chosen = i, k, cost, s
				}
			}
			if fill < len(terms) { // which no other row would beat by much
				return row, at, fill
			}
		}
	}
	return row, at, fill
}

// locate returns a list that has the place in row i of each of its columns, and anything for other columns.
func (m *active[W]) locate(i int32) []int32 {
	where := m.where[m.rows[i].hub]
	if m.rows[i].hub == 0 {
		for k, t := range m.row(i) {
			where[t.col] = int32(k)
		}
	}
	return where
}

// eliminate takes a pivot, which it moves to the front of its row as its reciprocal, and appends the
// multipliers of the other rows to lower. It returns how many entries it has looked at.
func (m *active[W]) eliminate(lower []term[W], row int32, at int) (_ []term[W], work int) {
	m.unfile(&m.rows[row])
	m.rows[row].done = true
	upper := m.row(row)
	pivot := term[W]{upper[at].col, 1 / upper[at].value}
	upper[at] = upper[0]
	upper[0], upper = pivot, upper[1:]
	for l := m.columns[pivot.col].first; l != 0; l = m.links[l].next {
		i := m.links[l].row
		r := &m.rows[i]
		if r.done {
			continue
		}
		m.unfile(r)
		where, terms := m.locate(i), m.row(i)
		if work += len(upper); r.hub == 0 {
			work += len(terms)
		}
		k, last := where[pivot.col], terms[len(terms)-1]
		factor := terms[k].value * pivot.value
		terms[k], where[last.col], terms, r.length = last, k, terms[:len(terms)-1], r.length-1
		for _, u := range upper {
			if k := where[u.col]; uint(k) < uint(len(terms)) && terms[k].col == u.col {
				terms[k].value -= factor * u.value
				continue
			}
			if r.length == r.room {
				terms = m.move(r)[:len(terms)]
			}
			m.insert(i, u.col, -factor*u.value)
		}
		m.file(i)
		lower = append(lower, term[W]{i, factor})
	}
	m.columns[pivot.col].count = none
	for _, u := range upper {
		if m.columns[u.col].count--; m.columns[u.col].count == 1 {
			m.lone = append(m.lone, u.col)
		}
	}
	return lower, work
}

// move gives a row more room, and returns its terms.
func (m *active[W]) move(r *activeRow) []term[W] {
	old := m.terms[r.start:][:r.length]
	r.start, r.room = len(m.terms), 2*r.length+2
	m.terms = append(m.terms, make([]term[W], r.room)...)
	copy(m.terms[r.start:], old)
	return m.terms[r.start:]
}
