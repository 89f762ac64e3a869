package session

import (
	"context"
	"errors"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/gopherlab/gopherlab/internal/kernel/compile"
	"github.com/gopherlab/gopherlab/internal/kernel/toolchain"
	"github.com/gopherlab/gopherlab/internal/kernel/wire"
)

// An Error is why a cell has failed.
type Error struct {
	Name      string   // CompileError, Panic, Exit, Interrupt, CommandError or WorkerDied
	Value     string   // with the cell and line, where there is one
	Traceback []string // all that there is to show; the first line has Name and Value
}

// Error returns the name and the value.
func (e *Error) Error() string { return e.Name + ": " + e.Value }

const (
	compileError = "CompileError"
	maxProblems  = 10
	maxFrames    = 12
)

func newError(name, value string, details ...string) *Error {
	return &Error{name, value, append([]string{name + ": " + value}, details...)}
}

// asError returns any error as an *Error, under the given name if it has none.
func asError(ctx context.Context, name string, err error) error {
	var known *Error
	var problems compile.Problems
	switch {
	case err == nil || errors.As(err, &known):
		return err
	case ctx.Err() != nil:
		return newError(wire.Interrupt, "the cell was interrupted before it ran")
	case !errors.As(err, &problems):
		return newError(name, err.Error())
	}
	details := excerpt(problems[0].Position)
	for _, p := range problems[1:min(len(problems), maxProblems)] {
		details = append(append(details, fmt.Sprintf("%v: %s", p.Position, p.Text)), excerpt(p.Position)...)
	}
	return newError(compileError, problems.Error(), details...)
}

var visible = regexp.MustCompile(`[^\t]`)

// excerpt returns a line of a cell, with a pointer under it if there is a column.
func excerpt(p compile.Position) []string {
	const indent, longest = "    ", 200
	switch {
	case len(p.Source) > longest:
		return nil
	case p.Offset < 0:
		return []string{indent + strings.TrimSpace(p.Source)}
	}
	return []string{indent + p.Source, indent + visible.ReplaceAllString(p.Source[:p.Offset], " ") + "^"}
}

// locate returns the first line of a cell on a stack.
func (s *Session) locate(stack []wire.Frame) (compile.Position, bool) {
	for _, f := range stack {
		if p, ok := s.state.Load().Locate(f.File, f.Line); ok {
			return p, true
		}
	}
	return compile.Position{}, false
}

// remark returns a line of text that starts with its place, if that is known.
func (s *Session) remark(text string, stack []wire.Frame) string {
	if p, ok := s.locate(stack); ok {
		return fmt.Sprintf("%v: %s\n", p, text)
	}
	return text + "\n"
}

var (
	cellFunction = regexp.MustCompile(`^main\.(Run\b.*)?|^(lean|thin|full)[0-9a-f]+\.Run.*`)
	hasPlace     = regexp.MustCompile(`^cell \d+, line \d+: `)
)

func (s *Session) faultError(fault *wire.Fault) *Error {
	var details []string
	frames := s.framesToShow(fault)
	for i, f := range frames[:min(len(frames), maxFrames)] {
		name := compile.Plain(cellFunction.ReplaceAllString(f.Function, ""))
		if p, ok := s.state.Load().Locate(f.File, f.Line); !ok && f.File == "" {
			details = append(details, "in "+shortName(name))
		} else if !ok {
			details = append(details, fmt.Sprintf("%s:%d, in %s", f.File, f.Line, name))
		} else if name == "" && i == 0 { // the first line names the place
			details = excerpt(p)
		} else if name == "" {
			details = append(append(details, p.String()), excerpt(p)...)
		} else {
			details = append(append(details, fmt.Sprintf("%v, in %s", p, name)), excerpt(p)...)
		}
	}
	if hasPlace.MatchString(fault.Text) { // a kernel's, which on a GPU is only found later
		return newError(fault.Kind, fault.Text, details...)
	}
	return newError(fault.Kind, strings.TrimSuffix(s.remark(compile.Plain(fault.Text), fault.Stack), "\n"), details...)
}

// framesToShow leaves out of a stack what the user has no part in. Of Gopherlab's library, and
// of any package that was only interrupted, just the name of what has been called stays.
func (s *Session) framesToShow(fault *wire.Fault) (frames []wire.Frame) {
	for _, f := range fault.Stack {
		if wire.IsMachinery(f) || !wire.IsWritten(f) {
			continue
		}
		_, inCell := s.state.Load().Locate(f.File, f.Line)
		if !inCell && (fault.Kind == wire.Interrupt || strings.HasPrefix(f.Function, toolchain.Module+"/")) {
			f.File = ""
			if last := len(frames) - 1; last >= 0 && frames[last].File == "" {
				frames = frames[:last]
			}
		}
		frames = append(frames, f)
	}
	if last := len(frames) - 1; last > 0 && frames[last].File == "" { // the start of the library's own goroutine
		frames = frames[:last]
	}
	return slices.Compact(frames)
}

// shortName returns a function's name as a cell would write it.
func shortName(function string) string { return path.Base(strings.ReplaceAll(function, "[...]", "")) }
