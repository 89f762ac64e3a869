package session_test

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/gopherlab/gopherlab/internal/kernel/session"
	"github.com/gopherlab/gopherlab/internal/kernel/toolchain"
)

func TestOutputKeepsItsOrder(t *testing.T) {
	t.Parallel()
	out := open(t).run(`
		log.SetFlags(0)
		for i := range 50 {
			fmt.Print(i)
			fmt.Fprint(os.Stderr, i)
			display.Show(i)
			println(i)
			fmt.Print(i)
			log.Print(i)
		}
		h := display.New("old")
		h.Update("new")
		display.Clear()`)
	var want []string
	for i := range 50 {
		want = append(want, fmt.Sprint("stdout:", i), fmt.Sprint("stderr:", i), fmt.Sprint("display:", i), fmt.Sprint("stderr:", i, "\n"),
			fmt.Sprint("stdout:", i), fmt.Sprint("stderr:", i, "\n"))
	}
	// println writes its line end apart.
	got := strings.ReplaceAll(strings.Join(out.events, "|"), "|stderr:\n", "\n")
	if got != strings.Join(append(want, "display:old", "update:new", "clear:"), "|") {
		t.Errorf("got %q", got)
	}
}

func TestFloodIsBatchedAndCapped(t *testing.T) {
	t.Parallel()
	n := open(t)
	out := n.run(`for i := range 300_000 { fmt.Println("αβγ line", i) }`)
	if len(out.stdout) > 3<<20 || len(out.events) > 3000 || strings.Count(out.stdout, "\uFFFD") > 1 {
		t.Errorf("%d bytes in %d messages", len(out.stdout), len(out.events))
	}
	mustContain(t, out.stdout, "αβγ line 0\n", "αβγ line 299999\n")
	mustContain(t, out.stderr, "bytes left out")
	mustContain(t, n.run(`for i := range 2500 { display.Show(i) }`).stderr, "500 displays left out")
	if out := n.run(`fmt.Print("next")`); out.stdout != "next" {
		t.Errorf("the next cell prints %q", out.stdout)
	}
}

func TestGoroutineOutputOutlivesItsCell(t *testing.T) {
	t.Parallel()
	dir, printed := t.TempDir(), make(chan struct{})
	out := openWith(t, session.Config{Dir: dir}).execute(t.Context(), `go func() {
		for _, err := os.Stat("now"); err != nil; _, err = os.Stat("now") {
			time.Sleep(time.Millisecond)
		}
		fmt.Print("late")
	}()`, &transcript{onOutput: func() { close(printed) }})
	if err := os.WriteFile(filepath.Join(dir, "now"), nil, 0o600); err != nil || out.err != nil {
		t.Fatal(err, out.err)
	}
	if <-printed; out.stdout != "late" {
		t.Errorf("got %q", out.events)
	}
}

func TestRichValues(t *testing.T) {
	t.Parallel()
	n := open(t)
	n.run(`import "display"
		type both struct{}
		func (both) HTML() string { return "<b>h</b>" }
		func (both) Markdown() string { return "*m*" }
		type own struct{}
		func (own) Render() display.Data { return display.MakeData3("text/x-own", "plain", "own") }
		type broken struct{}
		func (broken) SVG() string { panic("no picture") }`)
	for code, want := range map[string]string{
		`both{}`:              `{"text/html":"<b>h</b>","text/markdown":"*m*","text/plain":"{}"}`,
		`own{}`:               `{"text/plain":"plain","text/x-own":"own"}`,
		`display.Math("x^2")`: `{"text/latex":"$$x^2$$","text/plain":"x^2"}`,
		`display.JSON(display.MIMEMap{"a": 1 << 60})`: `{"application/json":{"a":1152921504606846976},"text/plain":"map[a:1152921504606846976]"}`,
		`display.PNG([]byte("abc"))`:                  `{"image/png":"YWJj","text/plain":"image/png, 3 bytes"}`,
		`display.Auto(strings.NewReader("<svg/>"))`:   `{"image/svg+xml":"<svg/>","text/plain":"<svg/>"}`,
		`(*both)(nil)`: `{"text/plain":"<nil>"}`,
	} {
		var text strings.Builder
		encoder := json.NewEncoder(&text)
		encoder.SetEscapeHTML(false)
		if err := encoder.Encode(n.run(code).result.Data); err != nil || text.String() != want+"\n" {
			t.Errorf("%s gives %s", code, &text)
		}
	}
	for _, code := range []string{`image.NewGray(image.Rect(0, 0, 4, 4))`, `plots.Line([]float64{1, 2}, []float64{3, 4})`} {
		picture, err := base64.StdEncoding.DecodeString(n.run(code).result.Data["image/png"].(string))
		if err != nil || !strings.HasPrefix(string(picture), "\x89PNG") {
			t.Errorf("%s is no picture: %v", code, err)
		}
	}
	if out := n.run(`Display(display.HTML("<i>x</i>"))`); out.result != nil || out.displays[0].Data["text/html"] != "<i>x</i>" {
		t.Errorf("Display gives %v", out.events)
	}
	mustContain(t, n.try(`broken{}`).failure(), "no picture")
}

