package npy

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/gopherlab/gopherlab/internal/device"
	"github.com/gopherlab/gopherlab/internal/hostmem"
	"github.com/gopherlab/gopherlab/internal/kernels/simd"
	"github.com/gopherlab/gopherlab/internal/scalar"
	"github.com/gopherlab/gopherlab/ops/internal/narrow"
)

// converter returns the decoder between two of NumPy's types, which is nil if there is nothing to do.
// Only a float may be rounded, to the other precision. Any other number must fit exactly.
func converter(to, from string) (decoder[byte], error) {
	if to == from && to != "b1" {
		return nil, nil
	}
	isFloat := from[0] == 'f' || from[0] == 'c'
	choose, known := map[string]func(from string) (decoder[byte], error){
		"i1": exact[int8], "i2": exact[int16], "i4": exact[int32], "i8": exact[int64],
		"u1": exact[uint8], "u2": exact[uint16], "u4": exact[uint32], "u8": exact[uint64], "b1": truths,
	}[to]
	switch {
	case known:
	case isFloat:
		choose = map[string]func(string) (decoder[byte], error){
			"f4": rounded[float32], "f8": rounded[float64], "c8": rounded[complex64], "c16": rounded[complex128],
		}[to]
	default:
		choose = map[string]func(string) (decoder[byte], error){
			"f4": exact[float32], "f8": exact[float64],
			"c8": paired[complex64, float32], "c16": paired[complex128, float64],
		}[to]
	}
	return choose(from)
}

func rounded[T scalar.Type](from string) (decoder[byte], error) {
	decode, err := decoderOf[T](from)
	return func(dst, raw []byte) error { return decode(hostmem.Cast[T](dst), raw) }, err
}

type realNumber interface {
	int8 | int16 | int32 | int64 | device.Word | scalar.Real
}

func exact[To realNumber](from string) (decoder[byte], error) {
	decode := map[string]decoder[byte]{
		"i1": fit[To, int8], "i2": fit[To, int16], "i4": fit[To, int32], "i8": fit[To, int64],
		"u1": fit[To, uint8], "u2": fit[To, uint16], "u4": fit[To, uint32], "u8": fit[To, uint64],
		"b1": fit[To, uint8], "f4": fit[To, float32], "f8": fit[To, float64],
	}[from]
	switch {
	case from[0] == 'c':
		return nil, narrow.ErrComplex
	case decode == nil:
		return nil, unsupported(from)
	}
	return decode, nil
}

// fit converts numbers, of which at most one type is a float.
func fit[To, From realNumber](dst, raw []byte) error {
	// Past its range, a float becomes whichever integer the processor likes, even one that converts back to it.
	limit := math.Inf(1)
	if to, from := dtypeOf[To](), dtypeOf[From](); to[0] == 'f' || from[0] == 'f' {
		limit = min(bound[To](), bound[From]())
	}
	out := hostmem.Cast[To](dst)
	for i, v := range hostmem.Cast[From](raw)[:len(out)] {
		t := To(v)
		if From(t) != v || (t < 0) != (v < 0) || float64(v) >= limit {
			return fmt.Errorf("the type %T cannot hold %v exactly; the file's own type is %T", t, v, v)
		}
		out[i] = t
	}
	return nil
}

// bound returns the first number above those of an integer type.
func bound[E realNumber]() float64 {
	return math.Ldexp(map[byte]float64{'i': 0.5, 'u': 1, 'f': math.Inf(1)}[dtypeOf[E]()[0]], 8*sizeOf[E]())
}

// paired is exact for complex numbers, whose parts are R.
func paired[C scalar.Complex, R scalar.Real](from string) (decoder[byte], error) {
	decode, err := exact[R](from)
	return func(dst, raw []byte) error {
		parts := make([]R, len(dst)/sizeOf[C]())
		err := decode(hostmem.Cast[byte](parts), raw)
		simd.Convert(hostmem.Cast[C](dst), parts)
		return err
	}, err
}

func truths(from string) (decoder[byte], error) {
	decode, err := exact[uint8](from)
	return func(dst, raw []byte) error {
		if decode(dst, raw) != nil || slices.Max(dst) > 1 {
			return errors.New("the type bool can hold only 0 and 1, but the file has other numbers")
		}
		return nil
	}, err
}
