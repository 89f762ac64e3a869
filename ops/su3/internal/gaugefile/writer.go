package gaugefile

import (
	"encoding/binary"
	"io"
	"iter"

	"github.com/gopherlab/gopherlab/internal/hostmem"
	"github.com/gopherlab/gopherlab/internal/kernels/mat3"
	"github.com/gopherlab/gopherlab/internal/parallel"
)

// Links is a field on its way into a file.
type Links[T mat3.Complex] struct {
	Dims   []int
	Chunks iter.Seq[[]mat3.Mat[T]] // copies of whole sites, in order, which a writer changes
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
	for links := range l.Chunks {
		b := hostmem.Cast[byte](links)
		parallel.For(len(b), grainBytes, func(lo, hi int) { toBigEndian(b[lo:hi], l.bits()) })
		if sum != nil {
			sum.add(b)
		}
		if _, err := w.Write(b); err != nil {
			return err
		}
	}
	return nil
}

// toBigEndian reorders numbers of so many bits in place.
func toBigEndian(b []byte, bits int) {
	for ; bits == 64 && len(b) >= 8; b = b[8:] {
		binary.BigEndian.PutUint64(b, binary.NativeEndian.Uint64(b))
	}
	for ; len(b) >= 4; b = b[4:] {
		binary.BigEndian.PutUint32(b, binary.NativeEndian.Uint32(b))
	}
}
