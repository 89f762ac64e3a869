// Package table has tables of numbers and text with named columns, as sweeps write them and
// spreadsheets save them.
//
//	t, err := table.ReadCSV("scan.csv")
//	t = t.Where("L", 8).Sort("beta")
//	plots.ErrorBars(t.Floats("beta"), t.Floats("energy"), t.Errors("energy"))
//
// A table never changes: its methods return new tables, and copies of its columns. A missing number
// is NaN. The columns energy.Value and energy.Err, as a [stats.Estimate] gives them, can also be
// used as one column, energy. Asking for a column that is not there, or for numbers from text, panics.
package table

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/gopherlab/gopherlab/ops/stats"
)

// A Table is columns of one length.
type Table struct {
	columns []*column
	rows    int
}

// A column has numbers, texts, or both where the numbers would lose something, as of "007" or "true".
type column struct {
	name    string
	floats  []float64
	texts   []string
	decimal byte // the mark of any numbers among texts alone; 0 for numbers as Go writes them
}

// The fields of an estimate end the names of its columns.
var estimateFields = []string{".Value", ".Err", ".Tau", ".TauErr", ".Short"}

// Len returns the number of rows.
func (t *Table) Len() int { return t.rows }

// Names returns the names of the columns, with one for each estimate.
func (t *Table) Names() []string {
	related := map[string]*Table{} // the columns that may belong to each estimate, which saves long searches
	stem := func(c *column) (name, field string) {
		for _, field := range estimateFields {
			if at := len(c.name) - len(field); at >= 0 && strings.EqualFold(c.name[at:], field) {
				return c.name[:at], field
			}
		}
		return c.name, ""
	}
	for _, c := range t.columns {
		name, _ := stem(c)
		key := strings.ToLower(name)
		related[key] = cmp.Or(related[key], &Table{})
		related[key].columns = append(related[key].columns, c)
	}
	names := []string{}
	for _, c := range t.columns {
		switch name, field := stem(c); {
		case field == "" || !related[strings.ToLower(name)].isEstimate(name):
			names = append(names, c.name)
		case field == ".Value":
			names = append(names, name)
		}
	}
	return names
}

// lookup returns the column of that name, or else the only one that has it in other letter case, or nil.
func (t *Table) lookup(name string) (found *column) {
	for _, c := range t.columns {
		if c.name == name {
			return c
		}
	}
	alike := 0
	for _, c := range t.columns {
		if strings.EqualFold(c.name, name) {
			found, alike = c, alike+1
		}
	}
	if alike != 1 {
		return nil
	}
	return found
}

func (t *Table) has(name string) bool {
	return slices.ContainsFunc(t.columns, func(c *column) bool { return c.name == name })
}

func (t *Table) isEstimate(name string) bool {
	value, err := t.lookup(name+".Value"), t.lookup(name+".Err")
	return value != nil && err != nil && (value.floats != nil || err.floats != nil) && !t.has(name)
}

// column returns the one of that name, or the values of an estimate.
func (t *Table) column(name string) *column {
	if t == nil {
		panic("table: the table is nil; look at the error of the call that should have made it")
	}
	c := t.lookup(name)
	if (c == nil || c.name != name) && t.isEstimate(name) {
		c = t.lookup(name + ".Value")
	}
	if c == nil {
		panic(fmt.Sprintf("table: there is no column %q among %q", name, t.Names()))
	}
	return c
}

func (c *column) float(i int) float64 {
	if c.floats != nil {
		return c.floats[i]
	}
	x, ok := parseNumber(c.texts[i], c.decimal)
	if !ok {
		panic(fmt.Sprintf("table: column %q has %q in row %d, which is not a number", c.name, c.texts[i], i))
	}
	return x
}

func (c *column) text(i int) string {
	if c.texts != nil {
		return c.texts[i]
	}
	return string(appendNumber(nil, c.floats[i]))
}

// appendNumber writes all digits that x needs, whole numbers without an exponent, and nothing for NaN.
func appendNumber(text []byte, x float64) []byte {
	switch {
	case math.IsNaN(x):
		return text
	case x == math.Trunc(x) && math.Abs(x) < 1e15:
		return strconv.AppendFloat(text, x, 'f', -1, 64)
	}
	return strconv.AppendFloat(text, x, 'g', -1, 64)
}

func each[T any](n int, f func(i int) T) []T {
	values := make([]T, n)
	for i := range values {
		values[i] = f(i)
	}
	return values
}

// Floats returns the numbers of a column, or the values of its estimates.
func (t *Table) Floats(column string) []float64 {
	c := t.column(column)
	if c.floats != nil {
		return slices.Clone(c.floats)
	}
	return each(t.rows, c.float)
}

// Strings returns a column as text.
func (t *Table) Strings(column string) []string {
	c := t.column(column)
	return each(t.rows, c.text)
}

// Errors returns the errors of a column of estimates.
func (t *Table) Errors(column string) []float64 {
	_, errors := stats.Split(t.Estimates(column))
	return errors
}

// Estimates returns a column of estimates.
func (t *Table) Estimates(column string) []stats.Estimate {
	at := t.estimates(column)
	return each(t.rows, at)
}

func (t *Table) estimates(name string) func(i int) stats.Estimate {
	t.column(name) // which has the message for a wrong name
	if !t.isEstimate(name) {
		panic(fmt.Sprintf("table: column %q has no errors; estimates have the columns %[1]s.Value and %[1]s.Err", name))
	}
	columns := each(len(estimateFields), func(k int) *column { return t.lookup(name + estimateFields[k]) })
	return func(i int) stats.Estimate {
		var x [5]float64
		for k, c := range columns {
			if c != nil {
				x[k] = c.float(i)
			}
		}
		return stats.Estimate{Value: x[0], Err: x[1], Tau: x[2], TauErr: x[3], Short: x[4] == 1}
	}
}

// A Row is one row of a table.
type Row struct {
	table *Table
	index int
}

// Row returns row i, counted from 0.
func (t *Table) Row(i int) Row {
	if i < 0 || i >= t.rows {
		panic(fmt.Sprintf("table: row %d of %d", i, t.rows))
	}
	return Row{t, i}
}

// Float returns the number in a column.
func (r Row) Float(column string) float64 {
	// A filter comes here for every row. Most names differ in length or in their last letter, which takes no call.
	if last := len(column) - 1; last >= 0 && r.table != nil {
		for _, c := range r.table.columns {
			if len(c.name) == len(column) && c.name[last] == column[last] && c.floats != nil && c.name == column {
				return c.floats[r.index]
			}
		}
	}
	return r.table.column(column).float(r.index)
}

// Text returns what is in a column, as text.
func (r Row) Text(column string) string { return r.table.column(column).text(r.index) }

// Estimate returns the estimate in a column.
func (r Row) Estimate(column string) stats.Estimate { return r.table.estimates(column)(r.index) }

// List returns the numbers of a list such as [1, 2.5], which is how a sweep stores a slice or a vector.
func (r Row) List(column string) []float64 {
	text := r.Text(column)
	var entries []json.RawMessage
	ok := text == "" || json.Unmarshal([]byte(text), &entries) == nil
	list := make([]float64, len(entries))
	for i := 0; ok && i < len(list); i++ {
		list[i], ok = parseNumber(strings.Trim(string(entries[i]), `"`), 0) // NaN and infinities are strings
	}
	if !ok {
		panic(fmt.Sprintf("table: column %q has %.40q in row %d, which is not a list of numbers", column, text, r.index))
	}
	return list
}

// String shows the row as a table.
func (r Row) String() string { return r.table.pick([]int{r.index}).String() }
