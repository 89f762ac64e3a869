package jobs

import (
	"github.com/gopherlab/gopherlab/ops"
	"github.com/gopherlab/gopherlab/ops/rng"
	"github.com/gopherlab/gopherlab/ops/solve"
	"github.com/gopherlab/gopherlab/ops/su3"
)

func init() {
	add(Group{
		Area: "su3", Name: "quarks on n⁴", Dim: 4, CPU: [3]int{2, 6, 10}, GPU: [3]int{6, 14, 26}, Jobs: quarkJobs,
	})
}

func quarkJobs(n int) []Job {
	g := rng.New(7)
	u := su3.Hot[complex128](g, n, n, n, n)
	w, sites, rough := su3.NewWilson(u, 0.1, 0), u.Sites(), solve.Options{Tol: 1e-4}
	x, y, adjoint, evenOdd := ops.Fill(w.Zeros(), 1), w.Zeros(), w.Adjoint(), must(w.EvenOdd())
	length, _ := w.Dims()
	s, hop := must(w.PointPropagator(rough)), 16*48*sites
	pion, axial := s.Pion(), su3.Gamma(3).Mul(su3.Gamma(5))
	from := func(name string, source su3.Source) Job {
		return Job{"Propagator, " + name, 0, "", func() { must(w.Propagator(source, rough)).Free() }}
	}
	in, out, link := su3.AsSpinors(x), su3.AsSpinors(y), u.Link(0, 0, 0, 0, 0)
	return []Job{
		{"NewWilson", 0, "", func() { su3.NewWilson(u, 0.1, 0).Free() }},
		{"Wilson.Apply", hop, "", func() { w.Apply(y, x) }},
		{"Wilson.Adjoint", hop, "", func() { adjoint.Apply(y, x) }},
		{"Wilson.Hop", hop, "", func() { w.Hop(y, x) }},
		{"Wilson.EvenOdd", 16 * 78 * sites, "", func() { evenOdd.Apply(y.Slice(0, length/2), x.Slice(0, length/2)) }},
		{"Wilson.Solve", 0, "", func() { must(w.Solve(x, ops.Fill(y, 0), rough)) }},
		from("point", su3.PointSource(1, 0, 0, 1)),
		from("wall", su3.WallSource(0)),
		from("noise", su3.NoiseSource(g, 0)),
		from("shaped", su3.ShapedSource(0, func(x, _, _ int) complex128 { return complex(1, float64(x)) })),
		{"Pion", 16 * 144 * sites, "", func() { s.Pion() }},
		{"Meson, moving", 16 * 144 * sites, "", func() { s.Meson(su3.UnitSpin(), 1, 0, 0) }},
		{"Correlator", 16 * 144 * sites, "", func() { su3.Correlator(s, s, axial, su3.Gamma(5)) }},
		{"EffectiveMass, Column", 0, "", func() { su3.EffectiveMass(pion); s.Column(3, 2) }},
		{"spinors in a kernel", 16 * 24 * sites, "", func() {
			ops.SumOver(sites, func(i int) complex128 {
				out.Set(i, in.At(i).Colour(link))
				return in.At(i).Dot(in.At(i).Spin(axial))
			})
		}},
	}
}
