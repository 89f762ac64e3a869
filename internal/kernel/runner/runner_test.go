package runner

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gopherlab/gopherlab/internal/kernel/notebook"
	"github.com/gopherlab/gopherlab/internal/kernel/session"
)

func shown(c *notebook.Cell) (text string) {
	for _, o := range c.Outputs {
		text += fmt.Sprintf("[%s%v]", o.Text, o.Data["text/plain"])
	}
	return strings.ReplaceAll(text, "<nil>", "")
}

func TestCollector(t *testing.T) {
	c := newCollector(nil, nil)
	first, second := sink{c, notebook.NewCell("")}, sink{c, notebook.NewCell("")}
	data := func(id, text string) session.Data {
		return session.Data{ID: id, Data: map[string]any{"text/plain": text}, Metadata: map[string]any{"gopherlab": map[string]any{"transient": id == "bar"}}}
	}
	first.Stream("stdout", "a")
	first.Stream("stdout", "b")
	first.Stream("stderr", "c")
	first.Display(data("x", "old"))
	first.Display(data("bar", "50%"))
	first.Update(data("bar", ""))
	first.Clear(true)
	second.Stream("stdout", "gone")
	second.Clear(true)
	second.Stream("stdout", "kept")
	second.Update(data("x", "new"))
	c.close()
	second.Stream("stdout", "late")
	if got := shown(first.cell) + " " + shown(second.cell); got != "[ab][c][new] [kept]" {
		t.Error(got)
	}
}

// A file of format 1 must open in every later version.
func TestStoredProvenance(t *testing.T) {
	nb, err := notebook.Parse([]byte(`{"nbformat":4,"cells":[],"metadata":{"gopherlab":{"run":{
		"format":1,"dir":"data","complete":true,"parameters":{"n":"3"},"seeds":[18446744073709551615],
		"files":{"empty":"e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855","gone":"00"},
		"records":[{"name":"x","value":0.1}]}}}}`))
	dir := t.TempDir()
	if err != nil || os.Mkdir(filepath.Join(dir, "data"), 0o700) != nil || os.WriteFile(filepath.Join(dir, "data", "empty"), nil, 0o600) != nil {
		t.Fatal("cannot set up", err)
	}
	p, err := ProvenanceOf(nb, filepath.Join(dir, "a.ipynb"))
	if err != nil {
		t.Fatal(err)
	}
	if got := fmt.Sprint(p.Parameters, p.Seeds, p.Changed(map[string]string{}), string(p.Values()["x"])); got != "map[n:3] [18446744073709551615]gone0.1" {
		t.Error(got)
	}
	nb.Metadata.Child("gopherlab").Child("run")["format"] = format + 1
	if _, err := ProvenanceOf(nb, "a.ipynb"); err == nil || !strings.Contains(err.Error(), "newer") {
		t.Errorf("a later format gave %v", err)
	}
}

func ExampleParseParam() {
	p, _ := ParseParam("title=a=b")
	fmt.Println(p.Name, p.Value)
	// Output: title a=b
}
