package session

import (
	"context"
	"errors"

	"github.com/gopherlab/gopherlab/internal/kernel/compile"
	"github.com/gopherlab/gopherlab/internal/kernel/compile/params"
)

// A Param is a value for a parameter, as it is typed on a command line.
type Param = params.Param

// emptyState returns the state before any cell, for work that runs none.
func (s *Session) emptyState(ctx context.Context) (*compile.State, error) {
	if err := s.acquire(ctx); err != nil {
		return nil, err
	}
	defer s.release()
	if err := s.start(ctx); err != nil {
		return nil, err
	}
	return compile.New(s.worker.ws), nil
}

// Override checks values against the variables and constants of the last of
// some cells, without running any. It returns a cell that sets them.
func (s *Session) Override(ctx context.Context, cells []string, values []Param) (string, error) {
	state, err := s.emptyState(ctx)
	if err != nil || len(values) == 0 {
		return "", err
	}
	var plan *compile.Plan
	err = errors.New("the notebook has no cell of parameters")
	for i, text := range cells {
		if plan, err = planAhead(ctx, state, text, i+1); err == nil {
			state = plan.Next
		}
	}
	if err != nil {
		return "", err
	}
	return params.Override(ctx, plan.Cell, values)
}
