package darcy

import (
	"errors"
	"fmt"
	"math"

	"github.com/gopherlab/gopherlab/ops/fem/geom"
	"github.com/gopherlab/gopherlab/ops/fem/internal/mesh"
)

// A permeability evaluates the k of a problem, and keeps its extremes and the first value that is not allowed.
type permeability struct {
	Problem
	mesh        *mesh.Mesh
	constants   []float64 // of each class of regions
	given       []bool    // whether it has one
	least, most float64
	err         error
}

func newPermeability(m *mesh.Mesh, d Problem) (k *permeability, err error) {
	for _, n := range []int{len(d.ElementPermeabilities), len(d.ElementTensors)} {
		if n != 0 && n != m.Elements() {
			panic(fmt.Sprintf("%s: %d permeabilities for %d elements", op, n, m.Elements()))
		}
	}
	if d.Permeability != nil && len(d.ElementPermeabilities) > 0 || d.Tensor != nil && len(d.ElementTensors) > 0 {
		return nil, errors.New("the permeability is given both by a function and for each element")
	}
	k = &permeability{Problem: d, mesh: m, least: math.Inf(1)}
	if k.uniform() {
		k.least, k.most = 1, 1
	}
	k.constants, k.given, err = m.Regions.ByClass(op, "permeabilities", d.Permeabilities)
	return k, err
}

func (k *permeability) anisotropic() bool { return k.Tensor != nil || len(k.ElementTensors) > 0 }

func (k *permeability) uniform() bool {
	return k.Permeability == nil && len(k.Permeabilities)+len(k.ElementPermeabilities) == 0 && !k.anisotropic()
}

// resistance returns the formula of 1/k, or of the nine entries of its inverse. It is the zero one if k is 1.
func (k *permeability) resistance() mesh.Formula {
	switch {
	case k.uniform():
		return mesh.Formula{}
	case k.anisotropic():
		return mesh.Formula{Width: 9, Eval: k.inverseTensors}
	}
	return mesh.Formula{Width: 1, Eval: k.inverses}
}

// scalars sets values to the scalar k at the points.
func (k *permeability) scalars(values []float64, el *mesh.Element) {
	class, value, constant := k.mesh.Regions.Class[el.Number], 1.0, true
	switch {
	case k.given[class]:
		value = k.constants[class]
	case len(k.ElementPermeabilities) > 0:
		value = k.ElementPermeabilities[el.Number]
	default:
		constant = k.Permeability == nil
	}
	for q := range values {
		if !constant {
			value = k.Permeability(el.Position(q))
		}
		if values[q] = value; k.err == nil && !(value > 0 && value <= math.MaxFloat64) {
			k.err = fmt.Errorf("the permeability is %g at %v: it must be positive and finite", value, el.Position(q))
		}
	}
}

func (k *permeability) inverses(values []float64, el *mesh.Element) {
	k.scalars(values, el)
	for q, value := range values {
		if values[q] = 1 / value; value < k.least || value > k.most {
			k.least, k.most = min(k.least, value), max(k.most, value)
		}
	}
}

func (k *permeability) inverseTensors(values []float64, el *mesh.Element) {
	k.scalars(values[:el.Points], el)
	for q := range el.Points {
		var t geom.Mat
		if k.Tensor != nil {
			t = k.Tensor(el.Position(q))
		} else {
			t = k.ElementTensors[el.Number]
		}
		if el.Dim == 2 { // any z of the same size will do
			t.X.Z, t.Y.Z, t.Z = 0, 0, Vec{Z: t.X.X}
		}
		size := t.Trace() // which is taken out, so that the determinant neither overflows nor underflows
		unit := t.Scale(1 / size)
		skew, cofactors := unit.Add(unit.T().Scale(-1)), unit.Cofactors()
		if k.err == nil && !(t.X.X > 0 && size > 0 && cofactors.Z.Z > 0 && unit.Det() > 0 && skew.Dot(skew) < 1e-20) {
			k.err = fmt.Errorf("the permeability is %v at %v: it must be symmetric, positive definite and finite", t,
				el.Position(q))
		}
		size *= values[q]
		inverse := cofactors.Scale(1 / (unit.Det() * size))
		k.least, k.most = min(k.least, 1/inverse.Trace()), max(k.most, size)
		for r, row := range [3]Vec{inverse.X, inverse.Y, inverse.Z} {
			mesh.Store(row, values[3*r*el.Points+q:], 3, el.Points)
		}
	}
}

// resistanceAt returns the inverse of k at a point of a walk with a formula of this width.
func resistanceAt(el *mesh.Element, q, width int) geom.Mat {
	switch n := el.Points; width {
	case 0:
		return geom.Diag(1, 1, 1)
	case 1:
		return geom.Diag(el.Given[q], el.Given[q], el.Given[q])
	default:
		return geom.Mat{X: mesh.Load(el.Given[q:], 3, n), Y: mesh.Load(el.Given[3*n+q:], 3, n),
			Z: mesh.Load(el.Given[6*n+q:], 3, n)}
	}
}
