package plots

import (
	"testing"

	"github.com/gopherlab/gopherlab/internal/devtest"
	"github.com/gopherlab/gopherlab/ops"
)

func TestRowsAndAnyNumbersAreFields(t *testing.T) {
	type spin int8
	type row []float64
	list := []float64{1, 2, 3, 4, 5, 9}
	for name, values := range map[string]any{
		"rows":       [][]float64{{1, 2, 3}, {4, 5, 9}},
		"named rows": []row{{1, 2, 3}, {4, 5, 9}},
		"arrays":     [2][3]spin{{1, 2, 3}, {4, 5, 9}},
		"bytes":      [][]uint8{{1, 2, 3}, {4, 5, 9}},
	} {
		samePicture(t, name, Heatmap(values), Heatmap(row(list), 3, 2))
		samePicture(t, name, Contours(values, 4), Contour(list, 3, 2, 4))
		samePicture(t, name, Arrows(values, values), Arrows(list, list, 3, 2))
	}
	samePicture(t, "3D", Heatmap([][][]int{{{1, 2, 3}}, {{4, 5, 9}}}), Heatmap(list, 3, 1, 2))
	samePicture(t, "complex", Complex([][]complex64{{1, 1i}}), Complex([]complex128{1, 1i}, 2, 1))
	samePicture(t, "empty", Heatmap([][]int{}), Heatmap([]int{}, 0, 0))
}

func TestGridsKnowTheirShape(t *testing.T) {
	devtest.Each(t, func(t *testing.T, _ ops.Device) {
		list := []int{1, 2, 3, 4, 5, 9, 0, 7, 2, 2, 6, 1}
		spins := ops.FromSlice([]int8{1, 2, 3, 4, 5, 9, 0, 7, 2, 2, 6, 1})
		flat, solid := spins.Grid2(4, 3), spins.Grid3(2, 3, 2)
		samePicture(t, "heat map", Heatmap(flat), Heatmap(list, 4, 3))
		samePicture(t, "contours", Contours(flat), Contour(list, 4, 3))
		samePicture(t, "streamlines", Streamlines(flat, flat), Streamlines(list, list, 4, 3))
		samePicture(t, "line", Line(spins, spins), Line(list, list))
		samePicture(t, "histogram", Histogram(solid), Histogram(list))
		samePicture(t, "block", Heatmap(solid), Heatmap(list, 2, 3, 2))
		samePicture(t, "slice", Slice(solid, nil, 1, All, All), Slice(list, []int{2, 3, 2}, 1, All, All))
		z := []complex64{1, 1i}
		samePicture(t, "complex", Complex(ops.FromSlice(z).Grid2(1, 2)), Complex(z, 1, 2))
		mask := ops.FromSlice([]bool{true, false}).Grid2(2, 1)
		samePicture(t, "mask", Heatmap(mask), Heatmap([]int{1, 0}, 2, 1))
		devtest.Panics(t, func() { Heatmap(ops.NewGrid2[struct{ U, V float64 }](2, 2)) }, "does not hold numbers")
	})
}

func TestWrongValuesAreNamed(t *testing.T) {
	type nested []nested
	rows := [][]int{{1, 2, 3}, {4, 5, 6}}
	for want, misuse := range map[string]func(){
		"first row has 2 values and another has 1": func() { Heatmap([][]int{{1, 2}, {3}}) },
		"write plots.Heatmap(…, nx, ny)":           func() { Heatmap([]int{1, 2}) },
		"write plots.Contour(…, nx, ny)":           func() { Contours([]int{1, 2}) },
		"the field is 3 by 2, not 2 by 3":          func() { Heatmap(rows, 2, 3) },
		"is 1 by 1 by 1, not 2D":                   func() { Contours([][][]int{{{1}}}) },
		"do not fill a grid of -1 by -1":           func() { Heatmap([]int{1}, -1, -1) },
		"cannot draw a <nil>":                      func() { Series(nil) },
		"cannot draw a *ops.Vector[float64]":       func() { Series((*ops.Vector[float64])(nil)) },
		"cannot draw a float64":                    func() { Line(1.5, rows) },
		"[]string does not hold numbers":           func() { Histogram([]string{"1"}) },
		"nested does not hold numbers":             func() { Series(nested{}) },
		"holds complex numbers":                    func() { Series([]complex128{1}) },
		"does not hold complex64":                  func() { Complex(rows) },
		"a 3D grid 6":                              func() { Heatmap([][][]int{{{1}}}).Extent(0, 1, 0, 1) },
	} {
		devtest.Panics(t, misuse, want)
	}
}
