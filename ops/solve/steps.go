package solve

import (
	"fmt"

	"github.com/gopherlab/gopherlab/internal/kernels/fuse"
	"github.com/gopherlab/gopherlab/internal/scalar"
	"github.com/gopherlab/gopherlab/ops"
)

// Iterate solves A·x = b by a method of your own, with the fused loop, the tests and the result of the built-in ones.
//
// method makes the vectors and variables that it needs. The functions that it returns are called once, to state
// their steps: start runs when the residual is new, and iteration again and again until that is small enough.
func Iterate[T ops.Scalar](name string, method func(s *Steps[T]) (start, iteration func()),
	a Operator[T], b, x *ops.Vector[T], opt Options) (*Result, error) {
	if method == nil {
		panic("solve.Iterate: the method is nil")
	}
	return ownMethod(name, method).solve(a, b, x, opt)
}

func ownMethod[T ops.Scalar](name string, state func(s *Steps[T]) (start, iteration func())) method[T] {
	return method[T]{name: name, state: func(system *system[T]) cycle {
		s := &Steps[T]{R: Vec{system.r, true}, system: system}
		start, iteration := state(s)
		if start == nil || iteration == nil {
			panic("solve.Iterate: the method must return both its start and its iteration")
		}
		s.stating = true
		defer func() { s.stating = false }()
		first, repeated := system.Record(start), system.RecordLoop(func() {
			s.ended = false
			if iteration(); !s.ended {
				s.EndIteration()
			}
		})
		return func() fuse.Stop {
			if stop := first.Run(); stop != 0 {
				return stop
			}
			return repeated.Run(system.between)
		}
	}}
}

// Steps are what a method for [Iterate] is made of. A call does no arithmetic: it states a step, for later.
type Steps[T ops.Scalar] struct {
	// R is the residual b − A·x, times a power of two that brings its entries near 1. The method keeps it up to date.
	R Vec

	system         *system[T]
	stating, ended bool
}

// Temp returns a new vector, which starts as zeros.
func (s *Steps[T]) Temp() Vec {
	v := s.system.Temp(s.system.r.Len())
	s.system.Array(v).Clear()
	return Vec{v, true}
}

// Var returns a new variable, which starts at 0.
func (s *Steps[T]) Var() Number { return Number{s.system.Var()} }

// Const returns a number.
func (s *Steps[T]) Const(value T) Number { return Number{s.system.Input(scalar.Widen(value))} }

// Preconditioned returns the vector M⁻¹·v, and the step that brings it up to date after v has changed.
func (s *Steps[T]) Preconditioned(v Vec) (z Vec, update func()) {
	result, state := s.system.preconditioned(s.written("Preconditioned", v))
	// Some preconditioners need no vector for z, which then must not be written, and follows v by itself.
	return Vec{vec: result}, func() {
		s.step("Preconditioned")
		state()
	}
}

// Combine states dst = the sum of the terms, in which dst may stand too.
func (s *Steps[T]) Combine(dst Vec, first Term, more ...Term) {
	terms := []fuse.Term{first.term}
	for _, t := range more {
		terms = append(terms, t.term)
	}
	s.step("Combine").Combine(s.written("Combine", dst), terms...)
}

// Multiply states y = A·x.
func (s *Steps[T]) Multiply(y, x Vec) {
	if x.made().Involves(s.written("Multiply", y)) {
		panic("solve.Steps.Multiply: y must be another vector than x, and than the one that x is preconditioned from")
	}
	s.step("Multiply").multiply(y.vec, x.vec)
}

// Dot states the sum of conj(x)·y, and returns the variable that holds it.
func (s *Steps[T]) Dot(x, y Vec) Number { return Number{s.step("Dot").Dot(x.made(), y.made())} }

// Let states v = value, for a variable v.
func (s *Steps[T]) Let(v, value Number) { s.step("Let").Let(v.made(), value.made()) }

// Advance states that the solution moves by c·v, which changes R by −c·A·v.
func (s *Steps[T]) Advance(v Vec, c Number) {
	system := s.step("Advance")
	system.Combine(system.x, system.x.Plain(), v.made().By(c.made().Mul(system.unit)))
}

// CheckDivisor states that the method breaks down, with x as it is, unless one can divide by d.
func (s *Steps[T]) CheckDivisor(d Number) { s.step("CheckDivisor").checkDivisor(d.made()) }

// EndIteration states that R is the residual of one more iteration, which may be the last.
// It comes by itself at the end of an iteration that does not call it.
func (s *Steps[T]) EndIteration() {
	s.step("EndIteration").endIteration()
	s.ended = true
}

func (s *Steps[T]) step(name string) *system[T] {
	if !s.stating {
		panic(fmt.Sprintf("solve.Steps.%s: a step belongs in the method's start or iteration", name))
	}
	return s.system
}

func (s *Steps[T]) written(name string, v Vec) fuse.Vec {
	if !v.writable {
		panic(fmt.Sprintf("solve.Steps.%s: R or a vector from Temp is needed", name))
	}
	return v.vec
}
