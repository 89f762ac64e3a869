package session_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"testing"

	"github.com/gopherlab/gopherlab/internal/kernel/session"
)

// A transcript is a sink that keeps everything.
type transcript struct {
	mu             sync.Mutex
	stdout, stderr string
	events         []string // such as "stdout:text" and "display:text"
	displays       []session.Data
	result         *session.Data
	err            error
	onOutput       func()
}

func (t *transcript) add(kind, text string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	switch kind {
	case "stdout":
		t.stdout += text
	case "stderr":
		t.stderr += text
	}
	if t.events = append(t.events, kind+":"+text); t.onOutput != nil {
		t.onOutput()
	}
}

func plain(d session.Data) string { return fmt.Sprint(d.Data["text/plain"]) }

func (t *transcript) Stream(name, text string) { t.add(name, text) }
func (t *transcript) Update(d session.Data)    { t.add("update", plain(d)) }
func (t *transcript) Clear(bool)               { t.add("clear", "") }
func (t *transcript) Result(d session.Data)    { t.result = &d }
func (t *transcript) Display(d session.Data) {
	t.displays = append(t.displays, d)
	t.add("display", plain(d))
}

// failure returns all the text of the cell's error.
func (t *transcript) failure() string {
	var e *session.Error
	if errors.As(t.err, &e) {
		return strings.Join(e.Traceback, "\n")
	}
	return ""
}

// A notebook is a session under test.
type notebook struct {
	*session.Session
	t     *testing.T
	count int
	cell  string // the id of the next one
	stdin session.Stdin
}

func open(t *testing.T) *notebook { return openWith(t, session.Config{Dir: t.TempDir()}) }

func openWith(t *testing.T, cfg session.Config) *notebook {
	t.Helper()
	n := &notebook{Session: session.New(cfg), t: t}
	t.Cleanup(func() { _ = n.Close() })
	if _, err := n.Evaluate(t.Context(), ""); err != nil { // so that no test sees the one-off build
		t.Fatal(err)
	}
	return n
}

func (n *notebook) execute(ctx context.Context, code string, out *transcript) *transcript {
	n.count++
	out.err = n.Execute(ctx, session.Request{Code: code, Cell: n.cell, Count: n.count, Stdin: n.stdin}, out)
	return out
}

func (n *notebook) try(code string) *transcript { return n.execute(n.t.Context(), code, &transcript{}) }

// run runs a cell that has to succeed.
func (n *notebook) run(code string) *transcript {
	n.t.Helper()
	out := n.try(code)
	if out.err != nil {
		n.t.Fatalf("%s\nfails: %s", code, out.failure())
	}
	return out
}

// expect runs a cell that has to have a value.
func (n *notebook) expect(code, want string) {
	n.t.Helper()
	if out := n.run(code); out.result == nil || plain(*out.result) != want {
		n.t.Fatalf("%s\nhas the value %v, want %s", code, out.result, want)
	}
}

// interrupt runs a cell, and interrupts it once it has printed something.
func (n *notebook) interrupt(code string) *transcript {
	ctx, cancel := context.WithCancel(n.t.Context())
	defer cancel()
	return n.execute(ctx, code, &transcript{onOutput: cancel})
}

func mustContain(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("want %q in:\n%s", part, text)
		}
	}
}
