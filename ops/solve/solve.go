package solve

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"math/cmplx"
	"slices"
	"time"

	"github.com/gopherlab/gopherlab/internal/device"
	"github.com/gopherlab/gopherlab/internal/kernels/spmv"
	"github.com/gopherlab/gopherlab/internal/newvec"
	"github.com/gopherlab/gopherlab/internal/scalar"
	"github.com/gopherlab/gopherlab/ops"
	"github.com/gopherlab/gopherlab/ops/solve/internal/direct"
)

const (
	// smallRows is the size up to which factoring is the first choice for any matrix.
	smallRows = 4000
	// heavyWork is the multiplications, about ten seconds' worth, from which factoring is the last resort.
	heavyWork = 2e11
	// The iterations after which a method gives way to the next, unless the options say.
	refinements, quickTry, longTry = 10, 100, 2000
)

// Solve solves A·x = b by the method that suits A, and falls back on others if that fails.
// It takes multigrid for a large matrix that looks like diffusion, and otherwise sparse
// Cholesky or LU. A preconditioner in the options is tried first; [LU] or [Cholesky] from
// [Build] solve at once. The result names the method, and its Notes what was tried before.
func Solve[T ops.Scalar](a Operator[T], b, x *ops.Vector[T], opt Options) (*Result, error) {
	started := time.Now()
	method[T]{name: "Solve"}.checkOperands(a, b, x)
	s := &search[T]{a: a, b: b, guess: x.Clone(), x: x, opt: opt}
	defer func() { device.FreeAll(s.guess, s.best) }()
	err := opt.validate()
	if entries := entriesOf(a); err == nil && entries != nil {
		err = checkFinite(entries)
	}
	switch {
	case err != nil:
		s.refuse(err)
	case entriesOf(a) == nil:
		s.hermitian = isHermitian(a.Apply, b)
		s.withChoice(cmp.Or[Preconditioner](opt.Precond, None))
	default:
		s.forMatrix(entriesOf(a))
	}
	res := s.res
	if s.best != nil {
		ops.Copy(x, s.best)
	}
	for _, t := range s.tried {
		if t.res != res && !slices.Contains(res.Notes, t.note) {
			res.Notes = append(res.Notes, t.note)
		}
	}
	res.SetupTime = time.Since(started) - res.SolveTime
	if s.err != nil {
		return res, fmt.Errorf("solve.Solve: %w", s.err)
	}
	return res, nil
}

// A search tries methods, each from the guess, and keeps the best outcome.
// Its steps report whether it is over.
type search[T ops.Scalar] struct {
	a           Operator[T]
	b, guess, x *ops.Vector[T]
	opt         Options
	hermitian   bool

	factored, singular bool // what factors, or a method that failed, have shown
	tooLarge           error

	res   *Result
	err   error
	best  *ops.Vector[T] // the x of res, if that failed
	tried []trial
}

type trial struct {
	res  *Result
	note string
}

func (s *search[T]) forMatrix(a *spmv.Matrix[T]) {
	s.hermitian = a.Survey().Asymmetric == nil
	if s.opt.Precond != nil && s.withChoice(s.opt.Precond) {
		return
	}
	// Factors cannot find the part of b that an unsymmetric singular matrix leaves out.
	large := a.Rows > smallRows || s.opt.NullSpace != nil && !s.hermitian
	var multigrid *Built[T]
	if large && isLikeDiffusion(a) {
		multigrid, _ = build(AMG, s.a) // whose conditions have been checked
		defer multigrid.Free()
		if s.try(shortMethod[T](s.hermitian), multigrid, quickTry) {
			return
		}
	}
	if !s.hermitian || a.Survey().ZeroDiagonal != nil {
		if p := peeled(a); p != nil && s.try(refinementMethod[T](p.name), p, refinements) {
			return
		}
	}
	ordered := analyse(a, nil)
	heavy := ordered.order().Work > heavyWork
	if !heavy && s.factor(ordered) {
		return
	}
	// Where factors have failed, iterations are a faint hope, and worth it only if they are cheap.
	over := (!s.factored || a.Rows <= smallRows || s.opt.NullSpace != nil) && s.iterate(multigrid, ordered)
	if over || heavy && s.factor(ordered) {
		return
	}
	if s.tooLarge != nil {
		s.err = fmt.Errorf("%w; and %w", s.err, s.tooLarge)
	} else if s.singular && s.opt.NullSpace == nil {
		s.res.Reason = ErrSingular.Error()
		s.err = &failure{s.res, ErrSingular, dependent[T]() + ", and b is outside A's range"}
	}
}

// iterate gives the iterative methods a long try.
func (s *search[T]) iterate(multigrid *Built[T], ordered analysis[T]) bool {
	return multigrid != nil && s.krylov(multigrid, longTry) ||
		multigrid == nil && s.hermitian && s.indefinite() ||
		s.try(gmresMethod[T](), ordered.incomplete(), longTry)
}

