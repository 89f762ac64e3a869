package space

import (
	"fmt"
	"math"

	"github.com/gopherlab/gopherlab/internal/device"
	"github.com/gopherlab/gopherlab/internal/newvec"
	"github.com/gopherlab/gopherlab/internal/observe"
	"github.com/gopherlab/gopherlab/ops"
	"github.com/gopherlab/gopherlab/ops/fem/geom"
)

// A Side is the test or the trial side of a user's form: its space, and what turns jets into the form's argument.
type Side[U any] struct {
	*Space
	of func(m Mapping, j Jets) U
}

// ScalarSide returns the side of an H1 or L2 space of scalars.
func ScalarSide(s *Space) Side[geom.Scalar] { return Side[geom.Scalar]{s, translated17(scalarOf)} }

// VectorSide returns the side of an H1 space of vectors.
func VectorSide(s *Space) Side[geom.Vector] { return Side[geom.Vector]{s, translated18(vectorOf)} }

// FluxSide returns the side of an RT space.
func FluxSide(s *Space) Side[geom.Flux] { return Side[geom.Flux]{s, translated19(fluxOf)} }

// perItem runs the work of a user's function for each item of a domain, to fill data. If the function is a kernel,
// launch does that on the device. Otherwise visit is called on the host, for one item after another.
func perItem(s *Space, d *domain, degree int, f any, data *ops.Vector[float64], launch func(g *frames),
	visit func(g *frames, data *ops.Vector[float64], item int)) {
	if ops.IsKernel(f) == nil {
		launch(d.frames(s.Dev, degree))
		return
	}
	g, host := d.frames(device.CPU, degree), data
	if s.Dev.IsGPU() {
		host = newvec.Zeros[float64](device.CPU, data.Len())
		defer func() { device.Of(data).CopyFrom(device.Of(host)) }()
	}
	for item := range d.count {
		if item%16 == 0 {
			observe.Poll()
		}
		visit(g, host, item)
	}
}

// An integrand is a user's form with all that a kernel needs to take it apart. Since it is linear in both
// functions, its values for jets that have a single 1 say all about it.
type integrand[U, V any] struct {
	f           func(q geom.Point, u U, v V) float64
	trialOf     func(m Mapping, j Jets) U
	testOf      func(m Mapping, j Jets) V
	trial, test shape
}

// A shape is what an integrand needs of a basis. It has no memory on a device, so it serves the host too.
type shape struct {
	slots, width int
	piola        bool
}

// unit returns the jets in which one entry is 1.
func (s shape) unit(entry int) (j Jets) {
	j[4*(entry/s.slots)+entry%s.slots] = 1
	return j
}

func (s *Space) shape() shape {
	return shape{1 + s.Mesh.Dim, (1 + s.Mesh.Dim) * s.Components, s.Sharers != nil}
}

// fill sets data(trial entry, test entry, point, item) for one item.
func (in integrand[U, V]) fill(g *frames, data *ops.Vector[float64], item int) {
	var at frame
	var trials [len(Jets{})]U
	for q := range g.points {
		g.move(&at, item, q, true)
		trial, test := at.mapping(in.trial.piola), at.mapping(in.test.piola)
		for c := range in.trial.width {
			trials[c] = in.trialOf(trial, in.trial.unit(c))
		}
		for r := range in.test.width {
			v, first := in.testOf(test, in.test.unit(r)), ((item*g.points+q)*in.test.width+r)*in.trial.width
			for c := range in.trial.width {
				data.Set(first+c, at.weight*in.f(at.Point, trials[c], v))
			}
		}
	}
}

// evaluate fills data for all items. user is the function that decides where.
func (in integrand[U, V]) evaluate(s *Space, d *domain, degree int, user any, data *ops.Vector[float64]) {
	perItem(s, d, degree, user, data, func(g *frames) {
		ops.For(d.count, translated20(func(item int) { in.fill(g, data, item) }, (*U)(nil), (*V)(nil), &in, &g, &data))
	}, in.fill)
}

// check panics if the form is not linear in both functions, which would otherwise go unnoticed. It tries a few points.
func (in integrand[U, V]) check(op string, d *domain) {
	g := d.frames(device.CPU, 0)
	for _, item := range [3]int{0, d.count / 2, d.count - 1} {
		var at frame
		g.move(&at, item, 0, true)
		trial, test := at.mapping(in.trial.piola), at.mapping(in.test.piola)
		var u, v Jets
		var sum, size float64
		for r := range in.test.width {
			for c := range in.trial.width {
				a, b := 0.7-math.Sqrt(float64(c+2)), 1.9-math.Sqrt(float64(3*r+1))
				u[4*(c/in.trial.slots)+c%in.trial.slots], v[4*(r/in.test.slots)+r%in.test.slots] = a, b
				term := in.f(at.Point, in.trialOf(trial, in.trial.unit(c)), in.testOf(test, in.test.unit(r)))
				if in.trial.width > 1 {
					term *= a
				}
				sum, size = sum+b*term, size+math.Abs(b*term)
			}
		}
		if whole := in.f(at.Point, in.trialOf(trial, u),
			in.testOf(test, v)); math.Abs(whole-sum) > 1e-6*(size+math.Abs(whole)) {
			panic(fmt.Sprintf("%s: the form is not linear in each of its functions: every term must have each of them once", op))
		}
	}
}

// Weak returns the form of a user's integrand.
func Weak[T ops.Real, U, V any](op string, trial Side[U], test Side[V], where Where,
	f func(q geom.Point, u U, v V) float64) *Form[T] {
	in := integrand[U, V]{f, trial.of, test.of, trial.shape(), test.shape()}
	form := &Form[T]{Test: test.Space, Trial: trial.Space}
	degree := trial.Exactness(test.Degree()+trial.Degree(), false)
	for _, d := range trial.domains(where) {
		in.check(op, d)
		t := newTerm(test.Space, trial.Space, d, degree, Both, Both)
		in.evaluate(trial.Space, d, degree, f, t.data)
		form.terms = append(form.terms, t)
	}
	return form
}

// AddWeakLoad adds to y the integral of a user's integrand for each basis function.
func AddWeakLoad[T ops.Real, V any](op string, test Side[V], y *ops.Vector[T], where Where,
	f func(q geom.Point, v V) float64) {
	both := translated21(func(q geom.Point, _ geom.Scalar, v V) float64 { return f(q, v) }, &f)
	in := integrand[geom.Scalar, V]{both, ScalarSide(nil).of, test.of, shape{slots: 1, width: 1}, test.shape()}
	degree := test.LoadExactness()
	for _, d := range test.domains(where) {
		in.check(op, d)
		b, places := test.basis(d, degree, Both), d.places
		data, local := newvec.Make[float64](test.Dev, d.count*b.points*b.width), newLocal(d, b)
		in.evaluate(test.Space, d, degree, f, data)
		ops.For(d.count, translated22(func(item int) {
			for q := range b.points {
				var entries Jets
				for r := range b.width {
					entries[r] = data.At((item*b.points+q)*b.width + r)
				}
				b.spread(local, &entries, item, int(places.At(item)&7), q)
			}
		}, &b, &data, &local, &places))
		data.Free()
		gather(test.Space, d, b, y, local)
	}
}
