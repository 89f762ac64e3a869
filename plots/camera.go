package plots

import (
	"fmt"
	"math"
)

// View sets where a 3D figure is seen from, in degrees: the azimuth turns about z
// from the x axis towards y, and the elevation, from -90 to 90, rises from their
// plane. The default is View(32, 26).
func (f *Figure) View(azimuth, elevation float64) *Figure {
	if !finite(azimuth) || !(math.Abs(elevation) <= 90) {
		panic(fmt.Sprintf("plots.View: the azimuth %g is not finite or the elevation %g is not between -90 and 90",
			azimuth, elevation))
	}
	return f.change(func(g *Figure) { g.camera = newCamera(azimuth, elevation) })
}

// ZLabel names the third axis of a 3D figure.
func (f *Figure) ZLabel(text string) *Figure { return f.change(func(g *Figure) { g.zLabel = text }) }

// A vec is a point or a direction in space.
type vec [3]float64

func (a vec) dot(b vec) float64 { return a[0]*b[0] + a[1]*b[1] + a[2]*b[2] }

// A camera is the directions in space of the page's axes, and that to the viewer.
type camera struct {
	right, up, near    vec
	azimuth, elevation float64
}

func newCamera(azimuth, elevation float64) camera {
	sinTurn, cosTurn := math.Sincos(math.Mod(azimuth, 360) * math.Pi / 180)
	sinTilt, cosTilt := math.Sincos(elevation * math.Pi / 180)
	return camera{
		azimuth: azimuth, elevation: elevation,
		right: vec{-sinTurn, cosTurn, 0},
		up:    vec{-cosTurn * sinTilt, -sinTurn * sinTilt, cosTilt},
		near:  vec{cosTurn * cosTilt, sinTurn * cosTilt, sinTilt},
	}
}

func (c camera) project(p vec) (x, y, depth float64) {
	return c.right.dot(p), c.up.dot(p), c.near.dot(p)
}

// A box is the part of space that a 3D layer lies in.
type box [3]span

// boxAround returns the box of points whose coordinates are interleaved.
func boxAround(points []float64) *box {
	var b box
	for d := range b {
		b[d] = span{math.Inf(1), math.Inf(-1)}
		for i := d; i < len(points); i += 3 {
			if finite(points[i]) {
				b[d] = span{min(b[d].lo, points[i]), max(b[d].hi, points[i])}
			}
		}
	}
	return &b
}

// corner returns the corner that lies at the upper end of the axes whose bits are set.
func (b box) corner(bits int) (p vec) {
	for d := range p {
		p[d] = b[d].at(float64(bits >> d & 1))
	}
	return p
}

// shadow returns what the box covers of the page's axes.
func (c camera) shadow(b box) (x, y spread) {
	x, y = reach(), reach()
	for bits := range 8 {
		px, py, _ := c.project(b.corner(bits))
		x, y = x.with(reach(px)), y.with(reach(py))
	}
	return x, y
}

// space returns the box of all 3D layers, or nil for a flat figure.
func (f *Figure) space() *box {
	var corners []float64
	for _, l := range f.layers {
		if l.space != nil {
			lo, hi := l.space.corner(0), l.space.corner(7)
			corners = append(append(corners, lo[:]...), hi[:]...)
		}
	}
	if corners == nil {
		return nil
	}
	return boxAround(corners)
}

// solidFigure returns an empty figure for 3D layers.
func solidFigure() *Figure {
	f := newFigure().EqualAxes(true).XLabel("x").YLabel("y").ZLabel("z")
	f.unframed = true
	return f.restyle()
}
