package fem

import (
	"math"

	"github.com/gopherlab/gopherlab/kernels/tensor"
)

// at evaluates the scalars of p on element e at one reference point: their values, and then their
// derivatives along each axis.
func (p polynomial) at(results *[4][3]float64, e, scalars int, ref Vec) {
	var values, slopes [3][MaxDegree + 1]float64
	values[2][0] = 1
	for axis, nodes := range p.nodes {
		for i := range nodes {
			values[axis][i], slopes[axis][i] = tensor.Lagrange(nodes, i, *ref.at(axis))
		}
	}
	nx, ny, size := len(p.nodes[0]), len(p.nodes[1]), p.nodes.size()
	for r := range scalars {
		var sum, dx, dy, dz float64
		for k, rest := 0, p.values[(e*scalars+r)*size:][:size]; len(rest) > 0; k++ {
			for j := range ny {
				var value, slope float64
				for i, v := range rest[:nx] {
					value, slope = value+values[0][i]*v, slope+slopes[0][i]*v
				}
				y, z := values[1][j], values[2][k]
				sum, dx, dy, dz = sum+value*y*z, dx+slope*y*z, dy+value*slopes[1][j]*z, dz+value*y*slopes[2][k]
				rest = rest[nx:]
			}
		}
		results[0][r], results[1][r], results[2][r], results[3][r] = sum, dx, dy, dz
	}
}

// A probe is an element with one point, and the memory behind it.
type probe struct {
	element
	geometry [4][3]float64
	parts    [3][4][3]float64
}

func newProbe(dim int) *probe {
	el := &probe{element: element{dim: dim, points: 1}}
	el.x, el.dx = el.geometry[0][:], [3][]float64{el.geometry[1][:], el.geometry[2][:], el.geometry[3][:]}
	return el
}

// find looks for p in element e by Newton's method, kept inside the element. It leaves the geometry at
// the reference point that it returns.
func (el *probe) find(shape polynomial, e int, p Vec) (ref Vec, found bool) {
	ref, el.number = Vec{0.5, 0.5, 0.5}, e
	for range 30 {
		shape.at(&el.geometry, e, el.dim, ref)
		a, b, c := el.jacobian(0)
		miss := p.Sub(el.position(0))
		if miss.Dot(miss) <= 1e-30*a.Dot(a) { // also where a side has shrunk to a point, and J has no inverse
			return ref, true
		}
		step := Vec{miss.Dot(b.Cross(c)), miss.Dot(c.Cross(a)), miss.Dot(a.Cross(b))}.Scale(1 / el.det(0))
		shortest := min(a.Norm(), b.Norm())
		if el.dim == 3 {
			shortest = min(shortest, c.Norm())
		}
		tolerance := 1e-12 + 1e-14*p.Norm()/shortest
		if step.Norm() <= tolerance {
			return ref, true
		}
		next := ref.Add(step)
		next = Vec{min(max(next.X, 0), 1), min(max(next.Y, 0), 1), min(max(next.Z, 0), 1)}
		if moved := next.Sub(ref).Norm(); moved <= tolerance || math.IsNaN(moved) {
			return ref, step.Norm() <= 1e-9 // on the surface, but for rounding
		}
		ref = next
	}
	return ref, false
}

// at returns value at the point p, and whether p is in the mesh.
func (f *field) at(p Vec, value func(el *element, q int) Vec) (v Vec, inside bool) {
	l, el, ref := f.mesh.locator(), newProbe(f.mesh.dim), Vec{}
	p = f.mesh.inPlane(p)
	if !l.search(p, func(e int) bool { ref, inside = el.find(l.shape, e, p); return inside }) {
		return Vec{math.NaN(), math.NaN(), math.NaN()}, false
	}
	for c, part := range f.parts {
		part.at(&el.parts[c], el.number, 1, ref)
		el.field[c] = el.parts[c][0][:]
	}
	return value(&el.element, 0), true
}

// At returns the field at p, and whether p is in the mesh; outside it the value is NaN. On a face
// between elements it is the value of one of them.
func (f *VectorField) At(p Vec) (value Vec, inside bool) { return f.at(p, (*element).physical) }

// At returns the field at p as [VectorField.At] does.
func (f *ScalarField) At(p Vec) (value float64, inside bool) {
	v, inside := f.at(p, f.valueInX)
	return v.X, inside
}
