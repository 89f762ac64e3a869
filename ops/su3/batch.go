package su3

import (
	"fmt"
	"math"

	"github.com/gopherlab/gopherlab/internal/device"
	"github.com/gopherlab/gopherlab/internal/hostmem"
	"github.com/gopherlab/gopherlab/internal/kernels/mat3"
	"github.com/gopherlab/gopherlab/internal/newvec"
	"github.com/gopherlab/gopherlab/ops"
	"github.com/gopherlab/gopherlab/ops/rng"
	"github.com/gopherlab/gopherlab/ops/su3/internal/batch"
)

// A Batch is an array of matrices on one device, each stored row by row.
type Batch[T ops.Complex] struct{ entries *ops.Vector[T] }

func batchEntries(n int) int {
	if n < 0 || n > math.MaxInt/9 {
		panic(fmt.Sprintf("su3: a batch cannot have %d matrices", n))
	}
	return 9 * n
}

func makeBatch[T ops.Complex](dev ops.Device, n int) *Batch[T] {
	return &Batch[T]{newvec.Make[T](dev, batchEntries(n))}
}

// Zeros returns n zero matrices on the default device.
func Zeros[T ops.Complex](n int) *Batch[T] {
	return &Batch[T]{ops.Zeros[T](batchEntries(n))}
}

// Identities returns n unit matrices on the default device.
func Identities[T ops.Complex](n int) *Batch[T] {
	b := makeBatch[T](ops.Default(), n)
	b.Fill(Identity[T]())
	return b
}

// Random returns n Haar-random matrices on the default device.
func Random[T ops.Complex](g *rng.Generator, n int) *Batch[T] {
	b := makeBatch[T](ops.Default(), n)
	b.FillHaar(g)
	return b
}

// FromSlice returns a copy of the matrices on the default device.
func FromSlice[T ops.Complex](matrices []Mat[T]) *Batch[T] {
	return &Batch[T]{ops.FromSlice(hostmem.Cast[T](matrices))}
}

// AsBatch returns the batch that shares the memory of v, nine entries a matrix.
func AsBatch[T ops.Complex](v *ops.Vector[T]) *Batch[T] {
	count("su3.AsBatch", vector("v", v, 9))
	return &Batch[T]{v}
}

// Vector returns the entries of b, sharing its memory. A CUDA kernel can cast
// that memory to su3::Mat<T>*.
func (b *Batch[T]) Vector() *ops.Vector[T] { return b.entries }

// Len returns the number of matrices.
func (b *Batch[T]) Len() int { return b.entries.Len() / 9 }

// Device returns the device that holds b.
func (b *Batch[T]) Device() ops.Device { return b.entries.Device() }

// Host returns a copy of the matrices.
func (b *Batch[T]) Host() []Mat[T] { return hostmem.Cast[Mat[T]](b.entries.Host()) }

// Slice returns the matrices [lo, hi) of b, sharing its memory.
func (b *Batch[T]) Slice(lo, hi int) *Batch[T] {
	if lo < 0 || hi < lo || hi > b.Len() {
		panic(fmt.Sprintf("su3: range [%d:%d] of %d matrices", lo, hi, b.Len()))
	}
	return &Batch[T]{b.entries.Slice(9*lo, 9*hi)}
}

// At returns matrix i. It works in kernels. Outside one, it makes transfers from a GPU; for many, use Host.
func (b *Batch[T]) At(i int) Mat[T] {
	b.checkIndex(i)
	return batch.At(b.entries, i)
}

// Set changes matrix i. It works in kernels.
func (b *Batch[T]) Set(i int, a Mat[T]) {
	b.checkIndex(i)
	batch.Set(b.entries, i, a)
}

func (b *Batch[T]) checkIndex(i int) {
	if uint(i) >= uint(b.Len()) {
		panic(fmt.Sprintf("su3: index %d in a batch of %d matrices", i, b.Len()))
	}
}

// To returns a copy of b on a device.
func (b *Batch[T]) To(dev ops.Device) *Batch[T] { return &Batch[T]{b.entries.To(dev)} }

// Clone returns a copy of b.
func (b *Batch[T]) Clone() *Batch[T] { return b.To(b.Device()) }

// Free releases the memory at once. It is optional, and may be called again.
func (b *Batch[T]) Free() { b.entries.Free() }

// Fill sets every matrix to a.
func (b *Batch[T]) Fill(a Mat[T]) {
	count("su3.Fill", matrices("b", b))
	batch.Fill(b.entries, a)
}

// FillHaar sets the matrices to independent ones that are uniform on SU(3).
func (b *Batch[T]) FillHaar(g *rng.Generator) {
	_, n := count("su3.FillHaar", matrices("b", b))
	batch.FillHaar(b.entries, normals[T](g, n))
}

// normals takes the random numbers for n Haar-random matrices.
func normals[T ops.Complex](g *rng.Generator, n int) (from mat3.Normals) {
	if mat3.IsWide[T]() {
		from.Stream, from.Skip = rng.ReserveNormals[float64](g, 18*n)
	} else {
		from.Stream, from.Skip = rng.ReserveNormals[float32](g, 18*n)
	}
	return from
}

// String gives the length, type, device and first matrix.
func (b *Batch[T]) String() string {
	head := fmt.Sprintf("%d 3×3 matrices of %T on %v", b.Len(), T(0), b.Device())
	switch {
	case device.Of(b.entries).Freed():
		return head + ", freed"
	case b.Len() == 0:
		return head
	}
	return head + ", the first:\n" + b.At(0).String()
}
