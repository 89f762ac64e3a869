package check

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/gopherlab/gopherlab/internal/kernel/syntax"
	"github.com/gopherlab/gopherlab/internal/kernel/toolchain"
)

// A Position is a line of a cell.
type Position struct {
	Cell, Line int
	Source     string // the text of the line
	Offset     int    // in Source, or -1
}

// String names the cell and the line.
func (p Position) String() string { return fmt.Sprintf("cell %d, line %d", p.Cell, p.Line) }

// At returns the position of an offset in the cell's text.
func (o *Origin) At(offset int) Position {
	if o.StandsFor != "" {
		return Position{o.Count, 1, o.StandsFor, -1}
	}
	offset = min(max(offset, 0), len(o.Text))
	start := strings.LastIndexByte(o.Text[:offset], '\n') + 1
	source, _, _ := strings.Cut(o.Text[start:], "\n")
	return Position{o.Count, syntax.Line(o.Text, offset), source, offset - start}
}

// A Problem is one reason why a cell does not compile.
type Problem struct {
	Position
	Text string
	decl *Decl // where it was found, or nil for the statements
}

// Problems is the error of a cell that does not compile.
type Problems []Problem

// Error returns the first problem.
func (p Problems) Error() string { return fmt.Sprintf("%v: %s", p[0].Position, p[0].Text) }

var (
	generatedName = regexp.MustCompile(`\b_([\pL\pN_]*)` + Mark)
	initName      = regexp.MustCompile(initPrefix + `\d+`)
)

// Plain returns a message or a function's name without the traces of
// generated code.
func Plain(text string) string {
	return toolchain.Unmark(generatedName.ReplaceAllString(initName.ReplaceAllString(text, "init"), "${1}"+Mark))
}
