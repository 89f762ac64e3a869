package solve

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"time"

	"github.com/gopherlab/gopherlab/internal/device"
	"github.com/gopherlab/gopherlab/internal/kernels/spmv"
	"github.com/gopherlab/gopherlab/internal/observe"
	"github.com/gopherlab/gopherlab/internal/scalar"
	"github.com/gopherlab/gopherlab/ops"
	"github.com/gopherlab/gopherlab/ops/internal/need"
	"github.com/gopherlab/gopherlab/ops/sparse"
)

// Newton solves F(x) = 0, where f sets r to F(x), by Newton's method, shortening each step until
// ‖F‖ falls. x is the guess and the answer. jacobian returns the matrix of F's derivatives at x;
// if it is nil, GMRES works with differences of F instead.
//
// The residual is ‖F(x)‖₂ over that of the guess. Since a wild guess makes that easy to lower, the last
// step must also have moved x by less than √Tol of itself. MaxIter counts Newton's steps, and is 100
// if 0. Precond, Restart and NullSpace are for the linear solves; a kind is built once, and refreshed as needed.
func Newton[T ops.Scalar](f func(r, x *ops.Vector[T]), jacobian func(x *ops.Vector[T]) *sparse.Matrix[T],
	x *ops.Vector[T], opt Options) (*Result, error) {
	started := time.Now()
	if f == nil || x == nil {
		panic("solve.Newton: F or x is nil; x is the guess and gets the answer, so pass a vector, such as ops.Zeros")
	}
	need.Vector("solve.Newton", "x", x)
	res := &Result{Method: "Newton", Precond: None.String(), Residual: math.NaN()}
	if err := opt.validate(); err != nil {
		return res, res.conclude(err)
	}
	if opt.Norm != Relative {
		return res, res.conclude(errors.New("the norm must be Relative"))
	}
	res.Tol = cmp.Or(max(opt.Tol, opt.RelTol), withDefaults[T](Options{}, 0).Tol)
	n := &newton[T]{f: f, jacobian: jacobian, opt: opt, res: res, x: x, r: like(x), step: like(x), trial: like(x),
		trialR: like(x)}
	defer device.FreeAll(n.r, n.step, n.trial, n.trialR)
	err := n.run()
	if n.built != nil {
		n.built.Free()
	}
	res.SolveTime = time.Since(started)
	return res, res.conclude(err)
}

type newton[T ops.Scalar] struct {
	f        func(r, x *ops.Vector[T])
	jacobian func(x *ops.Vector[T]) *sparse.Matrix[T]
	opt      Options
	res      *Result

	x, r, step, trial, trialR *ops.Vector[T] // x is to move by minus step
	built                     *Built[T]

	// A multigrid goes on serving later Jacobians while it needs not many more iterations for a digit than when fresh.
	builtFrom *spmv.Matrix[T] // nil if it must be refreshed
	freshPace float64
	restless  bool // the Jacobian has changed too fast for that
}

func (n *newton[T]) run() error {
	res, guess := n.res, ops.Norm2(n.x)
	n.f(n.r, n.x)
	switch res.NormFactor = ops.Norm2(n.r); {
	case res.NormFactor == 0:
		res.History, res.Residual = []float64{0}, 0
		return nil
	case !isFinite(res.NormFactor):
		return fmt.Errorf("%w in F at the guess, at entry %d", ErrNotFinite, firstNotFinite(n.r))
	}
	res.History, res.Residual = []float64{1}, 1
	task, limit := observe.Begin("Newton"), max(cmp.Or(n.opt.MaxIter, 100), n.opt.MinIter)
	defer task.End()
	for gain := 1.0; res.Iterations < limit; {
		// The linear solve need be no better than the step will be (Eisenstat and Walker, 1996).
		exact, err := n.findStep(min(0.01, max(gain*gain, 10*math.Sqrt(scalar.Epsilon[T]()))))
		if err != nil {
			return err
		}
		moved := ops.Norm2(n.step) / max(ops.Norm2(n.x), res.Tol*guess)
		gain = n.searchLine()
		task.Advance(res.Iterations, float64(res.Iterations)/float64(limit), res.History)
		switch {
		case res.Residual == 0:
			return nil
		case res.Residual < res.Tol && moved < math.Sqrt(res.Tol) && (res.Iterations >= n.opt.MinIter || gain == 1):
			return nil
		case gain > 0.5 && exact && moved < res.Tol:
			res.Notes = append(res.Notes, fmt.Sprintf("rounding keeps ‖F‖ from falling further, but x has settled to %.3g", moved))
			res.Tol = max(res.Tol, 2*res.Residual)
			return nil
		case gain == 1:
			return &failure{res, ErrStalled, "no step along Newton's direction lowers ‖F‖; " +
				"there may be no solution near the guess, or the Jacobian may be wrong"}
		}
	}
	return &failure{res, ErrMaxIter, "raise MaxIter or start nearer; there may be no solution, or the Jacobian may be wrong"}
}

