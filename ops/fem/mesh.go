package fem

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/gopherlab/gopherlab/kernels"
	"github.com/gopherlab/gopherlab/ops/observe"
)

// Limits of a mesh.
const (
	MaxDegree   = 10      // of the geometry
	MaxElements = 1 << 27 // quadrilaterals or hexahedra
)

// A Mesh is a conforming mesh of quadrilaterals or hexahedra, straight or curved, none of them
// inverted. It lives on the host and never changes.
type Mesh struct {
	dim, degree int
	nodes       []float64 // (Gauss–Lobatto node, coordinate, element)
	regions     regions
	links       []link
	labelled    map[int][]int32 // the sides that have each boundary attribute
	names       groupNames
	boxes       atomic.Pointer[locator] // made when a point is first looked for
	outer       atomic.Pointer[[]int32] // the whole boundary, once it has been needed
}

// groupNames gives the attributes of a Gmsh file's named groups.
type groupNames struct{ boundaries, regions map[string]int }

// Dim returns 2 or 3.
func (m *Mesh) Dim() int { return m.dim }

// Degree returns the polynomial degree of the geometry: 1 for straight-sided elements.
func (m *Mesh) Degree() int { return m.degree }

// Elements returns the number of elements. They are numbered from 0, in the order of their file.
func (m *Mesh) Elements() int { return len(m.regions.class) }

// Attribute returns the attribute, or Gmsh physical tag, of element e: its first, if it is in several groups.
func (m *Mesh) Attribute(e int) int { return m.regions.classes[m.regions.class[e]][0] }

// Boundaries returns the attributes of the boundary faces in ascending order.
func (m *Mesh) Boundaries() []int { return m.labels(false) }

// Interfaces returns, in ascending order, the attributes whose faces all lie inside the mesh.
func (m *Mesh) Interfaces() []int { return m.labels(true) }

func (m *Mesh) labels(inner bool) []int {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(m.labelled)), func(a int) bool {
		return inner == slices.ContainsFunc(m.labelled[a], func(side int32) bool { return !m.inside(side) })
	})
}

// Boundary returns the attribute of the Gmsh physical group of boundary faces with this name.
// It panics, listing the names, if there is none.
func (m *Mesh) Boundary(name string) int { return lookUp("Boundary", m.names.boundaries, name) }

// Regions returns the attributes of the elements in ascending order.
func (m *Mesh) Regions() []int { return m.regions.all() }

// Region is [Mesh.Boundary] for a physical group of elements.
func (m *Mesh) Region(name string) int { return lookUp("Region", m.names.regions, name) }

func lookUp(kind string, names map[string]int, name string) int {
	attribute, ok := names[name]
	if !ok {
		panic(fmt.Sprintf("fem.Mesh.%s: no %s is named %q; the names are %q", kind, strings.ToLower(kind), name, slices.Sorted(maps.Keys(names))))
	}
	return attribute
}

// String describes the mesh in one line, with the names of its groups.
func (m *Mesh) String() string {
	s := m.summary() + ", boundaries " + withNames(m.Boundaries(), m.names.boundaries)
	if inner := m.Interfaces(); len(inner) > 0 {
		s += ", interfaces " + withNames(inner, m.names.boundaries)
	}
	if regions := m.Regions(); len(regions) > 1 || len(m.names.regions) > 0 {
		s += ", regions " + withNames(regions, m.names.regions)
	}
	return s
}

func (m *Mesh) summary() string {
	return fmt.Sprintf("%dD mesh of %d elements of degree %d", m.dim, m.Elements(), m.degree)
}

// withNames lists the first attributes, as in [1:inlet 2].
func withNames(attributes []int, names map[string]int) string {
	const most = 12
	labels := map[int]string{}
	for name, a := range names {
		labels[a] = ":" + name
	}
	var words []string
	for _, a := range attributes[:min(most, len(attributes))] {
		words = append(words, fmt.Sprint(a, labels[a]))
	}
	if len(attributes) > most {
		words = append(words, fmt.Sprintf("and %d more", len(attributes)-most))
	}
	return fmt.Sprint(words)
}

func (m *Mesh) split(side int32) (element, s int) {
	if m.dim == 2 { // dividing by constants is several times faster
		return int(side / 4), int(side % 4)
	}
	return int(side / 6), int(side % 6)
}

// perElement returns the length of one element's part of m.nodes.
func (m *Mesh) perElement() int { return m.dim * power(m.degree+1, m.dim) }

// nodesOf returns the nodes of the elements from lo to hi.
func (m *Mesh) nodesOf(lo, hi int) []float64 { return m.nodes[lo*m.perElement() : hi*m.perElement()] }

// newMesh returns a mesh whose elements are still to be filled in.
func newMesh(dim, degree, elements int) *Mesh {
	m := &Mesh{dim: dim, degree: degree, labelled: map[int][]int32{}}
	m.nodes = kernels.UndefinedSlice[float64](elements * m.perElement())
	m.regions, m.links = oneRegion(elements), kernels.HostSlice[link](2*dim*elements)
	return m
}

// sidesOf returns the sides that have any of the attributes, or the whole boundary if none is given.
func (m *Mesh) sidesOf(op string, attributes []int) []int32 {
	var sides []int32
	for _, a := range attributes {
		if m.labelled[a] == nil {
			panic(fmt.Sprintf("%s: no boundary has attribute %d; the mesh has %v", op, a, m.Boundaries()))
		}
		sides = append(sides, m.labelled[a]...)
	}
	if len(attributes) == 0 {
		if m.outer.Load() == nil {
			m.outer.Store(new(m.unlinked()))
		}
		return slices.Clone(*m.outer.Load())
	}
	slices.Sort(sides)
	return slices.Compact(sides)
}

// unlinked returns the sides that have no neighbour so far.
func (m *Mesh) unlinked() []int32 {
	return slices.Concat(kernels.Partials(len(m.links), 1<<16, func(lo, hi int) (outer []int32) {
		for i, l := range m.links[lo:hi] {
			if l.other == outside {
				outer = append(outer, int32(lo+i))
			}
		}
		return outer
	})...)
}

// exterior returns the sides with these attributes, all of which must have no neighbour.
func (m *Mesh) exterior(op string, attributes []int) []int32 {
	sides := m.sidesOf(op, attributes)
	for _, side := range sides {
		if m.inside(side) {
			panic(fmt.Sprintf("%s: boundaries %v include faces inside the mesh, where no condition can be set", op, attributes))
		}
		if m.links[side].other != outside {
			panic(fmt.Sprintf("%s: boundaries %v include a periodic one, where no condition can be set", op, attributes))
		}
	}
	return sides
}

const pollSteps = 1 << 16

// pollEvery lets the observer stop a loop whose steps are short.
func pollEvery(step int) {
	if step%pollSteps == 0 {
		observe.Poll()
	}
}
