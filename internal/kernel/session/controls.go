package session

import (
	"context"

	"github.com/gopherlab/gopherlab/internal/kernel/wire"
)

// Move calls the function of a panel with the values of its controls, as [Session.Execute]
// runs a cell. Afterwards, output goes where it went before.
func (s *Session) Move(ctx context.Context, m wire.Move, sink Sink) error {
	err := s.acquire(ctx)
	if err != nil {
		return asError(ctx, wire.Died, err)
	}
	defer s.release()
	before := s.out.direct(sink)
	defer s.out.direct(before)
	if err := s.start(ctx); err != nil {
		return asError(ctx, wire.Died, err)
	}
	if err := s.awaitUnfinished(ctx, Request{Silent: true}); err != nil {
		return err
	}
	return s.outcome(ctx, s.worker.do(ctx, wire.Request{Move: &m}, nil))
}

// Forget lets go of the function of a panel, and so of what only that holds.
func (s *Session) Forget(ctx context.Context, panel string) {
	if s.acquire(ctx) != nil {
		return
	}
	defer s.release()
	if s.worker != nil {
		s.worker.send(wire.Request{Forget: panel})
	}
}
