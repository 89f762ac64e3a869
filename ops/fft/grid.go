package fft

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/gopherlab/gopherlab/ops"
)

// Forward2 is [Forward] along both axes of a grid.
func Forward2[C ops.Complex](dst, x *ops.Grid2[C]) *ops.Grid2[C] {
	const op = "fft.Forward2"
	shape := shapeOf(op, x)
	out := transform(op, entries(op, dst, shape), x.Vector(), false, shape...)
	return cmp.Or(dst, out.Grid2(x.Dims()))
}

// Inverse2 undoes [Forward2].
func Inverse2[C ops.Complex](dst, x *ops.Grid2[C]) *ops.Grid2[C] {
	const op = "fft.Inverse2"
	shape := shapeOf(op, x)
	out := transform(op, entries(op, dst, shape), x.Vector(), true, shape...)
	return cmp.Or(dst, out.Grid2(x.Dims()))
}

// Real2 is [Real] for a grid of nx×ny reals, whose transform has (nx/2+1)×ny entries.
func Real2[C ops.Complex, R ops.Real](dst *ops.Grid2[C], x *ops.Grid2[R]) *ops.Grid2[C] {
	const op = "fft.Real2"
	shape := shapeOf(op, x)
	out := fromReals(op, entries(op, dst, halved(shape)), x.Vector(), shape...)
	return cmp.Or(dst, out.Grid2(shape[0]/2+1, shape[1]))
}

// InverseReal2 undoes [Real2] for nx reals along x.
func InverseReal2[R ops.Real, C ops.Complex](dst *ops.Grid2[R], x *ops.Grid2[C], nx int) *ops.Grid2[R] {
	const op = "fft.InverseReal2"
	shape := slices.Replace(shapeOf(op, x), 0, 1, nx)
	out := toReals(op, entries(op, dst, shape), entries(op, x, halved(shape)), shape...)
	return cmp.Or(dst, out.Grid2(nx, shape[1]))
}

// Forward3 is [Forward] along all axes of a grid.
func Forward3[C ops.Complex](dst, x *ops.Grid3[C]) *ops.Grid3[C] {
	const op = "fft.Forward3"
	shape := shapeOf(op, x)
	out := transform(op, entries(op, dst, shape), x.Vector(), false, shape...)
	return cmp.Or(dst, out.Grid3(x.Dims()))
}

// Inverse3 undoes [Forward3].
func Inverse3[C ops.Complex](dst, x *ops.Grid3[C]) *ops.Grid3[C] {
	const op = "fft.Inverse3"
	shape := shapeOf(op, x)
	out := transform(op, entries(op, dst, shape), x.Vector(), true, shape...)
	return cmp.Or(dst, out.Grid3(x.Dims()))
}

// Real3 is [Real] for a grid of nx×ny×nz reals, whose transform has (nx/2+1)×ny×nz entries.
func Real3[C ops.Complex, R ops.Real](dst *ops.Grid3[C], x *ops.Grid3[R]) *ops.Grid3[C] {
	const op = "fft.Real3"
	shape := shapeOf(op, x)
	out := fromReals(op, entries(op, dst, halved(shape)), x.Vector(), shape...)
	return cmp.Or(dst, out.Grid3(shape[0]/2+1, shape[1], shape[2]))
}

// InverseReal3 undoes [Real3] for nx reals along x.
func InverseReal3[R ops.Real, C ops.Complex](dst *ops.Grid3[R], x *ops.Grid3[C], nx int) *ops.Grid3[R] {
	const op = "fft.InverseReal3"
	shape := slices.Replace(shapeOf(op, x), 0, 1, nx)
	out := toReals(op, entries(op, dst, shape), entries(op, x, halved(shape)), shape...)
	return cmp.Or(dst, out.Grid3(nx, shape[1], shape[2]))
}

// A grid is a pointer to an ops.Grid2 or an ops.Grid3.
type grid[E, G any] interface {
	*G
	Vector() *ops.Vector[E]
	Shape() []int
}

func shapeOf[E, G any, P grid[E, G]](op string, x P) []int {
	if x == nil || len(x.Shape()) == 0 {
		panic(op + ": x is nil; make it with ops.NewGrid2 or ops.NewGrid3")
	}
	return x.Shape()
}

// entries returns those of a grid, which must have the given shape, or nil for none.
func entries[E, G any, P grid[E, G]](op string, g P, shape []int) *ops.Vector[E] {
	if g == nil {
		return nil
	}
	if !slices.Equal(g.Shape(), shape) {
		panic(fmt.Sprintf("%s: a grid has the size %v, but %v is needed", op, g.Shape(), shape))
	}
	return g.Vector()
}

func halved(shape []int) []int { return append([]int{shape[0]/2 + 1}, shape[1:]...) }
