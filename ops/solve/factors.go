package solve

import (
	"errors"
	"fmt"

	"github.com/gopherlab/gopherlab/internal/cuda"
	"github.com/gopherlab/gopherlab/internal/device"
	"github.com/gopherlab/gopherlab/internal/kernels/buildcsr"
	"github.com/gopherlab/gopherlab/internal/kernels/fuse"
	"github.com/gopherlab/gopherlab/internal/kernels/simd"
	"github.com/gopherlab/gopherlab/internal/kernels/spmv"
	"github.com/gopherlab/gopherlab/internal/scalar"
	"github.com/gopherlab/gopherlab/ops"
	"github.com/gopherlab/gopherlab/ops/solve/internal/direct"
)

// An analysis is a matrix in host memory and double precision, with its order of elimination.
type analysis[T ops.Scalar] interface {
	order() *direct.Plan
	// factor builds LU or Cholesky. The factors of a singular matrix say so, and are no error.
	factor(kind Kind, pivots direct.Pivoting) (*Built[T], error)
	incomplete() *Built[T]
}

type analysed[W direct.Wide, T ops.Scalar] struct {
	dev  ops.Device
	host *buildcsr.CSR[W]
	plan *direct.Plan
}

// analyse orders a, unless it has the pattern of an earlier plan.
func analyse[T ops.Scalar](a *spmv.Matrix[T], earlier *direct.Plan) analysis[T] {
	if scalar.IsComplex[T]() {
		return analyseAs[complex128](a, earlier)
	}
	return analyseAs[float64](a, earlier)
}

func analyseAs[W direct.Wide, T ops.Scalar](a *spmv.Matrix[T], plan *direct.Plan) analysis[T] {
	host := widen[W](a)
	if plan == nil || !plan.Fits(host.RowPtr, host.Col) {
		plan = direct.Analyse(host)
	}
	return analysed[W, T]{a.Device(), host, plan}
}

func widen[W direct.Wide, T ops.Scalar](a *spmv.Matrix[T]) *buildcsr.CSR[W] {
	h := a.Host()
	values, same := any(h.Val).([]W)
	if !same {
		values = make([]W, len(h.Val))
		simd.Convert(values, h.Val)
	}
	return &buildcsr.CSR[W]{Rows: h.Rows, Cols: h.Cols, RowPtr: h.RowPtr, Col: h.Col, Val: values}
}

func (a analysed[W, T]) order() *direct.Plan { return a.plan } //nolint:unused // through an interface

func (a analysed[W, T]) factor(kind Kind, pivots direct.Pivoting) (p *Built[T], err error) { //nolint:unused // through an interface
	defer catchMemoryError(func(lack error) {
		err = fmt.Errorf("%w, with %.2g entries in each: %w; use an iterative method", ErrTooLarge, a.plan.Entries, lack)
	})
	var f *direct.Factors[W]
	if kind == Cholesky {
		f = direct.Cholesky(a.plan, a.host)
	} else {
		f = direct.LU(a.plan, a.host, pivots)
	}
	if f == nil {
		return nil, fmt.Errorf("%w or singular matrix; use LU", ErrIndefinite)
	}
	p, plan := a.onHost(kind, f.Solve), a.plan
	p.exact, p.sign, p.singular = true, f.Sign(), f.IsSingular(noise[T]())
	p.again = func(next *spmv.Matrix[T]) (*Built[T], error) { return factorise(kind, next, plan) }
	return p, nil
}

// noise is the rounding of the entries, or of elimination.
func noise[T ops.Scalar]() float64 { return max(scalar.Epsilon[T]()/8, 2*scalar.Epsilon[float64]()) }

// catchMemoryError, if deferred, hands on the panic of an allocation that does not fit.
func catchMemoryError(handle func(error)) {
	switch r := recover().(type) {
	case nil:
	case *cuda.MemoryError:
		handle(r)
	default:
		panic(r)
	}
}

// peeled returns LU of a matrix with many cheap pivots, or nil.
func peeled[T ops.Scalar](a *spmv.Matrix[T]) *Built[T] {
	if scalar.IsComplex[T]() {
		return peeledAs[complex128](a)
	}
	return peeledAs[float64](a)
}

