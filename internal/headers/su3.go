package main

import (
	"github.com/gopherlab/gopherlab/internal/kernels/mat3"
	"github.com/gopherlab/gopherlab/kernels/jit"
)

type (
	single = mat3.Mat[complex64]
	double = mat3.Wide
)

// An attempt is a matrix, and 1 if it is a result. With a bool, its size would differ between Go and C++.
type attempt[T mat3.Complex] struct {
	matrix mat3.Mat[T]
	ok     T
}

func attempted[T mat3.Complex](m mat3.Mat[T], err error) attempt[T] {
	if err != nil {
		return attempt[T]{m, 0}
	}
	return attempt[T]{m, 1}
}

// su3Exports has one instance of what is computed in double precision for either type.
func su3Exports() []jit.Export {
	return []jit.Export{
		export("mul", translated9(single.Mul), translated10(double.Mul)),
		export("mulVec", translated11(single.MulVec), translated12(double.MulVec)),
		export("mul2", translated13(mat3.Mat2[complex64].Mul), translated14(mat3.Mat2[complex128].Mul)),
		export("outer", translated15(mat3.Vec[complex64].Outer), translated16(mat3.Vec[complex128].Outer)),
		export("invert",
			translated17(func(a single) attempt[complex64] { return attempted(a.Inverse()) }),
			translated18(func(a double) attempt[complex128] { return attempted(a.Inverse()) })),
		export("project",
			translated19(func(a single) attempt[complex64] { return attempted(a.Project()) }),
			translated20(func(a double) attempt[complex128] { return attempted(a.Project()) })),
		export("realMul", translated21(mat3.RealMul[float64, complex128])),
		export("det", translated22(double.Det)),
		export("defect", translated23(double.Defect)),
		export("gellMann", translated24(mat3.GellMann[complex128])),
		export("tracelessAntiHermitian", translated25(double.TracelessAntiHermitian)),
		export("matrixExp", translated26(double.Exp)),
		export("algebraExp", translated27(func(a double) double { return mat3.AlgebraOf(a).Exp() })),
		export("reunitarize", translated28(mat3.Reunitarize)),
	}
}
