package fuse

import (
	"math"
	"math/cmplx"
)

// A Scalar is an expression in a machine's variables and inputs. It is complex
// if the machine's vectors are. A condition is 1 where it holds and else 0.
type Scalar struct {
	kind  scalarKind
	index int     // of a variable or an input
	value float64 // of a constant
	op    *operation
	a, b  *Scalar // b is a for an operation on one value
}

type scalarKind int

const (
	constant scalarKind = iota
	variable
	input
	derived
)

func (s *Scalar) indexOf(kind scalarKind) int {
	if s.kind != kind {
		panic("solve: only a variable can be assigned to, and not a constant or a formula")
	}
	return s.index
}

// An operation is stated for both devices: as a format for CUDA, in which W is
// the type of scalars, and as a function.
type operation struct {
	cuda string
	host func(a, b complex128) complex128
}

func truth(holds bool) complex128 {
	if holds {
		return 1
	}
	return 0
}

func reals(f func(float64) float64) func(a, _ complex128) complex128 {
	return func(a, _ complex128) complex128 { return complex(f(real(a)), 0) }
}

// binadeOf is binade in fuse.cuh.
func binadeOf(x float64) float64 {
	if !(x > 0) || math.IsInf(x, 0) {
		return 1
	}
	return math.Ldexp(1, math.Ilogb(x))
}

var (
	opAdd    = operation{"(%s + %s)", func(a, b complex128) complex128 { return a + b }}
	opMul    = operation{"(%s * %s)", func(a, b complex128) complex128 { return a * b }}
	opDiv    = operation{"(%s / %s)", func(a, b complex128) complex128 { return a / b }}
	opMax    = operation{"W(fmax(real(%s), real(%s)))", func(a, b complex128) complex128 { return complex(max(real(a), real(b)), 0) }}
	opLess   = operation{"W(real(%s) < real(%s))", func(a, b complex128) complex128 { return truth(real(a) < real(b)) }}
	opAtMost = operation{"W(real(%s) <= real(%s))", func(a, b complex128) complex128 { return truth(real(a) <= real(b)) }}
	opAnd    = operation{"W((%s != W(0)) & (%s != W(0)))", func(a, b complex128) complex128 { return truth(a != 0 && b != 0) }}
	opOr     = operation{"W((%s != W(0)) | (%s != W(0)))", func(a, b complex128) complex128 { return truth(a != 0 || b != 0) }}
	opNeg    = operation{"(-%[1]s)", func(a, _ complex128) complex128 { return -a }}
	opIsZero = operation{"W(%[1]s == W(0))", func(a, _ complex128) complex128 { return truth(a == 0) }}
	opBroken = operation{"W(!isFinite(%[1]s))", func(a, _ complex128) complex128 { return truth(cmplx.IsInf(a) || cmplx.IsNaN(a)) }}
	opReal   = operation{"W(real(%[1]s))", reals(func(x float64) float64 { return x })}
	opSqrt   = operation{"W(sqrt(real(%[1]s)))", reals(math.Sqrt)}
	opSign   = operation{"W(copysign(1.0, real(%[1]s)))", reals(func(x float64) float64 { return math.Copysign(1, x) })}
	opBinade = operation{"W(binade(real(%[1]s)))", reals(binadeOf)}
)

// Const returns a finite number that becomes part of a program's kernels. One
// that varies between uses should be a [Machine.Input].
func Const(value float64) *Scalar { return &Scalar{kind: constant, value: value} }

func (s *Scalar) with(op *operation, b *Scalar) *Scalar {
	return &Scalar{kind: derived, op: op, a: s, b: b}
}

// Add returns s + b.
func (s *Scalar) Add(b *Scalar) *Scalar { return s.with(&opAdd, b) }

// Mul returns s·b.
func (s *Scalar) Mul(b *Scalar) *Scalar { return s.with(&opMul, b) }

// Div returns s/b.
func (s *Scalar) Div(b *Scalar) *Scalar { return s.with(&opDiv, b) }

// Max returns the larger of the real parts, neither of which may be NaN.
func (s *Scalar) Max(b *Scalar) *Scalar { return s.with(&opMax, b) }

// Less returns the condition s < b, on real parts.
func (s *Scalar) Less(b *Scalar) *Scalar { return s.with(&opLess, b) }

// AtMost returns the condition s ≤ b, on real parts.
func (s *Scalar) AtMost(b *Scalar) *Scalar { return s.with(&opAtMost, b) }

// And returns the condition that both hold.
func (s *Scalar) And(b *Scalar) *Scalar { return s.with(&opAnd, b) }

// Or returns the condition that either holds.
func (s *Scalar) Or(b *Scalar) *Scalar { return s.with(&opOr, b) }

// Neg returns −s.
func (s *Scalar) Neg() *Scalar { return s.with(&opNeg, s) }

// IsZero returns the condition s = 0.
func (s *Scalar) IsZero() *Scalar { return s.with(&opIsZero, s) }

// IsBroken returns the condition that s is NaN or infinite.
func (s *Scalar) IsBroken() *Scalar { return s.with(&opBroken, s) }

// Real returns the real part.
func (s *Scalar) Real() *Scalar { return s.with(&opReal, s) }

// Sqrt returns the root of the real part.
func (s *Scalar) Sqrt() *Scalar { return s.with(&opSqrt, s) }

// Sign returns 1 or −1, with the sign of the real part.
func (s *Scalar) Sign() *Scalar { return s.with(&opSign, s) }

// Binade returns the largest power of two that is at most the real part, or 1
// if that is not positive and finite. Scaling by it does not round.
func (s *Scalar) Binade() *Scalar { return s.with(&opBinade, s) }

func (m *Machine[T]) eval(s *Scalar) complex128 {
	switch s.kind {
	case constant:
		return complex(s.value, 0)
	case variable:
		return m.vars[s.index]
	case input:
		return m.inputs[s.index]
	}
	a := m.eval(s.a)
	if s.b == s.a {
		return s.op.host(a, a)
	}
	return s.op.host(a, m.eval(s.b))
}

// reads reports whether s, which may be nil, depends on the variable v.
func (s *Scalar) reads(v *Scalar) bool {
	return s != nil && (s == v || s.a.reads(v) || s.b.reads(v))
}
