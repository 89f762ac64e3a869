package sparse

import (
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/gopherlab/gopherlab/internal/observe"
	"github.com/gopherlab/gopherlab/ops"
)

// A Side says what a stencil finds past one end of an axis.
type Side int

const (
	// Dirichlet is zero, one step past the last unknown.
	Dirichlet Side = iota
	// DirichletFace is zero half a step past it, on the face of its cell.
	DirichletFace
	// Neumann is no slope on that face: nothing flows through it.
	Neumann
	// Periodic is the other end. Either side of an axis makes both periodic.
	Periodic
)

// An Axis has N unknowns between two sides.
type Axis struct {
	N         int
	Low, High Side
}

// find returns the unknown that stands for point i, and its factor, by reflecting at the sides.
func (a Axis) find(i int) (unknown, factor int) {
	if a.Low == Periodic || a.High == Periodic {
		return (i%a.N + a.N) % a.N, 1
	}
	for factor = 1; i < 0 || i >= a.N; {
		side, mirror, outward := a.Low, -1, -1 // mirror is twice the place of the face
		if i >= a.N {
			side, mirror, outward = a.High, 2*a.N-1, 1
		}
		if side == Dirichlet {
			if mirror += outward; 2*i == mirror {
				return 0, 0
			}
		}
		if i = mirror - i; side != Neumann {
			factor = -factor
		}
	}
	return i, factor
}

// Stencil returns the matrix that gives each point of a grid the weighted sum of the points at
// some offsets from it. The grid has one, two or three axes, and the first runs fastest.
//
//	dx := sparse.Stencil(map[[3]int]float64{{-1}: -0.5, {1}: 0.5}, sparse.Axis{N: n, Low: sparse.Periodic})
func Stencil[T ops.Scalar](weights map[[3]int]T, axes ...Axis) *Matrix[T] {
	return fromStencil("sparse.Stencil", weights, axes)
}

// Laplacian returns h² times −Δ on such a grid: the stencil 2, −1 along each axis.
func Laplacian[T ops.Scalar](axes ...Axis) *Matrix[T] {
	weights := map[[3]int]T{}
	for k := range min(len(axes), 3) {
		var before, after [3]int
		before[k], after[k] = -1, 1
		weights[before], weights[after] = -1, -1
		weights[[3]int{}] += 2
	}
	return fromStencil("sparse.Laplacian", weights, axes)
}

func fromStencil[T ops.Scalar](op string, weights map[[3]int]T, axes []Axis) *Matrix[T] {
	grid, points := checkAxes(op, axes)
	// By rising column, and in an order that is the same on every run.
	offsets := slices.SortedFunc(maps.Keys(weights), func(p, q [3]int) int {
		return slices.Compare([]int{p[2], p[1], p[0]}, []int{q[2], q[1], q[0]})
	})
	type link struct{ unknown, factor int }
	links, values := make([][3][]link, len(offsets)), make([]T, len(offsets))
	for s, offset := range offsets {
		values[s] = weights[offset]
		for k, axis := range grid {
			if k >= len(axes) && offset[k] != 0 {
				panic(fmt.Sprintf("%s: the offset %v on a grid of %d axes", op, offset, len(axes)))
			}
			links[s][k] = make([]link, axis.N)
			for i := range links[s][k] {
				links[s][k][i].unknown, links[s][k][i].factor = axis.find(i + offset[k])
			}
		}
	}
	b, nx, ny := newBuilder[T](op, points, points), grid[0].N, grid[1].N
	for row := range points {
		i, j, k := row%nx, row/nx%ny, row/nx/ny
		for s, v := range values {
			x, y, z := links[s][0][i], links[s][1][j], links[s][2][k]
			if factor := x.factor * y.factor * z.factor; factor < 0 {
				b.Add(row, x.unknown+nx*(y.unknown+ny*z.unknown), -v)
			} else if factor > 0 {
				b.Add(row, x.unknown+nx*(y.unknown+ny*z.unknown), v)
			}
		}
		if row%(1<<16) == 0 {
			observe.Poll()
		}
	}
	return b.Matrix()
}

func checkAxes(op string, axes []Axis) (grid [3]Axis, points int) {
	grid, size := [3]Axis{{N: 1}, {N: 1}, {N: 1}}, 1.0
	if len(axes) == 0 || len(axes) > 3 {
		panic(fmt.Sprintf("%s: %d axes, but there must be one, two or three", op, len(axes)))
	}
	for k, a := range axes {
		low, high := min(a.Low, a.High), max(a.Low, a.High)
		if a.N < 1 || low < Dirichlet || high > Periodic || high == Periodic && low != Periodic && low != Dirichlet {
			panic(fmt.Sprintf("%s: axis %d is %+v, but needs N ≥ 1, and two sides or Periodic", op, k, a))
		}
		grid[k], size = a, size*float64(a.N)
	}
	if size > math.MaxInt32 {
		panic(fmt.Sprintf("%s: %g points, but there can be at most %d", op, size, math.MaxInt32))
	}
	return grid, int(size)
}
