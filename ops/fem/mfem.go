package fem

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/gopherlab/gopherlab/kernels"
)

// mfemShapes names MFEM's geometry types.
var mfemShapes = []string{"point", "segment", "triangle", "quadrilateral", "tetrahedron", "hexahedron", "prism", "pyramid"}

func readMFEM(s *scanner) (*Mesh, error) {
	s.expect("MFEM")
	switch kind := s.word(); kind {
	case "mesh":
	case "inline":
		return readInline(s)
	default:
		return nil, fmt.Errorf("an MFEM %.20q mesh is not supported: save it as a conforming \"MFEM mesh v1.0\"", strings.ToUpper(kind))
	}
	if version := s.word(); version != "v1.0" && version != "v1.2" && version != "v1.3" {
		s.failf("MFEM mesh version %.20q is not supported: the conforming versions are v1.0, v1.2 and v1.3", version)
	}
	s.expect("dimension")
	d := &draft{dim: s.between(2, 3, "the dimension")}
	s.expect("elements")
	regions, vertices := readCells(s, d.dim, "element")
	skipSets(s, "attribute_sets")
	s.expect("boundary")
	attributes, faces := readCells(s, d.dim-1, "boundary element")
	skipSets(s, "bdr_attribute_sets")
	s.expect("vertices")
	count := s.between(0, math.MaxInt32, "the number of vertices")
	if !s.ok() {
		return nil, s.err
	}
	if err := checkElements(len(regions)); err != nil {
		return nil, err
	}
	if i := slices.IndexFunc(vertices, func(v int32) bool { return int(v) >= count }); i >= 0 {
		return nil, fmt.Errorf("%s uses vertex %d, but there are only %d", elementName(i>>d.dim, 0), vertices[i], count)
	}
	for i := 0; i < len(vertices); i += 4 { // into cornerOrder
		vertices[i+2], vertices[i+3] = vertices[i+3], vertices[i+2]
	}
	d.corners = vertices
	for _, a := range regions {
		d.regions.class = append(d.regions.class, d.regions.classOf(a))
	}
	if s.peek() == "nodes" {
		readNodes(s, d, count)
	} else {
		d.degree, d.nodes, d.toLobatto = 1, d.corners, lagrange(lobatto(2), lobatto(2))
		d.points = readPoints(s, count, s.between(d.dim, 3, "the number of coordinates"), true)
	}
	if w := s.next(); len(w) > 0 && !strings.EqualFold(string(w), "mfem_mesh_end") {
		s.unexpected(w, "the end of a serial mesh")
	}
	if !s.ok() {
		return nil, s.err
	}
	st, err := d.build()
	if err != nil {
		return nil, err
	}
	for i, a := range attributes {
		if n := 1 << (d.dim - 1); !st.label(faces[i*n:][:n], a) {
			return nil, fmt.Errorf("boundary element %d (counting from 0) is not a face of any element", i)
		}
	}
	st.finish(nil, nil)
	return st.Mesh, nil
}

// readCells reads a list of segments, quadrilaterals or hexahedra.
func readCells(s *scanner, dim int, what string) (attributes []int, vertices []int32) {
	n := s.count("the number of " + what + "s")
	if s.holds(n << dim) {
		attributes, vertices = kernels.HostSlice[int](n)[:0], kernels.HostSlice[int32](n << dim)[:0]
	}
	for i := 0; i < n && s.ok(); i++ {
		attributes = append(attributes, s.integer("an attribute"))
		switch shape := s.between(0, len(mfemShapes)-1, "the geometry type"); shape {
		case 2*dim - 1:
		case 2, 4:
			s.failf("%s %d is a %s: this is a simplex mesh, and %s", what, i, mfemShapes[shape], onlyTensorElements)
		default:
			s.failf("%s %d is a %s, not a %s: %s", what, i, mfemShapes[shape], mfemShapes[2*dim-1], onlyTensorElements)
		}
		for range 1 << dim {
			vertices = append(vertices, int32(s.between(0, math.MaxInt32, "a vertex number")))
		}
	}
	return attributes, vertices
}

// skipSets passes over named sets of attributes.
func skipSets(s *scanner, keyword string) {
	if s.peek() != keyword {
		return
	}
	s.next()
	for n := s.count("the number of attribute sets"); n > 0 && s.ok(); n-- {
		s.quoted()
		s.list(nil, "an attribute")
	}
}

// readPoints reads n points, either one after another or one coordinate of all after another.
func readPoints(s *scanner, n, coordinates int, interleaved bool) []Vec {
	if !s.holds(n * coordinates) {
		s.failf("the file is cut short or damaged: the rest of it cannot hold %d points", n)
		return nil
	}
	points := kernels.HostSlice[Vec](n)
	for r := 0; r < coordinates && !interleaved; r++ {
		for i := 0; i < n && s.ok(); i++ {
			*points[i].at(r) = s.coordinate()
		}
	}
	for i := 0; i < n && interleaved && s.ok(); i++ {
		for r := range coordinates {
			*points[i].at(r) = s.coordinate()
		}
	}
	return points
}

// maxInline limits the mesh that a few bytes can ask for.
const maxInline = 1 << 21

// readInline reads the description of a box: lines such as "nx = 4" and "sx = 1.0".
func readInline(s *scanner) (*Mesh, error) {
	s.expect("mesh")
	s.expect("v1.0")
	for i, c := range s.text {
		if c == '=' || c == ';' {
			s.text[i] = ' '
		}
	}
	dim, n, size := 0, make([]int, 3), Vec{}
	for s.peek() != "" {
		switch key := s.word(); key {
		case "nx", "ny", "nz":
			n[key[1]-'x'] = s.integer("a number of elements")
		case "sx", "sy", "sz":
			*size.at(int(key[1] - 'x')) = s.coordinate()
		case "type":
			shape := s.word()
			if dim = map[string]int{"quad": 2, "hex": 3}[shape]; dim == 0 {
				s.failf("the element type is %.20q: %s, no simplex", shape, onlyTensorElements)
			}
		default:
			s.unexpected([]byte(key), "type, nx, ny, nz, sx, sy or sz")
		}
	}
	if dim == 0 || !fits(n[:dim], maxInline) {
		s.failf("an inline mesh needs a type and positive numbers of elements, at most %d in all; it has %v", maxInline, n)
	}
	if lengths := []float64{size.X, size.Y, size.Z}[:dim]; s.ok() && slices.Min(lengths) <= 0 {
		s.failf("an inline mesh needs positive lengths sx, sy and, in 3D, sz; it has %v", lengths)
	}
	if !s.ok() {
		return nil, s.err
	}
	return Box(n[:dim]...).Warp(1, func(p Vec) Vec { return Vec{p.X * size.X, p.Y * size.Y, p.Z * size.Z} })
}
