package verify

import (
	"fmt"
	"strings"
	"testing"

	"github.com/gopherlab/gopherlab/internal/kernel/notebook"
	"github.com/gopherlab/gopherlab/internal/kernel/runner"
	"github.com/gopherlab/gopherlab/internal/kernel/session"
)

func TestText(t *testing.T) {
	exact := textComparer{exact: true, skip: func(string) {}}
	loose := textComparer{tol: DefaultTolerance}
	for _, test := range []struct {
		c       textComparer
		was, is string
		same    bool
	}{
		{exact, "0.30000000000000004", "0.3", false},
		{exact, "a\n", "a\nb\n", false},
		{exact, "period 2.1 s", "period 2.2 s", false},
		{exact, "2027/01/02 10:00:00 done", "2027/01/03 11:00:01 done", true},
		{exact, "residual 1e-08, 55.5s", "residual 1e-08, 1m4.2s", true},
		{exact, "took 1.2ms, 12 steps", "took 987.1µs, 12 steps", true},
		{exact, "took 1.2ms, 12 steps", "took 1.2ms, 13 steps", false},
		{exact, "in 1h2m3.5s", "in 59.9s", true},
		{exact, "9.1 GB/s", "120.5 GB/s", false},
		{exact, "flux 3 kg/s on 2027-01-02 10:00:00", "flux 3 kg/s on 2027-01-03 10:00:00", false},
		{exact, "t = 0.25s", "t = 0.35s", false}, // Go would print 250ms
		{exact, "t = 2.50s", "t = 2.60s", false},
		{loose, "x = 1.0000001", "x =   1.0000002", true},
		{loose, "x = 1.00001", "x = 1.00003", false},
		{loose, "x = 0.549", "x = 0.550", true},
		{loose, "x = 0.5", "x = 0.6", false},
		{loose, "residual 9.7e-09", "residual 8.1e-09", true},
		{loose, "-1e-17", "2e-16", true},
		{loose, "41 iterations", "42 iterations", false},
		{loose, "x = 1", "y = 1", false},
		{loose, "x = NaN", "x = 1", false},
		{loose, "1e999", "2e999", false},
	} {
		if d := test.c.difference(test.was, test.is); (d == "") != test.same {
			t.Errorf("%q against %q: %q", test.was, test.is, d)
		}
	}
}

// ran returns the outcome of two cells, of which the second has outputs and records a value.
func ran(device, value string, outputs ...*notebook.Output) outcome {
	nb := notebook.New("a := 1", "show(a)")
	nb.Cells[0].Count, nb.Cells[1].Count, nb.Cells[1].Outputs = 1, 2, outputs
	p := &runner.Provenance{Format: 1, Complete: true, RecordedIn: map[string]int{"energy": 2}}
	p.Device, p.GPU, p.Records = device, device != "cpu", []session.Record{{Name: "energy", Value: []byte(value)}}
	return outcome{nb, p}
}

func TestCompare(t *testing.T) {
	text := func(s string) *notebook.Output {
		return &notebook.Output{Type: notebook.Stream, Name: "stdout", Text: s}
	}
	picture := func(s string) *notebook.Output {
		return &notebook.Output{Type: notebook.Display, Data: notebook.Object{"image/png": s}}
	}
	bar := picture("live")
	bar.Metadata = notebook.Object{"gopherlab": map[string]any{"transient": true}}
	for i, test := range []struct {
		before, after outcome
		want          string
	}{
		{ran("cpu", "1", text("a"), bar, text("b")), ran("cpu", "1", text("ab")), ""},
		{ran("cpu", "1.0000000001"), ran("cpu", "1"), "cell 2 (show(a)) differs: the recorded value energy"},
		{ran("cpu", "1.0000000001", text("on cpu"), picture("x")), ran("cuda:0", "1", text("on cuda:0"), picture("y")), ""},
		{ran("cpu", "1.01"), ran("cuda:0", "1.02"), "energy"},
		{ran("cpu", `{"b": 1, "a": 2}`), ran("cpu", `{"a":2,"b":1}`), ""},
		{ran("cpu", `{"r": [1e-09, 1e-05, 2.0]}`), ran("cpu", `{"r":[1e-9,0.00001,2]}`), ""}, // as Jupyter saves it
		{ran("cpu", "9007199254740993"), ran("cpu", "9007199254740992"), "energy"},
		{ran("cpu", `{"SolveTime":5,"Iterations":2}`), ran("cpu", `{"SolveTime":6,"Iterations":2}`), "energy"},
		{ran("cpu", "1", picture("x")), ran("cpu", "1", picture("y")), "picture"},
		{ran("cpu", "1", picture("x")), ran("cuda:0", "1"), "output is missing"},
		{ran("cpu", "1"), ran("cpu", "1", &notebook.Output{Type: notebook.Error, Name: "Panic"}), "it now fails with Panic"},
	} {
		got := strings.Join(compare(test.before, test.after, Options{Tolerance: DefaultTolerance}).Differences, "\n")
		if (got == "") != (test.want == "") || !strings.Contains(got, test.want) {
			t.Errorf("case %d: got %q, want %q", i, got, test.want)
		}
	}
}

func TestOnlyDurationsAndMarksAreSkipped(t *testing.T) {
	type where = map[string]any
	for i, test := range []struct {
		code, printed, recorded string // with # for what differs
		timings                 any
		differs, skipped        string
	}{
		{`time.Now(); Record("flow_time", t)`, "", "#", nil, "energy", ""},
		{"", "", `"#ms"`, nil, "energy", ""},
		{"", "", "#", true, "", "cell 2: the recorded timing energy"},
		{"", "", `[{"Took":#,"n":1}]`, where{"0": where{"Took": true}}, "", "energy[].Took"},
		{"", "", `{"Took":#,"n":#}`, where{"Took": true}, "energy", "energy.Took"},
		{"Println(time.Since(t))", "took #.5s", "0", nil, "", `the duration in "took <duration> "`},
		{`time.Now(); Printf("period %.1f s", T)`, "period #.5 s", "0", nil, "period", ""},
		{`Printf("period %.1fs", T)`, "period #.5s", "0", nil, "period", ""},
		{`Print(T, "ms")`, "#ms", "0", nil, "stdout", ""},
		{`Printf("%ds in %v", T, took)`, "3s in #ms", "0", nil, "", "duration"},
	} {
		run := func(digit string) outcome {
			text := &notebook.Output{Type: notebook.Stream, Name: "stdout", Text: strings.ReplaceAll(test.printed, "#", digit)}
			o := ran("cpu", strings.ReplaceAll(test.recorded, "#", digit), text)
			o.nb.Cells[1].Source += "\n" + test.code
			return o
		}
		before, after := run("1"), run("2")
		after.Records[0].Timings = test.timings
		r := compare(before, after, Options{})
		for want, lines := range map[*string][]string{&test.differs: r.Differences, &test.skipped: r.Skipped} {
			if got := strings.Join(lines, "\n"); (got == "") != (*want == "") || !strings.Contains(got, *want) {
				t.Errorf("case %d: got %q, want %q", i, got, *want)
			}
		}
	}
}

func ExampleTolerance() {
	fmt.Printf("%+v\n", DefaultTolerance)
	// Output: {Rel:1e-06 Abs:1e-08}
}
