package philox

import (
	"unsafe"

	"golang.org/x/sys/cpu"
)

var useAVX2 = cpu.X86.HasAVX2

// vectorBlocks is Blocks for as many leading words as it returns.
func (s Stream) vectorBlocks(dst []uint32, i uint64) int {
	n := len(dst) &^ 31
	if n == 0 || !useAVX2 {
		return 0
	}
	blocks(&dst[0], n/32, s.Key, s.Lane, s.Start+i)
	return n
}

// vectorTransform turns the words in out into values, for as many leading
// numbers as it returns.
func (m *Affine[R]) vectorTransform(out []R, law Law) int {
	size := int(unsafe.Sizeof(out[0]))
	bytes := len(out) * size &^ 63
	if bytes == 0 || !useAVX2 {
		return 0
	}
	if size == 4 {
		transform32(law, unsafe.Pointer(&out[0]), bytes, unsafe.Pointer(m))
	} else {
		transform64(law, unsafe.Pointer(&out[0]), bytes, unsafe.Pointer(m))
	}
	return bytes / size
}

//go:noescape
func blocks(dst *uint32, eights int, key, lane, first uint64)

//go:noescape
func transform32(law Law, data unsafe.Pointer, bytes int, affine unsafe.Pointer)

//go:noescape
func transform64(law Law, data unsafe.Pointer, bytes int, affine unsafe.Pointer)
