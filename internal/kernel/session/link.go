package session

import (
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/gopherlab/gopherlab/internal/kernel/compile"
	"github.com/gopherlab/gopherlab/internal/kernel/toolchain"
	"github.com/gopherlab/gopherlab/internal/kernel/wire"
)

// runPlan builds a cell and has the worker run it. It links the cell thinly if
// it can, and in full if the worker turns out to lack something.
func (s *Session) runPlan(ctx context.Context, plan *compile.Plan, stdin Stdin) (done *wire.Done, err error) {
	w, run := s.worker, plan.Run
	imports := slices.AppendSeq(slices.Clone(plan.Cell.Next.Dots), maps.Values(plan.Cell.Next.Imports))
	program := w.ws.Initialising(plan.Program, imports)
	try := func(plugin string) bool {
		run.Plugin = plugin
		s.state.Store(plan.Next) // to name the lines of what it reports while it runs
		done = w.do(ctx, wire.Request{Run: &run}, stdin)
		return done.Fault == nil || done.Fault.Kind != wire.LoadError
	}
	key := w.ws.Path(program, toolchain.Thin)
	if program.Source == "" || w.plugins[key] != "" {
		try(w.plugins[key])
		return done, nil
	}
	err = w.ws.Offer(ctx, program, func(plugin string) error {
		if !try(plugin) {
			return errors.New(done.Fault.Text)
		}
		w.plugins[key] = plugin
		return nil
	})
	if rejected := toolchain.CompileError(""); errors.As(err, &rejected) {
		return nil, plan.Explain(rejected)
	}
	return done, err
}
