package fem_test

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/gopherlab/gopherlab/internal/devtest"
	"github.com/gopherlab/gopherlab/ops"
	"github.com/gopherlab/gopherlab/ops/fem"
)

// arrays returns a mesh as NewMesh takes it.
func arrays(m *fem.Mesh) (vertices []fem.Vec, elements [][]int) {
	corners := m.ElementVertices()
	width, _ := corners.Dims()
	for element := range slices.Chunk(corners.Host(), width) {
		elements = append(elements, slices.DeleteFunc(element, func(v int) bool { return v < 0 }))
	}
	return m.Vertices().Host(), elements
}

// everyShape returns the unit square or cube of each kind, n cells across, with elements in random order and turned at
// random.
func everyShape(t testing.TB, seed uint64, n int) map[string]*fem.Mesh {
	r := rand.New(rand.NewPCG(seed, 3))
	rebuilt := func(m *fem.Mesh, cut bool) *fem.Mesh {
		vertices, elements := arrays(m)
		for i, e := range elements {
			if cut && i%3 == 0 {
				elements[i] = e[:3]
				elements = append(elements, []int{e[0], e[2], e[3]})
			}
		}
		for _, e := range elements {
			if len(e) == m.Dim()+1 {
				r.Shuffle(len(e), func(i, j int) { e[i], e[j] = e[j], e[i] })
			} else {
				turn := r.IntN(4)
				copy(e, slices.Concat(e[turn:], e[:turn]))
			}
		}
		r.Shuffle(len(elements), func(i, j int) { elements[i], elements[j] = elements[j], elements[i] })
		return must(fem.NewMesh(vertices, elements))
	}
	return map[string]*fem.Mesh{
		"triangles": rebuilt(fem.SimplexBox(n, n), false), "tetrahedra": rebuilt(fem.SimplexBox(n, n, n), false),
		"mixed": rebuilt(fem.Box(n, n), true), "quadrilaterals": tumbled(t, seed, 2, n),
		"hexahedra": tumbled(t, seed, 3, n),
	}
}

// checkGeometry checks that neighbours agree on their faces, that each element is closed, and Euler's formula.
func checkGeometry(t *testing.T, name string, m *fem.Mesh) {
	t.Helper()
	cells, grid := m.Cells().Host(), m.Sides()
	sides, volume, faces := grid.Host(), 0.0, 0
	width, _ := grid.Dims()
	for e, cell := range cells {
		var sum fem.Vec
		for _, s := range sides[e*width:][:cell.Sides] {
			sum, faces = sum.Add(s.Normal.Scale(s.Area)), max(faces, s.Face+1)
			if s.Normal.Dot(s.Centre.Sub(cell.Centre)) <= 0 {
				t.Fatalf("%s: the normal of %v points inwards", name, s)
			}
			if s.Neighbour >= 0 {
				other := sides[s.Neighbour*width+s.Facing]
				near(t, name+": two sides of a face",
					other.Centre.Sub(s.Centre).Norm()+other.Normal.Add(s.Normal).Norm(), 0, 1e-13)
				near(t, name+": their numbers", float64(other.Face-s.Face)+math.Abs(float64(other.Neighbour-e)), 0, 0)
			}
		}
		near(t, name+": sum of the normals", sum.Norm(), 0, 1e-14)
		volume += cell.Volume
	}
	near(t, name+": volume", volume, 1, 1e-13)
	vertices := m.Vertices().Len()
	near(t, name+": dofs of order 1", float64(fem.NewH1[float64](m, 1).Dofs()), float64(vertices), 0)
	if m.Dim() == 2 {
		near(t, name+": Euler's formula", float64(vertices-faces+len(cells)), 1, 0)
	}
}

func TestGeometryOfEveryShape(t *testing.T) {
	devtest.OnCPU(t)
	meshes := everyShape(t, 1, 3)
	meshes["a box of triangles"], meshes["a box of tetrahedra"], meshes["a box"] = fem.SimplexBox(3, 2),
		fem.SimplexBox(1, 3, 2), fem.Box(2, 1, 3)
	for name, m := range meshes {
		checkGeometry(t, name, m)
		checkGeometry(t, name+", refined", m.Refine())
		near(t, name+": curved volume", must(m.Warp(3, bend)).Refine().Volume(),
			must(box(m.Dim(), 1).Warp(2, bend)).Volume(), 1e-13)
		x := fem.NewH1[float64](m, 3).Project(func(p fem.Vec) float64 { return p.X + 10*p.Y }).Host()
		for v, p := range m.Vertices().Host() {
			near(t, name+": the dof of a vertex", x[v], p.X+10*p.Y, 1e-14)
		}
	}
}

