package main

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/gopherlab/gopherlab/internal/devtest/long"
)

// sweepNotebook logs each point that starts. Point 2 fails while the file "broken"
// exists, and point 3 waits while "hold" does.
func (f folder) sweepNotebook() {
	f.notebook("a.ipynb", "n := 0\nscale := 1.0", `
file, _ := os.CreateTemp(".", fmt.Sprintf("started-%d-", n))
file.Close()
exists := func(name string) bool { _, err := os.Stat(name); return err == nil }
if n == 2 && exists("broken") {
	panic("as asked")
}
for n == 3 && exists("hold") {
	time.Sleep(10 * time.Millisecond)
}
display.Record("square", scale*float64(n*n))
display.Record("task", os.Getenv("SLURM_ARRAY_TASK_ID"))`)
	f.write("broken", "")
	f.write("hold", "")
}

// table returns a CSV file without its last column, on one line.
func (f folder) table(name string) string {
	return regexp.MustCompile(`,[^,\n]*\n`).ReplaceAllString(f.read(name), " | ")
}

func (f folder) starts(want map[string]int) {
	f.Helper()
	for n, count := range want {
		if files, _ := filepath.Glob(f.path("started-" + n + "-*")); len(files) != count {
			f.Errorf("point %s has started %d times, want %d", n, len(files), count)
		}
	}
}

func TestSweep(t *testing.T) {
	f := sideBySide(t)
	f.sweepNotebook()
	f.contains(f.gopherlab(1, "sweep", "a.ipynb", "-p", "n=1,2,2.5"), "2.5")
	f.starts(map[string]int{"1": 0})

	args := []string{"sweep", "a.ipynb", "-p", "n=1:3", "-p", "scale=0.5"}
	f.write("a.sweep.csv", "earlier")
	killed := f.startUntil("started-3-*", append(args, "-j", "1")...)
	f.contains(f.gopherlab(1, args...), "another sweep")
	f.must(killed.Process.Kill())
	_ = killed.Wait()
	f.contains(f.read("a.sweep.csv"), "earlier")
	f.contains(f.table("a.sweep.partial.csv"), "| 1,0.5,0.5,,ok, |", "| 3,0.5,,,pending, |")

	f.must(os.Remove(f.path("hold")))
	f.contains(f.gopherlab(1, args...), "1 done already", "n=2 scale=0.5: failed", "1 failed")
	f.contains(f.table("a.sweep.csv"), "n,scale,square,task,status,error | 1,0.5,0.5,,ok, | 2,0.5,,,failed,", "as asked", "| 3,0.5,4.5,,ok, |")

	f.must(os.Remove(f.path("broken")))
	f.gopherlab(0, "sweep", "a.ipynb", "-p", "scale=0.5", "-p", "n=1:4")
	f.contains(f.table("a.sweep.csv"), "| 0.5,1,0.5,,ok, | 0.5,2,2,,ok, | 0.5,3,4.5,,ok, | 0.5,4,8,,ok, |")
	f.starts(map[string]int{"1": 1, "2": 3, "3": 2, "4": 1})

	f.write("a.ipynb", strings.Replace(f.read("a.ipynb"), "n*n", "n*n*n", 1))
	f.gopherlab(0, "sweep", "a.ipynb", "-p", "scale=0.5", "-p", "n=4")
	f.contains(f.table("a.sweep.csv"), "| 0.5,4,32,,ok, |")
}

func TestSweepShowsWhatWentWrongUnnoticed(t *testing.T) {
	f := sideBySide(t)
	f.notebook("a.ipynb", `text := "1"`, "n, err := strconv.Atoi(text)",
		"var wg sync.WaitGroup\nstart, inverse := make(chan bool), 0\nwg.Add(1)\ngo func() { defer wg.Done(); <-start; inverse = 1 / (n - 1) }()",
		"close(start)\nwg.Wait()", `display.Record("inverse", inverse)`)
	f.contains(f.gopherlab(1, "sweep", "a.ipynb", "-p", "text=2,x,1"), "text=x: ok: cell 3, line 1: unchecked error")
	f.contains(f.table("a.sweep.csv"), "| 2,1,ok, |", `| x,-1,ok,"cell 3, line 1: unchecked error: strconv.Atoi`, "failed,", "cell 4, line 4: runtime error: integer divide by zero")
}

func TestSweepOnSlurm(t *testing.T) {
	long.Only(t, "starts a cluster")
	need(t, "slurmctld", "slurmd", "munged", "ip", "unshare")
	if os.Geteuid() != 0 {
		t.Skip("only root can start the cluster")
	}
	f := sideBySide(t)
	f.sweepNotebook()
	cluster, err := filepath.Abs("../../scripts/with-slurm")
	f.must(err)
	f.contains(f.expect(0, f.command(cluster, "timeout", "300", "bash", "-c", `
		sweep="sweep a.ipynb --slurm -p n=1:3 -o it's%a.csv"
		"$0" $sweep --sbatch=--partition=absent
		"$0" $sweep --sbatch=--time=5 & pid=$!
		while kill -0 $pid && ! ls started-3-* >/dev/null 2>&1; do sleep 0.1; done
		kill -9 $pid; wait $pid
		"$0" $sweep 2>resumed & pid=$!
		while kill -0 $pid && ! grep -qs Waiting resumed; do sleep 0.1; done
		rm hold; wait $pid; echo "status $?"; cat resumed; cp *a.csv first
		rm broken; "$0" $sweep`, program)),
		"invalid partition", "Submitted 3 points", "still in the queue", "status 1", "Submitted 1 points")
	f.contains(f.table("first"), "| 1,1,0,ok, | 2,,,failed,", "| 3,9,2,ok, |")
	f.contains(f.table("it's%a.csv"), "| 1,1,0,ok, | 2,4,0,ok, | 3,9,2,ok, |")
	f.starts(map[string]int{"1": 1, "3": 1})
}
