package fem

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"os"
	"slices"
	"strings"

	"github.com/gopherlab/gopherlab/kernels"
	"github.com/gopherlab/gopherlab/kernels/tensor"
	"github.com/gopherlab/gopherlab/ops/observe"
)

// maxFile limits the bytes of a mesh file, and with them its nodes to what an int32 counts.
const maxFile = 1 << 32

// ReadMesh reads a mesh of quadrilaterals or hexahedra, straight or curved, from an MFEM file or
// a Gmsh ASCII file of version 2.2 or 4.1. The contents decide which, not the name. An inverted
// element gives an [InvertedError].
func ReadMesh(path string) (*Mesh, error) {
	if info, err := os.Stat(path); err == nil && info.Size() > maxFile {
		return nil, fmt.Errorf("fem.ReadMesh: %s has %d bytes, the limit is %d", path, info.Size(), int64(maxFile))
	}
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, fmt.Errorf("fem.ReadMesh: %w", err)
	}
	observe.Opened(path)
	m, err := parseMesh(text)
	if err != nil {
		return nil, fmt.Errorf("fem.ReadMesh: %s: %w", path, err)
	}
	return m, nil
}

func parseMesh(text []byte) (*Mesh, error) {
	s := &scanner{text: bytes.TrimPrefix(text, []byte("\ufeff"))}
	switch first := s.peek(); {
	case first == "mfem":
		return readMFEM(s)
	case strings.HasPrefix(first, "$"):
		return readGmsh(s)
	case first == "":
		return nil, errors.New("the file is empty")
	default:
		return nil, fmt.Errorf(`not a mesh: expected uncompressed UTF-8 text that starts with "MFEM mesh" or "$MeshFormat", found %.20q`, first)
	}
}

const onlyTensorElements = "only quadrilaterals and hexahedra are supported"

// cornerOrder gives the place, x fastest, of each corner as both formats list them, and the reverse.
var cornerOrder = [8]int{0, 1, 3, 2, 4, 5, 7, 6}

// A draft is a mesh as a file gives it.
type draft struct {
	dim, degree int
	points      []Vec
	nodes       []int32      // of each element, x fastest, in points
	toLobatto   tensor.Table // from the file's basis to the mesh's
	corners     []int32      // the vertices of each element, x fastest
	regions     classifier
	tags        []int // Gmsh's element numbers
	surfaces    []int // the Gmsh entity of each element
}

func checkElements(n int) error {
	if n == 0 || n > MaxElements {
		return fmt.Errorf("the file has %d quadrilaterals or hexahedra, need 1 to %d", n, MaxElements)
	}
	return nil
}

// build checks the elements and links them.
func (d *draft) build() (*stitcher, error) {
	if d.dim == 2 && !d.planar() {
		return nil, errors.New("the quadrilaterals do not lie in a plane of constant z: surface meshes are not supported " +
			"(if this is the boundary of a Gmsh volume, put the volume in a physical group too)")
	}
	tag := func(e int) int {
		if d.tags == nil {
			return 0
		}
		return d.tags[e]
	}
	m := d.mesh()
	orientations := m.orientations()
	if d.dim == 2 && d.turnOver(orientations) {
		m = d.mesh()
		orientations = m.orientations()
	}
	if e := slices.IndexFunc(orientations, func(o orientation) bool { return o != upright }); e >= 0 {
		return nil, &InvertedError{e, tag(e)}
	}
	st := &stitcher{Mesh: m, corners: d.corners, nameOf: func(e int) string { return elementName(e, tag(e)) }}
	return st, st.stitch()
}

func (d *draft) planar() bool {
	first, extent, height := d.points[d.nodes[0]], 0.0, 0.0
	for _, n := range d.nodes {
		if p := d.points[n].Sub(first); p.Z != 0 {
			height = max(height, math.Abs(p.Z))
		}
	}
	for i := 0; i < len(d.nodes) && height > 1e-10*extent; i++ {
		p := d.points[d.nodes[i]].Sub(first)
		extent = max(extent, math.Abs(p.X), math.Abs(p.Y))
	}
	return height <= 1e-10*extent
}

func (d *draft) mesh() *Mesh {
	m := &Mesh{dim: d.dim, degree: d.degree, regions: d.regions.regions, labelled: map[int][]int32{}}
	m.nodes = kernels.UndefinedSlice[float64](d.dim * len(d.nodes))
	toLobatto := tensor.NewProduct(slices.Repeat([]tensor.Table{d.toLobatto}, d.dim)...)
	n, same := toLobatto.Nodes, slices.Equal(d.toLobatto.Values, lagrange(lobatto(d.degree+1), lobatto(d.degree+1)).Values)
	m.inChunks(n, func(lo, hi int) {
		for e := lo; e < hi; e++ {
			nodes := m.nodes[e*n*d.dim:]
			for k, point := range d.nodes[e*n:][:n] {
				d.points[point].store(nodes[k:], d.dim, n)
			}
		}
		if !same {
			toLobatto.Apply(m.nodesOf(lo, hi), m.nodesOf(lo, hi))
		}
	})
	return m
}

// turnOver mirrors the Gmsh surfaces whose normal points down, in which most elements run
// clockwise, and reports whether there was one.
func (d *draft) turnOver(orientations []orientation) (turned bool) {
	if !slices.Contains(orientations, mirrored) {
		return false
	}
	clockwise := map[int]int{}
	for e, surface := range d.surfaces {
		if orientations[e] == mirrored {
			clockwise[surface]++
		} else {
			clockwise[surface]--
		}
	}
	n := d.degree + 1
	for e, surface := range d.surfaces {
		if clockwise[surface] <= 0 {
			continue
		}
		turned = true
		for row := range slices.Chunk(d.nodes[e*n*n:][:n*n], n) {
			slices.Reverse(row)
		}
		for row := range slices.Chunk(d.corners[4*e:][:4], 2) {
			slices.Reverse(row)
		}
	}
	return turned
}
