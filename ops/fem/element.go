package fem

// An element holds what a walk has evaluated at the points of one element.
type element struct {
	number, dim, points int
	x                   []float64    // (point, coordinate)
	dx                  [3][]float64 // the same for the derivative along each axis
	field               [3][]float64 // each reference component of the walk's field
	given               []float64    // (point, entry) of the walk's formula
	zeros               []float64    // the z coordinates in 2D, for a formula
}

// vec returns the vector at point q of values(point, coordinate).
func (el *element) vec(values []float64, q int) Vec {
	v := Vec{X: values[q], Y: values[q+el.points]}
	if el.dim == 3 {
		v.Z = values[q+2*el.points]
	}
	return v
}

func (el *element) position(q int) Vec { return el.vec(el.x, q) }

// coordinates returns those of all points.
func (el *element) coordinates() (x, y, z []float64) {
	n := el.points
	if z = el.zeros; el.dim == 3 {
		z = el.x[2*n:]
	}
	return el.x[:n], el.x[n:][:n], z[:n]
}

// jacobian returns the derivatives of the position along each axis. In 2D the third is the z axis.
func (el *element) jacobian(q int) (a, b, c Vec) {
	u, v, n := el.dx[0], el.dx[1], el.points
	if el.dim == 2 {
		return Vec{X: u[q], Y: u[q+n]}, Vec{X: v[q], Y: v[q+n]}, Vec{Z: 1}
	}
	w := el.dx[2]
	return Vec{u[q], u[q+n], u[q+2*n]}, Vec{v[q], v[q+n], v[q+2*n]}, Vec{w[q], w[q+n], w[q+2*n]}
}

// normal returns the vector whose product with a field is the field's flux across an axis.
func (el *element) normal(q, axis int) Vec {
	a, b, c := el.jacobian(q)
	for range axis {
		a, b, c = b, c, a
	}
	return b.Cross(c)
}

func (el *element) det(q int) float64 {
	a, b, c := el.jacobian(q)
	return a.Dot(b.Cross(c))
}

// piola returns the Piola map of the walk's field at a point, and det J.
func (el *element) piola(q int) (v Vec, det float64) {
	a, b, c := el.jacobian(q)
	v, det = a.Scale(el.field[0][q]).Add(b.Scale(el.field[1][q])), a.Dot(b.Cross(c))
	if el.dim == 3 {
		v = v.Add(c.Scale(el.field[2][q]))
	}
	return v.Scale(1 / det), det
}

func (el *element) physical(q int) Vec {
	v, _ := el.piola(q)
	return v
}

// inPlane returns v without the entry that 2D ignores.
func (m *Mesh) inPlane(v Vec) Vec {
	if m.dim == 2 {
		v.Z = 0
	}
	return v
}
