package fem_test

import (
	"cmp"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/gopherlab/gopherlab/internal/devtest"
	"github.com/gopherlab/gopherlab/internal/devtest/long"
	"github.com/gopherlab/gopherlab/ops/fem"
)

func TestVTKReadsOurFiles(t *testing.T) {
	long.Only(t, "starts Python")
	python := cmp.Or(os.Getenv("GOPHERLAB_PYTHON"), "python3")
	if exec.Command(python, "-c", "import vtkmodules").Run() != nil {
		t.Skip("no VTK in", python)
	}
	const name = `u <"é"> & more`
	for _, m := range everyShape(t, 3, 2) {
		dim, size := m.Dim(), map[int]string{2: "Area", 3: "Volume"}[m.Dim()]
		m = must(m.Warp(1, func(p fem.Vec) fem.Vec { return fem.Vec{X: 2*p.X + p.Y, Y: p.Y, Z: p.Z} }))
		V := fem.NewRT[float64](m, 2)
		u := V.Field(V.Project(func(p fem.Vec) fem.Vec { return p }))
		path := filepath.Join(t.TempDir(), "u.vtu")
		if err := m.WriteVTK(path, map[string]fem.Field{name: u, "div": u.Div()}); err != nil {
			t.Fatal(err)
		}
		var found map[string][3]float64
		if err := json.Unmarshal(must(exec.Command(python, "testdata/read_vtk.py", path).Output()),
			&found); err != nil {
			t.Fatal(err)
		}
		near(t, "cells", found["cells"][0], float64(m.Elements()*box(dim, 3).Elements()), 0)
		near(t, size, found[size][0], 2, 1e-12)
		near(t, "div", found["div"][0], float64(2*dim), 1e-12)
		sum := u.Integral()
		for r, want := range []float64{sum.X, sum.Y, sum.Z} {
			near(t, name, found[name][r], want, 1e-12)
		}
	}
}

func TestWriteVTKRefusals(t *testing.T) {
	m, dir := fem.Box(1, 1), t.TempDir()
	if err := m.WriteVTK(filepath.Join(dir, "u.vtk"), nil); err == nil {
		t.Error("no error for the suffix .vtk")
	}
	if err := m.WriteVTK(filepath.Join(dir, "missing", "u.vtu"), nil); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("error %v for a missing folder", err)
	}
	P := fem.NewL2[float64](fem.Box(2, 2), 0)
	devtest.Panics(t, func() { _ = m.WriteVTK(filepath.Join(dir, "u.vtu"), map[string]fem.Field{"p": P.Field(P.Zeros())}) }, `"p"`)
}
