package fem

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/gopherlab/gopherlab/ops/fem/internal/mesh"
	"github.com/gopherlab/gopherlab/ops/fem/internal/ref"
)

// A Mesh is a conforming mesh of triangles and quadrilaterals, of tetrahedra or of hexahedra, straight or curved,
// none of them inverted. It lives on the host and never changes.
type Mesh struct{ core *mesh.Mesh }

// Box returns the unit square in nx × ny quadrilaterals, or the unit cube in nx × ny × nz hexahedra, x fastest.
// The boundary attributes are MFEM's: in 2D, 1 to 4 for y = 0, x = 1, y = 1 and x = 0; in 3D,
// 1 to 6 for z = 0, y = 0, x = 1, y = 1, x = 0 and z = 1.
func Box(n ...int) *Mesh { return box("fem.Box", ref.Cube, n) }

// SimplexBox is [Box] with each square cut into two triangles, or each cube into six tetrahedra, around its diagonal.
func SimplexBox(n ...int) *Mesh { return box("fem.SimplexBox", ref.Simplex, n) }

func box(op string, shape func(dim int) *ref.Shape, n []int) *Mesh {
	if len(n) < 2 || len(n) > 3 || !mesh.Fits(shape(len(n)), n, mesh.MaxElements) {
		panic(fmt.Sprintf("%s: sizes %v, need two or three positive sizes that give at most %d elements", op, n,
			mesh.MaxElements))
	}
	return &Mesh{mesh.Box(shape(len(n)), n)}
}

// NewMesh returns the straight-sided mesh whose elements list their vertices, counted from 0. If all vertices have
// the same Z, they are triangles and quadrilaterals, and otherwise tetrahedra or hexahedra. A quadrilateral lists
// its vertices around it, and a hexahedron those of its bottom anticlockwise and then those above them. The mesh
// has one region and no labels; see [Mesh.WithBoundary].
func NewMesh(vertices []Vec, elements [][]int) (*Mesh, error) {
	m, err := fromArrays(vertices, elements)
	if err != nil {
		return nil, fmt.Errorf("fem.NewMesh: %w", err)
	}
	return &Mesh{m}, nil
}

func fromArrays(vertices []Vec, elements [][]int) (*mesh.Mesh, error) {
	shapes, d := map[int]*ref.Shape{3: ref.Triangle, 4: ref.Quadrilateral}, &mesh.Draft{Degree: 1, Points: vertices}
	for i, v := range vertices {
		if math.IsNaN(v.X*0 + v.Y*0 + v.Z*0) {
			return nil, fmt.Errorf("vertex %d is %v: its coordinates must be finite", i, v)
		}
		if v.Z != vertices[0].Z && shapes[3] != nil {
			shapes = map[int]*ref.Shape{4: ref.Tetrahedron, 8: ref.Hexahedron}
		}
	}
	for e, element := range elements {
		mesh.PollEvery(e)
		shape := shapes[len(element)]
		if shape == nil {
			return nil, fmt.Errorf("element %d has %d vertices: need 3 or 4 if all have the same Z, and otherwise 4 or 8", e, len(element))
		}
		var corners [8]int32
		for k, v := range element {
			if v < 0 || v >= min(len(vertices), math.MaxInt32) {
				return nil, fmt.Errorf("element %d uses vertex %d, but there are %d, counted from 0", e, v,
					len(vertices))
			}
			corners[k] = int32(v)
		}
		if err := d.Widen(shape); err != nil {
			return nil, err
		}
		d.Add(shape, corners[:])
	}
	d.Entities = make([]int, len(elements)) // one, which may run clockwise
	st, err := d.Build()
	if err != nil {
		return nil, err
	}
	return st.Finish(nil, nil), nil
}

// Warp returns the mesh moved by f, with elements of the given degree, from 1 to 10, that
// interpolate f at their Gauss–Lobatto nodes. If f inverts an element, the error is an [InvertedError].
func (m *Mesh) Warp(degree int, f func(p Vec) Vec) (*Mesh, error) {
	if degree < 1 || degree > ref.MaxDegree {
		panic(fmt.Sprintf("fem.Mesh.Warp: degree %d, need 1 to %d", degree, ref.MaxDegree))
	}
	required("fem.Mesh.Warp", f == nil)
	w, err := m.core.Warp(degree, f)
	if err != nil {
		return nil, fmt.Errorf("fem.Mesh.Warp: %w", err)
	}
	return &Mesh{w}, nil
}

