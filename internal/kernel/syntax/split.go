// Package syntax takes a cell apart into commands, declarations and
// statements. Every part remembers its place in the cell.
package syntax

import (
	"go/parser"
	"go/scanner"
	"go/token"
	"regexp"
	"slices"
	"strings"
)

// A Cell is the text of a cell, sorted by kind.
type Cell struct {
	Text      string
	ID        string    // by which a front end knows it through all its edits, or ""
	Leading   []Command // the commands before any Go code
	Inline    []Command // those among the code, and those that time it
	Trailing  []Command // those after it
	Imports   []Chunk
	Decls     []Chunk // constants, types, functions and methods
	Body      string  // Text with all but its statements blanked
	StandsFor string  // the command from which Text has been generated, if any
	Unclosed  string  // the brackets that would close the cell
}

// A Chunk is one declaration.
type Chunk struct {
	Text   string
	Doc    string // the comment above it, as written
	Offset int
}

// A Command is a line that starts with %, ! or $. A shell command has the name
// "!", and a cell that asks about a name is one called "?" or "??". A command for the whole cell has a name that starts with "%%"; unless it
// times the cell, the lines below it are its Body.
type Command struct {
	Name, Args, Body string
	Offset           int
}

// Times reports whether the command times the Go code that follows it.
func (c Command) Times() bool {
	name := strings.TrimLeft(c.Name, "%")
	return name == "time" || name == "timeit"
}

// ActsOnProcess reports whether the command is one for package commands.
func (c Command) ActsOnProcess() bool {
	return slices.Contains([]string{"!", "%cd", "%env", "%device", "%%"}, c.Name)
}

// Line returns the number, from 1, of the line that holds an offset.
func Line(text string, offset int) int {
	return 1 + strings.Count(text[:min(max(offset, 0), len(text))], "\n")
}

// HasCode reports whether the cell holds anything to compile.
func (c *Cell) HasCode() bool {
	return len(c.Inline)+len(c.Imports)+len(c.Decls) > 0 || len(scan(c.Body, 0, nil)) > 0
}

// Split takes a cell apart. It accepts any text, and leaves it to the parser
// to find fault with the parts. defined says whether earlier cells have
// defined a name, which tells the expression !ok from a shell command.
func Split(text string, defined func(name string) bool) *Cell {
	s := splitter{cell: &Cell{Text: text}, body: []byte(text), defined: defined, seen: map[string]bool{}}
	if m := question.FindStringSubmatch(text); m != nil && (m[1] == "") != (m[3] == "") {
		s.cell.Leading = []Command{{Name: m[1] + m[3], Args: m[2]}}
		return s.cell
	}
	if strings.HasPrefix(text, "\ufeff") {
		s.blank(0, len("\ufeff"))
	}
	for at := 0; at < len(text); {
		at = s.untilCommand(at)
	}
	s.cell.Body = string(s.body)
	inline := s.cell.Inline
	for len(inline) > 0 && inline[len(inline)-1].Offset > s.lastCode && !inline[len(inline)-1].Times() {
		inline = inline[:len(inline)-1]
	}
	s.cell.Inline, s.cell.Trailing = inline, s.cell.Inline[len(inline):]
	return s.cell
}

// question matches a cell that asks for help, as in solve.CG? or ?solve.CG.
var question = regexp.MustCompile(`^\s*(\?{0,2})\s*([\pL_][\pL\pN_.]*)\s*(\?{0,2})\s*$`)

type splitter struct {
	cell     *Cell
	body     []byte
	defined  func(string) bool
	seen     map[string]bool // the identifiers so far
	lastCode int             // where the last statement or declaration so far starts
	started  bool            // Go code has been seen
}

type lexeme struct {
	tok   token.Token
	text  string
	at    int
	depth int // of brackets around it
}

var closers = map[token.Token]byte{token.LPAREN: ')', token.LBRACK: ']', token.LBRACE: '}'}

// scan returns the tokens of text from an offset on, up to the first at the
// start of a top-level statement for which stop is true.
func scan(text string, from int, stop func(lexeme) bool) []lexeme {
	var s scanner.Scanner
	file := token.NewFileSet().AddFile("", -1, len(text)-from)
	s.Init(file, []byte(text[from:]), nil, 0)
	var all []lexeme
	for depth, start := 0, true; ; {
		pos, tok, lit := s.Scan()
		if tok == token.RPAREN || tok == token.RBRACK || tok == token.RBRACE {
			depth = max(depth-1, 0)
		}
		l := lexeme{tok, lit, from + file.Offset(pos), depth}
		if tok == token.EOF || start && stop != nil && stop(l) {
			return all
		}
		all = append(all, l)
		if closers[tok] != 0 {
			depth++
		}
		start = tok == token.SEMICOLON && depth == 0
	}
}

// untilCommand sorts the text from an offset to the end of the next command,
// and returns where it stopped.
func (s *splitter) untilCommand(from int) int {
	text, command := s.cell.Text, -1
	tokens := scan(text, from, func(l lexeme) bool {
		if s.isCommand(l.at, text[from:l.at]) {
			command = l.at
		}
		return command >= 0
	})
	for start, i := 0, 0; i < len(tokens); i++ {
		if tokens[i].tok == token.IDENT {
			s.seen[tokens[i].text] = true
		}
		if tokens[i].tok == token.SEMICOLON && tokens[i].depth == 0 || i == len(tokens)-1 {
			s.sort(tokens[start : i+1])
			start = i + 1
		}
	}
	if command < 0 {
		s.cell.Unclosed = unclosed(tokens)
		return len(text)
	}
	return s.takeCommand(command)
}

