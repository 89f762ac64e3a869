package fem

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/gopherlab/gopherlab/kernels/tensor"
)

// A curved MFEM mesh gives its geometry as a finite element function. Its dofs follow MFEM's
// numbering of edges and faces, which is the order in which the elements first list them.
var (
	mfemEdges = [4][][2]int{
		2: {{0, 1}, {1, 2}, {2, 3}, {3, 0}},
		3: {{0, 1}, {1, 2}, {3, 2}, {0, 3}, {4, 5}, {5, 6}, {7, 6}, {4, 7}, {0, 4}, {1, 5}, {2, 6}, {3, 7}},
	}
	mfemFaces = [4][][4]int{
		3: {{3, 2, 1, 0}, {0, 1, 5, 4}, {1, 2, 6, 5}, {2, 3, 7, 6}, {3, 0, 4, 7}, {4, 5, 6, 7}},
	}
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
	if !s.holds(len(d.regions) * power(max(c.degree-1, 0), d.dim)) {
		s.failf("the file is cut short: the rest of it cannot hold the nodes of %d elements", len(d.regions))
	}
	if !s.ok() {
		return
	}
	d.degree, d.toLobatto = c.degree, c.toLobatto
	d.nodes = make([]int32, len(d.regions)*power(d.degree+1, d.dim))
	count := len(d.nodes)
	if c.continuous {
		numbers := numbering{draft: d, next: vertices}
		numbers.vertices()
		numbers.edges()
		numbers.faces()
		numbers.interiors(name == "cubic" && d.dim == 3)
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
	next int // the first dof that is not yet in use
}

// cornerNode returns the place of a corner, numbered as in the files, among (degree+1)^dim nodes.
func cornerNode(corner, degree int) int {
	c, n := cornerOrder[corner], degree+1
	return degree * (c&1 + n*(c>>1&1+n*(c>>2)))
}

func (nb *numbering) vertex(e, corner int) int32 { return nb.corners[e<<nb.dim+cornerOrder[corner]] }

func (nb *numbering) of(e int) []int32 { return nb.nodes[e*power(nb.degree+1, nb.dim):] }

// step returns the distance between nodes on the way from one corner to another.
func (nb *numbering) step(from, to int) int {
	return (cornerNode(to, nb.degree) - cornerNode(from, nb.degree)) / nb.degree
}

func (nb *numbering) vertices() {
	for e := range nb.regions {
		for corner := range 1 << nb.dim {
			nb.of(e)[cornerNode(corner, nb.degree)] = nb.vertex(e, corner)
		}
	}
}

// edges numbers each edge from its lower vertex to its higher one.
func (nb *numbering) edges() {
	first := map[[2]int32]int{}
	for e := range nb.regions {
		pollEvery(e)
		for _, edge := range mfemEdges[nb.dim] {
			from, to := edge[0], edge[1]
			if nb.vertex(e, from) > nb.vertex(e, to) {
				from, to = to, from
			}
			key := [2]int32{nb.vertex(e, from), nb.vertex(e, to)}
			dof, seen := first[key]
			if !seen {
				dof, first[key] = nb.next, nb.next
				nb.next += nb.degree - 1
			}
			for i := range nb.degree - 1 {
				nb.of(e)[cornerNode(from, nb.degree)+(i+1)*nb.step(from, to)] = int32(dof + i)
			}
		}
	}
}

// faces numbers each face as its first element sees it: from its first vertex towards the second,
// then towards the fourth.
func (nb *numbering) faces() {
	type frame struct {
		dof            int
		origin, second int32
	}
	frames, inner := map[key]frame{}, nb.degree-1
	for e := range nb.regions {
		pollEvery(e)
		for _, corners := range mfemFaces[nb.dim] {
			var f face
			for k, corner := range corners {
				f[k] = nb.vertex(e, corner)
			}
			fr, seen := frames[f.key()]
			if !seen {
				fr = frame{nb.next, f[0], f[1]}
				frames[f.key()] = fr
				nb.next += inner * inner
			}
			k := slices.Index(f[:], fr.origin)
			origin, along, across := corners[k], corners[(k+1)%4], corners[(k+3)%4]
			if nb.vertex(e, along) != fr.second {
				along, across = across, along
			}
			for i := range inner * inner {
				node := cornerNode(origin, nb.degree) + (i%inner+1)*nb.step(origin, along) + (i/inner+1)*nb.step(origin, across)
				nb.of(e)[node] = int32(fr.dof + i)
			}
		}
	}
}

// interiors numbers the inner nodes with x fastest, or else like the corners of a hexahedron.
func (nb *numbering) interiors(likeCorners bool) {
	inner, n := nb.degree-1, nb.degree+1
	for e := range nb.regions {
		for i := range power(inner, nb.dim) {
			if likeCorners {
				i = cornerOrder[i]
			}
			node := 0
			for axis := range nb.dim {
				node += (i/power(inner, axis)%inner + 1) * power(n, axis)
			}
			nb.of(e)[node] = int32(nb.next)
			nb.next++
		}
	}
}
