package jit_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/gopherlab/gopherlab/internal/devtest"
	"github.com/gopherlab/gopherlab/internal/translate"
	"github.com/gopherlab/gopherlab/internal/translate/rewrite"
)

// module returns a new module with the files of a folder of testdata, which may import the library's internal packages.
func module(t *testing.T, folder string) string {
	t.Helper()
	dir := t.TempDir()
	root, err := filepath.Abs("../..")
	must(t, err)
	must(t, os.CopyFS(dir, os.DirFS(filepath.Join("testdata", folder))))
	for _, name := range []string{"go.mod", "go.sum"} {
		text, err := os.ReadFile(filepath.Join(root, name))
		must(t, err)
		if name == "go.mod" {
			text = []byte(strings.Replace(string(text), translate.Module, translate.Runtime+"/testdata/copy", 1))
			text = fmt.Appendf(text, "require %s v0.0.0\nreplace %[1]s => %q\n", translate.Module, root)
		}
		must(t, os.WriteFile(filepath.Join(dir, name), text, 0o600))
	}
	return dir
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// translated runs the go command as "gopherlab go" does.
func translated(t *testing.T, args ...string) (string, error) {
	t.Helper()
	cmd, err := rewrite.Go(t.Context(), "go", args, t.TempDir())
	if err != nil {
		return "", err
	}
	output, err := cmd.CombinedOutput()
	return string(output), err
}

// TestCases runs the tests in testdata/cases, and as many random kernels as GOPHERLAB_KERNELS says, from RAPID_SEED.
// GOPHERLAB_CASES chooses among them, like -run, and GOPHERLAB_CASES_EXEC runs them, like -exec.
func TestCases(t *testing.T) {
	count, err := strconv.Atoi(os.Getenv("GOPHERLAB_KERNELS"))
	if err != nil {
		count = devtest.Sized(12, 6)
	}
	seed, _ := strconv.ParseUint(os.Getenv("RAPID_SEED"), 10, 64)
	t.Chdir(module(t, "cases"))
	must(t, os.WriteFile("random_test.go", []byte(randomKernels(seed, count)), 0o600))
	output, err := translated(t, "test", "-vet=off", "-count=1", "-exec="+os.Getenv("GOPHERLAB_CASES_EXEC"),
		fmt.Sprint("-v=", testing.Verbose()), fmt.Sprint("-short=", testing.Short()), "-run", os.Getenv("GOPHERLAB_CASES"), ".")
	if err != nil || strings.Contains(output, "no tests") {
		t.Fatalf("%v\n%s", err, output)
	}
	t.Log(output)
}

func TestTheLibrarysTranslationsAreCurrent(t *testing.T) {
	library := []string{"./ops/...", "./plots", "./internal/kernels/...", "./internal/headers"}
	files, err := rewrite.Library(t.Context(), rewrite.Job{Dir: "../..", Patterns: library, Tests: true})
	must(t, err)
	if outdated := files.Outdated(); len(files) == 0 || outdated != nil {
		t.Errorf("run make generate, for %v", outdated)
	}
}
