package main

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/gopherlab/gopherlab/internal/kernel/notebook"
	"github.com/gopherlab/gopherlab/internal/kernel/runner"
	"github.com/gopherlab/gopherlab/internal/kernel/session"
	"github.com/gopherlab/gopherlab/internal/kernel/sweep"
	"github.com/gopherlab/gopherlab/internal/kernel/verify"
)

// inFolder configures a session that works in dir and reports the one-off build.
func inFolder(dir string) session.Config {
	return session.Config{Dir: dir, Progress: func(step string) { fmt.Fprintln(os.Stderr, step) }}
}

// repeated declares a flag that may be given many times.
func repeated[T any](flags *flag.FlagSet, dst *[]T, name, usage string, parse func(string) (T, error)) {
	flags.Func(name, usage+"; may be repeated", func(text string) error {
		value, err := parse(text)
		*dst = append(*dst, value)
		return err
	})
}

const paramUsage = "set a variable of the cell tagged \"parameters\", as `name=value`"

const jobsUsage = "run `N` points at once (default: one for each GPU, or else for each core)"

func runCommand(flags *flag.FlagSet) action {
	var opt runner.Options
	out := flags.String("o", "", "write the executed notebook to `FILE` (default NAME.out.ipynb)")
	figures := flags.String("figures", "", "also save each picture in `DIR`")
	quiet := flags.Bool("q", false, "do not print the output of cells")
	flags.BoolVar(&opt.AllowErrors, "allow-errors", false, "go on after a cell has failed")
	repeated(flags, &opt.Params, "p", paramUsage, runner.ParseParam)
	return func(ctx context.Context, operands []string) error {
		nb, err := notebook.Read(operands[0])
		if err != nil {
			return err
		}
		opt.Session = inFolder(filepath.Dir(operands[0]))
		if !*quiet {
			opt.Stdout, opt.Stderr = os.Stdout, os.Stderr
			// A reader that leaves early, such as head, must not cost the result.
			signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
		}
		saved, err := runner.RunTo(ctx, nb, cmp.Or(*out, runner.Beside(operands[0], ".out.ipynb")), opt)
		if saved == "" {
			return err
		}
		written := []string{saved}
		if *figures != "" {
			pictures, fault := runner.SaveFigures(nb, *figures)
			written, err = append(written, pictures...), errors.Join(err, fault)
		}
		for _, path := range written {
			fmt.Fprintln(os.Stderr, "Wrote", path)
		}
		return err
	}
}

func verifyCommand(flags *flag.FlagSet) action {
	opt := verify.Options{Tolerance: verify.DefaultTolerance}
	dir := flags.String("dir", "", "run the cells in `DIR` (default: where they ran)")
	jobs := flags.Uint("j", 0, "of a sweep, "+jobsUsage)
	flags.Float64Var(&opt.Tolerance.Rel, "rtol", opt.Tolerance.Rel, "relative tolerance across kinds of device; if given, on the same kind too")
	flags.Float64Var(&opt.Tolerance.Abs, "atol", opt.Tolerance.Abs, "absolute tolerance, likewise")
	return func(ctx context.Context, operands []string) error {
		if !(opt.Tolerance.Rel >= 0 && opt.Tolerance.Abs >= 0) {
			return usageError{errors.New("a tolerance must be a number of at least 0")}
		}
		flags.Visit(func(f *flag.Flag) { opt.Loose = opt.Loose || strings.HasSuffix(f.Name, "tol") })
		opt.Session = inFolder(*dir)
		var report *verify.Report
		var err error
		if sweep.IsSweep(operands[0]) {
			report, err = sweep.Verify(ctx, operands[0], opt, int(min(*jobs, sweep.MaxPoints)), os.Stderr)
		} else {
			report, err = verify.File(ctx, operands[0], opt)
		}
		if err != nil {
			return err
		}
		return printReport(operands[0], report, opt.Tolerance)
	}
}

func printReport(path string, report *verify.Report, tolerance verify.Tolerance) error {
	for _, note := range report.Notes {
		fmt.Println("note:", note)
	}
	for _, what := range report.Skipped {
		fmt.Println("skipped:", what)
	}
	how, compared := "exactly", fmt.Sprint(report.Cells, " cells")
	if !report.Exact {
		how = fmt.Sprintf("within rtol %g and atol %g", tolerance.Rel, tolerance.Abs)
	}
	if report.Points > 0 {
		compared = fmt.Sprint(report.Points, " points")
	}
	if len(report.Differences) > 0 {
		fmt.Println(strings.Join(report.Differences, "\n"))
		fmt.Println(`note: mark timings with display.RecordTiming, display.Transient or the cell tag "timing"`)
		return fmt.Errorf("%s does not reproduce %s", path, how)
	}
	proviso := ""
	if len(report.Skipped) > 0 {
		proviso = ", apart from what was skipped"
	}
	fmt.Printf("%s reproduces %s (%s)%s\n", path, how, compared, proviso)
	return nil
}

func sweepCommand(flags *flag.FlagSet) action {
	opt := sweep.Options{Log: os.Stderr}
	out := flags.String("o", "", "write the table to `FILE`.csv (default NAME.sweep.csv)")
	jobs := flags.Uint("j", 0, jobsUsage)
	tasks := flags.Uint("tasks", 0, "give the Slurm job array at most `N` tasks, which share the points")
	flags.BoolVar(&opt.Slurm, "slurm", false, "run the points as a Slurm job array")
	repeated(flags, &opt.Axes, "p", "the values of a parameter, as `name=a,b,c` or name=first:last:step", sweep.ParseAxis)
	repeated(flags, &opt.Sbatch, "sbatch", "pass an `OPTION` to sbatch, as in --sbatch=--gpus=1", func(s string) (string, error) { return s, nil })
	return func(ctx context.Context, operands []string) error {
		if (len(opt.Sbatch) > 0 || *tasks > 0) && !opt.Slurm {
			return usageError{errors.New("--sbatch and --tasks need --slurm")}
		}
		self, err := os.Executable()
		if err != nil {
			return err
		}
		opt.Notebook, opt.Table = operands[0], cmp.Or(*out, runner.Beside(operands[0], ".sweep.csv"))
		opt.Jobs, opt.Task = int(min(*jobs, sweep.MaxPoints)), []string{self, "sweep-task"}
		opt.Tasks = int(min(*tasks, sweep.MaxPoints))
		return sweep.Run(ctx, opt)
	}
}

func sweepTaskCommand(*flag.FlagSet) action {
	return func(ctx context.Context, operands []string) error { return sweep.RunTask(ctx, operands[0]) }
}

func exportCommand(flags *flag.FlagSet) action {
	var params []session.Param
	out := flags.String("o", "", "write the Go module into `DIR`, which must be new or empty (default NAME)")
	repeated(flags, &params, "p", paramUsage, runner.ParseParam)
	return func(ctx context.Context, operands []string) error {
		nb, err := notebook.Read(operands[0])
		if err != nil {
			return err
		}
		dir := cmp.Or(*out, runner.Beside(operands[0], ""))
		if err := runner.Export(ctx, nb, dir, inFolder(filepath.Dir(operands[0])), params); err != nil {
			return err
		}
		fmt.Fprintf(os.Stderr, "Wrote %s; go run . in that folder runs it\n", dir)
		return nil
	}
}
