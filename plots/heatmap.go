package plots

import (
	"fmt"
	"image/color"
)

// Heatmap draws a field with a colour bar, y upwards. A grid knows its shape, and
// rows are read as values[y][x]. A plain list, in which x varies fastest, is
// followed by nx and ny. A 3D field is a block whose near corner is cut away.
//
// Values of both signs get a diverging scale, centred on zero. Where a pixel
// covers many values it shows the one that stands out.
func Heatmap(values Values, shape ...int) *Figure {
	data, shape := fieldOf("Heatmap", values, shape)
	if len(shape) == 3 {
		return cutawayOf(data, [3]int(shape))
	}
	nx, ny := twoSides("Heatmap", shape)
	return heatmapOf(data, nx, ny)
}

func heatmapOf(values []float64, nx, ny int) *Figure {
	s := newScalars(values, nx, ny)
	return s.figure(heatmap{s})
}

// scalars is a real field on a grid.
type scalars struct {
	grid
	data  []float64
	all   spread
	usual float64
}

func newScalars(values []float64, nx, ny int) scalars {
	all := spreadOf(values...)
	return scalars{indexGrid(nx, ny), values, all, usual(values, all)}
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
// Without them, it is the plane of the first two axes through the middle. For
// a grid, dims may be nil.
func Slice(array Values, dims []int, at ...int) *Figure {
	values, dims := fieldOf("Slice", array, dims)
	if len(at) == 0 && len(dims) >= 2 {
		at = []int{All, All}
		for _, n := range dims[2:] {
			at = append(at, n/2)
		}
	}
	free, strides, offset, title := plane(dims, at)
	nx, ny := dims[free[0]], dims[free[1]]
	cut := make([]float64, nx*ny)
	for k := range cut {
		cut[k] = values[offset+k%nx*strides[0]+k/nx*strides[1]]
	}
	return heatmapOf(cut, nx, ny).XLabel(axisName(free[0])).YLabel(axisName(free[1])).Title(title)
}

// plane finds the two free axes of a slice, their strides and its first value.
func plane(dims, at []int) (free, strides []int, offset int, title string) {
	if len(at) != len(dims) {
		panic(fmt.Sprintf("plots.Slice: %d indices for %d dimensions", len(at), len(dims)))
	}
	stride := 1
	for d, i := range at {
		switch {
		case i == All:
			free, strides = append(free, d), append(strides, stride)
		case i < 0 || i >= dims[d]:
			panic(fmt.Sprintf("plots.Slice: the indices %v are outside the dimensions %v", at, dims))
		default:
			if title != "" {
				title += ", "
			}
			offset, title = offset+i*stride, fmt.Sprintf("%s%s = %d", title, axisName(d), i)
		}
		stride *= dims[d]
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
