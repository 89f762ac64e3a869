package session

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/gopherlab/gopherlab/internal/cuda"
	"github.com/gopherlab/gopherlab/internal/kernel/compile"
	"github.com/gopherlab/gopherlab/internal/kernel/syntax"
	"github.com/gopherlab/gopherlab/ops/custom"
)

const cudaCommand = "%%cuda"

// anyArch is the compute capability for which kernels are checked where they are
// not going to run.
const anyArch = 90

// withKernels turns a %%cuda cell into the Go functions that launch its kernels,
// and returns the compiler's warnings. Other cells stay as they are. Unless the
// cell is to run, it needs no GPU.
func withKernels(ctx context.Context, cell *syntax.Cell, count int, toRun bool) (_ *syntax.Cell, warnings string,
	err error) {
	last := len(cell.Leading) - 1
	if last < 0 || cell.Leading[last].Name != cudaCommand {
		return cell, "", nil
	}
	command := cell.Leading[last]
	lines, above := strings.Split(cell.Text, "\n"), syntax.Line(cell.Text, len(cell.Text)-len(command.Body))-1
	at := func(m custom.Message) compile.Position {
		line := min(max(above+m.Line, 1), len(lines))
		return compile.Position{Cell: count, Line: line, Source: lines[line-1], Offset: -1}
	}
	if command.Args != "" {
		return nil, "", compile.Problems{{Position: at(custom.Message{}),
			Text: "the source starts on the line below " + cudaCommand}}
	}
	source, messages, err := wrappers(ctx, command.Body, toRun)
	if rejected := custom.Error(nil); errors.As(err, &rejected) {
		var problems compile.Problems
		for _, m := range rejected {
			problems = append(problems, compile.Problem{Position: at(m), Text: m.Text})
		}
		err = problems
	}
	for _, m := range messages {
		warnings += fmt.Sprintf("%v: %s\n", at(m), m.Text)
	}
	generated := syntax.Split(source, func(string) bool { return false })
	generated.Leading, generated.StandsFor = cell.Leading[:last], cudaCommand
	return generated, warnings, err
}

// wrappers compiles CUDA source. NVRTC cannot be interrupted, so it is left to
// finish on its own.
func wrappers(ctx context.Context, body string, toRun bool) (string, []custom.Message, error) {
	var source string
	var warnings []custom.Message
	done := make(chan error, 1)
	go func() {
		m, err := custom.Compile(body)
		if errors.Is(err, cuda.ErrNoGPU) && !toRun {
			m, err = custom.CompileFor(anyArch, body)
		}
		if err == nil {
			warnings = m.Warnings()
			source, err = m.GoSource()
		}
		done <- err
	}()
	select {
	case err := <-done:
		return source, warnings, err
	case <-ctx.Done():
		return "", nil, ctx.Err()
	}
}

// asGo splits a cell that is to be checked but not run.
func asGo(ctx context.Context, code string, defines func(string) bool, count int) (*syntax.Cell, error) {
	cell, _, err := withKernels(ctx, syntax.Split(code, defines), count, false)
	return cell, err
}

// planAhead plans such a cell.
func planAhead(ctx context.Context, state *compile.State, code string, count int) (*compile.Plan, error) {
	cell, err := asGo(ctx, code, state.Defines, count)
	if err == nil {
		err = takeRequires(ctx, state.Workspace(), cell, count)
	}
	if err != nil {
		return nil, err
	}
	return planCell(ctx, state, cell, count)
}
