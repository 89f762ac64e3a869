// Package runner executes a notebook from top to bottom, without Jupyter, and
// notes in it what is needed to repeat the run.
package runner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/gopherlab/gopherlab/internal/kernel/notebook"
	"github.com/gopherlab/gopherlab/internal/kernel/session"
)

// The cell tags that a run honours. They mean what they mean to papermill and nbclient.
const (
	tagParameters = "parameters"
	tagInjected   = "injected-parameters"
	tagRaises     = "raises-exception"
	tagSkip       = "skip-execution"
)

// Options say how a notebook runs.
type Options struct {
	Session     session.Config
	Params      []session.Param // values for the cell tagged "parameters"
	AllowErrors bool            // go on after a cell has failed
	Offered     string          // for the provenance: the kind of device that Session.Env chooses, if it does

	Stdout, Stderr io.Writer // get a copy of the cells' text; both or neither may be nil
}

// A CellError is the failure that ended a run. The notebook holds the output up to it.
type CellError struct {
	Cell *notebook.Cell
	Err  *session.Error
}

// Error names the cell and its failure.
func (e *CellError) Error() string {
	return fmt.Sprintf("cell %d failed: %s: %s", e.Cell.Count, e.Err.Name, e.Err.Value)
}

// Run executes nb and replaces its outputs. If its error is not nil or a
// [*CellError], no cell has run.
func Run(ctx context.Context, nb *notebook.Notebook, opt Options) (*Provenance, error) {
	return run(ctx, nb, opt, func(*Provenance) {})
}

// run calls afterCell each time that nb is complete up to a further cell and safe to read.
func run(ctx context.Context, nb *notebook.Notebook, opt Options, afterCell func(*Provenance)) (*Provenance, error) {
	s, err := Start(ctx, nb, opt.Session)
	if err != nil {
		return nil, err
	}
	defer s.Close()
	if err := SetParameters(ctx, s, nb, opt.Params); err != nil {
		return nil, err
	}
	p := newProvenance(nb, opt)
	p.observe(s.Provenance(), nil)
	reset(nb)
	storeModules(nb, s.Modules())
	cells := Runnable(nb)
	s.Ahead(notebook.Sources(cells))

	out := newCollector(opt.Stdout, opt.Stderr)
	defer out.close()
	for i, cell := range cells {
		out.locked(func() { cell.Count = i + 1 })
		var failure *session.Error
		// By its place, since a file's ids may be missing or repeated.
		request := session.Request{Code: cell.Source, Cell: fmt.Sprint(i), Count: cell.Count}
		errors.As(s.Execute(ctx, request, sink{out, cell}), &failure)
		if stray := s.Stray(); failure == nil && stray != nil { // it would have ended a program
			failure = &session.Error{Name: stray.Name, Value: stray.Value, Traceback: stray.Traceback[:1]}
		}
		if failure == nil && ctx.Err() != nil && i < len(cells)-1 {
			failure = &session.Error{Name: "Interrupt", Value: "the run was stopped", Traceback: []string{"Interrupt: the run was stopped"}}
		}
		if failure != nil {
			sink{out, cell}.fail(failure)
		}
		p.observe(s.Provenance(), cell)
		out.locked(func() { storeModules(nb, s.Modules()) })
		if failure != nil && (ctx.Err() != nil || !opt.AllowErrors && !cell.HasTag(tagRaises)) {
			err := &CellError{cell, failure}
			p.Error = err.Error()
			return p, err
		}
		out.locked(func() { afterCell(p) })
	}
	p.Complete = true
	return p, nil
}

// Start checks that nb is written in Go, does the one-off build if that is due, and starts a session.
func Start(ctx context.Context, nb *notebook.Notebook, cfg session.Config) (*session.Session, error) {
	var spec struct{ Language string }
	var info struct{ Name string }
	_, _ = nb.Metadata.Get("kernelspec", &spec), nb.Metadata.Get("language_info", &info) // either may be missing
	if language := cmp.Or(spec.Language, info.Name, "go"); !slices.Contains([]string{"go", "golang"}, strings.ToLower(language)) {
		return nil, fmt.Errorf("the notebook is written in %s, not in Go", language)
	}
	var err error
	if cfg.Modules, err = ModulesOf(nb); err != nil {
		return nil, err
	}
	if err := session.Prepare(ctx, cfg); err != nil {
		return nil, err
	}
	return session.New(cfg), nil
}

// Runnable returns the cells that a run executes.
func Runnable(nb *notebook.Notebook) []*notebook.Cell {
	return slices.DeleteFunc(slices.Clone(nb.Cells), func(c *notebook.Cell) bool { return !runs(c) })
}

func runs(c *notebook.Cell) bool {
	return c.Type == notebook.Code && strings.TrimSpace(c.Source) != "" && !c.HasTag(tagSkip)
}

// reset removes all traces of an earlier run.
func reset(nb *notebook.Notebook) {
	for _, c := range nb.Cells {
		c.Count, c.Outputs = 0, nil
		delete(c.Metadata, "execution") // Jupyter's time stamps
	}
}
