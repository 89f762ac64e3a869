package spalg

import (
	"fmt"
	"math/bits"
	"unsafe"

	"github.com/gopherlab/gopherlab/kernels"
)

// A list is entries in any order, on a GPU.
type list[T kernels.Scalar] struct {
	row, col kernels.Array[int32]
	val      kernels.Array[T]
}

func newList[T kernels.Scalar](dev *kernels.Device, n int) list[T] {
	return list[T]{kernels.Make[int32](dev, n), kernels.Make[int32](dev, n), kernels.Make[T](dev, n)}
}

func (l list[T]) free() { kernels.FreeAll(l.row, l.col, l.val) }

// transposed shares its memory with l.
func (l list[T]) transposed() list[T] { return list[T]{l.col, l.row, l.val} }

// A digit is the bits of an index that one pass of a sort takes, as in radix.cu.
type digit struct{ shift, bits int32 }

// digits returns the fewest digits that cover the indices below n. They are of
// about one width, as a pass with fewer values writes longer runs.
func digits(n int) (all []digit) {
	const widest = 8
	total := bits.Len(uint(max(n-1, 1)))
	for shift, left := 0, (total+widest-1)/widest; left > 0; left-- {
		width := (total - shift) / left
		all, shift = append(all, digit{int32(shift), int32(width)}), shift+width
	}
	return all
}

// passKernels names the kernels of radix.cu, and returns the entries that a block of them takes.
func passKernels[T kernels.Scalar]() (count, move string, tile int) {
	perThread := min(16, 128/int(unsafe.Sizeof(T(0)))) // whose values fill 32 KiB of shared memory
	return fmt.Sprintf("countDigits<%d>", perThread), kernels.Instance[T]("moveByDigit", fmt.Sprint(perThread)), perThread * threads
}

// byDigit returns a new list, ordered stably by a digit of the rows.
func (l list[T]) byDigit(d digit) list[T] {
	count, move, tile := passKernels[T]()
	dev, n := l.val.Device(), l.val.Len()
	tiles := (n + tile - 1) / tile
	out, starts := newList[T](dev, n), kernels.Make[int64](dev, tiles<<d.bits)
	defer starts.Free()
	launch[T](dev, "radix.cu", count, tiles*threads, starts, l.row, n, d)
	scan(starts)
	launch[T](dev, "radix.cu", move, tiles*threads, out.row, out.col, out.val, starts, l.row, l.col, l.val, n, d)
	return out
}

// byDigits uses l up, and orders it by one digit of the rows after another.
func (l list[T]) byDigits(digits []digit) list[T] {
	for _, d := range digits {
		before := l
		l = l.byDigit(d)
		before.free()
	}
	return l
}
