package meshfile

import (
	"slices"

	"github.com/gopherlab/gopherlab/internal/hostmem"
	"github.com/gopherlab/gopherlab/ops/fem/internal/mesh"
	"github.com/gopherlab/gopherlab/ops/fem/internal/ref"
)

// A curved MFEM mesh gives its geometry as a finite element function. Its dofs follow MFEM's numbering of
// edges and faces, which is the order in which the elements first list them. Corners are numbered as in files.
var (
	mfemEdges = [4][2][][2]int{ // by dimension, of the cube and of the simplex
		2: {{{0, 1}, {1, 2}, {2, 3}, {3, 0}}, {{0, 1}, {1, 2}, {2, 0}}},
		3: {
			{{0, 1}, {1, 2}, {3, 2}, {0, 3}, {4, 5}, {5, 6}, {7, 6}, {4, 7}, {0, 4}, {1, 5}, {2, 6}, {3, 7}},
			{{0, 1}, {0, 2}, {0, 3}, {1, 2}, {1, 3}, {2, 3}},
		},
	}
	mfemFaces = map[*ref.Shape][][]int{
		ref.Tetrahedron: {{1, 2, 3}, {0, 3, 2}, {0, 1, 3}, {0, 2, 1}},
		ref.Hexahedron:  {{3, 2, 1, 0}, {0, 1, 5, 4}, {1, 2, 6, 5}, {2, 3, 7, 6}, {3, 0, 4, 7}, {4, 5, 6, 7}},
	}
)

// A numbering fills the nodes of a draft with the dofs of a space.
type numbering struct {
	*mesh.Draft
	size int // the room for the nodes of an element
	next int // the first dof that is not yet in use
}

// corners returns the vertices of an element in the order of files.
func (nb *numbering) corners(e int) (vertices [8]int32) {
	own := nb.Corners[e*len(nb.Widest.Corners):]
	for i, k := range nb.Shape(e).Around() {
		vertices[i] = own[k]
	}
	return vertices
}

// places returns those of the nodes inside an edge or face, counted from one corner towards one or two others.
func (nb *numbering) places(shape *ref.Shape, inner []ref.Node, from, first, second int) (places []int) {
	k := shape.Around()
	origin, u, v := shape.Corner(nb.Degree, k[from]), shape.Step(k[from], k[first]), shape.Step(k[from], k[second])
	for _, c := range inner {
		places = append(places, shape.Place(nb.Degree, origin.Plus(c[0]+1, u).Plus(c[1]+1, v)))
	}
	return places
}

// set gives the nodes of an element at some places the dofs from first on.
func (nb *numbering) set(e int, places []int, first int32) {
	for i, place := range places {
		nb.Nodes[e*nb.size+place] = first + int32(i)
	}
}

// shapes returns those that the elements may have, by [kindOf].
func (nb *numbering) shapes() [2]*ref.Shape {
	return [2]*ref.Shape{ref.Cube(nb.Widest.Dim), ref.Simplex(nb.Widest.Dim)}
}

func kindOf(shape *ref.Shape) int {
	if shape.Simplex {
		return 1
	}
	return 0
}

func (nb *numbering) vertices() {
	var places [2][]int
	for kind, shape := range nb.shapes() {
		for k := range shape.Corners {
			places[kind] = append(places[kind], shape.Place(nb.Degree, shape.Corner(nb.Degree, k)))
		}
	}
	for e := range nb.Elements() {
		for k, place := range places[kindOf(nb.Shape(e))] {
			nb.Nodes[e*nb.size+place] = nb.Corners[e*len(nb.Widest.Corners)+k]
		}
	}
}

// number gives each of n items the first of so many new dofs, unless an earlier one has its key. It
// returns those dofs, and for each item the first like it.
func (nb *numbering) number(n, each int, keyOf func(item int32) mesh.Key) (dofs, firsts []int32) {
	dofs, firsts = hostmem.Make[int32](n), mesh.Firsts(n, nb.Corners, keyOf)
	for i, first := range firsts {
		if dofs[i] = dofs[first]; int(first) == i {
			dofs[i], nb.next = int32(nb.next), nb.next+each
		}
	}
	return dofs, firsts
}