// findStep solves J·step = F(x), and reports whether it met tol.
func (n *newton[T]) findStep(tol float64) (exact bool, err error) {
	opt := Options{Precond: n.opt.Precond, Tol: tol, Restart: n.opt.Restart, NullSpace: n.opt.NullSpace}
	var linear *Result
	if n.jacobian == nil {
		scale := cmp.Or(max(ops.Norm2(n.x), ops.Norm2(n.step)), 1)
		opt.Restart, opt.MaxIter = cmp.Or(opt.Restart, 60), 2000
		linear, err = GMRES(n.differences(scale), n.r, ops.Fill(n.step, 0), opt)
	} else {
		linear, err = n.solveWith(n.jacobian(n.x), opt)
	}
	if n.res.Precond = linear.Precond; err != nil && !(linear.Residual < 0.9) {
		return false, fmt.Errorf("the Jacobian at step %d: %w", n.res.Iterations+1, errors.Unwrap(err))
	}
	return err == nil, nil
}

// solveWith is findStep for a matrix.
func (n *newton[T]) solveWith(j *sparse.Matrix[T], opt Options) (linear *Result, err error) {
	entries := spmv.Need("solve.Newton", "the Jacobian", j)
	pace := func() float64 { return float64(linear.Iterations) / -math.Log10(linear.Residual) }
	if n.builtFrom != nil && !n.builtFrom.Val.Freed() && !n.restless {
		stale := opt
		stale.Precond, stale.MaxIter = n.built, 3+int(2*n.freshPace*-math.Log10(opt.Tol))
		linear, err = shortMethod[T](entries.Survey().Asymmetric == nil).solve(j, n.r, ops.Fill(n.step, 0), stale)
		if n.restless = err != nil; !n.restless {
			if pace() > 1.6*n.freshPace {
				n.builtFrom = nil
			}
			return linear, nil
		}
	}
	p := n.precondition(j)
	if p != nil {
		opt.Precond, opt.MaxIter = p, 3*quickTry
	}
	linear, err = Solve(j, n.r, ops.Fill(n.step, 0), opt)
	if n.builtFrom = nil; err == nil && p != nil && p.recipe.kind() == AMG && len(linear.Notes) == 0 {
		n.builtFrom, n.freshPace = entries, pace()
	}
	return linear, err
}

// precondition returns the preconditioner that is kept from step to step, or nil to leave it to Solve.
func (n *newton[T]) precondition(j *sparse.Matrix[T]) *Built[T] {
	how, ok := n.opt.Precond.(recipe)
	if n.opt.Precond == nil && n.x.Len() > smallRows && checkFinite(spmv.Of(j)) == nil && isLikeDiffusion(spmv.Of(j)) {
		how, ok = AMG, true
	}
	switch {
	case !ok:
	case n.built == nil:
		n.built, _ = build(how, j) // Solve meets any error again
		return n.built
	case n.built.Refresh(j) == nil:
		return n.built
	}
	return nil
}

// differences returns the Jacobian as differences of F, for an x of about that size.
func (n *newton[T]) differences(scale float64) Operator[T] {
	return Func(n.x.Len(), func(y, v *ops.Vector[T]) {
		length := ops.Norm2(v)
		if length == 0 {
			ops.Fill(y, 0)
			return
		}
		h := math.Sqrt(scalar.Epsilon[T]()) * scale / length
		n.f(y, ops.Add(n.trial, n.x, ops.ScaleReal(n.trial, h, v)))
		ops.ScaleReal(y, 1/h, ops.Sub(y, y, n.r))
	})
}

// searchLine takes the longest of the step's halvings that meets Armijo's rule.
// It returns the factor by which ‖F‖ has fallen, which is 1 if x has not moved.
func (n *newton[T]) searchLine() (gain float64) {
	res := n.res
	for share := 1.0; share > 1e-10; share /= 2 {
		n.f(n.trialR, ops.Axpy(n.trial, scalar.Narrow[T](complex(-share, 0)), n.step, n.x))
		residual := ops.Norm2(n.trialR) / res.NormFactor
		if gain = residual / res.Residual; gain < 1-1e-4*share {
			ops.Copy(n.x, n.trial)
			ops.Copy(n.r, n.trialR)
			res.Residual, res.History, res.Iterations = residual, append(res.History, residual), res.Iterations+1
			return gain
		}
		observe.Poll()
	}
	return 1
}
