package plots

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"

	"github.com/gopherlab/gopherlab/internal/observe"
)

// Contours draws the level lines of a 2D grid, rows of values or a [MeshField], with their
// levels written on them. Without levels it takes about ten round ones. Negative
// levels of a field with both signs are dashed. Over a heat map the lines are plain.
func Contours(values Values, levels ...float64) *Figure {
	return contoursOf("Contours", values, nil, levels)
}

// Contour is [Contours] for a list of nx by ny values, laid out as for [Heatmap].
func Contour(values Values, nx, ny int, levels ...float64) *Figure {
	return contoursOf("Contour", values, []int{nx, ny}, levels)
}

func contoursOf(op string, values Values, shape []int, levels []float64) *Figure {
	if spreadOf(levels...).nonFinite > 0 {
		panic(fmt.Sprintf("plots.%s: the levels %v are not all finite", op, levels))
	}
	if u, ok := values.(MeshField); ok {
		return meshContours(op, u, slices.Sorted(slices.Values(levels)))
	}
	data, nx, ny := planeOf(op, values, shape)
	m := contours{newScalars(data, nx, ny), slices.Sorted(slices.Values(levels))}
	return m.figure(m)
}

type contours struct {
	scalars
	levels []float64
}

func (m contours) on(x, y span) mark { m.x, m.y = x, y; return m }

func (m contours) draw(v view, p pen) {
	if p.shared != nil {
		m.all = *p.shared
	}
	levels := m.levels
	if len(levels) == 0 {
		levels = m.roundLevels(v.colors != nil && v.colors.log)
	}
	names := distinctNumbers(levels)
	coarse := m.inSight(v).coarsened(cells(v.Size()))
	p.Width = 0.8
	var blot *bitmap // of the levels whose lines are too tangled to tell apart
	for i, level := range levels {
		observe.Poll()
		if level == m.all.lo { // draw the rim of the lowest plateau, as for the highest
			level = math.Nextafter(level, m.all.hi)
		}
		paths, vertices := coarse.trace(v, level)
		if vertices > 2*mostVertices/len(levels) && vertices > 2000 {
			if blot == nil {
				blot = newBitmap(v)
			}
			blot.stroke(paths...)
			continue
		}
		style := p
		if p.scale != nil {
			style.Color, style.Width = p.scale.lineColor(level), 1.1
		}
		if level < 0 && m.all.signed() {
			style.Dashes = []vg.Length{3, 1.8}
		}
		for _, path := range paths {
			v.strokeCased(style, path)
		}
		v.tagLines(paths, names[i])
	}
	if blot != nil {
		blot.draw(p.Color, 1)
	}
}

func (m contours) roundLevels(log bool) (levels []float64) {
	lo := m.all.lo
	if log {
		lo = m.all.least
	}
	for _, t := range (ticker{log: log, most: 16}).Ticks(lo, m.all.hi) {
		if !t.IsMinor() && t.Value > lo && t.Value < m.all.hi {
			levels = append(levels, t.Value)
		}
	}
	return levels
}

// inSight returns the part of the field that a view shows, with a margin of cells.
func (s scalars) inSight(v view) scalars {
	within := func(whole span, n int, a *plot.Axis) (first, count int, part span) {
		lo := clamp(math.Floor(whole.part(a.Min)*float64(n))-1, 0, float64(n-1))
		hi := clamp(math.Ceil(whole.part(a.Max)*float64(n))+1, lo+1, float64(n))
		return int(lo), int(hi - lo), span{whole.at(lo / float64(n)), whole.at(hi / float64(n))}
	}
	i, nx, x := within(s.x, s.nx, v.x)
	j, ny, y := within(s.y, s.ny, v.y)
	if nx == s.nx && ny == s.ny {
		return s
	}
	c := s
	c.grid, c.data = grid{nx, ny, x, y}, make([]float64, 0, nx*ny)
	for row := j; row < j+ny; row++ {
		c.data = append(c.data, s.data[row*s.nx+i:][:nx]...)
	}
	return c
}

// coarsened returns the field on a grid of at most w by h cells.
func (s scalars) coarsened(w, h int) scalars {
	if s.nx <= w && s.ny <= h {
		return s
	}
	c := s
	c.nx, c.ny = min(w, s.nx), min(h, s.ny)
	c.data = make([]float64, c.nx*c.ny)
	for k := range c.data {
		i, j := k%c.nx, k/c.nx
		c.data[k] = s.data[s.standout(s.data, block{i * s.nx / c.nx, (i + 1) * s.nx / c.nx, j * s.ny / c.ny, (j + 1) * s.ny / c.ny}, s.usual)]
	}
	return c
}

// trace returns the lines at a level, by marching squares. Edge 2k joins value k
// to the one on its right, and edge 2k+1 to the one above it.
func (s scalars) trace(v view, level float64) (paths [][]vg.Point, vertices int) {
	next, entered := s.crossings(level)
	for _, closed := range []bool{false, true} { // open lines first, from their starts
		for start := range next {
			if next[start] == 0 || entered[start] && !closed {
				continue
			}
			path := []vg.Point{s.crossing(v, start, level)}
			for e := start; next[e] != 0; {
				e, next[e] = int(next[e]-1), 0
				path = append(path, s.crossing(v, e, level))
			}
			path = simplified(path)
			paths, vertices = append(paths, path), vertices+len(path)
		}
	}
	return paths, vertices
}

// crossings returns, for each edge that a line crosses, one more than the edge
// that it crosses next, going with the higher values on its left.
func (s scalars) crossings(level float64) (next []int32, entered []bool) {
	next, entered = make([]int32, 2*len(s.data)), make([]bool, 2*len(s.data))
	for j := range s.ny - 1 {
		for k := j * s.nx; k < (j+1)*s.nx-1; k++ {
			corners := [4]float64{s.data[k], s.data[k+1], s.data[k+s.nx+1], s.data[k+s.nx]} // anticlockwise
			high := [4]bool{corners[0] >= level, corners[1] >= level, corners[2] >= level, corners[3] >= level}
			if high == [4]bool{} || high == [4]bool{true, true, true, true} {
				continue
			}
			middle := mean(corners[:])
			if !finite(middle) {
				continue
			}
			edges, turn := [4]int{2 * k, 2*(k+1) + 1, 2 * (k + s.nx), 2*k + 1}, 1
			if middle < level { // decides a saddle
				turn = 3
			}
			for in := range 4 {
				if !high[in] || high[(in+1)%4] {
					continue
				}
				out := in
				for high[out] || !high[(out+1)%4] {
					out = (out + turn) % 4
				}
				next[edges[in]], entered[edges[out]] = int32(edges[out]+1), true
			}
		}
	}
	return next, entered
}

func (s scalars) crossing(v view, edge int, level float64) vg.Point {
	k := edge / 2
	i, j := float64(k%s.nx), float64(k/s.nx)
	if edge%2 == 0 {
		return s.point(v, i+s.between(k, k+1, level), j)
	}
	return s.point(v, i, j+s.between(k, k+s.nx, level))
}

func (s scalars) between(a, b int, level float64) float64 {
	if t := (span{s.data[a], s.data[b]}).part(level); !math.IsNaN(t) {
		return t
	}
	return 0.5 // the values differ by less than the least number
}

// simplified drops the vertices of a path that are too close to be seen apart.
func simplified(path []vg.Point) []vg.Point {
	if len(path) < 12 {
		return path
	}
	kept := path[:1]
	for _, p := range path[1 : len(path)-1] {
		if distance(p, kept[len(kept)-1]) > 1.2 {
			kept = append(kept, p)
		}
	}
	return append(kept, path[len(path)-1])
}