// edges numbers each edge from its lower vertex to its higher one.
func (nb *numbering) edges() {
	all, inner := mfemEdges[nb.Widest.Dim], ref.Segment.Lattice(nb.Degree-2)
	var places [2][][2][]int // of each edge, forwards and backwards
	for kind, shape := range nb.shapes() {
		for _, edge := range all[kind] {
			a, b := edge[0], edge[1]
			places[kind] = append(places[kind],
				[2][]int{nb.places(shape, inner, a, b, a), nb.places(shape, inner, b, a, b)})
		}
	}
	most := len(all[kindOf(nb.Widest)])
	ends := hostmem.Undefined[[2]int32](nb.Elements() * most)
	for e := range nb.Elements() {
		vertices, edges := nb.corners(e), all[kindOf(nb.Shape(e))]
		for k := range most {
			edge := edges[min(k, len(edges)-1)] // a triangle among quadrilaterals repeats its last
			ends[e*most+k] = [2]int32{vertices[edge[0]], vertices[edge[1]]}
		}
	}
	dofs, _ := nb.number(len(ends), len(inner), func(item int32) mesh.Key {
		a, b := ends[item][0], ends[item][1]
		return mesh.NewKey(max(a, b), min(a, b), 0, 0)
	})
	mesh.InRuns(nb.Elements(), 1<<10, func(lo, hi int) {
		for e := lo; e < hi; e++ {
			for k, ways := range places[kindOf(nb.Shape(e))] {
				if item := e*most + k; ends[item][0] > ends[item][1] {
					nb.set(e, ways[1], dofs[item])
				} else {
					nb.set(e, ways[0], dofs[item])
				}
			}
		}
	})
}

// faces numbers each face as its first element sees it: from its first vertex towards the second, then towards the
// last.
func (nb *numbering) faces() {
	shape, faces := nb.Widest, mfemFaces[nb.Widest]
	inner, n := shape.Side.Lattice(innerDegree(shape.Side, nb.Degree)), len(shape.Side.Corners)
	if len(faces) == 0 || len(inner) == 0 {
		return
	}
	var places [6][4][2][]int // of each face, from each of its corners, forwards and backwards
	for f, corners := range faces {
		for k, from := range corners {
			next, last := corners[(k+1)%n], corners[(k+n-1)%n]
			places[f][k] = [2][]int{nb.places(shape, inner, from, next, last),
				nb.places(shape, inner, from, last, next)}
		}
	}
	all := hostmem.Undefined[mesh.Face](nb.Elements() * len(faces))
	for e := range nb.Elements() {
		vertices := nb.corners(e)
		for f, corners := range faces {
			own := &all[e*len(faces)+f]
			own[3] = -1
			for k, corner := range corners {
				own[k] = vertices[corner]
			}
		}
	}
	dofs, firsts := nb.number(len(all), len(inner), func(item int32) mesh.Key { return all[item].Key() })
	mesh.InRuns(len(dofs), 1<<12, func(lo, hi int) {
		for item := lo; item < hi; item++ {
			own, first := &all[item], &all[firsts[item]]
			k := slices.Index(own[:], first[0])
			if ways := &places[item%len(faces)][k]; own[(k+1)%n] == first[1] {
				nb.set(item/len(faces), ways[0], dofs[item])
			} else {
				nb.set(item/len(faces), ways[1], dofs[item])
			}
		}
	})
}

// interiors numbers the nodes that belong to one element alone with x fastest, or else like the corners of a
// hexahedron.
func (nb *numbering) interiors(continuous, likeCorners bool) {
	var places [2][]int
	for kind, shape := range nb.shapes() {
		nodes, inset := shape.Lattice(nb.Degree), 0
		if continuous {
			nodes, inset = shape.Lattice(innerDegree(shape, nb.Degree)), 1
		}
		for k := range nodes {
			if likeCorners {
				k = shape.Around()[k]
			}
			places[kind] = append(places[kind],
				shape.Place(nb.Degree, nodes[k].Plus(inset, ref.Node{1, 1, shape.Dim - 2})))
		}
	}
	for e := range nb.Elements() {
		own := places[kindOf(nb.Shape(e))]
		nb.set(e, own, int32(nb.next))
		nb.next += len(own)
	}
}
