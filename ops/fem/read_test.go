package fem_test

import (
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/gopherlab/gopherlab/internal/devtest"
	"github.com/gopherlab/gopherlab/ops/fem"
)

const twoQuads = `MFEM mesh v1.0
dimension
2
elements
2
1 3 0 1 4 3
2 3 1 2 5 4
boundary
1
7 1 0 3
vertices
6
2
0 0
1 0
2 0
0 1
1 1
2 1
`

const threeQuads = `$MeshFormat
2.2 0 8
$EndMeshFormat
$Nodes
8
1 0 0 0
2 1 0 0
3 2 0 0
4 3 0 0
5 0 1 0
6 1 1 0
7 2 1 0
80 3 1 0
$EndNodes
$Elements
3
11 3 2 0 1 1 2 6 5
12 3 2 0 1 2 3 7 6
13 3 2 0 1 3 4 80 7
$EndElements
`

const inline = "MFEM INLINE mesh v1.0\n\ntype = hex\nnx = 2\nny=3;\nnz = 1\nsx = 2.0\nsy = 1\nsz = 3\n"

func TestPublishedMeshes(t *testing.T) {
	text := func(name string) string { return string(must(os.ReadFile(devtest.RefData(t, "meshes", name)))) }
	cube, _, _ := strings.Cut(text("periodic-cube.msh"), "$Periodic")
	for i, c := range []struct {
		text     string
		elements int
		volume   float64
		dofs     [3]int
	}{
		{text("star.mesh"), 20, 4.75527981098, [3]int{50, 180, 390}},
		{text("fichera.mesh"), 7, 7, [3]int{33, 216, 675}},
		{text("beam-hex.mesh"), 8, 8, [3]int{41, 260, 801}},
		{text("fichera-q2.mesh"), 7, 6.76284804559, [3]int{33, 216, 675}},
		{text("toroid-hex.mesh"), 6, 2.01036529819, [3]int{30, 192, 594}},
		{text("periodic-cube.msh"), 64, 1, [3]int{192, 1536, 5184}},
		{cube, 64, 1, [3]int{240, 1728, 5616}},
	} {
		m := must(readText(t, c.text))
		near(t, fmt.Sprint("elements of mesh ", i), float64(m.Elements()), float64(c.elements), 0)
		near(t, "volume", m.Volume(), c.volume, 1e-11)
		near(t, "refined volume", m.Refine().Volume(), c.volume, 1e-11)
		for order, dofs := range c.dofs {
			near(t, "dofs", float64(fem.NewRT[float64](m, order).Dofs()), float64(dofs), 0)
		}
		V := fem.NewRT[float64](m.Refine(), 2*m.Degree()) // which holds the constants
		constant := func(fem.Vec) fem.Vec { return fem.Vec{X: 1, Y: 2, Z: 3} }
		near(t, "error of a constant", V.Field(V.Project(constant)).L2Error(constant), 0, 1e-9)
	}
}

func TestCurvedFiles(t *testing.T) {
	paths := must(filepath.Glob("testdata/bent-*"))
	near(t, "files", float64(len(paths)), 8, 0)
	for _, path := range paths {
		m := must(fem.ReadMesh(path))
		// Only nodes in their right places keep the centre of every small cell where bend puts it.
		_, points, _ := m.Sample(5)
		want := must(box(m.Dim(), 1).Warp(2, bend))
		_, grid, _ := want.Sample(9)
		for i := 0; i < len(points); i += m.Dim() {
			nearest := 1.0
			for k := 0; k < len(grid); k += m.Dim() {
				d := 0.0
				for r := range m.Dim() {
					d = max(d, points[i+r]-grid[k+r], grid[k+r]-points[i+r])
				}
				nearest = min(nearest, d)
			}
			near(t, path+": distance from the grid", nearest, 0, 1e-11)
		}
		near(t, path+": volume", m.Volume(), want.Volume(), 1e-11)
	}
}

