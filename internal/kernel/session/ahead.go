package session

import (
	"cmp"
	"context"
	"runtime"
	"slices"
	"sync"

	"github.com/gopherlab/gopherlab/internal/kernel/compile"
)

// A hint is the work that the last call of Ahead has started.
type hint struct {
	sync.Mutex
	codes  []string
	cancel context.CancelFunc
}

// Ahead says which cells come next, in order, so that they can be compiled side
// by side while earlier ones run. It returns at once, and replaces the last hint
// unless that one ends with the same cells.
func (s *Session) Ahead(codes []string) {
	s.hint.Lock()
	defer s.hint.Unlock()
	if done := len(s.hint.codes) - len(codes); len(codes) > 0 && done > 0 && slices.Equal(s.hint.codes[done:], codes) {
		s.hint.codes = s.hint.codes[done:]
		return
	}
	if s.hint.cancel != nil {
		s.hint.cancel()
	}
	ctx, cancel := context.WithCancel(s.ctx)
	s.hint.codes, s.hint.cancel = slices.Clone(codes), cancel
	if len(codes) == 0 || ctx.Err() != nil {
		return
	}
	state, codes := s.state.Load(), s.hint.codes
	s.tasks.Go(func() {
		select {
		case <-s.ready:
			buildAhead(ctx, cmp.Or(state, s.state.Load()), codes)
		case <-ctx.Done():
		}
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
		if ctx.Err() != nil || restarts(code) || requires(code) {
			return
		}
		plan, err := planAhead(ctx, state, code, 0)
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
