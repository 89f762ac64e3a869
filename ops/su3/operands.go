package su3

import (
	"fmt"

	"github.com/gopherlab/gopherlab/internal/device"
	"github.com/gopherlab/gopherlab/internal/kernels/mat3"
	"github.com/gopherlab/gopherlab/internal/newvec"
	"github.com/gopherlab/gopherlab/internal/observe"
	"github.com/gopherlab/gopherlab/internal/operand"
	"github.com/gopherlab/gopherlab/ops"
)

// cpuSlab is how many items the CPU works on between polls.
const cpuSlab = 1 << 18

// An argument is an array of items with so many entries each.
type argument[E any] struct {
	name  string
	array device.Array[E]
	width int
}

func matrices[T ops.Complex](name string, b *Batch[T]) argument[T] { return vector(name, b.entries, 9) }

func vector[E ops.Scalar](name string, v *ops.Vector[E], width int) argument[E] {
	return argument[E]{name, device.Of(v), width}
}

func (a argument[E]) slice(lo, hi int) device.Array[E] { return a.array.Slice(lo*a.width, hi*a.width) }

func count[E any](op string, a argument[E]) int {
	if a.array.Len()%a.width != 0 {
		panic(fmt.Sprintf("%s: %s has length %d, which is no multiple of %d", op, a.name, a.array.Len(), a.width))
	}
	return a.array.Len() / a.width
}

// check panics unless a has n items on dev.
func (a argument[E]) check(op string, dev ops.Device, n int) {
	if got := count(op, a); got != n && a.width > 1 {
		panic(fmt.Sprintf("%s: %s has %d items of %d entries, but %d are needed", op, a.name, got, a.width, n))
	}
	operand.Check(op, a.name, a.array, dev, n*a.width)
}

// checkBeside panics unless a fits dst, and is dst or apart from it.
func checkBeside[D, E any](op string, dst argument[D], a argument[E], dev ops.Device, n int) {
	a.check(op, dev, n)
	if same, ok := any(dst.array).(device.Array[E]); ok && same != a.array && same.Overlaps(a.array) {
		panic(fmt.Sprintf("%s: %s overlaps part of %s", op, dst.name, a.name))
	}
}

// orVector returns dst, or if that is nil a vector of n entries.
func orVector[E ops.Scalar](dst *ops.Vector[E], dev ops.Device, n int) *ops.Vector[E] {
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

func inSlabs(dev ops.Device, n int, work func(lo, hi int)) {
	slab := cpuSlab
	if dev.IsGPU() {
		slab = n
	}
	for lo := 0; lo < n; lo += slab {
		observe.Poll()
		work(lo, min(lo+slab, n))
	}
}

func unary[D, E any](op string, dst argument[D], a argument[E], f func(device.Array[D], device.Array[E])) {
	dev, n := a.array.Device(), count(op, a)
	dst.check(op, dev, n)
	checkBeside(op, dst, a, dev, n)
	inSlabs(dev, n, func(lo, hi int) { f(dst.slice(lo, hi), a.slice(lo, hi)) })
}

func binary[T, E any](op string, dst argument[T], a argument[E], b argument[T], f func(device.Array[T], device.Array[E], device.Array[T])) {
	dev, n := a.array.Device(), count(op, a)
	checkBeside(op, dst, a, dev, n)
	checkBeside(op, dst, b, dev, n)
	dst.check(op, dev, n)
	inSlabs(dev, n, func(lo, hi int) { f(dst.slice(lo, hi), a.slice(lo, hi), b.slice(lo, hi)) })
}

func mapBatch[T ops.Complex](op string, dst, a *Batch[T], f func(out, a device.Array[T])) *Batch[T] {
	dst = orBatch(dst, a.Device(), a.Len())
	unary(op, matrices("dst", dst), matrices("a", a), f)
	return dst
}

func combine[T ops.Complex](op string, dst, a, b *Batch[T], f func(out, a, b device.Array[T])) *Batch[T] {
	dst = orBatch(dst, a.Device(), a.Len())
	binary(op, matrices("dst", dst), matrices("a", a), matrices("b", b), f)
	return dst
}

// extract maps each matrix to width entries of a vector.
func extract[E ops.Scalar, T ops.Complex](op string, dst *ops.Vector[E], width int, a *Batch[T], f func(device.Array[E], device.Array[T])) *ops.Vector[E] {
	dst = orVector(dst, a.Device(), width*a.Len())
	unary(op, vector("dst", dst, width), matrices("a", a), f)
	return dst
}

// invertible is mapBatch for an operation that refuses singular matrices.
func invertible[T ops.Complex](op string, dst, a *Batch[T], f func(out, a device.Array[T]) mat3.Failures) (*Batch[T], error) {
	var failures mat3.Failures
	done := 0
	dst = mapBatch(op, dst, a, func(out, a device.Array[T]) {
		failures.Merge(f(out, a), done)
		done += a.Len() / 9
	})
	if failures.Count > 0 {
		return dst, &SingularError{Op: op, Count: failures.Count, First: failures.First()}
	}
	return dst, nil
}