// A parabola's segment has a third of the area of the box around its control points.
func TestBernsteinNodes(t *testing.T) {
	m := must(readText(t, `MFEM mesh v1.0 dimension 2 elements 1 1 3 0 1 2 3 boundary 0 vertices 4
		nodes FiniteElementSpace FiniteElementCollection: H1Pos_2D_P2 VDim: 2 Ordering: 1
		0 0  1 0  1 1  0 1  0.5 -0.3  1 0.5  0.5 1  0 0.5  0.5 0.5`))
	near(t, "area", m.Volume(), 1.1, 1e-14)
}

func TestGmshGroups(t *testing.T) {
	for _, path := range must(filepath.Glob("testdata/*.msh")) {
		m := must(fem.ReadMesh(path))
		V := fem.NewRT[float64](m, 4)
		u := V.Field(V.Project(func(fem.Vec) fem.Vec { return fem.Vec{X: 1} }))
		near(t, path+": attribute", float64(m.Attribute(0)), 7, 0)
		near(t, path+": left", u.Flux(m.Boundary("left wall")), -1, 1e-10)
		near(t, path+": all", u.Flux(m.Boundary("all")), 0, 1e-10)
	}
}

func TestNarrowPeriodicMeshes(t *testing.T) {
	for _, path := range []string{"testdata/periodic-quad.msh", "testdata/periodic-hex.msh"} {
		for m := must(fem.ReadMesh(path)); m.Elements() < 100; m = m.Refine() {
			V := fem.NewRT[float64](m, 1)
			f := func(p fem.Vec) fem.Vec { return fem.Vec{X: p.Y + 2*p.Z, Y: 1 + p.X, Z: p.X - 3*p.Y} }
			near(t, "dofs", float64(V.Dofs()), float64(m.Elements()*m.Dim()<<m.Dim()), 0)
			near(t, "boundary dofs", float64(len(V.BoundaryDofs())), 0, 0)
			near(t, "error", V.Field(V.Project(f)).L2Error(f), 0, 1e-10)
			devtest.Panics(t, func() { V.Mass(nil).Fix(V.Zeros(), V.Zeros(), 3) }, "periodic")
		}
	}
}

// Opposite faces share their dofs, so the load of g v·n sees only the jump of g.
func TestBoundaryLoadOnPeriodicFaces(t *testing.T) {
	m := must(fem.ReadMesh("testdata/periodic-quad.msh"))
	V := fem.NewRT[float64](m, 1)
	u := V.Project(func(fem.Vec) fem.Vec { return fem.Vec{X: 1, Y: 5} })
	near(t, "load", inner(V.BoundaryLoad(func(p fem.Vec) float64 { return 3 + p.X }, m.Boundaries()...), u), 1, 1e-10)
}

// fan returns n quadrilaterals around their last vertex, with node tags far apart, each listed for two groups.
func fan(n int) string {
	var text strings.Builder
	tag := func(i int) int { return 1 + i%(2*n)*1000003 }
	fmt.Fprintf(&text, "$MeshFormat 2.2 0 8 $EndMeshFormat $Nodes %d\n", 2*n+1)
	for i := range 2 * n {
		y, x := math.Sincos(math.Pi * float64(i) / float64(n))
		fmt.Fprintln(&text, tag(i), x, y, 0)
	}
	fmt.Fprintf(&text, "2 0 0 0 $EndNodes $Elements %d\n", 2*n)
	for i := range 2 * n {
		fmt.Fprintln(&text, i+1, 3, 2, 5+i/n, 1, 2, tag(2*i), tag(2*i+1), tag(2*i+2))
	}
	return text.String() + "$EndElements"
}

func TestManyElementsAtOneVertex(t *testing.T) {
	const n = 3000
	m := must(readText(t, fan(n)))
	near(t, "area", m.Volume(), n*math.Sin(math.Pi/n), 1e-12)
	near(t, "attribute", float64(m.Attribute(n-1)), 5, 0)
	V := fem.NewRT[float64](m, 0)
	near(t, "dofs", float64(V.Dofs()), 3*n, 0)
	u, _ := V.Field(V.Project(func(fem.Vec) fem.Vec { return fem.Vec{X: 2} })).At(fem.Vec{X: 0.3, Y: -0.4})
	near(t, "value", u.X, 2, 1e-9)
}

