package simd

import (
	"unsafe"

	"golang.org/x/sys/cpu"

	"github.com/gopherlab/gopherlab/internal/scalar"
)

var useAVX2 = cpu.X86.HasAVX2 && cpu.X86.HasFMA

// vectorMap is portableMap for as many leading numbers as it returns.
func vectorMap[R scalar.Real](op operation, dst, x, y []R, c *[4]R) int {
	size := int(unsafe.Sizeof(c[0]))
	bytes := len(dst) * size &^ 63
	if bytes == 0 || !useAVX2 {
		return 0
	}
	d, xs, ys := start(dst), start(x), start(y)
	switch past := pastCaches(dst) && (op == fill || d != xs && d != ys); {
	case size == 4 && past:
		map32Past(op, d, xs, ys, bytes, unsafe.Pointer(c))
	case size == 4:
		map32(op, d, xs, ys, bytes, unsafe.Pointer(c))
	case past:
		map64Past(op, d, xs, ys, bytes, unsafe.Pointer(c))
	default:
		map64(op, d, xs, ys, bytes, unsafe.Pointer(c))
	}
	return bytes / size
}

// vectorGather is portableGather for as many leading numbers as it returns.
func vectorGather[R scalar.Real](l *lanes, op reduction, x, y []R) int {
	n := len(x) &^ (width - 1)
	if n == 0 || !useAVX2 {
		return 0
	}
	if unsafe.Sizeof(x[0]) == 4 {
		gather32(op, l, start(x), start(y), 4*n)
	} else {
		gather64(op, l, start(x), start(y), 8*n)
	}
	return n
}

// vectorReshape does a reshaping for as many leading entries as it returns. Only
// otherPrecision has vector instructions for operands that differ in precision.
func vectorReshape[D, S scalar.Type](op reshaping, dst []D, x, y []S) int {
	x, y = x[:len(dst)], y[:len(dst)]
	n := len(dst) &^ 7
	if n == 0 || !useAVX2 || op != otherPrecision && !samePrecision[D, S]() {
		return 0
	}
	d, xs, ys := start(dst), start(x), start(y)
	switch single, past := scalar.IsSingle[S](), pastCaches(dst) && d != xs; {
	case single && past:
		reshape32Past(op, d, xs, ys, 4*n)
	case single:
		reshape32(op, d, xs, ys, 4*n)
	case past:
		reshape64Past(op, d, xs, ys, 8*n)
	default:
		reshape64(op, d, xs, ys, 8*n)
	}
	return n
}

// pastCaches reports whether dst is long enough, and aligned, for stores that go
// straight to memory. They only pay if dst is not read as well.
func pastCaches[E any](dst []E) bool {
	return uintptr(len(dst))*unsafe.Sizeof(dst[0]) >= Uncached && uintptr(start(dst))%64 == 0
}

func start[R any](s []R) unsafe.Pointer { return unsafe.Pointer(unsafe.SliceData(s)) }

//go:noescape
func map32(op operation, dst, x, y unsafe.Pointer, bytes int, c unsafe.Pointer)

//go:noescape
func map32Past(op operation, dst, x, y unsafe.Pointer, bytes int, c unsafe.Pointer)

//go:noescape
func map64(op operation, dst, x, y unsafe.Pointer, bytes int, c unsafe.Pointer)

//go:noescape
func map64Past(op operation, dst, x, y unsafe.Pointer, bytes int, c unsafe.Pointer)

//go:noescape
func gather32(op reduction, l *lanes, x, y unsafe.Pointer, bytes int)

//go:noescape
func gather64(op reduction, l *lanes, x, y unsafe.Pointer, bytes int)

//go:noescape
func reshape32(op reshaping, dst, x, y unsafe.Pointer, bytes int)

//go:noescape
func reshape32Past(op reshaping, dst, x, y unsafe.Pointer, bytes int)

//go:noescape
func reshape64(op reshaping, dst, x, y unsafe.Pointer, bytes int)

//go:noescape
func reshape64Past(op reshaping, dst, x, y unsafe.Pointer, bytes int)
