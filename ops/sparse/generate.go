package sparse

import (
	"fmt"
	"math"
	"slices"

	"github.com/gopherlab/gopherlab/kernels"
	"github.com/gopherlab/gopherlab/kernels/stencil"
	"github.com/gopherlab/gopherlab/ops"
	"github.com/gopherlab/gopherlab/ops/observe"
)

// Poisson2D is [Poisson3D] on the unit square: the stencil 4, −1 on n² unknowns.
func Poisson2D[T ops.Scalar](n int) *Matrix[T] {
	return generate[T](newProblem("Poisson2D", 2, n), none, none)
}

// Poisson3D returns the positive definite seven-point stencil 6, −1 on n³
// unknowns, on the default device. This is h² times −Δu on the unit cube with
// u = 0 on its boundary, where h = 1/(n+1). Unknown i + n·j + n²·k lies at
// (i+1, j+1, k+1)·h.
func Poisson3D[T ops.Scalar](n int) *Matrix[T] {
	return generate[T](newProblem("Poisson3D", 3, n), none, none)
}

// Diffusion2D is [Diffusion3D] on the unit square.
func Diffusion2D[T ops.Scalar](n int, k func(x, y float64) float64) *Matrix[T] {
	p := newProblem("Diffusion2D", 2, n)
	return generate[T](p, p.coefficient(func(values, xs []float64, y, _ float64) {
		for i, x := range xs {
			values[i] = k(x, y)
		}
	}), none)
}

// Diffusion3D returns h² times −∇·(k∇u) on the grid of [Poisson3D]. It calls k,
// which must be positive, once for each unknown and in their order. A face takes
// the harmonic mean of its two sides, so k may jump.
func Diffusion3D[T ops.Scalar](n int, k func(x, y, z float64) float64) *Matrix[T] {
	p := newProblem("Diffusion3D", 3, n)
	return generate[T](p, p.coefficient(func(values, xs []float64, y, z float64) {
		for i, x := range xs {
			values[i] = k(x, y, z)
		}
	}), none)
}

// ConvectionDiffusion2D is [ConvectionDiffusion3D] on the unit square.
func ConvectionDiffusion2D[T ops.Scalar](n int, nu float64, velocity func(x, y float64) (vx, vy float64)) *Matrix[T] {
	p := newProblem("ConvectionDiffusion2D", 2, n)
	p.Diffusivity = nu
	return generate[T](p, none, p.sample(2, func(v, xs []float64, y, _ float64) {
		for i, x := range xs {
			v[2*i], v[2*i+1] = velocity(x, y)
		}
	}))
}

// ConvectionDiffusion3D returns h² times −νΔu + v·∇u on the grid of [Poisson3D],
// with first-order upwind differences. It is not symmetric. It calls velocity
// once for each unknown and in their order.
func ConvectionDiffusion3D[T ops.Scalar](n int, nu float64, velocity func(x, y, z float64) (vx, vy, vz float64)) *Matrix[T] {
	p := newProblem("ConvectionDiffusion3D", 3, n)
	p.Diffusivity = nu
	return generate[T](p, none, p.sample(3, func(v, xs []float64, y, z float64) {
		for i, x := range xs {
			v[3*i], v[3*i+1], v[3*i+2] = velocity(x, y, z)
		}
	}))
}

// A problem is the grid that a generator was asked for.
type problem struct {
	stencil.Grid
	name string
	dev  ops.Device
}

func newProblem(name string, dim, n int) problem {
	if n < 0 || math.Pow(float64(n), float64(dim)) > math.MaxInt32 {
		panic(fmt.Sprintf("sparse.%s: n is %d, but there must be from 0 to %d unknowns", name, n, math.MaxInt32))
	}
	return problem{stencil.Grid{Dim: dim, N: n, Diffusivity: 1}, name, ops.Default()}
}

// A field is values at the unknowns, on the problem's device.
type field = kernels.Array[float64]

// none is the field that is not given.
var none field

// A sampler fills in values for the unknowns (xs[i], y, z).
type sampler func(values, xs []float64, y, z float64)

// sample returns the field of width values for each unknown.
func (p problem) sample(width int, f sampler) field {
	const slab = 1 << 16 // values that go to the device together, from the cache
	at := make([]float64, p.N)
	for i := range at {
		at[i] = float64(i+1) / float64(p.N+1)
	}
	all, length := kernels.Make[float64](p.dev, width*p.Rows()), max(width*p.N, 1)
	buffer := make([]float64, min((slab/length+1)*length, all.Len()))
	for from, line := 0, 0; from < all.Len(); from += len(buffer) {
		observe.Poll()
		buffer = buffer[:min(len(buffer), all.Len()-from)]
		for values := range slices.Chunk(buffer, length) {
			f(values, at, at[line%p.N], at[line/p.N])
			line++
		}
		all.Slice(from, from+len(buffer)).Write(buffer)
	}
	return all
}

// coefficient is sample for one value, which must be positive and finite.
func (p problem) coefficient(f sampler) field {
	return p.sample(1, func(values, xs []float64, y, z float64) {
		f(values, xs, y, z)
		for i, k := range values {
			if !(k > 0 && k <= math.MaxFloat64) {
				panic(fmt.Sprintf("sparse.%s: k is %v at %.4g, but must be positive and finite", p.name, k, []float64{xs[i], y, z}[:p.Dim]))
			}
		}
	})
}

func generate[T ops.Scalar](p problem, coefficient, velocity field) *Matrix[T] {
	defer kernels.FreeAll(coefficient, velocity)
	return Adopt(stencil.Build[T](p.dev, p.Grid, coefficient, velocity))
}
