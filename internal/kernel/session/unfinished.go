package session

import (
	"context"

	"github.com/gopherlab/gopherlab/internal/kernel/compile"
	"github.com/gopherlab/gopherlab/internal/kernel/wire"
)

// An unfinished call is one of a stopped cell that may still write to what it was given.
// No other cell runs until it has ended, or the user has given up on it.
type unfinished struct {
	name  string
	ended chan struct{}
}

const (
	interruptAgain = "Interrupt again to start a new worker instead, without the notebook's values.\n"
	newWorker      = "A new worker has started, without the notebook's values. %replay runs the cells again."
)

// noteUnfinished is told of such a call, as the worker reports that its cell is done.
func (p *process) noteUnfinished(call *wire.Call) {
	name := "the stopped cell"
	if call.Function != "" {
		name = compile.Plain(shortName(call.Function))
	}
	if at, ok := p.session.locate(call.Stack); ok {
		name += " (" + at.String() + ")"
	}
	p.unfinished.Store(&unfinished{name, make(chan struct{})})
	p.session.out.stream("stderr", []byte(name+" is still running and may change its data, "+
		"so the next cell will wait for it. "+interruptAgain))
}

func (p *process) isBusy() bool { return p.unfinished.Load() != nil }

// awaitUnfinished holds up a cell while there is such a call. Interrupting that ends the worker.
func (s *Session) awaitUnfinished(ctx context.Context, req Request) error {
	call := s.worker.unfinished.Load()
	if call == nil {
		return nil
	}
	if req.inquiry || req.Silent { // nobody would see why it waits
		return newError(wire.Interrupt, call.name+" is still running")
	}
	s.out.stream("stderr", []byte("waiting for "+call.name+" to end. "+interruptAgain))
	select {
	case <-call.ended:
		return nil
	case <-s.worker.exited:
		return s.failure(ctx, s.worker.crash.fault(s.worker.cmd.ProcessState))
	case <-ctx.Done():
		return s.failure(s.ctx, &wire.Fault{Kind: wire.Died, Text: call.name + " has been given up"})
	}
}

// Interrupt is for an interrupt that comes between cells. If a call of a stopped cell
// is still running, it ends the worker and starts another.
func (s *Session) Interrupt() {
	select {
	case s.turn <- struct{}{}:
		defer s.release()
	default:
		return // a cell has the turn, and its context tells it
	}
	if s.worker == nil {
		return
	}
	if call := s.worker.unfinished.Load(); call != nil {
		s.stop()
		_ = s.start(s.ctx) // the next cell tries again, and reports the error
		s.out.stream("stderr", []byte(call.name+" has been given up. "+newWorker+"\n"))
	}
}
