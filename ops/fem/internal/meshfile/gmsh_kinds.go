package meshfile

import (
	"fmt"
	"slices"
	"sync"

	"github.com/gopherlab/gopherlab/ops/fem/internal/ref"
)

// A gmshKind is an element type.
type gmshKind struct {
	number, dim, degree, nodes int
	shape                      *ref.Shape // nil for a point
	places                     []int      // of its nodes in the shape's lattice
}

// gmshKinds returns the supported types by their numbers.
var gmshKinds = sync.OnceValue(func() map[int]*gmshKind {
	kinds := map[int]*gmshKind{15: {number: 15, nodes: 1}}
	for shape, byDegree := range map[*ref.Shape][]int{
		ref.Segment:       {1, 8, 26, 27, 28, 62, 63, 64, 65, 66},
		ref.Triangle:      {2, 9, 21, 23, 25, 42, 43, 44, 45, 46},
		ref.Quadrilateral: {3, 10, 36, 37, 38, 47, 48, 49, 50, 51},
		ref.Tetrahedron:   {4, 11, 29, 30, 31, 71, 72, 73, 74, 75},
		ref.Hexahedron:    {5, 12, 92, 93, 94, 95, 96, 97, 98},
	} {
		for i, number := range byDegree {
			k := &gmshKind{number: number, dim: shape.Dim, degree: i + 1, nodes: shape.Count(i + 1), shape: shape}
			for _, c := range gmshNodes(shape, k.degree) {
				k.places = append(k.places, shape.Place(k.degree, c))
			}
			kinds[number] = k
		}
	}
	kinds[16] = &gmshKind{16, 2, 2, 8, ref.Quadrilateral, kinds[10].places[:8]}
	kinds[17] = &gmshKind{17, 3, 2, 20, ref.Hexahedron, kinds[12].places[:20]}
	return kinds
})

// refusal says why an element type is not supported.
func refusal(kind int) string {
	switch {
	case slices.Contains([]int{6, 13, 18, 90, 91}, kind) || kind >= 106 && kind <= 117:
		return "is a prism: " + supported
	case slices.Contains([]int{7, 14, 19}, kind) || kind >= 118 && kind <= 131:
		return "is a pyramid: " + supported
	}
	return fmt.Sprintf("has Gmsh type %d, which is not supported: above degree 2, elements must be complete", kind)
}

// The edges and faces of each shape, by corners as files number them.
var (
	gmshEdges = map[*ref.Shape][][2]int{
		ref.Segment:       {{0, 1}},
		ref.Triangle:      {{0, 1}, {1, 2}, {2, 0}},
		ref.Quadrilateral: {{0, 1}, {1, 2}, {2, 3}, {3, 0}},
		ref.Tetrahedron:   {{0, 1}, {1, 2}, {2, 0}, {3, 0}, {3, 2}, {3, 1}},
		ref.Hexahedron: {{0, 1}, {0, 3}, {0, 4}, {1, 2}, {1, 5}, {2, 3}, {2, 6}, {3, 7}, {4, 5}, {4, 7}, {5, 6},
			{6, 7}},
	}
	gmshFaces = map[*ref.Shape][][]int{
		ref.Tetrahedron: {{0, 2, 1}, {0, 1, 3}, {0, 3, 2}, {3, 1, 2}},
		ref.Hexahedron:  {{0, 3, 2, 1}, {0, 1, 5, 4}, {0, 4, 7, 3}, {1, 2, 6, 5}, {2, 3, 7, 6}, {4, 5, 6, 7}},
	}
)

// innerDegree returns the degree of the lattice that is left inside one of a shape when its surface is taken off.
func innerDegree(shape *ref.Shape, degree int) int {
	if shape.Simplex {
		return degree - shape.Dim - 1
	}
	return degree - 2
}

// gmshNodes lists the nodes of an element in Gmsh's order: the corners, the insides of edges and of faces,
// and then, in the same order, the smaller element inside.
func gmshNodes(shape *ref.Shape, degree int) (nodes []ref.Node) {
	if degree <= 0 {
		return shape.Lattice(degree)
	}
	corner := shape.Around()
	for _, k := range corner {
		nodes = append(nodes, shape.Corner(degree, k))
	}
	for _, e := range gmshEdges[shape] {
		for i := 1; i < degree; i++ {
			nodes = append(nodes, nodes[e[0]].Plus(i, shape.Step(corner[e[0]], corner[e[1]])))
		}
	}
	for _, f := range gmshFaces[shape] {
		u, v := shape.Step(corner[f[0]], corner[f[1]]), shape.Step(corner[f[0]], corner[f[len(f)-1]])
		for _, c := range gmshNodes(shape.Side, innerDegree(shape.Side, degree)) {
			nodes = append(nodes, nodes[f[0]].Plus(c[0]+1, u).Plus(c[1]+1, v))
		}
	}
	if shape.Dim > 1 {
		for _, c := range gmshNodes(shape, innerDegree(shape, degree)) {
			nodes = append(nodes, c.Plus(1, ref.Node{1, 1, shape.Dim - 2}))
		}
	}
	return nodes
}
