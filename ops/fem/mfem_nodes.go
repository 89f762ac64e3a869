package fem

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/gopherlab/gopherlab/kernels"
	"github.com/gopherlab/gopherlab/kernels/tensor"
)

// A curved MFEM mesh gives its geometry as a finite element function. Its dofs follow MFEM's
// numbering of edges and faces, which is the order in which the elements first list them.
var (
	mfemEdges = [4][][2]int{
		2: {{0, 1}, {1, 2}, {2, 3}, {3, 0}},
		3: {{0, 1}, {1, 2}, {3, 2}, {0, 3}, {4, 5}, {5, 6}, {7, 6}, {4, 7}, {0, 4}, {1, 5}, {2, 6}, {3, 7}},
	}
	mfemFaces = [6][4]int{{3, 2, 1, 0}, {0, 1, 5, 4}, {1, 2, 6, 5}, {2, 3, 7, 6}, {3, 0, 4, 7}, {4, 5, 6, 7}}
)

// A collection is what the name of an MFEM finite element collection says.
type collection struct {
	degree     int
	continuous bool
	toLobatto  tensor.Table
}

// parseCollection understands names in lower case such as quadratic, h1_3d_p3, h1@u_2d_p2 and l2_t1_2d_p1.
func parseCollection(name string) (c collection, ok bool) {
	if i := slices.Index([]string{"linear", "quadratic", "cubic"}, name); i >= 0 {
		return collection{i + 1, true, lagrange(equispaced(i+2), lobatto(i+2))}, true
	}
	family, suffix, _ := strings.Cut(name, "d_p")
	degree, err := strconv.Atoi(suffix)
	if err != nil || degree < 1 || degree > MaxDegree {
		return c, false
	}
	n := degree + 1
	c = collection{degree: degree, continuous: strings.HasPrefix(name, "h1")}
	switch strings.TrimRight(family, "23") {
	case "h1_", "l2_t1_":
		c.toLobatto = lagrange(lobatto(n), lobatto(n))
	case "l2_", "l2_t0_":
		c.toLobatto = lagrange(legendre(n), lobatto(n))
	case "h1@u_", "l2_t4_":
		c.toLobatto = lagrange(equispaced(n), lobatto(n))
	case "h1pos_", "l2_t2_":
		c.toLobatto = bernstein(degree, lobatto(n))
	default:
		return c, false
	}
	return c, true
}

func bernstein(degree int, points []float64) tensor.Table {
	t := tensor.Table{Points: len(points), Nodes: degree + 1}
	binomial := 1.0
	for i := range t.Nodes {
		for _, x := range points {
			t.Values = append(t.Values, binomial*math.Pow(x, float64(i))*math.Pow(1-x, float64(degree-i)))
		}
		binomial *= float64(degree-i) / float64(i+1)
	}
	return t
}

func readNodes(s *scanner, d *draft, vertices int) {
	s.expect("nodes")
	s.expect("FiniteElementSpace")
	s.expect("FiniteElementCollection:")
	written := s.next()
	name := strings.ToLower(string(written))
	c, ok := parseCollection(name)
	if !ok {
		s.failf("nodes of type %.40q are not supported: use H1 or L2 nodes of degree 1 to %d", written, MaxDegree)
	}
	s.expect("VDim:")
	coordinates := s.between(d.dim, 3, "VDim")
	s.expect("Ordering:")
	interleaved := s.between(0, 1, "the ordering") == 1
	if !s.holds(len(d.regions.class) * power(max(c.degree-1, 0), d.dim)) {
		s.failf("the file is cut short: the rest of it cannot hold the nodes of %d elements", len(d.regions.class))
	}
	if !s.ok() {
		return
	}
	d.degree, d.toLobatto = c.degree, c.toLobatto
	d.nodes = kernels.HostSlice[int32](len(d.regions.class) * power(d.degree+1, d.dim))
	count := len(d.nodes)
	if c.continuous {
		numbers := numbering{draft: d, size: power(d.degree+1, d.dim), next: vertices}
		if numbers.vertices(); d.degree > 1 {
			numbers.edges()
			numbers.faces()
			numbers.interiors(name == "cubic" && d.dim == 3)
		}
		count = numbers.next
	} else {
		for i := range d.nodes {
			d.nodes[i] = int32(i)
		}
	}
	d.points = readPoints(s, count, coordinates, interleaved)
}

// A numbering fills the nodes of a draft with the dofs of a continuous space.
type numbering struct {
	*draft
	size int // the nodes of an element
	next int // the first dof that is not yet in use
}

