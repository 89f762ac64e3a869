// Package gomat copies between vectors and the matrices of gonum's package mat.
// A matrix is held row by row. It is a package of its own so that only the
// programs and cells that use it link gonum.
package gomat

import (
	"fmt"

	"gonum.org/v1/gonum/mat"

	"github.com/gopherlab/gopherlab/internal/device"
	"github.com/gopherlab/gopherlab/internal/hostmem"
	"github.com/gopherlab/gopherlab/internal/newvec"
	"github.com/gopherlab/gopherlab/internal/observe"
	"github.com/gopherlab/gopherlab/ops"
)

// From returns the entries of a real matrix or vector on the default device.
func From[T ops.Scalar](m mat.Matrix) *ops.Vector[T] {
	rows, cols := m.Dims()
	switch m := m.(type) {
	case *mat.Dense:
		return convert[T](m.RawMatrix().Data, rows, cols, m.RawMatrix().Stride)
	case *mat.VecDense:
		return convert[T](m.RawVector().Data, rows, cols, m.RawVector().Inc)
	}
	return gather[T](rows, cols, m.At)
}

// FromComplex is [From] for a complex matrix.
func FromComplex[T ops.Complex](m mat.CMatrix) *ops.Vector[T] {
	rows, cols := m.Dims()
	if m, ok := m.(*mat.CDense); ok {
		return convert[T](m.RawCMatrix().Data, rows, cols, m.RawCMatrix().Stride)
	}
	return gather[T](rows, cols, m.At)
}

// convert returns the rows that lie a stride apart in data.
func convert[T, S ops.Scalar](data []S, rows, cols, stride int) *ops.Vector[T] {
	if stride != cols {
		return gather[T](rows, cols, func(i, j int) S { return data[i*stride+j] })
	}
	data = data[:rows*cols]
	if same, ok := any(data).([]T); ok {
		return ops.FromSlice(same)
	}
	return newvec.Place(ops.Default(), converted[T](data))
}

func converted[D, S ops.Scalar](data []S) []D {
	return device.Of(ops.Convert[D](nil, newvec.Wrap(data))).Data()
}

// gather calls at for each entry, in bands of rows so that a transpose stays in a cache.
func gather[T, S ops.Scalar](rows, cols int, at func(i, j int) S) *ops.Vector[T] {
	const band = 8
	data := hostmem.Undefined[S](rows * cols)
	for top := 0; top < rows; top += band {
		observe.Poll()
		for j := range cols {
			for i := top; i < min(top+band, rows); i++ {
				data[i*cols+j] = at(i, j)
			}
		}
	}
	return convert[T](data, rows, cols, cols)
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
	return converted[D](host)
}
