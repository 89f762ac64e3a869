package table

import (
	"bufio"
	"bytes"
	"cmp"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
	"gonum.org/v1/gonum/floats"

	"github.com/gopherlab/gopherlab/internal/parallel"
	"github.com/gopherlab/gopherlab/internal/spreadsheet"
	"github.com/gopherlab/gopherlab/ops/internal/input"
)

const (
	mostBytes   = 4 << 30
	mostColumns = 100_000
)

// A Format says what a file leaves open. Its zero fields are found from the file.
type Format struct {
	Separator rune // between cells: ',', ';', '\t', '|', or ' ' for any run of spaces
	Decimal   rune // '.' or ','
}

// ReadCSV reads a table as a sweep writes it or a spreadsheet saves it. It finds the separator and the
// decimal mark, and passes over a title, a row of units, a last row of totals, and empty rows.
// A number that could be read in two ways is an error.
func ReadCSV(path string) (*Table, error) { return Format{}.ReadCSV(path) }

// ReadCSV is the function [ReadCSV] for a file of this format.
func (f Format) ReadCSV(path string) (*Table, error) {
	if f.Decimal != 0 && f.Decimal != '.' && f.Decimal != ',' {
		panic(fmt.Sprintf("table.Format: the decimal mark is %q, but must be '.' or ','", f.Decimal))
	}
	file, size, err := input.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	var t *Table
	text, err := readText(file, size)
	if err == nil {
		t, err = f.parse(text)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return t, nil
}

func readText(r io.Reader, size int64) ([]byte, error) {
	var contents bytes.Buffer
	if size <= mostBytes {
		contents.Grow(int(size) + bytes.MinRead)
		decoded := transform.NewReader(bufio.NewReaderSize(r, 1<<18), unicode.BOMOverride(transform.Nop))
		if _, err := contents.ReadFrom(io.LimitReader(decoded, mostBytes+1)); err != nil {
			return nil, err
		}
	}
	if max(size, int64(contents.Len())) > mostBytes {
		return nil, fmt.Errorf("the file is larger than %d GiB", mostBytes>>30)
	}
	text := contents.Bytes()
	if bytes.IndexByte(text, '\n') < 0 { // the lines of a Mac's spreadsheet
		text = bytes.ReplaceAll(text, []byte("\r"), []byte("\n"))
	}
	isText := func(b []byte) bool { return utf8.Valid(b) && bytes.IndexByte(b, 0) < 0 }
	if !isText(text) {
		line := 1 + slices.IndexFunc(bytes.Split(text, []byte("\n")), func(line []byte) bool { return !isText(line) })
		return nil, fmt.Errorf(`line %d is not text in UTF-8; save the file as "CSV UTF-8"`, line)
	}
	return text, nil
}

func (f Format) parse(text []byte) (*Table, error) {
	l, err := findLayout(text, f.Separator)
	if err != nil {
		return nil, err
	}
	if len(l.names) > mostColumns {
		return nil, fmt.Errorf("the file has %d columns, and the limit is %d", len(l.names), mostColumns)
	}
	blocks, err := readBlocks(text, l)
	if err != nil {
		return nil, err
	}
	t := &Table{}
	for _, b := range blocks {
		t.rows += b.rows
	}
	found := parallel.Partials(len(l.names), 1, func(k, _ int) *cells { return summarize(blocks, k) })
	if err := f.interpret(l, blocks, found); err != nil {
		return nil, err
	}
	taken := map[string]bool{}
	for _, name := range l.names {
		taken[name] = true
	}
	for k, c := range found {
		c.name = l.names[k]
		if c.name == "" && c.texts == nil && !slices.ContainsFunc(c.floats, func(x float64) bool { return !math.IsNaN(x) }) {
			continue // an empty column beside the table
		}
		for extra := letters(k); c.name == ""; extra += "'" {
			if !taken[extra] {
				c.name = extra
			}
		}
		t.columns = append(t.columns, &c.column)
	}
	if t.endsInTotals() {
		return t.Filter(func(r Row) bool { return r.index < t.rows-1 }), nil
	}
	return t, nil
}

// endsInTotals reports whether the last row is called a total and holds the sums of those above.
func (t *Table) endsInTotals() bool {
	last, named, sums := t.rows-1, false, 0
	for _, c := range t.columns {
		if last > 1 && c.floats == nil {
			named = named || slices.Contains([]string{"total", "sum"}, strings.ToLower(strings.TrimSuffix(c.texts[last], ":")))
		}
	}
	for _, c := range t.columns {
		if !named || c.floats == nil || math.IsNaN(c.floats[last]) {
			continue
		}
		known := slices.DeleteFunc(slices.Clone(c.floats[:last]), math.IsNaN)
		if math.Abs(floats.Sum(known)-c.floats[last]) > 1e-4*floats.Norm(known, 1) {
			return false
		}
		sums++
	}
	return sums > 0
}

// interpret settles the columns that are not plainly numbers.
func (f Format) interpret(l layout, blocks []*block, found []*cells) error {
	// A sweep writes plain numbers only, and a parameter of its own may be a list such as "100,200".
	isSweep := l.separator == ',' && slices.Contains(l.names, "status") && slices.Contains(l.names, "notebook")
	var file marks
	fetchTexts(blocks, l, found, func(c *cells) bool { return c.odd || c.label })
	eachColumn(found, func(c *cells) {
		if c.odd {
			c.marks = marksOf(c.texts)
		}
	})
	for _, c := range found {
		file.point, file.comma = cmp.Or(file.point, c.point), cmp.Or(file.comma, c.comma)
	}
	for k, c := range found {
		decimal, err := c.choose(file, l.separator)
		switch {
		case isSweep:
			decimal = 0
		case f.Decimal != 0:
			decimal = byte(f.Decimal)
		case err != nil:
			return fmt.Errorf("column %q %w", cmp.Or(l.names[k], letters(k)), err)
		case c.word != "" && file.comma != "" && file.point == "":
			decimal = ','
		}
		c.decimal = decimal
		c.odd = c.odd || decimal == ',' && c.either+c.point != ""
	}
	fetchTexts(blocks, l, found, func(c *cells) bool { return c.odd })
	eachColumn(found, (*cells).convert)
	return nil
}

func eachColumn(found []*cells, do func(c *cells)) {
	parallel.For(len(found), 1, func(k, _ int) { do(found[k]) })
}

// convert turns the texts of an odd column into numbers, if all of them are.
func (c *cells) convert() {
	if !c.odd {
		return
	}
	c.floats = nil
	for _, text := range c.texts {
		x, ok := parseNumber(text, c.decimal)
		if !ok {
			c.floats = booleans(c.texts)
			for i, text := range c.texts {
				if strings.HasPrefix(text, "'") {
					c.texts[i] = spreadsheet.Plain(text)
				}
			}
			return
		}
		c.floats = append(c.floats, x)
	}
	// A column that has only words such as "none" is text.
	if !c.label && slices.ContainsFunc(c.floats, func(x float64) bool { return !math.IsNaN(x) }) {
		c.texts = nil
	}
}
