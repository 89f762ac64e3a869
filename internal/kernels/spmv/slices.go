package spmv

import (
	"fmt"

	"github.com/gopherlab/gopherlab/internal/device"
	"github.com/gopherlab/gopherlab/internal/scalar"
)

// sliced is the GPU's layout for any matrix. A thread takes a row, and a warp a
// slice of 32. The entries of a slice are those of CSR in another order: the
// first of each row that has one, then the second, and so on. So a warp reads
// whole cache lines, with no padding and no reordering of rows. Columns count from
// the slice's first, in 16 bits if all slices allow it.
//
// Long rows stay in the CSR arrays. They are cut into chunks, which whole warps
// sum in a pass before the product.
type sliced[T scalar.Type] struct {
	csr        CSR[T]
	slices     device.Array[[2]int64]
	lengths    device.Array[uint8]
	col        device.Array[uint16] // two for each entry if wide
	val        device.Array[T]
	chunks     device.Array[[2]int64]
	firstChunk device.Array[int32]
	wide       bool
}

// slicesArgument is the Slices of slices.cuh.
type slicesArgument struct {
	csr                                           csrArgument
	slices, lengths, col, val, chunks, firstChunk uintptr
	numChunks                                     int
}

// PrepareSliced starts to compile what a GPU needs for the products of matrices without bands.
func PrepareSliced[T scalar.Type](dev *device.Device) {
	names := []string{scalar.Instance[T]("planSlices")}
	for _, s := range []*sliced[T]{{wide: false}, {wide: true}} {
		names = append(names, scalar.Instance[T]("fillSlices", s.indexType()),
			scalar.Instance[T]("product", s.CType()), scalar.Instance[T]("sumChunks", s.CType()))
	}
	device.Prepare(dev, layoutFile, names...)
}

func newSliced[T scalar.Type](a CSR[T]) *sliced[T] {
	dev := a.Device()
	s := &sliced[T]{
		csr:        a,
		slices:     device.Make[[2]int64](dev, (a.Rows+31)/32),
		lengths:    device.Make[uint8](dev, a.Rows),
		firstChunk: device.Make[int32](dev, a.Rows),
		val:        device.Make[T](dev, a.Val.Len()),
	}
	plans := device.Zeros[struct{ chunks, wide int32 }](dev, 1)
	defer plans.Free()
	a.launch(layoutFile, scalar.Instance[T]("planSlices"), a.Rows, s.slices, s.lengths, s.firstChunk, plans)
	plan := plans.At(0)
	s.wide = plan.wide != 0
	s.col = device.Make[uint16](dev, a.Val.Len()<<plan.wide)
	s.chunks = device.Make[[2]int64](dev, int(plan.chunks))
	a.launch(layoutFile, scalar.Instance[T]("fillSlices", s.indexType()), a.Rows, s.Argument())
	return s
}

func (s *sliced[T]) indexType() string {
	if s.wide {
		return "int"
	}
	return "unsigned short"
}

func (s *sliced[T]) CType() string { return scalar.Instance[T]("Slices", s.indexType()) }

func (s *sliced[T]) Chunks() int { return s.chunks.Len() }

func (s *sliced[T]) Argument() any {
	c := device.Context(s.csr.Device())
	return slicesArgument{
		s.csr.Argument(), s.slices.DeviceAddr(c), s.lengths.DeviceAddr(c), s.col.DeviceAddr(c), s.val.DeviceAddr(c),
		s.chunks.DeviceAddr(c), s.firstChunk.DeviceAddr(c), s.chunks.Len(),
	}
}

func (s *sliced[T]) String() string {
	bits := 16
	if s.wide {
		bits = 32
	}
	return fmt.Sprintf("slices with %d-bit indices", bits)
}

func (s *sliced[T]) free() {
	device.FreeAll(s.slices, s.lengths, s.col, s.val, s.chunks, s.firstChunk)
}
