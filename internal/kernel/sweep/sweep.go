// Package sweep runs a notebook for each point of a grid of parameters, on this
// machine or as a Slurm job array, and gathers the recorded values in a CSV file.
//
// The only state is the executed notebook of each point, which appears in one
// step. Its name is a hash of the code and the point, so a sweep that is started
// again, or with a wider grid, runs just what is missing.
package sweep

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gofrs/flock"

	"github.com/gopherlab/gopherlab/internal/kernel/notebook"
	"github.com/gopherlab/gopherlab/internal/kernel/runner"
	"github.com/gopherlab/gopherlab/internal/kernel/session"
	"github.com/gopherlab/gopherlab/internal/safefile"
)

// Options describe a sweep.
type Options struct {
	Notebook string
	Axes     []Axis
	Table    string // the CSV file; the points go into the folder NAME.points beside it
	Jobs     int    // points at once; 0 is one for each GPU or core, or with Slurm no limit

	Slurm  bool
	Sbatch []string // further arguments for sbatch
	Task   []string // the command that an array task runs, before the argument for [RunTask]

	Log io.Writer // gets the progress
}

// Run does the points that are missing or have failed, and writes the table.
// It returns an error unless every point has succeeded.
func Run(ctx context.Context, opt Options) error {
	p, err := newPlan(opt)
	if err != nil {
		return err
	}
	if err := p.check(ctx, opt); err != nil {
		return err
	}
	if err := errors.Join(safefile.Check(opt.Table), os.MkdirAll(p.Folder, 0o777)); err != nil {
		return err
	}
	lock := flock.New(filepath.Join(p.Folder, "lock"))
	defer lock.Close()
	// Some cluster file systems have no locks. Two sweeps there repeat work, but damage nothing.
	if locked, err := lock.TryLock(); err == nil && !locked {
		return fmt.Errorf("another sweep is writing %s", opt.Table)
	}

	t := newTally(p, opt)
	if opt.Slurm {
		err = runSlurm(ctx, t, opt)
	} else {
		err = runLocally(ctx, t, opt)
	}
	return errors.Join(err, t.finish())
}

func newPlan(opt Options) (*plan, error) {
	if !strings.EqualFold(filepath.Ext(opt.Table), ".csv") {
		return nil, fmt.Errorf("the name of the table, %s, must end in .csv", opt.Table)
	}
	points, err := grid(opt.Axes)
	if err != nil {
		return nil, err
	}
	nb, err := notebook.Read(opt.Notebook)
	if err != nil {
		return nil, err
	}
	p := &plan{Format: planFormat, Points: points, Code: codeHash(nb)}
	if p.Dir, err = filepath.Abs(filepath.Dir(opt.Notebook)); err != nil {
		return nil, err
	}
	if p.Folder, err = filepath.Abs(runner.Beside(opt.Table, ".points")); err != nil {
		return nil, err
	}
	p.Notebook, err = nb.Bytes()
	return p, err
}

// check tries every value of every axis, so that a slip is found before anything runs.
func (p *plan) check(ctx context.Context, opt Options) error {
	nb, err := notebook.Parse(p.Notebook)
	if err != nil {
		return err
	}
	s, err := runner.Start(ctx, nb, session.Config{Dir: p.Dir, Progress: func(step string) { fmt.Fprintln(opt.Log, step) }})
	if err != nil {
		return err
	}
	defer s.Close()
	longest := slices.MaxFunc(opt.Axes, func(a, b Axis) int { return len(a.Values) - len(b.Values) })
	for i := range longest.Values {
		var point Point
		for _, axis := range opt.Axes {
			point = append(point, session.Param{Name: axis.Name, Value: axis.Values[i%len(axis.Values)]})
		}
		if _, err := runner.CheckParameters(ctx, s, nb, point); err != nil {
			return err
		}
	}
	return nil
}
