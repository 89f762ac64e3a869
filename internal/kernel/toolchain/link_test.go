package toolchain

import (
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"
)

// workspace returns one of the user's installation, which a test may tamper with.
func workspace(t *testing.T) *Workspace {
	in, err := Install(t.Context(), "", func(string) {})
	if err != nil {
		t.Fatal(err)
	}
	w, err := in.NewWorkspace(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = errors.Join(w.Close(), in.Close()) })
	return w
}

// offer returns the links that a worker is offered for some statements, and what it prints.
func offer(t *testing.T, w *Workspace, imports, statements string) (links, printed string, err error) {
	// The name keeps a plugin of an earlier run from being found in the cache.
	source := fmt.Sprintf("package main\nimport (%s)\nfunc main() {}\nfunc Run() { %s }\n// %s", imports, statements,
		t.TempDir())
	p, err := w.programOf(t.Context(), source)
	if err != nil {
		t.Fatal(err)
	}
	err = w.Offer(t.Context(), p, func(plugin string) error {
		links += filepath.Base(plugin)[:4] + " "
		worker := exec.Command(w.Worker(), plugin)
		worker.Env = append(worker.Environ(), "GOPHERLAB_DEVICE=cpu") // these statements are not translated for a GPU
		out, err := output(worker)
		printed = string(out)
		return err
	})
	return strings.TrimSpace(links), printed, err
}

const (
	fmtAndOps = `"fmt"; "` + Module + `/ops"`
	withOps   = "fmt.Print(ops.Sum(ops.Fill(ops.Zeros[float64](2), 3.5)))"
)

func TestEachLinkAndEachRetry(t *testing.T) {
	for _, c := range []struct {
		name, imports, statements, links string
		tamper                           func(*Workspace)
	}{
		{"the worker has all", `"fmt"`, "fmt.Print(7)", "thin", nil},
		{"it has the library's instances", fmtAndOps, withOps, "lean", nil},
		{"it has those for the usual entries", fmtAndOps,
			"fmt.Print(real(ops.Map(nil, ops.Zeros[int](1), func(int) complex128 { return 7 }).At(0)))", "lean", nil},
		{"it lacks an instance", `"fmt"; "` + Module + `/ops"`,
			"type p struct{ a, b float64 }; g := ops.NewGrid2[p](1, 1); g.Set(0, 0, p{3, 7}); " +
				"fmt.Print(ops.Max(ops.Map(nil, g.Vector(), func(v p) float64 { return v.b })))", "lean thin", nil},
		{"it lacks an instance, beside a solver", fmtAndOps + `; "` + Module + `/ops/solve"`,
			"x := ops.Zeros[float64](ops.Zeros[[2]int8](1).Len()); half := solve.Func(1, func(y, x *ops.Vector[float64]) " +
				"{ ops.Scale(y, 0.5, x) }); solve.Solve(half, ops.FromSlice([]float64{3.5}), x, solve.Options{}); " +
				"fmt.Printf(\"%.0f\", x.At(0))", "lean thin", nil},
		{"it lacks a function", `"fmt"; "syscall"`, "syscall.Times(nil); fmt.Print(7)", "thin full", nil},
		{"it lacks a package", `"fmt"; "encoding/ascii85"`, "fmt.Print(7 + ascii85.Encode(nil, nil))", "full", nil},
		{"it lacks a function, beside the library", fmtAndOps + `; "syscall"`, "syscall.Times(nil); " + withOps,
			"lean thin full", nil},
		{"ld fails", fmtAndOps, withOps, "full", func(w *Workspace) { w.Linker = "false" }},
		{"the lean link is off", fmtAndOps, withOps, "thin",
			func(w *Workspace) { w.Unusable[Lean] = "a test" }},
		{"the thin link is off", `"fmt"`, "fmt.Print(7)", "full", func(w *Workspace) { w.Unusable[Thin] = "a test" }},
		{"Go has trimmed its cache", `"fmt"`, "fmt.Print(7)", "thin",
			func(w *Workspace) { w.Package("fmt").Export = "/gone" }},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			w := workspace(t)
			if c.tamper != nil {
				c.tamper(w)
			}
			links, printed, err := offer(t, w, c.imports, c.statements)
			if !regexp.MustCompile("^"+c.links+"$").MatchString(links) || printed != "7" || err != nil {
				t.Errorf("offered %q, want %q; printed %q; %v", links, c.links, printed, err)
			}
		})
	}
}

func TestACompileErrorIsNotRetried(t *testing.T) {
	t.Parallel()
	links, _, err := offer(t, workspace(t), fmtAndOps, withOps+"; missing()")
	if links != "" || !errors.As(err, new(CompileError)) {
		t.Errorf("offered %q; %v", links, err)
	}
}

func TestTheQuickLinksPassTheirCheck(t *testing.T) {
	if err := workspace(t).Slowness(); err != nil {
		t.Error(err)
	}
}

func TestTheCheckSaysWhyQuickLinksFail(t *testing.T) {
	t.Parallel()
	w := workspace(t)
	w.Linker = "/no/such/ld"
	err := w.check(t.Context())
	if err != nil || !strings.Contains(fmt.Sprint(w.Slowness()), "/no/such/ld: no such file") {
		t.Errorf("%v; %v", err, w.Slowness())
	}
}

func TestTheCheckNamesWhatIsNotTrue(t *testing.T) {
	t.Parallel()
	// As if the dynamic loader had stopped uniting symbols.
	cells := txtar.Parse([]byte(strings.ReplaceAll(string(checks), SharedPrefix+"count", "ownCount"))).Files
	err := workspace(t).try(t.Context(), Thin, cells)
	if !strings.Contains(fmt.Sprint(err), "makes one variable of two") {
		t.Error(err)
	}
}
