package table

import (
	"bytes"
	"encoding/csv"
	"io"
	"runtime"
	"strings"

	"github.com/gopherlab/gopherlab/internal/observe"
	"github.com/gopherlab/gopherlab/internal/parallel"
	"github.com/gopherlab/gopherlab/internal/safefile"
	"github.com/gopherlab/gopherlab/internal/spreadsheet"
)

// WriteCSV writes the table with commas and decimal points, and all digits of each number. Text that
// a spreadsheet would take for a formula gets a leading ', which [ReadCSV] removes. The file is
// replaced only once all of it has been written.
func (t *Table) WriteCSV(path string) error {
	return safefile.Stream(path, 0o666, func(w io.Writer) error {
		header := each(len(t.columns), func(k int) string { return spreadsheet.Inert(t.columns[k].name) })
		if err := csv.NewWriter(w).WriteAll([][]string{header}); err != nil {
			return err
		}
		grain := 1 + 1<<15/(len(t.columns)+1)
		for start, batch := 0, 4*grain*runtime.GOMAXPROCS(0); start < t.rows; start += batch {
			observe.Poll()
			encode := func(lo, hi int) []byte { return t.encode(start+lo, start+hi) }
			for _, text := range parallel.Partials(min(batch, t.rows-start), grain, encode) {
				if _, err := w.Write(text); err != nil {
					return err
				}
			}
		}
		return nil
	})
}

// encode returns the rows [lo, hi) as CSV.
func (t *Table) encode(lo, hi int) []byte {
	var text bytes.Buffer
	var number []byte
	w, record := csv.NewWriter(&text), make([]string, len(t.columns))
	for i := lo; i < hi; i++ {
		blank := true
		for k, c := range t.columns {
			if c.texts != nil {
				record[k] = spreadsheet.Inert(c.texts[i])
			} else {
				number = appendNumber(number[:0], c.floats[i])
				record[k] = string(number)
			}
			blank = blank && strings.TrimSpace(record[k]) == ""
		}
		if blank && len(record) > 0 { // a reader would pass over the row
			record[0] = "NaN"
		}
		_ = w.Write(record) // into memory
	}
	w.Flush()
	return text.Bytes()
}
