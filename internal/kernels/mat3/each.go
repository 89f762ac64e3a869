package mat3

import (
	"errors"
	"strconv"

	"github.com/gopherlab/gopherlab/internal/device"
	"github.com/gopherlab/gopherlab/internal/parallel"
	"github.com/gopherlab/gopherlab/internal/scalar"
)

// Products sets each matrix of out to the given form of a·b.
func Products[T Complex](out, a, b device.Array[T], form Form) {
	if a.Device().IsGPU() {
		launch[Mat[T]]([...]string{Plain: "mul", AdjointLeft: "adjMul", AdjointRight: "mulAdj"}[form], a, out, a, b, nil)
		return
	}
	o, x, y := items[Mat[T]](out), items[Mat[T]](a), items[Mat[T]](b)
	parallel.For(len(o), grain, func(lo, hi int) { products(o[lo:hi], x[lo:hi], y[lo:hi], form) })
}

// RealProducts applies [RealMul].
func RealProducts[T Complex, R Real](out device.Array[T], r device.Array[R], b device.Array[T]) {
	binary("realMul "+scalar.CName[R](), out, r, b, realMul[R, T])
}

// VecProducts applies [Mat.MulVec].
func VecProducts[T Complex](out, a, v device.Array[T]) {
	binary("mulVec", out, a, v, func(o *Vec[T], a *Mat[T], v *Vec[T]) { *o = a.MulVec(*v) })
}

// OuterProducts applies [Vec.Outer].
func OuterProducts[T Complex](out, a, b device.Array[T]) {
	binary("outer", out, a, b, outer[T])
}

// Products2 applies [Mat2.Mul].
func Products2[T Complex](out, a, b device.Array[T]) {
	binary("mul2", out, a, b, func(o, a, b *Mat2[T]) { *o = a.Mul(*b) })
}

// Adjoints applies [Mat.Adj].
func Adjoints[T Complex](out, a device.Array[T]) {
	unary("adj", out, a, Adjoint[T])
}

// Traces applies [Mat.Trace].
func Traces[T Complex](out, a device.Array[T]) {
	unary("trace", out, a, func(o *T, a *Mat[T]) { *o = a.Trace() })
}

// Dets applies [Mat.Det].
func Dets[T Complex](out, a device.Array[T]) {
	unary("det", out, a, func(o *T, a *Mat[T]) { *o = det(a) })
}

// Columns applies [Mat.Col].
func Columns[T Complex](out, a device.Array[T], j int) {
	if a.Device().IsGPU() {
		launch[Mat[T]]("column "+strconv.Itoa(j), a, out, a, nil, nil)
		return
	}
	o, rows := out.Data(), items[[3]T](a)
	parallel.For(len(o), 3*grain, func(lo, hi int) {
		part := o[lo:hi]
		for i := range part {
			part[i] = rows[lo+i][j]
		}
	})
}

// AlgebraParts applies [Mat.TracelessAntiHermitian].
func AlgebraParts[T Complex](out, a device.Array[T]) {
	unary("tracelessAntiHermitian", out, a, AlgebraPart[T])
}

// Exps applies [Mat.Exp].
func Exps[T Complex](out, a device.Array[T]) {
	unary("su3::exp", out, a, func(o, a *Mat[T]) { *o = a.Exp() })
}

// Inverses applies [Mat.Inverse].
func Inverses[T Complex](out, a device.Array[T]) Failures {
	return fallible("invert", out, a, Mat[T].Inverse)
}

// Projections applies [Mat.Project].
func Projections[T Complex](out, a device.Array[T]) Failures {
	return fallible("project", out, a, Mat[T].Project)
}

// ErrNotSpecial reports a matrix that should be in SU(3).
var ErrNotSpecial = errors.New("matrix is not in SU(3) to 1e-4")

// CheckSpecial finds the matrices that are not in SU(3).
func CheckSpecial[T Complex](a device.Array[T]) Failures {
	return fallible("check", device.Array[T]{}, a, func(m Mat[T]) (Mat[T], error) {
		if m.Defect() <= SpecialTolerance {
			return m, nil
		}
		return m, ErrNotSpecial
	})
}
