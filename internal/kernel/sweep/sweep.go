// Package sweep runs a notebook for each point of a grid of parameters, on this
// machine or as a Slurm job array, and gathers the recorded values in a CSV file.
//
// The only state is the executed notebook of each point, which appears in one
// step. Its name is a hash of the code and the point, so a sweep that is started
// again, or with a wider grid, runs just what is missing.
package sweep

import (
	"cmp"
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
	Tasks  int      // the most that the job array has; 0 is as many as Slurm takes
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

	if opt.Slurm {
		p.Kind = slurmKind(opt.Sbatch)
		open := p.Kind == ""
		t := newTally(p, opt)
		if open && p.Kind != "" && t.left > 0 {
			fmt.Fprintf(opt.Log, "The others run on a %s too; GOPHERLAB_DEVICE chooses another kind for all\n", p.Kind)
		}
		err = runSlurm(ctx, t, opt)
		return errors.Join(err, t.finish())
	}
	gpus, unusable := localGPUs()
	if p.Kind = cmp.Or(chosenKind(), onCPU); len(gpus) > 0 {
		p.Kind = onGPU
	}
	if unusable != nil {
		fmt.Fprintln(opt.Log, "note: a GPU cannot be used:", unusable)
	}
	t := newTally(p, opt)
	runLocally(ctx, t, opt.Jobs, gpus)
	return t.finish()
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
	addIndices(nb, points)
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
// It also fixes the versions of modules, so that all points get the same.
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
	versions, _, err := runner.PinModules(ctx, s, nb)
	if err != nil {
		return err
	}
	if len(versions) > 0 {
		p.Code = hash(p.Code, versions)
		if p.Notebook, err = nb.Bytes(); err != nil {
			return err
		}
	}
	longest := slices.MaxFunc(opt.Axes, func(a, b Axis) int { return len(a.Values) - len(b.Values) })
	for i := range longest.Values {
		var point Point
		for _, axis := range opt.Axes {
			point = append(point, session.Param{Name: axis.Name, Value: axis.Values[i%len(axis.Values)]})
		}
		if first := p.Points[0]; len(first) > len(point) {
			point = append(point, first[len(point)]) // the index
		}
		if _, err := runner.CheckParameters(ctx, s, nb, point); err != nil {
			return err
		}
	}
	return nil
}
