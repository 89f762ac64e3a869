package session

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"maps"
	"runtime/debug"
	"slices"
	"time"

	"github.com/gopherlab/gopherlab/internal/kernel/compile"
	"github.com/gopherlab/gopherlab/internal/kernel/syntax"
	"github.com/gopherlab/gopherlab/internal/kernel/wire"
	"github.com/gopherlab/gopherlab/kernel/display"
)

// Stdin asks the user for a line.
type Stdin = func(ctx context.Context, prompt string, password bool) (string, error)

// A Request is a cell to run.
type Request struct {
	Code   string
	Cell   string // the same for each run of one cell, however it is edited; "" if that is not known
	Count  int    // by which errors name the cell
	Silent bool   // the sink gets nothing
	Stdin  Stdin  // if nil, the cell reads the end of its input

	inquiry bool // it is not replayed
}

// Execute runs a cell; cancelling ctx interrupts it. The error is nil or an
// [*Error]. Until the next cell, the sink goes on to get the output of goroutines
// that outlive this one.
func (s *Session) Execute(ctx context.Context, req Request, sink Sink) error {
	if req.Silent {
		sink = nil
	}
	_, err := s.execute(ctx, req, sink)
	return err
}

// Stray returns the first failure, since the last call, of a goroutine that has
// outlived its cell, or nil. The sink has been told of it.
func (s *Session) Stray() *Error { return s.stray.Swap(nil) }

// Evaluate returns the value of an expression. The error is an [*Error].
func (s *Session) Evaluate(ctx context.Context, expr string) (Data, error) {
	result, err := s.execute(ctx, Request{Code: expr, Silent: true, inquiry: true}, nil)
	return dataOf(cmp.Or(result, &wire.Bundle{Data: display.MIMEMap{display.MIMETypeText: ""}})), err
}

func (s *Session) execute(ctx context.Context, req Request, sink Sink) (result *wire.Bundle, err error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(s.ctx, cancel)()
	if err := s.await(ctx, sink); err != nil {
		return nil, asError(ctx, wire.Died, err)
	}
	defer s.release()
	if before := s.out.direct(sink); req.Silent {
		defer s.out.direct(before)
	}
	result, err = s.runCell(ctx, req)
	s.out.end(result)
	return result, err
}

// await acquires the worker, and shows the one-off build if that holds it up.
func (s *Session) await(ctx context.Context, sink Sink) error {
	status := statusLine(sink)
	defer status("")
	for {
		turn, cancel := context.WithTimeout(ctx, time.Second/4)
		err := s.acquire(turn)
		cancel()
		if !errors.Is(err, context.DeadlineExceeded) || ctx.Err() != nil {
			return err
		}
		step, _ := s.step.Load().(string)
		status(step)
	}
}

// statusLine returns what shows a line of text in place of the one before. The sink may be nil.
func statusLine(sink Sink) func(text string) {
	id, shown, exists := rand.Text(), "", false
	return func(text string) {
		switch {
		case sink == nil || text == shown:
		case exists:
			sink.Update(transient(text, id))
		default:
			sink.Display(transient(text, id))
			exists = true
		}
		shown = text
	}
}

func transient(text, id string) Data {
	d := display.Transient(text)
	return Data{Data: d.Data, Metadata: d.Metadata, ID: id}
}

// runCell runs a cell in a living worker, and remembers it for a replay.
func (s *Session) runCell(ctx context.Context, req Request) (*wire.Bundle, error) {
	if s.worker != nil && s.worker.dead() {
		// The cell does not run on the empty state that the user does not know of yet,
		// unless it starts anew itself.
		if err := s.failure(ctx, s.worker.crash.fault(s.worker.cmd.ProcessState)); !restarts(req.Code) {
			return nil, err
		}
	}
	if err := s.start(ctx); err != nil {
		return nil, asError(ctx, wire.Died, err)
	}
	if !restarts(req.Code) {
		if err := s.awaitUnfinished(ctx, req); err != nil {
			return nil, err
		}
	}
	cell, x := syntax.Split(req.Code, s.state.Load().Defines), newExecution(req)
	result, err := s.runParts(ctx, cell, x)
	s.noteModules(cell)
	hasActed := err == nil || x.done != nil || x.leading > 0
	if hasActed && !req.inquiry && !slices.ContainsFunc(cell.Trailing[:x.trailing], isRestart) {
		s.history = append(s.history, x)
	}
	return result, err
}

// runParts runs a cell's code, with the commands before and after it.
func (s *Session) runParts(ctx context.Context, cell *syntax.Cell, x *execution) (result *wire.Bundle, err error) {
	s.current.Store(x)
	cell, warnings, err := withKernels(ctx, cell, x.Count, true)
	s.out.stream("stderr", []byte(warnings))
	if err != nil {
		return nil, asError(ctx, compileError, err)
	}
	if x.leading, err = s.commands(ctx, cell.Leading, x); err == nil && cell.HasCode() {
		result, err = s.runCode(ctx, cell, x)
	}
	if err == nil && !s.worker.isBusy() {
		x.trailing, err = s.commands(ctx, cell.Trailing, x)
	}
	return result, asError(ctx, compileError, err)
}

func (s *Session) runCode(ctx context.Context, cell *syntax.Cell, x *execution) (*wire.Bundle, error) {
	before := s.state.Load()
	cell.ID = x.Cell
	plan, err := planCell(ctx, before, cell, x.Count)
	if err != nil {
		return nil, err
	}
	if x.replay != nil {
		x.plan, plan.Run.Replay = plan, x.replay
	}
	s.out.warn(plan.Cell.Advice)
	done, err := s.runPlan(ctx, plan, x.Stdin)
	if err != nil {
		s.state.Store(before)
		return nil, err
	}
	s.state.Store(plan.After(done.Declared))
	s.out.warn(plan.Cell.Warnings)
	x.done = &wire.Done{Fault: done.Fault, Step: done.Step, Steps: done.Steps} // the history needs no more
	return done.Result, s.outcome(ctx, done)
}

func planCell(ctx context.Context, state *compile.State, cell *syntax.Cell, count int) (_ *compile.Plan, err error) {
	defer survive(&err)
	return state.Plan(ctx, cell, count)
}

// survive, when deferred, keeps a fault in the cell compiler from costing the
// user the notebook's values.
func survive(err *error) {
	if value := recover(); value != nil {
		*err = fmt.Errorf("a fault in Gopherlab has kept this cell from compiling: %v\n%s", value, debug.Stack())
	}
}

// outcome returns the error with which a request has ended, if any.
func (s *Session) outcome(ctx context.Context, done *wire.Done) error {
	s.record.note(wire.Event{Done: done}, s.cfg.Dir)
	maps.Copy(s.numbers, done.Numbers)
	if done.Fault == nil {
		return nil
	}
	return s.failure(ctx, done.Fault)
}

// failure returns the error for a fault, and replaces a worker that cannot go on.
func (s *Session) failure(ctx context.Context, fault *wire.Fault) error {
	e := s.faultError(fault)
	if fault.Kind == wire.Died {
		e.Traceback = append(e.Traceback, newWorker)
		s.stop()
		_ = s.start(ctx) // the next cell tries again, and reports the error
	}
	return e
}
