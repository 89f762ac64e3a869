package plots

import (
	"image/color"
	"math"

	"gonum.org/v1/plot/vg"
)

// A MeshField is a field on a mesh. The fields and meshes of package fem are such.
type MeshField interface {
	// Elements returns the number of elements.
	Elements() int
	// Sample evaluates each element in turn at n^dim evenly spaced points that
	// include its edges, the first index varying fastest. In a triangle or
	// tetrahedron, the last row or layer of them is one point. A point has dim
	// coordinates, and either one value or dim.
	Sample(n int) (dim int, points, values []float64)
}

// Field draws a finite element field on its mesh, with curved edges and jumps as
// they are. A vector field is coloured by its magnitude, with arrows in 2D. A 3D
// mesh is seen from outside. Edges are left out if over 8,500 are in sight.
func Field(u MeshField) *Figure {
	m := newMeshField("Field", u)
	f := m.frame()
	if m.magnitude {
		f.ColorLabel("magnitude")
	}
	return f.add(m.layer(m))
}

func newMeshField(op string, u MeshField) meshField {
	s, values := sampleMesh(op, u)
	m := meshField{surface: s, data: values, magnitude: len(values) > len(s.x)}
	if m.magnitude {
		m.data = make([]float64, len(s.x))
		for i, component := range values {
			m.data[i/s.dim] = math.Hypot(m.data[i/s.dim], component)
		}
		if s.dim == 2 {
			m.vectors = values
		}
	}
	m.all = spreadOf(m.data...)
	return m
}

// Mesh draws the elements of a mesh as [Field] does, without values, and with
// all their edges. Over a figure with a colour bar it draws only those.
func Mesh(m MeshField) *Figure {
	s, _ := sampleMesh("Mesh", m)
	return s.frame().add(s.layer(s))
}

type meshField struct {
	surface
	data      []float64 // what colour shows
	magnitude bool      // whether that is the length of a vector
	vectors   []float64 // interleaved, for arrows
	all       spread
}

func (m meshField) values() spread { return m.all }

func (m meshField) note() string { return m.all.constancy() }

func (m meshField) draw(v view, p pen) {
	m.surface = m.seenFrom(v.camera)
	b := m.render(v)
	b.paint(func(f fragment) color.RGBA { return v.colors.color(f.value(m.data, 1, 0)) })
	m.strokeEdges(b, rgb(0x1a1a1a))
	if m.vectors == nil {
		return
	}
	gap := v.arrowGap()
	var all []arrow
	for y := v.Min.Y + gap/2; y < v.Max.Y; y += gap {
		for x := v.Min.X + gap/2; x < v.Max.X; x += gap {
			at := vg.Point{X: x, Y: y}
			if f := b.under(at); f.light > 0 {
				u, w := f.value(m.vectors, 2, 0), f.value(m.vectors, 2, 1)
				size := math.Hypot(u, w)
				d := vg.Point{X: v.Size().X * vg.Length(u/size/(v.x.Max-v.x.Min)), Y: v.Size().Y * vg.Length(w/size/(v.y.Max-v.y.Min))}
				all = append(all, arrow{at, d.Scale(1 / distance(d, vg.Point{})), size})
			}
		}
	}
	p.Color, p.scale = v.colors.ink, nil
	v.drawArrows(all, gap, p)
}
