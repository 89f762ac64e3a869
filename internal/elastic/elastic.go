// Package elastic makes the elasticity problem on which multigrid is tested and timed.
package elastic

import (
	"math"

	"github.com/gopherlab/gopherlab/internal/scalar"
	"github.com/gopherlab/gopherlab/ops"
	"github.com/gopherlab/gopherlab/ops/sparse"
)

// Sheet returns plane strain with Poisson's ratio 0.3 in bilinear squares, on n² nodes that are
// clamped all round or free, and its two shifts and its turn. Both are on the default device.
func Sheet[T ops.Scalar](n int, clamped bool) (*sparse.Matrix[T], []*ops.Vector[T]) {
	element, b := squareElement(0.3), sparse.NewBuilder[T](2*n*n, 2*n*n)
	first, last := 0, n-1
	if clamped {
		first, last = -1, n
	}
	for y := first; y < last; y++ {
		for x := first; x < last; x++ {
			unknown := func(k int) (int, bool) {
				i, j := x+k/2%2, y+k/4
				return 2*(i+n*j) + k%2, min(i, j) >= 0 && max(i, j) < n
			}
			for k, v := range element {
				row, rowFree := unknown(k / 8)
				if col, free := unknown(k % 8); free && rowFree {
					b.Add(row, col, scalar.Narrow[T](complex(v, 0)))
				}
			}
		}
	}
	right, up, turn := make([]T, 2*n*n), make([]T, 2*n*n), make([]T, 2*n*n)
	for i := range n * n {
		right[2*i], up[2*i+1] = 1, 1
		turn[2*i], turn[2*i+1] = scalar.Narrow[T](complex(float64(-i/n), 0)), scalar.Narrow[T](complex(float64(i%n),
			0))
	}
	return b.Matrix(), []*ops.Vector[T]{ops.FromSlice(right), ops.FromSlice(up), ops.FromSlice(turn)}
}

// squareElement integrates the strain energy by four Gauss points.
func squareElement(ratio float64) (stiffness [64]float64) {
	lambda, mu := ratio/(1+ratio)/(1-2*ratio), 0.5/(1+ratio)
	sign := func(bit int) float64 { return float64(2*(bit%2) - 1) }
	for point := range 4 {
		gradient := func(corner int) [2]float64 {
			sx, sy := sign(corner), sign(corner/2)
			return [2]float64{sx * (1 + sy*sign(point/2)/math.Sqrt(3)) / 4, sy * (1 + sx*sign(point)/math.Sqrt(3)) / 4}
		}
		for k := range stiffness {
			p, q, i, j := gradient(k/16), gradient(k%8/2), k/8%2, k%2
			if stiffness[k] += lambda*p[i]*q[j] + mu*p[j]*q[i]; i == j {
				stiffness[k] += mu * (p[0]*q[0] + p[1]*q[1])
			}
		}
	}
	return stiffness
}
