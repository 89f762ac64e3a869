package dirac

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"time"

	"github.com/gopherlab/gopherlab/internal/device"
	"github.com/gopherlab/gopherlab/internal/newvec"
	"github.com/gopherlab/gopherlab/internal/scalar"
	"github.com/gopherlab/gopherlab/ops"
	"github.com/gopherlab/gopherlab/ops/solve"
)

// A Method says how to solve.
type Method struct {
	Mixed bool // iterate in single precision
	// BySlice also holds the residual of each time slice to three quarters of the tolerance's digits,
	// relative to x there. Far from its source, a heavy quark is smaller than any tolerance.
	BySlice bool
}

const (
	// A solve has stalled unless a round, of at most roundIterations, brings
	// leastGain or half the digits that it asks for.
	roundIterations, leastGain = 1000, 0.1
	// A solve that takes this long stops to ask whether κ is past the critical value.
	slow = 200
	// A round asks for this much at least, and for no more than its precision is sure to give.
	modestGain, singleGain, doubleGain = 0.25, 1e-4, 1e-13
)

// A solver corrects x in rounds, and judges each by the true residual.
type solver[T ops.Complex] struct {
	*Matrix[T]
	Method
	b, x, r *ops.Vector[T]
	res     *solve.Result
	maxIter int
}

// Solve solves M·x = b, starting from x.
func (m *Matrix[T]) Solve(b, x *ops.Vector[T], opt solve.Options, how Method) (*solve.Result, error) {
	started := time.Now()
	how.Mixed = how.Mixed && !scalar.IsSingle[T]()
	res := &solve.Result{Method: "BiCGStab", Precond: solve.None.String(), Reason: "refused", Residual: math.NaN()}
	if m.Splits() {
		res.Precond = "even–odd"
	}
	if err := usable(opt); err != nil {
		return res, err
	}
	if how.Mixed {
		res.Method = "mixed-precision " + res.Method
	}
	s := &solver[T]{m, how, b, x, newvec.Make[T](m.Device(), m.Len()), res, cmp.Or(opt.MaxIter, 100_000)}
	defer s.r.Free()
	advice, cause := s.run(opt)
	res.SolveTime = time.Since(started)
	if res.Converged = cause == nil; res.Converged {
		res.Reason = "converged"
		return res, nil
	}
	res.Reason = cause.Error()
	return res, fmt.Errorf("%w after %d iterations, at residual %.3g with tolerance %.3g: %s",
		cause, res.Iterations, res.Residual, res.Tol, advice)
}

func usable(opt solve.Options) error {
	switch {
	case opt.Precond != nil && opt.Precond != solve.None || opt.Norm != solve.Relative ||
		opt.NullSpace != nil || opt.MinIter != 0:
		return errors.New("of the options it takes Tol, RelTol and MaxIter; for others, give the operator to package solve")
	case !(opt.Tol >= 0 && opt.RelTol >= 0 && opt.MaxIter >= 0) || math.IsInf(opt.Tol+opt.RelTol, 0):
		return fmt.Errorf("options must be finite and not negative, but Tol is %g, RelTol %g and MaxIter %d",
			opt.Tol, opt.RelTol, opt.MaxIter)
	}
	return nil
}

// run returns advice and the cause, if it fails.
func (s *solver[T]) run(opt solve.Options) (advice string, cause error) {
	res := s.res
	if res.NormFactor = ops.Norm2(s.b); res.NormFactor == 0 {
		device.Of(s.x).Clear()
		res.History, res.Residual = []float64{0}, 0
		return "", nil
	}
	s.measure()
	res.History = []float64{res.Residual}
	if res.Tol = max(opt.Tol, opt.RelTol*res.Residual); opt.Tol == 0 && opt.RelTol == 0 {
		res.Tol = s.byPrecision(1e-5, 1e-10)
	}
	for stalled := false; ; {
		todo := s.remaining()
		switch {
		case math.IsNaN(res.Residual) || math.IsInf(res.Residual, 0):
			return "b or the guess has one, or the operator overflows", solve.ErrNotFinite
		case todo.length == 0:
			return "", nil
		case res.Iterations >= slow && s.pastCritical():
			return fmt.Sprintf("κ = %g is past the critical value of this gauge field", s.kappa), solve.ErrIndefinite
		case res.Iterations >= s.maxIter:
			return "raise MaxIter, unless " + s.critical(), solve.ErrMaxIter
		case stalled && res.Residual < 100*scalar.Epsilon[T]()*max(1, ops.Norm2(s.x)/res.NormFactor) && res.Residual < 1e-3:
			return fmt.Sprintf("rounding in %T keeps the true residual from falling further", T(0)), solve.ErrStalled
		case stalled && !s.Mixed:
			return s.critical(), solve.ErrStalled
		case stalled:
			s.Mixed = false
			res.Notes = append(res.Notes, fmt.Sprintf("in double precision from iteration %d", res.Iterations))
		}
		gain, before := s.gainFor(todo), res.Iterations
		s.round(todo, gain)
		s.measure()
		cutShort := before < slow && res.Iterations == slow
		stalled = !cutShort && !(s.lengthOf(todo) < max(leastGain, math.Sqrt(gain))*todo.length)
	}
}

