package session

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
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
	Count  int   // by which errors name the cell
	Silent bool  // the sink gets nothing
	Stdin  Stdin // if nil, the cell reads the end of its input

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
	id, shown := rand.Text(), ""
	for {
		turn, cancel := context.WithTimeout(ctx, time.Second/4)
		err := s.acquire(turn)
		cancel()
		waiting := errors.Is(err, context.DeadlineExceeded) && ctx.Err() == nil
		step, _ := s.step.Load().(string)
		if !waiting {
			step = ""
		}
		if d := transient(step, id); sink != nil && step != shown && shown == "" {
			sink.Display(d)
		} else if sink != nil && step != shown {
			sink.Update(d)
		}
		if shown = step; !waiting {
			return err
		}
	}
}

func transient(text, id string) Data {
	d := display.Transient(text)
	return Data{Data: d.Data, Metadata: d.Metadata, ID: id}
}

// runCell runs a cell in a living worker, and remembers it if it succeeds.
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
	cell := syntax.Split(req.Code, s.state.Load().Defines)
	result, err := s.runParts(ctx, cell, req)
	s.noteModules(cell)
	if err == nil && !req.inquiry && !slices.ContainsFunc(cell.Trailing, isRestart) {
		s.history = append(s.history, Request{Code: req.Code, Count: req.Count})
	}
	return result, err
}

// runParts runs a cell's code, with the commands before and after it.
func (s *Session) runParts(ctx context.Context, cell *syntax.Cell, req Request) (*wire.Bundle, error) {
	cell, warnings, err := withKernels(ctx, cell, req.Count, true)
	if s.out.stream("stderr", []byte(warnings)); err != nil {
		return nil, asError(ctx, compileError, err)
	}
	var result *wire.Bundle
	if err = s.commands(ctx, cell.Leading, req); err == nil && cell.HasCode() {
		result, err = s.runCode(ctx, cell, req)
	}
	if err != nil {
		return result, asError(ctx, compileError, err)
	}
	return result, s.commands(ctx, cell.Trailing, req)
}

func (s *Session) runCode(ctx context.Context, cell *syntax.Cell, req Request) (*wire.Bundle, error) {
	before := s.state.Load()
	plan, err := planCell(ctx, before, cell, req.Count)
	if err != nil {
		return nil, err
	}
	done, err := s.runPlan(ctx, plan, req.Stdin)
	if err != nil {
		s.state.Store(before)
		return nil, err
	}
	s.state.Store(plan.After(done.Declared))
	for _, warning := range plan.Cell.Warnings {
		s.out.stream("stderr", []byte(warning+"\n"))
	}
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
	if done.Fault == nil {
		return nil
	}
	return s.failure(ctx, done.Fault)
}

// failure returns the error for a fault, and replaces a worker that cannot go on.
func (s *Session) failure(ctx context.Context, fault *wire.Fault) error {
	e := s.faultError(fault)
	if fault.Kind == wire.Died {
		const advice = "A new worker has started, without the notebook's values. %replay runs again the cells that had succeeded."
		e.Traceback = append(e.Traceback, advice)
		s.stop()
		_ = s.start(ctx) // the next cell tries again, and reports the error
	}
	return e
}
