package plots

import (
	"fmt"
	"slices"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// mostPanels keeps each panel readable on a page of the largest size.
const mostPanels = 144

// Panels sets up to 144 figures side by side, so many to a row, with their axes
// aligned and tagged (a), (b) and so on. A nil figure leaves a gap. The
// title, the axes' labels and the size belong to the whole; other methods change each panel.
func Panels(across int, figures ...*Figure) *Figure {
	if across < 1 || len(figures) > mostPanels {
		panic(fmt.Sprintf("plots.Panels: %d figures, %d to a row; the limits are %d and 1", len(figures), across, mostPanels))
	}
	f := newFigure()
	first := slices.IndexFunc(figures, func(g *Figure) bool { return g != nil })
	if first < 0 {
		return f
	}
	f.panels, f.across, f.theme = slices.Clone(figures), min(across, len(figures)), figures[first].theme
	f.unframed = true
	for _, p := range figures {
		if p != nil && p.theme != f.theme { // the others keep what was set through their plots
			p.Theme(f.theme)
		}
	}
	return f.restyle()
}

// leaves returns the figures that hold data: the panels, or else the figure itself.
func (f *Figure) leaves() []*Figure {
	if f.panels == nil {
		return []*Figure{f}
	}
	var leaves []*Figure
	for _, p := range f.panels {
		if p != nil {
			leaves = append(leaves, p.leaves()...)
		}
	}
	return leaves
}

// change applies a change to the figure, or to each of its panels.
func (f *Figure) change(apply func(*Figure)) *Figure {
	for _, g := range f.leaves() {
		apply(g)
		g.fit()
	}
	return f
}

// refit is for after a change to the layers that [Figure.data] returns.
func (f *Figure) refit() *Figure { return f.change(func(*Figure) {}) }

func (f *Figure) rows() int { return (len(f.panels) + f.across - 1) / f.across }

// panelsSize keeps up to four panels to a row within the width of a notebook.
func (f *Figure) panelsSize() vg.Point {
	width := vg.Length(clamp(9/float64(f.across), 2.4, 6)) * vg.Inch
	most := vg.Point{X: width, Y: min(0.95*width, 3.3*vg.Inch)}
	if f.across == 1 {
		most.Y = 2.6 * vg.Inch
	}
	var cell vg.Point
	for _, p := range f.panels {
		if p == nil {
			continue
		}
		size := p.size
		if p.panels != nil {
			size = p.pageSize()
		} else if size == (vg.Point{}) {
			size = p.sizeWithin(most)
		}
		cell = vg.Point{X: max(cell.X, size.X), Y: max(cell.Y, size.Y)}
	}
	return vg.Point{
		X: min(cell.X*vg.Length(f.across)+2*edge, largest*vg.Inch),
		Y: min(cell.Y*vg.Length(f.rows())+2*edge+height(f.plot.Title.TextStyle, f.plot.Title.Text), largest*vg.Inch),
	}
}

// A tile is a figure with its part of the page, and the margins that align it with its neighbours.
type tile struct {
	layout
	page    vg.Rectangle
	margins margins
}

func (f *Figure) drawPanels(c draw.Canvas) {
	for _, t := range f.tiles(c.Rectangle) {
		t.draw(draw.Canvas{Canvas: c.Canvas, Rectangle: t.page}, t.margins)
	}
}

func (f *Figure) tiles(area vg.Rectangle) (all []tile) {
	if f.panels == nil {
		return nil
	}
	c := draw.Canvas{Rectangle: area}
	tiles := draw.Tiles{Cols: f.across, Rows: f.rows()}
	layouts := make([]layout, len(f.panels))
	columns, rows := make([]margins, tiles.Cols), make([]margins, tiles.Rows)
	tagged := 0
	for i, p := range f.panels {
		if p == nil {
			continue
		}
		layouts[i] = p.layOut(tiles.At(c, 0, 0).Size(), tag(tagged))
		tagged++
		m, column, row := layouts[i].outer, &columns[i%f.across], &rows[i/f.across]
		column.left, column.right = max(column.left, m.left), max(column.right, m.right)
		row.bottom, row.top = max(row.bottom, m.bottom), max(row.top, m.top)
	}
	for i, l := range layouts {
		if l.Figure != nil {
			column, row := columns[i%f.across], rows[i/f.across]
			page := tiles.At(c, i%f.across, i/f.across).Rectangle
			all = append(all, tile{l, page, margins{column.left, column.right, row.bottom, row.top}})
		}
	}
	return all
}

func tag(i int) string {
	if i < 26 {
		return fmt.Sprintf("(%c)", 'a'+i)
	}
	return fmt.Sprintf("(%c%c)", 'a'+i/26-1, 'a'+i%26)
}
