package tensor

import (
	"unsafe"

	"golang.org/x/sys/cpu"

	"github.com/gopherlab/gopherlab/internal/scalar"
)

// vectorised says whether to use AVX, which gives the same bits as the Go loops
// unless those are compiled with fused multiply-adds (GOAMD64=v3).
var vectorised = cpu.X86.HasAVX

// vectorContract does the work of contract, or reports that it cannot.
func vectorContract[T scalar.Real](to, from [][lanes]T, m *matrix[T], inner, outer int) bool {
	switch t, f, values := unsafe.Pointer(&to[0]), unsafe.Pointer(&from[0]), unsafe.Pointer(&m.values[0]); {
	case !vectorised:
	case unsafe.Sizeof(T(0)) == 8:
		contract64(t, f, values, m.rows, m.cols, inner, outer)
	default:
		contract32(t, f, values, m.rows, m.cols, inner, outer)
	}
	return vectorised
}

// vectorTranspose does the work of load or store on all lanes, and returns for how many entries.
func vectorTranspose[T scalar.Real](tile [][lanes]T, runs []T, stride int, storing bool) int {
	if !vectorised || len(tile) < 4 {
		return 0
	}
	t, r := unsafe.Pointer(&tile[0]), unsafe.Pointer(&runs[:(lanes-1)*stride+len(tile)][0])
	switch double := unsafe.Sizeof(T(0)) == 8; {
	case double && storing:
		store64(t, r, stride, len(tile))
	case double:
		load64(t, r, stride, len(tile))
	case storing:
		store32(t, r, stride, len(tile))
	default:
		load32(t, r, stride, len(tile))
	}
	return len(tile)
}

// vectorElementwise does the work of elementwise, or reports that it cannot.
func vectorElementwise[T scalar.Real](s step, dst, a, b [][lanes]T) bool {
	switch z, x, y := unsafe.Pointer(&dst[0]), unsafe.Pointer(&a[0]), unsafe.Pointer(&b[0]); {
	case !vectorised:
	case unsafe.Sizeof(T(0)) == 8:
		elementwise64(s, z, x, y, 8*lanes*len(dst))
	default:
		elementwise32(s, z, x, y, 4*lanes*len(dst))
	}
	return vectorised
}

//go:noescape
func elementwise64(s step, dst, a, b unsafe.Pointer, bytes int)

//go:noescape
func elementwise32(s step, dst, a, b unsafe.Pointer, bytes int)

//go:noescape
func contract64(to, from, m unsafe.Pointer, rows, cols, inner, outer int)

//go:noescape
func contract32(to, from, m unsafe.Pointer, rows, cols, inner, outer int)

//go:noescape
func load64(tile, runs unsafe.Pointer, stride, n int)

//go:noescape
func load32(tile, runs unsafe.Pointer, stride, n int)

//go:noescape
func store64(tile, runs unsafe.Pointer, stride, n int)

//go:noescape
func store32(tile, runs unsafe.Pointer, stride, n int)
