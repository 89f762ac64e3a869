package plots

import (
	"image"
	"image/color"
	"math"
	"slices"
)

// A cutaway is a 3D field as a block whose corner nearest to the viewer is cut
// away, up to the planes through the middle cell.
type cutaway struct {
	box    box
	n      [3]int
	planes [3][3][]float64 // across each axis, the first, middle and last; no more can be seen
	all    spread
}

func cutawayOf(data []float64, n [3]int) *Figure {
	if slices.Contains(n[:], 0) {
		return newFigure()
	}
	m := cutaway{n: n, all: spreadOf(data...)}
	strides := [3]int{1, n[0], n[0] * n[1]}
	for d := range n {
		m.box[d] = span{-0.5, float64(n[d]) - 0.5}
		a, b := (d+1)%3, (d+2)%3
		for which, at := range m.indices(d) {
			m.planes[d][which] = widen(n[a]*n[b], func(k int) float64 {
				return data[at*strides[d]+k%n[a]*strides[a]+k/n[a]*strides[b]]
			})
		}
	}
	f := solidFigure()
	f.wholeSpace = true
	return f.add(layer{mark: m, role: backdrop, space: &m.box})
}

// indices returns those of the planes across an axis.
func (m *cutaway) indices(d int) [3]int { return [3]int{0, m.n[d] / 2, m.n[d] - 1} }

func (m cutaway) values() spread { return m.all }

func (m cutaway) note() string { return m.all.constancy() }

// A hit is where a line of sight meets the block.
type hit struct {
	axis, plane int // as in planes
	cell        [3]int
	value       float64
}

// sight returns a function that follows the line of sight through a point of the page's axes.
func (m cutaway) sight(c camera) func(x, y float64) (h hit, ok bool) {
	var depths [3][3]float64 // along each axis, of the far side, the cut and the near side
	var front [3]int
	for d, s := range m.box {
		if math.Abs(c.near[d]) < 1e-12 { // so that it meets every plane
			c.near[d] = 1e-12
		}
		middle, n := float64(m.n[d]/2), float64(m.n[d])
		depths[d], front[d] = [3]float64{s.lo, s.at((middle + 1) / n), s.hi}, 2
		if c.near[d] < 0 {
			depths[d], front[d] = [3]float64{s.hi, s.at(middle / n), s.lo}, 0
		}
	}
	return func(x, y float64) (h hit, ok bool) {
		var origin vec
		exit, cut, entry, cutAxis := math.Inf(-1), math.Inf(-1), math.Inf(1), 0
		for d := range origin {
			origin[d] = x*c.right[d] + y*c.up[d]
			depth := func(side int) float64 { return (depths[d][side] - origin[d]) / c.near[d] }
			exit = max(exit, depth(0))
			if t := depth(1); t > cut {
				cut, cutAxis = t, d
			}
			if t := depth(2); t < entry {
				entry, h = t, hit{axis: d, plane: front[d]}
			}
		}
		if cut < entry {
			entry, h = cut, hit{axis: cutAxis, plane: 1}
		}
		if !(entry >= exit) || !finite(entry) {
			return h, false
		}
		for d, n := range m.n {
			h.cell[d] = max(0, min(n-1, int(m.box[d].part(origin[d]+entry*c.near[d])*float64(n))))
		}
		a, b := (h.axis+1)%3, (h.axis+2)%3
		h.cell[h.axis] = m.indices(h.axis)[h.plane]
		h.value = m.planes[h.axis][h.plane][h.cell[a]+m.n[a]*h.cell[b]]
		return h, true
	}
}

func (m cutaway) draw(v view, _ pen) {
	w, h := cells(v.Size())
	img, look := image.NewRGBA(image.Rect(0, 0, w, h)), m.sight(v.camera)
	faces := make([]int, w+1) // of the row above, and of this one so far; 0 for none
	for j := range h {
		y := span{v.y.Max, v.y.Min}.at((float64(j) + 0.5) / float64(h))
		for i := range w {
			at, ok := look(span{v.x.Min, v.x.Max}.at((float64(i)+0.5)/float64(w)), y)
			face := 0
			if ok {
				face = 1 + 3*at.axis + at.plane
			}
			if face != faces[i] || face != faces[i+1] {
				img.SetRGBA(i, j, v.faint)
			} else if ok { // a little shade, to keep the colours true
				img.SetRGBA(i, j, mix(color.Black, v.colors.color(at.value), [3]float64{0.94, 0.88, 1}[at.axis]))
			}
			faces[i+1] = face
		}
	}
	v.DrawImage(v.Rectangle, img)
}
