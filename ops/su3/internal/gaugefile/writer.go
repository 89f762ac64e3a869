package gaugefile

import (
	"encoding/binary"
	"io"
	"iter"
	"math"
	"slices"

	"github.com/gopherlab/gopherlab/kernels/mat3"
)

// Links is a field on its way into a file.
type Links[T mat3.Complex] struct {
	Dims   []int
	Chunks iter.Seq[[]mat3.Mat[T]] // whole sites, in order
}

func (Links[T]) bits() int {
	if mat3.IsWide[T]() {
		return 64
	}
	return 32
}

func (l Links[T]) linkBytes() int { return 18 * l.bits() / 8 }

// write stores three rows of each link, big-endian, and feeds sum unless it is nil.
func (l Links[T]) write(w io.Writer, sum checksum) error {
	var b []byte
	for links := range l.Chunks {
		b = slices.Grow(b[:0], len(links)*l.linkBytes())
		for k := range links {
			for i := range 3 {
				for _, entry := range &links[k][i] {
					b = appendReal[T](b, real(complex128(entry)))
					b = appendReal[T](b, imag(complex128(entry)))
				}
			}
		}
		if sum != nil {
			sum.add(b)
		}
		if _, err := w.Write(b); err != nil {
			return err
		}
	}
	return nil
}

func appendReal[T mat3.Complex](b []byte, x float64) []byte {
	if mat3.IsWide[T]() {
		return binary.BigEndian.AppendUint64(b, math.Float64bits(x))
	}
	return binary.BigEndian.AppendUint32(b, math.Float32bits(float32(x)))
}
