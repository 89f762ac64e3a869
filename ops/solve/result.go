package solve

import (
	"errors"
	"fmt"
	"strings"
	"time"
)

// The errors of a solve wrap one of these, unless its options are invalid.
var (
	// ErrMaxIter means that the iterations ran out.
	ErrMaxIter = errors.New("iteration limit reached")
	// ErrStalled means that the true residual stopped falling above the tolerance.
	ErrStalled = errors.New("stalled")
	// ErrDiverged means that the residual grew until no digits were left.
	ErrDiverged = errors.New("diverged")
	// ErrSingular means that A has no inverse, and b is outside its range.
	ErrSingular = errors.New("singular matrix")
	// ErrTooLarge means that the factors of LU or Cholesky would not fit in memory.
	ErrTooLarge = errors.New("the factors would not fit in memory")
	// ErrNotLinear means that the operator or the preconditioner is not a linear map.
	ErrNotLinear = errors.New("not linear")
	// ErrBreakdown means that the method had to divide by zero.
	ErrBreakdown = errors.New("breakdown")
	// ErrIndefinite means that CG met a matrix or preconditioner of both signs.
	ErrIndefinite = errors.New("indefinite")
	// ErrNotFinite means NaN or Inf, in the input or on the way.
	ErrNotFinite = errors.New("NaN or Inf")
	// ErrNotSymmetric means that a method or preconditioner for symmetric matrices was given another.
	ErrNotSymmetric = errors.New("the matrix is not symmetric")
	// ErrZeroDiagonal means that a preconditioner had to divide by a zero on the diagonal.
	ErrZeroDiagonal = errors.New("zero on the diagonal")
)

// causes are the errors that a Reason can name. Of several, it is the last.
var causes = []error{
	ErrMaxIter, ErrStalled, ErrDiverged, ErrBreakdown, ErrIndefinite, ErrNotFinite,
	ErrNotSymmetric, ErrZeroDiagonal, ErrSingular, ErrNotLinear, ErrTooLarge,
}

// A Result is the record of a solve.
type Result struct {
	Method  string // such as "CG" or "LU"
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
	Imbalance  float64 // the part of b that no x can give, measured like the residual; 0 if none is known

	Notes []string // what was done beyond the method, such as what was tried before it

	SetupTime time.Duration // checking and converting the matrix, and building the preconditioner
	SolveTime time.Duration // the rest
}

// String returns one line, such as
// "CG + Jacobi: converged after 53 iterations, residual 9.17e-11 (Foam), 1.2ms".
func (r *Result) String() string {
	plural := "s"
	if r.Iterations == 1 {
		plural = ""
	}
	took, digit := r.SetupTime+r.SolveTime, time.Microsecond
	for took >= 1000*digit {
		digit *= 10
	}
	line := fmt.Sprintf("%s: %s after %d iteration%s, residual %.3g (%v), %v",
		r.title(), r.Reason, r.Iterations, plural, r.Residual, r.Norm, took.Round(digit))
	if r.Imbalance > 0 {
		line += fmt.Sprintf("; b is out of balance by %.3g", r.Imbalance)
	}
	return strings.Join(append([]string{line}, r.Notes...), "; ")
}

func (r *Result) title() string {
	if r.Precond == None.String() {
		return r.Method
	}
	return r.Method + " + " + r.Precond
}

// conclude records the outcome, and returns the error for the caller.
func (r *Result) conclude(err error) error {
	if r.Converged = err == nil; r.Converged {
		r.Reason = "converged"
		return nil
	}
	r.Reason = "refused"
	for _, cause := range causes {
		if errors.Is(err, cause) {
			r.Reason = cause.Error()
		}
	}
	return fmt.Errorf("solve.%s: %w", r.Method, err)
}
