package session

import (
	"context"
	"runtime"
	"sync"

	"github.com/gopherlab/gopherlab/kernel/compile"
	"github.com/gopherlab/gopherlab/kernel/syntax"
)

// Ahead says which cells come next, in order, so that they can be compiled side
// by side while earlier ones run. It returns at once, and replaces the last hint.
func (s *Session) Ahead(codes []string) {
	ctx, cancel := context.WithCancel(s.ctx)
	if stop := s.ahead.Swap(&cancel); stop != nil {
		(*stop)()
	}
	if len(codes) == 0 || ctx.Err() != nil {
		return
	}
	state := s.state.Load()
	s.tasks.Go(func() {
		if state == nil {
			select {
			case <-s.ready:
				state = s.state.Load()
			case <-ctx.Done():
				return
			}
		}
		buildAhead(ctx, state, codes)
	})
}

// buildAhead fills the cache on the assumption that every cell succeeds. A wrong
// guess costs only time, since the cache goes by content.
func buildAhead(ctx context.Context, state *compile.State, codes []string) {
	var builds sync.WaitGroup
	defer builds.Wait()
	slots := make(chan struct{}, min(runtime.GOMAXPROCS(0), 8))
	ws := state.Workspace()
	for _, code := range codes {
		cell := syntax.Split(code, state.Defines)
		if ctx.Err() != nil || restarts(code) {
			return
		}
		plan, err := state.Plan(ctx, cell, 0)
		if err != nil {
			continue
		}
		if state = plan.Next; plan.Program.Source != "" {
			slots <- struct{}{}
			builds.Go(func() {
				defer func() { <-slots }()
				_ = ws.Build(ctx, plan.Program, ws.Links(plan.Program)[0]) // the cell's own run reports errors
			})
		}
	}
}
