package npy

import (
	"encoding/binary"
	"fmt"
	"io"
	"reflect"
	"slices"
	"strings"

	"github.com/gopherlab/gopherlab/kernels"
	"github.com/gopherlab/gopherlab/ops/observe"
)

// Of returns the one-dimensional array that shares the memory of s.
func Of[E kernels.Scalar | int32 | int64](s []E) *Array {
	t := reflect.TypeFor[E]()
	// NumPy's letter for the kind is the first one of Go's name.
	return &Array{fmt.Sprintf("%c%d", t.Name()[0], t.Size()), []int{len(s)}, kernels.Cast[byte](s)}
}

// Write writes a .npy file of version 1.0.
func (a *Array) Write(w io.Writer) error {
	const prefix, alignment = 10, 64 // bytes before the dictionary, and of the data
	var shape strings.Builder
	for _, extent := range a.Shape {
		fmt.Fprintf(&shape, "%d,", extent)
	}
	dictionary := fmt.Sprintf("{'descr': '<%s', 'fortran_order': False, 'shape': (%s), }", a.Dtype, &shape)
	length := (prefix+len(dictionary)+alignment)/alignment*alignment - prefix
	header := binary.LittleEndian.AppendUint16([]byte(Magic+"\x01\x00"), uint16(length))
	if _, err := w.Write(fmt.Appendf(header, "%-*s\n", length-1, dictionary)); err != nil {
		return err
	}
	for piece := range slices.Chunk(a.Data, 16<<20) {
		observe.Poll()
		if _, err := w.Write(piece); err != nil {
			return err
		}
	}
	return nil
}
