package npz

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/gopherlab/gopherlab/kernels"
	"github.com/gopherlab/gopherlab/ops/observe"
	"github.com/gopherlab/gopherlab/ops/sparse/internal/assemble"
)

// ArrayMagic starts a .npy file.
const ArrayMagic = "\x93NUMPY"

// An array is the content of a .npy file.
type array struct {
	dtype string // kind and bytes, such as "f8"
	shape []int
	data  []byte // little-endian, with the last index running fastest
}

// readArray reads a .npy file, which is known to hold no more than limit bytes.
func readArray(r io.Reader, limit int64) (*array, error) {
	header, err := readHeader(r)
	if err != nil {
		return nil, err
	}
	descr := between(header, "'descr': '", "'")
	size, err := strconv.Atoi(descr[min(2, len(descr)):])
	if err != nil || size < 1 || size > 64 {
		return nil, fmt.Errorf("the type %.20q is not supported", descr)
	}
	if descr[1] == 'U' {
		size *= 4
	}
	a, bytes := &array{dtype: descr[1:]}, size
	for extent := range strings.FieldsSeq(strings.ReplaceAll(between(header, "'shape': (", ")"), ",", " ")) {
		n, err := strconv.Atoi(extent)
		if err != nil || n < 0 || n > 0 && int64(bytes) > limit/int64(n) {
			return nil, fmt.Errorf("the file is truncated or damaged: it cannot hold an array of extent %.20s", extent)
		}
		a.shape, bytes = append(a.shape, n), bytes*n
	}
	a.data = kernels.Cast[byte](kernels.HostSlice[uint64]((bytes + 7) / 8))[:bytes]
	for piece := range slices.Chunk(a.data, 4<<20) {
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
	if binary.Read(r, binary.LittleEndian, &start) != nil || string(start.Magic[:]) != ArrayMagic {
		return "", errors.New("not a NumPy array")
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

func (a *array) swapBytes(size int) {
	if a.dtype[0] == 'c' {
		size = (size + 1) / 2
	}
	for number := range slices.Chunk(a.data, size) {
		slices.Reverse(number)
	}
}

func (a *array) toRowMajor(size int) {
	n, source := len(a.data)/size, slices.Clone(a.data)
	for from := range n {
		to, rest := 0, from
		for _, extent := range a.shape {
			to, rest = to*extent+rest%extent, rest/extent
		}
		copy(a.data[to*size:], source[from*size:][:size])
	}
}

// text returns an array that holds one ASCII string.
func (a *array) text() string { return strings.ReplaceAll(string(a.data), "\x00", "") }

// integers returns the elements of an array of integers or booleans.
func (a *array) integers() ([]int64, error) {
	switch a.dtype {
	case "b1", "u1":
		return widen[int64, uint8](a.data), nil
	case "i1":
		return widen[int64, int8](a.data), nil
	case "u2":
		return widen[int64, uint16](a.data), nil
	case "i2":
		return widen[int64, int16](a.data), nil
	case "u4":
		return widen[int64, uint32](a.data), nil
	case "i4":
		return widen[int64, int32](a.data), nil
	case "i8", "u8":
		return kernels.Cast[int64](a.data), nil
	}
	return nil, fmt.Errorf("the type %q is not supported here", a.dtype)
}

func widen[To int64 | float64, From uint8 | int8 | uint16 | int16 | uint32 | int32 | uint64 | int64](data []byte) []To {
	from := kernels.Cast[From](data)
	to := kernels.HostSlice[To](len(from))
	for i, v := range from {
		to[i] = To(v)
	}
	return to
}

// values returns the elements of a numeric array as T.
func values[T kernels.Scalar](a *array) ([]T, error) {
	switch a.dtype {
	case "f4":
		return convert[T](kernels.Cast[float32](a.data))
	case "f8":
		return convert[T](kernels.Cast[float64](a.data))
	case "c8":
		return convert[T](kernels.Cast[complex64](a.data))
	case "c16":
		return convert[T](kernels.Cast[complex128](a.data))
	case "u8":
		return convert[T](widen[float64, uint64](a.data))
	}
	whole, err := a.integers()
	if err != nil {
		return nil, err
	}
	return convert[T](widen[float64, int64](kernels.Cast[byte](whole)))
}

func convert[To, From kernels.Scalar](from []From) ([]To, error) {
	if same, ok := any(from).([]To); ok {
		return same, nil
	}
	if kernels.IsComplex[From]() && !kernels.IsComplex[To]() {
		return nil, assemble.ErrComplex
	}
	to, largest := kernels.HostSlice[To](len(from)), assemble.Largest[To]()
	for i, v := range from {
		z := kernels.Widen(v)
		if size := max(math.Abs(real(z)), math.Abs(imag(z))); size > largest && !math.IsInf(size, 0) {
			return nil, fmt.Errorf("%v is too large for single precision", v)
		}
		to[i] = kernels.Narrow[To](z)
	}
	return to, nil
}

// ReadVector reads a .npy file of size bytes that holds one row or one column.
func ReadVector[T kernels.Scalar](r io.Reader, size int64) ([]T, error) {
	a, err := readArray(r, size)
	if err != nil {
		return nil, err
	}
	if len(a.shape) > 2 || len(a.shape) == 2 && !slices.Contains(a.shape, 1) {
		return nil, fmt.Errorf("the file holds an array of shape %v, not a vector", a.shape)
	}
	return values[T](a)
}
