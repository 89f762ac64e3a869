package foam_test

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/gopherlab/gopherlab/internal/devtest"
	"github.com/gopherlab/gopherlab/ops"
	"github.com/gopherlab/gopherlab/ops/foam"
	"github.com/gopherlab/gopherlab/ops/solve"
)

const channel = "testdata/channel"

func must[V any](v V, err error) V {
	if err != nil {
		panic(err)
	}
	return v
}

func Example() {
	mesh := must(foam.ReadMesh("testdata/channel"))
	a, b, err := foam.Laplacian[float64](must(mesh.ReadField("testdata/channel/0/T")), nil)
	fmt.Println(b.Len(), a.IsSymmetric(), err)
	// Output: 66 true <nil>
}

func near(a, b []float64) bool {
	return slices.EqualFunc(a, b, func(x, y float64) bool { return math.Abs(x-y) < 1e-11 })
}

func solution(dir string, gamma []float64) ([]float64, error) {
	mesh, err := foam.ReadMesh(dir)
	if err != nil {
		return nil, err
	}
	field, err := mesh.ReadField(filepath.Join(dir, "0", "T"))
	if err != nil {
		return nil, err
	}
	a, b, err := foam.Laplacian[float64](field, gamma)
	if err != nil {
		return nil, err
	}
	x := ops.Zeros[float64](b.Len())
	_, err = solve.Solve(a, b, x, solve.Options{})
	return x.Host(), err
}

func TestAgainstOpenFOAM(t *testing.T) {
	mesh := must(foam.ReadMesh(channel))
	read := func(name string) []float64 { return must(mesh.ReadField(filepath.Join(channel, "1", name))).Values }
	var centres []float64
	for _, c := range mesh.Centres {
		centres = append(centres, c.X, c.Y, c.Z)
	}
	if !near(centres, read("C")) || !near(mesh.Volumes, read("V")) {
		t.Error("the centres or the volumes differ")
	}
	devtest.Each(t, func(t *testing.T, _ ops.Device) {
		for _, gamma := range [][]float64{nil, slices.Repeat([]float64{7}, 66)} {
			if got := must(solution(channel, gamma)); !near(got, read("T")) {
				t.Errorf("got %v, want %v", got, read("T"))
			}
		}
	})
}

func TestSamplesCoverTheChannel(t *testing.T) {
	mesh := must(foam.ReadMesh(channel))
	field := mesh.Field(mesh.Volumes)
	dim, p, values := field.Sample(2)
	for e := range field.Elements() {
		q := p[8*e:]
		if area := math.Abs((q[6]-q[0])*(q[5]-q[3])-(q[7]-q[1])*(q[4]-q[2])) / 2; dim != 2 ||
			math.Abs(0.1*area-values[4*e]) > 1e-14 {
			t.Fatalf("quadrilateral %d has the area %g, and its cell the volume %g", e, area, values[4*e])
		}
	}
}

func TestFilesAsTypedOrAtFault(t *testing.T) {
	devtest.OnCPU(t)
	want := must(solution(channel, nil))
	for _, c := range []struct{ file, old, new, fault string }{
		{"0/T", "\n", "\r\n", ""},
		{"0/T", "FoamFile", "\ufeffFoamFile", ""},
		{"0/T", "$internalField", "uniform ${ambient}", ""},
		{"0/T", "List<scalar> 5(", "(", ""},
		{"0/T", "uniform $ambient", "nonuniform List<scalar> 2{1.5}",
			"internalField has 2 numbers, but this mesh needs 66"},
		{"0/T", "format ascii", "format binary", "foamFormatConvert"},
		{"0/T", "5(1 2", "5(1,5 2", `line 20: found "1,5"`},
		{"0/T", "5(1 2", "2000000000(1 2", "has 5 items"},
		{"0/T", "zeroGradient", "inletOutlet", `lid: the condition "inletOutlet"`},
		{"0/T", "heater", "other", "no condition"},
		{"0/T", "$ambient", "$internalField", "should be"},
		{"0/settings", "ambient 1.5;", `#include "settings"`, "nested more than"},
		{"0/settings", "uniform 4;", "uniform 4", "semicolon"},
		{"constant/polyMesh/boundary", "nFaces          6;", "nFaces 7;", "starts at face"},
	} {
		dir := t.TempDir()
		if err := os.CopyFS(dir, os.DirFS(channel)); err != nil {
			t.Fatal(err)
		}
		path := filepath.Join(dir, c.file)
		if err := os.WriteFile(path, []byte(strings.ReplaceAll(string(must(os.ReadFile(path))), c.old, c.new)),
			0o600); err != nil {
			t.Fatal(err)
		}
		got, err := solution(dir, nil)
		if c.fault == "" && (err != nil || !near(got, want)) || c.fault != "" &&
			!strings.Contains(fmt.Sprint(err), c.fault) {
			t.Errorf("%+v: %v", c, err)
		}
	}
}

func TestWhatAFailedReadReturnsIsNamed(t *testing.T) {
	mesh, _ := foam.ReadMesh(t.TempDir())
	devtest.Panics(t, func() { _, _ = mesh.ReadField("0/p") }, "the mesh is nil")
	devtest.Panics(t, func() { _, _, _ = foam.Laplacian[float64](nil, nil) }, "the field is nil")
}
