package corpus_test

import (
	"context"
	"fmt"
	"go/build"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gopherlab/gopherlab/internal/kernel/session"
)

// A program is one of the toolchain's tests, with what it prints on both streams.
type program struct{ name, source, want string }

// programs returns those that Go's own test simply runs, on this system.
func programs(t *testing.T, root string) (all []program) {
	for _, dir := range []string{".", "abi", "chan", "fixedbugs", "interface", "ken", "typeparam",
		"typeparam/mdempsky"} {
		files, _ := filepath.Glob(filepath.Join(root, dir, "*.go"))
		for _, file := range files {
			source, err := os.ReadFile(file)
			if err != nil {
				t.Fatal(err)
			}
			if !strings.HasPrefix(string(source), "// run\n") || strings.Contains(string(source), `import "C"`) {
				continue
			}
			if applies, _ := build.Default.MatchFile(filepath.Split(file)); applies {
				want, _ := os.ReadFile(strings.TrimSuffix(file, "go") + "out") // most print nothing
				all = append(all, program{filepath.Join(dir, filepath.Base(file)), string(source), string(want)})
			}
		}
	}
	if all == nil {
		t.Skip("this Go has come without its folder test")
	}
	return all
}

// TestPrograms runs each program as one cell and cut into cells, and exports both.
func TestPrograms(t *testing.T) {
	long(t)
	root := goSays(t, "env", "GOROOT")
	all := programs(t, filepath.Join(root, "test"))
	for _, way := range []string{"whole", "cut", "export", "export-cut"} {
		for _, p := range all {
			t.Run(way+"/"+strings.ReplaceAll(p.name, "/", ":"), func(t *testing.T) {
				t.Parallel()
				cells, err := []string{p.source}, error(nil)
				if strings.HasSuffix(way, "cut") {
					if cells, err = cut(p.source); err != nil {
						t.Fatal(err)
					}
				}
				s := session.New(session.Config{Dir: t.TempDir()})
				defer s.Close()
				var got string
				if strings.HasPrefix(way, "export") {
					got, err = exportAndRun(t, s, cells, root)
				} else {
					var out *printed
					if out, err = run(t.Context(), s, cells); err == nil {
						got = out.both
					}
				}
				if err == nil {
					err = differ(got, p.want)
				}
				judge(t, way, p.name, err)
			})
		}
	}
}

func exportAndRun(t *testing.T, s *session.Session, cells []string, root string) (string, error) {
	ctx, cancel := context.WithTimeout(t.Context(), patience)
	defer cancel()
	dir := t.TempDir()
	if err := s.Export(ctx, cells, dir); err != nil {
		return "", err
	}
	cmd := exec.CommandContext(ctx, "go", "run", "-trimpath", "-buildvcs=false", ".")
	cmd.Dir, cmd.Env = dir, append(os.Environ(), "GOROOT="+root) // which -trimpath leaves out
	out, err := cmd.CombinedOutput()
	if err != nil {
		return "", fmt.Errorf("%w: %s", err, out)
	}
	return string(out), nil
}
