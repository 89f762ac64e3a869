// Package verify runs an executed notebook again and finds the cells whose results differ.
package verify

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gopherlab/gopherlab/internal/kernel/notebook"
	"github.com/gopherlab/gopherlab/internal/kernel/runner"
	"github.com/gopherlab/gopherlab/internal/kernel/session"
)

// A Tolerance accepts two numbers that differ by at most Abs plus Rel times the larger.
type Tolerance struct{ Rel, Abs float64 }

// DefaultTolerance suits double precision and solves to the default tolerance.
var DefaultTolerance = Tolerance{Rel: 1e-6, Abs: 1e-8}

// Options say how a notebook is verified.
type Options struct {
	Session   session.Config // with no Dir, the cells run where they did the first time
	Tolerance Tolerance      // for results of another kind of device
	Loose     bool           // use the tolerance on the same kind too
}

// A Report is the outcome of a verification.
type Report struct {
	Points      int      // of a sweep; 0 for one notebook
	Cells       int      // how many were compared
	Exact       bool     // the tolerance did not apply
	Notes       []string // what was different about the two runs
	Skipped     []string // what was not compared
	Differences []string // empty if the notebook reproduces
}

// File verifies the notebook at path, which it does not change.
func File(ctx context.Context, path string, opt Options) (*Report, error) {
	before, err := load(path)
	if err != nil {
		return nil, err
	}
	if opt.Session.Dir == "" {
		opt.Session.Dir = before.Dir
		if _, err := os.Stat(before.Dir); err != nil {
			opt.Session.Dir = filepath.Dir(path)
		}
	}
	var after outcome
	if after.nb, err = notebook.Read(path); err != nil {
		return nil, err
	}
	after.Provenance, err = runner.Run(ctx, after.nb, runner.Options{Session: opt.Session, AllowErrors: before.AllowErrors})
	if after.Provenance == nil || ctx.Err() != nil {
		return nil, errors.Join(err, ctx.Err())
	}
	return compare(before, after, opt), nil
}

// An outcome is an executed notebook.
type outcome struct {
	nb *notebook.Notebook
	*runner.Provenance
}

// known reports whether the outcome comes from gopherlab run rather than from Jupyter.
func (o outcome) known() bool { return o.Format > 0 }

func load(path string) (o outcome, err error) {
	if o.nb, err = notebook.Read(path); err != nil {
		return o, err
	}
	if !slices.ContainsFunc(o.nb.Cells, func(c *notebook.Cell) bool { return c.Count > 0 || len(c.Outputs) > 0 }) {
		return o, fmt.Errorf("%s holds no results; verify the output of gopherlab run", path)
	}
	if o.Provenance, err = runner.ProvenanceOf(o.nb, path); o.Provenance == nil {
		o.Provenance = &runner.Provenance{Dir: filepath.Dir(path)}
	}
	return o, err
}

func compare(before, after outcome, opt Options) *Report {
	r := &Report{Exact: before.known() && !opt.Loose && before.GPU == after.GPU && before.Platform == after.Platform}
	r.Notes = circumstances(before, after)
	r.Differences = changed("the input file %s has changed", before.Files, after.Files)
	c := newComparer(before, after, r.Exact, opt.Tolerance)
	was, is := runner.Runnable(before.nb), runner.Runnable(after.nb)
	for i, cell := range is {
		if cell.Count == 0 {
			break // an earlier cell has failed
		}
		r.Cells++
		if d := c.cell(was[i], cell); d != "" {
			title, _, _ := strings.Cut(strings.TrimSpace(cell.Source), "\n")
			r.Differences = append(r.Differences, fmt.Sprintf("cell %d (%s) differs: %s", cell.Count, excerpt(title, 0), d))
		}
		for _, what := range c.skipped {
			r.Skipped = append(r.Skipped, fmt.Sprintf("cell %d: %s", cell.Count, what))
		}
	}
	if !after.Complete && len(r.Differences) == 0 {
		r.Differences = append(r.Differences, "the notebook does not run to its end, now as before: "+after.Error)
	}
	return r
}

// circumstances lists what might explain a difference.
func circumstances(before, after outcome) (notes []string) {
	if !before.known() {
		return []string{"the notebook does not say on which device it ran"}
	}
	note := func(what, was, is string) {
		if was != is && was != "" && is != "" {
			notes = append(notes, fmt.Sprintf("%s was %s and is %s", what, was, is))
		}
	}
	note("the device", before.Device, after.Device)
	note("the driver", before.Driver, after.Driver)
	note("the platform", before.Platform, after.Platform)
	note("Go", before.Go, after.Go)
	note("Gopherlab", before.Gopherlab, after.Gopherlab)
	note("the list of seeds", excerpt(fmt.Sprint(before.Seeds), 0), excerpt(fmt.Sprint(after.Seeds), 0))
	for _, path := range slices.Sorted(maps.Keys(before.Modules)) {
		note(path, before.Modules[path], after.Modules[path])
	}
	return slices.Concat(notes, changed("the source %s has changed", before.Sources, after.Sources),
		changed("the folder %s holds other files", before.Folders, after.Folders))
}

// changed describes each file that both runs have used, and that differs between them.
func changed(format string, was, is map[string]string) (lines []string) {
	for _, name := range slices.Sorted(maps.Keys(was)) {
		if hash, used := is[name]; used && hash != was[name] {
			lines = append(lines, fmt.Sprintf(format, name))
		}
	}
	return lines
}
