package notebook_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/gopherlab/gopherlab/internal/kernel/notebook"
	"github.com/gopherlab/gopherlab/internal/property"
)

func sample(t testing.TB) []byte {
	data, err := os.ReadFile("testdata/sample.ipynb")
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func rewrite(t testing.TB, data []byte) []byte {
	t.Helper()
	nb, err := notebook.Parse(data)
	if err != nil {
		t.Fatal(err)
	}
	out, err := nb.Bytes()
	if err != nil {
		t.Fatal(err)
	}
	return out
}

// The sample was saved by nbformat, with attachments, foreign metadata and every kind of output.
func TestWritesWhatJupyterWrote(t *testing.T) {
	clean := sample(t)
	var compact bytes.Buffer
	if err := json.Compact(&compact, clean); err != nil {
		t.Fatal(err)
	}
	for name, data := range map[string][]byte{
		"as saved":        clean,
		"byte order mark": append([]byte("\ufeff"), clean...),
		"CRLF":            bytes.ReplaceAll(clean, []byte("\n"), []byte("\r\n")),
		"one line":        compact.Bytes(),
	} {
		if got := rewrite(t, data); !bytes.Equal(got, clean) {
			t.Errorf("%s: written back as\n%s", name, got)
		}
	}
}

func TestRefusals(t *testing.T) {
	cell := func(s string) string { return `{"nbformat":4,"cells":[{"cell_type":"raw","source":""},` + s + `]}` }
	for input, want := range map[string]string{
		"":                                       "not a notebook: line 1",
		"{\n\"cells\": [\n<<<<<<< HEAD":          "line 3",
		"[]":                                     "not a JSON object",
		"{}":                                     "is missing",
		`{"nbformat":4,"cells":[]} {}`:           "after top-level value",
		`{"nbformat":3,"worksheets":[]}`:         "nbformat 3 is not supported",
		`{"nbformat":"4","cells":[]}`:            `"nbformat" must be a whole number`,
		"{\"nbformat\":4,\"x\":\"\xb5\"}":        "not UTF-8",
		cell(`null`):                             "cell 2: not a JSON object",
		cell(`{"cell_type":"code"}`):             `cell 2: "source"`,
		cell(`{"cell_type":"Code","source":""}`): `cell 2: "cell_type"`,
		cell(`{"cell_type":"code","source":["a",1]}`):          `"source" must be a list of strings`,
		cell(`{"cell_type":"code","source":"","outputs":[3]}`): "cell 2: output 1",
		strings.Repeat("[", 1<<20):                             "depth",
	} {
		if _, err := notebook.Parse([]byte(input)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.60q: got %v, want %q", input, err, want)
		}
	}
}

func TestRefusesAHugeFile(t *testing.T) {
	path := filepath.Join(t.TempDir(), "huge.ipynb")
	if err := os.WriteFile(path, nil, 0o600); err != nil || os.Truncate(path, notebook.MaxSize+1) != nil {
		t.Skip("cannot make a sparse file")
	}
	if _, err := notebook.Read(path); err == nil || !strings.Contains(err.Error(), "limit") {
		t.Errorf("got %v", err)
	}
}

func TestSourcesSurviveAndIDsAreUnique(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		nb := notebook.New(rapid.SliceOf(rapid.String()).Draw(t, "sources")...)
		for _, c := range nb.Cells {
			c.ID = rapid.SampledFrom([]string{"", "a", "cell-1", "cell-2", "not valid"}).Draw(t, "id")
		}
		data, _ := nb.Bytes()
		back, err := notebook.Parse(data)
		if err != nil {
			t.Fatal(err)
		}
		ids := map[string]bool{"": true, "not valid": true}
		for i, c := range back.Cells {
			if c.Source != nb.Cells[i].Source || ids[c.ID] {
				t.Fatalf("cell %d has the id %q and the source %q", i, c.ID, c.Source)
			}
			ids[c.ID] = true
		}
	})
}

func FuzzParse(f *testing.F) {
	f.Add(sample(f))
	f.Add([]byte(`{"nbformat":4,"cells":[{"cell_type":"code","source":"x","outputs":[{"output_type":"display_data"}]}]}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		if _, err := notebook.Parse(data); err != nil {
			return
		}
		if once := rewrite(t, data); !bytes.Equal(once, rewrite(t, once)) {
			t.Errorf("a second save changes\n%s", once)
		}
	})
}

func ExampleParse() {
	nb, _ := notebook.Parse([]byte(`{"nbformat": 4, "cells": [
		{"cell_type": "code", "metadata": {"tags": ["parameters"]}, "source": ["n := 8\n", "beta := 5.7"]}]}`))
	fmt.Println(nb.Cells[0].HasTag("parameters"))
	fmt.Println(nb.Cells[0].Source)
	// Output:
	// true
	// n := 8
	// beta := 5.7
}
