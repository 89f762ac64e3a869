package fem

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

// at returns the address of coordinate r.
func (v *Vec) at(r int) *float64 {
	switch r {
	case 0:
		return &v.X
	case 1:
		return &v.Y
	}
	return &v.Z
}

// store writes the first n coordinates of v, stride apart.
func (v Vec) store(to []float64, n, stride int) {
	to[0] = v.X
	if n > 1 {
		to[stride] = v.Y
	}
	if n > 2 {
		to[2*stride] = v.Z
	}
}
