package solve

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"math/cmplx"

	"github.com/gopherlab/gopherlab/internal/device"
	"github.com/gopherlab/gopherlab/internal/kernels/spalg"
	"github.com/gopherlab/gopherlab/internal/kernels/spmv"
	"github.com/gopherlab/gopherlab/internal/newmat"
	"github.com/gopherlab/gopherlab/internal/scalar"
	"github.com/gopherlab/gopherlab/ops"
	"github.com/gopherlab/gopherlab/ops/solve/internal/direct"
)

// A transform is a map with the eigenvectors of A, under which the wanted eigenvalues stand out.
type transform[T ops.Scalar] struct {
	apply     func(y, x *ops.Vector[T])
	rank      func(value float64) float64 // higher for a more wanted eigenvalue of the map
	tolerance func(value float64) float64 // the residual under the map that A's tolerance amounts to
	inverse   bool
	norm      float64 // of M⁻¹·A, if its rounding goes into every product
	err       error   // of a solve within apply
	free      func()
}

// errUnsuited makes a search go on to its next transform.
var errUnsuited = errors.New("the matrix is not definite, or its factors are too large")

// transforms returns the ways to make one, in the order in which to try them.
func (e *eigenSearch[T]) transforms() []func() (*transform[T], error) {
	a := entriesOf(e.a)
	factors := func(most float64) func() (*transform[T], error) {
		return func() (*transform[T], error) { return e.belowSpectrum(most) }
	}
	type all = []func() (*transform[T], error)
	switch {
	case e.opt.Near != nil:
		return all{e.nearShift}
	case a == nil || e.mass != nil && entriesOf(e.mass) == nil || e.opt.Largest:
		return all{e.polynomial}
	}
	// Factors pay on a plane mesh, but not on a solid one, nor beside a GPU's products.
	cheap := max(3e8, 5000*float64(a.Val.Len()))
	if a.Device().IsGPU() && a.Rows > 2*smallRows && a.Val.Len() > 4*a.Rows {
		cheap = 0
	}
	if e.mass != nil {
		return all{factors(5 * cheap), e.byMultigrid, factors(math.Inf(1)), e.polynomial}
	}
	return all{factors(cheap), e.polynomial, factors(math.Inf(1))}
}

// shifted returns A − shift·M, for matrices.
func (e *eigenSearch[T]) shifted(shift float64) *spmv.Matrix[T] {
	a := entriesOf(e.a)
	if e.mass != nil {
		return spmv.NewMatrix(spalg.Axpby(1, a.CSR, scalar.Narrow[T](complex(-shift, 0)), entriesOf(e.mass).CSR))
	}
	identity := spalg.Identity[T](a.Device(), a.Rows)
	defer identity.Free()
	return spmv.NewMatrix(spalg.Axpby(1, a.CSR, scalar.Narrow[T](complex(-shift, 0)), identity))
}

// scales returns a typical eigenvalue, which a few huge rows do not sway, and a guess at one
// below all: Gershgorin's bound, or 0 with a mass.
func (e *eigenSearch[T]) scales() (typical, bound float64) {
	a, masses := entriesOf(e.a).Host(), func(int) float64 { return 1 }
	if bound = math.Inf(1); e.mass != nil {
		m := entriesOf(e.mass).Host()
		bound, masses = 0, func(i int) float64 { return real(scalar.Widen(m.At(i, i))) }
	}
	logs, rows := 0.0, 0.0
	for i := range a.Rows {
		diagonal, sum := real(scalar.Widen(a.At(i, i))), 0.0
		for _, v := range a.Values(i) {
			sum += cmplx.Abs(scalar.Widen(v))
		}
		if e.mass == nil {
			bound = min(bound, diagonal+math.Abs(diagonal)-sum)
		}
		if size := math.Log(sum / masses(i)); isFinite(size) {
			logs, rows = logs+size, rows+1
		}
	}
	return math.Exp(logs / max(rows, 1)), bound
}

// nudge is the share of a typical eigenvalue by which a shift first moves off one.
func nudge[T ops.Scalar]() float64 { return max(1e-9, 30*scalar.Epsilon[T]()) }