// indefinite takes MINRES, with blocks if A is a saddle point.
func (s *search[T]) indefinite() bool {
	p, err := build(Saddle, s.a)
	if err != nil {
		return s.try(minresMethod[T](), None, 5*longTry)
	}
	defer p.Free()
	return s.try(minresMethod[T](), p, longTry)
}

// isLikeDiffusion reports whether the diagonal has one sign, and the sum of all
// entries does not have the other, as it has for waves.
func isLikeDiffusion[T ops.Scalar](a *spmv.Matrix[T]) bool {
	if a.Survey().ZeroDiagonal != nil {
		return false
	}
	diagonal := newvec.Over(a.Diagonal())
	defer diagonal.Free()
	trace := scalar.Widen(ops.Sum(diagonal))
	return cmplx.Abs(trace) > 0.999*ops.Norm1(diagonal) && real(a.Sizes().Total/trace) > -10*scalar.Epsilon[T]()
}

// shortMethod returns the method that keeps few vectors.
func shortMethod[T ops.Scalar](hermitian bool) method[T] {
	if hermitian {
		return cgMethod[T]()
	}
	return biCGStabMethod[T]()
}

// withChoice uses the user's preconditioner.
func (s *search[T]) withChoice(choice Preconditioner) bool {
	p, err := method[T]{name: "Solve"}.prepare(s.a, s.b, choice)
	if err != nil {
		s.refuse(err)
		return true
	}
	if Preconditioner(p) != choice {
		defer p.Free()
	}
	if p.exact {
		return s.withFactors(p)
	}
	return s.krylov(p, 0)
}

func (s *search[T]) krylov(p *Built[T], limit int) bool {
	return s.try(shortMethod[T](s.hermitian), p, limit) ||
		s.hermitian && s.try(minresMethod[T](), p, limit) ||
		s.try(gmresMethod[T](), p, limit)
}

// withFactors refines, and then lets GMRES make up for factors that are of another matrix, or inexact.
func (s *search[T]) withFactors(p *Built[T]) bool {
	over := s.try(refinementMethod[T](p.name), p, refinements)
	if s.err == nil && p.singular && s.opt.NullSpace == nil {
		s.res.Notes = append(s.res.Notes, fmt.Sprintf("A is singular within the rounding of %T, so x may be one of many", T(0)))
	}
	return over || s.try(gmresMethod[T](), p, quickTry)
}

// factor takes Cholesky if it can, and then LU with ever safer pivots.
func (s *search[T]) factor(ordered analysis[T]) bool {
	with := func(kind Kind, pivots direct.Pivoting) bool {
		if s.tooLarge != nil {
			return false
		}
		p, err := ordered.factor(kind, pivots)
		if errors.Is(err, ErrTooLarge) {
			s.tooLarge, s.tried = err, append(s.tried, trial{note: ErrTooLarge.Error()})
		}
		if err != nil {
			return false
		}
		s.factored, s.singular = true, s.singular || p.singular && pivots != direct.Unscaled
		return s.withFactors(p)
	}
	return s.hermitian && with(Cholesky, direct.Lax) || with(LU, direct.Lax) || with(LU, direct.Strict) ||
		with(LU, direct.Unscaled)
}

// try runs a method for at most limit iterations, or the usual number if that is 0.
func (s *search[T]) try(m method[T], p Preconditioner, limit int) bool {
	opt := s.opt
	opt.Precond, opt.MaxIter = p, cmp.Or(opt.MaxIter, limit)
	if m.direct {
		opt.MaxIter = limit
	}
	if s.res != nil {
		ops.Copy(s.x, s.guess)
	}
	res, err := m.solve(s.a, s.b, s.x, opt)
	if err == nil {
		s.best.Free()
		s.res, s.err, s.best = res, nil, nil
		return true
	}
	s.tried = append(s.tried, trial{res, fmt.Sprintf("also tried %s: %s", res.title(), res.Reason)})
	s.singular = s.singular || errors.Is(err, ErrSingular)
	// No method mends the input, nor the precision; but on a small matrix another may get nearer to its limit.
	hopeless := res.Reason == "refused" || len(res.History) == 0 || !isFinite(res.History[0]) ||
		errors.Is(err, ErrSingular) && res.Imbalance > 0 ||
		errors.Is(err, errPrecision) && s.b.Len() > 25*smallRows
	if s.res == nil || hopeless || res.Residual < s.res.Residual {
		s.res, s.err, s.best = res, errors.Unwrap(err), ops.Copy(s.best, s.x)
	}
	return hopeless
}

func (s *search[T]) refuse(err error) {
	s.res = &Result{Method: "Solve", Precond: None.String(), Norm: s.opt.Norm, Residual: math.NaN()}
	s.err = errors.Unwrap(s.res.conclude(err))
}
