package session

import (
	"context"
	"fmt"
	"slices"

	"github.com/gopherlab/gopherlab/internal/kernel/compile/assist"
	"github.com/gopherlab/gopherlab/internal/kernel/syntax"
	"github.com/gopherlab/gopherlab/internal/kernel/wire"
)

// Help is the text that %help shows.
const Help = `A cell is any mix of imports, declarations and statements in Go. Its top-level
names persist, a later definition wins, and its last expression is shown.
The standard library and ops, sparse, solve, rng, plots, display and the other
packages of Gopherlab and the main ones of gonum need no import. For example:

    x := ops.Linspace(0, 2*math.Pi, 200)
    y := ops.Map(nil, x, func(t float64) float64 { return math.Sin(t) })
    plots.Line(x, y)

NAME?, NAME??        describe a name, or show its source; so does Shift-Tab
!command, $command   run a shell command
%cd DIR              change the working directory
%env NAME[=VALUE]    show or set an environment variable; alone, list the names
%device [NAME]       show or choose the device: auto, cpu, cuda or cuda:N
%time STATEMENT      time a statement; %%time times the cell
%timeit STATEMENT    time it over many runs; %%timeit does so for the cell
%require MODULE@V    use this version of a module
%who                 list what the notebook has defined
%reset               forget everything, and start a new worker
%replay              start a new worker, and run the cells again
%% FLAGS             parse flags, as in GoNB
%%cuda               compile the cell as CUDA C++; its kernels become functions
%help                show this
`

// commands carries out some commands, and returns how many have succeeded.
func (s *Session) commands(ctx context.Context, list []syntax.Command, x *execution) (int, error) {
	for i, c := range list {
		if x.replay != nil && (c.Name == "!" || isRestart(c)) {
			continue
		}
		if err := s.command(ctx, c, x.Request); err != nil {
			return i, asError(ctx, wire.CommandError, err)
		}
	}
	return len(list), nil
}

func (s *Session) command(ctx context.Context, c syntax.Command, req Request) error {
	place := fmt.Sprintf("cell %d, line %d", req.Count, syntax.Line(req.Code, c.Offset))
	switch c.Name {
	case "%help":
		s.out.stream("stdout", []byte(Help))
	case "?", "??":
		text := assist.Inspect(s.state.Load().Checked, c.Args, len(c.Args), c.Name == "??")
		if text == "" {
			return fmt.Errorf("%s: nothing is known of %s; if it is in a package, import that first", place, c.Args)
		}
		s.out.stream("stdout", []byte(text+"\n"))
	case "%who":
		s.out.stream("stdout", []byte(assist.Summary(s.state.Load().Checked)))
	case "%go111module": // gophernotes' way to ask for modules, which are always on
	case requireCommand:
		return s.require(ctx, c, req)
	case "%reset":
		s.history, s.numbers = nil, map[string]string{}
		s.stop()
		return s.start(ctx)
	case "%replay":
		return s.replay(ctx, req.Stdin)
	default:
		if !c.ActsOnProcess() {
			return fmt.Errorf("%s: %s is not a command; %%help lists them", place, c.Name)
		}
		done := s.worker.do(ctx, wire.Request{Command: &wire.Command{Name: c.Name, Args: c.Args}}, nil)
		if f := done.Fault; f != nil && f.Kind == wire.CommandError {
			f.Text, f.Stack = place+": "+f.Text, nil
		}
		return s.outcome(ctx, done)
	}
	return nil
}

func isRestart(c syntax.Command) bool { return c.Name == "%reset" || c.Name == "%replay" }

func restarts(code string) bool {
	return slices.ContainsFunc(syntax.Split(code, func(string) bool { return false }).Leading, isRestart)
}
