package sparse

import (
	"fmt"
	"math"
	"slices"

	"github.com/gopherlab/gopherlab/internal/device"
	"github.com/gopherlab/gopherlab/internal/kernels/stencil"
	"github.com/gopherlab/gopherlab/internal/kernels/vec"
	"github.com/gopherlab/gopherlab/internal/newvec"
	"github.com/gopherlab/gopherlab/internal/observe"
	"github.com/gopherlab/gopherlab/ops"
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
	at := translated1(func(x, y, _ float64) (a, _, _ float64) { return k(x, y), 0, 0 }, &k)
	return generate[T](newProblem("Diffusion2D", 2, n).withCoefficient(at))
}

// Diffusion3D returns h² times −∇·(k∇u) on the grid of [Poisson3D]. k must be positive.
// It runs on the device if it is a kernel, and is otherwise called once for each unknown
// and in their order. A face takes the harmonic mean of its two sides, so k may jump.
func Diffusion3D[T ops.Scalar](n int, k func(x, y, z float64) float64) *Matrix[T] {
	at := translated2(func(x, y, z float64) (a, _, _ float64) { return k(x, y, z), 0, 0 }, &k)
	return generate[T](newProblem("Diffusion3D", 3, n).withCoefficient(at))
}

// ConvectionDiffusion2D is [ConvectionDiffusion3D] on the unit square.
func ConvectionDiffusion2D[T ops.Scalar](n int, nu float64, velocity func(x, y float64) (vx, vy float64)) *Matrix[T] {
	at := translated3(func(x, y, _ float64) (vx, vy, _ float64) {
		vx, vy = velocity(x, y)
		return vx, vy, 0
	}, &velocity)
	return generate[T](newProblem("ConvectionDiffusion2D", 2, n).withFlow(nu, at))
}

// ConvectionDiffusion3D returns h² times −νΔu + v·∇u on the grid of [Poisson3D],
// with first-order upwind differences. It is not symmetric. It calls velocity
// as [Diffusion3D] calls k.
func ConvectionDiffusion3D[T ops.Scalar](n int, nu float64,
	velocity func(x, y, z float64) (vx, vy, vz float64)) *Matrix[T] {
	return generate[T](newProblem("ConvectionDiffusion3D", 3, n).withFlow(nu, velocity))
}

func generate[T ops.Scalar](p problem) *Matrix[T] {
	defer device.FreeAll(p.coefficient, p.velocity)
	return adopt(stencil.Build[T](p.dev, p.Grid, p.coefficient, p.velocity))
}

// A problem is the grid that a generator was asked for, with any values at its unknowns.
type problem struct {
	stencil.Grid
	name                  string
	dev                   ops.Device
	coefficient, velocity device.Array[float64]
}

func newProblem(name string, dim, n int) problem {
	if n < 0 || math.Pow(float64(n), float64(dim)) > math.MaxInt32 {
		panic(fmt.Sprintf("sparse.%s: n is %d, but there must be from 0 to %d unknowns", name, n, math.MaxInt32))
	}
	return problem{Grid: stencil.Grid{Dim: dim, N: n, Diffusivity: 1}, name: name, dev: ops.Default()}
}

func (p problem) withCoefficient(k sampler) problem {
	p.coefficient = p.sample(1, k)
	p.checkCoefficient()
	return p
}

func (p problem) withFlow(nu float64, velocity sampler) problem {
	p.Diffusivity, p.velocity = nu, p.sample(p.Dim, velocity)
	return p
}

// A sampler returns up to three values at a point.
type sampler = func(x, y, z float64) (a, b, c float64)

// coordinate returns that of point i along an axis.
func (p problem) coordinate(i int) float64 { return float64(i+1) / float64(p.N+1) }

// worthCompiling is the number of unknowns from which the CPU gains by running a function as a kernel.
const worthCompiling = 1 << 22

// sample returns width values for each unknown.
func (p problem) sample(width int, f sampler) device.Array[float64] {
	if (p.dev.IsGPU() || p.Rows() >= worthCompiling) && ops.IsKernel(f) == nil {
		values := newvec.Make[float64](p.dev, width*p.Rows())
		ops.For3(p.N, p.N, p.Rows()/max(p.N*p.N, 1), translated4(func(i, j, k int) {
			a, b, c := f(p.coordinate(i), p.coordinate(j), p.coordinate(k))
			for component, value := range [3]float64{a, b, c} {
				if component < width {
					values.Set(((k*p.N+j)*p.N+i)*width+component, value)
				}
			}
		}, &f, &p, &width, &values))
		return device.Of(values)
	}
	at := make([]float64, p.N)
	for i := range at {
		at[i] = p.coordinate(i)
	}
	return stencil.Sample(p.dev, p.Rows()/max(p.N, 1), width*p.N, func(slab []float64, first int) {
		observe.Poll()
		for row := first; len(slab) > 0; row++ {
			y, z := at[row%p.N], at[row/p.N]
			for _, x := range at {
				a, b, c := f(x, y, z)
				if slab[0] = a; width > 1 {
					slab[width-1], slab[1] = c, b
				}
				slab = slab[width:]
			}
		}
	})
}

// checkCoefficient panics unless the coefficient is positive and finite.
func (p problem) checkCoefficient() {
	if p.Rows() == 0 || vec.Min(p.coefficient) > 0 && vec.Max(p.coefficient) <= math.MaxFloat64 {
		return
	}
	k := p.coefficient.OnHost()
	i := slices.IndexFunc(k, func(k float64) bool { return !(k > 0 && k <= math.MaxFloat64) })
	point := []float64{p.coordinate(i % p.N), p.coordinate(i / p.N % p.N), p.coordinate(i / p.N / p.N)}
	panic(fmt.Sprintf("sparse.%s: k is %v at %.4g, but must be positive and finite", p.name, k[i], point[:p.Dim]))
}
