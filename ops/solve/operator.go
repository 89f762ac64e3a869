package solve

import (
	"fmt"
	"slices"

	"github.com/gopherlab/gopherlab/internal/device"
	"github.com/gopherlab/gopherlab/internal/kernels/spmv"
	"github.com/gopherlab/gopherlab/internal/scalar"
	"github.com/gopherlab/gopherlab/ops"
	"github.com/gopherlab/gopherlab/ops/sparse"
)

// An Operator is a linear map, such as a *sparse.Matrix. With a method
// Diagonal() *ops.Vector[T] as well, it can be preconditioned by [Jacobi].
type Operator[T ops.Scalar] interface {
	// Dims returns the lengths of y and x.
	Dims() (r, c int)
	// Apply sets all of y to A·x. It neither changes x nor keeps the two.
	Apply(y, x *ops.Vector[T])
}

// Func returns the square operator on n unknowns that apply computes.
func Func[T ops.Scalar](n int, apply func(y, x *ops.Vector[T])) Operator[T] {
	if n < 0 || apply == nil {
		panic(fmt.Sprintf("solve.Func: the function is nil, or n = %d is negative", n))
	}
	return function[T]{n, apply}
}

type function[T ops.Scalar] struct {
	n     int
	apply func(y, x *ops.Vector[T])
}

func (f function[T]) Dims() (r, c int)          { return f.n, f.n }
func (f function[T]) Apply(y, x *ops.Vector[T]) { f.apply(y, x) }

// entriesOf returns the entries of a sparse matrix, and nil for any other
// operator, including one that embeds a matrix and has an Apply of its own.
func entriesOf[T ops.Scalar](a Operator[T]) *spmv.Matrix[T] {
	if m, ok := a.(*sparse.Matrix[T]); ok {
		return spmv.Of(m)
	}
	return nil
}

// order returns the number of unknowns of a, which must be square.
func order[T ops.Scalar](op string, a Operator[T]) int {
	if m, isMatrix := a.(*sparse.Matrix[T]); isMatrix || a == nil {
		spmv.Need(op, "A", m)
	}
	rows, cols := a.Dims()
	if rows != cols {
		panic(fmt.Sprintf("%s: A is %d×%d, but must be square", op, rows, cols))
	}
	return rows
}

// checkFinite returns an error that names an entry of a that is NaN or infinite.
func checkFinite[T ops.Scalar](a *spmv.Matrix[T]) error {
	if e := a.Survey().NotFinite; e != nil {
		return fmt.Errorf("%w in A, at row %d, column %d", ErrNotFinite, e.Row, e.Col)
	}
	return nil
}

// checkSymmetric returns an error that ends in advice unless a is Hermitian.
func checkSymmetric[T ops.Scalar](a *spmv.Matrix[T], advice string) error {
	e := a.Survey().Asymmetric
	if e == nil {
		return nil
	}
	relation := "differs from"
	if scalar.IsComplex[T]() {
		relation = "must, in a Hermitian matrix, be the conjugate of"
	}
	return fmt.Errorf("%w: entry (%d, %d) %s (%d, %d); %s", ErrNotSymmetric, e.Row, e.Col, relation, e.Col, e.Row, advice)
}

// firstNotFinite returns the place of the first NaN or infinity in v, or -1.
func firstNotFinite[T ops.Scalar](v device.Holder[T]) int {
	return slices.IndexFunc(device.Of(v).OnHost(), func(x T) bool { return x*0 != 0 })
}
