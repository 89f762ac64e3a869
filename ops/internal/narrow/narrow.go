// Package narrow has the rules by which numbers from a file become a scalar
// type: they may be rounded, but lose neither an imaginary part nor their size.
package narrow

import (
	"errors"
	"fmt"
	"math"

	"github.com/gopherlab/gopherlab/internal/hostmem"
	"github.com/gopherlab/gopherlab/internal/kernels/simd"
	"github.com/gopherlab/gopherlab/internal/scalar"
)

// ErrComplex says that complex data was to be read as a real type.
var ErrComplex = errors.New("the file holds complex numbers: read it as complex128 or complex64")

// Largest returns the magnitude above which a finite float64 overflows in T.
func Largest[T scalar.Type]() float64 {
	if scalar.IsSingle[T]() {
		return math.Nextafter(0x1p128-0x1p103, 0)
	}
	return math.MaxFloat64
}

// Into sets dst to from, unless a number is too large. To is complex if From is.
func Into[To, From scalar.Type](dst []To, from []From) error {
	simd.Convert(dst, from)
	if scalar.IsSingle[From]() || !scalar.IsSingle[To]() || simd.MaxAbs(hostmem.Cast[float32](dst)) <= math.MaxFloat32 {
		return nil
	}
	largest := Largest[To]()
	for _, v := range hostmem.Cast[float64](from) {
		if math.Abs(v) > largest && !math.IsInf(v, 0) {
			return fmt.Errorf("%v is too large for single precision", v)
		}
	}
	return nil
}
