package table

import (
	"bytes"
	"cmp"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/gopherlab/gopherlab/internal/observe"
	"github.com/gopherlab/gopherlab/internal/parallel"
)

// blockBytes is about how much of a file one core reads at a time.
const blockBytes = 1 << 18

// A block is some whole rows of a file.
type block struct {
	text    []byte
	line    int // how many come before it
	rows    int
	columns []cells
	err     error
}

// cells is a column, or its part in a block, while it is read. It has no texts as long as its numbers say all.
type cells struct {
	column
	marks
	odd   bool // a cell is no plain number
	label bool // a number loses digits
}

func readBlocks(text []byte, l layout) ([]*block, error) {
	var blocks []*block
	line, size := bytes.Count(text[:l.start], []byte("\n")), max(blockBytes, 1000*len(l.names))
	for rest := text[l.start:]; len(rest) > 0; {
		end := min(size, len(rest))
		for quotes := bytes.Count(rest[:end], []byte(`"`)); end < len(rest) && (rest[end-1] != '\n' || quotes%2 == 1); end++ {
			if rest[end] == '"' {
				quotes++
			}
		}
		blocks = append(blocks, &block{text: rest[:end], line: line, columns: make([]cells, len(l.names))})
		line, rest = line+bytes.Count(rest[:end], []byte("\n")), rest[end:]
	}
	for batch := range slices.Chunk(blocks, 256) {
		observe.Poll()
		parallel.For(len(batch), 1, func(i, _ int) { batch[i].read(l) })
		for _, b := range batch {
			if b.err != nil {
				return nil, b.err
			}
		}
	}
	return blocks, nil
}

// eachRow gives do the cells of the rows that are not blank.
func (b *block) eachRow(l layout, do func(row []string)) error {
	r := newReader(b.text, l.separator)
	r.ReuseRecord = true
	for {
		row, err := r.Read()
		if err == io.EOF {
			return nil
		}
		if bad, ok := errors.AsType[*csv.ParseError](err); ok {
			return fmt.Errorf("line %d: %w; a cell with a quote must be in quotes, with its own doubled", b.line+bad.StartLine,
				bad.Err)
		} else if err != nil {
			return err
		}
		switch used := trim(row); {
		case used == 0:
		case used <= len(l.names) && len(row) >= len(l.names):
			do(row[:len(l.names)])
		case !strings.HasPrefix(row[0], "#"):
			line, _ := r.FieldPos(0)
			return fmt.Errorf("line %d has %d cells, but the table has %d columns, with %q between them",
				b.line+line, max(used, min(len(row), len(l.names))), len(l.names), l.separator)
		}
	}
}

// read takes each column for plain numbers until it sees otherwise.
func (b *block) read(l layout) {
	expected := min(bytes.Count(b.text, []byte("\n")), len(b.text)/len(l.names)) + 1
	words := map[string]string{} // a cell would keep its whole line in memory, and labels repeat
	b.err = b.eachRow(l, func(row []string) {
		for k, text := range row {
			c := &b.columns[k]
			if !c.odd {
				c.take(text, expected)
			}
			if c.odd && len(c.texts) == b.rows { // which saves a second reading if it is odd from the start
				word, ok := words[text]
				if !ok && len(words) < 1000 {
					word = strings.Clone(text)
					words[word] = word
				}
				c.texts = append(slices.Grow(c.texts, max(0, expected-b.rows)), cmp.Or(word, text))
			}
		}
		b.rows++
	})
}

func (c *cells) take(text string, expected int) {
	x, ok := parsePlain(text)
	if !ok {
		c.odd, c.floats = true, nil
		return
	}
	if c.floats == nil {
		c.floats = make([]float64, 0, expected)
	}
	c.floats, c.label = append(c.floats, x), c.label || losesDigits(text)
	if c.point == "" && strings.IndexByte(text, '.') >= 0 {
		if couldBeThousands(text) {
			c.either = text
		} else {
			c.point = text
		}
	}
}

// summarize joins the parts of column k, but not yet their texts.
func summarize(blocks []*block, k int) *cells {
	all, parts := &cells{}, make([][]float64, len(blocks))
	for i, b := range blocks {
		c := &b.columns[k]
		all.odd, all.label = all.odd || c.odd, all.label || c.label
		all.point, all.either = cmp.Or(all.point, c.point), cmp.Or(all.either, c.either)
		parts[i], c.floats = c.floats, nil
	}
	if !all.odd {
		all.floats = join(parts)
	}
	return all
}

// fetchTexts gives the wanted columns their texts, and reads again the blocks that have not kept them.
func fetchTexts(blocks []*block, l layout, found []*cells, wanted func(c *cells) bool) {
	var chosen []int
	for k, c := range found {
		if c.texts == nil && wanted(c) {
			chosen = append(chosen, k)
		}
	}
	parallel.For(len(blocks), 1, func(i, _ int) {
		b := blocks[i]
		lacking := slices.DeleteFunc(slices.Clone(chosen), func(k int) bool { return len(b.columns[k].texts) == b.rows })
		if len(lacking) > 0 {
			_ = b.eachRow(l, func(row []string) { // which has succeeded before
				for _, k := range lacking {
					b.columns[k].texts = append(b.columns[k].texts, row[k])
				}
			})
		}
	})
	for _, k := range chosen {
		found[k].texts = join(each(len(blocks), func(i int) []string { return blocks[i].columns[k].texts }))
	}
}

// join is slices.Concat, but never nil, which in a column would mean that it has none of these.
func join[T any](parts [][]T) []T {
	if all := slices.Concat(parts...); all != nil {
		return all
	}
	return []T{}
}
