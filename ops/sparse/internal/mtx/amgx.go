package mtx

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/gopherlab/gopherlab/internal/kernels/buildcsr"
	"github.com/gopherlab/gopherlab/internal/scalar"
)

// parseAmgX takes note of a comment such as "%%AMGX rhs", with which NVIDIA's
// AmgX extends the format, and refuses the options that change what entries mean.
func (h *header) parseAmgX(comment string) error {
	words := strings.Fields(strings.ToLower(comment))
	if len(words) == 0 || words[0] != "%%amgx" && words[0] != "%%nvamg" {
		return nil
	}
	for _, word := range words[1:] {
		switch word {
		case "rhs", "solution":
			h.appended = append(h.appended, word)
			slices.Sort(h.appended) // the right side comes first
		case "sorted", "1":
		default:
			return fmt.Errorf("AmgX's option %.40q is not read; write single entries that count from 1, with the diagonal among them", word)
		}
	}
	return nil
}

// readSystem is readBody, but also returns the first of the vectors that follow the entries.
func readSystem[T scalar.Type](h *header, r *bufio.Reader) (parts []buildcsr.Triplets[T], first []T, err error) {
	if len(h.appended) == 0 {
		parts, err = readBody[T](h, r)
		return parts, nil, err
	}
	entries := &firstEntries{r: r, left: h.entries, line: h.sizeLine}
	if parts, err = readBody[T](h, bufio.NewReaderSize(entries, blockSize)); err != nil {
		return nil, nil, err
	}
	var lines []block
	rest := bufio.NewScanner(r)
	for line := entries.line + 1; rest.Scan(); line++ {
		switch len(fieldsOf(rest.Bytes())) {
		case 0:
		case 1, 2:
			lines = append(lines, block{text: append(slices.Clone(rest.Bytes()), '\n'), firstLine: line, lines: 1})
		default:
			return nil, nil, atLine(line, fmt.Errorf("after the %d entries declared, AmgX's %s must follow", h.entries,
				h.appended[0]))
		}
	}
	if err := rest.Err(); err != nil {
		return nil, nil, readError(err)
	}
	first, err = firstVector[T](h, lines)
	return parts, first, err
}

// firstVector parses the first of the appended vectors, each of which may start with a line for its length.
func firstVector[T scalar.Type](h *header, lines []block) (values []T, err error) {
	switch len(lines) {
	case len(h.appended) * h.rows:
	case len(h.appended) * (h.rows + 1):
		if length, _ := wholeNumber(string(fieldsOf(lines[0].text)[0])); length != int64(h.rows) {
			return nil, atLine(lines[0].firstLine,
				fmt.Errorf("AmgX's %s must have the length %d", h.appended[0], h.rows))
		}
		lines = lines[1:]
	default:
		return nil, fmt.Errorf("%d lines follow the matrix, but AmgX's %s must have %d values",
			len(lines), strings.Join(h.appended, " and "), h.rows)
	}
	for _, line := range lines[:h.rows] {
		part, err := parseBlock[T](&header{dense: true, values: max(h.values, 1)}, line)
		if err != nil {
			return nil, err
		}
		values = append(values, part.Val...)
	}
	return values, nil
}

func fieldsOf(line []byte) [][]byte {
	line, _, _ = bytes.Cut(line, []byte("%"))
	return bytes.Fields(line)
}

// firstEntries reads whole lines, and ends after so many that hold an entry.
type firstEntries struct {
	r       *bufio.Reader
	left    int64
	line    int // the last one read
	pending []byte
}

func (f *firstEntries) Read(p []byte) (n int, err error) {
	if len(f.pending) == 0 {
		if f.left == 0 {
			return 0, io.EOF
		}
		f.pending, err = f.r.ReadSlice('\n')
		if len(f.pending) == 0 || err != nil && err != io.EOF {
			return 0, err
		}
		f.line++
		if len(fieldsOf(f.pending)) > 0 {
			f.left--
		}
	}
	n = copy(p, f.pending)
	f.pending = f.pending[n:]
	return n, nil
}
