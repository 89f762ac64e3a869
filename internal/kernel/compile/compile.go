// Package compile turns a cell into a Go program that shares its names with earlier
// cells. It is the way into the stages, each of which is a package below it:
//
//	check     finds a cell's types, and what it means for earlier definitions
//	generate  writes the program that runs a checked cell in the worker
//	export    writes all cells as one plain program
//	emit      is what those two have in common
//	assist    completes and describes names for an editor
//	params    gives a cell's variables values from a command line
//	goast     answers questions about Go that have nothing to do with notebooks
package compile

import (
	"cmp"
	"context"
	"regexp"
	"strconv"
	"strings"

	"github.com/gopherlab/gopherlab/internal/kernel/compile/check"
	"github.com/gopherlab/gopherlab/internal/kernel/compile/generate"
	"github.com/gopherlab/gopherlab/internal/kernel/syntax"
	"github.com/gopherlab/gopherlab/internal/kernel/toolchain"
	"github.com/gopherlab/gopherlab/internal/kernel/wire"
)

// The errors of the stages.
type (
	// Position is a line of a cell.
	Position = check.Position
	// Problem is one reason why a cell does not compile.
	Problem = check.Problem
	// Problems is the error of a cell that does not compile.
	Problems = check.Problems
)

// A State is what the cells so far have defined, with the code for it. It never
// changes: a cell leads from one state to the next, and so one that fails to
// compile changes nothing.
type State struct {
	Checked *check.State
	code    *generate.State
}

// New returns the state of an empty notebook.
func New(ws *toolchain.Workspace) *State { return &State{check.New(ws), generate.New(ws)} }

// Workspace returns the packages that the notebook can import.
func (s *State) Workspace() *toolchain.Workspace { return s.Checked.Workspace }

// Defines reports whether a cell has defined a name.
func (s *State) Defines(name string) bool { return s.Checked.Defines(name) }

// Locate returns the line of a cell that a line of generated code stands for.
func (s *State) Locate(file string, line int) (Position, bool) { return s.code.Locate(file, line) }

// A Plan is a compiled cell.
type Plan struct {
	Cell    *check.Cell       // closed
	Program toolchain.Program // without source if there is nothing to run
	Run     wire.Run          // all but its plugin
	Next    *State            // once all of the cell has run
}

// Plan compiles a cell as far as Go source. Its error is of type [Problems].
func (s *State) Plan(ctx context.Context, parts *syntax.Cell, count int) (*Plan, error) {
	c := s.Checked.Open(ctx, parts, count)
	defer c.Close()
	if problems := c.Analyse(); problems != nil {
		return nil, problems
	}
	code, problems := s.code.Cell(c)
	if problems != nil {
		return nil, problems
	}
	return &Plan{c, code.Program, code.Run, &State{c.Next, code.State}}, nil
}

// After returns the state that a cell leaves behind which has declared only
// some of its variables, by number, before it stopped.
func (p *Plan) After(declared []int) *State { return &State{p.Cell.After(declared), p.Next.code} }

// Plain returns a message or a function's name without the traces of generated code.
func Plain(text string) string { return check.Plain(text) }

var compilerMessage = regexp.MustCompile(`^(\S+?):(\d+)(?::\d+)?(?:\[.*?\])?: (.*)`)

// Explain returns the messages of the Go compiler as problems of the cell.
func (p *Plan) Explain(err toolchain.CompileError) Problems {
	var problems Problems
	for text := range strings.Lines(string(err)) {
		problem := Problem{Position: p.Cell.From.At(0), Text: Plain(strings.TrimSpace(text))}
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
