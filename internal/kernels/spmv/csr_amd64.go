package spmv

import (
	"unsafe"

	"golang.org/x/sys/cpu"

	"github.com/gopherlab/gopherlab/internal/scalar"
)

const rowWindow = 8

// productWide is Product, with the same results, for as many leading rows as
// vector instructions can take. They read rowWindow entries at a time and drop those
// past the row's end, which spares the processor most guesses at where that is.
func (a rowwise[T]) productWide(dst []T, lo int, x []T) (done int) {
	if !cpu.X86.HasAVX || scalar.IsComplex[T]() {
		return 0
	}
	done = len(dst)
	for done > 0 && int(a.RowPtr[lo+done])+rowWindow > len(a.Val) {
		done--
	}
	if done == 0 {
		return 0
	}
	rows := sumRows64
	if scalar.IsSingle[T]() {
		rows = sumRows32
	}
	rows(unsafe.Pointer(&dst[0]), done, &a.RowPtr[lo], &a.Col[0], unsafe.Pointer(&a.Val[0]), unsafe.Pointer(&x[0]))
	return done
}

//go:noescape
func sumRows32(dst unsafe.Pointer, rows int, ptr *int64, col *int32, val, x unsafe.Pointer)

//go:noescape
func sumRows64(dst unsafe.Pointer, rows int, ptr *int64, col *int32, val, x unsafe.Pointer)
