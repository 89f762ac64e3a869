package fem

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync/atomic"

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
	regions     []int     // the attribute of each element
	links       []link
	labelled    map[int][]int32 // the sides that have each boundary attribute
	names       groupNames
	boxes       atomic.Pointer[tree] // made when a point is first looked for
}

// groupNames gives the attributes of a Gmsh file's named groups.
type groupNames struct{ boundaries, regions map[string]int }

// Dim returns 2 or 3.
func (m *Mesh) Dim() int { return m.dim }

// Degree returns the polynomial degree of the geometry: 1 for straight-sided elements.
func (m *Mesh) Degree() int { return m.degree }

// Elements returns the number of elements. They are numbered from 0, in the order of their file.
func (m *Mesh) Elements() int { return len(m.regions) }

// Attribute returns the attribute, or Gmsh physical tag, of element e.
func (m *Mesh) Attribute(e int) int { return m.regions[e] }

// Boundaries returns the attributes of the boundary faces in ascending order.
func (m *Mesh) Boundaries() []int { return slices.Sorted(maps.Keys(m.labelled)) }

// Boundary returns the attribute of the Gmsh physical group of boundary faces with this name.
// It panics, listing the names, if there is none.
func (m *Mesh) Boundary(name string) int { return lookUp("Boundary", m.names.boundaries, name) }

// Regions returns the attributes of the elements in ascending order.
func (m *Mesh) Regions() []int {
	seen := map[int]bool{}
	for e, a := range m.regions {
		if e == 0 || a != m.regions[e-1] {
			seen[a] = true
		}
	}
	return slices.Sorted(maps.Keys(seen))
}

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
	return int(side) / (2 * m.dim), int(side) % (2 * m.dim)
}

// perElement returns the length of one element's part of m.nodes.
func (m *Mesh) perElement() int { return m.dim * power(m.degree+1, m.dim) }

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
		for side, l := range m.links {
			if l.other == outside {
				sides = append(sides, int32(side))
			}
		}
	}
	slices.Sort(sides)
	return slices.Compact(sides)
}

// boxAttributes holds MFEM's attribute for each side of a box, by dimension.
var boxAttributes = [4][]int{2: {4, 2, 1, 3}, 3: {5, 3, 2, 4, 1, 6}}

// Box returns the unit square in nx × ny elements, or the unit cube in nx × ny × nz, x fastest.
// The boundary attributes are MFEM's: in 2D, 1 to 4 for y = 0, x = 1, y = 1 and x = 0; in 3D,
// 1 to 6 for z = 0, y = 0, x = 1, y = 1, x = 0 and z = 1.
func Box(n ...int) *Mesh {
	if len(n) < 2 || len(n) > 3 || !fits(n, MaxElements) {
		panic(fmt.Sprintf("fem.Box: sizes %v, need two or three positive sizes with a product of at most %d", n, MaxElements))
	}
	dim, count := len(n), 1
	for _, along := range n {
		count *= along
	}
	m := &Mesh{dim: dim, degree: 1, regions: slices.Repeat([]int{1}, count), labelled: map[int][]int32{}}
	m.nodes, m.links = make([]float64, 0, count*m.perElement()), make([]link, 0, 2*dim*count)
	for e := range count {
		pollEvery(e)
		stride := 1
		for axis, along := range n {
			i := e / stride % along
			for corner := range 1 << dim {
				m.nodes = append(m.nodes, float64(i+corner>>axis&1)/float64(along))
			}
			for high, step := range [2]int{-1, 1} {
				l := link{other: int32(2*dim*(e+step*stride) + 2*axis + 1 - high)}
				if i+step < 0 || i+step == along {
					a := boxAttributes[dim][2*axis+high]
					l.other, m.labelled[a] = outside, append(m.labelled[a], int32(len(m.links)))
				}
				m.links = append(m.links, l)
			}
			stride *= along
		}
	}
	return m
}

// fits reports whether all sizes are positive and their product is at most limit.
func fits(sizes []int, limit int) bool {
	for _, n := range sizes {
		if n < 1 || n > limit {
			return false
		}
		limit /= n
	}
	return true
}

