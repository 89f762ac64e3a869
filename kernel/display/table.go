package display

import (
	"fmt"
	"html"
	"strings"
	"unicode/utf8"
)

// A table is a value that has been laid out in rows and columns.
type table struct {
	caption string
	header  []string // nil if the columns have no names
	rows    [][]string
	keyed   bool   // the first cell of a row names it
	left    []bool // for each column, whether it holds text rather than numbers
}

const (
	maxRows, fewRows       = 50, 8 // a longer table keeps a few at each end
	maxColumns, fewColumns = 32, 4
	maxWidth               = 120 // characters in a row of numbers
	maxCell                = 200 // and in a cell
)

func keptRows(n int) []int {
	if n > maxRows {
		return kept(n, fewRows)
	}
	return kept(n, n)
}

// cell makes a text fit for a cell.
func cell(text string) string {
	text = strings.NewReplacer("\n", `\n`, "\r", `\r`, "\t", `\t`).Replace(text)
	if runes := []rune(text); len(runes) > maxCell {
		return string(runes[:maxCell/2]) + " … " + string(runes[len(runes)-maxCell/4:])
	}
	return text
}

func (t table) lines() [][]string {
	if t.header == nil {
		return t.rows
	}
	return append([][]string{t.header}, t.rows...)
}

func (t table) widths() (widths []int, total int) {
	for _, row := range t.lines() {
		widths = append(widths, make([]int, max(0, len(row)-len(widths)))...)
		for j, text := range row {
			widths[j] = max(widths[j], utf8.RuneCountInString(text))
		}
	}
	for _, width := range widths {
		total += width + 2
	}
	return widths, total
}

func (t table) isLeft(column int) bool { return column < len(t.left) && t.left[column] }

func (t table) String() string {
	var lines []string
	if t.caption != "" {
		lines = append(lines, t.caption)
	}
	widths, _ := t.widths()
	for _, row := range t.lines() {
		padded := make([]string, len(row))
		for j, text := range row {
			padding := strings.Repeat(" ", widths[j]-utf8.RuneCountInString(text))
			if padded[j] = padding + text; t.isLeft(j) {
				padded[j] = text + padding
			}
		}
		lines = append(lines, strings.TrimRight(strings.Join(padded, "  "), " "))
	}
	return clip(strings.Join(lines, "\n"))
}

// HTML gives each row a line, so that a check of the notebook can point to it.
func (t table) HTML() string {
	var page strings.Builder
	write := func(row []string, header bool) {
		page.WriteString("<tr>")
		for j, text := range row {
			tag, side := "td", "right"
			if header || t.keyed && j == 0 {
				tag = "th"
			}
			if t.isLeft(j) {
				side = "left"
			}
			fmt.Fprintf(&page, `<%s style="text-align:%s">%s</%s>`, tag, side, html.EscapeString(text), tag)
		}
		page.WriteString("</tr>\n")
	}
	// These classes keep MathJax from reading dollar signs.
	page.WriteString(`<div class="tex2jax_ignore mathjax_ignore">` + html.EscapeString(t.caption))
	page.WriteString(`<table style="margin-left:0">` + "\n")
	if t.header != nil {
		page.WriteString("<thead>")
		write(t.header, true)
		page.WriteString("</thead>")
	}
	for _, row := range t.rows {
		write(row, false)
	}
	return page.String() + "</table></div>"
}
