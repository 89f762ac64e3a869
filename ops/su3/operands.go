package su3

import (
	"fmt"

	"github.com/gopherlab/gopherlab/internal/device"
	"github.com/gopherlab/gopherlab/internal/newvec"
	"github.com/gopherlab/gopherlab/ops"
	"github.com/gopherlab/gopherlab/ops/internal/need"
	"github.com/gopherlab/gopherlab/ops/su3/internal/batch"
)

// An argument is a vector of items with so many entries each.
type argument[E any] struct {
	name   string
	vector *ops.Vector[E]
	width  int
}

func matrices[T ops.Complex](name string, b *Batch[T]) argument[T] {
	if b == nil {
		return vector[T](name, nil, 9)
	}
	return vector(name, b.entries, 9)
}

func vector[E any](name string, v *ops.Vector[E], width int) argument[E] {
	return argument[E]{name, v, width}
}

// count returns the device of a and its number of items.
func count[E any](op string, a argument[E]) (ops.Device, int) {
	entries := need.Vector[E](op, a.name, a.vector)
	if entries.Len()%a.width != 0 {
		panic(fmt.Sprintf("%s: %s has length %d, which is no multiple of %d", op, a.name, entries.Len(), a.width))
	}
	return entries.Device(), entries.Len() / a.width
}

// check panics unless a has n items on dev.
func (a argument[E]) check(op string, dev ops.Device, n int) {
	if _, got := count(op, a); got != n && a.width > 1 {
		panic(fmt.Sprintf("%s: %s has %d items of %d entries, but %d are needed", op, a.name, got, a.width, n))
	}
	need.Sized[E](op, a.name, a.vector, dev, n*a.width)
}

// checkBeside panics unless a fits dst, and is dst or apart from it.
func checkBeside[D, E any](op string, dst argument[D], a argument[E], dev ops.Device, n int) {
	a.check(op, dev, n)
	own := device.Of[E](a.vector)
	if same, ok := any(device.Of[D](dst.vector)).(device.Array[E]); ok && same != own && same.Overlaps(own) {
		panic(fmt.Sprintf("%s: %s overlaps part of %s", op, dst.name, a.name))
	}
}

// orVector returns dst, or if that is nil a vector of n entries.
func orVector[E any](dst *ops.Vector[E], dev ops.Device, n int) *ops.Vector[E] {
	if dst == nil {
		return newvec.Make[E](dev, n)
	}
	return dst
}

func orBatch[T ops.Complex](dst *Batch[T], dev ops.Device, n int) *Batch[T] {
	if dst == nil {
		return makeBatch[T](dev, n)
	}
	return dst
}

// unary runs f on a, into the vector dst of items with width entries, and returns dst.
func unary[D, E any](op string, dst *ops.Vector[D], width int, a argument[E],
	f func(*ops.Vector[D], *ops.Vector[E])) *ops.Vector[D] {
	dev, n := count(op, a)
	out := vector("dst", orVector(dst, dev, width*n), width)
	out.check(op, dev, n)
	checkBeside(op, out, a, dev, n)
	f(out.vector, a.vector)
	return out.vector
}

// binary is unary for two operands.
func binary[T, E any](op string, dst *ops.Vector[T], width int, a argument[E], b argument[T],
	f func(*ops.Vector[T], *ops.Vector[E], *ops.Vector[T])) *ops.Vector[T] {
	return unary(op, dst, width, a, func(out *ops.Vector[T], x *ops.Vector[E]) {
		checkBeside(op, vector("dst", out, width), b, x.Device(), x.Len()/a.width)
		f(out, x, b.vector)
	})
}

// into returns the batch whose entries fill returns, given those of dst. That is dst, unless it is nil.
func into[T ops.Complex](dst *Batch[T], fill func(entries *ops.Vector[T]) *ops.Vector[T]) *Batch[T] {
	if dst == nil {
		return &Batch[T]{fill(nil)}
	}
	dst.entries = fill(dst.entries)
	return dst
}

func mapBatch[T ops.Complex](op string, dst, a *Batch[T], f func(out, a *ops.Vector[T])) *Batch[T] {
	return into(dst, func(out *ops.Vector[T]) *ops.Vector[T] { return unary(op, out, 9, matrices("a", a), f) })
}

func combine[T ops.Complex, E any](op string, dst *Batch[T], a argument[E], b argument[T],
	f func(*ops.Vector[T], *ops.Vector[E], *ops.Vector[T])) *Batch[T] {
	return into(dst, func(out *ops.Vector[T]) *ops.Vector[T] { return binary(op, out, 9, a, b, f) })
}

// invertible is mapBatch for an operation that refuses singular matrices.
func invertible[T ops.Complex](op string, dst, a *Batch[T],
	f func(out, a *ops.Vector[T]) batch.Failures) (*Batch[T], error) {
	var failures batch.Failures
	dst = mapBatch(op, dst, a, func(out, a *ops.Vector[T]) { failures = f(out, a) })
	if failures.Count > 0 {
		return dst, &SingularError{Op: op, Count: failures.Count, First: failures.First}
	}
	return dst, nil
}