func TestHugeFileIsRefused(t *testing.T) {
	path := filepath.Join(t.TempDir(), "holes.msh")
	if err := errors.Join(os.WriteFile(path, nil, 0o600), os.Truncate(path, 1<<32+1)); err != nil {
		t.Skip(err)
	}
	if _, err := fem.ReadMesh(path); err == nil || !strings.Contains(err.Error(), "the limit is") {
		t.Errorf("error %v", err)
	}
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	near(t, "inline volume", must(readText(t, inline)).Volume(), 6, 1e-14)
	for _, text := range []string{twoQuads, threeQuads, inline} {
		want := must(readText(t, text))
		for _, variant := range []string{
			"\ufeff" + text, "# a remark\n\n" + text, strings.TrimSpace(text), strings.ToUpper(text), strings.ToLower(text),
			strings.ReplaceAll(text, "\n", "\r\n"), strings.ReplaceAll(text, "\n", " # remark\r\r"), strings.ReplaceAll(text, " ", " \t"),
		} {
			if got, err := readText(t, variant); err != nil || !reflect.DeepEqual(got, want) {
				t.Errorf("%q gives %v, %v", variant, got, err)
			}
		}
	}
}

// linked returns threeQuads with a periodic link between two curves, given by pairs of nodes.
func linked(pairs string) string {
	return threeQuads + "$Periodic 1 1 2 4 2 " + pairs + " $EndPeriodic"
}

func TestGmshOptionsChangeNothing(t *testing.T) {
	want := must(readText(t, threeQuads))
	for name, text := range map[string]string{
		"parametric nodes": strings.NewReplacer("Nodes", "ParametricNodes", "1 0 0 0", "1 0 0 0 0 1", "2 1 0 0", "2 1 0 0 1 1 0.3",
			"3 2 0 0", "3 2 0 0 2 1 0.6 0", "4 3 0 0", "4 3 0 0 3 1", "5 0 1 0", "5 0 1 0 0 2", "6 1 1 0", "6 1 1 0 0 3",
			"7 2 1 0", "7 2 1 0 0 4", "80 3 1 0", "80 3 1 0 0 5").Replace(threeQuads),
		"topology":                   strings.Replace(threeQuads, "$Nodes", "$Entities 1 0 1 0 1 0 1 1 1 0 $EndEntities $Nodes", 1),
		"a reversed repeat":          strings.Replace(threeQuads, "3\n11 3 2 0 1 1 2 6 5", "4 11 3 2 0 1 1 2 6 5 10 3 2 0 1 1 5 6 2", 1),
		"a link to an unsaved curve": linked("98 1 99 5"),
	} {
		if got, err := readText(t, text); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %v, %v", name, got, err)
		}
	}
	near(t, "dofs of a ring", float64(fem.NewRT[float64](must(readText(t, linked("4 1 80 5"))), 0).Dofs()), 9, 0)
}

