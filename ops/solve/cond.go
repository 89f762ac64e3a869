package solve

import (
	"cmp"
	"errors"
	"fmt"
	"math"

	"github.com/gopherlab/gopherlab/internal/device"
	"github.com/gopherlab/gopherlab/internal/kernels/spmv"
	"github.com/gopherlab/gopherlab/internal/newvec"
	"github.com/gopherlab/gopherlab/ops"
	"github.com/gopherlab/gopherlab/ops/sparse"
)

// Cond estimates the condition number of a square matrix, its largest singular value over its
// smallest, from below and usually within a few percent. A solve loses up to its logarithm in
// digits. It is infinite for a singular matrix.
func Cond[T ops.Scalar](a *sparse.Matrix[T]) (float64, error) {
	n := order("solve.Cond", a)
	if err := checkFinite(spmv.Of(a)); err != nil || n == 0 {
		return 0, wrap("solve.Cond", err)
	}
	adjoint := a
	if !a.IsSymmetric() {
		adjoint = a.Adjoint()
		defer adjoint.Free()
	}
	var failed error
	inverse := func(a *sparse.Matrix[T]) func(y, x *ops.Vector[T]) {
		kind := LU
		if n > 10*smallRows && isLikeDiffusion(spmv.Of(a)) {
			kind = AMG
		}
		p, err := build(kind, a)
		if failed = cmp.Or(failed, err); err == nil && p.exact {
			return p.Apply
		}
		return func(y, x *ops.Vector[T]) {
			if ops.Fill(y, 0); failed == nil {
				_, failed = Solve(a, x, y, Options{Precond: p})
			}
		}
	}
	solve := inverse(a)
	solveAdjoint := solve
	if adjoint != a {
		solveAdjoint = inverse(adjoint)
	}
	model := newvec.Make[T](a.Device(), n)
	defer model.Free()
	largest, err := operatorNorm(a.Apply, adjoint.Apply, model, 30)
	ofInverse, errInverse := operatorNorm(solve, solveAdjoint, model, 8)
	if errors.Is(failed, ErrSingular) {
		return math.Inf(1), nil
	}
	return largest * ofInverse, wrap("solve.Cond", cmp.Or(failed, err, errInverse))
}

// operatorNorm estimates the 2-norm of a map, given its adjoint too, by so many Lanczos steps.
func operatorNorm[T ops.Scalar](f, adjoint func(y, x *ops.Vector[T]), model *ops.Vector[T], steps int) (float64,
	error) {
	l, between := newLanczos(model, nil, 0, steps), like(model)
	defer device.FreeAll(l, between)
	unit := 0.0 // by which the map is divided, so that its square does not overflow
	pairs, err := l.survey(func(y, x *ops.Vector[T]) {
		if f(between, x); unit == 0 {
			unit = cmp.Or(ops.Norm2(between), 1)
		}
		adjoint(y, ops.ScaleReal(between, 1/unit, between))
		ops.ScaleReal(y, 1/unit, y)
	}, steps)
	if err != nil {
		return 0, err
	}
	return unit * math.Sqrt(pairs[0].value), nil
}

// wrap prefixes an error, and keeps nil.
func wrap(op string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s: %w", op, err)
}