// Refine returns the mesh with each edge cut in two. The geometry stays exactly as it is; the children of
// element e are numbered from e·2^dim, in a quadrilateral or hexahedron with x fastest.
func (m *Mesh) Refine() *Mesh {
	if n := m.Elements() << m.Dim(); n > mesh.MaxElements {
		panic(fmt.Sprintf("fem.Mesh.Refine: %d elements, the limit is %d", n, mesh.MaxElements))
	}
	return &Mesh{m.core.Refine()}
}

// WithBoundary returns the mesh in which the boundary faces whose middle is chosen have left their groups for
// the one with this name. It panics if none is chosen.
func (m *Mesh) WithBoundary(name string, chosen func(middle Vec) bool) *Mesh {
	required("fem.Mesh.WithBoundary", chosen == nil)
	return relabelled("fem.Mesh.WithBoundary", "face", name, m.core.WithBoundary(name, chosen))
}

// WithRegion is [Mesh.WithBoundary] for elements.
func (m *Mesh) WithRegion(name string, chosen func(middle Vec) bool) *Mesh {
	required("fem.Mesh.WithRegion", chosen == nil)
	return relabelled("fem.Mesh.WithRegion", "element", name, m.core.WithRegion(name, chosen))
}

func relabelled(op, what, name string, m *mesh.Mesh) *Mesh {
	if m == nil {
		panic(fmt.Sprintf("%s: the function chooses no %s for %q", op, what, name))
	}
	return &Mesh{m}
}

// Dim returns 2 or 3.
func (m *Mesh) Dim() int { return m.core.Dim }

// Degree returns the polynomial degree of the geometry: 1 for straight-sided elements.
func (m *Mesh) Degree() int { return m.core.Degree }

// Elements returns the number of elements. They are numbered from 0, in the order of their file.
func (m *Mesh) Elements() int { return m.core.Elements() }

// Attribute returns the attribute, or Gmsh physical tag, of element e: its first, if it is in several groups.
func (m *Mesh) Attribute(e int) int { return m.core.Regions.Of(e) }

// Boundaries returns the attributes of the boundary faces in ascending order.
func (m *Mesh) Boundaries() []int { return m.core.Attributes(false) }

// Interfaces returns, in ascending order, the attributes whose faces all lie inside the mesh.
func (m *Mesh) Interfaces() []int { return m.core.Attributes(true) }

// Boundary returns the attribute of the group of faces with this name, on the boundary or inside the mesh.
// It panics, listing the names, if there is none.
func (m *Mesh) Boundary(name string) int { return lookUp("Boundary", m.core.Names.Faces, name) }

// Regions returns the attributes of the elements in ascending order.
func (m *Mesh) Regions() []int { return m.core.Regions.All() }

// Region is [Mesh.Boundary] for a group of elements.
func (m *Mesh) Region(name string) int { return lookUp("Region", m.core.Names.Elements, name) }

func lookUp(kind string, names map[string]int, name string) int {
	attribute, ok := names[name]
	if !ok {
		panic(fmt.Sprintf("fem.Mesh.%s: no %s is named %q; the names are %q", kind, strings.ToLower(kind), name,
			slices.Sorted(maps.Keys(names))))
	}
	return attribute
}

// String describes the mesh in one line, with the names of its groups.
func (m *Mesh) String() string {
	names := m.core.Names
	s := m.summary() + ", boundaries " + withNames(m.Boundaries(), names.Faces)
	if inner := m.Interfaces(); len(inner) > 0 {
		s += ", interfaces " + withNames(inner, names.Faces)
	}
	if regions := m.Regions(); len(regions) > 1 || len(names.Elements) > 0 {
		s += ", regions " + withNames(regions, names.Elements)
	}
	return s
}

func (m *Mesh) summary() string {
	var counts []string
	for _, b := range m.core.Blocks {
		name := b.Name
		if b.Count > 1 {
			name = strings.Replace(name+"s", "hedrons", "hedra", 1)
		}
		counts = append(counts, fmt.Sprint(b.Count, " ", name))
	}
	return fmt.Sprintf("%dD mesh of %s of degree %d", m.Dim(), strings.Join(counts, " and "), m.Degree())
}

// withNames lists the first attributes, as in [1:inlet 2].
func withNames(attributes []int, names map[string]int) string {
	const most = 12
	labels := map[int]string{}
	for _, name := range slices.Sorted(maps.Keys(names)) {
		labels[names[name]] += ":" + name
	}
	var words []string
	for _, a := range attributes[:min(most, len(attributes))] {
		words = append(words, fmt.Sprint(a, labels[a]))
	}
	if len(attributes) > most {
		words = append(words, fmt.Sprintf("and %d more", len(attributes)-most))
	}
	return fmt.Sprint(words)
}
