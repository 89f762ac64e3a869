package mesh

import (
	"maps"
	"slices"

	"github.com/gopherlab/gopherlab/ops/fem/internal/ref"
)

// renamed returns the names of the attributes that are still in use, and one more.
func renamed(names map[string]int, name string, attribute int, inUse func(a int) bool) map[string]int {
	all := map[string]int{}
	maps.Copy(all, names)
	maps.DeleteFunc(all, func(_ string, a int) bool { return !inUse(a) })
	all[name] = attribute
	return all
}

// attributeFor returns the attribute that has a name already, or else one above all.
func attributeFor(name string, names map[string]int, inUse []int) int {
	if a, ok := names[name]; ok {
		return a
	}
	return slices.Max(append(inUse, 0)) + 1
}

// middle returns the mean of some corners of element e.
func (m *Mesh) middle(e int, corners []int) Vec {
	var points [8]ref.Point
	for i, k := range corners {
		points[i] = ref.PointOf(m.Corner(e, k))
	}
	return ref.Mean(points[:len(corners)]).Vec()
}

// WithBoundary moves the outer sides whose middle is chosen into the group of a name. It returns nil if there are none.
func (m *Mesh) WithBoundary(name string, chosen func(p Vec) bool) *Mesh {
	var sides []int32
	for i, side := range m.Outer() {
		PollEvery(i * 64)
		if e, s := m.Split(side); chosen(m.middle(e, m.Shape(e).Sides[s])) {
			sides = append(sides, side)
		}
	}
	if sides == nil {
		return nil
	}
	c, attribute := m.Copy(), attributeFor(name, m.Names.Faces, slices.Collect(maps.Keys(m.Labels)))
	c.Labels = map[int][]int32{}
	for a, all := range m.Labels {
		left := slices.DeleteFunc(slices.Clone(all),
			func(side int32) bool { _, moved := slices.BinarySearch(sides, side); return moved })
		if len(left) > 0 {
			c.Labels[a] = left
		}
	}
	c.Labels[attribute] = append(c.Labels[attribute], sides...)
	c.Names.Faces = renamed(m.Names.Faces, name, attribute, func(a int) bool { return c.Labels[a] != nil })
	return c
}

// WithRegion is [Mesh.WithBoundary] for elements.
func (m *Mesh) WithRegion(name string, chosen func(p Vec) bool) *Mesh {
	c, attribute, found := m.Copy(), attributeFor(name, m.Names.Elements, m.Regions.All()), false
	var regions Classifier
	for e, class := range m.Regions.Class {
		PollEvery(e * 64)
		attributes := m.Regions.Classes[class]
		if chosen(m.middle(e, m.Shape(e).Around())) {
			attributes, found = []int{attribute}, true
		}
		regions.Class = append(regions.Class, regions.ClassOf(attributes...))
	}
	if !found {
		return nil
	}
	all := regions.All()
	c.Regions = regions.Regions
	c.Names.Elements = renamed(m.Names.Elements, name, attribute, func(a int) bool { return slices.Contains(all, a) })
	return c
}
