package ops

import (
	"fmt"
	"slices"

	"github.com/gopherlab/gopherlab/internal/device"
)

// SumAlong2 sets dst to the sums of g along an axis, which is 0 for x and 1 for y. So along x,
// entry j of dst is the sum of g.At(i, j) over all i. E is as for [CumSum].
func SumAlong2[E any](dst *Vector[E], g *Grid2[E], axis int) *Vector[E] {
	const op = "ops.SumAlong2"
	if g == nil {
		panic(op + ": the grid is nil")
	}
	return sumAlong(op, &g.grid, dst, axis)
}

// SumAlong3 is [SumAlong2] with the axis 2 for z. The other two axes are those of dst, in their order.
func SumAlong3[E any](dst *Grid2[E], g *Grid3[E], axis int) *Grid2[E] {
	const op = "ops.SumAlong3"
	if g == nil {
		panic(op + ": the grid is nil")
	}
	rest := without(op, g.dims, g.rank, axis)
	if dst == nil {
		return sumAlong(op, &g.grid, nil, axis).Grid2(rest[0], rest[1])
	}
	if dst.dims != rest {
		panic(fmt.Sprintf("%s: dst is %s, but %s is needed", op, extents(dst.dims, 2), extents(rest, 2)))
	}
	sumAlong(op, &g.grid, dst.Vector(), axis)
	return dst
}

// without returns the size of a grid less an axis.
func without(op string, dims [3]int, rank, axis int) [3]int {
	if axis < 0 || axis >= rank {
		panic(fmt.Sprintf("%s: a grid of %s has no axis %d", op, extents(dims, rank), axis))
	}
	return [3]int(slices.Concat(dims[:axis], dims[axis+1:], []int{1}))
}

func sumAlong[E any](op string, g *grid[E], dst *Vector[E], axis int) *Vector[E] {
	dst = sized(op, dst, live(op, "the grid", &g.entries).Device(), points(op, without(op, g.dims, g.rank, axis), 2))
	inner, sums := 1, device.Columns(dst.data())
	for _, extent := range g.dims[:axis] {
		inner *= extent
	}
	for c, x := range addends(op, separate(&g.entries, dst)) {
		if dst.Len() > 0 {
			foldColumn(sums[c], x, inner*x.Parts(), g.dims[axis])
		}
	}
	return dst
}

// foldColumn names the instances, which a generic function would have each of its callers compile again.
func foldColumn(dst, x device.Column, inner, length int) {
	fold := device.ForSums(x, foldAll[uint32, uint32], foldAll[uint64, uint64], foldAll[float32, float64],
		foldAll[float64, float64])
	fold(dst, x, inner, length)
}

// fanIn is how many numbers an index of a kernel adds. More would leave the cores too few
// indices, or too many places in memory to read from at once.
const fanIn = 16

// foldAll sums the middle axis of x, which is inner × length × any, x fastest, in a tree.
func foldAll[T, Sum device.Addend](dst, x device.Column, inner, length int) {
	foldInto[T, Sum](over(device.As[T](dst)), over(device.As[T](x)), inner, length)
}

func foldInto[T, Sum, X device.Addend](dst *Vector[T], x *Vector[X], inner, length int) {
	if length <= fanIn {
		fold[Sum](dst, x, inner, inner*length)
		return
	}
	shorter := (length + fanIn - 1) / fanIn
	sums := undefinedOn[Sum](dst.Device(), dst.Len()*shorter)
	defer sums.Free()
	fold[Sum](sums, x, inner*shorter, inner*length)
	foldInto[T, Sum](dst, sums, inner, shorter)
}

// fold cuts each row of x into pieces as long as a row of dst, and adds them.
// So neighbouring indices read neighbouring numbers, whichever axis is summed.
func fold[Sum, T, X device.Addend](dst *Vector[T], x *Vector[X], dstRow, xRow int) {
	For2(dstRow, dst.Len()/dstRow, translated1(func(i, row int) {
		var sum Sum
		for k := i; k < xRow; k += dstRow {
			sum += Sum(x.At(row*xRow + k))
		}
		dst.Set(row*dstRow+i, T(sum))
	}, (*Sum)(nil), &xRow, &x, &dstRow, &dst, (*T)(nil)))
}
