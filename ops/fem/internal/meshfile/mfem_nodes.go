package meshfile

import (
	"slices"
	"strconv"
	"strings"

	"github.com/gopherlab/gopherlab/internal/hostmem"
	"github.com/gopherlab/gopherlab/internal/kernels/tensor"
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

// A collection is what the name of an MFEM finite element collection says.
type collection struct {
	degree     int
	continuous bool
	toClosed   func(*ref.Shape) *tensor.Product
}

// parseCollection understands names in lower case such as quadratic, h1_3d_p3, h1@u_2d_p2 and l2_t1_2d_p1.
func parseCollection(name string) (c collection, ok bool) {
	if i := slices.Index([]string{"linear", "quadratic", "cubic"}, name); i >= 0 {
		return collection{i + 1, true, fromNodes(i+1, ref.Even)}, true
	}
	family, suffix, _ := strings.Cut(name, "d_p")
	degree, err := strconv.Atoi(suffix)
	if err != nil || degree < 1 || degree > ref.MaxDegree {
		return c, false
	}
	c = collection{degree: degree, continuous: strings.HasPrefix(name, "h1")}
	switch strings.TrimRight(family, "23") {
	case "h1_", "l2_t1_":
	case "l2_", "l2_t0_":
		c.toClosed = fromNodes(degree, ref.Open)
	case "h1@u_", "l2_t4_":
		c.toClosed = fromNodes(degree, ref.Even)
	case "h1pos_", "l2_t2_":
		c.toClosed = func(s *ref.Shape) *tensor.Product { return s.FromBernstein(degree) }
	default:
		return c, false
	}
	return c, true
}

func readNodes(s *scanner, d *mesh.Draft, vertices int) {
	s.expect("nodes")
	s.expect("FiniteElementSpace")
	s.expect("FiniteElementCollection:")
	written := s.next()
	name := strings.ToLower(string(written))
	c, ok := parseCollection(name)
	if !ok {
		s.failf("nodes of type %.40q are not supported: use H1 or L2 nodes of degree 1 to %d", written, ref.MaxDegree)
	}
	s.expect("VDim:")
	coordinates := s.between(d.Widest.Dim, 3, "VDim")
	s.expect("Ordering:")
	interleaved := s.between(0, 1, "the ordering") == 1
	if !s.holds(d.Elements() * ref.Simplex(d.Widest.Dim).Count(c.degree) / 24) {
		s.failf("the file is cut short: the rest of it cannot hold the nodes of %d elements", d.Elements())
	}
	if !s.ok() {
		return
	}
	d.Degree, d.ToClosed = c.degree, c.toClosed
	nb := numbering{Draft: d, size: d.Widest.Count(d.Degree)}
	d.Nodes = hostmem.Make[int32](d.Elements() * nb.size)
	if c.continuous {
		nb.next = vertices
		if nb.vertices(); d.Degree > 1 {
			nb.edges()
			nb.faces()
		}
	}
	nb.interiors(c.continuous, name == "cubic" && d.Widest == ref.Hexahedron)
	d.Points = readPoints(s, nb.next, coordinates, interleaved)
}

// A numbering fills the nodes of a draft with the dofs of a space.
type numbering struct {
	*mesh.Draft
	size int // the room for the nodes of an element
	next int // the first dof that is not yet in use
}

// vertex takes a corner as files number it.
func (nb *numbering) vertex(e, corner int) int32 {
	return nb.Corners[e*len(nb.Widest.Corners)+nb.Shape(e).Around()[corner]]
}

// steps returns the node at a corner, and the steps from there towards two others.
func (nb *numbering) steps(shape *ref.Shape, from, first, second int) (origin, u, v ref.Node) {
	k := shape.Around()
	return shape.Corner(nb.Degree, k[from]), shape.Step(k[from], k[first]), shape.Step(k[from], k[second])
}

func (nb *numbering) set(e int, shape *ref.Shape, c ref.Node, dof int32) {
	nb.Nodes[e*nb.size+shape.Place(nb.Degree, c)] = dof
}

func (nb *numbering) vertices() {
	for e := range nb.Elements() {
		shape := nb.Shape(e)
		for k := range shape.Corners {
			nb.set(e, shape, shape.Corner(nb.Degree, k), nb.Corners[e*len(nb.Widest.Corners)+k])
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

func edgesOf(shape *ref.Shape) [][2]int {
	if shape.Simplex {
		return mfemEdges[shape.Dim][1]
	}
	return mfemEdges[shape.Dim][0]
}

// edges numbers each edge from its lower vertex to its higher one.
func (nb *numbering) edges() {
	most := len(edgesOf(nb.Widest))
	dofs, _ := nb.number(nb.Elements()*most, nb.Degree-1, func(item int32) mesh.Key {
		e := int(item / int32(most))
		edges := edgesOf(nb.Shape(e))
		edge := edges[min(int(item)-e*most, len(edges)-1)] // a triangle among quadrilaterals repeats its last
		a, b := nb.vertex(e, edge[0]), nb.vertex(e, edge[1])
		return mesh.NewKey(max(a, b), min(a, b), 0, 0)
	})
	mesh.InRuns(nb.Elements(), 1<<10, func(lo, hi int) {
		for e := lo; e < hi; e++ {
			shape := nb.Shape(e)
			for k, edge := range edgesOf(shape) {
				from, to := edge[0], edge[1]
				if nb.vertex(e, from) > nb.vertex(e, to) {
					from, to = to, from
				}
				origin, step, _ := nb.steps(shape, from, to, to)
				for i := range nb.Degree - 1 {
					nb.set(e, shape, origin.Plus(i+1, step), dofs[e*most+k]+int32(i))
				}
			}
		}
	})
}

// faces numbers each face as its first element sees it: from its first vertex towards the second, then towards the
// last.
func (nb *numbering) faces() {
	shape, faces := nb.Widest, mfemFaces[nb.Widest]
	inner := shape.Side.Lattice(innerDegree(shape.Side, nb.Degree))
	if len(faces) == 0 || len(inner) == 0 {
		return
	}
	vertices := func(item int32) mesh.Face {
		f, e := mesh.NewFace(), item/int32(len(faces))
		for k, corner := range faces[int(item)-int(e)*len(faces)] {
			f[k] = nb.vertex(int(e), corner)
		}
		return f
	}
	dofs, firsts := nb.number(nb.Elements()*len(faces), len(inner), func(item int32) mesh.Key {
		return vertices(item).Key()
	})
	mesh.InRuns(len(dofs), 1<<12, func(lo, hi int) {
		for item := lo; item < hi; item++ {
			corners, own, first := faces[item%len(faces)], vertices(int32(item)), vertices(firsts[item])
			k := slices.Index(own[:], first[0])
			along, across := (k+1)%len(corners), (k+len(corners)-1)%len(corners)
			if own[along] != first[1] {
				along, across = across, along
			}
			origin, u, v := nb.steps(shape, corners[k], corners[along], corners[across])
			for i, c := range inner {
				nb.set(item/len(faces), shape, origin.Plus(c[0]+1, u).Plus(c[1]+1, v), dofs[item]+int32(i))
			}
		}
	})
}

// interiors numbers the nodes that belong to one element alone with x fastest, or else like the corners of a
// hexahedron.
func (nb *numbering) interiors(continuous, likeCorners bool) {
	places := map[*ref.Shape][]int{}
	for _, shape := range []*ref.Shape{ref.Cube(nb.Widest.Dim), ref.Simplex(nb.Widest.Dim)} {
		nodes, inset := shape.Lattice(nb.Degree), 0
		if continuous {
			nodes, inset = shape.Lattice(innerDegree(shape, nb.Degree)), 1
		}
		for k := range nodes {
			if likeCorners {
				k = shape.Around()[k]
			}
			places[shape] = append(places[shape],
				shape.Place(nb.Degree, nodes[k].Plus(inset, ref.Node{1, 1, shape.Dim - 2})))
		}
	}
	for e := range nb.Elements() {
		for _, place := range places[nb.Shape(e)] {
			nb.Nodes[e*nb.size+place] = int32(nb.next)
			nb.next++
		}
	}
}
