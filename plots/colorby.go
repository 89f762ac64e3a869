package plots

import (
	"image"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// ColorBy colours the figure's points by a value for each, with a colour bar. Past
// 3,000 points, each dot of the picture shows the mean of the points on it.
func (f *Figure) ColorBy(values Values) *Figure {
	data := floats(values)
	marks := map[*layer]mark{}
	for _, l := range f.data() {
		m, ok := l.mark.(points)
		if old, again := l.mark.(coloredPoints); again {
			m, ok = old.points, true
		}
		if ok {
			sameLength("ColorBy", "x", m.x, "the colour", data)
			marks[l] = coloredPoints{m, data, spreadOf(data...)}
		}
	}
	if len(marks) == 0 {
		panic("plots.ColorBy: the figure has no points; use Scatter or ErrorBars")
	}
	for l, m := range marks {
		l.mark = m
	}
	return f.refit()
}

type coloredPoints struct {
	points
	data []float64
	all  spread
}

func (m coloredPoints) values() spread { return m.all }

func (m coloredPoints) draw(v view, p pen) {
	p.Color = v.faint
	marks, indices := m.drawLines(v, p)
	if len(marks) > mostPoints {
		m.drawMeans(newBitmap(v), marks, indices)
		return
	}
	radius := 1.2 * markerRadius(len(marks))
	for k, at := range marks {
		v.drawRimmed(marker(p.shape, at, radius), m.data[indices[k]], radius/7)
	}
}

// drawRimmed fills a marker with the colour of a value. Its rim keeps pale ones visible.
func (v view) drawRimmed(shape vg.Path, value float64, rim vg.Length) {
	v.SetColor(v.colors.color(value))
	v.Fill(shape)
	v.SetLineStyle(draw.LineStyle{Color: v.faint, Width: rim})
	v.Stroke(shape)
}

func (m coloredPoints) key(v view, p pen) {
	v.drawRimmed(marker(p.shape, v.Center(), 3), m.all.at(0.5), 0.4)
}

func (m coloredPoints) drawMeans(b *bitmap, marks []vg.Point, indices []int32) {
	means := make([]float64, len(b.counts))
	for k, at := range marks {
		x, y := b.locate(at)
		for j := max(0, int(y)-1); j <= min(b.h-1, int(y)+1); j++ {
			for i := max(0, int(x)-1); i <= min(b.w-1, int(x)+1); i++ {
				cell := j*b.w + i
				b.counts[cell]++
				means[cell] = span{means[cell], m.data[indices[k]]}.at(1 / float64(b.counts[cell]))
			}
		}
	}
	img := image.NewRGBA(image.Rect(0, 0, b.w, b.h))
	for cell, n := range b.counts {
		if n > 0 {
			img.SetRGBA(cell%b.w, b.h-1-cell/b.w, b.colors.lineColor(means[cell]))
		}
	}
	b.DrawImage(b.Rectangle, img)
}
