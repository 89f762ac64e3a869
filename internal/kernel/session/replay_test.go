package session_test

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gopherlab/gopherlab/internal/kernel/session"
)

func TestReplayNamesWhatItCannotRepeat(t *testing.T) {
	t.Parallel()
	n := open(t)
	n.run("x, other := make([]float64, 3), []int{1}\nhead := x[:1]\ncalls := 0\nfunc count() { calls++ }")
	n.interrupt("steps := 5\nfor { x[0] = 7; count(); if calls == 1 { fmt.Println() } }\nnever := 1")
	n.run("peak := slices.Max(head)\nfmt.Println(x, other)\nsure := steps * other[0]")
	n.run("seeded, lucky := rand.New(rand.NewPCG(1, 2)).Uint64(), 0\nlucky = rand.Int()")
	out := n.run("%replay")
	mustContain(t, out.stdout, "replayed 3 of 4 cells")
	mustContain(t, out.stderr,
		"cell 2, line 2 was stopped, and has not been run again; these may now differ: calls, head, peak, x\n",
		"cell 4 calls rand.Int, which gives other results each time; these may now differ: lucky\n",
		"peak is now 0; it was 7\n")
	mustContain(t, strings.Join(out.events, "\n"), "replaying cell 3 (3 of 4)")
	n.expect("steps, sure", "5 5")
	mustContain(t, n.try("never").failure(), "undefined: never")
}

func TestReplayNamesWhatTheWorldHasChanged(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	write(t, dir, map[string]string{"a": "123", "b": ""})
	n := openWith(t, session.Config{Dir: dir})
	n.run(`text, _ := os.ReadFile("a"); size := len(text)`)
	n.run("var seen []string\n_, err := os.Stat(\"b\")\nif err != nil { panic(\"no b\") }\nseen = append(seen, \"b\")")
	n.run("!echo 4567 > a; rm b")
	mustContain(t, n.run("%replay").stderr, "size is now 5; it was 3", "cell 2, line 3 has failed this time", "no b", "seen\n")
}

func TestReplayReusesAnswersAndAsksBeforeAppending(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	n := openWith(t, session.Config{Dir: dir})
	var prompts []string
	answer := "Ada"
	n.stdin = func(_ context.Context, prompt string, _ bool) (string, error) {
		prompts = append(prompts, prompt)
		return answer, nil
	}
	n.run(`name, _ := Input("name: ")
		func add(path string) *os.File { f, _ := os.OpenFile(path, os.O_APPEND|os.O_CREATE|os.O_RDWR, 0o666); return f }
		os.WriteFile("made", []byte("0"), 0o666)
		kept := add("log")`)
	n.run(`kept.WriteString("1"); add("log").WriteString("2"); add("made").WriteString("1")`)
	expect := func(name, want string) {
		t.Helper()
		if text, _ := os.ReadFile(filepath.Join(dir, name)); string(text) != want {
			t.Errorf("%s holds %q, want %q", name, text, want)
		}
	}
	answer = ""
	mustContain(t, n.run("%replay").stderr, "log has not been appended to again")
	n.expect("name", "Ada")
	expect("log", "12")
	expect("made", "01")
	if len(prompts) != 2 || !strings.Contains(prompts[1], "log already") {
		t.Errorf("prompts: %q", prompts)
	}
	n.run(`kept.WriteString("3")`)
	expect("log", "123")
	answer = "y"
	n.run("%replay")
	expect("log", "123123")
}
