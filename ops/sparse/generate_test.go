package sparse_test

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/gopherlab/gopherlab/internal/devtest"
	"github.com/gopherlab/gopherlab/ops"
	"github.com/gopherlab/gopherlab/ops/sparse"
)

// checkStencil compares a with a matrix that is assembled face by face. weight
// gives the coupling of the point p to its neighbour q, which may be on the boundary.
func checkStencil(t *testing.T, a *sparse.Matrix[float64], dim, n int, weight func(p, q [3]float64, inside bool) float64) {
	t.Helper()
	var row, col []int
	var val []float64
	stride := []int{1, n, n * n, n * n * n}
	point := func(c [3]int) (p [3]float64) {
		for axis := range dim {
			p[axis] = float64(c[axis]+1) / float64(n+1)
		}
		return p
	}
	for i := range stride[dim] {
		for face := range 2 * dim {
			c := [3]int{i % n, i / n % n, i / n / n}
			axis, side, other := face/2, face%2*2-1, c
			other[axis] += side
			inside := other[axis] >= 0 && other[axis] < n
			w := weight(point(c), point(other), inside)
			if row, col, val = append(row, i), append(col, i), append(val, w); inside {
				row, col, val = append(row, i), append(col, i+side*stride[axis]), append(val, -w)
			}
		}
	}
	wantPtr, wantCol, wantVal := built(sparse.FromTriplets(stride[dim], stride[dim], row, col, val)).CSR()
	gotPtr, gotCol, gotVal := a.CSR()
	if !slices.Equal(gotPtr, wantPtr) || !slices.Equal(gotCol, wantCol) ||
		!slices.EqualFunc(gotVal, wantVal, func(x, y float64) bool { return math.Abs(x-y) <= 1e-14*math.Abs(y) }) {
		t.Errorf("the matrix on %d^%d points differs", n, dim)
	}
}

func TestGenerators(t *testing.T) {
	k := func(x, y, z float64) float64 { return 1 + 9*x + y*y + math.Floor(2*z) }
	flow := func(x, y, z float64) (float64, float64, float64) { return y - 0.4, 0.6 - x, z - x }
	unit := func(_, _ [3]float64, _ bool) float64 { return 1 }
	harmonic := func(p, q [3]float64, inside bool) float64 {
		if !inside {
			q = p
		}
		return 2 / (1/k(p[0], p[1], p[2]) + 1/k(q[0], q[1], q[2]))
	}
	upwind := func(p, q [3]float64, _ bool) float64 {
		vx, vy, vz := flow(p[0], p[1], p[2])
		return 0.1 + max(0, vx*(p[0]-q[0])+vy*(p[1]-q[1])+vz*(p[2]-q[2]))
	}
	devtest.Each(t, func(t *testing.T, _ ops.Device) {
		for _, n := range []int{0, 1, 2, 3, 23} {
			checkStencil(t, sparse.Poisson2D[float64](n), 2, n, unit)
			checkStencil(t, sparse.Poisson3D[float64](n), 3, n, unit)
			checkStencil(t, sparse.Diffusion2D[float64](n, func(x, y float64) float64 { return k(x, y, 0) }), 2, n, harmonic)
			checkStencil(t, sparse.Diffusion3D[float64](n, k), 3, n, harmonic)
			checkStencil(t, sparse.ConvectionDiffusion2D[float64](n, 0.1, func(x, y float64) (float64, float64) { return y - 0.4, 0.6 - x }), 2, n, upwind)
			checkStencil(t, sparse.ConvectionDiffusion3D[float64](n, 0.1, flow), 3, n, upwind)
		}
		if got, want := sparse.Poisson2D[complex64](2).Dense()[:4], []complex64{4, -1, -1, 0}; !slices.Equal(got, want) {
			t.Errorf("got %v, want %v", got, want)
		}
	})
}

func TestGeneratorsVisitTheUnknownsInOrder(t *testing.T) {
	const n = 63 // whose coordinates are exact
	devtest.Each(t, func(t *testing.T, _ ops.Device) {
		next := 0
		sparse.ConvectionDiffusion3D[float32](n, 1, func(x, y, z float64) (vx, vy, vz float64) {
			if got := int(64*x-1) + n*int(64*y-1) + n*n*int(64*z-1); got != next {
				t.Fatalf("call %d is for unknown %d", next, got)
			}
			next++
			return x, y, z
		}).Free()
		if next != n*n*n {
			t.Errorf("%d calls, want %d", next, n*n*n)
		}
	})
}

func TestGeneratorsRefuseMisuse(t *testing.T) {
	devtest.Panics(t, func() { sparse.Poisson3D[float32](1291) }, "sparse.Poisson3D", "1291")
	devtest.Panics(t, func() { sparse.Poisson2D[float32](-1) }, "sparse.Poisson2D", "-1")
	devtest.Panics(t, func() { sparse.Diffusion2D[float32](3, func(x, _ float64) float64 { return 0.5 - x }) }, "k is 0 at [0.5 0.25]")
	for _, bad := range []float64{math.NaN(), math.Inf(1), -1} {
		devtest.Panics(t, func() {
			sparse.Diffusion3D[float32](49, func(x, y, z float64) float64 {
				if x > 0.09 && y > 0.49 && z > 0.89 {
					return bad
				}
				return 1
			})
		}, "sparse.Diffusion3D", fmt.Sprint(bad, " at [0.1 0.5 0.9]"))
	}
}
