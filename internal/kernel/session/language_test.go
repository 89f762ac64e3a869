package session_test

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/gopherlab/gopherlab/internal/devtest"
)

// TestNotebooks runs the notebooks in testdata. Cells are parted by lines of
// dashes, and end with what they have to give:
//
//	## id           the id that a front end gives the cell
//	=> value        the cell's result; "none" if it has none
//	>> line         a line of its output
//	!! text         part of its error
//	?? text         part of its standard error, which must otherwise be empty
func TestNotebooks(t *testing.T) {
	files, _ := filepath.Glob("testdata/*.txtar")
	for _, file := range files {
		archive, err := txtar.ParseFile(file)
		if err != nil {
			t.Fatal(err)
		}
		for _, f := range archive.Files {
			t.Run(f.Name, func(t *testing.T) {
				t.Parallel()
				n := open(t)
				for cell := range strings.SplitSeq(string(f.Data), "\n----\n") {
					n.check(cell)
				}
				// Full links are right too, but slow.
				maps := n.run(`text, _ := os.ReadFile("/proc/self/maps"); bytes.Contains(text, []byte("/cells/full"))`)
				if full := plain(*maps.result) == "true"; full != strings.Contains(f.Name, "worker lacks") {
					t.Errorf("linked in full: %v", full)
				}
			})
		}
	}
}

func (n *notebook) check(cell string) {
	var code string
	want := map[string][]string{}
	for line := range strings.Lines(cell) {
		if mark, rest, _ := strings.Cut(strings.TrimSuffix(line, "\n"), " "); len(mark) == 2 && strings.Contains("=> >> !! ?? ##", mark) {
			want[mark] = append(want[mark], rest)
		} else {
			code += line
		}
	}
	n.cell = strings.Join(want["##"], "")
	out, value := n.try(code), "none"
	if out.result != nil {
		value = plain(*out.result)
	}
	if (out.err != nil) != (want["!!"] != nil) || (out.stderr != "") != (want["??"] != nil) ||
		strings.TrimSuffix(out.stdout, "\n") != strings.Join(want[">>"], "\n") || want["=>"] != nil && value != want["=>"][0] {
		n.t.Fatalf("%s\nvalue: %s\nstdout: %s\nstderr: %s\nerror: %s", cell, value, out.stdout, out.stderr, out.failure())
	}
	mustContain(n.t, out.failure(), want["!!"]...)
	mustContain(n.t, out.stderr, want["??"]...)
}

func TestReferenceNotebooks(t *testing.T) { runReference(t, "cells/cases.jsonl") }

func TestEarlierFaults(t *testing.T) { runReference(t, "faults/cells.jsonl") }

func runReference(t *testing.T, name string) {
	text, err := os.ReadFile(devtest.RefData(t, name))
	if err != nil {
		t.Fatal(err)
	}
	for line := range bytes.Lines(text) {
		var c struct {
			Name  string
			Cells []map[string]*string
		}
		if err := json.Unmarshal(line, &c); err != nil {
			t.Fatal(err)
		}
		t.Run(c.Name, func(t *testing.T) {
			t.Parallel()
			n := open(t)
			for _, cell := range c.Cells {
				out := n.try(*cell["code"])
				result, checksResult := cell["result"]
				if (out.err != nil) != (cell["error"] != nil) || cell["stdout"] != nil && out.stdout != *cell["stdout"] ||
					checksResult && ((out.result == nil) != (result == nil) || result != nil && plain(*out.result) != *result) {
					t.Fatalf("%s\nvalue: %v\nstdout: %s\nerror: %s", *cell["code"], out.result, out.stdout, out.failure())
				}
				if cell["error"] != nil {
					mustContain(t, out.failure(), *cell["error"])
				}
			}
		})
	}
}
