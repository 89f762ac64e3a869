package ops

import (
	"github.com/gopherlab/gopherlab/internal/device"
	"github.com/gopherlab/gopherlab/internal/kernels/radix"
)

// Integer is any of Go's integer types.
type Integer interface {
	~int | ~int8 | ~int16 | ~int32 | ~int64 | ~uint | ~uint8 | ~uint16 | ~uint32 | ~uint64
}

// Ordered is an integer or a real number.
type Ordered interface{ Integer | ~float32 | ~float64 }

// Sort sets dst to the entries of x in ascending order, with NaNs last.
func Sort[T Ordered](dst, x *Vector[T]) *Vector[T] {
	dst = destination("ops.Sort", dst, live("ops.Sort", "x", x))
	radix.Sort(device.ColumnOf(dst.data()), device.ColumnOf(separate(x, dst)))
	return dst
}

// Argsort sets dst to the indices that sort x: x.At(dst.At(0)) is the smallest entry, and NaNs
// come last. Equal entries keep their order. Map(nil, dst, y.At) puts any vector y in that order.
func Argsort[T Ordered](dst *Vector[int], x *Vector[T]) *Vector[int] {
	dst = destination("ops.Argsort", dst, live("ops.Argsort", "x", x))
	radix.Order(dst.data(), device.ColumnOf(separate(x, dst)))
	return dst
}

// separate returns the memory of x, or a copy if dst shares any of it.
func separate[X, D any](x *Vector[X], dst *Vector[D]) device.Array[X] {
	if same, ok := any(dst).(*Vector[X]); ok && same.data().Overlaps(x.data()) {
		return x.Clone().data()
	}
	return x.data()
}
