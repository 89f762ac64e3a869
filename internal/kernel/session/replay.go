package session

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/gopherlab/gopherlab/internal/kernel/compile"
	"github.com/gopherlab/gopherlab/internal/kernel/compile/check"
	"github.com/gopherlab/gopherlab/internal/kernel/syntax"
	"github.com/gopherlab/gopherlab/internal/kernel/wire"
)

// An execution is one run of a cell, with what a replay has to know of it.
type execution struct {
	Request
	replay *wire.Replay // nil the first time

	leading, trailing int           // how many of those commands have succeeded
	plan              *compile.Plan // of a replay, if the cell has compiled
	done              *wire.Done    // nil if its code has not started

	mu      sync.Mutex
	answers []string         // that the user has typed
	sizes   map[string]int64 // of the files that it has appended to, beforehand
}

// newExecution returns one that remembers the answers to its prompts.
func newExecution(req Request) *execution {
	x := &execution{Request: req, sizes: map[string]int64{}}
	if req.Stdin != nil {
		x.Stdin = func(ctx context.Context, prompt string, password bool) (string, error) {
			line, err := req.Stdin(ctx, prompt, password)
			if err == nil {
				x.mu.Lock()
				defer x.mu.Unlock()
				x.answers = append(x.answers, line)
			}
			return line, err
		}
	}
	return x
}

func (x *execution) noteAppending(a *wire.Appending) {
	x.mu.Lock()
	defer x.mu.Unlock()
	x.sizes[a.Path] = a.Size
}

// ending returns the kind of fault with which the cell's code has ended, or "".
func (x *execution) ending() string {
	if x.done == nil || x.done.Fault == nil {
		return ""
	}
	return x.done.Fault.Kind
}

// A replayer runs the history again, and keeps account of what has not come out the same.
type replayer struct {
	*Session
	stdin   Stdin
	mu      sync.Mutex
	appends map[string]string // the user's answer for each file
	doubts  check.Doubts
	whole   int // cells that have been repeated in full
}

// replay rebuilds the notebook's state in a new worker. It shows no output of the
// cells, and leaves out shell commands, whose effects have lasted.
func (s *Session) replay(ctx context.Context, stdin Stdin) (err error) {
	s.stop()
	if err := s.start(ctx); err != nil {
		return err
	}
	r := &replayer{Session: s, stdin: stdin, appends: map[string]string{}}
	before, current, worker := s.numbers, s.current.Load(), s.worker
	s.numbers = map[string]string{}
	sink := s.out.direct(nil)
	status := statusLine(sink)
	for i, x := range s.history {
		status(fmt.Sprintf("replaying cell %d (%d of %d)", x.Count, i+1, len(s.history)))
		if err = r.repeat(ctx, x); ctx.Err() != nil || s.worker != worker {
			r.doubts.Add(fmt.Sprintf("the replay has ended in cell %d; no later cell has run", x.Count))
			s.numbers, before = before, nil // for the next one
			break
		}
		err = nil
	}
	if s.worker == worker && !worker.isBusy() {
		end := &wire.Command{Name: wire.EndReplay}
		err = cmp.Or(err, s.outcome(ctx, worker.do(context.WithoutCancel(ctx), wire.Request{Command: end}, nil)))
	}
	status("")
	s.current.Store(current)
	s.out.direct(sink)
	s.out.stream("stderr", []byte(r.doubts.String()+r.files()+differences(before, s.numbers)))
	s.out.stream("stdout", fmt.Appendf(nil, "replayed %d of %d cells\n", r.whole, len(s.history)))
	return err
}

// repeat runs a cell as far as it got the first time.
func (r *replayer) repeat(ctx context.Context, first *execution) error {
	if first.ending() == wire.Died {
		r.doubts.Add(fmt.Sprintf("cell %d ended the worker, and has not been run again", first.Count))
		return nil
	}
	if err := r.awaitUnfinished(ctx, Request{}); err != nil {
		return err
	}
	again := r.prepare(first)
	cell := syntax.Split(first.Code, r.state.Load().Defines)
	if first.done == nil {
		cell = &syntax.Cell{Text: cell.Text, Leading: cell.Leading[:min(first.leading, len(cell.Leading))]}
	}
	cell.Trailing = cell.Trailing[:min(first.trailing, len(cell.Trailing))]
	_, err := r.runParts(ctx, cell, again)
	switch stopped := first.ending() == wire.Interrupt || first.ending() == wire.CommandError; {
	case ctx.Err() != nil:
	case again.done == nil && err != nil:
		r.doubts.Add(fmt.Sprintf("cell %d has failed this time (%v)", first.Count, err))
	case again.done == nil:
		r.whole++
	case stopped && again.done.Step == first.done.Step:
		r.doubts.CutShort(again.plan.Cell, first.done.Step, first.done.Step, "was stopped, and has not been run again")
	case again.ending() != first.ending() || again.done.Step != first.done.Step:
		what := "has not ended as it did the first time"
		if again.ending() != "" && again.ending() != wire.Interrupt {
			what = fmt.Sprintf("has failed this time (%v)", err)
		}
		r.doubts.CutShort(again.plan.Cell, again.done.Step, first.done.Step, what)
	default:
		r.doubts.Repeated(again.plan.Cell, again.done.Step)
		r.whole++
	}
	return err
}

// prepare returns an execution that gets the answers of another, and goes no further than it.
func (r *replayer) prepare(first *execution) *execution {
	first.mu.Lock()
	defer first.mu.Unlock()
	again := &execution{Request: first.Request, sizes: map[string]int64{}}
	again.replay = &wire.Replay{Sizes: maps.Clone(first.sizes)}
	switch first.ending() {
	case "":
	case wire.Interrupt, wire.CommandError:
		again.replay.Steps = max(first.done.Steps, 1)
	default: // the step that has panicked should do so again
		again.replay.Steps = first.done.Steps + 1
	}
	answers := first.answers
	again.Stdin = func(ctx context.Context, prompt string, _ bool) (line string, err error) {
		if path, ok := strings.CutPrefix(prompt, wire.AppendAgain); ok {
			return r.askToAppend(ctx, first.Count, path), nil
		}
		if len(answers) == 0 {
			return "", io.EOF
		}
		line, answers = answers[0], answers[1:]
		return line, nil
	}
	return again
}

// askToAppend asks once for each file. Where nobody can answer, the answer is no.
func (r *replayer) askToAppend(ctx context.Context, count int, path string) string {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.appends[path] == "" {
		r.appends[path] = "no"
		question := fmt.Sprintf("cell %d has appended to %s already. Append it a second time? [y/N] ", count, path)
		if r.stdin != nil {
			line, _ := r.stdin(ctx, question, false)
			if strings.HasPrefix(strings.ToLower(strings.TrimSpace(line)), "y") {
				r.appends[path] = "yes"
			}
		}
	}
	return r.appends[path]
}

// files names those that the replay has left as they were.
func (r *replayer) files() (text string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, path := range slices.Sorted(maps.Keys(r.appends)) {
		if r.appends[path] == "no" {
			text += path + " has not been appended to again\n"
		}
	}
	return text
}

// differences names the variables that are numbers, and no longer the same.
func differences(before, now map[string]string) (text string) {
	for _, name := range slices.Sorted(maps.Keys(before)) {
		switch was := before[name]; {
		case was == "" || now[name] == was:
		case now[name] == "":
			text += fmt.Sprintf("%s is gone; it was %s\n", name, was)
		default:
			text += fmt.Sprintf("%s is now %s; it was %s\n", name, now[name], was)
		}
	}
	return text
}
