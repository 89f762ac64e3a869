package order

import (
	"container/heap"
	"math"
	"slices"

	"github.com/gopherlab/gopherlab/internal/observe"
)

// A matcher solves the assignment problem by shortest augmenting paths. It keeps
// rowPrice[i] + colPrice[j] ≤ cost of (i, j), with equality where the two are matched.
type matcher struct {
	rowPtr             []int64
	col                []int32
	cost               []float64
	colOf, rowOf       []int32
	rowPrice, colPrice []float64

	distance []float64 // of each column in the search; infinite if it has not been reached
	via      []int32   // the row from which it was reached
	settled  []bool    // its distance is final, or no path ever leads on from it
	reached  []int32
	frontier frontier
	ties     []int32 // columns as near as the one last settled, which need no place in the heap
	nextTie  int
}

// Match returns the column for each row that makes the product of their magnitudes
// greatest, and the logarithms to base 2 of scales for the rows and columns that make those
// entries 1 and no other larger (Duff and Koster, SIAM J. Matrix Anal. Appl. 22(4), 2001).
// If no choice avoids zeros, the rows that are left over get the columns that are.
func Match(rowPtr []int64, col []int32, magnitude []float64) (colOf []int32, rowScale, colScale []float64) {
	n := len(rowPtr) - 1
	m := matcher{
		rowPtr: rowPtr, col: col, cost: make([]float64, len(col)), rowPrice: make([]float64, n),
		colOf: slices.Repeat([]int32{none}, n), rowOf: slices.Repeat([]int32{none},
			n), colPrice: slices.Repeat([]float64{math.Inf(1)}, n),
		distance: slices.Repeat([]float64{math.Inf(1)}, n), via: make([]int32, n), settled: make([]bool, n),
	}
	for k, size := range magnitude {
		m.cost[k] = -roughLog2(size)
	}
	m.start()
	for i := range int32(n) {
		if m.colOf[i] == none {
			m.augment(i)
		}
		if i%256 == 255 {
			observe.Poll()
		}
	}
	free := int32(0)
	for i := range int32(n) {
		if m.colOf[i] == none {
			free += int32(slices.Index(m.rowOf[free:], none))
			m.colOf[i], m.rowOf[free] = free, i
		}
	}
	return m.colOf, m.rowPrice, m.colPrice
}

// roughLog2 is the straight line between the logarithms at powers of two, which a float's bits are.
func roughLog2(x float64) float64 {
	if x == 0 {
		return math.Inf(-1)
	}
	return float64(int64(math.Float64bits(x))-1023<<52) / (1 << 52)
}

func (m *matcher) row(i int32) ([]int32, []float64) {
	return m.col[m.rowPtr[i]:m.rowPtr[i+1]], m.cost[m.rowPtr[i]:m.rowPtr[i+1]]
}

// start sets the highest prices that each row and then each column allows, and matches what is then free of cost.
func (m *matcher) start() {
	for i := range m.rowPrice {
		col, cost := m.row(int32(i))
		if len(col) == 0 || math.IsInf(slices.Min(cost), 1) {
			continue
		}
		m.rowPrice[i] = slices.Min(cost)
		for k, j := range col {
			m.colPrice[j] = min(m.colPrice[j], cost[k]-m.rowPrice[i])
		}
	}
	for j, price := range m.colPrice {
		if math.IsInf(price, 1) {
			m.colPrice[j] = 0
		}
	}
	for _, anywhere := range []bool{false, true} { // the diagonal first, which keeps a pattern symmetric
		for i := range int32(len(m.colOf)) {
			col, cost := m.row(i)
			for k, j := range col {
				if (anywhere || i == j) && m.colOf[i] == none && m.rowOf[j] == none &&
					cost[k]-m.rowPrice[i] <= m.colPrice[j] {
					m.colOf[i], m.rowOf[j] = j, i
				}
			}
		}
	}
}

// augment matches a row by Dijkstra's search for the cheapest path to a free column.
func (m *matcher) augment(root int32) {
	end, shortest := int32(none), math.Inf(1)
	m.reached, m.frontier, m.ties, m.nextTie = m.reached[:0], m.frontier[:0], m.ties[:0], 0
	for i, soFar := root, 0.0; i != none; i, soFar = m.nearest(shortest) {
		col, cost := m.row(i)
		for k, j := range col {
			d := soFar + max(cost[k]-m.rowPrice[i]-m.colPrice[j], 0)
			if d >= shortest || d >= m.distance[j] || m.settled[j] {
				continue
			}
			if math.IsInf(m.distance[j], 1) {
				m.reached = append(m.reached, j)
			}
			m.distance[j], m.via[j] = d, i
			switch {
			case m.rowOf[j] == none:
				end, shortest = j, d
			case d == soFar:
				m.ties = append(m.ties, j)
			default:
				m.frontier = append(m.frontier, candidate{d, j})
				heap.Fix(&m.frontier, len(m.frontier)-1)
			}
		}
	}
	if end == none {
		return // and the columns stay settled, since they lead nowhere
	}
	m.rowPrice[root] += shortest
	for _, j := range m.reached {
		if m.settled[j] {
			m.colPrice[j] -= shortest - m.distance[j]
			m.rowPrice[m.rowOf[j]] += shortest - m.distance[j]
		}
		m.distance[j], m.settled[j] = math.Inf(1), false
	}
	for j := end; j != none; {
		i := m.via[j]
		m.rowOf[j], m.colOf[i], j = i, j, m.colOf[i]
	}
}

// nearest settles the nearest column, and returns its row and distance, or none if that is not below a limit.
func (m *matcher) nearest(limit float64) (row int32, distance float64) {
	// In the order of their coming, or the search would wander far through a mesh of equal entries.
	if m.nextTie < len(m.ties) && m.distance[m.ties[m.nextTie]] < limit {
		j := m.ties[m.nextTie]
		m.nextTie++
		m.settled[j] = true
		return m.rowOf[j], m.distance[j]
	}
	for len(m.frontier) > 0 && m.frontier[0].distance < limit {
		c := m.frontier[0]
		if heap.Pop(&m.frontier); !m.settled[c.column] {
			m.settled[c.column] = true
			return m.rowOf[c.column], c.distance
		}
	}
	return none, 0
}

// A candidate is a column that has been reached.
type candidate struct {
	distance float64
	column   int32
}

// A frontier is a heap of candidates. Its users read and add them directly, which allocates nothing.
type frontier []candidate

func (f frontier) Len() int           { return len(f) }
func (f frontier) Swap(i, j int)      { f[i], f[j] = f[j], f[i] }
func (f frontier) Less(i, j int) bool { return f[i].distance < f[j].distance }
func (f *frontier) Push(c any)        { *f = append(*f, c.(candidate)) }
func (f *frontier) Pop() any {
	*f = (*f)[:len(*f)-1]
	return nil
}