const importObserve = `import "` + toolchain.Module + "/internal/observe\"\n"

func TestProgressBarComesAndGoes(t *testing.T) {
	t.Parallel()
	out := open(t).run(importObserve + `
		task := observe.Begin("<work>")
		for i := range 16 {
			task.Advance(i, float64(i)/16, []float64{1, 0.1})
			time.Sleep(50 * time.Millisecond)
		}
		task.End()`)
	mustContain(t, fmt.Sprint(out.displays), "<progress", "&lt;work&gt;", "transient:true")
	if last := out.events[len(out.events)-1]; last != "update:" {
		t.Errorf("the bar ends as %q", last)
	}
}

func TestProgressBarEndsWithItsCell(t *testing.T) {
	t.Parallel()
	out := open(t).try(`
		bar := display.Progress("left early", 100)
		time.Sleep(600 * time.Millisecond)
		bar.Set(1)
		panic("stop")`)
	if len(out.displays) == 0 || !slices.Contains(out.events, "update:") {
		t.Errorf("the bar stays: %q", out.events)
	}
}

func TestSilentCellsAndExpressions(t *testing.T) {
	t.Parallel()
	n, out := open(t), &transcript{}
	if err := n.Execute(t.Context(), session.Request{Code: `x := 6; fmt.Println(x); x`, Silent: true}, out); err != nil || out.events != nil || out.result != nil {
		t.Errorf("a silent cell gives %v, %v", out.events, err)
	}
	if d, err := n.Evaluate(t.Context(), "x * 7"); err != nil || plain(d) != "42" {
		t.Errorf("x * 7 is %v, %v", d, err)
	}
	if _, err := n.Evaluate(t.Context(), "y"); err == nil {
		t.Error("y has a value")
	}
}

func TestProvenance(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "data"), []byte("abc"), 0o600); err != nil {
		t.Fatal(err)
	}
	n := openWith(t, session.Config{Dir: dir, Env: []string{"GOPHERLAB_DEVICE=cpu"}})
	n.run(importObserve + `observe.Opened("data"); observe.Seeded(7); observe.Seeded(7); ops.Default()
		display.Record("a", 1); display.Record("z", []complex128{1i}); display.Record("a", math.NaN())`)
	n.try("syscall.Kill(os.Getpid(), 9); select {}")
	text, err := json.Marshal(n.Provenance())
	if err != nil {
		t.Fatal(err)
	}
	mustContain(t, string(text), `"go":"go1.`, `"gpu":false`, `"seeds":[7]`, `"data":"ba7816bf8f01cfea`,
		`"records":[{"name":"a","value":"NaN"},{"name":"z","value":["(0+1i)"]}]`, `gopherlab":"`)
}

func TestRecordsLoseNothing(t *testing.T) {
	t.Parallel()
	n := open(t)
	n.run(`
		type fit struct { slope float64; At time.Time; err error; f func(); self *fit }
		first := &fit{slope: math.Inf(1), err: io.EOF}
		display.Record("own", first)
		display.Record("plain", struct{ B []byte; A int "json:\"a,omitempty\"" }{B: []byte("x")})`)
	mustContain(t, n.try(`first.self = first; display.Record("cycle", first)`).failure(), "contains itself")
	records := n.Provenance().Records
	for i, want := range []string{`{"At":"0001-01-01T00:00:00Z","err":"EOF","self":null,"slope":"+Inf"}`, `{"B":"eA=="}`} {
		if got := string(records[i].Value); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
