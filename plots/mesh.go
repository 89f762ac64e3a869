package plots

import (
	"fmt"
	"image"
	"image/color"
	"math"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// A MeshField is a field on a mesh of quadrilaterals or hexahedra. The fields and
// meshes of package fem are such.
type MeshField interface {
	// Elements returns the number of elements.
	Elements() int
	// Sample evaluates each element in turn at n^dim evenly spaced points that
	// include its edges, the first index varying fastest. A point has dim
	// coordinates, and either one value or dim.
	Sample(n int) (dim int, points, values []float64)
}

// Field draws a finite element field on its mesh, with curved edges and jumps as
// they are. A vector field is coloured by its magnitude, with arrows in 2D. A 3D
// mesh is seen from outside. The edges of over 4,096 elements are left out.
func Field(u MeshField) *Figure {
	s, values := sampleMesh("Field", u)
	m := meshField{surface: s, data: values}
	f := s.frame()
	if len(values) > len(s.x) {
		m.data = make([]float64, len(s.x))
		for i, component := range values {
			m.data[i/s.dim] = math.Hypot(m.data[i/s.dim], component)
		}
		if s.dim == 2 {
			m.vectors = values
		}
		f.ColorLabel("magnitude")
	}
	m.all = spreadOf(m.data...)
	return f.add(s.layer(m))
}

// Mesh draws the elements of a mesh as [Field] does, without values.
func Mesh(m MeshField) *Figure {
	s, _ := sampleMesh("Mesh", m)
	return s.frame().add(s.layer(s))
}

// A surface is the sampled faces of a mesh's elements, projected on a plane.
type surface struct {
	dim, n      int
	elements    int
	x, y, depth []float64 // of each sample; depth grows towards the viewer
}

func sampleMesh(op string, u MeshField) (s surface, values []float64) {
	s.elements = u.Elements()
	s.n = int(clamp(200/math.Sqrt(float64(s.elements)), 2, 13))
	s.dim, s.x, values = u.Sample(s.n)
	points, count := s.x, s.elements*int(math.Pow(float64(s.n), float64(s.dim)))
	if s.dim != 2 && s.dim != 3 || len(points) != s.dim*count || len(values) != count && len(values) != len(points) {
		panic(fmt.Sprintf("plots.%s: %d coordinates and %d values for %d points in %d dimensions", op, len(points), len(values), count, s.dim))
	}
	s.x, s.y, s.depth = make([]float64, count), make([]float64, count), make([]float64, count)
	sinTurn, cosTurn := math.Sincos(32 * math.Pi / 180)
	sinTilt, cosTilt := math.Sincos(26 * math.Pi / 180)
	for i := range count {
		p := points[s.dim*i:]
		s.x[i], s.y[i] = p[0], p[1]
		if s.dim == 3 { // from above the corner where x, y and z are greatest
			near := p[0]*cosTurn + p[1]*sinTurn
			s.x[i], s.y[i], s.depth[i] = p[1]*cosTurn-p[0]*sinTurn, p[2]*cosTilt-near*sinTilt, near*cosTilt+p[2]*sinTilt
		}
	}
	return s, values
}

func (s surface) frame() *Figure {
	f := newFigure().EqualAxes(true)
	if f.unframed = s.dim == 3; f.unframed {
		return f.restyle()
	}
	return f.XLabel("x").YLabel("y")
}

func (s surface) layer(m mark) layer {
	return layer{mark: m, role: backdrop, x: spreadOf(s.x...), y: spreadOf(s.y...)}
}

// A face is the samples first + i·du + j·dv, for i and j below n.
type face struct{ first, du, dv int }

// faces yields the faces of all elements. In 3D their corners run anticlockwise
// when seen from outside.
func (s surface) faces(yield func(face) bool) {
	n, last := s.n, s.n-1
	faces, size := []face{{0, 1, n}}, n*n
	if s.dim == 3 {
		faces = []face{{0, n, 1}, {last * n * n, 1, n}, {0, 1, n * n}, {last * n, n * n, 1}, {0, n * n, n}, {last, n, n * n}}
		size *= n
	}
	for e := range s.elements {
		for _, f := range faces {
			if f.first += e * size; !yield(f) {
				return
			}
		}
	}
}

func (s surface) draw(v view, _ pen) {
	fill := mix(v.paper, rgb(v.series[0]), 0.22)
	s.paint(v, v.ink, func(fragment) color.RGBA { return fill })
}

// paint fills the surface and draws its edges.
func (s surface) paint(v view, ink color.RGBA, shade func(fragment) color.RGBA) *depthBuffer {
	b := s.render(v)
	img := image.NewRGBA(image.Rect(0, 0, b.w, b.h))
	for k, f := range b.fragments {
		if f.light > 0 {
			img.SetRGBA(k%b.w, b.h-1-k/b.w, mix(color.Black, shade(f), f.light))
		}
	}
	v.DrawImage(v.Rectangle, img)
	if s.elements <= 4096 {
		width := clamp(3/math.Pow(float64(s.elements), 1/float64(s.dim)), 0.2, 0.6)
		s.drawEdges(b, draw.LineStyle{Color: ink, Width: vg.Length(width)})
	}
	return b
}

// drawEdges draws the parts of the elements' edges that nothing hides, each once.
func (s surface) drawEdges(b *depthBuffer, style draw.LineStyle) {
	drawn := map[[2]int]bool{} // by the middle of an edge on the page
	last := s.n - 1
	for f := range s.faces {
		for _, edge := range [4][2]int{{0, f.du}, {0, f.dv}, {last * f.dv, f.du}, {last * f.du, f.dv}} {
			first, step := f.first+edge[0], edge[1]
			middle := b.page[first].Add(b.page[first+last*step]).Scale(50)
			key := [2]int{int(math.Round(float64(middle.X))), int(math.Round(float64(middle.Y)))}
			if drawn[key] || !s.facing(f) {
				continue
			}
			var path []vg.Point
			for i := 0; i <= s.n; i++ {
				if k := first + i*step; i < s.n && b.shows(b.page[k], s.depth[k]) {
					path = append(path, b.page[k])
					continue
				}
				if len(path) > 1 {
					b.stroke(style, path)
					drawn[key] = true
				}
				path = nil
			}
		}
	}
}

// facing reports whether some corner of a face is turned to the viewer.
func (s surface) facing(f face) bool {
	if s.dim == 2 {
		return true
	}
	for corner := range 4 {
		k := f.first + (s.n-2)*(corner%2*f.du+corner/2*f.dv)
		if _, _, z := s.normal(k, k+f.du, k+f.dv); z > 0 {
			return true
		}
	}
	return false
}

// normal returns the unit normal of the triangle of three samples.
func (s surface) normal(a, b, c int) (x, y, z float64) {
	ux, uy, uz := s.x[b]-s.x[a], s.y[b]-s.y[a], s.depth[b]-s.depth[a]
	vx, vy, vz := s.x[c]-s.x[a], s.y[c]-s.y[a], s.depth[c]-s.depth[a]
	x, y, z = uy*vz-uz*vy, uz*vx-ux*vz, ux*vy-uy*vx
	length := math.Sqrt(x*x + y*y + z*z)
	return x / length, y / length, z / length
}

type meshField struct {
	surface
	data    []float64 // what colour shows
	vectors []float64 // interleaved, for arrows
	all     spread
}

func (m meshField) values() spread { return m.all }

func (m meshField) draw(v view, p pen) {
	b := m.paint(v, rgb(0x1a1a1a), func(f fragment) color.RGBA { return v.colors.color(f.value(m.data, 1, 0)) })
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
