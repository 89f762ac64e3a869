package spmv

import (
	"unsafe"

	"golang.org/x/sys/cpu"

	"github.com/gopherlab/gopherlab/internal/scalar"
)

// bandStep is how many bytes of the result the assembly takes at a time.
const bandStep = 128

// sumTermsWide is sumTerms, with the same results, for as many leading entries
// as vector instructions can take.
func sumTermsWide[T scalar.Type](dst []T, terms []term[T]) (done int, anyNaN bool) {
	size := int(unsafe.Sizeof(T(0)))
	bytes := len(dst) * size / bandStep * bandStep
	if !cpu.X86.HasAVX || scalar.IsComplex[T]() || bytes == 0 || len(terms) == 0 {
		return 0, false
	}
	if scalar.IsSingle[T]() {
		return bytes / size, sumTerms32(unsafe.Pointer(&dst[0]), bytes, unsafe.Pointer(&terms[0]), len(terms))
	}
	return bytes / size, sumTerms64(unsafe.Pointer(&dst[0]), bytes, unsafe.Pointer(&terms[0]), len(terms))
}

//go:noescape
func sumTerms32(dst unsafe.Pointer, bytes int, terms unsafe.Pointer, count int) (anyNaN bool)

//go:noescape
func sumTerms64(dst unsafe.Pointer, bytes int, terms unsafe.Pointer, count int) (anyNaN bool)
