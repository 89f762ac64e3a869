package main

import (
	"strings"
	"testing"
)

// A module that Gopherlab's go.mod lists, and that the worker is built without.
const carriedModule = "pgregory.net/rapid"

func TestUpgradeGivesVersionsThatTheKernelReads(t *testing.T) {
	f := newFolder(t)
	f.notebook("n.ipynb", "n := 1", `import "`+carriedModule+`"`)
	f.contains(f.gopherlab(2, "upgrade"), "NOTEBOOK is missing")
	f.contains(f.gopherlab(0, "upgrade", "n.ipynb"), carriedModule+" v", "is added")
	f.contains(f.gopherlab(0, "upgrade", "n.ipynb", carriedModule), "no version has changed")
	before := f.read("n.ipynb")
	if f.gopherlab(1, "upgrade", "n.ipynb", "other.test/m"); f.read("n.ipynb") != before {
		t.Error("an upgrade that has failed has changed the notebook")
	}

	t.Chdir(f.dir)
	t.Setenv("JPY_SESSION_NAME", f.path("n.ipynb"))
	if v := forJupyter().Modules[carriedModule]; !strings.HasPrefix(v.Sum, "h1:") {
		t.Errorf("the kernel starts with %#v", v)
	}
}
