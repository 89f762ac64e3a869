package table

import (
	"fmt"
	"html"
	"math"
	"slices"
	"strconv"
	"strings"
	"text/tabwriter"
	"unicode"
)

// Beyond these, a table shows only its first and last rows and columns, and the start of a text.
const (
	shownRows    = 40
	shownColumns = 30
	shownLetters = 60
)

// shown returns the indices to show of n, with -1 for a gap.
func shown(n, most, atEachEnd int) []int {
	if n <= most {
		return each(n, func(i int) int { return i })
	}
	return append(append(each(atEachEnd, func(i int) int { return i }), -1),
		each(atEachEnd, func(i int) int { return n - atEachEnd + i })...)
}

// cells returns the header and the rows that are shown, and a line to put below them.
func (t *Table) cells() (cells [][]string, footer string) {
	names, rows := t.Names(), shown(t.rows, shownRows, 5)
	cells = make([][]string, 1+len(rows))
	for _, k := range shown(len(names), shownColumns, 10) {
		name, cell := "…", func(int) string { return "…" }
		if k >= 0 {
			name, cell = names[k], t.formatter(names[k])
		}
		cells[0] = append(cells[0], brief(name))
		for r, i := range rows {
			text := "…"
			if i >= 0 {
				text = brief(cell(i))
			}
			cells[1+r] = append(cells[1+r], text)
		}
	}
	if t.rows > shownRows || len(names) > shownColumns || t.rows == 0 {
		footer = fmt.Sprintf("%d rows, %d columns", t.rows, len(names))
	}
	return cells, footer
}

func (t *Table) formatter(name string) func(i int) string {
	c := t.column(name)
	hasWords := slices.ContainsFunc(t.Select(name).columns, func(field *column) bool { return field.floats == nil })
	return func(i int) string {
		switch {
		case hasWords && t.isEstimate(name):
			return c.text(i) + " ± " + t.lookup(name+".Err").text(i)
		case c.texts != nil || math.IsNaN(c.floats[i]):
			return c.text(i)
		case t.isEstimate(name):
			return t.Row(i).Estimate(name).String()
		case c.floats[i] == math.Trunc(c.floats[i]) && math.Abs(c.floats[i]) < 1e15:
			return c.text(i)
		}
		return strconv.FormatFloat(c.floats[i], 'g', 8, 64)
	}
}

// brief returns the start of a text on one line, with nothing that a terminal would act on.
func brief(text string) string {
	if short := fmt.Sprintf("%.*s", shownLetters+20, text); short != text {
		text = fmt.Sprintf("%.*s…", shownLetters, text)
	}
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, text)
}

// String returns the table as aligned text: the first and last five rows, if it has over 40.
func (t *Table) String() string {
	if t == nil {
		return "no table"
	}
	var b strings.Builder
	w := tabwriter.NewWriter(&b, 0, 0, 2, ' ', tabwriter.AlignRight)
	cells, footer := t.cells()
	for _, row := range cells {
		fmt.Fprintln(w, strings.Join(row, "\t")+"\t")
	}
	_ = w.Flush() // into memory
	return strings.TrimSuffix(b.String()+footer, "\n")
}

// HTML is how a notebook shows the table.
func (t *Table) HTML() string {
	var b strings.Builder
	b.WriteString(`<table class="tex2jax_ignore mathjax_ignore">`) // or text between dollars would be typeset
	cells, footer := t.cells()
	for r, row := range cells {
		tag := "td"
		if r == 0 {
			tag = "th"
			b.WriteString("<thead>")
		}
		b.WriteString("<tr>")
		for _, text := range row {
			fmt.Fprintf(&b, "<%s>%s</%[1]s>", tag, html.EscapeString(text))
		}
		b.WriteString("</tr>")
		if r == 0 {
			b.WriteString("</thead><tbody>")
		}
	}
	b.WriteString("</tbody></table>")
	if footer != "" {
		b.WriteString("<p>" + footer + "</p>")
	}
	return b.String()
}
