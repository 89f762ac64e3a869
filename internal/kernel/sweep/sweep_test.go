package sweep

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gopherlab/gopherlab/internal/kernel/notebook"
	"github.com/gopherlab/gopherlab/internal/kernel/session"
)

func TestParseAxis(t *testing.T) {
	for input, want := range map[string]string{
		"x=1, 2 ,3,2,":     "1|2|3",
		"x=0.1:0.3:0.1":    "0.1|0.2|0.3",
		"x=4:1:-1.5":       "4|2.5|1",
		"x=1 : 3,10":       "1|2|3|10",
		"x=1e-3:2e-3:5e-4": "0.001|0.0015|0.002",
		`x="a,b",cuda:0`:   "a,b|cuda:0",
		"x=1\n2\r\n":       "1|2",
		"x=3:1":            "error: the range 3:1 is empty",
		"x=1:2:0":          "error: the range 1:2:0 is empty",
		"x=0:0.1:1":        "error: the step of 0:0.1:1 is longer",
		"x=0:1e99":         "error: a sweep has at most",
		"x=":               "error: no value",
		"x":                "error: write a parameter as name=value",
	} {
		axis, err := ParseAxis(input)
		if err != nil && !strings.HasPrefix("error: "+err.Error(), want) || err == nil && strings.Join(axis.Values, "|") != want {
			t.Errorf("%q: got %q, %v; want %s", input, axis.Values, err, want)
		}
	}
}

func FuzzParseAxis(f *testing.F) {
	f.Add(`x=1:2:.5,"a"`)
	f.Fuzz(func(t *testing.T, text string) {
		if axis, err := ParseAxis(text); err == nil && (len(axis.Values) == 0 || len(axis.Values) > MaxPoints) {
			t.Errorf("%d values", len(axis.Values))
		}
	})
}

func TestGrid(t *testing.T) {
	points, _ := grid([]Axis{{"a", []string{"1", "2"}}, {"b", []string{"x", "y"}}})
	if got := fmt.Sprint(points); got != "[a=1 b=x a=1 b=y a=2 b=x a=2 b=y]" {
		t.Error(got)
	}
	wide := Axis{"a", make([]string, 1000)}
	if _, err := grid([]Axis{wide, wide}); err == nil {
		t.Error("a million points were accepted")
	}
}

func TestTable(t *testing.T) {
	p := &plan{Folder: "t.points", Points: []Point{{{Name: "n", Value: "-1"}}, {{Name: "n", Value: "=2"}}}}
	path := filepath.Join(t.TempDir(), "t.csv")
	err := writeTable(path, p, []result{{status: done, records: []session.Record{
		{Name: "n", Value: []byte("-2e-3")}, {Name: "status", Value: []byte(`"@a,b"`)},
		{Name: "fit", Value: []byte(`{"Mean":1,"Bins":[1,2]}`)},
	}}, {status: pending}})
	got, _ := os.ReadFile(path)
	want := "n,recorded.n,recorded.status,fit.Bins,fit.Mean,status,error,notebook\n" +
		`-1,-2e-3,"'@a,b","[1,2]",1,ok,,` + p.path(p.Points[0]) + "\n'=2,,,,,pending,,\n"
	if err != nil || string(got) != want {
		t.Errorf("%v\n%s", err, got)
	}
}

func TestLanes(t *testing.T) {
	gpus := []string{"cuda:0", "cuda:1"}
	for want, got := range map[string][][]string{
		"[[GOMAXPROCS=1] [GOMAXPROCS=1]]":                                                 lanes(0, 9, 2, nil),
		"[[GOMAXPROCS=8] [GOMAXPROCS=8]]":                                                 lanes(0, 2, 16, nil),
		"[[GOMAXPROCS=4 GOPHERLAB_DEVICE=cuda:0] [GOMAXPROCS=4 GOPHERLAB_DEVICE=cuda:1]]": lanes(0, 9, 8, gpus),
	} {
		if fmt.Sprint(got) != want {
			t.Errorf("got %v, want %s", got, want)
		}
	}
}

func TestScriptKeepsWords(t *testing.T) {
	const word = "it's $HOME `id` \"a\"\n%A"
	if out, err := exec.Command("sh", "-c", script([]string{"printf", "%s", word})).Output(); string(out) != word {
		t.Errorf("got %q, %v", out, err)
	}
}

func ExampleParseAxis() {
	fmt.Println(ParseAxis("beta=5.5:5.8:0.1,6"))
	// Output: {beta [5.5 5.6 5.7 5.8 6]} <nil>
}

func TestIndexFollowsFromTheValuesAlone(t *testing.T) {
	nb := notebook.New("")
	nb.Cells[0] = notebook.NewCell("a, b, sweepIndex := 0, 0, 0", "parameters")
	narrow, _ := grid([]Axis{{"a", []string{"2"}}, {"b", []string{"1"}}})
	wide, _ := grid([]Axis{{"b", []string{"1", "2"}}, {"a", []string{"1", "2"}}})
	addIndices(nb, narrow)
	addIndices(nb, wide)
	indices := map[string]bool{}
	for _, p := range wide {
		indices[p[2].Value] = true
	}
	// Users' results depend on this number.
	if got := narrow[0][2].Value; got != "186331933075698" || wide[1][2].Value != got || len(indices) != 4 || narrow[0].String() != "a=2 b=1" {
		t.Errorf("%#v\n%#v", narrow, wide)
	}
}

func TestOptionsOfSbatch(t *testing.T) {
	t.Setenv("GOPHERLAB_DEVICE", "")
	for args, want := range map[string]string{
		"--gpus=1": "GPU ", "-G 2": "GPU ", "--gpus-per-node=a100:1": "GPU ", "--gres=shard:1,gpu": "GPU ", "--gres gpu:10": "GPU ",
		"--gpus=0": " ", "--gres=gpu:0": " ", "--gres=tmp:1": " ", "--gpu-freq=low --cluster-constraint=x": " ",
		"-Ma,b": " a,b", "-M a --clusters=b": " b", "--clusters a --time=5": " a",
	} {
		if got := slurmKind(strings.Fields(args)) + " " + clustersIn(strings.Fields(args)); got != want {
			t.Errorf("%s: got %q, want %q", args, got, want)
		}
	}
}
