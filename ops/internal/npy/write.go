package npy

import (
	"io"
	"reflect"
	"slices"

	"github.com/gopherlab/gopherlab/internal/device"
	"github.com/gopherlab/gopherlab/internal/hostmem"
	"github.com/gopherlab/gopherlab/internal/observe"
	"github.com/gopherlab/gopherlab/internal/scalar"
)

// Of returns the one-dimensional array that shares the memory of s.
func Of[E scalar.Type | int32 | int64](s []E) *Array {
	return &Array{dtypeOf[E](), []int{len(s)}, hostmem.Cast[byte](s)}
}

// Write writes a .npy file of version 1.0.
func (a *Array) Write(w io.Writer) error {
	if err := writeHeader(w, "'<"+a.Dtype+"'", a.Shape); err != nil {
		return err
	}
	for slab := range slices.Chunk(a.Data, slabBytes) {
		observe.Poll()
		if _, err := w.Write(slab); err != nil {
			return err
		}
	}
	return nil
}

// Save is [Array.Write] for an array on any device, which it takes slab by slab.
// Structs become records, and arrays further axes.
func Save[T any](w io.Writer, x device.Array[T], shape ...int) error {
	axes, item := peel(reflect.TypeFor[T]())
	if err := writeHeader(w, describe(item), slices.Concat(shape, axes)); err != nil {
		return err
	}
	if reflect.TypeFor[T]().Kind() > reflect.Complex128 {
		return saveRecords(w, x)
	}
	for lo, slab := range slabs(x) {
		if x.Device().IsGPU() {
			x.Slice(lo, lo+len(slab)).Read(slab)
		}
		if _, err := w.Write(hostmem.Cast[byte](slab)); err != nil {
			return err
		}
	}
	return nil
}
