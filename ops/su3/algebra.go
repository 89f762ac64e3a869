package su3

import (
	"fmt"

	"github.com/gopherlab/gopherlab/internal/device"
	"github.com/gopherlab/gopherlab/internal/kernels/mat3"
	"github.com/gopherlab/gopherlab/internal/newvec"
	"github.com/gopherlab/gopherlab/ops"
)

// Add sets dst to a + b, matrix by matrix.
func Add[T ops.Complex](dst, a, b *Batch[T]) *Batch[T] {
	return combine("su3.Add", dst, a, b, func(out, a, b device.Array[T]) { ops.Add(newvec.Over(out), newvec.Over(a), newvec.Over(b)) })
}

// Sub sets dst to a - b.
func Sub[T ops.Complex](dst, a, b *Batch[T]) *Batch[T] {
	return combine("su3.Sub", dst, a, b, func(out, a, b device.Array[T]) { ops.Sub(newvec.Over(out), newvec.Over(a), newvec.Over(b)) })
}

// Scale sets dst to s·a.
func Scale[T ops.Complex](dst *Batch[T], s T, a *Batch[T]) *Batch[T] {
	return mapBatch("su3.Scale", dst, a, func(out, a device.Array[T]) { ops.Scale(newvec.Over(out), s, newvec.Over(a)) })
}

// Mul sets dst to a·b.
func Mul[T ops.Complex](dst, a, b *Batch[T]) *Batch[T] {
	return product("su3.Mul", dst, a, b, mat3.Plain)
}

// MulAdj sets dst to a·b†.
func MulAdj[T ops.Complex](dst, a, b *Batch[T]) *Batch[T] {
	return product("su3.MulAdj", dst, a, b, mat3.AdjointRight)
}

// AdjMul sets dst to a†·b.
func AdjMul[T ops.Complex](dst, a, b *Batch[T]) *Batch[T] {
	return product("su3.AdjMul", dst, a, b, mat3.AdjointLeft)
}

func product[T ops.Complex](op string, dst, a, b *Batch[T], form mat3.Form) *Batch[T] {
	return combine(op, dst, a, b, func(out, a, b device.Array[T]) { mat3.Products(out, a, b, form) })
}

// RealMulEach sets dst to r·b, where r holds real matrices row by row.
func RealMulEach[T ops.Complex, R ops.Real](dst *Batch[T], r *ops.Vector[R], b *Batch[T]) *Batch[T] {
	dst = orBatch(dst, b.Device(), b.Len())
	binary("su3.RealMulEach", matrices("dst", dst), vector("r", r, 9), matrices("b", b), mat3.RealProducts)
	return dst
}

// MulVec sets dst to a·v, where v and dst hold columns of three entries.
func MulVec[T ops.Complex](dst *ops.Vector[T], a *Batch[T], v *ops.Vector[T]) *ops.Vector[T] {
	dst = orVector(dst, a.Device(), 3*a.Len())
	binary("su3.MulVec", vector("dst", dst, 3), matrices("a", a), vector("v", v, 3), mat3.VecProducts)
	return dst
}

// Outer sets dst to a·b†, where a and b hold columns of three entries.
func Outer[T ops.Complex](dst *Batch[T], a, b *ops.Vector[T]) *Batch[T] {
	dst = orBatch(dst, a.Device(), a.Len()/3)
	binary("su3.Outer", matrices("dst", dst), vector("a", a, 3), vector("b", b, 3), mat3.OuterProducts)
	return dst
}

// Mul2 sets dst to a·b, where all three hold 2×2 matrices row by row.
func Mul2[T ops.Complex](dst, a, b *ops.Vector[T]) *ops.Vector[T] {
	dst = orVector(dst, a.Device(), a.Len())
	binary("su3.Mul2", vector("dst", dst, 4), vector("a", a, 4), vector("b", b, 4), mat3.Products2)
	return dst
}

// Adj sets dst to the conjugate transpose a†.
func Adj[T ops.Complex](dst, a *Batch[T]) *Batch[T] {
	return mapBatch("su3.Adj", dst, a, mat3.Adjoints)
}

// Trace sets dst to the trace of each matrix.
func Trace[T ops.Complex](dst *ops.Vector[T], a *Batch[T]) *ops.Vector[T] {
	return extract("su3.Trace", dst, 1, a, mat3.Traces)
}

// Det sets dst to the determinant of each matrix.
func Det[T ops.Complex](dst *ops.Vector[T], a *Batch[T]) *ops.Vector[T] {
	return extract("su3.Det", dst, 1, a, mat3.Dets)
}

// Col sets dst to column j of each matrix, counted from 0.
func Col[T ops.Complex](dst *ops.Vector[T], a *Batch[T], j int) *ops.Vector[T] {
	if j < 0 || j > 2 {
		panic(fmt.Sprintf("su3.Col: column %d is not in 0..2", j))
	}
	return extract("su3.Col", dst, 3, a, func(out, a device.Array[T]) { mat3.Columns(out, a, j) })
}

// Flatten sets dst to the 18 reals of each matrix, in the order of [FromReals].
func Flatten[R ops.Real, T ops.Complex](dst *ops.Vector[R], a *Batch[T]) *ops.Vector[R] {
	return extract("su3.Flatten", dst, 18, a, mat3.Flatten)
}

// Unflatten is the inverse of [Flatten].
func Unflatten[T ops.Complex, R ops.Real](dst *Batch[T], reals *ops.Vector[R]) *Batch[T] {
	dst = orBatch(dst, reals.Device(), reals.Len()/18)
	unary("su3.Unflatten", matrices("dst", dst), vector("reals", reals, 18), mat3.Unflatten)
	return dst
}

// TracelessAntiHermitian sets dst to the part of a in the Lie algebra of SU(3).
func TracelessAntiHermitian[T ops.Complex](dst, a *Batch[T]) *Batch[T] {
	return mapBatch("su3.TracelessAntiHermitian", dst, a, mat3.AlgebraParts)
}

// Exp sets dst to the matrix exponential of a.
func Exp[T ops.Complex](dst, a *Batch[T]) *Batch[T] { return mapBatch("su3.Exp", dst, a, mat3.Exps) }

// Inverse sets dst to a⁻¹, whatever the scale of the entries. Singular matrices
// are copied unchanged and reported by a [*SingularError]; the rest are inverted.
func Inverse[T ops.Complex](dst, a *Batch[T]) (*Batch[T], error) {
	return invertible("su3.Inverse", dst, a, mat3.Inverses)
}

// Project sets dst to the projection of a onto SU(3): the unitary factor of its
// polar decomposition, divided by the cube root of that factor's determinant.
// Singular matrices are treated as by [Inverse].
func Project[T ops.Complex](dst, a *Batch[T]) (*Batch[T], error) {
	return invertible("su3.Project", dst, a, mat3.Projections)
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
