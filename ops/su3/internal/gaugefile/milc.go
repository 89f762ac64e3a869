package gaugefile

import (
	"errors"
	"fmt"
	"io"
)

const (
	milcMagic      = 20103
	milcHeaderSize = 96
)

// openMILC reads the header: the magic number, four extents, a date of 64
// bytes, the order of the sites and two checksums.
func openMILC(file *io.SectionReader, start []byte, little bool) (*Reader, error) {
	if len(start) < milcHeaderSize {
		return nil, errors.New("the MILC header is truncated")
	}
	if order := word(start[84:], little); order != 0 {
		return nil, fmt.Errorf("the MILC file has site order %d; only the natural order, 0, can be read", order)
	}
	r := &Reader{
		Header: Header{Bits: 32},
		rows:   3,
		little: little,
		sum:    &milcSum{little: little},
		stated: []uint32{word(start[88:], little), word(start[92:], little)},
	}
	for mu := range 4 {
		r.Dims = append(r.Dims, int(int32(word(start[4+4*mu:], little))))
	}
	return r, r.locate(file, milcHeaderSize, file.Size()-milcHeaderSize)
}
