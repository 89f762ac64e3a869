package solve

import (
	"cmp"
	"fmt"
	"math"

	"github.com/gopherlab/gopherlab/internal/scalar"
	"github.com/gopherlab/gopherlab/ops"
)

// Options say how to solve and when to stop. A solve has converged when the
// residual, measured by Norm, is below Tol or below RelTol times the first one.
type Options struct {
	// Precond is a [Kind] such as [Jacobi], which is built for this solve, or
	// the result of [Build] or [Custom]. Nil is none.
	Precond Preconditioner
	// Norm is how the residual is measured; [Relative] by default.
	Norm Norm
	// Tol and RelTol are not used if 0. If both are, Tol is 1e-8 in double and
	// 1e-4 in single precision, and with Foam in double precision 1e-6. That
	// default has also been met if only the last rounding of x spoils it.
	Tol, RelTol float64
	// MinIter is how many iterations are done even if the solve has converged
	// or MaxIter is lower, unless the residual is exactly zero.
	MinIter int
	// MaxIter is the most iterations. If 0, it is 1000 with Foam, and otherwise
	// ten for each unknown, but from 1000 to 100000.
	MaxIter int
	// Restart is how many basis vectors GMRES keeps; 30 if 0.
	Restart int
	// NullSpace is the vectors that A takes to zero, such as [Constants]. Their part of the
	// residual is left out and reported as the Imbalance, and x gets none of them.
	NullSpace *Space
}

// A Norm is a way to measure the residual r = b − A·x. Below, x₀ is the guess
// and x̄ the vector that has the mean of x₀ in every entry.
type Norm int

const (
	// Relative is ‖r‖₂ / ‖b‖₂.
	Relative Norm = iota
	// Foam is OpenFOAM's ‖r‖₁ / (‖A·x₀ − A·x̄‖₁ + ‖b − A·x̄‖₁ + 1e-20).
	Foam
	// Cufflink is the cufflink library's variant of Foam, with 2-norms in place
	// of all three sums of magnitudes. Its values differ from OpenFOAM's.
	Cufflink
)

// String returns the name of the constant.
func (n Norm) String() string { return name(n, "Relative", "Foam", "Cufflink") }

// name returns the name of a constant that counts from 0.
func name[E ~int](e E, names ...string) string {
	if e < 0 || int(e) >= len(names) {
		return fmt.Sprintf("%T(%d)", e, int(e))
	}
	return names[e]
}

func (o Options) validate() error {
	usable := func(tol float64) bool { return tol >= 0 && !math.IsInf(tol, 0) }
	switch {
	case o.Norm < Relative || o.Norm > Cufflink:
		return fmt.Errorf("unknown norm %v", o.Norm)
	case !usable(o.Tol) || !usable(o.RelTol):
		return fmt.Errorf("tolerances must be finite and not negative, but Tol is %g and RelTol %g", o.Tol, o.RelTol)
	case min(o.MinIter, o.MaxIter, o.Restart) < 0:
		return fmt.Errorf("counts must not be negative, but MinIter is %d, MaxIter %d and Restart %d", o.MinIter,
			o.MaxIter, o.Restart)
	}
	return nil
}

// withDefaults fills in the options that are zero, for n unknowns of type T.
func withDefaults[T ops.Scalar](o Options, n int) Options {
	tol, maxIter := 1e-8, min(max(10*n, 1000), 100000)
	if o.Norm == Foam {
		tol, maxIter = 1e-6, 1000
	}
	if scalar.IsSingle[T]() {
		tol = 1e-4
	}
	if o.Tol == 0 && o.RelTol == 0 {
		o.Tol = tol
	}
	if o.Precond == nil {
		o.Precond = None
	}
	o.MaxIter, o.Restart = max(cmp.Or(o.MaxIter, maxIter), o.MinIter), cmp.Or(o.Restart, 30)
	return o
}
