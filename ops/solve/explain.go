package solve

import (
	"errors"
	"fmt"
	"math"
	"math/cmplx"
	"slices"

	"github.com/gopherlab/gopherlab/internal/device"
	"github.com/gopherlab/gopherlab/internal/kernels/fuse"
	"github.com/gopherlab/gopherlab/internal/scalar"
	"github.com/gopherlab/gopherlab/ops"
)

// A failure is why a solve has not converged. Its text has the figures that the result ends with.
type failure struct {
	res    *Result
	cause  error
	advice string
}

func (f *failure) Unwrap() error { return f.cause }

func (f *failure) Error() string {
	return fmt.Sprintf("%v after %d iterations, at residual %.3g with tolerance %.3g: %s",
		f.cause, f.res.Iterations, f.res.Residual, f.res.Tol, f.advice)
}

// errPrecision is the stall that no other method would cure.
var errPrecision = fmt.Errorf("%w", ErrStalled)

func (d *driver[T]) precisionLimit() *failure {
	return &failure{d.res, errPrecision, fmt.Sprintf("rounding in %T keeps the true residual from falling further",
		T(0))}
}

func (d *driver[T]) unsuitable() string {
	with := " with " + d.precond.name
	if d.precond.apply == nil {
		with = " without a preconditioner"
	}
	return d.method.name + with + " does not suit this system; solve.Solve finds what does"
}

func (d *driver[T]) indefinite(stop fuse.Stop) *failure {
	// On a singular matrix, signs stop meaning anything once only rounding is left.
	switch {
	case slices.Min(d.res.History) < 100*scalar.Epsilon[T]()*d.res.History[0]:
		return d.precisionLimit()
	case stop == indefinitePrecond:
		return &failure{d.res, fmt.Errorf("%w preconditioner (%v)", ErrIndefinite, d.precond),
			d.method.name + " needs one that is symmetric and definite; use BiCGStab or GMRES"}
	}
	return &failure{d.res, fmt.Errorf("%w matrix", ErrIndefinite), "CG needs a definite one; use MINRES or solve.Solve"}
}

// longRun is the iterations from which running out of them is a failure to look into. Fewer may
// be a rough solve on purpose, which must stay cheap; and CG's residual can rise for long before it falls.
const longRun = 1000

func (d *driver[T]) outOfIterations() error {
	const tooFewToJudge = 20
	history, half := d.res.History, len(d.res.History)/2
	f := &failure{d.res, ErrMaxIter, "raise MaxIter or use a stronger preconditioner"}
	gaining := half < tooFewToJudge || slices.Min(history[half:]) < slices.Min(history[:half])/2
	a := entriesOf(d.a) // if that is symmetric, the likely faults were looked for before the first iteration
	if d.opt.MaxIter < longRun && (gaining || a != nil && a.Survey().Asymmetric == nil && !d.precond.varies) {
		return f
	}
	if !gaining && d.opt.MaxIter >= longRun {
		f.advice = "the last half of them gained little or nothing, so " + d.unsuitable()
	}
	if found := d.explain(f); found != f {
		return &failure{d.res, fmt.Errorf("%w, with the %w", found.cause, ErrMaxIter), found.advice}
	}
	return f
}

// explain looks for a deeper cause than the one that stopped the method.
func (d *driver[T]) explain(f *failure) *failure {
	x := d.vector(d.x)
	hidden, varies := entriesOf(d.a) == nil, d.precond.varies && !d.method.flexible
	switch {
	case hidden && !isLinear(d.a.Apply, x):
		return &failure{d.res, fmt.Errorf("the operator is %w", ErrNotLinear),
			"A·(u + v) differs from A·u + A·v; move constant terms to b, or use solve.Newton"}
	case varies && !isLinear(d.precond.Apply, x):
		return &failure{d.res, fmt.Errorf("the preconditioner is %w", ErrNotLinear),
			"use GMRES, which accepts one that varies"}
	case hidden && d.method.needsSymmetry && !isHermitian(d.a.Apply, x):
		return &failure{d.res, ErrNotSymmetric, "⟨u, A·v⟩ differs from ⟨A·u, v⟩; use BiCGStab or GMRES"}
	case d.precond.varies && d.method.needsSymmetry && !isHermitian(d.precond.Apply, x):
		return &failure{d.res, fmt.Errorf("%w: it is the preconditioner's", ErrNotSymmetric), "use BiCGStab or GMRES"}
	}
	atRounding := errors.Is(f, ErrStalled) && d.res.Residual < 1000*scalar.Epsilon[T]()
	if advice := d.singularity(); advice != "" && !atRounding {
		return &failure{d.res, ErrSingular, advice}
	}
	return f
}

// singularity says how A is singular, or nothing if it does not seem to be.
func (d *driver[T]) singularity() string {
	x := d.vector(d.x)
	probe, product := random(x, 2), like(x)
	defer device.FreeAll(probe, product)
	d.a.Apply(product, probe)
	noise := 30 * scalar.Epsilon[T]() * ops.Norm2(product)
	if d.null == nil && cmplx.Abs(scalar.Widen(ops.Sum(product))) < noise {
		if imbalance := d.imbalance(); imbalance > d.res.Tol/10 {
			d.res.Imbalance = imbalance
			return d.outOfBalance()
		}
	} else if d.a.Apply(product, ops.Fill(probe, 1)); d.null == nil && ops.Norm2(product) < noise {
		return "every row of A adds up to zero, and b seems to be outside A's range; " + fixBalance
	}
	if d.a.Apply(product, x); d.size(product) < 4*rounding(d.a, x, d.size) {
		return fmt.Sprintf("x grew along a vector that A takes to zero, within the rounding of %T, so b is outside A's range", T(0))
	}
	return ""
}

// isLinear tries f on random vectors like v.
func isLinear[T ops.Scalar](f func(y, x *ops.Vector[T]), v *ops.Vector[T]) bool {
	p, q, fp, fq := random(v, 3), random(v, 4), like(v), like(v)
	defer device.FreeAll(p, q, fp, fq)
	f(fp, p)
	f(fq, q)
	ops.Axpby(fp, 0.7, fp, -0.01, fq)
	f(fq, ops.Axpby(p, 0.7, p, -0.01, q))
	return !(ops.Norm2(ops.Sub(fq, fq, fp)) > math.Sqrt(scalar.Epsilon[T]())/10*ops.Norm2(fp))
}

// isHermitian tries f on random vectors like v.
func isHermitian[T ops.Scalar](f func(y, x *ops.Vector[T]), v *ops.Vector[T]) bool {
	p, q, fp, fq := random(v, 3), random(v, 4), like(v), like(v)
	defer device.FreeAll(p, q, fp, fq)
	f(fp, p)
	f(fq, q)
	return !(cmplx.Abs(scalar.Widen(ops.Dot(p, fq)-ops.Dot(fp, q))) > math.Sqrt(scalar.Epsilon[T]())*ops.Norm2(fp))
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