func (s *solver[T]) critical() string {
	return fmt.Sprintf("κ = %g seems to be at or past the critical value of this gauge field", s.kappa)
}

func (s *solver[T]) byPrecision(single, double float64) float64 {
	if scalar.IsSingle[T]() {
		return single
	}
	return double
}

// measure sets r and the residual.
func (s *solver[T]) measure() {
	s.Apply(s.r, s.x)
	s.res.Residual = ops.Norm2(ops.Sub(s.r, s.b, s.r)) / s.res.NormFactor
}

// A goal is the part of the residual that is still too large.
type goal struct {
	times          []bool // nil for all
	length, target float64
}

// remaining returns the goal of the next round, with the length 0 if there is none.
func (s *solver[T]) remaining() goal {
	res := s.res
	if res.Residual >= res.Tol {
		return goal{nil, res.Residual * res.NormFactor, res.Tol * res.NormFactor}
	}
	if !s.BySlice {
		return goal{}
	}
	// The slices that are done are left out, or their rounding errors would hide the others.
	g := goal{times: make([]bool, s.size[3]), target: math.Inf(1)}
	sizes, nearUnderflow := s.sliceNorms(s.x), s.byPrecision(1e-30, 1e-140)
	for t, norm := range s.sliceNorms(s.r) {
		if allowed := max(math.Pow(res.Tol, 0.75)*sizes[t], nearUnderflow); norm > allowed {
			g.times[t], g.length, g.target = true, math.Hypot(g.length, norm), min(g.target, allowed)
		}
	}
	return g
}

// lengthOf returns the norm of the present residual, at the times of an earlier goal.
func (s *solver[T]) lengthOf(g goal) (length float64) {
	if g.times == nil {
		return s.res.Residual * s.res.NormFactor
	}
	for t, norm := range s.sliceNorms(s.r) {
		if g.times[t] {
			length = math.Hypot(length, norm)
		}
	}
	return length
}

func (s *solver[T]) sliceNorms(v *ops.Vector[T]) (norms []float64) {
	for _, square := range Contract(s.dims(), v, v, Squares(Components), nil) {
		norms = append(norms, math.Sqrt(real(square)))
	}
	return norms
}

// gainFor returns the factor by which the next round is to lower the residual.
// If a goal takes several, they share its digits evenly.
func (s *solver[T]) gainFor(g goal) float64 {
	best := doubleGain
	if s.Mixed || scalar.IsSingle[T]() {
		best = singleGain
	}
	gain := min(max(g.target/g.length/2, 1e-100), modestGain)
	return math.Pow(gain, 1/math.Ceil(math.Log(gain)/math.Log(best)))
}

// round makes one correction.
func (s *solver[T]) round(g goal, gain float64) {
	weights := make([]float64, s.size[3])
	for t := range weights {
		if g.times == nil || g.times[t] {
			weights[t] = 1 / g.length
		}
	}
	c := correction[T]{
		x: s.x, r: s.r, weights: newvec.Over(device.Upload(s.Device(), weights)), length: g.length,
		gain: gain, maxIter: min(roundIterations, s.maxIter-s.res.Iterations),
	}
	defer c.weights.Free()
	if s.res.Iterations < slow {
		c.maxIter = min(c.maxIter, slow-s.res.Iterations)
	}
	var history []float64
	if s.Mixed {
		history = correct(s.single(), c)
	} else {
		history = correct(s.Matrix, c)
	}
	for _, estimate := range history {
		s.res.History = append(s.res.History, estimate*g.length/s.res.NormFactor)
	}
	s.res.Iterations += len(history)
}
