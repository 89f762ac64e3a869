// Package gaugefile encodes and decodes the NERSC, ILDG and MILC formats.
//
// All three order the links alike: site by site with x fastest, then by
// direction, row and column. They differ in header and checksum.
package gaugefile

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/gopherlab/gopherlab/internal/hostmem"
	"github.com/gopherlab/gopherlab/internal/kernels/mat3"
	"github.com/gopherlab/gopherlab/internal/kernels/simd"
	"github.com/gopherlab/gopherlab/internal/parallel"
)

// A Header says what a file holds.
type Header struct {
	Dims []int
	Bits int // of one real number: 32 or 64
	// Plaquette and LinkTrace are what a NERSC header states, or nil.
	Plaquette, LinkTrace *Figure
	// Generator is the saved random generator of a run, or nil.
	Generator []byte
}

// A Figure is a number that was printed with few digits.
type Figure struct {
	Value float64
	Unit  float64 // of the last digit
}

// A Reader decodes the links of one file.
type Reader struct {
	Header
	rows   int
	little bool
	data   *io.SectionReader
	sum    checksum
	stated []uint32 // the file's own checksum, or nil
	buffer []byte
}

// Open recognises a file by its content and reads its header. It has checked
// that the file is as long as the header says. dims, unless empty, are the
// extents that the caller expects, which not every file states.
func Open(file *io.SectionReader, dims []int) (*Reader, error) {
	r, err := open(file, dims)
	if err == nil && len(dims) > 0 && !slices.Equal(r.Dims, dims) {
		return nil, fmt.Errorf("the file has the extents %v, not %v", r.Dims, dims)
	}
	return r, err
}

func open(file *io.SectionReader, dims []int) (*Reader, error) {
	start := make([]byte, min(file.Size(), maxNERSCHeader))
	if len(start) == 0 {
		return nil, errors.New("the file is empty")
	}
	if _, err := file.ReadAt(start, 0); err != nil {
		return nil, err
	}
	var magic [4]byte
	copy(magic[:], start)
	big, little := binary.BigEndian.Uint32(magic[:]), binary.LittleEndian.Uint32(magic[:])
	switch {
	case big == limeMagic:
		return openLIME(file, dims)
	case big == milcMagic || little == milcMagic:
		return openMILC(file, start, little == milcMagic)
	case isNERSC(start):
		return openNERSC(file, start)
	case bytes.HasPrefix(start, []byte{0x1f, 0x8b}):
		return nil, errors.New("the file is compressed with gzip; unpack it first")
	}
	return nil, fmt.Errorf("not a NERSC, ILDG or MILC gauge file: it starts with %q", start[:min(len(start), 16)])
}

func (r *Reader) linkBytes() int { return r.rows * 6 * r.Bits / 8 }

// links returns their number, as a float because a header can give any extents.
func (r *Reader) links() float64 {
	count := float64(len(r.Dims))
	for _, n := range r.Dims {
		count *= float64(n)
	}
	return count
}

// locate takes the links to be the given part of the file.
func (r *Reader) locate(file io.ReaderAt, offset, length int64) error {
	if slices.Min(r.Dims) < 1 {
		return fmt.Errorf("the extents %v are not all positive", r.Dims)
	}
	// Codes for any number of colours often write SU3 into the header all the same.
	for n, group := range map[int]string{1: "U(1)", 2: "SU(2)", 4: "SU(4)", 5: "SU(5)"} {
		if float64(length) == r.links()*float64(2*n*n*r.Bits/8) {
			return fmt.Errorf("the file claims SU(3), but its %d bytes are those of a whole field "+
				"of %d×%[2]d matrices, as of %s; only SU(3) can be read", length, n, group)
		}
	}
	if want := r.links() * float64(r.linkBytes()); float64(length) != want {
		problem := "truncated"
		if float64(length) > want {
			problem = "too long"
		}
		return fmt.Errorf("the data are %s: extents %v with %d rows of %d-bit numbers take %.0f bytes, but there are %d",
			problem, r.Dims, r.rows, r.Bits, want, length)
	}
	r.data = io.NewSectionReader(file, offset, length)
	return nil
}

// Read fills links with those of the next sites.
func Read[T mat3.Complex](r *Reader, links []mat3.Mat[T]) error {
	size := r.linkBytes()
	if cap(r.buffer) < len(links)*size {
		r.buffer = make([]byte, len(links)*size)
	}
	stored := r.buffer[:len(links)*size]
	if _, err := io.ReadFull(r.data, stored); err != nil {
		return err
	}
	if r.stated != nil {
		r.sum.add(stored)
	}
	parallel.For(len(links), grainBytes/size, func(lo, hi int) {
		var room [64]mat3.Wide
		for ; lo < hi; lo += len(room) {
			wide := room[:min(len(room), hi-lo)]
			r.decode(wide, stored[lo*size:])
			simd.Convert(hostmem.Cast[T](links[lo:lo+len(wide)]), hostmem.Cast[complex128](wide))
		}
	})
	return nil
}

func (r *Reader) decode(links []mat3.Wide, b []byte) {
	size, little := r.linkBytes(), r.little
	for k := range links {
		reals, stored := hostmem.Cast[float64](links[k : k+1])[:6*r.rows], b[k*size:][:size]
		if r.Bits == 32 {
			for i := range reals {
				reals[i] = float64(math.Float32frombits(word(stored[4*i:4*i+4], little)))
			}
		} else {
			for i := range reals {
				reals[i] = math.Float64frombits(longWord(stored[8*i:8*i+8], little))
			}
		}
		if r.rows == 2 {
			links[k] = mat3.Complete(links[k])
		}
	}
}

// Verify checks the checksum, if the file has one, once every link is read.
func (r *Reader) Verify() error {
	if r.stated != nil && !slices.Equal(r.sum.words(), r.stated) {
		return fmt.Errorf("the file is corrupt: it states the checksum %08x, but its data give %08x", r.stated, r.sum.words())
	}
	return nil
}

// state records the hexadecimal words of the file's own checksum.
func (r *Reader) state(words ...string) error {
	for _, text := range words {
		w, err := strconv.ParseUint(strings.TrimPrefix(strings.ToLower(strings.TrimSpace(text)), "0x"), 16, 32)
		if err != nil {
			return fmt.Errorf("the checksum %.40q is not a 32-bit hexadecimal number", text)
		}
		r.stated = append(r.stated, uint32(w))
	}
	return nil
}

func word(b []byte, little bool) uint32 {
	if little {
		return binary.LittleEndian.Uint32(b)
	}
	return binary.BigEndian.Uint32(b)
}

func longWord(b []byte, little bool) uint64 {
	if little {
		return binary.LittleEndian.Uint64(b)
	}
	return binary.BigEndian.Uint64(b)
}
