package sparse

import (
	"fmt"
	"math"
	"slices"

	"github.com/gopherlab/gopherlab/kernels"
	"github.com/gopherlab/gopherlab/kernels/simd"
	"github.com/gopherlab/gopherlab/kernels/stencil"
	"github.com/gopherlab/gopherlab/ops"
	"github.com/gopherlab/gopherlab/ops/observe"
)

// Poisson2D is [Poisson3D] on the unit square: the stencil 4, −1 on n² unknowns.
func Poisson2D[T ops.Scalar](n int) *Matrix[T] {
	return generate[T](newProblem("Poisson2D", 2, n))
}

// Poisson3D returns the positive definite seven-point stencil 6, −1 on n³
// unknowns, on the default device. This is h² times −Δu on the unit cube with
// u = 0 on its boundary, where h = 1/(n+1). Unknown i + n·j + n²·k lies at
// (i+1, j+1, k+1)·h.
func Poisson3D[T ops.Scalar](n int) *Matrix[T] {
	return generate[T](newProblem("Poisson3D", 3, n))
}

// Diffusion2D is [Diffusion3D] on the unit square.
func Diffusion2D[T ops.Scalar](n int, k func(x, y float64) float64) *Matrix[T] {
	return generate[T](newProblem("Diffusion2D", 2, n).withCoefficient(func(values, xs []float64, y, _ float64) {
		for i, x := range xs {
			values[i] = k(x, y)
		}
	}))
}

// Diffusion3D returns h² times −∇·(k∇u) on the grid of [Poisson3D]. It calls k,
// which must be positive, once for each unknown and in their order. A face takes
// the harmonic mean of its two sides, so k may jump.
func Diffusion3D[T ops.Scalar](n int, k func(x, y, z float64) float64) *Matrix[T] {
	return generate[T](newProblem("Diffusion3D", 3, n).withCoefficient(func(values, xs []float64, y, z float64) {
		for i, x := range xs {
			values[i] = k(x, y, z)
		}
	}))
}

// ConvectionDiffusion2D is [ConvectionDiffusion3D] on the unit square.
func ConvectionDiffusion2D[T ops.Scalar](n int, nu float64, velocity func(x, y float64) (vx, vy float64)) *Matrix[T] {
	return generate[T](newProblem("ConvectionDiffusion2D", 2, n).withFlow(nu, func(v, xs []float64, y, _ float64) {
		for i, x := range xs {
			v[2*i], v[2*i+1] = velocity(x, y)
		}
	}))
}

// ConvectionDiffusion3D returns h² times −νΔu + v·∇u on the grid of [Poisson3D],
// with first-order upwind differences. It is not symmetric. It calls velocity
// once for each unknown and in their order.
func ConvectionDiffusion3D[T ops.Scalar](n int, nu float64, velocity func(x, y, z float64) (vx, vy, vz float64)) *Matrix[T] {
	return generate[T](newProblem("ConvectionDiffusion3D", 3, n).withFlow(nu, func(v, xs []float64, y, z float64) {
		for i, x := range xs {
			v[3*i], v[3*i+1], v[3*i+2] = velocity(x, y, z)
		}
	}))
}

func generate[T ops.Scalar](p problem) *Matrix[T] {
	defer kernels.FreeAll(p.coefficient, p.velocity)
	return Adopt(stencil.Build[T](p.dev, p.Grid, p.coefficient, p.velocity))
}

// A problem is the grid that a generator was asked for, with any values at its unknowns.
type problem struct {
	stencil.Grid
	name                  string
	dev                   ops.Device
	coefficient, velocity kernels.Array[float64]
}

func newProblem(name string, dim, n int) problem {
	if n < 0 || math.Pow(float64(n), float64(dim)) > math.MaxInt32 {
		panic(fmt.Sprintf("sparse.%s: n is %d, but there must be from 0 to %d unknowns", name, n, math.MaxInt32))
	}
	return problem{Grid: stencil.Grid{Dim: dim, N: n, Diffusivity: 1}, name: name, dev: ops.Default()}
}

func (p problem) withCoefficient(k sampler) problem {
	p.coefficient = p.sample(1, k, p.checkCoefficient)
	return p
}

func (p problem) withFlow(nu float64, velocity sampler) problem {
	p.Diffusivity, p.velocity = nu, p.sample(p.Dim, velocity, func([]float64, int) {})
	return p
}

// A sampler fills in values for the unknowns (xs[i], y, z).
type sampler func(values, xs []float64, y, z float64)

// coordinate returns that of point i along an axis.
func (p problem) coordinate(i int) float64 { return float64(i+1) / float64(p.N+1) }

// sample returns width values for each unknown. It shows them to
// check in slabs, each with the number of its first unknown.
func (p problem) sample(width int, f sampler, check func(slab []float64, first int)) kernels.Array[float64] {
	at := make([]float64, p.N)
	for i := range at {
		at[i] = p.coordinate(i)
	}
	return stencil.Sample(p.dev, p.Rows()/max(p.N, 1), width*p.N, func(slab []float64, first int) {
		observe.Poll()
		y, z := first%p.N, first/p.N
		for values := range slices.Chunk(slab, width*p.N) {
			f(values, at, at[y], at[z])
			if y++; y == p.N {
				y, z = 0, z+1
			}
		}
		check(slab, first*p.N)
	})
}

// checkCoefficient panics unless k, at the unknowns from first on, is positive and finite.
func (p problem) checkCoefficient(k []float64, first int) {
	if simd.Min(k) > 0 && simd.Max(k) <= math.MaxFloat64 {
		return
	}
	bad := slices.IndexFunc(k, func(k float64) bool { return !(k > 0 && k <= math.MaxFloat64) })
	i := first + bad
	point := []float64{p.coordinate(i % p.N), p.coordinate(i / p.N % p.N), p.coordinate(i / p.N / p.N)}
	panic(fmt.Sprintf("sparse.%s: k is %v at %.4g, but must be positive and finite", p.name, k[bad], point[:p.Dim]))
}