// belowSpectrum inverts A − σ·M for a σ that Cholesky's success shows to be below all eigenvalues,
// if that takes at most so much work.
func (e *eigenSearch[T]) belowSpectrum(most float64) (*transform[T], error) {
	if most == 0 {
		return nil, errUnsuited
	}
	typical, bound := e.scales()
	var plan *direct.Plan
	for shift, step := max(bound, 0), nudge[T]()*typical; step < 1e9*typical; step *= 10 {
		a := e.shifted(shift)
		defer a.Free()
		ordered := analyse(a, plan)
		if plan = ordered.order(); plan.Work > most {
			break
		}
		p, err := ordered.factor(Cholesky, direct.Lax)
		if errors.Is(err, ErrTooLarge) {
			break
		}
		if err == nil && !p.singular && p.sign > 0 {
			return e.inverseBy(shift, p.Apply, p.Free), nil
		}
		if err != nil && shift > bound && e.mass == nil {
			shift, step = max(bound, shift-max(step, 1e-4*typical)), max(step, 1e-4*typical)
		} else {
			shift -= step
		}
	}
	return nil, errUnsuited
}

// byMultigrid inverts A − σ·M, for a σ just below 0, by CG, which would notice an eigenvalue below that.
func (e *eigenSearch[T]) byMultigrid() (*transform[T], error) {
	typical, _ := e.scales()
	shift := -max(1e-6, nudge[T]()) * typical
	a := newmat.Over(e.shifted(shift).CSR)
	if !isLikeDiffusion(spmv.Of(a)) || real(spmv.Of(a).Sizes().Total) < 0 {
		return nil, errUnsuited
	}
	p, err := build(AMG, a)
	if err != nil {
		return nil, err
	}
	var t *transform[T]
	t = e.inverseBy(shift, func(y, x *ops.Vector[T]) {
		if e.innerSolve(CG[T], a, y, x, Options{Precond: p, MaxIter: 300}) != nil {
			t.err = errUnsuited
		}
	}, func() { device.FreeAll(p, a) })
	return t, nil
}

// nearShift inverts A − σ·M for the user's σ, which it moves off an eigenvalue.
func (e *eigenSearch[T]) nearShift() (t *transform[T], err error) {
	shift := *e.opt.Near
	if entriesOf(e.a) == nil || e.mass != nil && entriesOf(e.mass) == nil {
		a := Func(e.n, func(y, x *ops.Vector[T]) {
			e.a.Apply(y, x)
			ops.Axpy(y, scalar.Narrow[T](complex(-shift, 0)), e.weigh(x), y)
		})
		rhs := like(e.weighted) // since the operator overwrites what weigh returns
		t = e.inverseBy(shift, func(y, x *ops.Vector[T]) {
			t.err = cmp.Or(t.err, e.innerSolve(MINRES[T], a, y, ops.Copy(rhs, x), Options{}))
		}, rhs.Free)
		t.rank = math.Abs
		return t, nil
	}
	typical, _ := e.scales()
	for step := nudge[T]() * max(typical, math.Abs(shift)); ; shift, step = shift-step, 10*step {
		a := e.shifted(shift)
		defer a.Free()
		p, err := analyse(a, nil).factor(LU, direct.Strict)
		switch {
		case err != nil:
			return nil, err
		case !p.singular:
			t = e.inverseBy(shift, p.Apply, p.Free)
			t.rank = math.Abs
			return t, nil
		case step > typical:
			return nil, fmt.Errorf("%w: A and the Mass take one vector to zero", ErrSingular)
		}
	}
}

// inverseBy returns the transform (A − shift·M)⁻¹·M, given that inverse.
func (e *eigenSearch[T]) inverseBy(shift float64, solve func(y, x *ops.Vector[T]), free func()) *transform[T] {
	return &transform[T]{
		apply: func(y, x *ops.Vector[T]) { solve(y, e.weigh(x)) },
		rank:  itself, inverse: true, free: free, norm: math.Abs(shift),
		tolerance: func(value float64) float64 {
			// The residual comes out as a share of λ − shift, but is judged against λ.
			return math.Abs(value) * max(e.opt.Tol*min(1, math.Abs(1+shift*value)), scalar.Epsilon[T]())
		},
	}
}

// innerSolve solves from zero, well within the search's tolerance or as far as rounding allows.
func (e *eigenSearch[T]) innerSolve(by solver[T], a Operator[T], y, x *ops.Vector[T], opt Options) error {
	opt.Tol = max(e.opt.Tol*e.strict/10, scalar.Epsilon[T]())
	if _, err := by(a, x, ops.Fill(y, 0), opt); err != nil && !errors.Is(err, errPrecision) {
		return fmt.Errorf("a solve within it failed: %w", err)
	}
	return nil
}

type solver[T ops.Scalar] func(a Operator[T], b, x *ops.Vector[T], opt Options) (*Result, error)
