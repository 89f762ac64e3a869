package mesh

import (
	"github.com/gopherlab/gopherlab/ops/fem/geom"
	"github.com/gopherlab/gopherlab/ops/fem/internal/ref"
)

// An Element holds what a walk has evaluated at the points of one element.
type Element struct {
	Number, Block, Index int // in the mesh; its block; in that
	Dim, Points          int
	Weights              []float64    // of the points, if they are a rule
	Field                [9][]float64 // each of the walk's polynomials
	Given                []float64    // (point, entry) of the walk's formula
	Outward              ref.Point    // on a side, its normal in the reference element

	x      []float64    // (point, coordinate)
	dx     [3][]float64 // the same for the derivative along each axis, but at one point if the element is affine
	affine bool
	det    float64   // if it is
	zeros  []float64 // the z coordinates in 2D, for a formula
}

// Position returns where point q is.
func (el *Element) Position(q int) Vec { return el.vec(el.x, q) }

// GivenVec returns the value of a formula for vectors.
func (el *Element) GivenVec(q int) Vec { return el.vec(el.Given, q) }

func (el *Element) vec(values []float64, q int) Vec {
	v := Vec{X: values[q], Y: values[q+el.Points]}
	if el.Dim == 3 {
		v.Z = values[q+2*el.Points]
	}
	return v
}

// FieldVec returns the vector of Dim polynomials of the walk, from the first on.
func (el *Element) FieldVec(first, q int) Vec {
	v := Vec{X: el.Field[first][q], Y: el.Field[first+1][q]}
	if el.Dim == 3 {
		v.Z = el.Field[first+2][q]
	}
	return v
}

// coordinates returns those of all points.
func (el *Element) coordinates() (x, y, z []float64) {
	n := el.Points
	if z = el.zeros; el.Dim == 3 {
		z = el.x[2*n:]
	}
	return el.x[:n], el.x[n:][:n], z[:n]
}

// Jacobian returns the derivatives of the position along each axis. In 2D the third is the z axis.
func (el *Element) Jacobian(q int) (a, b, c Vec) {
	u, v, n := el.dx[0], el.dx[1], el.Points
	if el.affine {
		q, n = 0, 1
	}
	if el.Dim == 2 {
		return Vec{X: u[q], Y: u[q+n]}, Vec{X: v[q], Y: v[q+n]}, Vec{Z: 1}
	}
	w := el.dx[2]
	return Vec{X: u[q], Y: u[q+n], Z: u[q+2*n]}, Vec{X: v[q], Y: v[q+n], Z: v[q+2*n]},
		Vec{X: w[q], Y: w[q+n], Z: w[q+2*n]}
}

// Det returns det J.
func (el *Element) Det(q int) float64 {
	if el.affine {
		return el.det
	}
	return el.determinant(q)
}

func (el *Element) determinant(q int) float64 {
	a, b, c := el.Jacobian(q)
	return a.Dot(b.Cross(c))
}

// determinants sets and returns det J at the first points of an element that is not affine.
func (el *Element) determinants(dets []float64) []float64 {
	entry := func(r, axis int) []float64 { return el.dx[axis][r*el.Points:][:len(dets)] }
	ax, ay, bx, by := entry(0, 0), entry(1, 0), entry(0, 1), entry(1, 1)
	if el.Dim == 2 {
		for q := range dets {
			dets[q] = ax[q]*by[q] - ay[q]*bx[q]
		}
		return dets
	}
	az, bz, cx, cy, cz := entry(2, 0), entry(2, 1), entry(0, 2), entry(1, 2), entry(2, 2)
	for q := range dets {
		dets[q] = ax[q]*(by[q]*cz[q]-bz[q]*cy[q]) + ay[q]*(bz[q]*cx[q]-bx[q]*cz[q]) + az[q]*(bx[q]*cy[q]-by[q]*cx[q])
	}
	return dets
}

// Across returns the vector whose product with a field is the field's flux across a reference area with this normal.
// It is also det J times the gradient of what has that reference gradient.
func (el *Element) Across(q int, normal Vec) Vec {
	a, b, c := el.Jacobian(q)
	return b.Cross(c).Scale(normal.X).Add(c.Cross(a).Scale(normal.Y)).Add(a.Cross(b).Scale(normal.Z))
}

// Normal returns, on a side, the outward normal whose length is the side's size per unit of weight.
func (el *Element) Normal(q int) Vec { return el.Across(q, el.Outward.Vec()) }

// Piola returns J û / det J for the vector û of the walk's polynomials, and det J.
func (el *Element) Piola(q int) (v Vec, det float64) {
	a, b, c := el.Jacobian(q)
	v, det = a.Scale(el.Field[0][q]).Add(b.Scale(el.Field[1][q])), a.Dot(b.Cross(c))
	if el.Dim == 3 {
		v = v.Add(c.Scale(el.Field[2][q]))
	}
	return v.Scale(1 / det), det
}

// Tangents returns the transpose of J.
func (el *Element) Tangents(q int) geom.Mat {
	a, b, c := el.Jacobian(q)
	return geom.Mat{X: a, Y: b, Z: c}
}