// Warp returns the mesh moved by f, with elements of the given degree, from 1 to [MaxDegree], that
// interpolate f at their Gauss–Lobatto nodes. If f inverts an element, the error is an [InvertedError].
func (m *Mesh) Warp(degree int, f func(p Vec) Vec) (*Mesh, error) {
	if degree < 1 || degree > MaxDegree {
		panic(fmt.Sprintf("fem.Mesh.Warp: degree %d, need 1 to %d", degree, MaxDegree))
	}
	w := &Mesh{dim: m.dim, degree: degree, regions: m.regions, links: m.links, labelled: m.labelled, names: m.names}
	w.nodes = make([]float64, m.Elements()*w.perElement())
	m.walk(m.cube(lobatto(degree+1)), positions, func(el *element) {
		nodes := w.nodes[el.number*w.perElement():]
		for q := range el.points {
			f(el.position(q)).store(nodes[q:], m.dim, el.points)
		}
	})
	if e := slices.IndexFunc(w.orientations(), func(o orientation) bool { return o != upright }); e >= 0 {
		return nil, fmt.Errorf("fem.Mesh.Warp: %w", &InvertedError{Element: e})
	}
	return w, nil
}

// Refine returns the mesh with each element cut in two along each axis. The geometry stays exactly
// as it is; the children of element e are numbered from e·2^dim, x fastest.
func (m *Mesh) Refine() *Mesh {
	children, n := 1<<m.dim, m.degree+1
	if m.Elements() > MaxElements/children {
		panic(fmt.Sprintf("fem.Mesh.Refine: %d elements, the limit is %d", m.Elements()*children, MaxElements))
	}
	r := &Mesh{dim: m.dim, degree: m.degree, names: m.names, labelled: map[int][]int32{}}
	r.nodes, r.regions = make([]float64, len(m.nodes)*children), make([]int, m.Elements()*children)
	var halves [2][]float64
	for _, x := range lobatto(n) {
		halves[0], halves[1] = append(halves[0], x/2), append(halves[1], (1+x)/2)
	}
	for child := range children {
		g := make(grid, m.dim)
		for axis := range g {
			g[axis] = halves[child>>axis&1]
		}
		m.walk(g, positions|concurrently, func(el *element) {
			e := el.number*children + child
			copy(r.nodes[e*m.perElement():], el.x)
			r.regions[e] = m.regions[el.number]
		})
	}
	r.links = make([]link, len(m.links)*children)
	for side, l := range m.links {
		pollEvery(side)
		for k := range children / 2 {
			own := m.childSide(int32(side), k)
			r.links[own] = l
			if l.other != outside {
				r.links[own].other = m.childSide(l.other, l.turn.apply(k, 2))
			}
			r.links[own^1].other = m.childSide(int32(side^1), k) ^ 1
		}
	}
	for a, sides := range m.labelled {
		for _, side := range sides {
			for k := range children / 2 {
				r.labelled[a] = append(r.labelled[a], m.childSide(side, k))
			}
		}
	}
	return r
}

// childSide returns the side, in the refined mesh, that is part k of a side of m.
func (m *Mesh) childSide(side int32, k int) int32 {
	e, s := m.split(side)
	return int32(2*m.dim*(e<<m.dim+onSide(s, k, 2, 2)) + s)
}

// Integral returns the integral of f over the mesh, by the Gauss–Legendre rule with q1d points per axis.
func (m *Mesh) Integral(f func(p Vec) float64, q1d int) float64 {
	return m.integrate(q1d, positions, func(el *element, q int) float64 { return f(el.position(q)) })
}

// Volume returns the volume of the mesh, or its area in 2D.
func (m *Mesh) Volume() float64 {
	return m.integrate((m.dim*m.degree+1)/2, concurrently, func(*element, int) float64 { return 1 })
}

// Sample is that of a [Field] whose value is the attribute of each element, so that a mesh can be drawn.
func (m *Mesh) Sample(n int) (dim int, points, values []float64) {
	return m.sample(n, 1, 0, func(el *element, _ int) Vec { return Vec{X: float64(m.regions[el.number])} })
}

// pollEvery lets the observer stop a loop whose steps are short.
func pollEvery(step int) {
	if step%(1<<16) == 0 {
		observe.Poll()
	}
}
