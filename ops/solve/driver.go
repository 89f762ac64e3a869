package solve

import (
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/gopherlab/gopherlab/kernels"
	"github.com/gopherlab/gopherlab/kernels/seq"
	"github.com/gopherlab/gopherlab/ops"
	"github.com/gopherlab/gopherlab/ops/observe"
)

// A driver runs cycles of a method, and after each judges x by its true residual.
type driver[T ops.Scalar] struct {
	*system[T]
	method method[T]
	res    *Result

	task     *observe.Task
	reported time.Time
	aimLower bool // the method's estimate has proved too hopeful
}

const (
	// reportEvery is the least time between two reports of progress.
	reportEvery = 40 * time.Millisecond
	// margin is how far below the tolerance a method aims once its estimate has misled.
	margin = 4
	// leastGain is the factor that such a cycle must bring, or the solve has stalled.
	leastGain = 0.9
)

func (d *driver[T]) run() error {
	res := d.res
	if d.x.Len() == 0 {
		return d.zeroAnswer()
	}
	// All programs are stated before any runs, so that a GPU compiles them side by side,
	// and the first two are read together, so that it is waited for once.
	findFactor, factor := d.normFactor()
	residual, cycle := d.residual(), d.method.state(d.system)
	findFactor.Run()
	first := residual()
	if res.NormFactor = d.real(factor); res.NormFactor == 0 {
		return d.zeroAnswer()
	}
	res.Residual = first / res.NormFactor
	res.History = []float64{res.Residual}
	if !isFinite(res.Residual) || !isFinite(res.NormFactor) {
		return d.badInput()
	}
	res.Tol = max(d.opt.Tol, d.opt.RelTol*res.Residual)
	if d.converged() {
		return nil
	}

	d.task, d.reported, d.between = observe.Begin(d.method.name), time.Now(), d.report
	defer d.task.End()
	for {
		before := *res
		d.aim()
		stop := cycle()
		d.report()
		if res.Residual = residual() / res.NormFactor; d.converged() {
			return nil
		}
		if err := d.verdict(stop, &before); err != nil {
			return err
		}
	}
}

// zeroAnswer solves a system whose b is zero.
func (d *driver[T]) zeroAnswer() error {
	d.Array(d.x).Clear()
	d.res.History, d.res.Residual = []float64{0}, 0
	return nil
}

func (d *driver[T]) converged() bool {
	return d.res.Residual == 0 || d.res.Residual < d.res.Tol && d.res.Iterations >= d.opt.MinIter
}

// aim sets the inputs of the next cycle.
func (d *driver[T]) aim() {
	target := d.res.Tol
	if d.aimLower {
		target /= margin
	}
	d.Set(d.target, complex(target, 0))
	d.Set(d.toResidual, complex(d.real(d.unit)/d.res.NormFactor, 0))
}

// report takes the new residuals into the history, and now and then shows it.
func (d *driver[T]) report() {
	res := d.res
	for _, residual := range d.Records() {
		res.History = append(res.History, real(residual))
	}
	res.Iterations = len(res.History) - 1
	if time.Since(d.reported) < reportEvery {
		return
	}
	d.reported = time.Now()
	fraction := float64(res.Iterations) / float64(d.opt.MaxIter)
	if fallen := math.Log(res.History[0]/res.History[res.Iterations]) / math.Log(res.History[0]/res.Tol); fallen > fraction {
		fraction = min(fallen, 1)
	}
	d.task.Advance(res.Iterations, fraction, res.History)
}

// verdict says why a solve that has not converged ends after a cycle, given
// the result before that cycle, or returns nil if another one may help.
func (d *driver[T]) verdict(stop seq.Stop, before *Result) error {
	res := d.res
	misled := stop == small || stop == outOfBasis && res.History[res.Iterations] < res.Residual/margin
	switch {
	case stop == notFinite || !isFinite(res.Residual):
		return d.failure(ErrNotFinite, "the iteration overflowed, or the operator or the preconditioner gave one")
	case stop == indefiniteMatrix || stop == indefinitePrecond:
		return d.indefinite(stop)
	case res.Iterations >= d.opt.MaxIter:
		return d.failure(ErrMaxIter, "raise MaxIter or use a stronger preconditioner"+d.symmetryHint())
	case stop == breakdown && res.Iterations == before.Iterations:
		return d.failure(ErrBreakdown, "the matrix or the preconditioner is singular, or does not suit "+d.method.name)
	case res.Iterations < d.opt.MinIter:
	case misled && d.aimLower && res.Residual > leastGain*before.Residual:
		return d.precisionLimit()
	case misled:
		d.aimLower = true
	case math.Abs(res.Residual-before.Residual) <= kernels.Epsilon[T]()*res.Residual:
		return d.failure(ErrStalled, "starting again gains nothing; b may be outside the range of a singular matrix, or GMRES may need a larger Restart")
	}
	return nil
}

func (d *driver[T]) failure(cause error, advice string) error {
	return fmt.Errorf("%w after %d iterations, at residual %.3g with tolerance %.3g: %s", cause, d.res.Iterations, d.res.Residual, d.res.Tol, advice)
}

func (d *driver[T]) precisionLimit() error {
	return d.failure(ErrStalled, fmt.Sprintf("rounding in %T keeps the true residual from falling further", T(0)))
}

func (d *driver[T]) indefinite(stop seq.Stop) error {
	// On a singular matrix, signs stop meaning anything once only rounding is left.
	if slices.Min(d.res.History) < 100*kernels.Epsilon[T]()*d.res.History[0] {
		return d.precisionLimit()
	}
	cause := fmt.Errorf("%w matrix", ErrIndefinite)
	if stop == indefinitePrecond {
		cause = fmt.Errorf("%w preconditioner (%v)", ErrIndefinite, d.precond)
	}
	return d.failure(cause, "CG needs a matrix and a preconditioner that are symmetric and definite, and b in the matrix's range; use BiCGStab or GMRES")
}

// symmetryHint is for operators whose symmetry could not be checked.
func (d *driver[T]) symmetryHint() string {
	if d.method.needsSymmetry && entriesOf(d.a) == nil {
		return "; if the operator is not symmetric, use BiCGStab"
	}
	return ""
}

// badInput says why the first residual is not finite.
func (d *driver[T]) badInput() error {
	if i := firstNotFinite(d.Array(d.b)); i >= 0 {
		return fmt.Errorf("%w in b, at entry %d", ErrNotFinite, i)
	}
	if i := firstNotFinite(d.Array(d.x)); i >= 0 {
		return fmt.Errorf("%w in the guess x, at entry %d", ErrNotFinite, i)
	}
	return fmt.Errorf("%w in the first residual: A gives one, or the system's scale is beyond %T", ErrNotFinite, T(0))
}
