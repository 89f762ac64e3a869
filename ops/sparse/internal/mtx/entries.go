package mtx

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"strings"

	"github.com/gopherlab/gopherlab/internal/kernels/buildcsr"
	"github.com/gopherlab/gopherlab/internal/scalar"
	"github.com/gopherlab/gopherlab/ops/internal/narrow"
)

var (
	blank     = [256]bool{' ': true, '\t': true, '\r': true}
	endsField = [256]bool{' ': true, '\t': true, '\r': true, '\n': true}
)

// An entry is one line of data. Its indices count from 1; those that the format leaves out are 1.
type entry struct {
	index [2]int64
	value [2]float64
}

// A lineParser converts the lines that follow a header.
type lineParser struct {
	*header
	powers *powerTable
}

// plain reads the entry at b[i:] if it is spelled in the usual way, and
// returns the start of the next line.
func (p lineParser) plain(e *entry, b []byte, i int) (next int, ok bool) {
	for k := range p.indices() {
		for blank[b[i]] {
			i++
		}
		m, end := digits(b, i, 0)
		if uint(end-i-1) > 14 || !endsField[b[end]] {
			return 0, false
		}
		e.index[k], i = int64(m), end
	}
	for k := range p.values {
		for blank[b[i]] {
			i++
		}
		if e.value[k], i, ok = p.powers.plainNumber(b, i); !ok {
			return 0, false
		}
	}
	for blank[b[i]] {
		i++
	}
	return i + 1, b[i] == '\n'
}

// general reads any line, and reports whether it holds an entry.
func (p lineParser) general(e *entry, line []byte) (found bool, err error) {
	line, _, _ = bytes.Cut(line, []byte("%"))
	fields := strings.Fields(string(line))
	if len(fields) == 0 {
		return false, nil
	}
	indices := p.indices()
	if p.values == 0 && len(fields) == indices+1 {
		// Weights that a pattern's writer has left in are not part of it.
		if _, err := anyNumber(fields[indices]); err != nil {
			return false, err
		}
		fields = fields[:indices]
	}
	if want := indices + p.values; len(fields) != want {
		return false, fmt.Errorf("the banner calls for %d numbers a line, separated by spaces; found %.60q", want,
			bytes.TrimSpace(line))
	}
	for k, field := range fields {
		if k < indices {
			e.index[k], err = wholeNumber(field)
		} else {
			e.value[k-indices], err = anyNumber(field)
		}
		if err != nil {
			return false, err
		}
	}
	return true, nil
}

// check finds an entry that contradicts the header or overflows the scalar type.
func (p lineParser) check(e *entry, largest float64) error {
	i, j := e.index[0], e.index[1]
	switch {
	case p.dense:
	case i < 1 || i > int64(p.rows):
		return fmt.Errorf("row %d is out of range: rows run from 1 to %d", i, p.rows)
	case j < 1 || j > int64(p.cols):
		return fmt.Errorf("column %d is out of range: columns run from 1 to %d", j, p.cols)
	case p.symmetry == SkewSymmetric && i == j && e.value != [2]float64{}:
		return errors.New("a skew-symmetric matrix has only zeros on its diagonal")
	}
	for _, v := range &e.value {
		if math.Abs(v) > largest && !math.IsInf(v, 0) {
			return fmt.Errorf("%g is too large for single precision", v)
		}
	}
	return nil
}

// parseBlock converts whole lines. The entries of an array get no indices.
func parseBlock[T scalar.Type](h *header, b block) (buildcsr.Triplets[T], error) {
	p := lineParser{h, powersOfTen()}
	// Each field takes two bytes or more, so blank lines cannot inflate the room.
	room := min(b.lines, len(b.text)/(2*(h.indices()+h.values)))
	t := buildcsr.Triplets[T]{Val: make([]T, 0, room)}
	if !h.dense {
		t.Row, t.Col = make([]int32, 0, room), make([]int32, 0, room)
	}
	largest := narrow.Largest[T]()
	e := entry{index: [2]int64{1, 1}, value: [2]float64{1, 0}}
	for i, line := 0, b.firstLine; i < len(b.text); line++ {
		next, found := p.plain(&e, b.text, i)
		var err error
		if !found {
			next = i + bytes.IndexByte(b.text[i:], '\n') + 1
			found, err = p.general(&e, b.text[i:next])
		}
		if found {
			err = p.check(&e, largest)
		}
		if err != nil {
			return t, atLine(line, err)
		}
		if i = next; !found {
			continue
		}
		t.Val = append(t.Val, scalar.Narrow[T](complex(e.value[0], e.value[1])))
		if !h.dense {
			t.Row, t.Col = append(t.Row, int32(e.index[0]-1)), append(t.Col, int32(e.index[1]-1))
		}
	}
	return t, nil
}
