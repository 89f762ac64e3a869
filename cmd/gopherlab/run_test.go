package main

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/gopherlab/gopherlab/internal/kernel/notebook"
	"github.com/gopherlab/gopherlab/internal/kernel/runner"
)

func TestParameters(t *testing.T) {
	f := sideBySide(t)
	f.notebook("a.ipynb", "n := 2\nbeta := 6.0\nlabel := \"x\"", `os.WriteFile("ran", nil, 0o600)`, `fmt.Println(n, beta, label)`)
	input := f.read("a.ipynb")
	for param, want := range map[string]string{"gamma=1": "gamma", "n=1.5": "int", "beta=hot": "float64"} {
		f.contains(f.gopherlab(1, "run", "a.ipynb", "-p", param), want)
	}
	if f.exists("ran") || f.exists("a.out.ipynb") {
		t.Error("a refused run has left files")
	}
	f.contains(f.gopherlab(0, "run", "a.ipynb", "-p", "beta=5.7", "-p", `label=a"); panic("b`), `2 5.7 a"); panic("b`)
	f.contains(f.gopherlab(0, "run", "a.out.ipynb", "-o", "a.out.ipynb", "-p", "n=3"), "3 6 x")
	if out := f.read("a.out.ipynb"); strings.Count(out, "injected-parameters") != 1 || f.read("a.ipynb") != input {
		t.Errorf("the input has changed, or the output is\n%s", out)
	}
}

func TestFailingCell(t *testing.T) {
	f := sideBySide(t)
	f.notebook("a.ipynb", `fmt.Println("one")`, "fmt.Println(\"two\")\npanic(\"no\")", `fmt.Println("three")`)
	f.contains(f.gopherlab(1, "run", "a.ipynb"), "cell 2 failed", "line 2")
	out := f.read("a.out.ipynb")
	f.contains(out, `"one\n"`, `"two\n"`, `"ename": "Panic"`, `"complete": false`)
	if strings.Contains(out, `"three\n"`) {
		t.Error("a cell ran after the failure")
	}
	f.contains(f.gopherlab(0, "run", "--allow-errors", "a.ipynb"), "three")
	f.gopherlab(0, "verify", "a.out.ipynb")
}

func TestProvenanceAndVerify(t *testing.T) {
	f := sideBySide(t)
	const vector = "%%MatrixMarket matrix array real general\n2 1\n3\n4\n"
	f.write("v.mtx", vector)
	f.notebook("a.ipynb", "seed := uint64(7)",
		"start := time.Now()\nx := ops.Zeros[float64](100)\nrng.Uniform(rng.New(seed), x, 0, 1)\nfmt.Println(ops.Norm2(x), time.Since(start))",
		"v, _ := sparse.ReadVector[float64](\"v.mtx\")\ndisplay.Record(\"norm\", ops.Norm2(v))")
	f.gopherlab(0, "run", "a.ipynb", "-p", "seed=42", "-o", "results/a.ipynb")

	nb, err := notebook.Read(f.path("results/a.ipynb"))
	f.must(err)
	p, err := runner.ProvenanceOf(nb, f.path("results/a.ipynb"))
	f.must(err)
	want := fmt.Sprintf("map[seed:42] [42] map[v.mtx:%x] 5", sha256.Sum256([]byte(vector)))
	if got := fmt.Sprintf("%v %v %v %s", p.Parameters, p.Seeds, p.Files, p.Values()["norm"]); got != want || p.Go == "" || p.Device == "" || len(p.Modules) == 0 {
		t.Errorf("got %s, want %s, in %+v", got, want, p)
	}

	f.contains(f.gopherlab(0, "verify", "results/a.ipynb"), "reproduces exactly")
	onCPU := f.command(program, "verify", "results/a.ipynb")
	onCPU.Env = append(os.Environ(), "GOPHERLAB_DEVICE=cpu", "GOMAXPROCS=1")
	f.expect(0, onCPU)
	f.write("v.mtx", strings.Replace(vector, "4", "4.000000001", 1))
	f.contains(f.gopherlab(1, "verify", "results/a.ipynb"), "v.mtx has changed", "cell 4 (v, _ :=", "norm")
}

func TestVerifyASolve(t *testing.T) {
	f := sideBySide(t)
	f.notebook("a.ipynb", "b, x := ops.Zeros[float64](512), ops.Zeros[float64](512)\nrng.Uniform(rng.New(1), b, -1, 1)",
		"res, _ := solve.CG(sparse.Poisson3D[float64](8), b, x, solve.Options{})\ndisplay.Record(\"result\", res)\nres", "plots.Convergence(res)")
	f.gopherlab(0, "run", "a.ipynb")
	f.contains(f.gopherlab(0, "verify", "a.out.ipynb"), "reproduces exactly (3 cells)")
}

func TestKillKeepsTheEarlierResult(t *testing.T) {
	f := sideBySide(t)
	f.notebook("a.ipynb", `fmt.Println("so far")`, "os.WriteFile(\"started\", nil, 0o600)\nfor {\n}")
	f.write("a.out.ipynb", "earlier")
	for _, signal := range []syscall.Signal{syscall.SIGKILL, syscall.SIGTERM} {
		cmd := f.startUntil("started", "run", "a.ipynb")
		f.must(cmd.Process.Signal(signal))
		if cmd.Wait() == nil || f.read("a.out.ipynb") != "earlier" {
			t.Errorf("%v: the run has succeeded or replaced the result", signal)
		}
		f.must(os.Remove(f.path("started")))
	}
	f.contains(f.read("a.out.partial.ipynb"), `"so far\n"`, "Interrupt")
}

func TestFullDisk(t *testing.T) {
	f := sideBySide(t)
	if err := f.command(need(t, "unshare"), "--map-root-user", "--mount", "true").Run(); err != nil {
		t.Skip("cannot mount a small file system:", err)
	}
	f.notebook("a.ipynb", `fmt.Println("precious", strings.Repeat("x", 20000))`, `_ = os.WriteFile("disk/filler", make([]byte, 1<<20), 0o600)`)
	cmd := f.command("unshare", "--map-root-user", "--mount", "sh", "-c",
		`mount -t tmpfs -o size=64k none disk; echo earlier >disk/a.ipynb; "$0" run -q a.ipynb -o disk/a.ipynb; echo status $? $(ls -A disk; cat disk/a.ipynb)`, program)
	f.must(os.Mkdir(f.path("disk"), 0o700))
	cmd.Env = append(os.Environ(), "TMPDIR="+f.dir)
	f.contains(f.expect(0, cmd), "cannot save disk/a.ipynb: no space left on device", "status 1 a.ipynb filler earlier")
	rescued, _ := filepath.Glob(f.path("gopherlab-rescued-*/a.ipynb"))
	if len(rescued) != 1 {
		t.Fatalf("the rescued files are %v", rescued)
	}
	f.contains(f.read(strings.TrimPrefix(rescued[0], f.dir)), "precious xxx")
}

func TestExport(t *testing.T) {
	f := sideBySide(t)
	f.notebook("a.ipynb", "n := 2", "func square(x int) int { return x * x }", "x := ops.FromSlice([]float64{3, 4})\nfmt.Println(square(n), ops.Norm2(x))", "n + 1")
	want, err := f.command(program, "run", "a.ipynb", "-p", "n=5").Output()
	f.must(err)
	f.gopherlab(0, "export", "a.ipynb", "-p", "n=5")
	if got := f.expect(0, f.command("go", "run", "-C", "a", ".")); got != string(want) || got != "25 5\n6\n" {
		t.Errorf("the program prints %q and the notebook %q", got, want)
	}
}
