// Command cells times the notebook: how soon a cell answers, beside GoNB, and
// how fast its code runs, beside go build. Arguments choose among the parts
// kinds, all, growth, notebooks and code.
package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gopherlab/gopherlab/bench/internal/bench"
	"github.com/gopherlab/gopherlab/internal/kernel/toolchain"
)

// A lab is a folder with both kernels in it.
type lab struct {
	root, dir string
	hasGoNB   bool
}

func main() {
	bench.Start("Cells")
	root := bench.Must(exec.Command("go", "list", "-m", "-f", "{{.Dir}}", toolchain.Module).Output())
	l := lab{root: strings.TrimSpace(string(root)), dir: bench.Must(os.MkdirTemp("", "cells"))}
	defer os.RemoveAll(l.dir)
	bench.Check(goCommand(l.root, "build", "-o", l.dir, "./cmd/gopherlab"))
	err := goCommand(filepath.Join(l.root, "bench", "cells", "gonb"), "build", "-o", l.dir+"/", "tool")
	if l.hasGoNB = err == nil; err != nil {
		fmt.Printf("\nGoNB is left out, since it cannot be built here: %v\n", err)
	}
	bench.Check(os.Setenv("PATH", l.dir+":"+os.Getenv("PATH")))
	l.ours().stop() // the one-off build
	bench.Table("what", "Gopherlab, ms", "peer, ms", "ratio", "target")
	for _, part := range []struct {
		name string
		run  func()
	}{
		{"kinds", l.latencies}, {"all", l.runAll}, {"growth", l.growth}, {"notebooks", l.notebooks}, {"code", l.code},
	} {
		if len(os.Args) == 1 || slices.Contains(os.Args[1:], part.name) {
			part.run()
		}
	}
}

func goCommand(dir string, args ...string) error {
	cmd := exec.Command("go", args...)
	cmd.Dir = dir
	if out, err := cmd.CombinedOutput(); err != nil {
		first, _, _ := strings.Cut(string(out), "\n")
		return fmt.Errorf("%w: %s", err, first)
	}
	return nil
}

func (l lab) ours() *kernel { return startKernel(l.dir, "gopherlab", "kernel") }

// gonb starts GoNB with the library at hand, or returns nil.
func (l lab) gonb() *kernel {
	if !l.hasGoNB {
		return nil
	}
	k := startKernel(l.dir, "gonb", "--kernel")
	k.run(fmt.Sprintf("!*go mod edit -require=%[1]s@v0.0.0 -replace=%[1]s=%[2]s && cp %[2]s/go.sum .", toolchain.Module, l.root))
	return k
}
