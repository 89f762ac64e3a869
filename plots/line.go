package plots

import (
	"math"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// Line joins the points (x[i], y[i]) in order. NaN leaves a gap.
func Line(x, y Values) *Figure { return newFigure(lineLayer(floats(x), floats(y))).over(x) }

// Series draws y against its index.
func Series(y Values) *Figure { return counted(floats(y)) }

func counted(y []float64) *Figure {
	f := newFigure()
	f.x.whole = true
	return f.add(lineLayer(indices(len(y)), y))
}

// Curve draws a function from lo to hi.
func Curve(f func(x float64) float64, lo, hi float64) *Figure {
	return newFigure(curveLayer(f, newSpan("Curve", lo, hi).steps()))
}

func curveLayer(f func(float64) float64, x []float64) layer {
	y := make([]float64, len(x))
	for i, at := range x {
		y[i] = f(at)
	}
	return lineLayer(x, y)
}

// steps returns where to sample a curve: at even steps, and also at even ratios
// where the span could lie on a log axis.
func (s span) steps() (x []float64) {
	const steps = 1000
	for at := s.lo; ; {
		if x = append(x, at); at == s.hi {
			return x
		}
		next := at + (s.hi/steps - s.lo/steps)
		if s.lo > 0 {
			next = min(next, at*math.Pow(10, (log10(s.hi)-log10(s.lo))/steps))
		}
		at = min(max(next, math.Nextafter(at, s.hi)), s.hi)
	}
}

// HLine adds a dashed line across the figure at a height. The label may be empty.
func (f *Figure) HLine(y float64, label string) *Figure {
	return f.add(layer{mark: rule{y, true}, label: label, role: guide, dashed: true, x: reach(), y: spreadOf(y)})
}

// VLine adds a dashed line up the figure. The label may be empty.
func (f *Figure) VLine(x float64, label string) *Figure {
	return f.add(layer{mark: rule{x, false}, label: label, role: guide, dashed: true, x: spreadOf(x), y: reach()})
}

type rule struct {
	at         float64
	horizontal bool
}

func (r rule) draw(v view, p pen) {
	at := v.at(r.at, r.at)
	switch {
	case !finite(r.at):
	case r.horizontal && v.ContainsY(at.Y):
		v.StrokeLine2(p.LineStyle, v.Min.X, at.Y, v.Max.X, at.Y)
	case !r.horizontal && v.ContainsX(at.X):
		v.StrokeLine2(p.LineStyle, at.X, v.Min.Y, at.X, v.Max.Y)
	}
}

type line struct{ x, y []float64 }

func lineLayer(x, y []float64) layer {
	sameLength("Line", "x", x, "y", y)
	return layer{mark: line{x, y}, x: spreadOf(x...), y: spreadOf(y...)}
}

// mostVertices is the length beyond which a curve is drawn as an image.
const mostVertices = 20000

func (l line) draw(v view, p pen) {
	pieces, vertices := l.pieces(v)
	if vertices+4*len(pieces) > mostVertices { // a piece takes the room of some vertices in a file
		ink := newBitmap(v)
		ink.stroke(pieces...)
		ink.draw(p.Color, 1)
		return
	}
	if rough(pieces, v.Size().X) {
		p.Width = 0.7
	}
	var lone []vg.Point
	for _, piece := range pieces {
		if len(piece) > 1 {
			v.stroke(p.LineStyle, piece)
		} else if v.holds(piece[0]) {
			lone = append(lone, piece[0])
		}
	}
	v.drawPoints(lone, p)
	l.markZeros(v, p)
}

// markZeros puts a triangle where the line leaves a log axis at its lower end.
func (l line) markZeros(v view, p pen) {
	if v.y.Scale != (scale{log: true}) {
		return
	}
	var marks []vg.Point
	for i, y := range l.y {
		if y <= 0 && finite(y) && (i == 0 || l.y[i-1] > 0) && v.holds(v.at(l.x[i], y)) {
			marks = append(marks, v.at(l.x[i], y).Add(vg.Point{Y: 3}))
		}
	}
	p.shape = downwards
	v.drawPoints(marks, p)
}

// rough reports whether a curve is so long that a wide pen would blot it.
func rough(pieces [][]vg.Point, width vg.Length) bool {
	var length vg.Length
	for _, piece := range pieces {
		for i := 1; i < len(piece); i++ {
			length += distance(piece[i], piece[i-1])
		}
	}
	return length > 20*width
}

func distance(a, b vg.Point) vg.Length { return vg.Length(math.Sqrt(float64(a.Sub(b).Dot(a.Sub(b))))) }

// pieces returns the stretches of the line between its gaps, on the page. Of the
// points that follow each other within a column too narrow to see, it keeps the
// first, lowest, highest and last, which look the same as all of them.
func (l line) pieces(v view) (pieces [][]vg.Point, vertices int) {
	const columnWidth = 0.35 // points
	var piece, column []vg.Point
	endColumn := func() {
		piece, column = append(piece, extremes(column)...), column[:0]
	}
	endPiece := func() {
		if endColumn(); len(piece) > 0 {
			pieces, vertices, piece = append(pieces, piece), vertices+len(piece), nil
		}
	}
	add := func(at position) {
		p := v.onPage(at)
		if len(column) > 0 && math.Abs(float64(p.X-column[0].X)) > columnWidth && !v.beside(p, column[0]) {
			endColumn()
		}
		column = append(column, p)
	}
	addTowards := func(at position, neighbour int) {
		if neighbour >= 0 && neighbour < len(l.x) && finite(l.x[neighbour]) && finite(l.y[neighbour]) {
			if near, ok := at.towards(v.position(l.x[neighbour], l.y[neighbour])); ok {
				add(near)
			}
		}
	}
	for i, x := range l.x {
		if !finite(x) || !finite(l.y[i]) {
			endPiece()
		} else if at := v.position(x, l.y[i]); at.isFar() { // moving it nearer would change both slopes
			addTowards(at, i-1)
			endPiece()
			addTowards(at, i+1)
		} else {
			add(at)
		}
	}
	endPiece()
	return pieces, vertices
}

// beside reports whether two points are off the same side of the view.
func (v *view) beside(a, b vg.Point) bool {
	return max(a.X, b.X) < v.Min.X || min(a.X, b.X) > v.Max.X
}

func extremes(column []vg.Point) []vg.Point {
	if len(column) <= 4 {
		return column
	}
	lo, hi := 0, 0
	for i, p := range column {
		if p.Y < column[lo].Y {
			lo = i
		} else if p.Y > column[hi].Y {
			hi = i
		}
	}
	return append(column[:1], column[min(lo, hi)], column[max(lo, hi)], column[len(column)-1])
}

// strokeCased draws a path with the pen's casing, if it has one.
func (v view) strokeCased(p pen, path []vg.Point) {
	if p.casing != nil {
		v.stroke(draw.LineStyle{Color: p.casing, Width: p.Width + 0.7, Dashes: p.Dashes}, path)
	}
	v.stroke(p.LineStyle, path)
}

// stroke draws a path, clipped to the view. A long one goes in parts, since the
// rasteriser's time grows with the square of a jagged path's length.
func (v view) stroke(style draw.LineStyle, path []vg.Point) {
	const longest = 3000 // points
	clip := draw.Crop(v.Canvas, -0.01, 0.01, -0.01, 0.01)
	start, length := 0, vg.Length(0)
	for i := 1; i < len(path); i++ {
		if length += distance(path[i], path[i-1]); length > longest || i == len(path)-1 {
			v.StrokeLines(style, clip.ClipLinesXY(path[start:i+1])...)
			start, length = i, 0
		}
	}
}