func TestBadFiles(t *testing.T) {
	periodic := string(must(os.ReadFile("testdata/periodic-hex.msh")))
	for _, c := range [][4]string{
		{twoQuads, twoQuads, "", "empty"},
		{twoQuads, "MFEM", "\x1f\x8b", "not a mesh"},
		{twoQuads, "MFEM mesh", "MFEM NURBS mesh", "NURBS"},
		{twoQuads, "v1.0", "v1.1", "v1.1"},
		{twoQuads, "2 3 1 2 5 4", "2 6 1 2 5", "line 7: element 1 is a prism"},
		{twoQuads, "1 2 5 4", "1 4 5 2", "element 1 (counting from 0) is inverted"},
		{twoQuads, "1 2 5 4", "1 2 4 5", "element 1 (counting from 0) is inverted"},
		{twoQuads, "1 2 5 4", "1 2 6 4", "vertex 6"},
		{twoQuads, "1 2 5 4", "0 2 5 3", "overlap"},
		{twoQuads, "7 1 0 3", "7 1 0 5", "boundary element 0"},
		{twoQuads, "elements\n2", "elements\n2000000000", "cut short"},
		{twoQuads, "\n2 1\n", "\n2 nan\n", "line 19: the file is damaged: expected a finite coordinate"},
		{twoQuads, "\n2 1\n", "\n2,0 1\n", `"2,0"`},
		{twoQuads, "\n2 1\n", "\n2 1 0\n", "the end"},
		{threeQuads, "2.2 0", "2.2 1", "binary"},
		{threeQuads, "2.2 0", "4 0", `format "4"`},
		{threeQuads, "13 3 2 0 1 3 4 80 7", "13 7 2 0 1 3 4 80 7 1", "element 13 is a pyramid"},
		{threeQuads, "3 4 80 7", "3 7 80 4", "element 2 (counting from 0; Gmsh tag 13) is inverted"},
		{threeQuads, "3 4 80 7", "3 4 8 7", "node 8 is used but not defined"},
		{threeQuads, "80 3 1 0", "7 3 1 0", "twice"},
		{threeQuads, "80 3 1 0", "80 3 1 1", "surface"},
		{periodic, "16 1 0 0 1 0 1 0 0 0 0 1 0 0 0 0 1\n0", "16 1 0 0 2 0 1 0 0 0 0 1 0 0 0 0 1\n0", "periodic entity 2"},
		{linked("4 5 80 1"), "", "", "twist"},
		{linked("3 1 4 2"), "", "", "twist"},
		{linked("2 1 6 5"), "", "", "delete the file's $Periodic section"},
		{threeQuads, "$MeshFormat", "$NOD", `format "1"`},
		{"$MeshFormat 2.2 0 8 $EndMeshFormat $Nodes 1 1 0 0 0 $EndNodes $Elements 1 1 15 2 1 1 1 $EndElements", "", "", "physical groups"},
		{inline, "sz = 3", "", "positive lengths"},
		{inline, "hex", "wedge", `"wedge"`},
		{inline, "nx = 2", "nx = 2000000000", "at most"},
	} {
		if _, err := readText(t, strings.Replace(c[0], c[1], c[2], 1)); err == nil || !strings.Contains(err.Error(), c[3]) {
			t.Errorf("%q for %q: error %v, want %q", c[2], c[1], err, c[3])
		}
	}
	for _, text := range []string{twoQuads, threeQuads} {
		for n := range len(text) - 1 {
			if _, err := readText(t, text[:n]); err == nil {
				t.Errorf("no error for %q", text[:n])
			}
		}
	}
}

func TestWarpReportsInvertedElement(t *testing.T) {
	_, err := fem.Box(4, 1).Warp(1, func(p fem.Vec) fem.Vec { return fem.Vec{X: min(p.X, 1.1-p.X), Y: p.Y} })
	if inverted, ok := errors.AsType[*fem.InvertedError](err); !ok || inverted.Element != 2 {
		t.Errorf("error %v, want element 2", err)
	}
}

// Whatever is read must be a mesh on which the divergence theorem holds.
func FuzzReadMesh(f *testing.F) {
	for _, path := range must(filepath.Glob("testdata/*.m*sh")) {
		f.Add(string(must(os.ReadFile(path))))
	}
	for _, path := range must(filepath.Glob("testdata/simplices/*")) {
		f.Add(string(must(os.ReadFile(path))))
	}
	for _, text := range []string{twoQuads, threeQuads, inline, sandAndClay, fan(3)} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		m, err := fem.ParseMesh([]byte(text))
		if err != nil || m.Elements() > 1000 {
			return
		}
		V := fem.NewRT[float64](m.Refine(), 0)
		x, div := noise(V.Dofs()), V.L2().Zeros()
		V.Divergence().Apply(div, x)
		near(t, "flux", V.Field(x).Flux(), inner(div, V.L2().Project(func(fem.Vec) float64 { return 1 })), 1e-10)
	})
}
