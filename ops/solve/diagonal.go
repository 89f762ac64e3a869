package solve

import (
	"errors"
	"fmt"

	"github.com/gopherlab/gopherlab/internal/device"
	"github.com/gopherlab/gopherlab/internal/kernels/fuse"
	"github.com/gopherlab/gopherlab/internal/kernels/spmv"
	"github.com/gopherlab/gopherlab/internal/kernels/trisolve"
	"github.com/gopherlab/gopherlab/internal/newvec"
	"github.com/gopherlab/gopherlab/ops"
	"github.com/gopherlab/gopherlab/ops/internal/need"
)

func jacobi[T ops.Scalar](a Operator[T]) (*Built[T], error) {
	scale, err := inverseDiagonal(a)
	if err != nil {
		return nil, err
	}
	apply := func(z, r *ops.Vector[T]) { ops.Mul(z, newvec.Over(scale), r) }
	return newBuilt(inverse[T]{dev: scale.Device(), n: scale.Len(), scale: scale, apply: apply, free: scale.Free}), nil
}

// inverseDiagonal returns the reciprocals of a's diagonal, or names a row that has none.
func inverseDiagonal[T ops.Scalar](a Operator[T]) (inverse device.Array[T], err error) {
	if entries := entriesOf(a); entries != nil {
		if err = checkDiagonal(entries); err == nil {
			inverse = entries.Diagonal()
			invert(inverse, inverse)
		}
		return inverse, err
	}
	source, ok := a.(interface{ Diagonal() *ops.Vector[T] })
	if !ok {
		return inverse, errors.New("the operator has no method Diagonal")
	}
	n, _ := a.Dims()
	diagonal := source.Diagonal() // which may be the operator's own
	need.Sized("solve.Jacobi", "the diagonal", diagonal, diagonal.Device(), n)
	inverse = device.Make[T](diagonal.Device(), n)
	invert(inverse, device.Of(diagonal))
	if ops.DotU(diagonal, newvec.Over(inverse))*0 == 0 {
		return inverse, nil
	}
	defer inverse.Free()
	if row := firstNotFinite(diagonal); row >= 0 {
		return inverse, fmt.Errorf("%w on the diagonal, in row %d", ErrNotFinite, row)
	}
	return inverse, zeroDiagonal(firstNotFinite(inverse))
}

func invert[T ops.Scalar](dst, src device.Array[T]) {
	m := fuse.New[T](dst.Device())
	defer m.Free()
	m.Record(func() { m.Invert(m.Bind(dst), m.Bind(src)) }).Run()
}

// checkDiagonal returns an error that names a row in which a has no diagonal.
func checkDiagonal[T ops.Scalar](a *spmv.Matrix[T]) error {
	if e := a.Survey().ZeroDiagonal; e != nil {
		return zeroDiagonal(e.Row)
	}
	return nil
}

func zeroDiagonal(row int) error {
	return fmt.Errorf("%w in row %d (counting from 0)", ErrZeroDiagonal, row)
}

// incomplete builds DILU, which on a symmetric matrix is DIC.
func incomplete[T ops.Scalar](a spmv.CSR[T]) *Built[T] {
	factors := trisolve.Factor(a)
	return newBuilt(inverse[T]{apply: func(z, r *ops.Vector[T]) { factors.Solve(device.Of(z), device.Of(r)) },
		free: factors.Free})
}
