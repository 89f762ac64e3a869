package fuse

import (
	"fmt"

	"github.com/gopherlab/gopherlab/internal/kernels/spmv"
	"github.com/gopherlab/gopherlab/internal/scalar"
	"github.com/gopherlab/gopherlab/kernels/jit"
)

// A step works on every row of its vectors.
type step[T scalar.Type] struct {
	kind   stepKind
	n      int
	dst    Vec     // unless it is a sum
	sum    *Scalar // the variable that receives a sum
	terms  []Term  // the vectors of which it reads its own row
	matrix *spmv.Matrix[T]
	gather Vec // what the matrix or the kernel is applied to, of which it reads any row
	chunks Vec // the sums of the matrix's long rows, if it has any

	kernel Kernel[T]
	part   jit.Part // the kernel on a GPU

	private bool // it reads no scalar, and dst is a copy for the next step alone
}

type stepKind int

const (
	combine stepKind = iota
	invert
	product
	apply
	sumChunks
	dot
	sumAbs
)

// A Term is a vector with a coefficient, which is 1 if nil.
type Term struct {
	coef *Scalar
	vec  Vec
}

// By returns the term c·v.
func (v Vec) By(c *Scalar) Term { return Term{c, v} }

// Plain returns the term v.
func (v Vec) Plain() Term { return Term{vec: v} }

// Combine states dst = the sum of the terms, in any of which dst may stand.
// The coefficients are rounded to T.
func (m *Machine[T]) Combine(dst Vec, terms ...Term) {
	m.add(step[T]{kind: combine, n: dst.n, dst: dst, terms: terms})
}

// Invert states dst = 1/x, entry by entry.
func (m *Machine[T]) Invert(dst, x Vec) {
	m.add(step[T]{kind: invert, n: dst.n, dst: dst, terms: []Term{x.Plain()}})
}

// Stored returns v if it is stored, and otherwise states a copy of it.
func (m *Machine[T]) Stored(v Vec) Vec {
	if v.isStored() {
		return v
	}
	stored := m.Temp(v.n)
	m.add(step[T]{kind: combine, n: v.n, dst: stored, terms: []Term{v.Plain()}, private: true})
	return stored
}

// Product states dst = a·x. x does not involve dst.
func (m *Machine[T]) Product(dst Vec, a *spmv.Matrix[T], x Vec) {
	if dst.n != a.Rows || x.n != a.Cols {
		panic(fmt.Sprintf("fuse: a %d×%d matrix between vectors of %d and %d", a.Rows, a.Cols, dst.n, x.n))
	}
	if !m.dev.IsGPU() || !a.IsBanded() {
		x = m.Stored(x) // only a GPU's bands read x cheaply enough to work it out each time
	}
	if m.dev.IsGPU() && a.IsChain() { // which is a pass of its own, like that over long rows
		m.add(step[T]{kind: sumChunks, n: dst.n, dst: dst, matrix: a, gather: x})
		return
	}
	s := step[T]{kind: product, n: dst.n, dst: dst, matrix: a, gather: x}
	if m.dev.IsGPU() && a.OnDevice().Chunks() > 0 {
		s.chunks = m.Temp(a.OnDevice().Chunks())
		m.add(step[T]{kind: sumChunks, n: dst.n, dst: s.chunks, matrix: a, gather: x})
	}
	m.add(s)
}

// Dot states the sum of conj(x)·y, and returns the new variable that holds it.
func (m *Machine[T]) Dot(x, y Vec) *Scalar {
	sum := m.Var()
	m.add(step[T]{kind: dot, n: x.n, sum: sum, terms: []Term{x.Plain(), y.Plain()}})
	return sum
}

// SumAbs states the sum of the moduli, and returns the new variable that holds it.
func (m *Machine[T]) SumAbs(x Vec) *Scalar {
	sum := m.Var()
	m.add(step[T]{kind: sumAbs, n: x.n, sum: sum, terms: []Term{x.Plain()}})
	return sum
}

// Call states a call of f, which may queue any work on the machine's arrays.
// A loop with a call in it is run from the host.
func (m *Machine[T]) Call(f func()) {
	m.recording.phases = append(m.recording.phases, &phase[T]{call: f})
}

// A statement is scalar logic, which takes effect if its condition holds.
type statement struct {
	when   *Scalar // nil for always
	value  *Scalar // to assign to target, or to emit if there is none
	target *Scalar
	stop   Stop
}

// Let states v = value, for a variable v.
func (m *Machine[T]) Let(v, value *Scalar) {
	v.indexOf(variable)
	m.addLogic(statement{target: v, value: value})
}

// Emit states that value is added to the machine's records.
func (m *Machine[T]) Emit(value *Scalar) { m.EmitIf(nil, value) }

// EmitIf is [Machine.Emit] under a condition.
func (m *Machine[T]) EmitIf(when, value *Scalar) { m.addLogic(statement{when: when, value: value}) }

// StopIf states that the run ends at once, for a positive reason, if a condition holds.
func (m *Machine[T]) StopIf(when *Scalar, reason Stop) {
	m.addLogic(statement{when: when, stop: reason})
}
