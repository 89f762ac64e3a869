package modules_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gopherlab/gopherlab/internal/kernel/modules"
	"github.com/gopherlab/gopherlab/internal/kernel/notebook"
	"github.com/gopherlab/gopherlab/internal/kernel/runner"
	"github.com/gopherlab/gopherlab/internal/kernel/session"
	"github.com/gopherlab/gopherlab/internal/kernel/verify"
)

const older, latest = "v0.7.1 v1.0.0\n", "v0.16.2 v1.1.0\n"

func requiring(t *testing.T, version string) string {
	return folder(t, "-- go.mod --\nmodule mine\ngo 1.22\nrequire "+physics+" "+version)
}

func TestANotebookCarriesItsVersions(t *testing.T) {
	p, empty := newProxy(t), t.TempDir()
	expect(t, notebook.New(showVersion), empty, latest)
	ran := expect(t, notebook.New(showVersion), requiring(t, "v0.7.1"), older)
	expect(t, expect(t, ran, empty, older), empty, older)
	expectParts(t, ran, requiring(t, "v0.16.2"), older, "go.mod asks for "+physics+" v0.16.2", "gopherlab upgrade")

	path := filepath.Join(empty, "ran.ipynb")
	write(t, path, string(must(ran.Bytes())))
	report, err := verify.File(t.Context(), path, verify.Options{Session: session.Config{Dir: empty}})
	if err != nil || len(report.Differences) > 0 {
		t.Errorf("verify: %+v, %v", report, err)
	}
	if got := goIn(t, exported(t, ran, empty, t.TempDir()), "run", "."); got != older {
		t.Errorf("the export prints %s", got)
	}

	p.forget()
	p.publish(units, "v1.0.0", "", "package units\nconst Version = `other code`")
	expectParts(t, ran, empty, "checksum mismatch")
}

func TestARecordWithoutChecksumsGivesTheVersions(t *testing.T) {
	newProxy(t)
	nb := notebook.New(showVersion)
	nb.Metadata["gopherlab"] = map[string]any{"run": map[string]any{"format": 1, "modules": map[string]any{
		"github.com/gopherlab/gopherlab": "0123456789abcdef0123", "mine": modules.Placeholder("mine"),
		"gonum.org/v1/gonum": "v0.16.0", physics: "v0.7.1", units: "v1.0.0",
	}}}
	if v := must(runner.ModulesOf(expect(t, nb, t.TempDir(), older)))[physics]; v.Sum == "" || v.GoModSum == "" {
		t.Errorf("the new run has %#v", v)
	}
}

func TestJupytersOutputsCarryTheVersions(t *testing.T) {
	newProxy(t)
	got, ran := try(t, notebook.New(showVersion), session.Config{Dir: requiring(t, "v0.7.1"), ShowModules: true})
	if !strings.Contains(got, "using "+physics+" v0.7.1") {
		t.Errorf("the cell shows %s", got)
	}
	delete(ran.Metadata, "gopherlab") // a kernel cannot write there
	expect(t, ran, t.TempDir(), older)
}

func TestUpgrade(t *testing.T) {
	p, empty := newProxy(t), t.TempDir()
	ran := expect(t, notebook.New(showVersion), requiring(t, "v0.7.1"), older)
	upgrade := func(paths ...string) string {
		return fmt.Sprint(runner.Upgrade(t.Context(), ran, session.Config{Dir: empty}, paths))
	}
	if got := upgrade("example.test/other"); !strings.Contains(got, "carries no version of example.test/other") {
		t.Error(got)
	}
	if got := upgrade(physics); !strings.Contains(got, physics+" v0.7.1 => v0.16.2") ||
		!strings.Contains(got, "another module asks for "+units+" v1.1.0, but cells get v1.0.0") {
		t.Error(got)
	}
	if got := upgrade(); got != "["+units+" v1.0.0 => v1.1.0] <nil>" {
		t.Error(got)
	}
	p.publish(physics, "v0.17.0", "", "package physics\nconst Version = 17")
	expect(t, ran, empty, latest)
}

func TestACellPinsAVersion(t *testing.T) {
	newProxy(t)
	const pin = "%require " + physics + "@v0.7.1\n"
	empty := t.TempDir()
	expect(t, notebook.New(pin+showVersion), empty, older)
	if got := goIn(t, exported(t, notebook.New(pin, showVersion), empty, t.TempDir()), "run", "."); got != older {
		t.Errorf("the export prints %s", got)
	}
	// The later line holds, also when the earlier one is replayed.
	expectParts(t, notebook.New(pin+showVersion+"\nf := physics.Version\nimport _ \""+physics+"\"",
		"%require "+physics+" v0.16.2 // as in go.mod", "%replay", "fmt.Println(`now`, f)"), empty, older,
		"Run %replay", "now v0.16.2")
	for line, want := range map[string]string{
		"":                           "name a module and its version",
		physics:                      "name a module and its version",
		physics + "@latest":          "write " + physics + "@v0.16.2",
		physics + "@v0.7":            "write " + physics + "@v0.7.1",
		physics + "@v0.9.9":          "v0.9.9",
		"gonum.org/v1/gonum@v0.15.0": "the worker is built with gonum.org/v1/gonum",
	} {
		expectParts(t, notebook.New("%require "+line), empty, "cell 1, line 1: %require: ", want)
	}
}

func TestMalformedVersionsAreRefused(t *testing.T) {
	for _, v := range []any{
		"v1.0.0", modules.Version{}, modules.Version{Version: "latest"}, modules.Version{Version: "v1.2"},
		modules.Version{Version: "v2.0.0"}, modules.Version{Version: "v1.0.0", From: "../folder"},
		modules.Version{Version: "v1.0.0", Sum: "h1:\nother.test/m v1.0.0 h1:"},
	} {
		nb := notebook.New()
		nb.Metadata["gopherlab"] = map[string]any{"modules": map[string]any{physics: v}}
		if _, err := runner.ModulesOf(nb); err == nil || !strings.Contains(err.Error(), "gopherlab upgrade") {
			t.Errorf("%#v: %v", v, err)
		}
	}
}
