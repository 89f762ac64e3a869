package fem

import (
	"fmt"
	"math/bits"
	"slices"
	"sync"
)

// A gmshKind is an element type.
type gmshKind struct {
	dim, degree, nodes int
	places             []int // of its nodes among (degree+1)^dim, x fastest
}

// gmshKinds returns the points, lines, quadrilaterals and hexahedra by their type numbers.
var gmshKinds = sync.OnceValue(func() map[int]*gmshKind {
	kinds := map[int]*gmshKind{15: {nodes: 1}}
	for dim, byDegree := range [][]int{
		1: {1, 8, 26, 27, 28, 62, 63, 64, 65, 66},
		2: {3, 10, 36, 37, 38, 47, 48, 49, 50, 51},
		3: {5, 12, 92, 93, 94, 95, 96, 97, 98},
	} {
		for i, number := range byDegree {
			k := &gmshKind{dim: dim, degree: i + 1, nodes: power(i+2, dim)}
			if n := i + 2; dim == 2 {
				k.places = gmshQuad(nil, 0, 1, n, k.degree)
			} else if dim == 3 {
				k.places = gmshHex(nil, 0, n, k.degree)
			}
			kinds[number] = k
		}
	}
	kinds[16] = &gmshKind{2, 2, 8, kinds[10].places[:8]}
	kinds[17] = &gmshKind{3, 2, 20, kinds[12].places[:20]}
	return kinds
})

// refusal says why an element type is not supported.
func refusal(kind int) string {
	for shape, numbers := range map[string][]int{
		"triangle":    {2, 9, 20, 21, 22, 23, 24, 25, 42, 43, 44, 45, 46},
		"tetrahedron": {4, 11, 29, 30, 31, 71, 72, 73, 74, 75},
	} {
		if slices.Contains(numbers, kind) {
			return fmt.Sprintf("is a %s: this is a simplex mesh, and %s (recombine or subdivide it in Gmsh)", shape, onlyTensorElements)
		}
	}
	return fmt.Sprintf("has Gmsh type %d (a prism, a pyramid or an incomplete element above degree 2): %s", kind, onlyTensorElements)
}

// Gmsh lists the nodes of an element as corners, edges, faces, and then an element of degree two
// less inside it.
var (
	gmshEdges = [][2]int{{0, 1}, {0, 3}, {0, 4}, {1, 2}, {1, 5}, {2, 3}, {2, 6}, {3, 7}, {4, 5}, {4, 7}, {5, 6}, {6, 7}}
	gmshFaces = [][4]int{{0, 3, 2, 1}, {0, 1, 5, 4}, {0, 4, 7, 3}, {1, 2, 6, 5}, {2, 3, 7, 6}, {4, 5, 6, 7}}
)

func appendEdge(places []int, from, to, degree int) []int {
	for i := 1; i < degree; i++ {
		places = append(places, from+i*(to-from)/degree)
	}
	return places
}

// gmshQuad appends the places of a quadrilateral's nodes, which lie u and v apart.
func gmshQuad(places []int, origin, u, v, degree int) []int {
	if degree < 1 {
		return append(places, slices.Repeat([]int{origin}, degree+1)...)
	}
	corners := []int{origin, origin + degree*u, origin + degree*(u+v), origin + degree*v}
	places = append(places, corners...)
	for k, from := range corners {
		places = appendEdge(places, from, corners[(k+1)%4], degree)
	}
	return gmshQuad(places, origin+u+v, u, v, degree-2)
}

// gmshHex appends the places of a hexahedron's nodes in a block of n³.
func gmshHex(places []int, origin, n, degree int) []int {
	if degree < 1 {
		return append(places, slices.Repeat([]int{origin}, degree+1)...)
	}
	var corners [8]int
	for k := range corners {
		corners[k] = origin + cornerNode(k, n-1)/(n-1)*degree
	}
	places = append(places, corners[:]...)
	for _, e := range gmshEdges {
		places = appendEdge(places, corners[e[0]], corners[e[1]], degree)
	}
	for _, f := range gmshFaces {
		u, v := (corners[f[1]]-corners[f[0]])/degree, (corners[f[3]]-corners[f[0]])/degree
		places = gmshQuad(places, corners[f[0]]+u+v, u, v, degree-2)
	}
	return gmshHex(places, origin+1+n+n*n, n, degree-2)
}

