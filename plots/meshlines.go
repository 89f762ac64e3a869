package plots

import (
	"fmt"
	"math"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// FieldLines draws the streamlines of a vector field on a 2D mesh, coloured by its magnitude.
func FieldLines(u MeshField) *Figure {
	m := newMeshField("FieldLines", u)
	if m.vectors == nil {
		panic(fmt.Sprintf("plots.FieldLines: need a vector field in 2D, and this has %d values at %d points in %dD",
			len(m.data), len(m.x), m.dim))
	}
	return m.frame().ColorLabel("magnitude").add(m.layer(meshLines{meshField: m, streamlines: true}))
}

// meshContours is [Contours] for a field on a mesh, or for the magnitude of a vector field.
func meshContours(op string, u MeshField, levels []float64) *Figure {
	m := newMeshField(op, u)
	return m.frame().add(m.layer(meshLines{meshField: m, levels: levels}))
}

// meshLines draws the lines of a field from its values at the cells of the view, so they follow any shape of
// element, at any zoom, and in 3D lie on the surface that is in sight.
type meshLines struct {
	meshField
	streamlines bool
	levels      []float64
}

func (m meshLines) draw(v view, p pen) {
	m.surface = m.seenFrom(v.camera)
	b := m.render(v)
	field := scalars{grid: grid{b.w, b.h, span{v.x.Min, v.x.Max}, span{v.y.Min, v.y.Max}}, data: b.values(m.data, 1, 0),
		all: m.all}
	if m.streamlines {
		streamlines{flow{field, b.values(m.vectors, 2, 0), b.values(m.vectors, 2, 1)}}.draw(v, p)
	} else {
		contours{field, m.levels}.draw(v, p)
	}
	for path := range m.edges(b) {
		if b.borders(path) {
			b.stroke(draw.LineStyle{Color: rgb(0x808080), Width: 0.6}, path)
		}
	}
}

// values returns one of the interleaved components of the samples' data at each cell, or NaN where there is no surface.
func (b *depthBuffer) values(data []float64, components, component int) []float64 {
	all := make([]float64, len(b.fragments))
	for k, f := range b.fragments {
		if all[k] = math.NaN(); f.light > 0 {
			all[k] = f.value(data, components, component)
		}
	}
	return all
}

// borders reports whether there is no surface on one side of a path.
func (b *depthBuffer) borders(path []vg.Point) bool {
	from, to := path[(len(path)-1)/2], path[(len(path)+1)/2]
	middle, d := from.Add(to).Scale(0.5), to.Sub(from)
	across := vg.Point{X: -d.Y, Y: d.X}.Scale(b.Size().X / vg.Length(b.w) / distance(from, to))
	return finite(float64(across.X)) && (b.under(middle.Add(across)).light == 0 ||
		b.under(middle.Sub(across)).light == 0)
}
