package mesh

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/gopherlab/gopherlab/internal/kernels/tensor"
	"github.com/gopherlab/gopherlab/ops/fem/geom"
	"github.com/gopherlab/gopherlab/ops/fem/internal/ref"
)

// A Draft is a mesh as a file gives it. Each element has as much room in Corners and Nodes as one of the
// widest shape needs, and a triangle among quadrilaterals has -1 for its fourth corner.
type Draft struct {
	Widest  *ref.Shape
	Degree  int
	Points  []Vec
	Corners []int32 // the vertices of each element, x fastest
	Nodes   []int32 // its places in Points, in the order of its shape's lattice; nil if they are the corners

	// ToClosed returns what takes an element's nodes to the mesh's own. If it is nil, they are the same.
	ToClosed func(*ref.Shape) *tensor.Product

	Regions  Classifier // if it is empty, all have the attribute 1
	Tags     []int      // Gmsh's element numbers, or nil
	Entities []int      // the Gmsh entity of each element, within which most must run the same way; nil if there are none

	strays map[int]bool // the simplices that ran against the others
}

// Elements returns the number of elements.
func (d *Draft) Elements() int { return len(d.Corners) / len(d.Widest.Corners) }

// Shape returns that of element e.
func (d *Draft) Shape(e int) *ref.Shape {
	if d.Widest == ref.Quadrilateral && d.Corners[4*e+3] < 0 {
		return ref.Triangle
	}
	return d.Widest
}

// Add appends an element whose vertices come in the order of a file.
func (d *Draft) Add(shape *ref.Shape, vertices []int32) {
	for _, k := range shape.Around() {
		d.Corners = append(d.Corners, vertices[k])
	}
	if shape != d.Widest {
		d.Corners = append(d.Corners, -1)
	}
}

// Widen makes room for one more shape. It fails for tetrahedra beside hexahedra, which only pyramids could join.
func (d *Draft) Widen(shape *ref.Shape) error {
	switch {
	case d.Widest == nil || d.Widest == shape:
		d.Widest = shape
	case shape.Dim == 3:
		return errors.New("the mesh has both tetrahedra and hexahedra, which is not supported")
	case shape == ref.Quadrilateral:
		triangles := d.Corners
		d.Widest, d.Corners = shape, nil
		for corners := range slices.Chunk(triangles, 3) {
			d.Add(ref.Triangle, corners)
		}
	}
	return nil
}

func (d *Draft) tag(e int) int {
	if d.Tags == nil {
		return 0
	}
	return d.Tags[e]
}

func (d *Draft) nodesOf(e int, shape *ref.Shape) []int32 {
	if d.Nodes == nil {
		return d.Corners[e*len(d.Widest.Corners):][:len(shape.Corners)]
	}
	return d.Nodes[e*d.Widest.Count(d.Degree):][:shape.Count(d.Degree)]
}

// Build checks the elements and links them.
func (d *Draft) Build() (*Stitcher, error) {
	if d.Widest == nil || d.Elements() == 0 || d.Elements() > MaxElements {
		return nil, fmt.Errorf("a mesh needs 1 to %d elements", MaxElements)
	}
	if d.Widest.Dim == 2 && !d.planar() {
		return nil, errors.New("the elements do not lie in a plane of constant z: surface meshes are not supported " +
			"(if this is the boundary of a Gmsh volume, put the volume in a physical group too)")
	}
	m := d.mesh()
	orientations := m.orientations()
	if d.turnOver(orientations) {
		m = d.mesh()
		orientations = m.orientations()
	}
	if e := slices.IndexFunc(orientations, func(o orientation) bool { return o != upright }); e >= 0 {
		err := &geom.InvertedError{Element: e, Tag: d.tag(e)}
		if d.Degree > 1 && d.Tags != nil {
			return nil, fmt.Errorf("%w; in Gmsh, set Mesh.HighOrderOptimize = 2 or make the mesh finer", err)
		}
		return nil, err
	}
	m.given = used(d.Corners)
	st := &Stitcher{Mesh: m, draft: d}
	return st, st.stitch()
}

func (d *Draft) planar() bool {
	first, extent, height := d.Points[d.nodesOf(0, d.Shape(0))[0]], 0.0, 0.0
	if !slices.ContainsFunc(d.Points, func(p Vec) bool { return p.Z != first.Z }) {
		return true
	}
	for e := range d.Elements() { // points that no element uses may lie anywhere
		for _, n := range d.nodesOf(e, d.Shape(e)) {
			p := d.Points[n].Sub(first)
			extent, height = max(extent, math.Abs(p.X), math.Abs(p.Y)), max(height, math.Abs(p.Z))
		}
	}
	return height <= 1e-10*extent
}

func (d *Draft) mesh() *Mesh {
	var simplex func(e int) bool
	if d.Widest == ref.Quadrilateral && slices.Contains(d.Corners, -1) {
		simplex = func(e int) bool { return d.Shape(e).Simplex }
	}
	m := newMesh(d.Widest, d.Degree, d.Elements(), simplex)
	if d.Regions.Class != nil {
		m.Regions = d.Regions.Regions
	}
	for _, b := range m.Blocks {
		var toClosed *tensor.Product
		if d.ToClosed != nil {
			toClosed = d.ToClosed(b.Shape)
		}
		b.InChunks(b.Len(), func(lo, hi int) {
			for i := lo; i < hi; i++ {
				coords := b.CoordsOf(i, i+1)
				for k, point := range d.nodesOf(b.Member(i), b.Shape) {
					Store(d.Points[point], coords[k:], b.Dim, b.Len())
				}
			}
			if toClosed != nil {
				toClosed.Apply(b.CoordsOf(lo, hi), b.CoordsOf(lo, hi))
			}
		})
	}
	return m
}

// turnOver mirrors the 2D entities whose normal points down, in which most elements run clockwise, and
// any simplex that is inside out: many programs list their corners in any order, and a true tangle still
// shows as an overlap. It reports whether it changed anything.
func (d *Draft) turnOver(orientations []orientation) (turned bool) {
	if !slices.Contains(orientations, mirrored) {
		return false
	}
	entity := func(e int) int {
		if d.Entities == nil {
			return 0
		}
		return d.Entities[e]
	}
	clockwise := map[int]int{}
	for e, o := range orientations {
		if o == mirrored {
			clockwise[entity(e)]++
		} else {
			clockwise[entity(e)]--
		}
	}
	d.strays = map[int]bool{}
	mirrors := map[*ref.Shape][]int{}
	for e, o := range orientations {
		shape, mostly := d.Shape(e), clockwise[entity(e)] > 0
		if shape.Simplex && mostly != (o == mirrored) {
			d.strays[e] = true
		}
		if shape.Simplex && o != mirrored || !shape.Simplex && (!mostly || shape.Dim == 3 || d.Entities == nil) {
			continue
		}
		if mirrors[shape] == nil {
			mirrors[shape] = shape.Mirror(d.Degree)
		}
		turned = true
		corners := d.Corners[e*len(d.Widest.Corners):]
		corners[1], corners[2] = corners[2], corners[1]
		for i, nodes := 0, d.nodesOf(e, shape); d.Nodes != nil && i < len(nodes); i++ {
			if j := mirrors[shape][i]; i < j {
				nodes[i], nodes[j] = nodes[j], nodes[i]
			}
		}
	}
	return turned
}
