package sweep

import (
	"fmt"
	"io"
	"os"
	"sync"
	"time"

	"github.com/gopherlab/gopherlab/internal/kernel/runner"
)

// tableEvery is the least time between two saves of the table while points come in.
const tableEvery = 2 * time.Second

// A tally follows the points of a plan, reports on them and keeps the table current.
type tally struct {
	plan  *plan
	table string
	draft string // takes the table while points are pending, so that an earlier one is not lost
	log   io.Writer

	mu           sync.Mutex
	results      []result
	left, ended  int // points that are yet to run, and that have run since start
	start, saved time.Time
}

func newTally(p *plan, opt Options) *tally {
	t := &tally{plan: p, table: opt.Table, draft: opt.Table, log: opt.Log, results: p.resume(opt.Log)}
	t.start = time.Now()
	if _, err := os.Stat(t.table); err == nil {
		t.draft = runner.Beside(t.table, ".partial.csv")
	}
	t.left = len(t.with(pending))
	fmt.Fprintf(t.log, "%d points, %d done already\n", len(p.Points), len(p.Points)-t.left)
	return t
}

// with returns the indices of the points that have a status.
func (t *tally) with(status string) (indices []int) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for i, r := range t.results {
		if r.status == status {
			indices = append(indices, i)
		}
	}
	return indices
}

// collect takes in the result of point i, if it is news. If there is none, a fault marks the point as failed.
func (t *tally) collect(i int, fault error) {
	r := t.plan.read(t.plan.path(t.plan.Points[i]))
	if r.status == pending {
		if fault == nil {
			return
		}
		r = result{status: failed, reason: fault.Error()}
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	if r.status == done && !t.plan.adopt(r.kind) {
		r = result{status: failed, reason: fmt.Sprintf("it ran on a %s, but the sweep uses a %s; "+
			"ask for one kind of device with --sbatch or GOPHERLAB_DEVICE", r.kind, t.plan.Kind)}
	}
	before := t.results[i]
	if before.status == r.status && before.reason == r.reason {
		return
	}
	r.run = nil
	t.results[i] = r
	if before.status == pending {
		t.left--
		t.ended++
	}
	line := fmt.Sprintf("[%d/%d] %v: %s", len(t.results)-t.left, len(t.results), t.plan.Points[i], r.status)
	if r.reason != "" {
		line += ": " + r.reason
	} else if t.left > 0 {
		line += fmt.Sprintf(", about %v left", (time.Since(t.start) / time.Duration(t.ended) * time.Duration(t.left)).Round(time.Second))
	}
	fmt.Fprintln(t.log, line)
	if time.Since(t.saved) >= tableEvery {
		_ = writeTable(t.draft, t.plan, t.results) // finish reports a lasting fault
		t.saved = time.Now()
	}
}

// finish writes the table, and returns an error unless all points have succeeded.
func (t *tally) finish() error {
	count := map[string]int{}
	for _, r := range t.results {
		count[r.status]++
	}
	path := t.table
	if count[pending] > 0 {
		path = t.draft
	}
	if err := writeTable(path, t.plan, t.results); err != nil {
		return err
	}
	if path != t.draft {
		os.Remove(t.draft)
	}
	if note := sharedStreams(t.plan.Points, t.results); note != "" {
		fmt.Fprintln(t.log, "note:", note)
	}
	fmt.Fprintf(t.log, "Wrote %s\n", path)
	if count[done] < len(t.results) {
		return fmt.Errorf("of %d points, %d failed and %d did not run; the same command tries those again",
			len(t.results), count[failed], count[pending])
	}
	return nil
}
