package session

import (
	"context"
	"errors"
	"fmt"

	"github.com/gopherlab/gopherlab/kernel/compile"
)

// A Param is a value for a parameter, as it is typed on a command line.
type Param struct{ Name, Value string }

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
func (s *Session) Override(ctx context.Context, cells []string, params []Param) (code string, err error) {
	state, err := s.emptyState(ctx)
	if err != nil || len(params) == 0 {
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
	seen := map[string]bool{}
	for _, param := range params {
		line, err := plan.Override(ctx, param.Name, param.Value)
		if seen[param.Name] {
			err = fmt.Errorf("parameter %s is given twice", param.Name)
		}
		if err != nil {
			return "", err
		}
		code, seen[param.Name] = code+line+"\n", true
	}
	return code, nil
}
