package solve

import (
	"math"

	"github.com/gopherlab/gopherlab/internal/kernels/fuse"
	"github.com/gopherlab/gopherlab/internal/newvec"
	"github.com/gopherlab/gopherlab/internal/scalar"
	"github.com/gopherlab/gopherlab/ops"
)

// The reasons for which a cycle of a method stops.
const (
	small fuse.Stop = iota + 1 // by the method's own estimate, the residual is small enough
	outOfIterations
	outOfBasis
	notFinite
	diverged
	breakdown
	indefiniteMatrix
	indefinitePrecond
)

// A system is A·x = b on a machine, with the steps that all methods share.
//
// A method starts from the residual r in units of a power of two that brings
// its entries near 1, and scales what it adds to x by that unit. So its inner
// products neither overflow nor vanish however b is scaled, and no digit changes.
type system[T ops.Scalar] struct {
	*fuse.Machine[T]
	a       Operator[T]
	precond *Built[T]
	opt     Options
	null    orthonormal[T] // what is left out of the residual, if anything

	x, b, r fuse.Vec
	work    fuse.Vec // free for a method's use during a cycle

	unit       *fuse.Scalar
	toResidual *fuse.Scalar // turns a norm of r into a residual
	target     *fuse.Scalar // the residual below which a cycle stops
	ceiling    *fuse.Scalar // the residual above which it has diverged
	iterations *fuse.Scalar
	minIter    *fuse.Scalar
	maxIter    *fuse.Scalar

	between func() // what a method calls now and then
}

var zero, one = fuse.Const(0), fuse.Const(1)

func newSystem[T ops.Scalar](a Operator[T], precond *Built[T], b, x *ops.Vector[T], opt Options) *system[T] {
	m := fuse.New[T](b.Device())
	return &system[T]{
		Machine: m, a: a, precond: precond, opt: opt,
		x: m.Bind(x), b: m.Bind(b), r: m.Temp(b.Len()), work: m.Temp(b.Len()),
		unit: m.Var(), iterations: m.Var(), toResidual: m.Input(0), target: m.Input(0), ceiling: m.Input(0),
		minIter: m.Input(complex(float64(opt.MinIter), 0)), maxIter: m.Input(complex(float64(opt.MaxIter), 0)),
	}
}

func (s *system[T]) vector(v fuse.Vec) *ops.Vector[T] { return newvec.Over(s.Array(v)) }

func (s *system[T]) real(v *fuse.Scalar) float64 { return real(s.Get(v)) }

// multiply states y = A·x, less any part in the null space, which a symmetric A does not give.
func (s *system[T]) multiply(y, x fuse.Vec) {
	s.apply(y, x)
	if entries := entriesOf(s.a); s.null != nil && (entries == nil || entries.Survey().Asymmetric != nil) {
		s.Call(func() { s.null.remove(s.vector(y)) })
	}
}

// apply states y = A·x.
func (s *system[T]) apply(y, x fuse.Vec) { stateProduct(s.Machine, s.a, y, x) }

func stateProduct[T ops.Scalar](m *fuse.Machine[T], a Operator[T], y, x fuse.Vec) {
	if entries := entriesOf(a); entries != nil {
		m.Product(y, entries, x)
		return
	}
	if r, ok := a.(*rows[T]); ok {
		m.Apply(y, r.kernel, x)
		return
	}
	x = m.Stored(x)
	m.Call(func() { a.Apply(newvec.Over(m.Array(y)), newvec.Over(m.Array(x))) })
}

// preconditioned returns the vector M⁻¹·v, and the function that states the
// steps that bring it up to date after v has changed.
func (s *system[T]) preconditioned(v fuse.Vec) (z fuse.Vec, update func()) {
	switch {
	case s.precond.apply == nil:
		return v, func() {}
	case s.precond.scale.Len() > 0:
		return fuse.Times(s.Bind(s.precond.scale), v), func() {}
	}
	if z = s.Temp(v.Len()); s.precond.steps != nil {
		s.FuseLengths = true
		return z, s.precond.steps(s.Machine, z, v)
	}
	return z, func() { s.Call(func() { s.precond.Apply(s.vector(z), s.vector(v)) }) }
}

