package syntax

import (
	"errors"
	"go/parser"
	"go/scanner"
	"go/token"
	"strings"
)

// The parser takes the parts of a cell with these around them.
const (
	DeclPrefix = "package main;"
	BodyPrefix = "package main;func _(){"
	BodySuffix = "\n}"
)

// Status says whether a console should run the cell as it is ("complete"), ask
// for another line with the given indent ("incomplete"), or give up ("invalid").
func (c *Cell) Status() (status, indent string) {
	status = "complete"
	parse := func(text, suffix string) {
		_, err := parser.ParseFile(token.NewFileSet(), "", text+suffix, parser.SkipObjectResolution)
		var list scanner.ErrorList
		if !errors.As(err, &list) || status == "invalid" {
			return
		}
		status = "invalid"
		first := list[0]
		atEnd := first.Pos.Offset >= len(strings.TrimSpace(text)) &&
			!strings.HasPrefix(first.Msg, "expected declaration")
		if atEnd || first.Msg == "raw string literal not terminated" || first.Msg == "comment not terminated" {
			status = "incomplete"
		}
	}
	for _, chunks := range [][]Chunk{c.Imports, c.Decls} {
		for _, chunk := range chunks {
			parse(DeclPrefix+chunk.Text, "\n")
		}
	}
	parse(BodyPrefix+c.Body, BodySuffix)
	if status == "incomplete" {
		indent = strings.Repeat("\t", len(c.Unclosed))
	}
	return status, indent
}
