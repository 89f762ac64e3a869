// Package batch applies the algebra of package mat3 to vectors of items: nine entries for
// a matrix, three for a column and four for a 2×2 matrix. Its functions trust their lengths.
// A result may replace an operand of its own type.
package batch

import (
	"math"

	"github.com/gopherlab/gopherlab/internal/kernels/mat3"
	"github.com/gopherlab/gopherlab/internal/newvec"
	"github.com/gopherlab/gopherlab/ops"
)

// At returns matrix i of v.
func At[T ops.Complex](v *ops.Vector[T], i int) mat3.Mat[T] { return square(v, i) }

func square[E any](v *ops.Vector[E], i int) (a [3][3]E) {
	for k := range 9 {
		a[k/3][k%3] = v.At(9*i + k)
	}
	return a
}

// Set changes matrix i of v.
func Set[T ops.Complex](v *ops.Vector[T], i int, a mat3.Mat[T]) {
	for k := range 9 {
		v.Set(9*i+k, a[k/3][k%3])
	}
}

func column[T ops.Complex](v *ops.Vector[T], i int) mat3.Vec[T] {
	return mat3.Vec[T]{v.At(3 * i), v.At(3*i + 1), v.At(3*i + 2)}
}

func setColumn[T ops.Complex](v *ops.Vector[T], i int, c mat3.Vec[T]) {
	for k, z := range c {
		v.Set(3*i+k, z)
	}
}

func small[T ops.Complex](v *ops.Vector[T], i int) mat3.Mat2[T] {
	return mat3.Mat2[T]{{v.At(4 * i), v.At(4*i + 1)}, {v.At(4*i + 2), v.At(4*i + 3)}}
}

// Failures are the items that an operation has refused.
type Failures struct {
	Count int
	First int // the smallest index of one
}

// Merge adds the failures of a later part.
func (f *Failures) Merge(later Failures) {
	if f.Count == 0 {
		f.First = later.First
	}
	f.Count += later.Count
}

// Try runs the kernel succeeds for every index below n, once, and returns those for which it does not.
func Try(n int, succeeds func(i int) bool, on ops.Device) Failures {
	failed := newvec.Make[bool](on, n)
	defer failed.Free()
	f := Failures{Count: ops.SumOver(n, translated21(func(i int) int {
		ok := succeeds(i)
		failed.Set(i, !ok)
		if ok {
			return 0
		}
		return 1
	}, &succeeds, &failed))}
	if f.Count > 0 {
		f.First = ops.MinOver(n, translated22(func(i int) int {
			if failed.At(i) {
				return i
			}
			return math.MaxInt
		}, &failed))
	}
	return f
}
