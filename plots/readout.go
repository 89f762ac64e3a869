package plots

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// A readableMark tells its data at a point of the page, which is (x, y) on the axes.
type readableMark interface {
	read(v view, at vg.Point, x, y float64) string // empty if it has none there
}

func (p pointer) ReadOut(x, y float64) string {
	f, area, at := p.find(x, y)
	if f == nil || !contains(area, at) {
		return ""
	}
	part := within(area, at)
	if f.downward {
		part.y = 1 - part.y
	}
	x, y = f.x.valueAt(&f.plot.X, part.x), f.y.valueAt(&f.plot.Y, part.y)
	parts := []string{"x = " + f.x.reading(&f.plot.X, x) + ", y = " + f.y.reading(&f.plot.Y, y)}
	if f.space() != nil {
		parts[0] = fmt.Sprintf("View(%.0f, %.0f)", f.camera.azimuth, f.camera.elevation)
	}
	v := f.view(draw.Canvas{Rectangle: area}, f.plot)
	for _, l := range f.layers {
		m, ok := l.mark.(readableMark)
		if !ok {
			continue
		}
		if text := m.read(v, at, x, y); text != "" && l.label != "" {
			parts = append(parts, l.label+": "+text)
		} else if text != "" && !slices.Contains(parts, text) {
			parts = append(parts, text)
		}
	}
	return strings.Join(parts, "; ")
}

// reading writes a position with the digits that a pointer can tell apart.
func (a axis) reading(on *plot.Axis, x float64) string {
	step := on.Max/1000 - on.Min/1000
	if a.log {
		step = x * (log10(on.Max) - log10(on.Min)) / 400
	}
	return fmt.Sprintf("%.*g", int(clamp(math.Ceil(log10(cmp.Or(math.Abs(x), step)/step)), 3, 17)), x)
}

// cell returns the index of the cell at a position, if there is one.
func (g grid) cell(x, y float64) (k int, ok bool) {
	i, j := g.x.part(x)*float64(g.nx), g.y.part(y)*float64(g.ny)
	return int(j)*g.nx + int(i), 0 <= i && i < float64(g.nx) && 0 <= j && j < float64(g.ny)
}

func (s scalars) read(_ view, _ vg.Point, x, y float64) string {
	if k, ok := s.cell(x, y); ok {
		return fmt.Sprintf("%.6g in cell (%d, %d)", s.data[k], k%s.nx, k/s.nx)
	}
	return ""
}

func (m flow) read(_ view, _ vg.Point, x, y float64) string {
	if k, ok := m.cell(x, y); ok {
		return fmt.Sprintf("vector (%.6g, %.6g)", m.u[k], m.v[k])
	}
	return ""
}

func (m portrait) read(_ view, _ vg.Point, x, y float64) string {
	if k, ok := m.cell(x, y); ok {
		phase := math.Atan2(float64(m.phase[k].y), float64(m.phase[k].x))
		return fmt.Sprintf("modulus %.6g, phase %.1f", m.data[k], phase)
	}
	return ""
}

func (m cutaway) read(v view, _ vg.Point, x, y float64) string {
	if h, ok := m.sight(v.camera)(x, y); ok {
		return fmt.Sprintf("%.6g in cell (%d, %d, %d)", h.value, h.cell[0], h.cell[1], h.cell[2])
	}
	return ""
}

func (m meshField) read(v view, at vg.Point, _, _ float64) string {
	// One dot is all that has to be drawn.
	dot := vg.Point{X: 0.1, Y: 0.1}
	whole := v
	v.Rectangle = vg.Rectangle{Min: at.Sub(dot), Max: at.Add(dot)}
	v.normX = func(x float64) float64 { return within(v.Rectangle, vg.Point{X: whole.X(whole.normX(x))}).x }
	v.normY = func(y float64) float64 { return within(v.Rectangle, vg.Point{Y: whole.Y(whole.normY(y))}).y }
	if f := m.seenFrom(v.camera).render(v).under(at); f.light > 0 {
		return fmt.Sprintf("about %.4g", f.value(m.data, 1, 0))
	}
	return ""
}

// nearest returns the index of the point that is nearest to one of the page, or -1 if none is close.
func (v view) nearest(at vg.Point, x, y []float64) int {
	found, least := -1, vg.Length(8)
	for i := range x {
		if d := distance(v.at(x[i], y[i]), at); d < least && finite(x[i]) && finite(y[i]) {
			found, least = i, d
		}
	}
	return found
}

func (l line) read(v view, at vg.Point, _, _ float64) string {
	return points{x: l.x, y: l.y}.read(v, at, 0, 0)
}

func (m points) read(v view, at vg.Point, _, _ float64) string {
	return m.describe(v.nearest(at, m.x, m.y))
}

func (m points) describe(i int) string {
	if i < 0 {
		return ""
	} else if m.err != nil {
		return fmt.Sprintf("point %d at (%.6g, %.6g ± %.2g)", i, m.x[i], m.y[i], m.err[i])
	}
	return fmt.Sprintf("point %d at (%.6g, %.6g)", i, m.x[i], m.y[i])
}

func (m coloredPoints) read(v view, at vg.Point, _, _ float64) string {
	if i := v.nearest(at, m.x, m.y); i >= 0 {
		return fmt.Sprintf("%s with %.6g", m.describe(i), m.data[i])
	}
	return ""
}

func (h histogram) read(_ view, _ vg.Point, x, _ float64) string {
	if i, _ := slices.BinarySearch(h.edges, x); i > 0 && i < len(h.edges) {
		return fmt.Sprintf("density %.4g from %.4g to %.4g", h.density[i-1], h.edges[i-1], h.edges[i])
	}
	return ""
}
