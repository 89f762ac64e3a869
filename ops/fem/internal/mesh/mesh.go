// Package mesh is the one mesh core of package fem: elements of any shape with their geometry, neighbours
// and labels, and walks over their points. It works on the host in float64, and a mesh never changes.
package mesh

import (
	"fmt"
	"slices"
	"sync/atomic"

	"github.com/gopherlab/gopherlab/internal/hostmem"
	"github.com/gopherlab/gopherlab/internal/parallel"
	"github.com/gopherlab/gopherlab/ops/fem/geom"
	"github.com/gopherlab/gopherlab/ops/fem/internal/ref"
)

// Vec is a point or a vector.
type Vec = geom.Vec

// MaxElements keeps the numbers of sides and corners within an int32.
const MaxElements = 1 << 27

// A Mesh is conforming, and none of its elements is inverted.
//
// Side s of element e has the number len(Widest.Sides)·e + s, and its corners are laid out likewise. So in a
// mesh of two shapes the triangles leave gaps.
type Mesh struct {
	Dim, Degree int
	Widest      *ref.Shape
	Blocks      []*Block
	Links       []Link // of each side
	Regions     Regions
	Labels      map[int][]int32 // the sides that have each attribute
	Names       Names

	places   []int32   // with two blocks, for each element its index in its block times 2, plus that block
	given    *Vertices // those of a file or box
	vertices atomic.Pointer[Vertices]
	boxes    atomic.Pointer[tree]
	outer    atomic.Pointer[[]int32]
	twisted  atomic.Pointer[bool]
	pieces   atomic.Pointer[Pieces]
}

// A Block is the elements of one shape.
type Block struct {
	*ref.Basis           // of the geometry
	Count      int       // of the elements
	Members    []int32   // their numbers, which ascend in a mesh's own blocks; nil if these are all
	Coords     []float64 // (node, coordinate, element)
}

// A Link says what lies behind a side.
type Link struct {
	Other int32 // the side of the neighbour, or Outside
	Turn  uint8 // takes this side's coordinates to those of the other
	Glued bool  // across a periodic boundary
}

// What a link has in place of a neighbour.
const (
	Outside = -1
	gap     = -2 // the element has no such side
)

// Once returns what is kept at p, after making it if need be. A panic of build keeps nothing.
func Once[V any](p *atomic.Pointer[V], build func() V) V {
	if p.Load() == nil {
		p.CompareAndSwap(nil, new(build()))
	}
	return *p.Load()
}

// newMesh returns a mesh whose geometry, links and labels are still to be filled in. If there are two shapes,
// simplex says which each element has.
func newMesh(widest *ref.Shape, degree, elements int, simplex func(e int) bool) *Mesh {
	m := &Mesh{Dim: widest.Dim, Degree: degree, Widest: widest, Labels: map[int][]int32{}}
	m.Blocks = []*Block{{Basis: widest.Lagrange(degree, ref.Closed), Count: elements}}
	if simplex != nil {
		m.Blocks = append(m.Blocks, &Block{Basis: ref.Triangle.Lagrange(degree, ref.Closed)})
		m.places = hostmem.Undefined[int32](elements)
		for e := range m.places {
			k := 0
			if simplex(e) {
				k = 1
			}
			b := m.Blocks[k]
			m.places[e], b.Members = int32(2*len(b.Members)+k), append(b.Members, int32(e))
			b.Count = len(b.Members)
		}
	}
	for _, b := range m.Blocks {
		b.Coords = hostmem.Undefined[float64](b.Count * b.PerElement())
	}
	m.Regions = Regions{hostmem.Make[int32](elements), [][]int{{1}}}
	return m
}

// Copy returns a mesh that shares all that m has, to be changed before it is handed out.
func (m *Mesh) Copy() *Mesh {
	return &Mesh{Dim: m.Dim, Degree: m.Degree, Widest: m.Widest, Blocks: m.Blocks, Links: m.Links, Regions: m.Regions,
		Labels: m.Labels, Names: m.Names, places: m.places, given: m.given}
}

