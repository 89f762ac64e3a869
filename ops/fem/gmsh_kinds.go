package fem

import (
	"fmt"
	"slices"
	"sync"
)

// A gmshKind is an element type.
type gmshKind struct {
	number, dim, degree, nodes int
	places                     []int // of its nodes among (degree+1)^dim, x fastest
}

// gmshKinds returns the points, lines, quadrilaterals and hexahedra by their type numbers.
var gmshKinds = sync.OnceValue(func() map[int]*gmshKind {
	kinds := map[int]*gmshKind{15: {number: 15, nodes: 1}}
	for dim, byDegree := range [][]int{
		1: {1, 8, 26, 27, 28, 62, 63, 64, 65, 66},
		2: {3, 10, 36, 37, 38, 47, 48, 49, 50, 51},
		3: {5, 12, 92, 93, 94, 95, 96, 97, 98},
	} {
		for i, number := range byDegree {
			k := &gmshKind{number: number, dim: dim, degree: i + 1, nodes: power(i+2, dim)}
			if n := i + 2; dim == 2 {
				k.places = gmshQuad(nil, 0, 1, n, k.degree)
			} else if dim == 3 {
				k.places = gmshHex(nil, 0, n, k.degree)
			}
			kinds[number] = k
		}
	}
	kinds[16] = &gmshKind{16, 2, 2, 8, kinds[10].places[:8]}
	kinds[17] = &gmshKind{17, 3, 2, 20, kinds[12].places[:20]}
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
		corners[k] = origin + cornerNode(k, degree, n)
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
