// Package newmat makes the library's own sparse matrices, as package newvec makes vectors.
package newmat

import (
	"github.com/gopherlab/gopherlab/internal/kernels/spmv"
	"github.com/gopherlab/gopherlab/ops"
	"github.com/gopherlab/gopherlab/ops/sparse"
)

// Over returns the matrix that takes over arrays that are known to be valid.
func Over[T ops.Scalar](csr spmv.CSR[T]) *sparse.Matrix[T] {
	a := new(sparse.Matrix[T])
	spmv.Hold(a, csr)
	return a
}