// norm states the norm that the options ask for, of a vector with entries near 1.
func (s *system[T]) norm(v fuse.Vec) *fuse.Scalar {
	if s.opt.Norm == Foam {
		return s.SumAbs(v)
	}
	return s.Dot(v, v).Sqrt()
}

// rescale states dst = v/unit, for a unit that brings the entries near 1, and
// returns that unit and the norm of v.
func (s *system[T]) rescale(dst, v fuse.Vec) (unit, norm *fuse.Scalar) {
	smallest := 0x1p-1022 // whose reciprocal T can still hold
	if scalar.IsSingle[T]() {
		smallest = 0x1p-126
	}
	unit = s.SumAbs(v).Div(s.Input(complex(float64(v.Len()), 0))).Binade().Max(fuse.Const(smallest))
	s.Combine(dst, v.By(one.Div(unit)))
	return unit, s.norm(dst).Mul(unit)
}

// normFactor returns the program that finds what the norm of the residual is divided by.
func (s *system[T]) normFactor() (program *fuse.Program[T], factor *fuse.Scalar) {
	program = s.Record(func() {
		if s.opt.Norm == Relative {
			_, factor = s.rescale(s.work, s.b)
			return
		}
		ones, ref, minus := fuse.Ones(s.x.Len()), s.r, one.Neg()
		s.Combine(s.work, ones.By(s.Dot(ones, s.x).Div(s.Input(complex(float64(s.x.Len()), 0)))))
		s.apply(ref, s.work)
		s.apply(s.work, s.x)
		s.Combine(s.work, s.work.Plain(), ref.By(minus))
		s.Combine(ref, s.b.Plain(), ref.By(minus))
		_, ofGuess := s.rescale(s.work, s.work)
		_, ofRight := s.rescale(ref, ref)
		factor = ofGuess.Add(ofRight).Add(fuse.Const(1e-20))
	})
	return program, factor
}

// estimate states the residual that r stands for. It returns that, and the
// condition that it is small enough: below the target, or about to underflow.
func (s *system[T]) estimate() (residual, isSmall *fuse.Scalar) {
	floor := 1e-100
	if scalar.IsSingle[T]() {
		floor = 1e-25
	}
	norm := s.norm(s.r)
	residual = norm.Mul(s.toResidual)
	return residual, residual.Less(s.target).And(s.minIter.AtMost(s.iterations)).Or(norm.Less(fuse.Const(floor)))
}

// endIteration states that r is the residual of one more iteration, and the
// tests of whether that was the last.
func (s *system[T]) endIteration() {
	residual, isSmall := s.estimate()
	s.Let(s.iterations, s.iterations.Add(one))
	s.Emit(residual)
	s.StopIf(residual.IsBroken(), notFinite)
	s.StopIf(isSmall, small)
	s.StopIf(s.ceiling.Less(residual), diverged)
	s.StopIf(s.maxIter.AtMost(s.iterations), outOfIterations)
}

// endIterationIfSmall states that the cycle ends part way through an iteration,
// which counts as a whole one, if r is small enough already.
func (s *system[T]) endIterationIfSmall() {
	residual, isSmall := s.estimate()
	ends := s.Var()
	s.Let(ends, isSmall)
	s.Let(s.iterations, s.iterations.Add(ends))
	s.EmitIf(ends, residual)
	s.StopIf(ends, small)
}

// checkDivisor states that the cycle stops unless one can divide by d.
func (s *system[T]) checkDivisor(d *fuse.Scalar) {
	s.StopIf(d.IsBroken(), notFinite)
	s.StopIf(d.IsZero(), breakdown)
}

// cycleOf returns the cycle of a method that runs start and then repeats
// iteration, which may stop while step·direction is still to be added to x.
func (s *system[T]) cycleOf(start, iteration func(), step *fuse.Scalar, direction fuse.Vec) cycle {
	first, repeated := s.Record(start), s.RecordLoop(iteration)
	last := s.Record(func() { s.Combine(s.x, s.x.Plain(), direction.By(step)) })
	return func() fuse.Stop {
		first.Run()
		stop := repeated.Run(s.between)
		if s.Get(step) != 0 && stop != notFinite {
			last.Run()
		}
		return stop
	}
}

func isFinite(x float64) bool { return !math.IsNaN(x) && !math.IsInf(x, 0) }
