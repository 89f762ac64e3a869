package sweep

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/gopherlab/gopherlab/internal/safefile"
)

const (
	// maxTasks fits Slurm's default MaxArraySize. With more points, a task runs several.
	maxTasks = 1000

	// The queue is asked ever more rarely, to spare the controller.
	firstPoll, lastPoll = 500 * time.Millisecond, 30 * time.Second
)

// runSlurm submits the pending points and waits for them. The job's name stands
// for the folder, so a sweep that was killed finds its job again.
func runSlurm(ctx context.Context, t *tally, opt Options) error {
	if len(t.pending()) == 0 {
		return nil
	}
	name := "gopherlab-" + hash(t.plan.Folder)
	queued, err := inQueue(ctx, name)
	if err != nil {
		return err
	}
	if queued {
		fmt.Fprintf(t.log, "Waiting for the Slurm job %s, which is still in the queue\n", name)
		if err := await(ctx, t, name); err != nil {
			return err
		}
	}
	if len(t.pending()) == 0 {
		return nil
	}
	if err := submit(ctx, t, name, opt); err != nil {
		return err
	}
	if err := await(ctx, t, name); err != nil {
		return err
	}
	for _, i := range t.pending() {
		t.collect(i, fmt.Errorf("its Slurm task ended without a result; see the logs in %s", t.plan.Folder))
	}
	return nil
}

func submit(ctx context.Context, t *tally, name string, opt Options) error {
	job := *t.plan
	job.Points = nil
	for _, i := range t.pending() {
		job.Points = append(job.Points, t.plan.Points[i])
	}
	data, err := json.Marshal(job)
	if err != nil {
		return err
	}
	path := filepath.Join(job.Folder, "plan.json")
	if err := safefile.Write(path, data, 0o666); err != nil {
		return err
	}
	array := fmt.Sprintf("--array=0-%d", min(len(job.Points), maxTasks)-1)
	if opt.Jobs > 0 {
		array += fmt.Sprintf("%%%d", opt.Jobs)
	}
	logs := filepath.Join(strings.ReplaceAll(job.Folder, "%", "%%"), "slurm-%A_%a.log")
	args := slices.Concat([]string{"--chdir=" + job.Folder, "--output=" + logs}, opt.Sbatch, []string{"--parsable", "--job-name=" + name, array})
	id, err := slurm(ctx, script(append(slices.Clip(opt.Task), path)), "sbatch", args...)
	if err == nil {
		fmt.Fprintf(t.log, "Submitted %d points as the Slurm job array %s\n", len(job.Points), id)
	}
	return err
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
func await(ctx context.Context, t *tally, name string) error {
	const patience = 10 // polls in a row that a busy controller may fail
	faults := 0
	for pause := firstPoll; ; pause = min(pause+pause/8, lastPoll) {
		select {
		case <-ctx.Done():
			return fmt.Errorf("the Slurm job goes on: the same command waits for it, and scancel --name=%s ends it", name)
		case <-time.After(pause):
		}
		queued, err := inQueue(ctx, name)
		for _, i := range t.pending() {
			t.collect(i, nil)
		}
		if err == nil {
			faults = 0
		} else if faults++; faults == patience {
			return err
		}
		if err == nil && !queued {
			return nil
		}
	}
}

func inQueue(ctx context.Context, name string) (bool, error) {
	jobs, err := slurm(ctx, "", "squeue", "--noheader", "--all", "--user="+strconv.Itoa(os.Getuid()), "--name="+name, "--format=%i")
	return jobs != "", err
}

func slurm(ctx context.Context, stdin, program string, args ...string) (string, error) {
	var stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Stdin, cmd.Stderr = strings.NewReader(stdin), &stderr
	// These would filter the listing by the user's taste.
	cmd.Env = slices.DeleteFunc(os.Environ(), func(v string) bool { return strings.HasPrefix(v, "SQUEUE_") })
	out, err := cmd.Output()
	if errors.Is(err, exec.ErrNotFound) {
		return "", fmt.Errorf("%s is not on the PATH: --slurm works on a cluster's login node", program)
	} else if err != nil {
		return "", fmt.Errorf("%s: %w: %s", program, err, bytes.TrimSpace(stderr.Bytes()))
	}
	return strings.TrimSpace(string(out)), nil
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
	var faults []error
	for i := int(task); i < len(p.Points) && ctx.Err() == nil; i += maxTasks {
		if p.read(p.Points[i], nil).status == done {
			continue // Slurm has requeued the task
		}
		if err := p.runPoint(ctx, p.Points[i], nil); err != nil {
			faults = append(faults, fmt.Errorf("%v: %w", p.Points[i], err))
		}
	}
	return errors.Join(faults...)
}
