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