// attributes returns an element's physical tags, or else the tag of its entity.
func (el *gmshElement) attributes(anyGroups bool) []int {
	if !anyGroups {
		return []int{el.entity}
	}
	tags := slices.Clone(el.groups)
	for i, tag := range tags {
		tags[i] = max(tag, -tag) // a sign only reverses the entity
	}
	return tags
}

func hasGroups(elements []gmshElement) bool {
	return slices.ContainsFunc(elements, func(el gmshElement) bool { return len(el.groups) > 0 })
}

func (g *gmshFile) mesh() (*Mesh, error) {
	d, err := g.draft()
	if err != nil {
		return nil, err
	}
	st, err := d.build()
	if err != nil {
		return nil, err
	}
	faces := g.elements[d.dim-1]
	grouped := hasGroups(faces)
	for _, el := range faces {
		for _, a := range el.attributes(grouped) {
			st.label(g.nodes[el.first:][:1<<(d.dim-1)], a) // Gmsh also saves curves and surfaces that bound nothing
		}
	}
	st.names = groupNames{g.named(d.dim-1, st.Boundaries()), g.named(d.dim, st.Regions())}
	return st.Mesh, g.gluePeriodic(st)
}

// named returns those attributes of one dimension that have a name, by that name.
func (g *gmshFile) named(dim int, attributes []int) map[string]int {
	if !hasGroups(g.elements[dim]) {
		return nil
	}
	names := map[string]int{}
	for _, a := range attributes {
		if name, ok := g.names[entity{dim, a}]; ok {
			names[name] = a
		}
	}
	return names
}

func (g *gmshFile) draft() (*draft, error) {
	d := &draft{dim: 2}
	if len(g.elements[3]) > 0 {
		d.dim = 3
	}
	elements := g.elements[d.dim]
	grouped := hasGroups(elements)
	listed := map[[8]int32]bool{} // version 2.2 repeats an element for each of its groups
	for i, el := range elements {
		pollEvery(i)
		if d.degree = elements[0].kind.degree; el.kind.degree != d.degree {
			return nil, fmt.Errorf("element %d has degree %d and element %d has degree %d: all must have the same",
				elements[0].tag, d.degree, el.tag, el.kind.degree)
		}
		var corners [8]int32
		for k := range 1 << d.dim {
			corners[cornerOrder[k]] = g.nodes[el.first+k]
		}
		if listed[corners] {
			continue
		}
		listed[corners] = true
		d.corners = append(d.corners, corners[:1<<d.dim]...)
		d.regions = append(d.regions, append(el.attributes(grouped), 0)[0])
		d.tags, d.surfaces = append(d.tags, el.tag), append(d.surfaces, el.entity)
		d.nodes = append(d.nodes, make([]int32, power(d.degree+1, d.dim))...)
		nodes := d.nodes[len(d.nodes)-power(d.degree+1, d.dim):]
		for k, place := range el.kind.places {
			nodes[place] = g.nodes[el.first+k]
		}
		if el.kind.nodes < len(nodes) {
			g.completeSerendipity(nodes, d.dim)
		}
	}
	d.points = g.points
	d.toLobatto = lagrange(equispaced(d.degree+1), lobatto(max(d.degree+1, 2)))
	return d, nil
}

// completeSerendipity adds the face and body centres to a quadratic element that has only corners
// and edge midpoints.
func (g *gmshFile) completeSerendipity(nodes []int32, dim int) {
	var middle, high [27]uint // the axes along which each node is in the middle, or at the end
	for place := range nodes {
		for axis := range dim {
			i := uint(place / power(3, axis) % 3)
			middle[place] |= i & 1 << axis
			high[place] |= i >> 1 << axis
		}
	}
	for centre := range nodes {
		free := bits.OnesCount(middle[centre])
		if free < 2 {
			continue
		}
		weights := [2]float64{-0.25, 1 / float64(2*free-2)} // of corners and of midpoints
		var p Vec
		for place, node := range nodes {
			kind := bits.OnesCount(middle[place])
			if kind > 1 || middle[place]&^middle[centre] != 0 || high[place]&^middle[centre] != high[centre] {
				continue
			}
			p = p.Add(g.points[node].Scale(weights[kind]))
		}
		nodes[centre] = int32(len(g.points))
		g.points = append(g.points, p)
	}
}
