package solve

import (
	"errors"
	"fmt"

	"github.com/gopherlab/gopherlab/internal/operand"
	"github.com/gopherlab/gopherlab/kernels"
	"github.com/gopherlab/gopherlab/kernels/seq"
	"github.com/gopherlab/gopherlab/kernels/spmv"
	"github.com/gopherlab/gopherlab/kernels/trisolve"
	"github.com/gopherlab/gopherlab/ops"
)

func jacobi[T ops.Scalar](a Operator[T]) (*Built[T], error) {
	source, ok := a.(interface{ Diagonal() *ops.Vector[T] })
	if !ok {
		return nil, errors.New("the operator has no method Diagonal")
	}
	diagonal := source.Diagonal()
	if entriesOf(a) != nil {
		defer diagonal.Free() // another operator may have handed out its own
	}
	n, _ := a.Dims()
	operand.Check("solve.Jacobi", "the diagonal", diagonal.Array(), diagonal.Device(), n)
	scale, err := reciprocals(diagonal.Array())
	if err != nil {
		return nil, err
	}
	apply := func(z, r *ops.Vector[T]) { ops.Mul(z, ops.Adopt(scale), r) }
	return &Built[T]{dev: scale.Device(), n: n, scale: scale, apply: apply, free: scale.Free}, nil
}

// reciprocals inverts a diagonal, or names a row where that is impossible.
func reciprocals[T ops.Scalar](diagonal kernels.Array[T]) (kernels.Array[T], error) {
	m := seq.New[T](diagonal.Device())
	defer m.Free()
	inverse := kernels.Make[T](diagonal.Device(), diagonal.Len())
	var probe *seq.Scalar
	m.Record(func() {
		d, inv := m.Bind(diagonal), m.Bind(inverse)
		m.Invert(inv, d)
		probe = m.Dot(d, inv)
	}).Run()
	if m.Get(probe.IsBroken()) == 0 {
		return inverse, nil
	}
	defer inverse.Free()
	if row := firstNotFinite(diagonal); row >= 0 {
		return inverse, fmt.Errorf("%w on the diagonal, in row %d", ErrNotFinite, row)
	}
	return inverse, fmt.Errorf("%w in row %d (counting from 0)", ErrZeroDiagonal, firstNotFinite(inverse))
}

// checkDiagonal returns an error that names a row in which a has no diagonal.
func checkDiagonal[T ops.Scalar](a *spmv.Matrix[T]) error {
	diagonal := a.Diagonal()
	defer diagonal.Free()
	inverse, err := reciprocals(diagonal)
	inverse.Free()
	return err
}

// incomplete builds DILU, which on a symmetric matrix is DIC.
func incomplete[T ops.Scalar](a *spmv.Matrix[T]) *Built[T] {
	factors := trisolve.Factor(a.CSR)
	return &Built[T]{apply: func(z, r *ops.Vector[T]) { factors.Solve(z.Array(), r.Array()) }, free: factors.Free}
}
