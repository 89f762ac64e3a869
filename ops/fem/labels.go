package fem

import (
	"fmt"
	"maps"
	"slices"

	"github.com/gopherlab/gopherlab/kernels"
)

// regions gives each element its attributes. There are several where groups overlap.
type regions struct {
	class   []int32 // of each element
	classes [][]int // the attributes of each class; the first is the one that figures show
}

// oneRegion returns n elements with the attribute 1.
func oneRegion(n int) regions { return regions{kernels.HostSlice[int32](n), [][]int{{1}}} }

// A classifier numbers the sets of attributes that occur.
type classifier struct {
	regions
	known map[string]int32
	last  int32
}

// classOf returns the class of the elements that have just these attributes.
func (c *classifier) classOf(attributes ...int) int32 {
	if c.known == nil {
		c.known = map[string]int32{}
	} else if slices.Equal(c.classes[c.last], attributes) {
		return c.last
	}
	own := slices.Clone(attributes)
	key := fmt.Sprint(own)
	class, ok := c.known[key]
	if !ok {
		class = int32(len(c.classes))
		c.known[key], c.classes = class, append(c.classes, own)
	}
	c.last = class
	return class
}

// all returns the attributes in ascending order.
func (r regions) all() []int {
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(r.classes...))))
}

// byClass returns the value that a map by attribute gives to each class, and whether it gives one.
// what names the values.
func (r regions) byClass(op, what string, values map[int]float64) (of []float64, given []bool, err error) {
	all := r.all()
	for _, a := range slices.Sorted(maps.Keys(values)) {
		if _, found := slices.BinarySearch(all, a); !found {
			panic(fmt.Sprintf("%s: no region has attribute %d; the mesh has %v", op, a, all))
		}
	}
	of, given = make([]float64, len(r.classes)), make([]bool, len(r.classes))
	for class, attributes := range r.classes {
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
	m.names.boundaries = nameGroups(faces, slices.Sorted(maps.Keys(m.labelled)), func(union int, parts []int) {
		for _, a := range parts {
			m.labelled[union] = append(m.labelled[union], m.labelled[a]...)
		}
	})
	m.names.regions = nameGroups(elements, m.regions.all(), func(union int, parts []int) {
		for class, attributes := range m.regions.classes {
			if slices.ContainsFunc(attributes, func(a int) bool { return slices.Contains(parts, a) }) {
				m.regions.classes[class] = append(attributes, union)
			}
		}
	})
}
