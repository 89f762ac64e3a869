package space

import (
	"github.com/gopherlab/gopherlab/internal/newvec"
	"github.com/gopherlab/gopherlab/ops"
	"github.com/gopherlab/gopherlab/ops/fem/geom"
	"github.com/gopherlab/gopherlab/ops/fem/internal/ref"
)

// A Side is the test or the trial side of a user's form: its space, and what turns jets into the form's argument.
type Side[U any] struct {
	*Space
	of func(m Mapping, j Jets) U
}

// ScalarSide returns the side of an H1 or L2 space of scalars.
func ScalarSide(s *Space) Side[geom.Scalar] { return Side[geom.Scalar]{s, translated26(scalarOf)} }

// VectorSide returns the side of an H1 space of vectors.
func VectorSide(s *Space) Side[geom.Vector] { return Side[geom.Vector]{s, translated27(vectorOf)} }

// FluxSide returns the side of an RT space.
func FluxSide(s *Space) Side[geom.Flux] { return Side[geom.Flux]{s, translated28(fluxOf)} }

// Weak returns the form of a user's integrand.
func Weak[T ops.Real, U, V any](op string, trial Side[U], test Side[V], where Where,
	f func(q Point, u U, v V) float64) *Form[T] {
	form := &Form[T]{Test: test.Space, Trial: trial.Space}
	degree := trial.Exactness(test.Degree()+trial.Degree(), false)
	for _, d := range trial.domains(where) {
		var t term
		in := &integrand[U, V]{f, trial.of, test.of, trial.shape(), test.shape()}
		symmetric := in.evaluate(op, trial.Space, d, degree, f, func() *ops.Vector[float64] {
			t = newTerm(test.Space, trial.Space, d, degree, in.test.part, in.trial.part)
			return t.data
		})
		t.symmetric = symmetric && test.Space == trial.Space && in.test.part == in.trial.part
		form.terms = append(form.terms, t)
	}
	return form
}

// AddWeakLoad adds to y the integral of a user's integrand for each basis function.
func AddWeakLoad[T ops.Real, V any](op string, test Side[V], y *ops.Vector[T], where Where,
	f func(q Point, v V) float64) {
	both := translated29(func(q Point, _ geom.Scalar, v V) float64 { return f(q, v) }, &f)
	degree := test.LoadExactness()
	for _, d := range test.domains(where) {
		var b *basis
		var data *ops.Vector[float64]
		in := &integrand[geom.Scalar, V]{both, ScalarSide(nil).of, test.of, shape{slots: 1, width: 1}, test.shape()}
		in.evaluate(op, test.Space, d, degree, f, func() *ops.Vector[float64] {
			b = test.basis(d, degree, in.test.part)
			data = newvec.Make[float64](test.Dev, tiledLen(d.count, b.points*b.width))
			return data
		})
		local := newLocal(d, b)
		d.inRuns(0, d.count, func(lo, hi, side int) {
			ops.For(hi-lo, translated30(func(i int) {
				from, to := tiled(lo+i, b.points*b.width), tiled(lo+i, b.size())
				for q := range b.points {
					for c := range b.components {
						var jet ref.Jet
						for slot := range jet {
							if slot < b.slots {
								jet[slot] = data.At(from + (q*b.width+c*b.slots+slot)*tile)
							}
						}
						b.spread(local, to+c*tile, side, q, jet)
					}
				}
			}, &lo, &b, &data, &local, &side))
		})
		data.Free()
		gather(test.Space, d, b, y, local)
	}
}
