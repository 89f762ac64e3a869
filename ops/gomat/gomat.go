// Package gomat copies between vectors and the matrices of gonum's package mat.
// A matrix is held row by row. It is a package of its own so that only the
// programs and cells that use it link gonum.
package gomat

import (
	"fmt"

	"gonum.org/v1/gonum/mat"

	"github.com/gopherlab/gopherlab/kernels"
	"github.com/gopherlab/gopherlab/ops"
)

// From returns the entries of a real matrix or vector on the default device.
func From[T ops.Scalar](m mat.Matrix) *ops.Vector[T] {
	return gather[T](m, func(i, j int) complex128 { return complex(m.At(i, j), 0) })
}

// FromComplex is [From] for a complex matrix.
func FromComplex[T ops.Complex](m mat.CMatrix) *ops.Vector[T] { return gather[T](m, m.At) }

func gather[T ops.Scalar](m interface{ Dims() (r, c int) }, at func(i, j int) complex128) *ops.Vector[T] {
	rows, cols := m.Dims()
	data := kernels.HostSlice[T](rows * cols)
	for i := range rows {
		for j := range cols {
			data[i*cols+j] = kernels.Narrow[T](at(i, j))
		}
	}
	return ops.Adopt(kernels.Place(ops.Default(), data))
}

// VecDense returns a copy of x as a column vector.
func VecDense[T ops.Real](x *ops.Vector[T]) *mat.VecDense {
	if x.Len() == 0 {
		return &mat.VecDense{}
	}
	return mat.NewVecDense(x.Len(), entries[float64]("gomat.VecDense", x, x.Len(), 1))
}

// Dense returns a copy of x, which has rows·cols entries, as a matrix.
func Dense[T ops.Real](x *ops.Vector[T], rows, cols int) *mat.Dense {
	return mat.NewDense(rows, cols, entries[float64]("gomat.Dense", x, rows, cols))
}

// CDense is [Dense] for a complex matrix.
func CDense[T ops.Scalar](x *ops.Vector[T], rows, cols int) *mat.CDense {
	return mat.NewCDense(rows, cols, entries[complex128]("gomat.CDense", x, rows, cols))
}

func entries[D, S ops.Scalar](op string, x *ops.Vector[S], rows, cols int) []D {
	if rows < 1 || cols < 1 || x.Len()%rows != 0 || x.Len()/rows != cols {
		panic(fmt.Sprintf("%s: a %d×%d matrix from a vector of length %d", op, rows, cols, x.Len()))
	}
	host := x.Host()
	if same, ok := any(host).([]D); ok {
		return same
	}
	return ops.Convert[D](nil, ops.Adopt(kernels.Wrap(host))).Array().Data()
}
