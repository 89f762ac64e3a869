package sweep

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/gopherlab/gopherlab/internal/safefile"
)

const (
	// maxTasks fits Slurm's default MaxArraySize. With more points than tasks, a task runs several.
	maxTasks = 1000

	// The queue is asked ever more rarely, to spare the controller.
	firstPoll, lastPoll = 500 * time.Millisecond, 30 * time.Second
)

// tooManyTasks matches what sbatch says of an array beyond a limit of the site or the account.
var tooManyTasks = regexp.MustCompile(`(?i)MaxSubmit|GrpSubmit|job submit limit|invalid job array`)

// runSlurm submits the pending points and waits for them.
func runSlurm(ctx context.Context, t *tally, opt Options) error {
	if len(t.with(pending)) == 0 {
		return nil
	}
	j := jobOf(t.plan.Folder)
	queued, err := j.inQueue(ctx)
	if err != nil {
		return err
	}
	if queued {
		fmt.Fprintf(t.log, "Waiting for the Slurm job %s, which is still in the queue\n", j.name)
		if err := await(ctx, t, j); err != nil {
			return err
		}
	}
	if len(t.with(pending)) == 0 {
		return nil
	}
	if err := submit(ctx, t, j, opt); err != nil {
		return err
	}
	if err := await(ctx, t, j); err != nil {
		return err
	}
	for _, i := range t.with(pending) {
		t.collect(i, fmt.Errorf("its Slurm task ended without a result; see the logs in %s", t.plan.Folder))
	}
	return nil
}

// submit halves the array for as long as Slurm refuses its size.
func submit(ctx context.Context, t *tally, j *job, opt Options) error {
	p := *t.plan
	p.Points = nil
	for _, i := range t.with(pending) {
		p.Points = append(p.Points, t.plan.Points[i])
	}
	for p.Tasks = min(len(p.Points), cmp.Or(opt.Tasks, maxTasks)); ; p.Tasks /= 2 {
		id, err := submitArray(ctx, &p, j, opt)
		if err != nil && p.Tasks > 1 && tooManyTasks.MatchString(err.Error()) {
			continue
		} else if err != nil {
			return err
		}
		fmt.Fprintf(t.log, "Submitted %d points as the Slurm job array %s\n", len(p.Points), id)
		if each := (len(p.Points) + p.Tasks - 1) / p.Tasks; each > 1 {
			fmt.Fprintf(t.log, "It has %d tasks, which each run up to %d points within one time limit\n", p.Tasks, each)
		}
		return nil
	}
}

func submitArray(ctx context.Context, p *plan, j *job, opt Options) (id string, err error) {
	data, err := json.Marshal(p)
	if err != nil {
		return "", err
	}
	path := filepath.Join(p.Folder, "plan.json")
	if err := safefile.Write(path, data, 0o666); err != nil {
		return "", err
	}
	array := fmt.Sprintf("--array=0-%d", p.Tasks-1)
	if opt.Jobs > 0 {
		array += fmt.Sprintf("%%%d", opt.Jobs)
	}
	logs := filepath.Join(strings.ReplaceAll(p.Folder, "%", "%%"), "slurm-%A_%a.log")
	// A task that is requeued would otherwise clear its log.
	args := slices.Concat([]string{"--chdir=" + p.Folder, "--output=" + logs, "--open-mode=append"}, opt.Sbatch)
	return j.submit(ctx, script(append(slices.Clip(opt.Task), path)), append(args, array))
}

// script returns a shell script that runs a command, whatever its words hold.
func script(command []string) string {
	line := "exec"
	for _, word := range command {
		line += " '" + strings.ReplaceAll(word, "'", `'\''`) + "'"
	}
	return "#!/bin/sh\n" + line + "\n"
}

// await collects results until the job has left the queue.
func await(ctx context.Context, t *tally, j *job) error {
	const patience = 10 // polls in a row that a busy controller may fail
	faults := 0
	for pause := firstPoll; ; pause = min(pause+pause/8, lastPoll) {
		select {
		case <-ctx.Done():
			return fmt.Errorf("the Slurm job goes on: the same command waits for it, and scancel %s ends it",
				strings.Join(j.selection(), " "))
		case <-time.After(pause):
		}
		queued, err := j.inQueue(ctx)
		ended, open := err == nil && !queued, t.with(pending)
		if ended {
			open = append(open, t.with(failed)...) // a task that was stopped may have been requeued
		}
		for _, i := range open {
			t.collect(i, nil)
		}
		if ended {
			return nil
		}
		if err == nil {
			faults = 0
		} else if faults++; faults == patience {
			return err
		}
	}
}

// RunTask runs the share of a submitted plan that falls to this task of a Slurm job array.
func RunTask(ctx context.Context, planPath string) error {
	data, err := os.ReadFile(planPath)
	if err != nil {
		return err
	}
	var p plan
	if err := json.Unmarshal(data, &p); err != nil || p.Format != planFormat {
		return fmt.Errorf("%s is not a plan of this version of Gopherlab; start the sweep again", planPath)
	}
	task, err := strconv.ParseUint(os.Getenv("SLURM_ARRAY_TASK_ID"), 10, 31)
	if err != nil {
		return errors.New("SLURM_ARRAY_TASK_ID is not set: only gopherlab sweep --slurm starts this command")
	}
	if p.Kind == "" {
		p.Kind = cmp.Or(chosenKind(), nodeKind())
	}
	var faults []error
	for i := int(task); i < len(p.Points) && ctx.Err() == nil; i += cmp.Or(p.Tasks, maxTasks) {
		if p.read(p.path(p.Points[i])).status == done {
			continue // Slurm has requeued the task
		}
		if err := p.runPoint(ctx, p.Points[i], insistOn(p.Kind)); err != nil {
			faults = append(faults, fmt.Errorf("%v: %w", p.Points[i], err))
		}
	}
	return errors.Join(faults...)
}
