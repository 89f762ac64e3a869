// Package narrow has the rules by which numbers from a file become a scalar
// type: they may be rounded, but lose neither an imaginary part nor their size.
package narrow

import (
	"errors"
	"fmt"
	"math"

	"github.com/gopherlab/gopherlab/kernels"
)

// ErrComplex says that complex data was to be read as a real type.
var ErrComplex = errors.New("the file holds complex numbers: read it as complex128 or complex64")

// Largest returns the magnitude above which a finite float64 overflows in T.
func Largest[T kernels.Scalar]() float64 {
	if kernels.IsSingle[T]() {
		return math.Nextafter(0x1p128-0x1p103, 0)
	}
	return math.MaxFloat64
}

// Slice returns from as a slice of To, which is from itself if the types are equal.
func Slice[To, From kernels.Scalar](from []From) ([]To, error) {
	if same, ok := any(from).([]To); ok {
		return same, nil
	}
	if kernels.IsComplex[From]() && !kernels.IsComplex[To]() {
		return nil, ErrComplex
	}
	to, largest := kernels.HostSlice[To](len(from)), Largest[To]()
	for i, v := range from {
		z := kernels.Widen(v)
		if size := max(math.Abs(real(z)), math.Abs(imag(z))); size > largest && !math.IsInf(size, 0) {
			return nil, fmt.Errorf("%v is too large for single precision", v)
		}
		to[i] = kernels.Narrow[To](z)
	}
	return to, nil
}