// Elements returns the number of elements.
func (m *Mesh) Elements() int { return len(m.Regions.Class) }

// Cubes reports whether all elements are quadrilaterals or hexahedra.
func (m *Mesh) Cubes() bool { return len(m.Blocks) == 1 && !m.Widest.Simplex }

// Place returns the block of element e, and its index there.
func (m *Mesh) Place(e int) (block, index int) {
	if m.places == nil {
		return 0, e
	}
	return int(m.places[e] & 1), int(m.places[e] >> 1)
}

// Shape returns that of element e.
func (m *Mesh) Shape(e int) *ref.Shape {
	block, _ := m.Place(e)
	return m.Blocks[block].Shape
}

// Side returns the number of side s of element e.
func (m *Mesh) Side(e, s int) int32 { return int32(e*len(m.Widest.Sides) + s) }

// Split is the inverse of [Mesh.Side].
func (m *Mesh) Split(side int32) (e, s int) {
	switch len(m.Widest.Sides) { // dividing by constants is several times faster
	case 3:
		return int(side / 3), int(side % 3)
	case 4:
		return int(side / 4), int(side % 4)
	}
	return int(side / 6), int(side % 6)
}

// Owns reports whether a side is the first of its face.
func (m *Mesh) Owns(side int32) bool { return uint32(m.Links[side].Other) > uint32(side) }

// Inside reports whether a side has a neighbour other than across a periodic boundary.
func (m *Mesh) Inside(side int32) bool { return m.Links[side].Other >= 0 && !m.Links[side].Glued }

// Outer returns the sides that have no neighbour, in ascending order. The caller must not change them.
func (m *Mesh) Outer() []int32 { return Once(&m.outer, m.unlinked) }

func (m *Mesh) unlinked() []int32 {
	return slices.Concat(parallel.Partials(len(m.Links), 1<<16, func(lo, hi int) (outer []int32) {
		for i, l := range m.Links[lo:hi] {
			if l.Other == Outside {
				outer = append(outer, int32(lo+i))
			}
		}
		return outer
	})...)
}

// Member returns the number in the mesh of the block's element i.
func (b *Block) Member(i int) int {
	if b.Members == nil {
		return i
	}
	return int(b.Members[i])
}

// Affine reports whether the Jacobian is bound to be the same throughout an element.
func (b *Block) Affine() bool { return b.Simplex && b.Len() == len(b.Corners) }

// PerElement returns the length of one element's part of Coords.
func (b *Block) PerElement() int { return b.Dim * b.Len() }

// CoordsOf returns the part of Coords that belongs to the elements from lo to hi.
func (b *Block) CoordsOf(lo, hi int) []float64 {
	return b.Coords[lo*b.PerElement() : hi*b.PerElement()]
}

// Corner returns where corner k of element e is.
func (m *Mesh) Corner(e, k int) Vec {
	block, i := m.Place(e)
	b := m.Blocks[block]
	if m.Degree > 1 {
		k = b.Place(m.Degree, b.Corner(m.Degree, k))
	}
	return Load(b.CoordsOf(i, i+1)[k:], m.Dim, b.Len())
}

// Load returns the vector whose first n coordinates, two or three, lie stride apart.
func Load(from []float64, n, stride int) Vec {
	v := Vec{X: from[0], Y: from[stride]}
	if n > 2 {
		v.Z = from[2*stride]
	}
	return v
}

// Store writes the first n coordinates of v, stride apart.
func Store(v Vec, to []float64, n, stride int) {
	to[0] = v.X
	if n > 1 {
		to[stride] = v.Y
	}
	if n > 2 {
		to[2*stride] = v.Z
	}
}

// ElementName names an element, with its number in a Gmsh file unless that is 0.
func ElementName(e, tag int) string {
	if tag != 0 {
		return fmt.Sprintf("element %d (counting from 0; Gmsh tag %d)", e, tag)
	}
	return fmt.Sprintf("element %d (counting from 0)", e)
}
