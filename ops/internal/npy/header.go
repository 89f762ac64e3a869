// Package npy reads and writes the files of numpy.save.
package npy

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
)

// Magic starts a .npy file.
const Magic = "\x93NUMPY"

// MostDimensions is the length of the longest shape, as in NumPy.
const MostDimensions = 64

// A header says how the data of a file is laid out.
type header struct {
	dtype         string  // kind and bytes, such as "f8"
	fields        []field // if the entries are records
	shape         []int
	size, entries int  // the bytes of an entry, and how many there are
	bigEndian     bool // in the file
	transposed    bool // the first index runs fastest, and that makes a difference
}

func truncated(cause error) error { return fmt.Errorf("the file is truncated or damaged: %w", cause) }

// readHeader reads the start of a file that holds no more than limit bytes.
func readHeader(r io.Reader, limit int64) (*header, error) {
	var start struct {
		Magic   [6]byte
		Version [2]byte
		Length  uint16
	}
	if binary.Read(r, binary.LittleEndian, &start) != nil || string(start.Magic[:]) != Magic {
		return nil, errors.New("not a NumPy array, as numpy.save writes one")
	}
	if start.Version[0] < 1 || start.Version[0] > 3 {
		return nil, fmt.Errorf("version %d of NumPy's format is not supported", start.Version[0])
	}
	skipped := 0
	if start.Version[0] > 1 { // the length has two more bytes, which only a header past our limit needs
		skipped = 2
	}
	text := make([]byte, skipped+int(start.Length))
	if _, err := io.ReadFull(r, text); err != nil {
		return nil, truncated(err)
	}
	dictionary, _ := parseLiteral(string(text[skipped:])).(map[string]any)
	extents, hasShape := dictionary["shape"].([]any)
	fortran, hasOrder := dictionary["fortran_order"].(bool)
	if dictionary["descr"] == nil || !hasShape || !hasOrder {
		return nil, errors.New("the file is damaged: its header lacks the type, the order or the shape")
	}
	h, err := parseType(dictionary["descr"])
	if err != nil {
		return nil, err
	}
	return &h, h.parseShape(extents, fortran, limit)
}

func (h *header) parseShape(extents []any, fortran bool, limit int64) error {
	for i, extent := range extents {
		n, ok := extent.(int64) // which is never negative: a minus sign is no part of a literal
		if !ok {
			return fmt.Errorf("the file is damaged: extent %d of its shape is not a count", i+1)
		}
		h.shape = append(h.shape, int(n))
	}
	if len(h.shape) > MostDimensions {
		return fmt.Errorf("the array has %d dimensions; the limit is %d", len(h.shape), MostDimensions)
	}
	if slices.Contains(h.shape, 0) {
		return nil
	}
	h.entries = 1
	for _, n := range h.shape {
		if int64(h.entries*h.size) > limit/int64(n) {
			return truncated(fmt.Errorf("it cannot hold an array of shape %v", h.shape))
		}
		h.transposed = h.transposed || fortran && n > 1 && h.entries > 1
		h.entries *= n
	}
	return nil
}

// writeHeader starts a little-endian file of version 1.0.
func writeHeader(w io.Writer, descr string, shape []int) error {
	const prefix, alignment = 10, 64 // bytes before the dictionary, and of the data
	dictionary := fmt.Sprintf("{'descr': %s, 'fortran_order': False, 'shape': (%s), }", descr, commas(shape))
	length := (prefix+len(dictionary)+alignment)/alignment*alignment - prefix
	if length > math.MaxUint16 || len(shape) > MostDimensions {
		return errors.New("the entries have too many fields or axes for a NumPy file")
	}
	start := binary.LittleEndian.AppendUint16([]byte(Magic+"\x01\x00"), uint16(length))
	_, err := w.Write(fmt.Appendf(start, "%-*s\n", length-1, dictionary))
	return err
}

func commas(shape []int) (text string) {
	for _, extent := range shape {
		text += strconv.Itoa(extent) + ","
	}
	return text
}
