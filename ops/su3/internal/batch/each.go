package batch

import (
	"github.com/gopherlab/gopherlab/internal/inkernel"
	"github.com/gopherlab/gopherlab/internal/kernels/mat3"
	"github.com/gopherlab/gopherlab/ops"
)

// Fill sets every matrix of out to a.
func Fill[T ops.Complex](out *ops.Vector[T], a mat3.Mat[T]) {
	ops.For(out.Len()/9, translated1(func(i int) {
		inkernel.Brief()
		Set(out, i, a)
	}, (*T)(nil), &out, &a))
}

// Mul applies [mat3.Mat.Mul].
func Mul[T ops.Complex](out, a, b *ops.Vector[T]) {
	ops.For(out.Len()/9, translated2(func(i int) {
		inkernel.Brief()
		Set(out, i, At(a, i).Mul(At(b, i)))
	}, (*T)(nil), &out, &a, &b))
}

// MulAdj applies [mat3.Mat.MulAdj].
func MulAdj[T ops.Complex](out, a, b *ops.Vector[T]) {
	ops.For(out.Len()/9, translated3(func(i int) {
		inkernel.Brief()
		Set(out, i, At(a, i).MulAdj(At(b, i)))
	}, (*T)(nil), &out, &a, &b))
}

// AdjMul applies [mat3.Mat.AdjMul].
func AdjMul[T ops.Complex](out, a, b *ops.Vector[T]) {
	ops.For(out.Len()/9, translated4(func(i int) {
		inkernel.Brief()
		Set(out, i, At(a, i).AdjMul(At(b, i)))
	}, (*T)(nil), &out, &a, &b))
}

// RealMul applies [mat3.RealMul].
func RealMul[T ops.Complex, R ops.Real](out *ops.Vector[T], r *ops.Vector[R], b *ops.Vector[T]) {
	ops.For(out.Len()/9, translated5(func(i int) {
		inkernel.Brief()
		Set(out, i, mat3.RealMul(square(r, i), At(b, i)))
	}, (*T)(nil), &out, (*R)(nil), &r, &b))
}

// MulVec applies [mat3.Mat.MulVec].
func MulVec[T ops.Complex](out, a, v *ops.Vector[T]) {
	ops.For(out.Len()/3, translated6(func(i int) {
		inkernel.Brief()
		setColumn(out, i, At(a, i).MulVec(column(v, i)))
	}, (*T)(nil), &out, &a, &v))
}

// Outer applies [mat3.Vec.Outer].
func Outer[T ops.Complex](out, a, b *ops.Vector[T]) {
	ops.For(out.Len()/9, translated7(func(i int) {
		inkernel.Brief()
		Set(out, i, column(a, i).Outer(column(b, i)))
	}, (*T)(nil), &out, &a, &b))
}

// Mul2 applies [mat3.Mat2.Mul].
func Mul2[T ops.Complex](out, a, b *ops.Vector[T]) {
	ops.For(out.Len()/4, translated8(func(i int) {
		inkernel.Brief()
		c := small(a, i).Mul(small(b, i))
		for k := range 4 {
			out.Set(4*i+k, c[k/2][k%2])
		}
	}, (*T)(nil), &a, &b, &out))
}

// Adj applies [mat3.Mat.Adj].
func Adj[T ops.Complex](out, a *ops.Vector[T]) {
	ops.For(out.Len()/9, translated9(func(i int) {
		inkernel.Brief()
		Set(out, i, At(a, i).Adj())
	}, (*T)(nil), &out, &a))
}

// Trace applies [mat3.Mat.Trace].
func Trace[T ops.Complex](out, a *ops.Vector[T]) {
	ops.For(out.Len(), translated10(func(i int) {
		inkernel.Brief()
		out.Set(i, At(a, i).Trace())
	}, &out, (*T)(nil), &a))
}

// Det applies [mat3.Mat.Det].
func Det[T ops.Complex](out, a *ops.Vector[T]) {
	ops.For(out.Len(), translated11(func(i int) {
		inkernel.Brief()
		out.Set(i, At(a, i).Det())
	}, &out, (*T)(nil), &a))
}

// Col applies [mat3.Mat.Col].
func Col[T ops.Complex](out, a *ops.Vector[T], j int) {
	ops.For(out.Len(), translated12(func(row int) {
		inkernel.Brief()
		out.Set(row, a.At(3*row+j))
	}, &out, &a, &j))
}

// Flatten sets out to the real and imaginary parts of a, in turn.
func Flatten[R ops.Real, T ops.Complex](out *ops.Vector[R], a *ops.Vector[T]) {
	ops.For(a.Len(), translated13(func(i int) {
		inkernel.Brief()
		z := complex128(a.At(i))
		out.Set(2*i, R(real(z)))
		out.Set(2*i+1, R(imag(z)))
	}, &a, &out, (*R)(nil)))
}

// Unflatten is the inverse of [Flatten].
func Unflatten[T ops.Complex, R ops.Real](out *ops.Vector[T], a *ops.Vector[R]) {
	ops.For(out.Len(), translated14(func(i int) {
		inkernel.Brief()
		out.Set(i, T(complex(float64(a.At(2*i)), float64(a.At(2*i+1)))))
	}, &out, &a, (*T)(nil)))
}

// TracelessAntiHermitian applies [mat3.Mat.TracelessAntiHermitian].
func TracelessAntiHermitian[T ops.Complex](out, a *ops.Vector[T]) {
	ops.For(out.Len()/9, translated15(func(i int) {
		inkernel.Brief()
		Set(out, i, At(a, i).TracelessAntiHermitian())
	}, (*T)(nil), &out, &a))
}

// Exp applies [mat3.Mat.Exp].
func Exp[T ops.Complex](out, a *ops.Vector[T]) {
	ops.For(out.Len()/9, translated16(func(i int) {
		inkernel.Brief()
		Set(out, i, At(a, i).Exp())
	}, (*T)(nil), &out, &a))
}

// Inverse applies [mat3.Mat.Inverse].
func Inverse[T ops.Complex](out, a *ops.Vector[T]) Failures {
	return Try(a.Len()/9, translated17(func(i int) bool {
		m, err := At(a, i).Inverse()
		Set(out, i, m)
		return err == nil
	}, (*T)(nil), &a, &out), a.Device())
}

// Project applies [mat3.Mat.Project].
func Project[T ops.Complex](out, a *ops.Vector[T]) Failures {
	return Try(a.Len()/9, translated18(func(i int) bool {
		inkernel.Brief()
		m, err := At(a, i).Project()
		Set(out, i, m)
		return err == nil
	}, (*T)(nil), &a, &out), a.Device())
}

// CheckSpecial finds the matrices that are not in SU(3).
func CheckSpecial[T ops.Complex](a *ops.Vector[T]) Failures {
	return Try(a.Len()/9, translated19(func(i int) bool { return mat3.IsSpecial(At(a, i)) }, (*T)(nil), &a), a.Device())
}

// FillHaar sets the matrices of out to independent ones that are uniform on SU(3).
func FillHaar[T ops.Complex](out *ops.Vector[T], from mat3.Normals) {
	ops.For(out.Len()/9, translated20(func(i int) {
		inkernel.Brief()
		Set(out, i, mat3.Haar[T](from, i))
	}, (*T)(nil), &out, &from))
}
