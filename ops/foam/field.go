package foam

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"

	"gonum.org/v1/gonum/spatial/r3"
)

// A Field has a number or a vector in each cell. plots.Field draws one of a two-dimensional case.
type Field struct {
	// Values has one number for each cell, or the three of a vector side by side.
	Values []float64

	mesh     *Mesh
	path     string
	boundary *dictionary // nil unless it is from a file
}

func (m *Mesh) check(op string) {
	if m == nil {
		panic(op + ": the mesh is nil; ReadMesh returns nil beside its error")
	}
}

// Field returns the field that has these values, such as those of a solution.
func (m *Mesh) Field(values []float64) *Field {
	m.check("foam.Mesh.Field")
	if cells := len(m.Volumes); len(values) != cells && len(values) != 3*cells {
		panic(fmt.Sprintf("foam.Mesh.Field: %d values for %d cells; there must be one or three for each", len(values),
			cells))
	}
	return &Field{Values: values, mesh: m}
}

// ReadField reads a volScalarField or a volVectorField, such as the file "0/p" of the case.
func (m *Mesh) ReadField(path string) (*Field, error) {
	m.check("foam.Mesh.ReadField")
	s, err := open(path)
	if err != nil {
		return nil, err
	}
	class := s.header()
	width := map[string]int{"volScalarField": 1, "volVectorField": 3}[class]
	if width == 0 {
		s.fail("the class is %.40q; want volScalarField or volVectorField", class)
	}
	d := s.dictionary(nil)
	boundary := d.find("boundaryField")
	if boundary == nil || boundary.inner == nil {
		s.fail("the file has no boundaryField")
	}
	if s.err != nil {
		return nil, s.err
	}
	f := &Field{mesh: m, path: s.path, boundary: boundary.inner}
	if f.Values, err = f.values(d, "internalField", len(m.Volumes), width); err != nil {
		return nil, err
	}
	return f, nil
}

// values reads an entry such as "uniform 0" or "nonuniform List<scalar> 2(4 5)" for so many places.
func (f *Field) values(d *dictionary, key string, places, width int) (values []float64, err error) {
	e := d.find(key)
	if e == nil || e.inner != nil {
		return nil, fmt.Errorf("%s: the entry %s is missing", f.path, key)
	}
	s := d.expand(&e.value)
	number := func() {
		if !strings.HasPrefix(s.peek(), "$") {
			values = append(values, s.number())
			return
		}
		named := d.expand(s)
		s.next()
		values, s.err = append(values, named.number()), named.err
	}
	item := number
	if width > 1 {
		item = func() { s.list(0, number) }
	}
	switch form := s.next(); form {
	case "uniform":
		s = d.expand(s)
		item()
		values = slices.Repeat(values[:min(len(values), width+1)], places)
	case "nonuniform":
		if strings.HasPrefix(s.peek(), "List") {
			s.next()
		}
		s.list(places, item)
	default:
		s.fail("found %.40q where uniform or nonuniform should be", form)
	}
	if s.expect(";"); len(values) != places*width {
		s.fail("%s has %d numbers, but this mesh needs %d", key, len(values), places*width)
	}
	return values, s.err
}

// condition returns a patch's entry in the boundaryField: that of its name, a group, or a pattern.
func (f *Field) condition(p patch) *dictionary {
	e := f.boundary.find(p.name)
	for _, group := range p.groups {
		e = cmp.Or(e, f.boundary.find(group))
	}
	for i, candidate := range slices.Backward(f.boundary.entries) {
		if pattern, quoted := strings.CutPrefix(candidate.key, `"`); e == nil && quoted {
			if matches, _ := regexp.MatchString("^(?:"+strings.TrimSuffix(pattern, `"`)+")$", p.name); matches {
				e = &f.boundary.entries[i]
			}
		}
	}
	if e == nil {
		return nil
	}
	return e.inner
}

// A tile is a quadrilateral of a cell's side, whose last two corners may be the same.
type tile struct {
	cell    int
	corners [4]int
}

// tiles returns the cells of a two-dimensional case as seen from the front, and the two axes of that plane.
func (m *Mesh) tiles() (tiles []tile, axes [2]int) {
	seen, across := make([]bool, len(m.Volumes)), [3]float64{}
	for _, p := range m.patches {
		for face := p.first; face < p.first+p.faces && (p.kind == "empty" || p.kind == "wedge"); face++ {
			cell, c := m.owner[face], m.faces[face]
			for k := 1; k+1 < len(c) && !seen[cell]; k += 2 {
				tiles = append(tiles, tile{cell, [4]int{c[0], c[k], c[k+1], c[min(k+2, len(c)-1)]}})
			}
			seen[cell] = true
			for k, area := range parts(m.areas[face]) {
				across[k] += math.Abs(area)
			}
		}
	}
	if slices.Contains(seen, false) {
		panic("foam: only a two-dimensional case can be drawn, whose cells all lie on an empty or a wedge patch")
	}
	return tiles, [3][2]int{{1, 2}, {0, 2}, {0, 1}}[slices.Index(across[:], slices.Max(across[:]))]
}

func parts(v r3.Vec) [3]float64 { return [3]float64{v.X, v.Y, v.Z} }

// Elements is for plots.Field: the number of quadrilaterals that it draws.
func (f *Field) Elements() int {
	tiles, _ := f.mesh.tiles()
	return len(tiles)
}

// Sample is for plots.Field: n² points of each quadrilateral, and the value of its cell at each.
func (f *Field) Sample(n int) (dim int, points, values []float64) {
	tiles, axes := f.mesh.tiles()
	for _, t := range tiles {
		for k := range n * n {
			u, v := float64(k%n)/float64(n-1), float64(k/n)/float64(n-1)
			var at r3.Vec
			for c, weight := range [4]float64{(1 - u) * (1 - v), u * (1 - v), u * v, (1 - u) * v} {
				at = r3.Add(at, r3.Scale(weight, f.mesh.points[t.corners[c]]))
			}
			points = append(points, parts(at)[axes[0]], parts(at)[axes[1]])
			if len(f.Values) == len(f.mesh.Volumes) {
				values = append(values, f.Values[t.cell])
			} else {
				values = append(values, f.Values[3*t.cell+axes[0]], f.Values[3*t.cell+axes[1]])
			}
		}
	}
	return 2, points, values
}