func peeledAs[W direct.Wide, T ops.Scalar](a *spmv.Matrix[T]) *Built[T] {
	defer catchMemoryError(func(error) {}) // fronts meet it again, and explain it
	whole := analysed[W, T]{dev: a.Device(), host: widen[W](a)}
	f := direct.Peel(whole.host, heavyWork, noise[T]())
	if f == nil {
		return nil
	}
	p := whole.onHost(LU, f.Solve)
	p.exact = true
	return p
}

func (a analysed[W, T]) incomplete() *Built[T] { //nolint:unused // through an interface
	return a.onHost(ILU, direct.ILU(a.plan, a.host).Solve)
}

// onHost returns the preconditioner that has solve work on a wide copy in host memory.
func (a analysed[W, T]) onHost(kind Kind, solve func(x, b []W)) *Built[T] {
	wide, gpu := make([]W, a.host.Rows), a.dev.IsGPU()
	p := newBuilt(inverse[T]{name: kind.String(), recipe: kind, dev: a.dev, n: len(wide)})
	p.apply = func(z, r *ops.Vector[T]) {
		host := device.Of(r).OnHost()
		if b, isWide := any(host).([]W); isWide && !gpu {
			solve(any(device.Of(z).Data()).([]W), b)
			return
		}
		simd.Convert(wide, host)
		if solve(wide, wide); !gpu {
			simd.Convert(device.Of(z).Data(), wide)
			return
		}
		simd.Convert(host, wide)
		z.SetHost(host)
	}
	if gpu {
		p.note = p.name + " is factored and applied on the host"
	}
	return p
}

// factorise builds LU or Cholesky for a user, who has no use for singular ones.
func factorise[T ops.Scalar](kind Kind, a *spmv.Matrix[T], earlier *direct.Plan) (*Built[T], error) {
	if kind == Cholesky {
		if err := checkSymmetric(a, "use LU"); err != nil {
			return nil, err
		}
	}
	if kind == LU && earlier == nil {
		if p := peeled(a); p != nil {
			return p, nil
		}
	}
	p, err := analyse(a, earlier).factor(kind, direct.Lax)
	if err == nil && p.singular {
		return nil, fmt.Errorf("%w: %s; Solve finds an x if b is in its range", ErrSingular, dependent[T]())
	}
	return p, err
}

func dependent[T ops.Scalar]() string {
	return fmt.Sprintf("a row of A is zero or a combination of others, within the rounding of %T", T(0))
}

// shiftedCholesky builds IC.
func shiftedCholesky[W direct.Wide, T ops.Scalar](a *spmv.Matrix[T]) (*Built[T], error) {
	host := widen[W](a)
	values, shift := direct.IC(host)
	if values == nil {
		return nil, errors.New("no shift of the diagonal makes its pivots safe")
	}
	narrow := make([]T, len(values))
	simd.Convert(narrow, values)
	factors := spmv.CSR[T]{Rows: a.Rows, Cols: a.Cols, RowPtr: a.RowPtr, Col: a.Col,
		Val: device.Place(a.Device(), narrow)}
	defer factors.Val.Free()
	p := incomplete(factors)
	if shift > 0 {
		p.note = fmt.Sprintf("IC raised the diagonal by %.2g of itself", shift)
	}
	return p, nil
}

// refinementMethod adds M⁻¹·r to x, which with exact factors is enough once or twice.
func refinementMethod[T ops.Scalar](name string) method[T] {
	return method[T]{name: name, direct: true, state: func(s *system[T]) cycle {
		z, precondition := s.preconditioned(s.r)
		repeated := s.RecordLoop(func() {
			precondition()
			s.multiply(s.work, z)
			s.Combine(s.x, s.x.Plain(), z.By(s.unit))
			s.Combine(s.r, s.r.Plain(), s.work.By(one.Neg()))
			s.endIteration()
		})
		return func() fuse.Stop { return repeated.Run(s.between) }
	}}
}
