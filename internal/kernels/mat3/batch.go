package mat3

import (
	"fmt"
	"strings"
	"unsafe"

	"github.com/gopherlab/gopherlab/internal/cuda"
	"github.com/gopherlab/gopherlab/internal/device"
	"github.com/gopherlab/gopherlab/internal/hostmem"
	"github.com/gopherlab/gopherlab/internal/kernels/simd"
	"github.com/gopherlab/gopherlab/internal/parallel"
	"github.com/gopherlab/gopherlab/internal/scalar"
)

// The functions of this file and of each.go work on arrays of items: nine
// entries for a Mat, three for a Vec, four for a Mat2. They trust their
// lengths. The result may replace an operand of its own type.

const (
	file    = "mat3/batch.cu"
	threads = 128  // of a block, as in batch.cu
	grain   = 2048 // items that a core takes at a time
)

// SpecialTolerance is the largest [Mat.Defect] of a matrix that counts as
// being in SU(3), as in failures.cuh.
const SpecialTolerance = 1e-4

// Failures counts the items that an operation refused.
type Failures struct {
	Count    int
	notFirst uint64 // so that a GPU can take a maximum, starting from zero
}

// First returns the smallest index of a refused item.
func (f Failures) First() int { return int(^f.notFirst) }

// Add records one more refused item.
func (f *Failures) Add(index int) { f.Merge(Failures{Count: 1, notFirst: ^uint64(index)}, 0) }

// Merge adds the failures of a part that starts at the given index.
func (f *Failures) Merge(part Failures, start int) {
	if part.Count > 0 {
		f.Count += part.Count
		f.notFirst = max(f.notFirst, part.notFirst-uint64(start))
	}
}

// OnCores runs body on ranges of [0, n) as [parallel.For] does, and gathers its failures.
func OnCores(n, grain int, body func(lo, hi int) Failures) (all Failures) {
	for _, part := range parallel.Partials(n, grain, body) {
		all.Merge(part, 0)
	}
	return all
}

// OnGPU gives launch a place for a kernel's failures, and waits for them.
func OnGPU(dev *device.Device, launch func(device.Array[Failures])) Failures {
	failures := device.Zeros[Failures](dev, 1)
	defer failures.Free()
	launch(failures)
	return failures.At(0)
}

func items[I, E any](a device.Array[E]) []I { return hostmem.Cast[I](a.Data()) }

// launch runs a function template of batch.cu, once for each item I of counted.
// The function's name is followed by its template arguments before T, if any.
func launch[I any, T Complex](function string, counted device.Array[T], out, a, b, failures any) {
	n := counted.Len() / int(unsafe.Sizeof(*new(I))/unsafe.Sizeof(T(0)))
	device.Kernel(counted.Device(), file, kernelName[T](function)).Launch(cuda.Cover(n, threads), out, a, b, n, failures)
}

func kernelName[T Complex](function string) string {
	words := append(strings.Fields(function), scalar.CName[T]())
	return "each<" + words[0] + "<" + strings.Join(words[1:], ", ") + ">>"
}

func unary[O, A any, T Complex](function string, out, a device.Array[T], f func(*O, *A)) {
	if a.Device().IsGPU() {
		launch[A](function, a, out, a, nil, nil)
		return
	}
	o, x := items[O](out), items[A](a)
	parallel.For(len(o), grain, func(lo, hi int) {
		for i := lo; i < hi; i++ {
			f(&o[i], &x[i])
		}
	})
}

func binary[O, A, B, E any, T Complex](function string, out device.Array[T], a device.Array[E], b device.Array[T], f func(*O, *A, *B)) {
	if b.Device().IsGPU() {
		launch[B](function, b, out, a, b, nil)
		return
	}
	o, x, y := items[O](out), items[A](a), items[B](b)
	parallel.For(len(o), grain, func(lo, hi int) {
		for i := lo; i < hi; i++ {
			f(&o[i], &x[i], &y[i])
		}
	})
}

// fallible is unary for a function that can refuse a matrix. out may be the zero Array.
func fallible[T Complex](function string, out, a device.Array[T], f func(Mat[T]) (Mat[T], error)) Failures {
	if a.Device().IsGPU() {
		return OnGPU(a.Device(), func(failures device.Array[Failures]) { launch[Mat[T]](function, a, out, a, nil, failures) })
	}
	o, x := items[Mat[T]](out), items[Mat[T]](a)
	return OnCores(len(x), grain, func(lo, hi int) (failures Failures) {
		for i := lo; i < hi; i++ {
			m, err := f(x[i])
			if err != nil {
				failures.Add(i)
			}
			if o != nil {
				o[i] = m
			}
		}
		return failures
	})
}

// Fill sets every matrix of out to a.
func Fill[T Complex](out device.Array[T], a Mat[T]) {
	if dev := out.Device(); dev.IsGPU() {
		device.Kernel(dev, file, scalar.Instance[T]("fill")).Launch(cover(out.Len(), 9*32, 8), out, a, out.Len())
		return
	}
	o := items[Mat[T]](out)
	parallel.For(len(o), grain, func(lo, hi int) {
		for i := lo; i < hi; i++ {
			o[i] = a
		}
	})
}

// Flatten sets out to the real and imaginary parts of a, in turn.
func Flatten[R Real, T Complex](out device.Array[R], a device.Array[T]) {
	if IsWide[T]() {
		cast[R, float64](out, a, out.Len())
	} else {
		cast[R, float32](out, a, out.Len())
	}
}

// Unflatten is the inverse of [Flatten].
func Unflatten[T Complex, R Real](out device.Array[T], a device.Array[R]) {
	if IsWide[T]() {
		cast[float64, R](out, a, a.Len())
	} else {
		cast[float32, R](out, a, a.Len())
	}
}

// cast converts the n reals of type S that a holds to reals of type D.
func cast[D, S Real, O, A any](out device.Array[O], a device.Array[A], n int) {
	if dev := a.Device(); dev.IsGPU() {
		name := fmt.Sprintf("cast<%s, %s>", scalar.CName[D](), scalar.CName[S]())
		device.Kernel(dev, file, name).Launch(cover(n, threads, 4), out, a, n)
		return
	}
	o, x := items[D](out), items[S](a)
	parallel.For(n, 18*grain, func(lo, hi int) { simd.Convert(o[lo:hi], x[lo:hi]) })
}

func cover(n, threads, perThread int) cuda.Shape {
	return cuda.Cover((n+perThread-1)/perThread, threads)
}
