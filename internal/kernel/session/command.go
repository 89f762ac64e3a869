package session

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/gopherlab/gopherlab/internal/kernel/compile/assist"
	"github.com/gopherlab/gopherlab/internal/kernel/syntax"
	"github.com/gopherlab/gopherlab/internal/kernel/wire"
)

// Help is the text that %help shows.
const Help = `A cell is any mix of imports, declarations and statements in Go. Its top-level
names persist, a later definition wins, and its last expression is shown.
The standard library and ops, sparse, solve, rng, plots, display and the other
packages of Gopherlab need no import.

!command, $command   run a shell command
%cd DIR              change the working directory
%env NAME[=VALUE]    show or set an environment variable; alone, list the names
%device [NAME]       show or choose the device: auto, cpu, cuda or cuda:N
%time STATEMENT      time a statement; %%time times the cell
%timeit STATEMENT    time it over many runs; %%timeit does so for the cell
%require MODULE@V    use this version of a module
%who                 list what the notebook has defined
%reset               forget everything, and start a new worker
%replay              start a new worker, and run again the cells that succeeded
%%cuda               compile the cell as CUDA C++; its kernels become functions
%help                show this
`

func (s *Session) commands(ctx context.Context, list []syntax.Command, req Request) error {
	for _, c := range list {
		if err := s.command(ctx, c, req); err != nil {
			return asError(ctx, wire.CommandError, err)
		}
	}
	return nil
}

func (s *Session) command(ctx context.Context, c syntax.Command, req Request) error {
	switch c.Name {
	case "%help":
		s.out.stream("stdout", []byte(Help))
	case "%who":
		s.out.stream("stdout", []byte(assist.Summary(s.state.Load().Checked)))
	case "%go111module": // gophernotes' way to ask for modules, which are always on
	case requireCommand:
		return s.require(ctx, c, req)
	case "%reset":
		s.history = nil
		s.stop()
		return s.start(ctx)
	case "%replay":
		return s.replay(ctx, req.Stdin)
	default:
		if !c.ActsOnProcess() {
			return fmt.Errorf("cell %d, line %d: %s is not a command; %%help lists them", req.Count, syntax.Line(req.Code, c.Offset), c.Name)
		}
		done := s.worker.do(ctx, wire.Request{Command: &wire.Command{Name: c.Name, Args: c.Args}}, nil)
		if f := done.Fault; f != nil && f.Kind == wire.CommandError {
			f.Text, f.Stack = fmt.Sprintf("cell %d, line %d: %s", req.Count, syntax.Line(req.Code, c.Offset), f.Text), nil
		}
		return s.outcome(ctx, done)
	}
	return nil
}

func isRestart(c syntax.Command) bool { return c.Name == "%reset" || c.Name == "%replay" }

func restarts(code string) bool {
	return slices.ContainsFunc(syntax.Split(code, func(string) bool { return false }).Leading, isRestart)
}

// replay rebuilds the notebook's state in a new worker. It shows no output but
// that of errors, and leaves out shell commands, whose effects have lasted.
func (s *Session) replay(ctx context.Context, stdin Stdin) error {
	s.stop()
	if err := s.start(ctx); err != nil {
		return err
	}
	var report strings.Builder
	replayed := 0
	sink := s.out.direct(nil)
	defer func() {
		s.out.direct(sink)
		s.out.stream("stderr", []byte(report.String()))
		s.out.stream("stdout", fmt.Appendf(nil, "replayed %d of %d cells\n", replayed, len(s.history)))
	}()
	for _, req := range s.history {
		req.Stdin = stdin
		worker, cell := s.worker, syntax.Split(req.Code, s.state.Load().Defines)
		for _, list := range []*[]syntax.Command{&cell.Leading, &cell.Inline, &cell.Trailing} {
			*list = slices.DeleteFunc(*list, func(c syntax.Command) bool { return c.Name == "!" || isRestart(c) })
		}
		_, err := s.runParts(ctx, cell, req)
		switch {
		case err == nil:
			replayed++
		case ctx.Err() != nil || s.worker != worker:
			return err
		default:
			fmt.Fprintln(&report, err)
		}
	}
	return nil
}
