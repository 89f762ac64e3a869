package npy

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"strconv"
	"sync"

	"github.com/gopherlab/gopherlab/internal/hostmem"
	"github.com/gopherlab/gopherlab/internal/kernels/simd"
	"github.com/gopherlab/gopherlab/internal/parallel"
	"github.com/gopherlab/gopherlab/internal/scalar"
	"github.com/gopherlab/gopherlab/ops/internal/narrow"
)

// pieceLength is how many entries a core reads and converts at a time.
const pieceLength = 1 << 14

// scratches hold a piece of any type of number.
var scratches = sync.Pool{New: func() any { return new([pieceLength]complex128) }}

func sizeOf[E any]() int { return int(reflect.TypeFor[E]().Size()) }

// dtypeFor returns NumPy's name of a type of number, whose letter is the first one of Go's.
func dtypeFor(kind reflect.Kind, size int) string { return kind.String()[:1] + strconv.Itoa(size) }

func dtypeOf[E any]() string { return dtypeFor(reflect.TypeFor[E]().Kind(), sizeOf[E]()) }

func unsupported(dtype string) error {
	return fmt.Errorf("the type %q is not supported here", dtype)
}

// A decoder fills dst from as many little-endian entries.
type decoder[E any] func(dst []E, raw []byte) error

// decoderOf returns the decoder from a type to T, which is nil if they are the same.
func decoderOf[T scalar.Type](dtype string) (decoder[T], error) {
	switch dtype {
	case dtypeOf[T]():
		return nil, nil
	case "records":
		return nil, errors.New("the array holds records; save one field of it")
	case "f4":
		return rounding[T, float32]()
	case "f8":
		return rounding[T, float64]()
	case "c8":
		return rounding[T, complex64]()
	case "c16":
		return rounding[T, complex128]()
	}
	widen := wideningOf[float64](dtype)
	if widen == nil {
		return nil, unsupported(dtype)
	}
	return func(dst []T, raw []byte) error {
		var wide [512]float64
		for lo, size := 0, len(raw)/len(dst); lo < len(dst); lo += len(wide) {
			n := min(len(wide), len(dst)-lo)
			widen(wide[:n], raw[lo*size:])
			simd.Convert(dst[lo:lo+n], wide[:n])
		}
		return nil
	}, nil
}

func rounding[To, From scalar.Type]() (decoder[To], error) {
	if scalar.IsComplex[From]() && !scalar.IsComplex[To]() {
		return nil, narrow.ErrComplex
	}
	return func(dst []To, raw []byte) error { return narrow.Into(dst, hostmem.Cast[From](raw)) }, nil
}

// wideningOf returns the loop that converts integers or booleans, and nil for other types.
func wideningOf[To int64 | float64](dtype string) func(dst []To, raw []byte) {
	return map[string]func([]To, []byte){
		"b1": widen[To, uint8], "u1": widen[To, uint8], "u2": widen[To, uint16], "u4": widen[To, uint32], "u8": widen[To, uint64],
		"i1": widen[To, int8], "i2": widen[To, int16], "i4": widen[To, int32], "i8": widen[To, int64],
	}[dtype]
}

func widen[To int64 | float64, From uint8 | int8 | uint16 | int16 | uint32 | int32 | uint64 | int64](dst []To, raw []byte) {
	for i, v := range hostmem.Cast[From](raw)[:len(dst)] {
		dst[i] = To(v)
	}
}

// decoded returns the entries of a, whose type is a number's, through decode.
func decoded[E any](a *Array, decode decoder[E]) ([]E, error) {
	if decode == nil {
		return hostmem.Cast[E](a.Data), nil
	}
	size, _ := strconv.Atoi(a.Dtype[1:])
	out := hostmem.Undefined[E](len(a.Data) / size)
	return out, cmp.Or(parallel.Partials(len(out), pieceLength, func(lo, hi int) error { return decode(out[lo:hi], a.Data[lo*size:hi*size]) })...)
}

// Integers returns the elements of an array of integers or booleans.
func (a *Array) Integers() ([]int64, error) {
	if a.Dtype == "i8" {
		return decoded[int64](a, nil)
	}
	widen := wideningOf[int64](a.Dtype)
	if widen == nil {
		return nil, unsupported(a.Dtype)
	}
	return decoded(a, func(dst []int64, raw []byte) error {
		widen(dst, raw)
		return nil
	})
}

// Values returns the elements of a numeric array as T.
func Values[T scalar.Type](a *Array) ([]T, error) {
	decode, err := decoderOf[T](a.Dtype)
	if err != nil {
		return nil, err
	}
	return decoded(a, decode)
}
