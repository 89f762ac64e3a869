// Package geom has the small values that all layers of package fem share. Use them by the names that fem gives them.
package geom

import "math"

// A Vec is a point or a vector. In 2D its Z is 0, and is ignored where you supply it.
type Vec struct{ X, Y, Z float64 }

// Add returns v + w.
func (v Vec) Add(w Vec) Vec { return Vec{v.X + w.X, v.Y + w.Y, v.Z + w.Z} }

// Sub returns v - w.
func (v Vec) Sub(w Vec) Vec { return Vec{v.X - w.X, v.Y - w.Y, v.Z - w.Z} }

// Scale returns a·v.
func (v Vec) Scale(a float64) Vec { return Vec{a * v.X, a * v.Y, a * v.Z} }

// Dot returns the scalar product of v and w.
func (v Vec) Dot(w Vec) float64 { return v.X*w.X + v.Y*w.Y + v.Z*w.Z }

// Cross returns the vector product of v and w.
func (v Vec) Cross(w Vec) Vec { return Vec{v.Y*w.Z - v.Z*w.Y, v.Z*w.X - v.X*w.Z, v.X*w.Y - v.Y*w.X} }

// Norm returns the length of v.
func (v Vec) Norm() float64 { return math.Sqrt(v.Dot(v)) }

// A Mat is a 3 × 3 matrix, by rows. In the gradient of a vector field, row X is the gradient of its X.
type Mat struct{ X, Y, Z Vec }

// Diag returns the diagonal matrix with these entries.
func Diag(x, y, z float64) Mat { return Mat{Vec{X: x}, Vec{Y: y}, Vec{Z: z}} }

// Add returns a + b.
func (a Mat) Add(b Mat) Mat { return Mat{a.X.Add(b.X), a.Y.Add(b.Y), a.Z.Add(b.Z)} }

// Scale returns c·a.
func (a Mat) Scale(c float64) Mat { return Mat{a.X.Scale(c), a.Y.Scale(c), a.Z.Scale(c)} }

// Apply returns the product of a and v.
func (a Mat) Apply(v Vec) Vec { return Vec{a.X.Dot(v), a.Y.Dot(v), a.Z.Dot(v)} }

// Dot returns a : b, the sum of the products of their entries.
func (a Mat) Dot(b Mat) float64 { return a.X.Dot(b.X) + a.Y.Dot(b.Y) + a.Z.Dot(b.Z) }

// T returns the transpose.
func (a Mat) T() Mat {
	return Mat{Vec{a.X.X, a.Y.X, a.Z.X}, Vec{a.X.Y, a.Y.Y, a.Z.Y}, Vec{a.X.Z, a.Y.Z, a.Z.Z}}
}

// Trace returns the sum of the diagonal.
func (a Mat) Trace() float64 { return a.X.X + a.Y.Y + a.Z.Z }

// Det returns the determinant.
func (a Mat) Det() float64 { return a.X.Dot(a.Y.Cross(a.Z)) }

// Cofactors returns the determinant times the transpose of the inverse.
func (a Mat) Cofactors() Mat { return Mat{a.Y.Cross(a.Z), a.Z.Cross(a.X), a.X.Cross(a.Y)} }
