package mesh

import (
	"fmt"
	"maps"
	"slices"
)

// Regions gives each element its attributes. There are several where groups overlap.
type Regions struct {
	Class   []int32 // of each element
	Classes [][]int // the attributes of each class; the first is the one that figures show
}

// Of returns the first attribute of element e.
func (r Regions) Of(e int) int { return r.Classes[r.Class[e]][0] }

// Names gives the attributes of the named groups.
type Names struct{ Faces, Elements map[string]int }

// A Classifier numbers the sets of attributes that occur.
type Classifier struct {
	Regions
	known map[string]int32
	last  int32
}

// ClassOf returns the class of the elements that have just these attributes.
func (c *Classifier) ClassOf(attributes ...int) int32 {
	if c.known == nil {
		c.known = map[string]int32{}
	} else if slices.Equal(c.Classes[c.last], attributes) {
		return c.last
	}
	own := slices.Clone(attributes)
	key := fmt.Sprint(own)
	class, ok := c.known[key]
	if !ok {
		class = int32(len(c.Classes))
		c.known[key], c.Classes = class, append(c.Classes, own)
	}
	c.last = class
	return class
}

// All returns the attributes in ascending order.
func (r Regions) All() []int {
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(r.Classes...))))
}

// ByClass returns the value that a map by attribute gives to each class, and whether it gives one.
// what names the values.
func (r Regions) ByClass(op, what string, values map[int]float64) (of []float64, given []bool, err error) {
	all := r.All()
	for _, a := range slices.Sorted(maps.Keys(values)) {
		if _, found := slices.BinarySearch(all, a); !found {
			panic(fmt.Sprintf("%s: no region has attribute %d; the mesh has %v", op, a, all))
		}
	}
	of, given = make([]float64, len(r.Classes)), make([]bool, len(r.Classes))
	for class, attributes := range r.Classes {
		first := 0
		for _, a := range attributes {
			switch v, ok := values[a]; {
			case ok && !given[class]:
				of[class], given[class], first = v, true, a
			case ok && v != of[class]:
				return nil, nil, fmt.Errorf("regions %d and %d share elements, but have the %s %g and %g: give only one",
					first, a, what, of[class], v)
			}
		}
	}
	return of, given, nil
}

// nameGroups returns an attribute for each name that has some among those in use. A name that stands
// for several gets a new attribute, and unite is told which it joins.
func nameGroups(names map[string][]int, inUse []int, unite func(union int, parts []int)) map[string]int {
	named, next := map[string]int{}, slices.Max(append([]int{0}, inUse...))
	for _, name := range slices.Sorted(maps.Keys(names)) {
		parts := slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(names[name]))), func(a int) bool {
			_, found := slices.BinarySearch(inUse, a)
			return !found
		})
		switch {
		case len(parts) == 1:
			named[name] = parts[0]
		case len(parts) > 1:
			next++
			named[name] = next
			unite(next, parts)
		}
	}
	return named
}

// name gives names to attributes of the faces and of the elements.
func (m *Mesh) name(faces, elements map[string][]int) {
	m.Names.Faces = nameGroups(faces, slices.Sorted(maps.Keys(m.Labels)), func(union int, parts []int) {
		for _, a := range parts {
			m.Labels[union] = append(m.Labels[union], m.Labels[a]...)
		}
	})
	m.Names.Elements = nameGroups(elements, m.Regions.All(), func(union int, parts []int) {
		for class, attributes := range m.Regions.Classes {
			if slices.ContainsFunc(attributes, func(a int) bool { return slices.Contains(parts, a) }) {
				m.Regions.Classes[class] = append(attributes, union)
			}
		}
	})
}

// Attributes returns, in ascending order, the attributes whose faces all lie inside the mesh, or the others.
func (m *Mesh) Attributes(inner bool) []int {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(m.Labels)), func(a int) bool {
		return inner == slices.ContainsFunc(m.Labels[a], func(side int32) bool { return !m.Inside(side) })
	})
}

// SidesOf returns, in ascending order, the sides that have any of the attributes, or the whole boundary if none is
// given.
func (m *Mesh) SidesOf(op string, attributes []int) []int32 {
	if len(attributes) == 0 {
		return slices.Clone(m.Outer())
	}
	var sides []int32
	for _, a := range attributes {
		if m.Labels[a] == nil {
			panic(fmt.Sprintf("%s: no boundary has attribute %d; the mesh has %v", op, a,
				slices.Sorted(maps.Keys(m.Labels))))
		}
		sides = append(sides, m.Labels[a]...)
	}
	slices.Sort(sides)
	sides = slices.Compact(sides)
	// Two labels may have the two sides of one face inside the mesh.
	return slices.DeleteFunc(slices.Clone(sides), func(side int32) bool {
		_, both := slices.BinarySearch(sides, m.Links[side].Other)
		return both && m.Inside(side) && !m.Owns(side)
	})
}

// Conditioned is [Mesh.SidesOf] for a condition, which no periodic face can have, and one inside the mesh only if
// inner.
func (m *Mesh) Conditioned(op string, attributes []int, inner bool) []int32 {
	sides := m.SidesOf(op, attributes)
	for _, side := range sides {
		if m.Links[side].Glued {
			panic(fmt.Sprintf("%s: boundaries %v include a periodic one, where no condition can be set", op,
				attributes))
		}
		if m.Inside(side) && !inner {
			panic(fmt.Sprintf("%s: boundaries %v include faces inside the mesh, where this condition cannot be set", op,
				attributes))
		}
	}
	return sides
}
