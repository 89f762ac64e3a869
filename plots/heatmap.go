package plots

import (
	"fmt"
	"image/color"
)

// Heatmap draws a field of nx by ny values, x varying fastest and y upwards, with
// a colour bar. Values of both signs get a diverging scale, centred on zero.
// Where a pixel covers many values it shows the one that stands out.
func Heatmap[V Values](values V, nx, ny int) *Figure { return heatmapOf(floats(values), nx, ny) }

func heatmapOf(values []float64, nx, ny int) *Figure {
	s := newScalars("Heatmap", values, nx, ny)
	return s.figure(heatmap{s})
}

// scalars is a real field on a grid.
type scalars struct {
	grid
	data  []float64
	all   spread
	usual float64
}

func newScalars(op string, values []float64, nx, ny int) scalars {
	all := spreadOf(values...)
	return scalars{newGrid(op, len(values), nx, ny), values, all, usual(values, all)}
}

func (s scalars) values() spread { return s.all }

func (s scalars) note() string { return s.all.constancy() }

// constancy is the note for a field whose values are all the same.
func (s spread) constancy() string {
	if s.lo == s.hi {
		return "constant at " + number(s.lo)
	}
	return ""
}

type heatmap struct{ scalars }

func (m heatmap) on(x, y span) mark { m.x, m.y = x, y; return m }

func (m heatmap) draw(v view, _ pen) {
	m.drawImage(v, func(b block) color.RGBA { return v.colors.color(m.data[m.standout(m.data, b, m.usual)]) })
}

// All stands for a whole axis in [Slice].
const All = -1

// Slice draws a plane of an array of any dimension as a [Heatmap]. The first
// index varies fastest. Of the indices at, two are [All]:
//
//	plots.Slice(u, []int{n, n, n}, plots.All, plots.All, n/2)
//
// Without them, it is the plane of the first two axes through the middle.
func Slice[V Values](values V, dims []int, at ...int) *Figure { return slice(floats(values), dims, at) }

func slice(values []float64, dims, at []int) *Figure {
	if len(at) == 0 && len(dims) >= 2 {
		at = []int{All, All}
		for _, n := range dims[2:] {
			at = append(at, n/2)
		}
	}
	free, strides, offset, title := plane(len(values), dims, at)
	nx, ny := dims[free[0]], dims[free[1]]
	cut := make([]float64, nx*ny)
	for k := range cut {
		cut[k] = values[offset+k%nx*strides[0]+k/nx*strides[1]]
	}
	return heatmapOf(cut, nx, ny).XLabel(axisName(free[0])).YLabel(axisName(free[1])).Title(title)
}

// plane finds the two free axes of a slice, their strides and its first value.
func plane(values int, dims, at []int) (free, strides []int, offset int, title string) {
	if len(at) != len(dims) {
		panic(fmt.Sprintf("plots.Slice: %d indices for %d dimensions", len(at), len(dims)))
	}
	stride, count := 1, 1.0
	for d, i := range at {
		switch {
		case i == All && dims[d] >= 0:
			free, strides = append(free, d), append(strides, stride)
		case i < 0 || i >= dims[d]:
			panic(fmt.Sprintf("plots.Slice: the indices %v are outside the dimensions %v", at, dims))
		default:
			if title != "" {
				title += ", "
			}
			offset, title = offset+i*stride, fmt.Sprintf("%s%s = %d", title, axisName(d), i)
		}
		stride, count = stride*dims[d], count*float64(dims[d])
	}
	if count != float64(values) {
		panic(fmt.Sprintf("plots.Slice: %d values do not fill the dimensions %v", values, dims))
	}
	if len(free) != 2 {
		panic(fmt.Sprintf("plots.Slice: two indices must be plots.All, not %d", len(free)))
	}
	return free, strides, offset, title
}

func axisName(d int) string {
	if d < 4 {
		return "xyzt"[d : d+1]
	}
	return fmt.Sprint("axis ", d)
}
