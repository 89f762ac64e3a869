// Package npy reads and writes the files of numpy.save.
//
// It parses the header itself because npyio links gonum/mat, which would slow
// down every notebook cell that uses a vector.
package npy

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/gopherlab/gopherlab/kernels"
	"github.com/gopherlab/gopherlab/ops/internal/narrow"
	"github.com/gopherlab/gopherlab/ops/observe"
)

// Magic starts a .npy file.
const Magic = "\x93NUMPY"

// An Array is the content of a .npy file.
type Array struct {
	Dtype string // kind and bytes, such as "f8"
	Shape []int
	Data  []byte // little-endian, with the last index running fastest
}

// Read reads a .npy file, which is known to hold no more than limit bytes.
func Read(r io.Reader, limit int64) (*Array, error) {
	header, err := readHeader(r)
	if err != nil {
		return nil, err
	}
	if strings.Contains(header, "'descr': [") {
		return nil, errors.New("the array holds records; save one field of it")
	}
	descr := between(header, "'descr': '", "'")
	size, err := strconv.Atoi(descr[min(2, len(descr)):])
	if err != nil || size < 1 || size > 64 {
		return nil, fmt.Errorf("the type %.20q is not supported", descr)
	}
	if descr[1] == 'U' {
		size *= 4
	}
	a, bytes := &Array{Dtype: descr[1:]}, size
	for extent := range strings.FieldsSeq(strings.ReplaceAll(between(header, "'shape': (", ")"), ",", " ")) {
		n, err := strconv.Atoi(extent)
		if err != nil || n < 0 || n > 0 && int64(bytes) > limit/int64(n) {
			return nil, fmt.Errorf("the file is truncated or damaged: it cannot hold an array of extent %.20s", extent)
		}
		a.Shape, bytes = append(a.Shape, n), bytes*n
	}
	a.Data = kernels.Cast[byte](kernels.HostSlice[uint64]((bytes + 7) / 8))[:bytes]
	for piece := range slices.Chunk(a.Data, 4<<20) {
		observe.Poll()
		if _, err := io.ReadFull(r, piece); err != nil {
			return nil, fmt.Errorf("the file is truncated or damaged: %w", err)
		}
	}
	if descr[0] == '>' {
		a.swapBytes(size)
	}
	if strings.Contains(header, "'fortran_order': True") {
		a.toRowMajor(size)
	}
	return a, nil
}

// readHeader returns the Python dictionary that describes an array.
func readHeader(r io.Reader) (string, error) {
	var start struct {
		Magic   [6]byte
		Version [2]byte
		Length  uint16
	}
	if binary.Read(r, binary.LittleEndian, &start) != nil || string(start.Magic[:]) != Magic {
		return "", errors.New("not a NumPy array, as numpy.save writes one")
	}
	header := make([]byte, start.Length)
	if start.Version[0] > 1 { // the length has two more bytes, which only record types need
		header = append(header, 0, 0)
	}
	if _, err := io.ReadFull(r, header); err != nil {
		return "", fmt.Errorf("the file is truncated or damaged: %w", err)
	}
	return string(header), nil
}

func between(s, before, after string) string {
	_, s, _ = strings.Cut(s, before)
	s, _, _ = strings.Cut(s, after)
	return s
}

func (a *Array) swapBytes(size int) {
	if a.Dtype[0] == 'c' {
		size = (size + 1) / 2
	}
	for number := range slices.Chunk(a.Data, size) {
		slices.Reverse(number)
	}
}

func (a *Array) toRowMajor(size int) {
	n, source := len(a.Data)/size, slices.Clone(a.Data)
	for from := range n {
		to, rest := 0, from
		for _, extent := range a.Shape {
			to, rest = to*extent+rest%extent, rest/extent
		}
		copy(a.Data[to*size:], source[from*size:][:size])
	}
}

// Text returns an array that holds one ASCII string.
func (a *Array) Text() string { return strings.ReplaceAll(string(a.Data), "\x00", "") }

// Integers returns the elements of an array of integers or booleans.
func (a *Array) Integers() ([]int64, error) {
	switch a.Dtype {
	case "b1", "u1":
		return widen[int64, uint8](a.Data), nil
	case "i1":
		return widen[int64, int8](a.Data), nil
	case "u2":
		return widen[int64, uint16](a.Data), nil
	case "i2":
		return widen[int64, int16](a.Data), nil
	case "u4":
		return widen[int64, uint32](a.Data), nil
	case "i4":
		return widen[int64, int32](a.Data), nil
	case "i8", "u8":
		return kernels.Cast[int64](a.Data), nil
	}
	return nil, fmt.Errorf("the type %q is not supported here", a.Dtype)
}

func widen[To int64 | float64, From uint8 | int8 | uint16 | int16 | uint32 | int32 | uint64 | int64](data []byte) []To {
	from := kernels.Cast[From](data)
	to := kernels.HostSlice[To](len(from))
	for i, v := range from {
		to[i] = To(v)
	}
	return to
}

// Values returns the elements of a numeric array as T.
func Values[T kernels.Scalar](a *Array) ([]T, error) {
	switch a.Dtype {
	case "f4":
		return narrow.Slice[T](kernels.Cast[float32](a.Data))
	case "f8":
		return narrow.Slice[T](kernels.Cast[float64](a.Data))
	case "c8":
		return narrow.Slice[T](kernels.Cast[complex64](a.Data))
	case "c16":
		return narrow.Slice[T](kernels.Cast[complex128](a.Data))
	case "u8":
		return narrow.Slice[T](widen[float64, uint64](a.Data))
	}
	whole, err := a.Integers()
	if err != nil {
		return nil, err
	}
	return narrow.Slice[T](widen[float64, int64](kernels.Cast[byte](whole)))
}

// ReadVector reads a .npy file of size bytes that holds one row or one column.
func ReadVector[T kernels.Scalar](r io.Reader, size int64) ([]T, error) {
	a, err := Read(r, size)
	if err != nil {
		return nil, err
	}
	if len(a.Shape) > 2 || len(a.Shape) == 2 && !slices.Contains(a.Shape, 1) {
		return nil, fmt.Errorf("the file holds an array of shape %v, not a vector", a.Shape)
	}
	return Values[T](a)
}
