package solve

import (
	"errors"
	"fmt"
	"time"
)

// The errors of a solve wrap one of these, unless its options are invalid.
var (
	// ErrMaxIter means that the iterations ran out.
	ErrMaxIter = errors.New("iteration limit reached")
	// ErrStalled means that the true residual stopped falling above the tolerance.
	ErrStalled = errors.New("stalled")
	// ErrBreakdown means that the method had to divide by zero.
	ErrBreakdown = errors.New("breakdown")
	// ErrIndefinite means that CG met a matrix or preconditioner of both signs.
	ErrIndefinite = errors.New("indefinite")
	// ErrNotFinite means NaN or Inf, in the input or on the way.
	ErrNotFinite = errors.New("NaN or Inf")
	// ErrNotSymmetric means that CG or DIC was given a matrix that is not symmetric.
	ErrNotSymmetric = errors.New("the matrix is not symmetric")
	// ErrZeroDiagonal means that a preconditioner had to divide by a zero on the diagonal.
	ErrZeroDiagonal = errors.New("zero on the diagonal")
)

// A Result is the record of a solve.
type Result struct {
	Method  string // "CG", "BiCGStab" or "GMRES"
	Precond string // such as "Jacobi" or "none"
	Norm    Norm

	Converged  bool
	Reason     string // why it stopped: "converged", the text of one of the Err values, or "refused"
	Iterations int

	// History[k] is the residual after k iterations as the method estimates it.
	// History[0], of the guess, and Residual, of the answer, come from b − A·x.
	// If the input was refused, History is empty and Residual is NaN.
	History    []float64
	Residual   float64
	Tol        float64 // the residual below which the solve has converged
	NormFactor float64 // by which the norm of b − A·x is divided

	SetupTime time.Duration // checking and converting the matrix, and building the preconditioner
	SolveTime time.Duration // the rest
}

// String returns one line, such as
// "CG + Jacobi: converged after 53 iterations, residual 9.17e-11 (Foam), 1.2ms".
func (r *Result) String() string {
	method, plural := r.Method, "s"
	if r.Precond != None.String() {
		method += " + " + r.Precond
	}
	if r.Iterations == 1 {
		plural = ""
	}
	took, digit := r.SetupTime+r.SolveTime, time.Microsecond
	for took >= 1000*digit {
		digit *= 10
	}
	return fmt.Sprintf("%s: %s after %d iteration%s, residual %.3g (%v), %v", method, r.Reason, r.Iterations, plural, r.Residual, r.Norm, took.Round(digit))
}

// conclude records the outcome, and returns the error for the caller.
func (r *Result) conclude(err error) error {
	if r.Converged = err == nil; r.Converged {
		r.Reason = "converged"
		return nil
	}
	r.Reason = "refused"
	for _, cause := range []error{ErrMaxIter, ErrStalled, ErrBreakdown, ErrIndefinite, ErrNotFinite, ErrNotSymmetric, ErrZeroDiagonal} {
		if errors.Is(err, cause) {
			r.Reason = cause.Error()
		}
	}
	return fmt.Errorf("solve.%s: %w", r.Method, err)
}
