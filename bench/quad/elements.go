package main

import (
	"fmt"
	"slices"

	"github.com/gopherlab/gopherlab/bench/internal/bench"
	"github.com/gopherlab/gopherlab/ops/fem"
)

// elements times the steps of a grad-div problem on a box.
func (s *setting) elements() {
	bench.Table("ms (× MFEM); dim, order, points", "dofs", "space", "set-up", "product", "diagonal", "projection", "load", "L2 error")
	identity := func(p fem.Vec) fem.Vec { return p }
	for _, c := range []size{{2, 0, 3}, {2, 3, 6}, {3, 0, 3}, {3, 2, 5}, {3, 4, 7}} {
		mesh := fem.Box(slices.Repeat([]int{c.across(s.points)}, c.dim)...)
		var V *fem.RT[float64]
		var A *fem.Operator[float64]
		seconds := []float64{
			bench.Once(s.dev, func() { V = fem.NewRT[float64](mesh, c.order) }),
			bench.Once(s.dev, func() { A = V.GradDiv(nil, nil) }),
		}
		x, y := noise[float64](s.dev, V.Dofs()), V.Zeros()
		V.Load(identity).Free() // compiles its kernel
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