func unclosed(tokens []lexeme) string {
	var open string
	for _, l := range tokens {
		open = open[max(len(open)-l.depth, 0):]
		if c := closers[l.tok]; c != 0 {
			open = string(c) + open
		}
	}
	return open
}

// isCommand reports whether the statement at an offset is a command. before is
// the code since the last command.
func (s *splitter) isCommand(at int, before string) bool {
	text := s.cell.Text
	if !strings.ContainsRune("%$!", rune(text[at])) {
		return false
	}
	if strings.TrimSpace(string(s.body[strings.LastIndexByte(text[:at], '\n')+1:at])) != "" {
		return false
	}
	line, _, _ := strings.Cut(text[at:], "\n")
	if _, err := parser.ParseExpr(line); err != nil {
		return true
	}
	tokens := scan(line, 0, nil)
	operand := tokens[1]
	if operand.tok != token.IDENT || strings.Contains(line, "(") {
		return false
	}
	known := s.seen[operand.text] || s.defined(operand.text)
	for _, l := range scan(before, 0, nil) {
		known = known || l.tok == token.IDENT && l.text == operand.text
	}
	return !known
}

// takeCommand records the command at an offset and returns its end.
func (s *splitter) takeCommand(at int) int {
	text := s.cell.Text
	line := logicalLine(text[at:])
	c := Command{Name: "!", Args: strings.TrimSpace(strings.ReplaceAll(line[1:], "\r\n", "\n")), Offset: at}
	end := at + len(line)
	if line[0] == '%' {
		c.Name = strings.Fields(line)[0]
		c.Args = strings.TrimSpace(line[len(c.Name):])
	}
	switch {
	case c.Times():
		c.Args, end, s.started = "", at+len(c.Name), true
		s.cell.Inline = append(s.cell.Inline, c)
	case s.started, c.Name == "%%": // with which GoNB starts its statements, and sets flags
		s.cell.Inline = append(s.cell.Inline, c)
	case strings.HasPrefix(c.Name, "%%"):
		c.Body, end = strings.TrimPrefix(text[end:], "\n"), len(text)
		fallthrough
	default:
		s.cell.Leading = append(s.cell.Leading, c)
	}
	s.blank(at, end)
	return end
}

// logicalLine returns the first line of text, with those that a final
// backslash joins to it.
func logicalLine(text string) string {
	for i := range len(text) {
		if text[i] == '\n' && !strings.HasSuffix(strings.TrimSuffix(text[:i], "\r"), `\`) {
			return text[:i]
		}
	}
	return text
}

// sort moves a run of tokens out of the body if it is a declaration.
func (s *splitter) sort(tokens []lexeme) {
	s.started, s.lastCode = true, tokens[0].at
	text, first, last := s.cell.Text, tokens[0], tokens[len(tokens)-1]
	end := len(text)
	if last.tok == token.SEMICOLON && last.depth == 0 {
		end = last.at
	}
	chunk := Chunk{text[first.at:end], CommentAbove(text, first.at), first.at}
	switch {
	case first.tok == token.PACKAGE:
	case first.tok == token.IMPORT:
		s.cell.Imports = append(s.cell.Imports, chunk)
	case first.tok == token.CONST, first.tok == token.TYPE, first.tok == token.FUNC && isNamed(tokens[1:]):
		s.cell.Decls = append(s.cell.Decls, chunk)
	default:
		return
	}
	if last.text == ";" && last.depth == 0 { // left behind, it would be a statement
		end++
	}
	s.blank(first.at, end)
}

// isNamed reports whether the tokens after func declare a function or method,
// as opposed to starting a function literal.
func isNamed(tokens []lexeme) bool {
	for i, l := range tokens {
		if l.depth == 0 && l.tok != token.LPAREN && l.tok != token.RPAREN {
			return l.tok == token.IDENT && (i == 0 || startsParameters(tokens[i+1:]))
		}
	}
	return false
}

// startsParameters reports whether a parenthesis comes first, or after type parameters.
func startsParameters(tokens []lexeme) bool {
	for _, l := range tokens {
		if l.depth == 0 && l.tok != token.LBRACK && l.tok != token.RBRACK {
			return l.tok == token.LPAREN
		}
	}
	return false
}

// CommentAbove returns the lines of comment right above the one that holds an offset.
func CommentAbove(text string, offset int) string {
	end := strings.LastIndexByte(text[:min(offset, len(text))], '\n') + 1
	start := end
	for start > 0 {
		above := strings.LastIndexByte(text[:start-1], '\n') + 1
		if !strings.HasPrefix(strings.TrimSpace(text[above:start]), "//") {
			break
		}
		start = above
	}
	return text[start:end]
}

func (s *splitter) blank(from, to int) {
	for i := from; i < to; i++ {
		if s.body[i] != '\n' {
			s.body[i] = ' '
		}
	}
}
