package main

import (
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/gopherlab/gopherlab/internal/devtest/standin"
	"github.com/gopherlab/gopherlab/internal/kernel/notebook"
	"github.com/gopherlab/gopherlab/internal/kernel/runner"
)

func TestProvenanceHasInputsButNoOutputs(t *testing.T) {
	f := sideBySide(t)
	f.must(os.Mkdir(f.path("data"), 0o700))
	for _, name := range []string{"read", "opened", "flags", "data/in", "log", "output"} {
		f.write(name, "1")
	}
	f.notebook("a.ipynb", "n := 1", `
		os.ReadFile("read"); os.Open("opened"); os.OpenFile("flags", os.O_RDONLY, 0); os.ReadFile("absent")
		fs.ReadFile(os.DirFS("data"), "in"); filepath.Glob("data/*"); os.ReadFile("/proc/cpuinfo")
		os.WriteFile("output", nil, 0o600); os.ReadFile("output"); os.ReadFile("cache")
		journal, _ := os.OpenFile("log", os.O_WRONLY|os.O_APPEND, 0)`, `
		journal.WriteString("more"); su3.Cold[complex128](2, 2).SaveRun("cache", rng.New(1))
		scratch, _ := os.MkdirTemp(".", ""); exec.Command("touch", scratch+"/a").Run(); os.ReadFile(scratch+"/a"); os.RemoveAll(scratch)`)
	f.gopherlab(0, "run", "a.ipynb")
	nb, err := notebook.Read(f.path("a.out.ipynb"))
	f.must(err)
	p, err := runner.ProvenanceOf(nb, f.path("a.out.ipynb"))
	f.must(err)
	got := fmt.Sprint(slices.Sorted(maps.Keys(p.Files)), slices.Sorted(maps.Keys(p.Folders)), p.Changed(map[string]string{}))
	if want := "[absent data/in flags opened read] [data]"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestSweepFollowsItsInputs(t *testing.T) {
	f := sideBySide(t)
	f.must(os.Mkdir(f.path("local"), 0o700))
	f.write("go.mod", "module example.com/mine\ngo 1.26\n")
	f.write("local/local.go", "package local\nfunc Offset() int { return 0 }\n")
	f.write("a.txt", "2")
	f.notebook("a.ipynb", "n := 0", `import "example.com/mine/local"
		text, _ := os.ReadFile("a.txt")
		factor, _ := strconv.Atoi(string(text))
		ops.Default()
		display.Record("y", n*factor+local.Offset())`)
	sweep := func(env ...string) string {
		cmd := f.command(program, "sweep", "a.ipynb", "-p", "n=1,2")
		cmd.Env = append(append(cmd.Environ(), "GOPHERLAB_DEVICE=cpu"), env...)
		return f.expect(0, cmd) + f.table("a.sweep.csv")
	}
	f.contains(sweep(), "| 1,2,ok, | 2,4,ok, |")
	f.contains(sweep(), "2 done already")
	f.write("a.txt", "100")
	f.contains(sweep(), "2 points run again, since a.txt has changed", "| 1,100,ok, | 2,200,ok, |")
	f.write("local/local.go", "package local\nfunc Offset() int { return 1 }\n")
	f.contains(sweep(), "since local/local.go has changed", "| 1,101,ok, | 2,201,ok, |")
	if os.Getenv("GOPHERLAB_NVRTC") != "" {
		f.contains(sweep(standin.GPU{}.Driver(t), "GOPHERLAB_DEVICE="), "since they ran on a CPU, and this sweep uses a GPU")
		f.contains(sweep(), "2 done already")
	}
}

func TestSweepIndexAndVerify(t *testing.T) {
	f := sideBySide(t)
	f.write("flow", "1")
	f.notebook("a.ipynb", "own := false\nn := 0\nsweepIndex := 0", `
		start, g := time.Now(), rng.New(7)
		if own { g = g.Stream(sweepIndex) }
		display.Record("x", g.Uint64()>>40)
		display.Record("took", time.Since(start))
		display.RecordTiming("rate", 1/time.Since(start).Seconds())
		display.Record("flow_time", len(os.Getenv("FLOW")))`)
	f.contains(f.gopherlab(0, "sweep", "a.ipynb", "-p", "n=1,2"), "2 points, such as n=1 and n=2, share the seed 7")
	if out := f.gopherlab(0, "sweep", "a.ipynb", "-p", "n=1,2", "-p", "own=true"); strings.Contains(out, "share") {
		t.Error(out)
	}
	f.contains(f.gopherlab(0, "verify", "a.sweep.csv"), "reproduces exactly (2 points), apart from",
		"skipped: cell 3: the recorded timing took", "the recorded timing rate")

	f.write("a.sweep.csv", strings.Replace(f.read("a.sweep.csv"), ",0,ok", ",5,ok", 1))
	changed := f.command(program, "verify", "a.sweep.points/")
	changed.Env = append(changed.Environ(), "FLOW=1")
	f.contains(f.expect(1, changed), "n=2 own=true: cell 3", "the recorded value flow_time", `n=1 own=true: the table has "5" under flow_time`)
}
