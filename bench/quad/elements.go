package main

import (
	"slices"

	"github.com/gopherlab/gopherlab/bench/internal/bench"
	"github.com/gopherlab/gopherlab/ops/fem"
)

// elements times the steps of a grad-div problem on a box, each after a first call that compiles its kernels.
func (s *setting) elements() {
	bench.Table("ms (× MFEM); dim, order, points", "dofs", "space", "set-up", "product", "diagonal", "projection", "load", "L2 error")
	for _, c := range []size{{2, 0, 3}, {2, 3, 6}, {3, 0, 3}, {3, 2, 5}, {3, 4, 7}} {
		s.gradDiv(c, 2)
		dofs, seconds := s.gradDiv(c, c.across(s.points))
		peer := s.mfem("operator", c.dim, c.order, c.q1d, c.across(s.points))
		bench.Row(append([]any{c, dofs}, beside(seconds, peer[:])...)...)
	}
}

func (s *setting) gradDiv(c size, across int) (dofs int, seconds []float64) {
	mesh, identity := fem.Box(slices.Repeat([]int{across}, c.dim)...), func(p fem.Vec) fem.Vec { return p }
	var V *fem.RT[float64]
	var A *fem.Operator[float64]
	seconds = []float64{
		bench.Once(s.dev, func() { V = fem.NewRT[float64](mesh, c.order) }),
		bench.Once(s.dev, func() { A = V.GradDiv(nil, nil) }),
	}
	x, y := noise[float64](s.dev, V.Dofs()), V.Zeros()
	return V.Dofs(), append(seconds,
		bench.Seconds(s.dev, func() { A.Apply(y, x) }),
		bench.Once(s.dev, func() { A.Diagonal().Free() }),
		bench.Once(s.dev, func() { V.Project(identity).Free() }),
		bench.Once(s.dev, func() { V.Load(identity).Free() }),
		bench.Once(s.dev, func() { V.Field(x).L2Error(identity) }))
}
