package fem

import (
	"cmp"
	"math"
	"slices"
)

// A bounds is a box around one element, or around several.
type bounds struct {
	low, high Vec
	element   int
}

func (b bounds) union(c bounds) bounds {
	b.low = Vec{min(b.low.X, c.low.X), min(b.low.Y, c.low.Y), min(b.low.Z, c.low.Z)}
	b.high = Vec{max(b.high.X, c.high.X), max(b.high.Y, c.high.Y), max(b.high.Z, c.high.Z)}
	return b
}

func (b bounds) holds(p Vec) bool {
	return b.low.X <= p.X && p.X <= b.high.X && b.low.Y <= p.Y && p.Y <= b.high.Y && b.low.Z <= p.Z && p.Z <= b.high.Z
}

// A tree holds the boxes of n elements in 2n-1 entries: the box of all, the tree of one half, and
// the tree of the other.
type tree []bounds

func (m *Mesh) tree() tree {
	if t := m.boxes.Load(); t != nil {
		return *t
	}
	margin := 1e-9
	if m.degree > 1 {
		margin = 0.5 // a curved element bulges between its nodes
	}
	leaves := make([]bounds, m.Elements())
	m.walk(m.cube(lobatto(m.degree+1)), positions|concurrently, func(el *element) {
		b := bounds{el.position(0), el.position(0), el.number}
		for q := range el.points {
			b = b.union(bounds{low: el.position(q), high: el.position(q)})
		}
		pad := b.high.Sub(b.low).Scale(margin)
		leaves[el.number] = bounds{b.low.Sub(pad), b.high.Add(pad), el.number}
	})
	t := make(tree, 0, 2*len(leaves)-1).grow(leaves)
	m.boxes.Store(&t)
	return t
}

func (t tree) grow(leaves []bounds) tree {
	pollEvery(len(t))
	all := leaves[0]
	for _, b := range leaves {
		all = all.union(b)
	}
	if t = append(t, all); len(leaves) == 1 {
		return t
	}
	longest := Vec{Z: 1}
	if size := all.high.Sub(all.low); size.X >= max(size.Y, size.Z) {
		longest = Vec{X: 1}
	} else if size.Y >= size.Z {
		longest = Vec{Y: 1}
	}
	slices.SortFunc(leaves, func(a, b bounds) int { return cmp.Compare(a.low.Dot(longest), b.low.Dot(longest)) })
	return t.grow(leaves[:len(leaves)/2]).grow(leaves[len(leaves)/2:])
}

// search tries the elements whose boxes hold p until one is accepted.
func (t tree) search(p Vec, accept func(element int) bool) bool {
	if !t[0].holds(p) {
		return false
	}
	if len(t) == 1 {
		return accept(t[0].element)
	}
	second := (len(t) + 1) / 4 * 2
	return t[1:second].search(p, accept) || t[second:].search(p, accept)
}

// at returns value at the point p, and whether p is in the mesh.
func (f *field) at(p Vec, value func(el *element, q int) Vec) (v Vec, inside bool) {
	m := f.mesh
	p = m.inPlane(p)
	inside = m.tree().search(p, func(e int) bool {
		// Newton's method, kept inside the element.
		ref := Vec{0.5, 0.5, 0.5}
		for range 30 {
			var step Vec
			var tolerance float64
			m.walkOver([]int{e}, grid{{ref.X}, {ref.Y}, {ref.Z}}[:m.dim], positions|jacobians, func(el *element) {
				a, b, c := el.jacobian(0)
				miss := p.Sub(el.position(0))
				step = Vec{miss.Dot(b.Cross(c)), miss.Dot(c.Cross(a)), miss.Dot(a.Cross(b))}.Scale(1 / el.det(0))
				v, tolerance = value(el, 0), 1e-12+1e-14*p.Norm()/min(a.Norm(), b.Norm(), c.Norm())
			}, f.parts...)
			if step.Norm() <= tolerance {
				return true
			}
			last, next := ref, ref.Add(step)
			ref = Vec{min(max(next.X, 0), 1), min(max(next.Y, 0), 1), min(max(next.Z, 0), 1)}
			if moved := ref.Sub(last).Norm(); moved <= tolerance || math.IsNaN(moved) {
				return step.Norm() <= 1e-9 // on the surface, but for rounding
			}
		}
		return false
	})
	if !inside {
		return Vec{math.NaN(), math.NaN(), math.NaN()}, false
	}
	return v, true
}

// At returns the field at p, and whether p is in the mesh; outside it the value is NaN. On a face
// between elements it is the value of one of them.
func (f *VectorField) At(p Vec) (value Vec, inside bool) { return f.at(p, (*element).physical) }

// At returns the field at p as [VectorField.At] does.
func (f *ScalarField) At(p Vec) (value float64, inside bool) {
	v, inside := f.at(p, f.valueInX)
	return v.X, inside
}
