package ops

import (
	"fmt"
	"math/bits"
	"strings"
)

// A Grid2 is nx×ny entries on one device: numbers, or structs or arrays of numbers.
// Kernels read and write them with At, Wrap and Set. Outside a kernel those work
// too, but on a GPU each call is a transfer; for many, use Host and SetHost.
type Grid2[E any] struct{ grid[E] }

// A Grid3 is a [Grid2] with a third axis.
type Grid3[E any] struct{ grid[E] }

// The translator of kernels relies on the order of these fields.
type grid[E any] struct {
	entries Vector[E] // x runs fastest
	dims    [3]int
	rank    int
}

// NewGrid2 returns a grid of zeros on the default device.
func NewGrid2[E any](nx, ny int) *Grid2[E] {
	return &Grid2[E]{newGrid[E]("ops.NewGrid2", [3]int{nx, ny, 1}, 2)}
}

// NewGrid3 returns a grid of zeros on the default device.
func NewGrid3[E any](nx, ny, nz int) *Grid3[E] {
	return &Grid3[E]{newGrid[E]("ops.NewGrid3", [3]int{nx, ny, nz}, 3)}
}

func newGrid[E any](op string, dims [3]int, rank int) grid[E] {
	return grid[E]{*Zeros[E](points(op, dims, rank)), dims, rank}
}

// Grid2 returns the entries of v as a grid, x fastest, which shares v's memory.
func (v *Vector[T]) Grid2(nx, ny int) *Grid2[T] {
	return &Grid2[T]{v.shaped("ops.Vector.Grid2", [3]int{nx, ny, 1}, 2)}
}

// Grid3 returns the entries of v as a grid, x fastest, which shares v's memory.
func (v *Vector[T]) Grid3(nx, ny, nz int) *Grid3[T] {
	return &Grid3[T]{v.shaped("ops.Vector.Grid3", [3]int{nx, ny, nz}, 3)}
}

func (v *Vector[T]) shaped(op string, dims [3]int, rank int) grid[T] {
	if n := live(op, "the vector", v).Len(); points(op, dims, rank) != n {
		panic(fmt.Sprintf("%s: a grid of %s from a vector of length %d", op, extents(dims, rank), n))
	}
	return grid[T]{*v, dims, rank}
}

// points returns the product of dims, and panics unless that is a count.
func points(op string, dims [3]int, rank int) int {
	n := uint64(1)
	for _, extent := range dims {
		over, product := bits.Mul64(n, uint64(extent))
		if extent < 0 || over != 0 || product > 1<<60 {
			panic(fmt.Sprintf("%s: the size %s is negative or too large", op, extents(dims, rank)))
		}
		n = product
	}
	return int(n)
}

func extents(dims [3]int, rank int) string {
	return strings.ReplaceAll(strings.Trim(fmt.Sprint(dims[:rank]), "[]"), " ", "×")
}

// Dims returns the number of points along each axis.
func (g *Grid2[E]) Dims() (nx, ny int) { return g.dims[0], g.dims[1] }

// At returns the entry at (i, j).
func (g *Grid2[E]) At(i, j int) E { return g.entries.At(g.index(i, j, 0)) }

// Wrap is At with periodic sides: any index is taken modulo the size of its axis.
func (g *Grid2[E]) Wrap(i, j int) E { return g.At(wrap(i, g.dims[0]), wrap(j, g.dims[1])) }

// Set changes the entry at (i, j).
func (g *Grid2[E]) Set(i, j int, value E) { g.entries.Set(g.index(i, j, 0), value) }

// Clone returns a copy of g on the same device.
func (g *Grid2[E]) Clone() *Grid2[E] { return g.entries.Clone().Grid2(g.Dims()) }

// To returns a copy of g on a device.
func (g *Grid2[E]) To(dev Device) *Grid2[E] { return g.entries.To(dev).Grid2(g.Dims()) }

// Dims returns the number of points along each axis.
func (g *Grid3[E]) Dims() (nx, ny, nz int) { return g.dims[0], g.dims[1], g.dims[2] }

// At returns the entry at (i, j, k).
func (g *Grid3[E]) At(i, j, k int) E { return g.entries.At(g.index(i, j, k)) }

// Wrap is At with periodic sides: any index is taken modulo the size of its axis.
func (g *Grid3[E]) Wrap(i, j, k int) E {
	return g.At(wrap(i, g.dims[0]), wrap(j, g.dims[1]), wrap(k, g.dims[2]))
}

// Set changes the entry at (i, j, k).
func (g *Grid3[E]) Set(i, j, k int, value E) { g.entries.Set(g.index(i, j, k), value) }

// Clone returns a copy of g on the same device.
func (g *Grid3[E]) Clone() *Grid3[E] { return g.entries.Clone().Grid3(g.Dims()) }

// To returns a copy of g on a device.
func (g *Grid3[E]) To(dev Device) *Grid3[E] { return g.entries.To(dev).Grid3(g.Dims()) }

func (g *grid[E]) index(i, j, k int) int {
	if uint(i) >= uint(g.dims[0]) || uint(j) >= uint(g.dims[1]) || uint(k) >= uint(g.dims[2]) {
		panic(fmt.Sprintf("ops: index %v in a grid of %s", []int{i, j, k}[:g.rank], extents(g.dims, g.rank)))
	}
	return (k*g.dims[1]+j)*g.dims[0] + i
}

func wrap(i, n int) int {
	if uint(i) < uint(n) || n == 0 {
		return i
	}
	return (i%n + n) % n
}

// Vector returns the entries, x fastest, as a vector that shares the grid's memory.
// Arithmetic, random fills and the solvers take that.
func (g *grid[E]) Vector() *Vector[E] { return &g.entries }

// Len returns the number of entries.
func (g *grid[E]) Len() int { return g.entries.Len() }

// Shape returns the number of points along each axis, x first.
func (g *grid[E]) Shape() []int { return append([]int(nil), g.dims[:g.rank]...) }

// Device returns the device that holds the grid.
func (g *grid[E]) Device() Device { return g.entries.Device() }

// Host returns a copy of the entries, x fastest.
func (g *grid[E]) Host() []E { return g.entries.Host() }

// SetHost copies s, x fastest, into the grid.
func (g *grid[E]) SetHost(s []E) { g.entries.SetHost(s) }

// Free releases the memory at once, as [Vector.Free] does.
func (g *grid[E]) Free() { g.entries.Free() }

// String returns the type, size, device and the first and last few entries.
func (g *grid[E]) String() string {
	if g.Device() == nil {
		return "a grid that has not been made"
	}
	return fmt.Sprintf("Grid%d[%T] of %s on %v%s", g.rank, *new(E), extents(g.dims, g.rank), g.Device(), g.entries.preview())
}

// Like returns zeros of the type and size of a vector or grid, on its device.
func Like[A interface{ like() A }](a A) A { return a.like() }

//nolint:unused // through the constraint of Like
func (v *Vector[T]) like() *Vector[T] {
	return zerosOn[T](live("ops.Like", "the vector", v).Device(), v.Len())
}
func (g *Grid2[E]) like() *Grid2[E] { return g.entries.like().Grid2(g.Dims()) } //nolint:unused // as above
func (g *Grid3[E]) like() *Grid3[E] { return g.entries.like().Grid3(g.Dims()) } //nolint:unused // as above
