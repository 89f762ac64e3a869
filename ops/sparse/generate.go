package sparse

import (
	"fmt"
	"math"

	"github.com/gopherlab/gopherlab/kernels"
	"github.com/gopherlab/gopherlab/kernels/stencil"
	"github.com/gopherlab/gopherlab/ops"
	"github.com/gopherlab/gopherlab/ops/observe"
)

// Poisson2D is [Poisson3D] on the unit square: the stencil 4, −1 on n² unknowns.
func Poisson2D[T ops.Scalar](n int) *Matrix[T] {
	return generate[T](newProblem("Poisson2D", 2, n), nil, nil)
}

// Poisson3D returns the positive definite seven-point stencil 6, −1 on n³
// unknowns, on the default device. This is h² times −Δu on the unit cube with
// u = 0 on its boundary, where h = 1/(n+1). Unknown i + n·j + n²·k lies at
// (i+1, j+1, k+1)·h.
func Poisson3D[T ops.Scalar](n int) *Matrix[T] {
	return generate[T](newProblem("Poisson3D", 3, n), nil, nil)
}

// Diffusion2D is [Diffusion3D] on the unit square.
func Diffusion2D[T ops.Scalar](n int, k func(x, y float64) float64) *Matrix[T] {
	p := newProblem("Diffusion2D", 2, n)
	return generate[T](p, p.sampleCoefficient(func(x, y, _ float64) float64 { return k(x, y) }), nil)
}

// Diffusion3D returns h² times −∇·(k∇u) on the grid of [Poisson3D]. It calls k,
// which must be positive, once for each unknown and in their order. A face takes
// the harmonic mean of its two sides, so k may jump.
func Diffusion3D[T ops.Scalar](n int, k func(x, y, z float64) float64) *Matrix[T] {
	p := newProblem("Diffusion3D", 3, n)
	return generate[T](p, p.sampleCoefficient(k), nil)
}

// ConvectionDiffusion2D is [ConvectionDiffusion3D] on the unit square.
func ConvectionDiffusion2D[T ops.Scalar](n int, nu float64, velocity func(x, y float64) (vx, vy float64)) *Matrix[T] {
	p := newProblem("ConvectionDiffusion2D", 2, n)
	p.Diffusivity = nu
	return generate[T](p, nil, p.sample(2, func(v []float64, x, y, _ float64) { v[0], v[1] = velocity(x, y) }))
}

// ConvectionDiffusion3D returns h² times −νΔu + v·∇u on the grid of [Poisson3D],
// with first-order upwind differences. It is not symmetric. It calls velocity
// once for each unknown and in their order.
func ConvectionDiffusion3D[T ops.Scalar](n int, nu float64, velocity func(x, y, z float64) (vx, vy, vz float64)) *Matrix[T] {
	p := newProblem("ConvectionDiffusion3D", 3, n)
	p.Diffusivity = nu
	return generate[T](p, nil, p.sample(3, func(v []float64, x, y, z float64) { v[0], v[1], v[2] = velocity(x, y, z) }))
}

// A problem is the grid that a generator was asked for.
type problem struct {
	stencil.Grid
	name string
}

func newProblem(name string, dim, n int) problem {
	if n < 0 || math.Pow(float64(n), float64(dim)) > math.MaxInt32 {
		panic(fmt.Sprintf("sparse.%s: n is %d, but there must be from 0 to %d unknowns", name, n, math.MaxInt32))
	}
	return problem{stencil.Grid{Dim: dim, N: n, Diffusivity: 1}, name}
}

// sample lets f fill in width values for each unknown.
func (p problem) sample(width int, f func(values []float64, x, y, z float64)) []float64 {
	values := kernels.Make[float64](kernels.CPU, width*p.Rows()).Data()
	at := func(i int) float64 { return float64(i+1) / float64(p.N+1) }
	for line, rest := 0, values; len(rest) > 0; line++ {
		observe.Poll()
		y, z := at(line%p.N), at(line/p.N)
		for i := range p.N {
			f(rest[:width], at(i), y, z)
			rest = rest[width:]
		}
	}
	return values
}

func (p problem) sampleCoefficient(k func(x, y, z float64) float64) []float64 {
	return p.sample(1, func(v []float64, x, y, z float64) {
		if v[0] = k(x, y, z); !(v[0] > 0 && v[0] <= math.MaxFloat64) {
			panic(fmt.Sprintf("sparse.%s: k is %v at %.4g, but must be positive and finite", p.name, v[0], []float64{x, y, z}[:p.Dim]))
		}
	})
}

func generate[T ops.Scalar](p problem, coefficient, velocity []float64) *Matrix[T] {
	dev := ops.Default()
	k, v := kernels.Place(dev, coefficient), kernels.Place(dev, velocity)
	defer k.Free()
	defer v.Free()
	return Adopt(stencil.Build[T](dev, p.Grid, k, v))
}
