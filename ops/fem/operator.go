package fem

import (
	"fmt"

	"github.com/gopherlab/gopherlab/ops"
	"github.com/gopherlab/gopherlab/ops/fem/internal/space"
	"github.com/gopherlab/gopherlab/ops/sparse"
)

// An Operator is a bilinear form that is applied without a matrix, from a few numbers at each quadrature point.
// The solvers of package solve take it, and its diagonal for Jacobi. For all else, call Solve or take its Matrix.
type Operator[T ops.Real] struct {
	space  *space.Space // whose dofs come first, and whose boundaries Fix means
	dofs   int
	linear linear[T]
	fixed  *fixed[T] // if it is the result of Fix
}

// A linear is a square operator that trusts its operands.
type linear[T ops.Real] interface {
	Apply(y, x *ops.Vector[T])
	Diagonal() *ops.Vector[T]
	Matrix() *sparse.Matrix[T]
}

func newOperator[T ops.Real](s *space.Space, l linear[T]) *Operator[T] {
	return &Operator[T]{space: s, dofs: s.Dofs(), linear: l}
}

// Dims returns the numbers of rows and columns, which are the same.
func (a *Operator[T]) Dims() (r, c int) { return a.dofs, a.dofs }

// String describes the operator in one line.
func (a *Operator[T]) String() string {
	return fmt.Sprintf("%d×%[1]d matrix-free operator on %v", a.dofs, a.space.Dev)
}

// Apply sets y = A x.
func (a *Operator[T]) Apply(y, x *ops.Vector[T]) {
	checkPair("fem.Operator.Apply", y, x, a.space.Dev, a.dofs, a.dofs)
	a.linear.Apply(y, x)
}

// Diagonal returns the diagonal of the operator. Where an element is its own periodic neighbour,
// it leaves out what couples the two sides of that face.
func (a *Operator[T]) Diagonal() *ops.Vector[T] { return a.linear.Diagonal() }

// Matrix assembles the operator into a new sparse matrix.
func (a *Operator[T]) Matrix() *sparse.Matrix[T] { return a.linear.Matrix() }

// Plus returns the sum of two operators on the same space, such as a form and its Robin condition. Call Fix on the sum.
func (a *Operator[T]) Plus(b *Operator[T]) *Operator[T] {
	if a.dofs != b.dofs || a.space.Mesh != b.space.Mesh || a.space.Dev != b.space.Dev {
		panic(fmt.Sprintf("fem.Operator.Plus: a %v and a %v are not on the same space", a, b))
	}
	if a.fixed != nil || b.fixed != nil {
		panic("fem.Operator.Plus: an operator has fixed dofs: add first, and fix the sum")
	}
	f, isForm := a.linear.(*space.Form[T])
	g, both := b.linear.(*space.Form[T])
	if isForm && both && a.space.Family == b.space.Family && a.space.Order == b.space.Order &&
		a.space.Components == b.space.Components {
		return newOperator(a.space, f.Plus(g))
	}
	return &Operator[T]{space: a.space, dofs: a.dofs, linear: sum[T]{a.linear, b.linear}}
}

type sum[T ops.Real] struct{ a, b linear[T] }

func (s sum[T]) Apply(y, x *ops.Vector[T]) {
	other := ops.Like(y)
	defer other.Free()
	s.a.Apply(y, x)
	s.b.Apply(other, x)
	ops.Add(y, y, other)
}

func (s sum[T]) Diagonal() *ops.Vector[T] { return ops.Add(nil, s.a.Diagonal(), s.b.Diagonal()) }

func (s sum[T]) Matrix() *sparse.Matrix[T] { return added(s.a.Matrix(), s.b.Matrix()) }

// added returns the sum of two matrices, which it frees.
func added[T ops.Real](a, b *sparse.Matrix[T]) *sparse.Matrix[T] {
	defer a.Free()
	defer b.Free()
	return sparse.Axpby(1, a, 1, b)
}
