package fem

import (
	"github.com/gopherlab/gopherlab/kernels"
	"github.com/gopherlab/gopherlab/kernels/spmv"
	"github.com/gopherlab/gopherlab/ops"
	"github.com/gopherlab/gopherlab/ops/quad"
	"github.com/gopherlab/gopherlab/ops/sparse"
)

// A stencil finds the rows of the Schur complement B D⁻¹ Bᵀ. In B it replaces the slope at each open
// node by the difference of the two closed nodes beside it, which changes the product by a factor
// that depends neither on the mesh nor much on the order, and leaves a finite-volume Laplacian.
type stencil[T ops.Real] struct {
	*RT[T]
	faces [][]stencilFace // around each pressure node of an element
	nodes *sideTable
}

// A stencilFace lies between a pressure node and the next.
type stencilFace struct {
	dof         int     // in the element
	step        int     // to the next node, or 0 if that is in another element
	side, point int     // where it is in that case
	weight      float64 // the square of its area
}

func newStencil[T ops.Real](s *RT[T]) *stencil[T] {
	m, n := s.mesh, s.order+1
	areas := m.cube(quad.GaussLegendre(n).Weights)[1:].products()
	st := &stencil[T]{s, make([][]stencilFace, n*len(areas)), newSideTable(m.dim, n, n)}
	for node := range st.faces {
		for side := range 2 * m.dim {
			below, high := power(n, side/2), side%2
			f := stencilFace{side: side, point: node%below + node/(below*n)*below}
			f.dof, f.weight = side/2*len(areas)*(n+1)+node+(node/(below*n)+high)*below, areas[f.point]*areas[f.point]
			if node/below%n != high*(n-1) {
				f.step = (2*high - 1) * below
			}
			st.faces[node] = append(st.faces[node], f)
		}
	}
	return st
}

// A row holds entries by rising column.
type row struct {
	n      int
	col    [7]int32
	values [7]float64
}

func (r *row) add(col int32, value float64) {
	i := r.n
	for i > 0 && r.col[i-1] > col {
		i--
	}
	if i > 0 && r.col[i-1] == col { // in a narrow periodic mesh
		r.values[i-1] += value
		return
	}
	for k := r.n; k > i; k-- {
		r.col[k], r.values[k] = r.col[k-1], r.values[k-1]
	}
	r.col[i], r.values[i], r.n = col, value, r.n+1
}

// fill sets r to the row of a node of element e, and returns the sum of the node's conductances.
// With no mass, only the columns are right.
func (st *stencil[T]) fill(r *row, e, node int, mass []T) (sum float64) {
	m, size := st.mesh, len(st.faces)
	numbers, links := st.local[e*m.dim*len(st.nodes.places[0])*(st.order+2):], m.links[2*m.dim*e:]
	r.n = 0
	for i := range st.faces[node] {
		f, conductance := &st.faces[node][i], 0.0
		if mass != nil {
			dof, _ := dofOf(numbers[f.dof])
			conductance = f.weight / float64(mass[dof])
		}
		sum += conductance
		if l := links[f.side]; f.step != 0 {
			r.add(int32(e*size+node+f.step), -conductance)
		} else if l.other != outside {
			neighbour, facing := m.split(l.other)
			r.add(int32(neighbour*size+st.nodes.across(facing, l.turn, f.point)), -conductance)
		}
	}
	r.add(int32(e*size+node), sum)
	return sum
}

// schurComplement returns the matrix of a stencil for this diagonal of the mass operator, and sets scale
// to the size of each row. It ties down the anchors, a node in each pocket, or the matrix would be singular.
func (s *RT[T]) schurComplement(scale, mass []T, anchors []int) *sparse.Matrix[T] {
	st, rows := newStencil(s), len(scale)
	eachRow := func(mass []T, use func(p int, r *row, sum float64)) {
		s.mesh.inChunks(len(st.faces), func(lo, hi int) {
			var r row
			for e := lo; e < hi; e++ {
				for node := range st.faces {
					use(e*len(st.faces)+node, &r, st.fill(&r, e, node, mass))
				}
			}
		})
	}
	starts := kernels.HostSlice[int64](rows + 1)
	eachRow(nil, func(p int, r *row, _ float64) { starts[p+1] = int64(r.n) })
	for p := range rows {
		starts[p+1] += starts[p]
	}
	col, values := kernels.UndefinedSlice[int32](int(starts[rows])), kernels.UndefinedSlice[T](int(starts[rows]))
	eachRow(mass, func(p int, r *row, sum float64) {
		scale[p] = T(sum)
		for k, at := 0, starts[p]; k < r.n; k, at = k+1, at+1 {
			col[at], values[at] = r.col[k], T(r.values[k])
		}
	})
	for _, p := range anchors {
		tie, first := scale[p], starts[p] // a pocket's first node has no neighbour before it
		if tie == 0 {                     // a single node between walls
			tie = 1
		}
		values[first], scale[p] = values[first]+tie, scale[p]+tie
	}
	return sparse.Adopt(spmv.CSR[T]{Rows: rows, Cols: rows, RowPtr: kernels.Place(s.dev, starts), Col: kernels.Place(s.dev, col), Val: kernels.Place(s.dev, values)})
}
