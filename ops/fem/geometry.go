package fem

import (
	"fmt"

	"github.com/gopherlab/gopherlab/internal/hostmem"
	"github.com/gopherlab/gopherlab/ops"
	"github.com/gopherlab/gopherlab/ops/fem/internal/mesh"
	"github.com/gopherlab/gopherlab/ops/fem/internal/ref"
)

// A Cell is the geometry of an element.
type Cell struct {
	Centre    Vec     // its centroid
	Volume    float64 // its area in 2D
	Attribute int
	Sides     int // how many it has
}

// A Side is a face as one of its elements sees it.
type Side struct {
	Centre    Vec
	Normal    Vec     // outwards, of length 1; the mean direction if the face is curved
	Area      float64 // its length in 2D
	Neighbour int     // the element behind it, or -1 on the boundary
	Facing    int     // the same face among the neighbour's sides
	Face      int     // its number among all faces, the same for both elements
	Attribute int     // the lowest of its labels, or 0
}

// Cells returns the geometry of each element, on the default device.
func (m *Mesh) Cells() *ops.Vector[Cell] {
	cells := hostmem.Make[Cell](m.Elements())
	for e, x := range m.core.Extents() {
		cells[e] = Cell{x.Centre, x.Size, m.Attribute(e), len(m.core.Shape(e).Sides)}
	}
	return ops.FromSlice(cells)
}

// Sides returns, on the default device, the grid whose entry (s, e) is side s of element e. A triangle among
// quadrilaterals has a fourth side with no area, and -1 for its neighbour and face.
func (m *Mesh) Sides() *ops.Grid2[Side] {
	core, sides, faces := m.core, hostmem.Make[Side](len(m.core.Links)), 0
	for i, x := range core.SideExtents() {
		side, l := Side{Centre: x.Centre, Area: x.Size, Neighbour: -1, Facing: -1, Face: -1}, core.Links[i]
		if x.Size > 0 {
			side.Normal = x.Normal.Scale(1 / x.Normal.Norm())
		}
		if l.Other >= 0 {
			side.Neighbour, side.Facing = core.Split(l.Other)
		}
		if !core.Owns(int32(i)) {
			side.Face = sides[l.Other].Face
		} else if l.Other >= mesh.Outside {
			side.Face, faces = faces, faces+1
		}
		sides[i] = side
	}
	for a, labelled := range core.Labels {
		for _, i := range labelled {
			for _, side := range [2]int32{i, core.Links[i].Other} {
				if (side == i || core.Inside(i)) && (sides[side].Attribute == 0 || a < sides[side].Attribute) {
					sides[side].Attribute = a
				}
			}
		}
	}
	return ops.FromSlice(sides).Grid2(len(core.Widest.Sides), m.Elements())
}

// Vertices returns the corners of the elements, each once, on the default device. They keep the order of a file
// or of [NewMesh], less those that no element uses.
func (m *Mesh) Vertices() *ops.Vector[Vec] {
	all, stride := m.core.Vertices(), len(m.core.Widest.Corners)
	points := hostmem.Make[Vec](all.Count)
	for i, v := range all.Corners {
		if v >= 0 {
			points[v] = m.core.Corner(i/stride, i%stride)
		}
	}
	return ops.FromSlice(points)
}

// ElementVertices returns, on the default device, the grid whose entry (k, e) is vertex k of element e, in the
// order that [NewMesh] takes, and anticlockwise in 2D. A triangle among quadrilaterals has -1 for its fourth.
func (m *Mesh) ElementVertices() *ops.Grid2[int] {
	corners, stride := m.core.Vertices().Corners, len(m.core.Widest.Corners)
	numbers := hostmem.Make[int](len(corners))
	for e := range m.Elements() {
		numbers[(e+1)*stride-1] = -1
		for k, corner := range m.core.Shape(e).Around() {
			numbers[e*stride+k] = int(corners[e*stride+corner])
		}
	}
	return ops.FromSlice(numbers).Grid2(stride, m.Elements())
}

// maxSamples limits the points per axis of integrals and samples.
const maxSamples = 64

func checkSamples(n int) {
	if n < 1 || n > maxSamples {
		panic(fmt.Sprintf("fem: %d points per axis, need 1 to %d", n, maxSamples))
	}
}

// Integral returns the integral of f over the mesh, by the Gauss–Legendre rule with q1d points per axis or, in a
// simplex, one of the same degree, 2·q1d-1. A nil f is 1.
func (m *Mesh) Integral(f func(p Vec) float64, q1d int) float64 {
	checkSamples(q1d)
	return mesh.Sum(m.core.Integrals(2*q1d-1, mesh.Needs{Given: mesh.Scalars(f)}, func(el *mesh.Element) (sum float64) {
		for q, w := range el.Weights {
			if f != nil {
				w *= el.Given[q]
			}
			sum += w * el.Det(q)
		}
		return sum
	}))
}

// Volume returns the volume of the mesh, or its area in 2D.
func (m *Mesh) Volume() float64 { return m.Integral(nil, m.core.VolumeDegree()/2+1) }

// Sample is that of a [Field] whose value is the attribute of each element, so that a mesh can be drawn.
func (m *Mesh) Sample(n int) (dim int, points, values []float64) {
	return m.sample(n, m.core.Attribute())
}

func (m *Mesh) sample(n int, f mesh.Function) (dim int, points, values []float64) {
	checkSamples(n)
	points, values = m.core.Sample(func(s *ref.Shape) ref.Points { return s.Samples(n) }, f)
	return m.Dim(), points, values
}
