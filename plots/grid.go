package plots

import (
	"fmt"
	"image"
	"image/color"
	"math"
	"slices"

	"gonum.org/v1/plot/vg"
)

// A grid places nx by ny cells on a rectangle. Values belong to the centres of
// the cells, with x varying fastest.
type grid struct {
	nx, ny int
	x, y   span
}

// A gridMark is a mark that [Figure.Extent] can move.
type gridMark interface {
	mark
	on(x, y span) mark
	sizes() (nx, ny int)
}

func (g grid) sizes() (nx, ny int) { return g.nx, g.ny }

// indexGrid returns the grid whose coordinates are its indices.
func indexGrid(nx, ny int) grid {
	return grid{nx, ny, span{-0.5, float64(nx) - 0.5}, span{-0.5, float64(ny) - 0.5}}
}

// figure returns the figure of a mark on this grid.
func (g grid) figure(m mark) *Figure {
	f := newFigure()
	if g.nx == 0 || g.ny == 0 {
		return f
	}
	f.x.whole, f.y.whole, f.equalUpTo = true, true, fieldRatio
	return f.add(layer{mark: m, role: backdrop, x: cellsReach(g.x, g.nx), y: cellsReach(g.y, g.ny)})
}

// cellsReach is the reach of n cells along s. Where they cross zero, a log axis starts half a cell from it.
func cellsReach(s span, n int) spread {
	return reach(s.lo, s.hi, clamp((s.hi/2-s.lo/2)/float64(n), s.lo, s.hi))
}

// Extent places the figure's grids on the rectangle from x0 to x1 and y0 to y1; a
// 3D grid also takes z0 and z1. Values belong to the centres of its cells. Without
// it, the axes show indices.
func (f *Figure) Extent(x0, x1, y0, y1 float64, z ...float64) *Figure {
	extent := []span{*newSpan("Extent", x0, x1), *newSpan("Extent", y0, y1)}
	if len(z) == 2 {
		extent = append(extent, *newSpan("Extent", z[0], z[1]))
	}
	solid := slices.ContainsFunc(f.data(), func(l *layer) bool { _, ok := l.mark.(cutaway); return ok })
	if len(z) != 2 && (len(z) > 0 || solid) {
		panic(fmt.Sprintf("plots.Extent: %d numbers; a 2D grid takes 4, and a 3D grid 6", 4+len(z)))
	}
	return f.change(func(g *Figure) {
		for _, l := range g.data() {
			g.place(l, extent)
		}
	})
}

// place gives a layer an extent, if it is a grid.
func (f *Figure) place(l *layer, extent []span) {
	switch m := l.mark.(type) {
	case gridMark:
		nx, ny := m.sizes()
		l.mark, l.x, l.y = m.on(extent[0], extent[1]), cellsReach(extent[0], nx), cellsReach(extent[1], ny)
	case cutaway:
		copy(m.box[:], extent)
		l.mark, l.space = m, &m.box
	default:
		return
	}
	l.extent = extent
	f.x.whole, f.y.whole, f.wholeSpace = false, false, false
}

// shareExtent gives the first extent among the layers to the grids that have none.
func (f *Figure) shareExtent() {
	data := f.data()
	first := slices.IndexFunc(data, func(l *layer) bool { return l.extent != nil })
	for _, l := range data {
		if first >= 0 && l.extent == nil {
			f.place(l, data[first].extent)
		}
	}
}

// point returns where a position in cells lies on the page. The centre of the
// first cell is (0, 0).
func (g grid) point(v view, i, j float64) vg.Point {
	return v.at(g.x.at((i+0.5)/float64(g.nx)), g.y.at((j+0.5)/float64(g.ny)))
}

// A block is the cells from i0, j0 up to but without i1, j1.
type block struct{ i0, i1, j0, j1 int }

// drawImage paints each pixel of the visible part of the grid in the colour of
// the block of cells that it covers.
func (g grid) drawImage(v view, shade func(block) color.RGBA) {
	lo, hi := v.at(g.x.lo, g.y.lo), v.at(g.x.hi, g.y.hi)
	r := vg.Rectangle{
		Min: vg.Point{X: max(lo.X, v.Min.X), Y: max(lo.Y, v.Min.Y)},
		Max: vg.Point{X: min(hi.X, v.Max.X), Y: min(hi.Y, v.Max.Y)},
	}
	if r.Min.X >= r.Max.X || r.Min.Y >= r.Max.Y {
		return
	}
	w, h := cells(r.Size())
	columns := cover(w, g.nx, r.Min.X, r.Max.X, func(i float64) vg.Length { return g.point(v, i, 0).X })
	rows := cover(h, g.ny, r.Min.Y, r.Max.Y, func(j float64) vg.Length { return g.point(v, 0, j).Y })
	img := image.NewRGBA(image.Rect(0, 0, w, h))
	for j, row := range rows {
		pixels := img.Pix[(h-1-j)*img.Stride:]
		if j > 0 && row == rows[j-1] {
			copy(pixels[:img.Stride], pixels[img.Stride:])
			continue
		}
		var c color.RGBA
		for i, column := range columns {
			if i == 0 || column != columns[i-1] {
				c = shade(block{column[0], column[1], row[0], row[1]})
			}
			img.SetRGBA(i, h-1-j, c)
		}
	}
	v.DrawImage(r, img)
}

// cover returns, for each of the pixels between two places on the page, the range
// of the n cells whose centres lie on it, or else the one cell under its centre.
func cover(pixels, n int, from, to vg.Length, place func(cell float64) vg.Length) [][2]int {
	ranges := make([][2]int, pixels)
	pixel := (to - from) / vg.Length(pixels)
	next, under := 0, 0
	for next < n && place(float64(next)) < from {
		next++
	}
	for p := range ranges {
		start, end := next, from+vg.Length(p+1)*pixel
		for next < n && place(float64(next)) <= end {
			next++
		}
		for under < n-1 && place(float64(under)+0.5) < end-pixel/2 {
			under++
		}
		ranges[p] = [2]int{start, next}
		if start == next {
			ranges[p] = [2]int{under, under + 1}
		}
	}
	return ranges
}

// standout returns the index of the value that stands for a block: one that is
// not finite, or else the greatest or the least, whichever lies much further from
// the block's mean or, failing that, from usual. So spikes survive, and ridges.
func (g grid) standout(values []float64, b block, usual float64) int {
	lo := b.j0*g.nx + b.i0
	hi, least, greatest, mean := lo, values[lo], values[lo], 0.0
	share := 1 / float64((b.i1-b.i0)*(b.j1-b.j0))
	for j := b.j0; j < b.j1; j++ {
		first := j*g.nx + b.i0
		for i, x := range values[first : j*g.nx+b.i1] {
			if !finite(x) {
				return first + i
			}
			if x < least {
				lo, least = first+i, x
			}
			if x > greatest {
				hi, greatest = first+i, x
			}
			mean += x * share
		}
	}
	if up, down := greatest-mean, mean-least; up > 2*down || down <= 2*up && math.Abs(greatest-usual) >= math.Abs(least-usual) {
		return hi
	}
	return lo
}

// usual returns the mean of the finite values.
func usual(values []float64, s spread) (mean float64) {
	share := 1 / float64(len(values)-s.nonFinite)
	for _, x := range values {
		if finite(x) {
			mean += x * share
		}
	}
	return mean
}
