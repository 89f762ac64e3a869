// Package su3 has complex 3×3 matrices and SU(3) lattice gauge theory, in
// complex64 and complex128.
//
//	g := rng.New(1)
//	u := su3.Cold[complex128](8, 8, 8, 8)
//	for range 100 {
//		u.Sweep(g, 5.7, 4) // a heatbath and four overrelaxations
//	}
//	fmt.Println(u.Plaquette())
//
// A [Mat] is a Go value, a [Batch] is an array of them on a device, and a
// [Field] has one on every link of a lattice. CUDA kernels get the same algebra
// from the header "mat3/su3.cuh". Package stats gives errors to measurements.
//
// A function that takes a destination returns it, and allocates one when given
// nil. The destination may be an operand, but must not overlap one in part.
// Wrong sizes, mixed devices and freed data panic. Several goroutines may read
// one batch or field, but none may use it while another changes it.
package su3

import (
	"github.com/gopherlab/gopherlab/internal/kernels/mat3"
	"github.com/gopherlab/gopherlab/ops"
	"github.com/gopherlab/gopherlab/ops/rng"
)

// Mat is a [3][3]T, indexed by row and then column; its zero value is the zero
// matrix. Its methods return new values: Add, Sub, Scale, Mul, MulAdj (a·b†),
// AdjMul (a†·b), Adj, Trace, Det, Inverse, Col, MulVec, AdjMulVec, Reals, Project,
// TracelessAntiHermitian, Exp, Defect and String. All but the last work in kernels.
type Mat[T ops.Complex] = mat3.Mat[T]

// Vec is a column [3]T. Its method Outer returns a·b†.
type Vec[T ops.Complex] = mat3.Vec[T]

// Mat2 is a [2][2]T with the method Mul.
type Mat2[T ops.Complex] = mat3.Mat2[T]

var (
	// ErrSingular reports a matrix that has no inverse in its precision.
	ErrSingular = mat3.ErrSingular
	// ErrNotSpecial reports a link or a gauge transformation that is not in SU(3).
	ErrNotSpecial = mat3.ErrNotSpecial
)

// Identity returns the unit matrix.
func Identity[T ops.Complex]() Mat[T] { return mat3.Identity[T]() }

// GellMann returns λₖ for k from 1 to 8, normalised to tr λₖλₗ = 2δₖₗ.
func GellMann[T ops.Complex](k int) Mat[T] { return mat3.GellMann[T](k) }

// FromReals returns the matrix of 18 reals: row by row, each real part before
// its imaginary part. The method Reals goes the other way.
func FromReals[T ops.Complex, R ops.Real](r [18]R) Mat[T] { return mat3.FromReals[T](r) }

// RealMul returns r·b for a real matrix r.
func RealMul[R ops.Real, T ops.Complex](r [3][3]R, b Mat[T]) Mat[T] { return mat3.RealMul(r, b) }

// Haar returns a random matrix, uniform on SU(3). It is the one that
// [Batch.FillHaar] would draw next.
func Haar[T ops.Complex](g *rng.Generator) Mat[T] { return mat3.Haar[T](normals[T](g, 1), 0) }
