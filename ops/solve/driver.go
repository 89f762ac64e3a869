package solve

import (
	"errors"
	"math"
	"time"

	"github.com/gopherlab/gopherlab/internal/kernels/fuse"
	"github.com/gopherlab/gopherlab/internal/observe"
	"github.com/gopherlab/gopherlab/internal/scalar"
	"github.com/gopherlab/gopherlab/ops"
)

// A driver runs cycles of a method, and after each judges x by its true residual.
type driver[T ops.Scalar] struct {
	*system[T]
	method method[T]
	res    *Result
	cycle  cycle
	gauge  *gauge[T]

	task     *observe.Task
	reported time.Time
	aimLower bool           // the method's estimate has proved too hopeful
	mayRound bool           // the tolerance is the default, which gives way to the rounding of x
	ownB     *ops.Vector[T] // the caller's, once a refinement has put a residual in its place
	slack    float64        // the part of the tolerance that b's imbalance uses up
}

const (
	// reportEvery is the least time between two reports of progress.
	reportEvery = 40 * time.Millisecond
	// margin is how far below the tolerance a method aims once its estimate has misled.
	margin = 4
	// leastGain is the factor that such a cycle must bring, or the solve has stalled.
	leastGain = 0.9
)

// errMisled hands a solve from [driver.iterate] to [driver.refine].
var errMisled = errors.New("the estimate has misled")

func (d *driver[T]) run() error {
	res := d.res
	if d.x.Len() == 0 {
		return d.zeroAnswer()
	}
	// All programs are stated before any runs, so that a GPU compiles them side by side,
	// and the first two are read together, so that it is waited for once.
	findFactor, factor := d.normFactor()
	d.gauge, d.cycle = newGauge(d.system), d.method.state(d.system)
	findFactor.Run()
	d.centre()
	first := d.gauge.read()
	if res.NormFactor = d.real(factor); res.NormFactor == 0 {
		return d.zeroAnswer()
	}
	res.Residual = first / res.NormFactor
	res.History = []float64{res.Residual}
	if !isFinite(res.Residual) || !isFinite(res.NormFactor) {
		return d.badInput()
	}
	res.Tol = max(d.opt.Tol, d.opt.RelTol*res.Residual)
	d.confirm()
	res.History[0] = res.Residual
	if d.converged() {
		return nil
	}
	d.task, d.reported, d.between = observe.Begin(d.method.name), time.Now(), d.report
	defer d.task.End()
	if d.null == nil && d.isOutOfBalance() {
		return d.convergeInRange()
	}
	return d.converge()
}

func (d *driver[T]) converge() error {
	err := d.iterate()
	if errors.Is(err, errMisled) {
		return d.refine()
	}
	return err
}

// iterate runs cycles until x has converged. If it cannot, x is the best that was found.
func (d *driver[T]) iterate() error {
	res, best := d.res, d.checkpoint()
	defer best.x.Free()
	for {
		before := *res
		d.aim(d.opt.MaxIter)
		stop := d.cycle()
		d.report()
		d.centre()
		d.measure()
		if d.converged() {
			return nil
		}
		if err := d.verdict(stop, &before); errors.Is(err, errMisled) {
			best.restore(d)
			return err
		} else if err != nil {
			d.salvage(best, stop, &before)
			return err
		}
		if res.Residual < best.residual {
			best.update(d)
		}
	}
}

// measure sets r, and the result's residual, from x.
func (d *driver[T]) measure() {
	d.res.Residual = d.gauge.read() / d.res.NormFactor
	d.confirm()
}

// confirm corrects a residual that rounding in its own sums may have falsified.
func (d *driver[T]) confirm() {
	res := d.res
	res.Residual = d.gauge.confirm(res.Residual, res.Tol, res.NormFactor)
	if d.null != nil {
		res.Imbalance = d.gauge.outside / res.NormFactor
	}
}

// zeroAnswer solves a system whose b is zero.
func (d *driver[T]) zeroAnswer() error {
	d.Array(d.x).Clear()
	d.res.History, d.res.Residual = []float64{0}, 0
	return nil
}

func (d *driver[T]) converged() bool {
	res := d.res
	return res.Residual == 0 || res.Residual < res.Tol-d.slack && res.Iterations >= d.opt.MinIter
}

// aim sets the inputs of the next cycle, which ends at the latest after iteration last.
func (d *driver[T]) aim(last int) {
	target := d.res.Tol - d.slack
	if d.aimLower {
		target /= margin
	}
	if d.method.direct && !scalar.IsSingle[T]() {
		target = min(target, 1e-12) // one more step costs little beside factoring
	}
	// Healthy methods have peaks too, but none from which so few digits are left.
	growth := 1e10
	if scalar.IsSingle[T]() {
		growth = 1e6
	}
	d.Set(d.target, complex(target, 0))
	d.Set(d.ceiling, complex(growth*max(d.res.History[0], 1), 0))
	d.Set(d.maxIter, complex(float64(last), 0))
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
	done := float64(res.Iterations) / float64(d.opt.MaxIter)
	fallen := math.Log(res.History[0]/res.History[res.Iterations]) / math.Log(res.History[0]/res.Tol)
	if fallen > done {
		done = min(fallen, 1)
	}
	d.task.Advance(res.Iterations, done, res.History)
}

// verdict says why a solve that has not converged ends after a cycle, given
// the result before that cycle, or returns nil if another one may help.
func (d *driver[T]) verdict(stop fuse.Stop, before *Result) error {
	res := d.res
	hoped := res.History[res.Iterations]
	misled := stop == small || stop == outOfBasis && hoped < res.Residual/margin
	switch {
	case stop == notFinite || !isFinite(res.Residual):
		return &failure{res, ErrNotFinite, "the iteration overflowed, or the operator or the preconditioner gave one"}
	case stop == indefiniteMatrix || stop == indefinitePrecond:
		return d.explain(d.indefinite(stop))
	case stop == diverged:
		return d.explain(&failure{res, ErrDiverged, d.unsuitable()})
	case res.Iterations >= d.opt.MaxIter:
		return d.outOfIterations()
	case stop == breakdown && res.Iterations == before.Iterations:
		return d.explain(&failure{res, ErrBreakdown,
			"the matrix or the preconditioner is singular, or does not suit " + d.method.name})
	case res.Iterations < d.opt.MinIter:
	case d.mayRound && (misled || stop == outOfBasis && hoped < res.Residual*leastGain):
		return errMisled
	case misled && d.aimLower && res.Residual > leastGain*before.Residual:
		return d.explain(d.precisionLimit())
	case misled:
		d.aimLower = true
	case math.Abs(res.Residual-before.Residual) <= scalar.Epsilon[T]()*res.Residual:
		return d.explain(&failure{res, ErrStalled,
			"starting again gains nothing; b may be outside the range of a singular matrix, or GMRES may need a larger Restart"})
	}
	return nil
}
