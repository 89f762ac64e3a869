// Package ode solves initial value problems y′ = f(t, y), with steps that it chooses for a given accuracy.
//
//	pendulum := func(dy []float64, t float64, y []float64) { dy[0], dy[1] = y[1], -math.Sin(y[0]) }
//	sol, err := ode.Solve(pendulum, []float64{3, 0}, []float64{0, 1, 2, 3}, ode.Options{})
//
// f sets dy, which starts as zeros, and neither changes y nor keeps the two. A solution that blows up, or
// that cannot be followed, is an error beside the part that was found.
package ode

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/gopherlab/gopherlab/internal/device"
	"github.com/gopherlab/gopherlab/internal/newvec"
	"github.com/gopherlab/gopherlab/internal/scalar"
	"github.com/gopherlab/gopherlab/ops"
	"github.com/gopherlab/gopherlab/ops/internal/need"
)

// ErrBlowUp is wrapped by the error for a solution that grows without bound.
var ErrBlowUp = errors.New("the solution blows up")

// Options say how to step. Each step keeps its error in every entry of y below AbsTol + RelTol·|y|.
type Options struct {
	// Stiff chooses backward differentiation formulas of order 1 to 5, for problems with rates far
	// faster than the solution changes. Otherwise the method is Dormand and Prince's, of order 5.
	Stiff bool
	// RelTol is 1e-8 if 0, and 1e-4 in single precision.
	RelTol float64
	// AbsTol, if 0, follows the units of y. It is RelTol times a part of the largest entry so far:
	// a millionth for slices, and a hundredth for vectors, whose entries are taken to be of one kind.
	AbsTol float64
	// MaxStep is the longest step; if 0, a hundredth of the whole time. A pulse that is shorter may be missed.
	MaxStep float64
	// MaxSteps is the most steps between two of the given times; a million if 0.
	MaxSteps int
}

// Work counts what a solution has cost.
type Work struct {
	Steps    int // that were accepted
	Rejected int
	Calls    int // of f
}

// A Solution has the state Y[k] at each time T[k] that was reached.
type Solution struct {
	T []float64
	Y [][]float64
	Work
}

// Series returns entry i of the state at every time.
func (s *Solution) Series(i int) []float64 {
	series := make([]float64, len(s.Y))
	for k, y := range s.Y {
		series[k] = y[i]
	}
	return series
}

// A VectorSolution is a [Solution] whose states are vectors, on the device of the first.
type VectorSolution[T ops.Scalar] struct {
	T []float64
	Y []*ops.Vector[T]
	Work
}

// Solve starts from y at times[0], and returns the state at all the times, which rise or fall
// throughout. Asking for more times does not change the steps. y is left as it is.
func Solve(f func(dy []float64, t float64, y []float64), y, times []float64, o Options) (*Solution, error) {
	const op = "ode.Solve"
	p := newProblem(op, lists(len(y)), f, times, o, 0x1p-52, 1e-6)
	if o.Stiff && len(y) <= mostDirect {
		p.newton = &direct{problem: p}
	} else if o.Stiff {
		p.newton = newKrylov(p, func(v []float64) *ops.Vector[float64] { return newvec.Wrap(v) },
			func(v *ops.Vector[float64]) []float64 { return device.Of(v).Data() })
	}
	states, err := p.run(y)
	return &Solution{slices.Clone(times[:len(states)]), states, p.work}, err
}

// SolveVector is [Solve] for a state on any device, such as a field that a kernel advances.
func SolveVector[T ops.Scalar](
	f func(dy *ops.Vector[T], t float64, y *ops.Vector[T]), y *ops.Vector[T], times []float64, o Options,
) (*VectorSolution[T], error) {
	const op = "ode.SolveVector"
	need.Vector(op, "y", y)
	p := newProblem(op, vectors[T]{y}, f, times, o, scalar.Epsilon[T](), 1e-2)
	if o.Stiff {
		same := func(v *ops.Vector[T]) *ops.Vector[T] { return v }
		p.newton = newKrylov(p, same, same)
	}
	states, err := p.run(y)
	return &VectorSolution[T]{slices.Clone(times[:len(states)]), states, p.work}, err
}

func checkTimes(op string, times []float64) {
	if len(times) < 2 {
		panic(fmt.Sprintf("%s: got %d times, but need the first and at least one more", op, len(times)))
	}
	sign := math.Copysign(1, times[len(times)-1]-times[0])
	for k, t := range times[1:] {
		if gap := sign * (t - times[k]); !(gap >= 0) || math.IsInf(gap, 0) {
			panic(fmt.Sprintf("%s: times[%d] is %g after %g, but they must be finite and in order", op, k+1, t, times[k]))
		}
	}
}
