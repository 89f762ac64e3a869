package meshfile

import (
	"encoding/binary"
	"math"
)

// An encoding says how a binary Gmsh file stores its numbers.
type encoding struct {
	order binary.ByteOrder
	size  int // the bytes of a count or tag in version 4.1
}

// startBinary moves to the start of the next line, from which numbers are read as bytes until raw is reset.
func (s *scanner) startBinary(e *encoding) {
	if s.raw = e; e == nil {
		return
	}
	for s.at < len(s.text) && (s.text[s.at] == ' ' || s.text[s.at] == '\r') {
		s.at++
	}
	if end := s.take(1, "a line end"); end[0] != '\n' {
		s.unexpected(end, "a line end")
	}
}

var zeros [8]byte

// take returns the next n bytes, at most 8, or zeros after an error.
func (s *scanner) take(n int, what string) []byte {
	s.step()
	if len(s.text)-s.at < n {
		s.unexpected(nil, what)
	}
	if !s.ok() {
		return zeros[:n]
	}
	s.at += n
	return s.text[s.at-n : s.at]
}

func (s *scanner) rawInteger(bytes int, what string) int {
	if bytes == 4 {
		return int(int32(s.raw.order.Uint32(s.take(4, what))))
	}
	return int(s.raw.order.Uint64(s.take(8, what)))
}

func (s *scanner) rawFloat(what string) float64 {
	return math.Float64frombits(s.raw.order.Uint64(s.take(8, what)))
}
