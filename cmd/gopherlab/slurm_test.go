package main

import (
	"os"
	"os/exec"
	"testing"

	"github.com/gopherlab/gopherlab/internal/devtest/standin"
)

// A site that the one-node cluster cannot be: it has two clusters, takes two jobs of a
// user, and stops the task that makes the file "preempt", to run it again later.
const (
	siteSbatch = `#!/bin/bash
for arg; do case $arg in --array=*) last=${arg#*-*-*-} ;; --clusters=*) cluster=${arg##*[=,]} ;; esac; done
[ "$last" -lt 2 ] || { echo "sbatch: error: QOSMaxSubmitJobPerUserLimit" >&2; exit 1; }
cat >script; touch "queued-$cluster"; echo "$last" >>submitted
(for task in $(seq 0 "$last"); do
	export SLURM_ARRAY_TASK_ID=$task
	sh script & pid=$!
	while kill -0 $pid && [ ! -e preempt ]; do sleep 0.1; done
	if [ -e preempt ]; then
		kill $pid; wait $pid; touch requeued
		for _ in $(seq 600); do grep -qs failed a.sweep.csv && break; sleep 0.1; done
		rm preempt; sh script
	fi
done; rm "queued-$cluster") >>log 2>&1 &
echo "17${cluster:+;$cluster}"
`
	siteSqueue = `#!/bin/bash
for arg; do case $arg in --clusters=*) cluster=${arg#*=}; echo "CLUSTER: $cluster" ;; esac; done
[ ! -e "queued-$cluster" ] || echo 17
`
)

func (f folder) onSite(args ...string) *exec.Cmd {
	for name, script := range map[string]string{"sbatch": siteSbatch, "squeue": siteSqueue} {
		f.write(name, script)
		f.must(os.Chmod(f.path(name), 0o700))
	}
	cmd := f.command(program, append([]string{"sweep", "a.ipynb", "--slurm"}, args...)...)
	cmd.Env = append(cmd.Environ(), "PATH="+f.dir+":"+os.Getenv("PATH"), "GOPHERLAB_DEVICE=")
	return cmd
}

func TestSweepAtAStrictSite(t *testing.T) {
	f := sideBySide(t)
	f.notebook("a.ipynb", "n := 0", `
		if _, err := os.Stat("requeued"); n == 1 && err != nil { os.WriteFile("preempt", nil, 0o600); time.Sleep(time.Hour) }
		display.Record("task", os.Getenv("SLURM_ARRAY_TASK_ID"))`)
	out := f.expect(0, f.onSite("-p", "n=1:4", "--sbatch=--clusters=near,far"))
	f.contains(out+f.table("a.sweep.csv"), "It has 2 tasks", "n=1: failed", "| 1,0,ok, | 2,1,ok, | 3,0,ok, | 4,1,ok, |")
	f.expect(0, f.onSite("-p", "n=1:6", "--tasks=1"))
	if got := f.read("submitted"); got != "1\n0\n" {
		t.Errorf("the arrays that were submitted end at %q", got)
	}
}

func TestSweepOnNodesWithoutNVRTC(t *testing.T) {
	f := sideBySide(t)
	f.notebook("a.ipynb", "n := 0", `display.Record("sum", ops.Sum(ops.Zeros[float64](n)))`)
	cmd := f.onSite("-p", "n=1")
	cmd.Env = append(cmd.Env, standin.GPU{}.Driver(t), "GOPHERLAB_NVRTC="+t.TempDir())
	f.contains(f.expect(1, cmd), "n=1: failed", "no suitable NVRTC")
}