// Cutting tetrahedra in the wrong order would make them flatter with each round.
func TestRefinementKeepsTheShapes(t *testing.T) {
	devtest.OnCPU(t)
	worst := func(m *fem.Mesh) (ratio float64) {
		cells := m.Cells().Host()
		for i, s := range m.Sides().Host() {
			ratio = max(ratio, math.Pow(s.Area, 1.5)/cells[i/4].Volume)
		}
		return ratio
	}
	m := must(fem.NewMesh([]fem.Vec{{}, {X: 1}, {X: 0.3, Y: 0.9}, {X: 0.4, Y: 0.2, Z: 0.8}},
		[][]int{{0, 1, 2, 3}})).Refine()
	if first, later := worst(m), worst(m.Refine().Refine()); later > 1.000001*first {
		t.Errorf("the flattest goes from %g to %g", first, later)
	}
}

func TestLabelsByFunction(t *testing.T) {
	for name, m := range everyShape(t, 2, 2) {
		m = m.WithBoundary("left", func(p fem.Vec) bool { return p.X == 0 }).WithRegion("top",
			func(p fem.Vec) bool { return p.Y > 0.5 }).Refine()
		V := fem.NewH1[float64](m, 1)
		near(t, name+": size of the boundary", ops.Sum(V.BoundaryLoad(nil, m.Boundary("left"))), 1, 1e-13)
		top := m.Region("top")
		near(t, name+": size of the region", ops.Sum(V.LoadForm(func(q fem.Point, v fem.Scalar) float64 {
			if q.Attribute == top {
				return v.Value
			}
			return 0
		})), 0.5, 1e-13)
		devtest.Panics(t, func() { m.WithBoundary("far", func(p fem.Vec) bool { return p.X > 9 }) }, "no face", `"far"`)
	}
}

func TestBadArrays(t *testing.T) {
	square := []fem.Vec{{}, {X: 1}, {X: 1, Y: 1}, {Y: 1}, {X: 0.8, Y: 0.1}}
	for want, elements := range map[string][][]int{
		"1 to":                     nil,
		"has 2 vertices":           {{0, 1}},
		"uses vertex 5":            {{0, 1, 5}},
		"uses vertex -1":           {{0, 1, -1}},
		"is inverted or flat":      {{0, 1, 1}},
		"0 (counting from 0) is i": {{0, 1, 3, 2}},
		"overlap":                  {{0, 1, 2}, {0, 1, 3}},
		"2 (counting from 0) is i": {{0, 1, 2}, {0, 2, 3}, {2, 1, 4}},
	} {
		_, err := fem.NewMesh(square, elements)
		wantError(t, err, want)
	}
	_, err := fem.NewMesh([]fem.Vec{{X: math.Inf(1)}}, nil)
	wantError(t, err, "finite")
	near(t, "a clockwise quadrilateral", must(fem.NewMesh(square, [][]int{{3, 2, 1, 0}})).Volume(), 1, 1e-15)
}

// Only nodes in their right places make the elements straight again when bend is undone.
func TestCurvedSimplices(t *testing.T) {
	paths := must(filepath.Glob("testdata/simplices/bent-*"))
	near(t, "files", float64(len(paths)), 7, 0)
	for _, path := range paths {
		m := must(fem.ReadMesh(path))
		unbend := func(p fem.Vec) fem.Vec {
			x := p
			for range 60 {
				x = x.Add(p.Sub(bend(x)))
				x.Z *= float64(m.Dim() - 2)
			}
			return x
		}
		_, got, _ := must(m.Warp(m.Degree(), unbend)).Sample(4)
		_, want, _ := must(m.Warp(1, unbend)).Sample(4)
		for i := range got {
			if math.Abs(got[i]-want[i]) > 1e-10 {
				t.Fatalf("%s: coordinate %d is %g, want %g", path, i, got[i], want[i])
			}
		}
		near(t, path+": volume", m.Volume(), must(box(m.Dim(), 1).Warp(2, bend)).Volume(), 1e-10)
	}
}

