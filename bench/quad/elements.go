package main

import (
	"fmt"
	"slices"

	"github.com/gopherlab/gopherlab/bench/internal/bench"
	"github.com/gopherlab/gopherlab/ops/fem"
	"github.com/gopherlab/gopherlab/ops/solve"
)

// elements times the steps of a grad-div problem on a box.
func (s *setting) elements() {
	bench.Table("ms (× MFEM); dim, order, points", "dofs", "space", "set-up", "product", "diagonal", "projection", "load", "L2 error")
	identity := func(p fem.Vec) fem.Vec { return p }
	for _, c := range []size{{2, 0, 3}, {2, 3, 6}, {3, 0, 3}, {3, 2, 5}, {3, 4, 7}} {
		mesh := c.box(s.points)
		var V *fem.RT[float64]
		var A *fem.Operator[float64]
		seconds := []float64{
			bench.Once(s.dev, func() { V = fem.NewRT[float64](mesh, c.order) }),
			bench.Once(s.dev, func() { A = V.GradDiv(nil, nil) }),
		}
		x, y := noise[float64](s.dev, V.Dofs()), V.Zeros()
		V.Load(identity).Free() // these two compile their kernels
		A.Diagonal().Free()
		seconds = append(seconds,
			bench.Seconds(s.dev, func() { A.Apply(y, x) }),
			bench.Once(s.dev, func() { A.Diagonal().Free() }),
			bench.Once(s.dev, func() { V.Project(identity).Free() }),
			bench.Once(s.dev, func() { V.Load(identity).Free() }),
			bench.Once(s.dev, func() { V.Field(x).L2Error(identity) }))
		row, peer := []any{c, V.Dofs()}, s.mfem("operator", c)
		for i, own := range seconds {
			cell := fmt.Sprintf("%.4g", own*1e3)
			if peer[i] > 0 {
				cell += fmt.Sprintf(" (%.1f)", peer[i]/own)
			}
			row = append(row, cell)
		}
		bench.Row(row...)
	}
}

// darcy times whole solves on a bent box, set-up included, at three sizes.
func (s *setting) darcy() {
	bench.Table("Darcy; dim, order", "unknowns", "iterations", "ms", "of which GMRES")
	problem := fem.Darcy{Pressure: func(p fem.Vec) float64 { return p.X * p.Y }, Walls: []int{1, 3}}
	for _, c := range []size{{2, 0, 3}, {2, 3, 6}, {3, 2, 5}} {
		for _, share := range []float64{0.003, 0.03, 0.3} {
			mesh := bench.Must(c.box(share*s.points).Warp(2, func(p fem.Vec) fem.Vec { return p.Add(fem.Vec{X: 0.3 * p.Y * p.Y}) }))
			V := fem.NewRT[float64](mesh, c.order)
			var flow *fem.Flow
			run := func() { flow = bench.Must(V.SolveDarcy(problem, solve.Options{})) }
			if share < 0.01 {
				run() // compiles the kernels
			}
			seconds := bench.Once(s.dev, run)
			bench.Row(fmt.Sprintf("%d, %d", c.dim, c.order), V.Dofs()+V.L2().Dofs(), flow.Result.Iterations, seconds*1e3, flow.Result.SolveTime.Seconds()*1e3)
		}
	}
}

func (c size) box(points float64) *fem.Mesh {
	return fem.Box(slices.Repeat([]int{c.across(points)}, c.dim)...)
}
