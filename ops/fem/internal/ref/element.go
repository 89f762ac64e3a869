package ref

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/gopherlab/gopherlab/internal/kernels/tensor"
)

// A Family is a kind of finite element.
type Family string

// The families.
const (
	H1 Family = "H1" // continuous scalars
	L2 Family = "L2" // discontinuous scalars
	RT Family = "RT" // vectors with a continuous normal component
)

// An Element is a finite element on a reference shape. Dof i is the value at Nodes[i] or, for RT, the product
// of the vector there with Directions[i].
type Element struct {
	*Shape
	Family     Family
	Order      int
	Nodes      []Point
	Directions []Point

	// Parts has the polynomials of the scalar, or of each component. ToParts takes the dofs to the values at
	// their nodes. It is nil where the dofs are just those values, one part after another.
	Parts   []*Basis
	ToParts []*tensor.Product
	weights []*mat.Dense // ToParts as matrices

	// What neighbours share. On each side the dofs are at the nodes of Trace, and in its order.
	Trace  *Basis
	OnSide [][]int
	Signs  []int32   // for RT, of each side: 1 if its directions point outwards, and else -1
	Turned [][]int   // where each turn of a side takes each of its dofs
	Means  []float64 // of each polynomial of Trace over the side
	Inside []int     // the dofs that are on no side
}

// Element returns the element of a family and order on the shape.
func (s *Shape) Element(family Family, order int) *Element {
	return memo([3]any{s, family, order}, func() *Element {
		e := &Element{Shape: s, Family: family, Order: order}
		switch {
		case family == RT && s.Simplex:
			e.fluxesInSimplex()
		case family == RT:
			e.fluxesInCube()
		case family == H1:
			e.Parts, e.Trace = []*Basis{s.Lagrange(order, Closed)}, s.Side.Lagrange(order, Closed)
			e.Nodes = e.Parts[0].Nodes.List
		default:
			e.Parts = []*Basis{s.Lagrange(order, Open)}
			e.Nodes = e.Parts[0].Nodes.List
		}
		e.share()
		return e
	})
}

// Dofs returns the number of dofs.
func (e *Element) Dofs() int { return len(e.Nodes) }

// share finds the dofs on the sides.
func (e *Element) share() {
	shared := make([]bool, e.Dofs())
	if e.Trace != nil {
		for side := range e.Sides {
			dofs := Find(e.Nodes, e.Shape.OnSide(side, e.Trace.Nodes).List)
			e.OnSide = append(e.OnSide, dofs)
			for _, i := range dofs {
				shared[i] = true
			}
			if e.Family == RT {
				e.Signs = append(e.Signs, int32(math.Copysign(1,
					e.Directions[dofs[0]].Vec().Dot(e.Normals[side].Vec()))))
			}
		}
		e.Turned, e.Means = e.Side.Turned(e.Trace.Nodes.List), make([]float64, e.Trace.Len())
		rule := e.Side.Rule(e.Order)
		for q, p := range rule.List {
			for k, jet := range e.Trace.At(nil, p) {
				e.Means[k] += rule.Weights[q] / e.Side.Size * jet[0]
			}
		}
	}
	for i := range shared {
		if !shared[i] {
			e.Inside = append(e.Inside, i)
		}
	}
}

// fluxesInCube gives component c closed nodes along axis c, and open ones along the others, as package quad has them.
func (e *Element) fluxesInCube() {
	e.Trace = e.Side.Lagrange(e.Order, Open)
	for c := range e.Dim {
		axes := slices.Repeat([][]float64{Open.Along(e.Order + 1)}, e.Dim)
		axes[c] = Closed.Along(e.Order + 2)
		e.Parts = append(e.Parts, &Basis{Shape: e.Shape, Nodes: Grid(axes...)})
		e.add(e.Parts[c].Nodes.List, unit(c))
	}
}

func unit(axis int) (p Point) {
	p[axis] = 1
	return p
}

func (e *Element) add(nodes []Point, direction Point) {
	e.Nodes, e.Directions = append(e.Nodes, nodes...),
		append(e.Directions, slices.Repeat([]Point{direction}, len(nodes))...)
}

// fluxesInSimplex has MFEM's dofs: the normal component on the sides, and all components at nodes inside.
func (e *Element) fluxesInSimplex() {
	e.Trace = e.Side.Lagrange(e.Order, Open)
	for side, normal := range e.Normals {
		e.add(e.Shape.OnSide(side, e.Trace.Nodes).List, normal)
	}
	for c := 0; c < e.Dim && e.Order > 0; c++ {
		e.add(e.Spread(e.Order-1, Open).List, unit(c))
	}
	fromSpan := inverse(e.Dofs(), func(i int, row []float64) {
		for m, v := range e.span(e.Nodes[i]) {
			row[m] = v.Vec().Dot(e.Directions[i].Vec())
		}
	})
	part := e.Lagrange(e.Order+1, Closed)
	for c := range e.Dim {
		spanned, weights := mat.NewDense(part.Len(), e.Dofs(), nil), new(mat.Dense)
		for node, p := range part.Nodes.List {
			for m, v := range e.span(p) {
				spanned.Set(node, m, v[c])
			}
		}
		weights.Mul(spanned, fromSpan)
		e.Parts, e.weights = append(e.Parts, part), append(e.weights, weights)
		e.ToParts = append(e.ToParts, dense(part.Len(), e.Dofs(), weights.At))
	}
}

// span evaluates vectors that span the Raviart–Thomas space of a simplex: all polynomials of its order, and
// the position times those that are homogeneous.
func (e *Element) span(p Point) (vectors []Point) {
	for _, jet := range e.Lagrange(e.Order, Even).At(nil, p) {
		for c := range e.Dim {
			vectors = append(vectors, PointOf(unit(c).Vec().Scale(jet[0])))
		}
	}
	d := p.Vec().Sub(e.Centre.Vec()).Scale(2)
	for _, c := range e.Lattice(e.Order) {
		if c[0]+c[1]+c[2] == e.Order {
			monomial := math.Pow(d.X, float64(c[0])) * math.Pow(d.Y, float64(c[1])) * math.Pow(d.Z, float64(c[2]))
			vectors = append(vectors, PointOf(d.Scale(monomial)))
		}
	}
	return vectors
}

// Jets returns the jet of each basis function at each point, the functions fastest.
func (e *Element) Jets(points []Point) []Jet {
	all := make([]Jet, len(points)*e.Dofs())
	var own []Jet
	for q, p := range points {
		jets := all[q*e.Dofs():][:e.Dofs()]
		for c, part := range e.Parts {
			own = part.At(own, p)
			for node, jet := range own {
				switch {
				case e.Family != RT:
					jets[node] = jet
				case e.weights == nil:
					jets[c*len(own)+node][0], jets[c*len(own)+node][c+1] = jet[c+1], jet[0]
				default:
					for i, w := range e.weights[c].RawRowView(node) {
						jets[i][0] += w * jet[c+1]
						jets[i][c+1] += w * jet[0]
					}
				}
			}
		}
	}
	return all
}
