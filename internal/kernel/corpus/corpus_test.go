// Package corpus_test runs other people's Go in the notebook: the test programs of
// the toolchain, and the Examples of the standard library and gonum. They are read
// from where they are installed. Set GOPHERLAB_CORPUS=1 to run them.
package corpus_test

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/gopherlab/gopherlab/internal/kernel/session"
	"github.com/gopherlab/gopherlab/internal/kernel/wire"
)

const patience = 5 * time.Minute // for one program, with the packages that it needs compiled

func long(t *testing.T) {
	if os.Getenv("GOPHERLAB_CORPUS") == "" {
		t.Skip("set GOPHERLAB_CORPUS=1 to run this")
	}
	if err := session.Prepare(t.Context(), session.Config{Dir: t.TempDir()}); err != nil {
		t.Fatal(err)
	}
}

// goSays returns what the go command prints.
func goSays(t *testing.T, args ...string) string {
	t.Helper()
	out, err := exec.CommandContext(t.Context(), "go", args...).Output()
	if err != nil {
		t.Fatalf("go %v: %v", args, err)
	}
	return strings.TrimSpace(string(out))
}

// printed is a sink that keeps the text, without the notebook's own warnings.
type printed struct {
	sync.Mutex
	stdout, both string
}

func (p *printed) Stream(name, text string) {
	p.Lock()
	defer p.Unlock()
	for line := range strings.Lines(text) {
		if name == "stdout" {
			p.stdout += line
		} else if strings.Contains(line, wire.Unchecked) || strings.HasPrefix(line, "cell ") {
			continue
		}
		p.both += line
	}
}

func (*printed) Display(session.Data) {}
func (*printed) Update(session.Data)  {}
func (*printed) Clear(bool)           {}
func (*printed) Result(session.Data)  {}

// run runs cells until one fails.
func run(ctx context.Context, s *session.Session, cells []string) (*printed, error) {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	out := new(printed)
	for i, cell := range cells {
		var failure *session.Error
		if errors.As(s.Execute(ctx, session.Request{Code: cell, Count: i + 1}, out), &failure) {
			return out, errors.New(strings.Join(failure.Traceback, "\n"))
		}
	}
	// Later output would go to this sink, so the caller gets a copy.
	out.Lock()
	defer out.Unlock()
	return &printed{stdout: out.stdout, both: out.both}, nil
}

func differ(got, want string) error {
	if got == want {
		return nil
	}
	return fmt.Errorf("prints\n%.600s\nwant\n%.600s", got, want)
}

// reasons holds why a program fails, by the way in which it is run and its name.
var reasons = sync.OnceValue(func() map[string]string {
	text, err := os.ReadFile("testdata/failures.txt")
	if err != nil {
		panic(err)
	}
	all := map[string]string{}
	for group := range strings.SplitSeq(string(text), "\n\n") {
		reason := ""
		for line := range strings.Lines(group) {
			if rest, ok := strings.CutPrefix(strings.TrimSpace(line), "#"); ok {
				reason += rest
			} else if name, ways, ok := strings.Cut(strings.TrimSpace(line), " "); ok {
				for way := range strings.FieldsSeq(ways) {
					all[way+" "+name] = reason
				}
			}
		}
	}
	return all
})

// judge fails a test for a failure that has no stated reason.
func judge(t *testing.T, way, name string, err error) {
	t.Helper()
	switch reason := cmp.Or(reasons()[way+" "+name], reasons()["all "+name]); {
	case err != nil && reason != "":
		t.Skip("fails, as is known:" + reason)
	case err != nil:
		t.Errorf("%.1500v", err)
	case reason != "":
		t.Log("passes, though testdata/failures.txt has it")
	}
}
