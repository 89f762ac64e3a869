package plots

import (
	"image"
	"image/color"
	"math"

	"gonum.org/v1/plot/vg"

	"github.com/gopherlab/gopherlab/internal/observe"
)

// A depthBuffer holds the nearest point of a surface for each cell of a view.
type depthBuffer struct {
	raster
	page      []vg.Point // of each sample
	fragments []fragment
	slack     float64 // the depth of a few cells
}

// A fragment is a point of a triangle of samples.
type fragment struct {
	corners [3]int32
	weights [3]float32
	depth   float64
	light   float64 // from 0 to 1; 0 where there is no surface
}

// value interpolates one of the interleaved components of the samples' data.
func (f fragment) value(data []float64, components, component int) (sum float64) {
	first := data[int(f.corners[0])*components+component]
	for i, k := range f.corners { // as differences, so that a constant stays exact
		sum += float64(f.weights[i]) * (data[int(k)*components+component] - first)
	}
	return first + sum
}

func (s surface) render(v view) *depthBuffer {
	b := &depthBuffer{raster: newRaster(v), page: make([]vg.Point, len(s.x))}
	b.fragments, b.slack = make([]fragment, b.w*b.h), 4*max((v.x.Max-v.x.Min)/float64(b.w), (v.y.Max-v.y.Min)/float64(b.h))
	for i := range s.x {
		b.page[i] = v.at(s.x[i], s.y[i])
	}
	for f := range s.faces {
		observe.Poll()
		if !s.facing(f) {
			continue
		}
		for i := range (s.n - 1) * (s.n - 1) {
			k := f.first + i%(s.n-1)*f.du + i/(s.n-1)*f.dv
			light := 1.0
			if x, y, z := s.normal(k, k+f.du, k+f.dv); s.dim == 3 && finite(z) {
				light = min(1, 0.84+0.2*(0.75*y+0.5*z-0.43*x)) // a little, to keep the colours true
			}
			b.fill([3]int{k, k + f.du, k + f.du + f.dv}, s.depth, light)
			b.fill([3]int{k, k + f.du + f.dv, k + f.dv}, s.depth, light)
		}
	}
	return b
}

// fill enters the points of a triangle that lie at the centres of cells.
func (b *depthBuffer) fill(corners [3]int, depth []float64, light float64) {
	var x, y [3]float64
	for i, k := range corners {
		x[i], y[i] = b.locate(b.page[k])
	}
	area := (x[1]-x[0])*(y[2]-y[0]) - (x[2]-x[0])*(y[1]-y[0])
	if area == 0 || !finite(area) {
		return
	}
	for j := max(0, math.Ceil(min(y[0], y[1], y[2])-0.5)) + 0.5; j <= min(float64(b.h), max(y[0], y[1], y[2])); j++ {
		for i := max(0, math.Ceil(min(x[0], x[1], x[2])-0.5)) + 0.5; i <= min(float64(b.w), max(x[0], x[1], x[2])); i++ {
			u := ((i-x[0])*(y[2]-y[0]) - (x[2]-x[0])*(j-y[0])) / area
			v := ((x[1]-x[0])*(j-y[0]) - (i-x[0])*(y[1]-y[0])) / area
			z := (1-u-v)*depth[corners[0]] + u*depth[corners[1]] + v*depth[corners[2]]
			if f := &b.fragments[int(j)*b.w+int(i)]; min(u, v, 1-u-v) > -1e-9 && (f.light == 0 || z > f.depth) {
				*f = fragment{[3]int32{int32(corners[0]), int32(corners[1]), int32(corners[2])},
					[3]float32{float32(1 - u - v), float32(u), float32(v)}, z, light}
			}
		}
	}
}

// paint fills the surface.
func (b *depthBuffer) paint(shade func(fragment) color.RGBA) {
	img := image.NewRGBA(image.Rect(0, 0, b.w, b.h))
	for k, f := range b.fragments {
		if f.light > 0 {
			img.SetRGBA(k%b.w, b.h-1-k/b.w, mix(color.Black, shade(f), f.light))
		}
	}
	b.DrawImage(b.Rectangle, img)
}

func (b *depthBuffer) under(p vg.Point) fragment {
	x, y := b.locate(p)
	return b.fragments[int(clamp(y, 0, float64(b.h-1)))*b.w+int(clamp(x, 0, float64(b.w-1)))]
}

// shows reports whether a point of the surface is in sight.
func (b *depthBuffer) shows(p vg.Point, depth float64) bool {
	if !finite(float64(p.X + p.Y)) {
		return false
	}
	f := b.under(p)
	return f.light == 0 || depth >= f.depth-b.slack
}