func TestBinaryGmsh(t *testing.T) {
	m := must(fem.ReadMesh("testdata/channels/binary.msh"))
	near(t, "area", m.Volume(), 2, 1e-14)
	for _, name := range []string{"ring-tri.msh", "ring-tet.msh"} { // of version 2.2 and 4.1, periodic in x
		text := string(must(os.ReadFile("testdata/simplices/" + name)))
		m := must(readText(t, text))
		V := fem.NewH1[float64](m.Refine(), 2)
		x := noise(V.Dofs())
		left, _ := V.Field(x).At(fem.Vec{X: 0, Y: 0.3, Z: 0.6})
		right, _ := V.Field(x).At(fem.Vec{X: 1, Y: 0.3, Z: 0.6})
		near(t, name+": across the periodic boundary", left, right, 1e-9)
		near(t, name+": left wall", ops.Sum(V.BoundaryLoad(nil, m.Boundary("left wall"))), 1, 1e-13)
		for n := 0; n < len(text)-1; n += 7 {
			if cut, err := fem.ParseMesh([]byte(text[:n])); err == nil && cut.Elements() != m.Elements() {
				t.Errorf("%s cut to %d bytes gives a %v", name, n, cut)
			}
		}
	}
}

func TestNamedSetsOfMFEM(t *testing.T) {
	m := must(readText(t, `MFEM mesh v1.3 dimension 2 elements 2  1 2 0 1 2  2 2 0 2 3 attribute_sets 1 "both halves" 2 1 2
		boundary 1  4 1 0 1 bdr_attribute_sets 1 "floor" 1 4 vertices 4 2  0 0 1 0 1 1 0 1 mfem_mesh_end`))
	if got, want := fmt.Sprint(m), "2D mesh of 2 triangles of degree 1, boundaries [4:floor], regions [1 2 3:both halves]"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAtOnEveryShape(t *testing.T) {
	f := func(p fem.Vec) float64 { return 1 + p.X - 2*p.Y + 3*p.Z }
	r := rand.New(rand.NewPCG(1, 4))
	for name, m := range everyShape(t, 3, 2) {
		V := fem.NewH1[float64](must(m.Warp(2, bend)), 2)
		u, height := V.Field(V.Project(f)), float64(m.Dim()-2)
		for i := range 60 {
			p := bend(fem.Vec{X: r.Float64(), Y: r.Float64(), Z: height * r.Float64()})
			if p.Z *= height; i < 3 {
				p = bend(fem.Vec{X: float64(i) / 2}) // a vertex
			}
			value, _ := u.At(p)
			slope, _ := u.Grad().At(p)
			near(t, name+": value", value, f(p), 1e-10)
			near(t, name+": slope", slope.Y, -2, 1e-10)
		}
		if _, inside := u.At(bend(fem.Vec{X: 0.4, Y: -1e-6, Z: 0.3 * height})); inside {
			t.Errorf("%s: a point outside is found", name)
		}
	}
}

// Among many elements, those that are nearly affine are passed without a look at their points. One alone never is.
func TestManyElementsAreJudgedAsOneIs(t *testing.T) {
	r, refused := rand.New(rand.NewPCG(5, 5)), 0
	for i := range 120 {
		dim, degree, cells := 2+i%2, 1+i/2%2, [2]func(...int) *fem.Mesh{fem.Box, fem.SimplexBox}[i/4%2]
		a, b, size := fem.Vec{X: r.NormFloat64(), Y: r.NormFloat64(), Z: r.NormFloat64()}, 3*r.Float64(), r.Float64()
		dent := func(p fem.Vec) fem.Vec { // of the first cell in a row; the others follow its last face
			return p.Add(a.Scale(size * math.Sin(b*(min(p.X, 1)+1)*(p.Y+2)*(p.Z+1))))
		}
		var errs [2]error
		for k, n := range []int{1, 120} {
			row := must(cells([]int{n, 1, 1}[:dim]...).Warp(1, fem.Diag(float64(n), 1, 1).Apply))
			_, errs[k] = row.Warp(degree, dent)
		}
		var first *fem.InvertedError
		if errors.As(errs[1], &first) && first.Element >= cells([]int{1, 1, 1}[:dim]...).Elements() {
			errs[1] = nil
		}
		if errs[0] != nil {
			refused++
		}
		if (errs[0] == nil) != (errs[1] == nil) {
			t.Errorf("case %d: alone %v, but among many %v", i, errs[0], errs[1])
		}
	}
	if refused < 20 || refused > 100 {
		t.Errorf("%d of the cases are refused, which tries too little", refused)
	}
}
