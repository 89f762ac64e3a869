package mtx

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/gopherlab/gopherlab/internal/kernels/buildcsr"
	"github.com/gopherlab/gopherlab/internal/observe"
)

// A Symmetry says how the entries that a file leaves out follow from those it holds.
type Symmetry int

// The symmetries of the format.
const (
	General Symmetry = iota
	Symmetric
	SkewSymmetric
	Hermitian
)

var symmetryNames = []string{"general", "symmetric", "skew-symmetric", "hermitian"}

// top returns the first row of a column that a file with this symmetry holds.
func (s Symmetry) top(col int) int {
	switch s {
	case General:
		return 0
	case SkewSymmetric:
		return col + 1
	}
	return col
}

// valueFields is the count of numbers that make one value of each field type.
var valueFields = map[string]int{"pattern": 0, "real": 1, "double": 1, "integer": 1, "unsigned-integer": 1, "complex": 2}

// header is what the banner and the size line declare.
type header struct {
	vector     bool // sizes and entries have no column
	dense      bool // the array format: entries have no indices
	values     int  // numbers in a value
	symmetry   Symmetry
	rows, cols int
	entries    int64
	bannerLine int
	sizeLine   int
	appended   []string // the names of the vectors that AmgX puts after the entries
}

// indices is the count of indices in an entry.
func (h *header) indices() int {
	switch {
	case h.dense:
		return 0
	case h.vector:
		return 1
	}
	return 2
}

// readHeader consumes r up to and including the size line.
func readHeader(r *bufio.Reader) (*header, error) {
	h := new(header)
	for line := 1; ; line++ {
		observe.Poll()
		raw, err := r.ReadSlice('\n')
		if err != nil && err != io.EOF {
			return nil, atLine(line, readError(err))
		}
		switch text := strings.TrimSpace(string(raw)); {
		case h.bannerLine == 0 && text != "":
			h.bannerLine = line
			if err := h.parseBanner(text); err != nil {
				return nil, atLine(line, err)
			}
		case text != "" && text[0] != '%':
			h.sizeLine = line
			return h, atLine(line, h.parseSizes(text))
		default:
			if err := h.parseAmgX(text); err != nil {
				return nil, atLine(line, err)
			}
		}
		if err == io.EOF {
			return nil, atLine(line, errors.New("the file ends before the line that gives its sizes"))
		}
	}
}

func (h *header) parseBanner(text string) error {
	words := strings.Fields(strings.ToLower(strings.TrimLeft(text, "%")))
	if len(words) < 5 || words[0] != "matrixmarket" {
		return fmt.Errorf("%.60q is not a Matrix Market banner such as \"%%%%MatrixMarket matrix coordinate real general\"", text)
	}
	object, format, field, symmetry := words[1], words[2], words[3], words[4]
	h.vector, h.dense = object == "vector", format == "array"
	values, known := valueFields[field]
	h.values, h.symmetry = values, Symmetry(slices.Index(symmetryNames, symmetry))
	switch {
	case !h.vector && object != "matrix":
		return fmt.Errorf("the object is %.40q; want matrix or vector", object)
	case !h.dense && format != "coordinate":
		return fmt.Errorf("the format is %.40q; want coordinate or array", format)
	case !known:
		return fmt.Errorf("the field is %.40q; want real, integer, complex or pattern", field)
	case h.symmetry < 0:
		return fmt.Errorf("the symmetry is %.40q; want one of %s", symmetry, strings.Join(symmetryNames, ", "))
	case h.dense && values == 0:
		return errors.New("a pattern needs the coordinate format")
	}
	return nil
}

func (h *header) parseSizes(text string) error {
	names := []string{"rows", "columns", "entries"}
	if h.dense {
		names = names[:2]
	}
	if h.vector {
		names = slices.Delete(names, 1, 2)
	}
	text, _, _ = strings.Cut(text, "%")
	fields := strings.Fields(text)
	if len(fields) != len(names) {
		return fmt.Errorf("want the counts of %s, separated by spaces; found %.60q", strings.Join(names, ", "), text)
	}
	size := map[string]int64{"columns": 1}
	for k, name := range names {
		n, err := wholeNumber(fields[k])
		if err != nil {
			return err
		}
		if n < 0 {
			return fmt.Errorf("the count of %s is negative: %d", name, n)
		}
		size[name] = n
	}
	rows, cols := size["rows"], size["columns"]
	if err := buildcsr.CheckDims(rows, cols); err != nil {
		return err
	}
	if h.symmetry != General && rows != cols {
		return fmt.Errorf("a %s matrix must be square, not %d×%d", symmetryNames[h.symmetry], rows, cols)
	}
	h.rows, h.cols = int(rows), int(cols)
	switch {
	case !h.dense:
		h.entries = size["entries"]
	case h.symmetry == General:
		h.entries = rows * cols
	case h.symmetry == SkewSymmetric:
		h.entries = rows * (rows - 1) / 2
	default:
		h.entries = rows * (rows + 1) / 2
	}
	return buildcsr.CheckClaim(rows, cols, h.entries)
}

// atLine adds a line number to an error, and keeps nil.
func atLine(line int, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("line %d: %w", line, err)
}

// readError words the failure of an underlying reader.
func readError(err error) error {
	switch {
	case errors.Is(err, bufio.ErrBufferFull):
		return fmt.Errorf("the line is longer than %d bytes", blockSize)
	case errors.Is(err, io.ErrUnexpectedEOF):
		return fmt.Errorf("the file is truncated: %w", err)
	}
	return err
}
