package compile

import (
	"cmp"
	"fmt"
	"regexp"
	"strconv"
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

func (o *origin) at(offset int) Position {
	if o.standsFor != "" {
		return Position{o.count, 1, o.standsFor, -1}
	}
	offset = min(max(offset, 0), len(o.text))
	start := strings.LastIndexByte(o.text[:offset], '\n') + 1
	source, _, _ := strings.Cut(o.text[start:], "\n")
	return Position{o.count, syntax.Line(o.text, offset), source, offset - start}
}

// A Problem is one reason why a cell does not compile.
type Problem struct {
	Position
	Text string
	decl *decl // where it was found, or nil for the statements
}

// Problems is the error of a cell that does not compile.
type Problems []Problem

// Error returns the first problem.
func (p Problems) Error() string { return fmt.Sprintf("%v: %s", p[0].Position, p[0].Text) }

// A place is where the lines of some generated code come from.
type place struct {
	from  *origin
	above int // lines in the cell
	usage
}

// placeDir is the folder of the file names by which generated code tells where
// it comes from. They hold no execution count, so that a cell's code, and with
// it its place in the cache, is the same each time.
const placeDir = "/cell/"

// Locate returns the line of a cell that a line of generated code stands for.
func (s *State) Locate(file string, line int) (Position, bool) {
	p, ok := s.places[strings.TrimPrefix(file, placeDir)]
	if !ok {
		return Position{}, false
	}
	lines := strings.Split(cmp.Or(p.from.standsFor, p.from.text), "\n")
	line = min(max(line+p.above, 1), len(lines))
	return Position{p.from.count, line, lines[line-1], -1}, true
}

var (
	generatedName = regexp.MustCompile(`\b_([\pL\pN_]*)` + mark)
	initName      = regexp.MustCompile(initPrefix + `\d+`)
)

// Plain returns a message or a function's name without the traces of
// generated code.
func Plain(text string) string {
	return toolchain.Unmark(generatedName.ReplaceAllString(initName.ReplaceAllString(text, "init"), "${1}"+mark))
}

var compilerMessage = regexp.MustCompile(`^(\S+?):(\d+)(?::\d+)?(?:\[.*?\])?: (.*)`)

// Explain returns the messages of the Go compiler as problems of the cell.
func (p *Plan) Explain(err toolchain.CompileError) Problems {
	var problems Problems
	for text := range strings.Lines(string(err)) {
		problem := Problem{Position: p.from.at(0), Text: Plain(strings.TrimSpace(text))}
		if m := compilerMessage.FindStringSubmatch(text); m != nil {
			line, _ := strconv.Atoi(m[2])
			if at, ok := p.Next.Locate(m[1], line); ok {
				problem = Problem{Position: at, Text: Plain(m[3])}
			}
		}
		problem.Text = cmp.Or(problem.Text, "the compiler failed")
		problems = append(problems, problem)
	}
	return problems
}
