package plots

import (
	"math"

	"gonum.org/v1/plot/vg"

	"github.com/gopherlab/gopherlab/internal/parallel"
)

// Arrows draws the vector field (u, v), laid out as for [Heatmap], as at most 20
// arrows along a side. Length and colour show the magnitude.
func Arrows(u, v Values, shape ...int) *Figure {
	m := newFlow("Arrows", u, v, shape)
	return m.figure(arrows{m}).ColorLabel("magnitude")
}

// flow is a vector field on a grid.
type flow struct {
	scalars // the magnitude
	u, v    []float64
}

func newFlow(op string, across, up Values, shape []int) flow {
	u, nx, ny := planeOf(op, across, shape)
	v, _, _ := planeOf(op, up, []int{nx, ny})
	magnitude := make([]float64, len(u))
	parallel.For(len(u), grain, func(lo, hi int) {
		for i := lo; i < hi; i++ {
			magnitude[i] = math.Hypot(u[i], v[i])
		}
	})
	return flow{newScalars(magnitude, nx, ny), u, v}
}

func (m flow) note() string {
	if m.all.hi == 0 {
		return "zero everywhere"
	}
	return ""
}

// sample interpolates the field at a position in cells.
func (m flow) sample(x, y float64) (u, v float64) {
	x, y = clamp(x, 0, float64(m.nx-1)), clamp(y, 0, float64(m.ny-1))
	i, j, i1, j1 := int(x), int(y), int(math.Ceil(x)), int(math.Ceil(y))
	bilinear := func(f []float64) float64 {
		below, above := span{f[j*m.nx+i], f[j*m.nx+i1]}, span{f[j1*m.nx+i], f[j1*m.nx+i1]}
		return span{below.at(x - float64(i)), above.at(x - float64(i))}.at(y - float64(j))
	}
	return bilinear(m.u), bilinear(m.v)
}

// heading returns the direction on the page of the vector (u, v) at a position in
// cells, with length one, or NaN if it has none.
func (m flow) heading(view view, x, y, u, v float64) vg.Point {
	size := math.Hypot(u, v)
	cell := m.point(view, x+0.5, y+0.5).Sub(m.point(view, x-0.5, y-0.5))
	// Per unit of the data, a length on the page is that of a cell over its size.
	aspect := (m.x.hi - m.x.lo) / (m.y.hi - m.y.lo) * float64(m.ny) / float64(m.nx)
	d := vg.Point{X: cell.X * vg.Length(u/size), Y: cell.Y * vg.Length(v/size*aspect)}
	return d.Scale(1 / distance(d, vg.Point{}))
}

type arrows struct{ flow }

func (m arrows) on(x, y span) mark { m.x, m.y = x, y; return m }

func (m arrows) draw(view view, p pen) {
	whole := m.point(view, float64(m.nx)-0.5, float64(m.ny)-0.5).Sub(m.point(view, -0.5, -0.5))
	gap := view.arrowGap()
	w, h := int(clamp(float64(whole.X/gap), 1, float64(m.nx))), int(clamp(float64(whole.Y/gap), 1, float64(m.ny)))
	var all []arrow
	for k := range w * h {
		x, y := (float64(k%w)+0.5)*float64(m.nx)/float64(w)-0.5, (float64(k/w)+0.5)*float64(m.ny)/float64(h)-0.5
		if at := m.point(view, x, y); view.holds(at) {
			u, v := m.sample(x, y)
			all = append(all, arrow{at, m.heading(view, x, y, u, v), math.Hypot(u, v)})
		}
	}
	view.drawArrows(all, min(whole.X/vg.Length(w), whole.Y/vg.Length(h)), p)
}

func (v view) arrowGap() vg.Length { return max(v.Size().X/20, v.Size().Y/20, 11) }

// An arrow is centred on its point.
type arrow struct {
	at, heading vg.Point
	size        float64
}

// drawArrows draws arrows so that the greatest almost spans the gap between them.
func (v view) drawArrows(all []arrow, gap vg.Length, p pen) {
	var greatest float64
	if p.shared != nil {
		greatest = p.shared.hi
	}
	for _, a := range all {
		if finite(a.size) {
			greatest = max(greatest, a.size)
		}
	}
	for _, a := range all {
		if !finite(float64(a.heading.X + a.heading.Y)) {
			continue
		}
		length := 0.95 * gap * vg.Length(a.size/greatest)
		head := min(0.45*length+0.8, 6)
		tip := a.at.Add(a.heading.Scale(length / 2))
		if p.scale != nil {
			p.Color = p.scale.lineColor(a.size)
		}
		p.Width = min(1, head/4)
		v.strokeCased(p, []vg.Point{tip.Sub(a.heading.Scale(max(length, head))), tip.Sub(a.heading.Scale(0.7 * head))})
		v.drawHead(tip, a.heading.Scale(head), p)
	}
}

// drawHead draws an arrowhead with the length and direction of d.
func (v view) drawHead(tip, d vg.Point, p pen) {
	base, across := tip.Sub(d), vg.Point{X: -d.Y, Y: d.X}.Scale(0.38)
	v.FillPolygon(p.Color, v.ClipPolygonXY([]vg.Point{tip, base.Add(across), tip.Sub(d.Scale(0.8)), base.Sub(across)}))
}
