package plots

import (
	"fmt"
	"image/color"
	"iter"
	"math"
	"slices"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/gopherlab/gopherlab/internal/observe"
)

// A surface is the sampled faces of a mesh's elements, projected on a plane.
type surface struct {
	dim, n      int
	elements    int
	points      []float64 // the samples' coordinates, interleaved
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
	s.points = points
	return s.seenFrom(camera{}), values
}

// seenFrom returns the surface as a camera sees it, if it is 3D.
func (s surface) seenFrom(c camera) surface {
	count := len(s.points) / s.dim
	s.x, s.y, s.depth = make([]float64, count), make([]float64, count), make([]float64, count)
	for i := range count {
		if p := s.points[s.dim*i:]; s.dim == 3 {
			s.x[i], s.y[i], s.depth[i] = c.project(vec(p))
		} else {
			s.x[i], s.y[i] = p[0], p[1]
		}
	}
	return s
}

func (s surface) frame() *Figure {
	if s.dim == 3 {
		return solidFigure()
	}
	f := newFigure()
	f.equalUpTo = fieldRatio
	return f.XLabel("x").YLabel("y")
}

func (s surface) layer(m mark) layer {
	if s.dim == 3 {
		return layer{mark: m, role: backdrop, space: boxAround(s.points)}
	}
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

func (s surface) draw(v view, p pen) {
	s = s.seenFrom(v.camera)
	b, fill, ink := s.render(v), mix(v.paper, rgb(v.series[0]), 0.22), p.Color
	if v.colors == nil { // or else the mesh lies over a field
		b.paint(func(fragment) color.RGBA { return fill })
	}
	if !s.strokeEdges(b, ink) {
		blot := newBitmap(v)
		for path := range s.edges(b) {
			blot.stroke(path)
		}
		blot.draw(mix(fill, withAlpha(ink, 255), 0.5), 1)
	}
}

// mostEdges is the number of edges that are drawn one by one: those of 64 × 64 elements.
const mostEdges = 8500

// strokeEdges draws each edge in sight once, or reports that there are too many.
func (s surface) strokeEdges(b *depthBuffer, ink color.Color) bool {
	var paths [][]vg.Point
	seen := map[[2]int]bool{} // by the middle of a path on the page
	for path := range s.edges(b) {
		middle := path[0].Add(path[len(path)-1]).Scale(50)
		if key := [2]int{int(math.Round(float64(middle.X))), int(math.Round(float64(middle.Y)))}; !seen[key] {
			seen[key], paths = true, append(paths, slices.Clone(path))
		}
		if len(paths) > mostEdges {
			return false
		}
	}
	width := clamp(3/math.Pow(float64(s.elements), 1/float64(s.dim)), 0.2, 0.6)
	for _, path := range paths {
		b.stroke(draw.LineStyle{Color: ink, Width: vg.Length(width)}, path)
	}
	return true
}

// edges yields the parts of the faces' edges that nothing hides, in memory that it uses again.
func (s surface) edges(b *depthBuffer) iter.Seq[[]vg.Point] {
	return func(yield func([]vg.Point) bool) {
		var path []vg.Point
		last := s.n - 1
		for f := range s.faces {
			if observe.Poll(); !s.facing(f) {
				continue
			}
			for _, edge := range [4][2]int{{0, f.du}, {0, f.dv}, {last * f.dv, f.du}, {last * f.du, f.dv}} {
				for i := 0; i <= s.n; i++ {
					if k := f.first + edge[0] + i*edge[1]; i < s.n && b.shows(b.page[k], s.depth[k]) {
						path = append(path, b.page[k])
						continue
					}
					if len(path) > 1 && path[0] != path[1] && b.meets(path) && !yield(path) {
						return
					}
					path = path[:0]
				}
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
