package su3

import (
	"fmt"

	"github.com/gopherlab/gopherlab/ops"
	"github.com/gopherlab/gopherlab/ops/su3/internal/batch"
)

// Add sets dst to a + b, matrix by matrix.
func Add[T ops.Complex](dst, a, b *Batch[T]) *Batch[T] {
	return combine("su3.Add", dst, matrices("a", a), matrices("b", b), func(out, a, b *ops.Vector[T]) { ops.Add(out, a, b) })
}

// Sub sets dst to a - b.
func Sub[T ops.Complex](dst, a, b *Batch[T]) *Batch[T] {
	return combine("su3.Sub", dst, matrices("a", a), matrices("b", b), func(out, a, b *ops.Vector[T]) { ops.Sub(out, a, b) })
}

// Scale sets dst to s·a.
func Scale[T ops.Complex](dst *Batch[T], s T, a *Batch[T]) *Batch[T] {
	return mapBatch("su3.Scale", dst, a, func(out, a *ops.Vector[T]) { ops.Scale(out, s, a) })
}

// Mul sets dst to a·b.
func Mul[T ops.Complex](dst, a, b *Batch[T]) *Batch[T] {
	return combine("su3.Mul", dst, matrices("a", a), matrices("b", b), batch.Mul)
}

// MulAdj sets dst to a·b†.
func MulAdj[T ops.Complex](dst, a, b *Batch[T]) *Batch[T] {
	return combine("su3.MulAdj", dst, matrices("a", a), matrices("b", b), batch.MulAdj)
}

// AdjMul sets dst to a†·b.
func AdjMul[T ops.Complex](dst, a, b *Batch[T]) *Batch[T] {
	return combine("su3.AdjMul", dst, matrices("a", a), matrices("b", b), batch.AdjMul)
}

// RealMulEach sets dst to r·b, where r holds real matrices row by row.
func RealMulEach[T ops.Complex, R ops.Real](dst *Batch[T], r *ops.Vector[R], b *Batch[T]) *Batch[T] {
	return combine("su3.RealMulEach", dst, vector("r", r, 9), matrices("b", b), batch.RealMul)
}

// MulVec sets dst to a·v, where v and dst hold columns of three entries.
func MulVec[T ops.Complex](dst *ops.Vector[T], a *Batch[T], v *ops.Vector[T]) *ops.Vector[T] {
	return binary("su3.MulVec", dst, 3, matrices("a", a), vector("v", v, 3), batch.MulVec)
}

// Outer sets dst to a·b†, where a and b hold columns of three entries.
func Outer[T ops.Complex](dst *Batch[T], a, b *ops.Vector[T]) *Batch[T] {
	return combine("su3.Outer", dst, vector("a", a, 3), vector("b", b, 3), batch.Outer)
}

// Mul2 sets dst to a·b, where all three hold 2×2 matrices row by row.
func Mul2[T ops.Complex](dst, a, b *ops.Vector[T]) *ops.Vector[T] {
	return binary("su3.Mul2", dst, 4, vector("a", a, 4), vector("b", b, 4), batch.Mul2)
}

// Adj sets dst to the conjugate transpose a†.
func Adj[T ops.Complex](dst, a *Batch[T]) *Batch[T] {
	return mapBatch("su3.Adj", dst, a, batch.Adj)
}

// Trace sets dst to the trace of each matrix.
func Trace[T ops.Complex](dst *ops.Vector[T], a *Batch[T]) *ops.Vector[T] {
	return unary("su3.Trace", dst, 1, matrices("a", a), batch.Trace)
}

// Det sets dst to the determinant of each matrix.
func Det[T ops.Complex](dst *ops.Vector[T], a *Batch[T]) *ops.Vector[T] {
	return unary("su3.Det", dst, 1, matrices("a", a), batch.Det)
}

// Col sets dst to column j of each matrix, counted from 0.
func Col[T ops.Complex](dst *ops.Vector[T], a *Batch[T], j int) *ops.Vector[T] {
	if j < 0 || j > 2 {
		panic(fmt.Sprintf("su3.Col: column %d is not in 0..2", j))
	}
	return unary("su3.Col", dst, 3, matrices("a", a), func(out, a *ops.Vector[T]) { batch.Col(out, a, j) })
}

// Flatten sets dst to the 18 reals of each matrix, in the order of [FromReals].
func Flatten[R ops.Real, T ops.Complex](dst *ops.Vector[R], a *Batch[T]) *ops.Vector[R] {
	return unary("su3.Flatten", dst, 18, matrices("a", a), batch.Flatten)
}

// Unflatten is the inverse of [Flatten].
func Unflatten[T ops.Complex, R ops.Real](dst *Batch[T], reals *ops.Vector[R]) *Batch[T] {
	return into(dst, func(out *ops.Vector[T]) *ops.Vector[T] {
		return unary("su3.Unflatten", out, 9, vector("reals", reals, 18), batch.Unflatten)
	})
}

// TracelessAntiHermitian sets dst to the part of a in the Lie algebra of SU(3).
func TracelessAntiHermitian[T ops.Complex](dst, a *Batch[T]) *Batch[T] {
	return mapBatch("su3.TracelessAntiHermitian", dst, a, batch.TracelessAntiHermitian)
}

// Exp sets dst to the matrix exponential of a.
func Exp[T ops.Complex](dst, a *Batch[T]) *Batch[T] {
	return mapBatch("su3.Exp", dst, a, batch.Exp)
}

// Inverse sets dst to a⁻¹, whatever the scale of the entries. Singular matrices
// are copied unchanged and reported by a [*SingularError]; the rest are inverted.
func Inverse[T ops.Complex](dst, a *Batch[T]) (*Batch[T], error) {
	return invertible("su3.Inverse", dst, a, batch.Inverse)
}

// Project sets dst to the projection of a onto SU(3): the unitary factor of its
// polar decomposition, divided by the cube root of that factor's determinant.
// Singular matrices are treated as by [Inverse].
func Project[T ops.Complex](dst, a *Batch[T]) (*Batch[T], error) {
	return invertible("su3.Project", dst, a, batch.Project)
}

// A SingularError reports the singular matrices of a batch. It wraps [ErrSingular].
type SingularError struct {
	Op    string
	Count int // how many there are
	First int // the smallest index of one
}

// Error names the first singular matrix and their number.
func (e *SingularError) Error() string {
	return fmt.Sprintf("%s: index %d (%d in all): %v", e.Op, e.First, e.Count, ErrSingular)
}

// Unwrap returns [ErrSingular].
func (e *SingularError) Unwrap() error { return ErrSingular }
