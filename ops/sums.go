package ops

import (
	"fmt"

	"github.com/gopherlab/gopherlab/internal/device"
	"github.com/gopherlab/gopherlab/internal/kernels/bins"
	"github.com/gopherlab/gopherlab/internal/kernels/scan"
	"github.com/gopherlab/gopherlab/internal/operand"
)

// CumSum sets entry i of dst to the sum of the entries 0 to i of x. T is a float, a complex
// number or an integer of at least 32 bits, or a struct or array of them, each of which is summed.
func CumSum[T any](dst, x *Vector[T]) *Vector[T] {
	const op = "ops.CumSum"
	dst = destination(op, dst, live(op, "x", x))
	sums := device.Columns(dst.data())
	for c, column := range addends(op, apart(x, dst).data()) {
		scan.Through(sums[c], column)
	}
	return dst
}

// ScatterAdd adds entry i of values to the entry index.At(i) of dst, which must not be nil. Indices
// may repeat, and the result has the same bits every time. T is as for [CumSum]. An index that is
// out of range causes a panic, and leaves dst as it was.
func ScatterAdd[T any, I Integer](dst *Vector[T], index *Vector[I], values *Vector[T]) *Vector[T] {
	const op = "ops.ScatterAdd"
	matching(op, "values", values, live(op, "index", index))
	operand.Check(op, "dst", live(op, "dst", dst), index.Device(), dst.Len())
	if i := bins.Add(device.Columns(dst.data()), device.ColumnOf(separate(index, dst)), addends(op, separate(values, dst))); i >= 0 {
		panic(fmt.Sprintf("%s: entry %d of index is %d, but dst has length %d", op, i, index.At(i), dst.Len()))
	}
	return dst
}

// Histogram sets dst to the counts of x in n bins of one width from low to high. As in NumPy, a bin
// holds its lower edge, the last one also holds high, and NaNs and entries outside are not counted.
func Histogram[T Ordered](dst *Vector[int], x *Vector[T], n int, low, high float64) *Vector[int] {
	const op = "ops.Histogram"
	edges, ok := bins.NewEdges(n, low, high)
	if !ok {
		panic(fmt.Sprintf("%s: there cannot be %d bins from %v to %v", op, n, low, high))
	}
	dst = sized(op, dst, live(op, "x", x).Device(), n)
	bins.Histogram(dst.data(), device.ColumnOf(separate(x, dst)), edges)
	return dst
}

// sized is destination for a result whose length is not that of an operand.
func sized[T any](op string, dst *Vector[T], dev Device, n int) *Vector[T] {
	if dst == nil {
		return undefinedOn[T](dev, n)
	}
	operand.Check(op, "dst", live(op, "dst", dst), dev, n)
	return dst
}

// addends returns the columns of x, unless one is too narrow to hold its sums.
func addends[T any](op string, x device.Array[T]) []device.Column {
	columns := device.Columns(x)
	for _, c := range columns {
		if c.Size < 4 {
			panic(fmt.Sprintf("%s: sums would overflow the type %v; make the entries int with ops.Map", op, c.Kind))
		}
	}
	return columns
}
