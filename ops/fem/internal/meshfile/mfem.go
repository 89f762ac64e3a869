package meshfile

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/gopherlab/gopherlab/internal/hostmem"
	"github.com/gopherlab/gopherlab/ops/fem/geom"
	"github.com/gopherlab/gopherlab/ops/fem/internal/mesh"
	"github.com/gopherlab/gopherlab/ops/fem/internal/ref"
)

// MFEM's geometry types.
var (
	mfemNames = [8]string{"point", "segment", "triangle", "quadrilateral", "tetrahedron", "hexahedron", "prism",
		"pyramid"}
	mfemShapes = [8]*ref.Shape{1: ref.Segment, ref.Triangle, ref.Quadrilateral, ref.Tetrahedron, ref.Hexahedron}
)

func readMFEM(s *scanner) (*mesh.Mesh, error) {
	s.expect("MFEM")
	switch kind := s.word(); kind {
	case "mesh":
	case "inline":
		return readInline(s)
	default:
		return nil, fmt.Errorf("an MFEM %.20q mesh is not supported: save it as a conforming \"MFEM mesh v1.0\"",
			strings.ToUpper(kind))
	}
	if version := s.word(); version != "v1.0" && version != "v1.2" && version != "v1.3" {
		s.failf("MFEM mesh version %.20q is not supported: the conforming versions are v1.0, v1.2 and v1.3", version)
	}
	s.expect("dimension")
	dim, d := s.between(2, 3, "the dimension"), &mesh.Draft{Degree: 1}
	s.expect("elements")
	readCells(s, dim, "element", func(left, attribute int, shape *ref.Shape, vertices []int32) {
		if d.Widest == nil {
			d.Corners = hostmem.Make[int32](min(left*len(vertices), s.room()))[:0]
		}
		if err := d.Widen(shape); err != nil {
			s.failf("%v", err)
			return
		}
		d.Add(shape, vertices)
		d.Regions.Class = append(d.Regions.Class, d.Regions.ClassOf(attribute))
	})
	regions := readSets(s, "attribute_sets")
	s.expect("boundary")
	var attributes []int
	var faces [][]int32
	readCells(s, dim-1, "boundary element", func(_, attribute int, _ *ref.Shape, vertices []int32) {
		attributes, faces = append(attributes, attribute), append(faces, slices.Clone(vertices))
	})
	boundaries := readSets(s, "bdr_attribute_sets")
	s.expect("vertices")
	count := s.between(0, math.MaxInt32, "the number of vertices")
	if d.Widest == nil {
		s.failf("the file has no elements")
	}
	if !s.ok() {
		return nil, s.err
	}
	if i := slices.IndexFunc(d.Corners, func(v int32) bool { return int(v) >= count }); i >= 0 {
		return nil, fmt.Errorf("%s uses vertex %d, but there are only %d", mesh.ElementName(i/len(d.Widest.Corners), 0),
			d.Corners[i], count)
	}
	if s.peek() == "nodes" {
		readNodes(s, d, count)
	} else {
		d.Points = readPoints(s, count, s.between(dim, 3, "the number of coordinates"), true)
	}
	if w := s.next(); len(w) > 0 && !strings.EqualFold(string(w), "mfem_mesh_end") {
		s.unexpected(w, "the end of a serial mesh")
	}
	if !s.ok() {
		return nil, s.err
	}
	st, err := d.Build()
	if err != nil {
		return nil, err
	}
	for i, a := range attributes {
		if !st.Label(faces[i], a) {
			return nil, fmt.Errorf("boundary element %d (counting from 0) is not a face of any element", i)
		}
	}
	return st.Finish(boundaries, regions), nil
}

// readCells reads a list of cells of a dimension. It tells use how many are left, this one included.
func readCells(s *scanner, dim int, what string, use func(left, attribute int, shape *ref.Shape, vertices []int32)) {
	var vertices []int32
	for i, n := 0, s.count("the number of "+what+"s"); i < n && s.ok(); i++ {
		attribute, kind := s.integer("an attribute"), s.between(0, len(mfemNames)-1, "the geometry type")
		shape := mfemShapes[kind]
		if shape == nil || shape.Dim != dim {
			s.failf("%s %d is a %s, in a list of dimension %d: %s", what, i, mfemNames[kind], dim, supported)
			return
		}
		vertices = vertices[:0]
		for range shape.Corners {
			vertices = append(vertices, int32(s.between(0, math.MaxInt32, "a vertex number")))
		}
		use(n-i, attribute, shape, vertices)
	}
}

// readSets reads named sets of attributes, if there are any.
func readSets(s *scanner, keyword string) map[string][]int {
	if s.peek() != keyword {
		return nil
	}
	s.next()
	sets := map[string][]int{}
	for n := s.count("the number of attribute sets"); n > 0 && s.ok(); n-- {
		name := s.quoted()
		sets[name] = s.list(sets[name], "an attribute")
	}
	return sets
}

// readPoints reads n points, either one after another or one coordinate of all after another.
func readPoints(s *scanner, n, coordinates int, interleaved bool) []mesh.Vec {
	if !s.holds(n * coordinates) {
		s.failf("the file is cut short or damaged: the rest of it cannot hold %d points", n)
		return nil
	}
	points := hostmem.Make[ref.Point](n)
	for r := 0; r < coordinates && !interleaved; r++ {
		for i := 0; i < n && s.ok(); i++ {
			points[i][r] = s.coordinate()
		}
	}
	for i := 0; i < n && interleaved && s.ok(); i++ {
		for r := range coordinates {
			points[i][r] = s.coordinate()
		}
	}
	return hostmem.Cast[mesh.Vec](points)
}

// maxInline limits the mesh that a few bytes can ask for.
const maxInline = 1 << 21

// readInline reads the description of a box: lines such as "nx = 4" and "sx = 1.0".
func readInline(s *scanner) (*mesh.Mesh, error) {
	s.expect("mesh")
	s.expect("v1.0")
	for i, c := range s.text {
		if c == '=' || c == ';' {
			s.text[i] = ' '
		}
	}
	var shape *ref.Shape
	n, size := make([]int, 3), ref.Point{}
	for s.peek() != "" {
		switch key := s.word(); key {
		case "nx", "ny", "nz":
			n[key[1]-'x'] = s.integer("a number of elements")
		case "sx", "sy", "sz":
			size[key[1]-'x'] = s.coordinate()
		case "type":
			name := s.word()
			shape = map[string]*ref.Shape{"tri": ref.Triangle, "quad": ref.Quadrilateral, "tet": ref.Tetrahedron,
				"hex": ref.Hexahedron}[name]
			if shape == nil {
				s.failf("the element type is %.20q: %s", name, supported)
			}
		default:
			s.unexpected([]byte(key), "type, nx, ny, nz, sx, sy or sz")
		}
	}
	if shape == nil || !mesh.Fits(shape, n[:shape.Dim], maxInline) {
		s.failf("an inline mesh needs a type and positive numbers of elements, at most %d in all; it has %v", maxInline,
			n)
	} else if slices.Min(size[:shape.Dim]) <= 0 {
		s.failf("an inline mesh needs positive lengths sx, sy and, in 3D, sz; it has %v", size[:shape.Dim])
	}
	if !s.ok() {
		return nil, s.err
	}
	return mesh.Box(shape, n[:shape.Dim]).Warp(1, geom.Diag(size[0], size[1], size[2]).Apply)
}