// cornerNode returns the place of a corner, numbered as in the files, of a cube of this width in a
// block with n nodes per axis.
func cornerNode(corner, width, n int) int {
	c := cornerOrder[corner]
	return width * (c&1 + n*(c>>1&1+n*(c>>2)))
}

func (nb *numbering) corner(corner int) int { return cornerNode(corner, nb.degree, nb.degree+1) }

func (nb *numbering) vertex(e, corner int) int32 { return nb.corners[e<<nb.dim+cornerOrder[corner]] }

func (nb *numbering) of(e int) []int32 { return nb.nodes[e*nb.size:] }

// step returns the distance between nodes on the way from one corner to another.
func (nb *numbering) step(from, to int) int {
	return cornerNode(to, 1, nb.degree+1) - cornerNode(from, 1, nb.degree+1)
}

func (nb *numbering) vertices() {
	for e := range nb.regions.class {
		for corner := range 1 << nb.dim {
			nb.of(e)[nb.corner(corner)] = nb.vertex(e, corner)
		}
	}
}

// number gives each of n items the first of so many new dofs, unless an earlier one has its key. It
// returns those dofs, and for each item the first like it.
func (nb *numbering) number(n, each int, keyOf func(item int32) key) (dofs, firsts []int32) {
	x := newIndex(n, nb.corners, keyOf)
	dofs = x.order // which has served its purpose
	for i, first := range x.firsts {
		if dofs[i] = dofs[first]; int(first) == i {
			dofs[i], nb.next = int32(nb.next), nb.next+each
		}
	}
	return dofs, x.firsts
}

// edges numbers each edge from its lower vertex to its higher one.
func (nb *numbering) edges() {
	edges := mfemEdges[nb.dim]
	dofs, _ := nb.number(len(nb.regions.class)*len(edges), nb.degree-1, func(item int32) key {
		e, edge := item/int32(len(edges)), edges[item%int32(len(edges))]
		a, b := nb.vertex(int(e), edge[0]), nb.vertex(int(e), edge[1])
		return newKey(max(a, b), min(a, b), 0, 0)
	})
	inRuns(len(nb.regions.class), 1<<10, func(lo, hi int) {
		for e := lo; e < hi; e++ {
			for k, edge := range edges {
				from, to := edge[0], edge[1]
				if nb.vertex(e, from) > nb.vertex(e, to) {
					from, to = to, from
				}
				for i := range nb.degree - 1 {
					nb.of(e)[nb.corner(from)+(i+1)*nb.step(from, to)] = dofs[e*len(edges)+k] + int32(i)
				}
			}
		}
	})
}

// face returns the vertices of a face, numbered as 6·element + face, in the order of mfemFaces.
func (nb *numbering) face(f *face, item int32) *face {
	for k, corner := range &mfemFaces[item%6] {
		f[k] = nb.vertex(int(item/6), corner)
	}
	return f
}

// faces numbers each face of a hexahedron as its first element sees it: from its first vertex towards
// the second, then towards the fourth.
func (nb *numbering) faces() {
	if nb.dim == 2 {
		return
	}
	inner := nb.degree - 1
	dofs, firsts := nb.number(6*len(nb.regions.class), inner*inner, func(item int32) key { return nb.face(new(face), item).key() })
	inRuns(len(dofs), 1<<12, func(lo, hi int) {
		for item := lo; item < hi; item++ {
			e, corners, first := item/6, &mfemFaces[item%6], nb.face(new(face), firsts[item])
			k := slices.Index(nb.face(new(face), int32(item))[:], first[0])
			origin, along, across := corners[k], corners[(k+1)%4], corners[(k+3)%4]
			if nb.vertex(e, along) != first[1] {
				along, across = across, along
			}
			for j := range inner {
				for i := range inner {
					nb.of(e)[nb.corner(origin)+(i+1)*nb.step(origin, along)+(j+1)*nb.step(origin, across)] = dofs[item] + int32(i+inner*j)
				}
			}
		}
	})
}

// interiors numbers the inner nodes with x fastest, or else like the corners of a hexahedron.
func (nb *numbering) interiors(likeCorners bool) {
	inner := nb.degree - 1
	places := make([]int, power(inner, nb.dim))
	for k := range places {
		i := k
		if likeCorners {
			i = cornerOrder[k]
		}
		for axis := range nb.dim {
			places[k] += (i/power(inner, axis)%inner + 1) * power(nb.degree+1, axis)
		}
	}
	for e := range nb.regions.class {
		for _, place := range places {
			nb.of(e)[place] = int32(nb.next)
			nb.next++
		}
	}
}
