package spalg

import (
	"github.com/gopherlab/gopherlab/internal/device"
	"github.com/gopherlab/gopherlab/internal/kernels/radix"
	"github.com/gopherlab/gopherlab/internal/scalar"
)

// A list is entries in any order, on a GPU.
type list[T scalar.Type] struct {
	row, col device.Array[int32]
	val      device.Array[T]
}

func newList[T scalar.Type](dev *device.Device, n int) list[T] {
	return list[T]{device.Make[int32](dev, n), device.Make[int32](dev, n), device.Make[T](dev, n)}
}

func (l list[T]) free() { device.FreeAll(l.row, l.col, l.val) }

// transposed shares its memory with l.
func (l list[T]) transposed() list[T] { return list[T]{l.col, l.row, l.val} }

// digits returns the passes that sort indices below n.
func digits(n int) []radix.Digit { return radix.Digits(uint64(max(n-1, 0))) }

// byDigit returns a new list, ordered stably by a digit of the rows.
func (l list[T]) byDigit(d radix.Digit) list[T] {
	out := newList[T](l.val.Device(), l.val.Len())
	radix.Pass(out.byRow(), l.byRow(), d)
	return out
}

func (l list[T]) byRow() radix.List[int32, int32, T] {
	return radix.List[int32, int32, T]{Keys: l.row, First: l.col, Second: l.val}
}

// byDigits uses l up, and orders it by one digit of the rows after another.
func (l list[T]) byDigits(digits []radix.Digit) list[T] {
	for _, d := range digits {
		before := l
		l = l.byDigit(d)
		before.free()
	}
	return l
}
