// Command img makes the pictures of the manual. Run it in the repository's root.
package main

import (
	"errors"
	"fmt"
	"log"
	"math"

	"github.com/gopherlab/gopherlab/ops"
	"github.com/gopherlab/gopherlab/ops/fem"
	"github.com/gopherlab/gopherlab/ops/rng"
	"github.com/gopherlab/gopherlab/ops/solve"
	"github.com/gopherlab/gopherlab/ops/sparse"
	"github.com/gopherlab/gopherlab/ops/su3"
	"github.com/gopherlab/gopherlab/plots"
)

func main() {
	solves := convergence()
	gallery := plots.Panels(3, orders(), trace(), histogram(), vortex(), cells(), portrait()).Size(10.5, 6)
	if err := errors.Join(
		solves.Save("docs/img/convergence.png"),
		solves.Theme(plots.Dark).Save("docs/img/convergence-dark.png"),
		gallery.Save("docs/img/gallery.png"),
	); err != nil {
		log.Fatal(err)
	}
}

func must[T any](v T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return v
}

func convergence() *plots.Figure {
	a := sparse.Poisson3D[float64](64)
	n, _ := a.Dims()
	b := ops.Zeros[float64](n)
	rng.Uniform(rng.New(42), b, -1, 1)
	var results []*solve.Result
	for _, kind := range []solve.Kind{solve.Jacobi, solve.SPAI, solve.DIC, solve.AMG} {
		results = append(results, must(solve.CG(a, b, ops.Zeros[float64](n), solve.Options{Precond: kind})))
	}
	return plots.Convergence(results...).Title("Poisson’s equation on 64³ points")
}

func swirl(p fem.Vec) fem.Vec {
	return fem.Vec{X: math.Sin(math.Pi*p.X) * math.Cos(math.Pi*p.Y), Y: -math.Cos(math.Pi*p.X) * math.Sin(math.Pi*p.Y)}
}

// projected returns the swirl on a curved mesh of n by n elements.
func projected(n, order int) *fem.VectorField {
	space := fem.NewRT[float64](must(fem.Box(n, n).Warp(4, func(p fem.Vec) fem.Vec {
		s := 0.06 * math.Sin(2*math.Pi*p.X) * math.Sin(2*math.Pi*p.Y)
		return fem.Vec{X: p.X + s, Y: p.Y + s}
	})), order)
	return space.Field(space.Project(swirl))
}

func vortex() *plots.Figure { return plots.Field(projected(6, 2)).Title("RT2 on a curved mesh") }

func orders() *plots.Figure {
	var figures []*plots.Figure
	for order := range 3 {
		var h, errs []float64
		for n := 8; n <= 64; n *= 2 {
			h, errs = append(h, 1/float64(n)), append(errs, projected(n, order).L2Error(swirl))
		}
		figures = append(figures, plots.Order(h, errs).Label(fmt.Sprint("RT", order)))
	}
	return plots.Overlay(figures...).YRange(1e-8, 1).Title("Raviart–Thomas interpolation")
}

func trace() *plots.Figure {
	g, u := rng.New(1), su3.Cold[complex128](4, 4, 4, 4)
	plaquettes := make([]float64, 400)
	for i := range plaquettes {
		u.Sweep(g, 6, 1)
		plaquettes[i] = u.Plaquette()
	}
	return plots.Trace(plaquettes, 40).XLabel("sweep").YLabel("plaquette").Title("SU(3) on 4⁴ at β = 6")
}

func histogram() *plots.Figure {
	x := ops.Zeros[float64](10000)
	rng.Normal(rng.New(1), x, 0, 1)
	normal := func(x float64) float64 { return math.Exp(-x*x/2) / math.Sqrt(2*math.Pi) }
	return plots.Histogram(x).Density(normal, "exact").XLabel("x").Title("Normal numbers")
}

const side = 300

// sampled evaluates f at the cell centres of the square from -2 to 2.
func sampled[T any](f func(x, y float64) T) []T {
	values := make([]T, side*side)
	for k := range values {
		values[k] = f((float64(k%side)+0.5)*4/side-2, (float64(k/side)+0.5)*4/side-2)
	}
	return values
}

func cells() *plots.Figure {
	const k = math.Pi / 2
	u := sampled(func(x, y float64) float64 { return math.Sin(k*x) * math.Cos(k*y) })
	v := sampled(func(x, y float64) float64 { return -math.Cos(k*x) * math.Sin(k*y) })
	curl := sampled(func(x, y float64) float64 { return 2 * k * math.Sin(k*x) * math.Sin(k*y) })
	return plots.Overlay(plots.Heatmap(curl, side, side), plots.Streamlines(u, v, side, side)).
		Extent(-2, 2, -2, 2).XLabel("x").YLabel("y").ColorLabel("vorticity").Title("Taylor–Green flow")
}

func portrait() *plots.Figure {
	f := sampled(func(x, y float64) complex128 { z := complex(x, y); return (z*z*z - 1) / z })
	return plots.Complex(f, side, side).Extent(-2, 2, -2, 2).XLabel("Re z").YLabel("Im z").Title("(z³ − 1) / z")
}
