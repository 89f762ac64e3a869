package ref

import (
	"math"
	"slices"
	"sync"

	"gonum.org/v1/gonum/mat"

	"github.com/gopherlab/gopherlab/internal/kernels/tensor"
)

// MaxDegree limits the degree of a basis.
const MaxDegree = 10

// A Jet is what a basis function has at a point: its value, and then its derivative along each axis. For a
// Raviart–Thomas function it is the divergence, and then the components.
type Jet [4]float64

// A Basis is the Lagrange polynomials of a set of nodes in a shape.
type Basis struct {
	*Shape
	Nodes Points

	// Only in a simplex:
	degree   int
	lattice  []Node
	fromEven *mat.Dense // each column is a polynomial in those of evenly spaced nodes; nil if they are the same
}

// memo returns what build makes, which it does once for each key.
func memo[V any](key any, build func() V) V {
	if v, ok := made.Load(key); ok {
		return v.(V)
	}
	v, _ := made.LoadOrStore(key, build())
	return v.(V)
}

var made sync.Map

// Lagrange returns the basis of a degree whose nodes are spread by a spacing.
func (s *Shape) Lagrange(degree int, sp Spacing) *Basis {
	return memo([3]any{s, degree, sp}, func() *Basis {
		b := &Basis{Shape: s, Nodes: s.Spread(degree, sp), degree: degree}
		if s.Simplex {
			b.lattice = s.Lattice(degree)
		}
		if s.Simplex && (sp == Open || sp == Closed && degree > 2) {
			b.fromEven = inverse(b.Len(), func(node int, row []float64) {
				for i, jet := range b.At(nil, b.Nodes.List[node]) {
					row[i] = jet[0]
				}
			})
		}
		return b
	})
}

// inverse returns the inverse of the n × n matrix whose rows fill sets.
func inverse(n int, fill func(i int, row []float64)) *mat.Dense {
	a := mat.NewDense(n, n, nil)
	for i := range n {
		fill(i, a.RawRowView(i))
	}
	if err := a.Inverse(a); err != nil {
		panic("fem: the nodes of a reference element do not determine its polynomials: " + err.Error())
	}
	return a
}

// Len returns the number of polynomials.
func (b *Basis) Len() int { return len(b.Nodes.List) }

// At returns the jet of each polynomial at p, in the memory of jets if that is large enough.
func (b *Basis) At(jets []Jet, p Point) []Jet {
	if b.Simplex {
		return b.inSimplex(jets[:0], p)
	}
	var values, slopes [3][MaxDegree + 1]float64
	counts := [3]int{1, 1, 1}
	values[1][0], values[2][0] = 1, 1
	for axis, nodes := range b.Nodes.Axes {
		counts[axis] = len(nodes)
		for i := range nodes {
			values[axis][i], slopes[axis][i] = tensor.Lagrange(nodes, i, p[axis])
		}
	}
	jets = jets[:0]
	for k, z := range values[2][:counts[2]] {
		for j, y := range values[1][:counts[1]] {
			for i, x := range values[0][:counts[0]] {
				jets = append(jets, Jet{x * y * z, slopes[0][i] * y * z, x * slopes[1][j] * z, x * y * slopes[2][k]})
			}
		}
	}
	return jets
}

// inSimplex evaluates Silvester's polynomials for evenly spaced nodes, which are products of one factor for
// each barycentric coordinate, and combines them.
func (b *Basis) inSimplex(jets []Jet, p Point) []Jet {
	var values, slopes [4][MaxDegree + 1]float64
	degree := float64(b.degree)
	for m, x := range [4]float64{p[0], p[1], p[2], 1 - p[0] - p[1] - p[2]} {
		values[m][0] = 1
		for i := range b.degree {
			factor := (degree*x - float64(i)) / float64(i+1)
			values[m][i+1], slopes[m][i+1] = values[m][i]*factor, slopes[m][i]*factor+values[m][i]*degree/float64(i+1)
		}
	}
	for _, c := range b.lattice {
		rest := b.degree - c[0] - c[1] - c[2]
		x, y, z, w := values[0][c[0]], values[1][c[1]], values[2][c[2]], values[3][rest]
		back := x * y * z * slopes[3][rest]
		jet := Jet{x * y * z * w, slopes[0][c[0]]*y*z*w - back, x*slopes[1][c[1]]*z*w - back}
		if b.Dim == 3 {
			jet[3] = x*y*slopes[2][c[2]]*w - back
		}
		jets = append(jets, jet)
	}
	if b.fromEven == nil {
		return jets
	}
	n := len(jets)
	jets = slices.Grow(jets, n)
	even := jets[n:][:n]
	copy(even, jets)
	clear(jets)
	for m, e := range even {
		for i, c := range b.fromEven.RawRowView(m) {
			jets[i] = Jet{jets[i][0] + c*e[0], jets[i][1] + c*e[1], jets[i][2] + c*e[2], jets[i][3] + c*e[3]}
		}
	}
	return jets
}

// Value is the derivative that takes none.
const Value = -1

// To returns what takes a polynomial from its nodes to its [Value] at the points, or to its derivative along an axis.
func (b *Basis) To(points Points, derivative int) *tensor.Product {
	if b.Nodes.Axes != nil && points.Axes != nil {
		tables := make([]tensor.Table, b.Dim)
		for axis := range tables {
			tables[axis] = tensor.NewTable(b.Nodes.Axes[axis], points.Axes[axis], axis == derivative)
		}
		return tensor.NewProduct(tables...)
	}
	plain, values := *b, mat.NewDense(len(points.List), b.Len(), nil)
	plain.fromEven = nil // which is faster for all points at once
	var jets []Jet
	for q, p := range points.List {
		jets = plain.At(jets, p)
		for i, jet := range jets {
			values.Set(q, i, jet[derivative+1])
		}
	}
	if b.fromEven != nil {
		values.Mul(values, b.fromEven)
	}
	return dense(len(points.List), b.Len(), values.At)
}

// dense returns the product with a matrix.
func dense(rows, cols int, entry func(i, j int) float64) *tensor.Product {
	return tensor.NewProduct(tabulate(rows, cols, entry))
}

func tabulate(rows, cols int, entry func(i, j int) float64) tensor.Table {
	t := tensor.Table{Points: rows, Nodes: cols, Values: make([]float64, rows*cols)}
	for i := range rows {
		for j := range cols {
			t.Values[i+rows*j] = entry(i, j)
		}
	}
	return t
}

// FromBernstein returns what takes the control points of a polynomial of a degree to its values at the closed nodes.
func (s *Shape) FromBernstein(degree int) *tensor.Product {
	on := s
	if !s.Simplex {
		on = Segment
	}
	nodes, lattice := on.Spread(degree, Closed).List, on.Lattice(degree)
	t := tabulate(len(nodes), len(nodes), func(q, i int) float64 {
		p, c, value := nodes[q], lattice[i], math.Gamma(float64(degree+1))
		for m, power := range [4]int{c[0], c[1], c[2], degree - c[0] - c[1] - c[2]} {
			x := [4]float64{p[0], p[1], p[2], 1 - p[0] - p[1] - p[2]}[m]
			value *= math.Pow(x, float64(power)) / math.Gamma(float64(power+1))
		}
		return value
	})
	return tensor.NewProduct(slices.Repeat([]tensor.Table{t}, s.Dim/on.Dim)...)
}
