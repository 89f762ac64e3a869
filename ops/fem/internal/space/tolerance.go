package space

import (
	"errors"

	"github.com/gopherlab/gopherlab/internal/scalar"
	"github.com/gopherlab/gopherlab/ops"
	"github.com/gopherlab/gopherlab/ops/solve"
)

// Tightly runs a solve. Unless the options have a tolerance, it aims at package solve's usual one divided by
// a factor, and is content with the usual one if rounding stops it on the way.
func Tightly[T ops.Real](opt solve.Options, factor float64,
	run func(opt solve.Options) (*solve.Result, error)) (*solve.Result, error) {
	usual := 0.0
	if opt.Tol == 0 && opt.RelTol == 0 {
		if usual = 1e-8; scalar.IsSingle[T]() {
			usual = 1e-4
		}
		opt.Tol = max(usual/max(factor, 1), 4*scalar.Epsilon[T]())
	}
	result, err := run(opt)
	if errors.Is(err, solve.ErrStalled) && result.Residual < usual {
		result.Converged, result.Reason, result.Tol, err = true, "converged", usual, nil
	}
	return result, err
}
