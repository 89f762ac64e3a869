package sparse_test

import (
	"testing"

	"github.com/gopherlab/gopherlab/internal/devtest"
	"github.com/gopherlab/gopherlab/ops"
	"github.com/gopherlab/gopherlab/ops/sparse"
)

func TestGeneratorsRunKernelsOnTheDevice(t *testing.T) {
	devtest.Each(t, func(t *testing.T, dev ops.Device) {
		n := 2048 // from which the CPU compiles
		if dev.IsGPU() {
			n = 37
		}
		velocity := translated201(func(x, y float64) (vx, vy float64) { return y - 0.5, 3 * x })
		calls := 0
		counted := func(x, y float64) (vx, vy float64) { calls++; return velocity(x, y) }
		before := ops.KernelSource()
		a, b := sparse.ConvectionDiffusion2D[float32](n, 0.1, velocity), sparse.ConvectionDiffusion2D[float32](n, 0.1, counted)
		x := ops.Convert[float32](nil, ops.Linspace(-1, 2, n*n))
		ax, bx := ops.Like(x), ops.Like(x)
		a.Apply(ax, x)
		b.Apply(bx, x)
		if ops.NormInf(ops.Sub(nil, ax, bx)) != 0 || ops.Norm2(ax) == 0 || calls != n*n || ops.KernelSource() == before {
			t.Errorf("the matrices differ, or no kernel has run; %d calls", calls)
		}
	})
}
