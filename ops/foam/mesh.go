// Package foam reads the mesh and the fields of an OpenFOAM case, in ASCII and gzipped or not,
// and builds the finite-volume Laplacian of a field with its boundary conditions.
//
//	mesh, err := foam.ReadMesh("pitzDaily")
//	p, err := mesh.ReadField("pitzDaily/0/p")
//	A, b, err := foam.Laplacian[float64](p, nil)
package foam

import (
	"cmp"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/spatial/r3"
)

// A Mesh is polyhedral cells, in host memory. Its fields are for reading.
type Mesh struct {
	Centres []r3.Vec  // of the cells
	Volumes []float64 // of the cells

	points           []r3.Vec
	faces            [][]int
	owner, neighbour []int // of all faces, and of the inner ones, which come first
	patches          []patch
	faceCentres      []r3.Vec
	areas            []r3.Vec // which point out of the owner
}

// A patch is a run of boundary faces.
type patch struct {
	name, kind, partner string
	groups              []string
	first, faces        int
}

// ReadMesh reads constant/polyMesh of a case. It takes that folder itself too.
func ReadMesh(dir string) (*Mesh, error) {
	if _, err := os.Stat(filepath.Join(dir, "constant")); err == nil {
		dir = filepath.Join(dir, "constant", "polyMesh")
		if _, err := os.Stat(dir); err != nil {
			return nil, fmt.Errorf("the case has no mesh yet; run blockMesh or another mesher: %w", err)
		}
	}
	m := new(Mesh)
	for _, part := range []struct {
		name string
		read func(s *scanner, class string)
	}{{"points", m.readPoints}, {"faces", m.readFaces}, {"owner", m.readOwners}, {"neighbour",
		m.readNeighbours}, {"boundary", m.readPatches}} {
		s, err := open(filepath.Join(dir, part.name))
		if err != nil {
			return nil, err
		}
		if part.read(s, s.header()); s.err != nil {
			return nil, s.err
		}
	}
	if err := m.measure(); err != nil {
		return nil, fmt.Errorf("%s: %w", dir, err)
	}
	return m, nil
}

// String gives the counts of cells and faces, and the names of the patches.
func (m *Mesh) String() string {
	var names []string
	for _, p := range m.patches {
		names = append(names, p.name)
	}
	return fmt.Sprintf("OpenFOAM mesh of %d cells and %d faces, with the patches %s", len(m.Volumes), len(m.faces),
		strings.Join(names, ", "))
}

func (m *Mesh) readPoints(s *scanner, _ string) {
	s.list(0, func() {
		s.expect("(")
		m.points = append(m.points, r3.Vec{X: s.number(), Y: s.number(), Z: s.number()})
		s.expect(")")
	})
}

func (s *scanner) indices(limit, mostRepeats int) (list []int) {
	s.list(mostRepeats, func() { list = append(list, s.index(limit)) })
	return list
}

func (m *Mesh) readFaces(s *scanner, class string) {
	if class == "faceCompactList" {
		ends, corners := s.indices(math.MaxInt, 0), s.indices(len(m.points), 0)
		if len(ends) == 0 || !slices.IsSorted(ends) || ends[len(ends)-1] != len(corners) {
			s.fail("the offsets of the faces do not fit their points")
			return
		}
		for k, end := range ends[1:] {
			m.faces = append(m.faces, corners[ends[k]:end])
		}
	} else {
		s.list(0, func() { m.faces = append(m.faces, s.indices(len(m.points), 0)) })
	}
	if k := slices.IndexFunc(m.faces, func(f []int) bool { return len(f) < 3 }); k >= 0 || len(m.faces) == 0 {
		s.fail("there must be faces, each of three points or more")
	}
}

func (m *Mesh) readOwners(s *scanner, _ string) {
	if m.owner = s.indices(len(m.faces), len(m.faces)); len(m.owner) != len(m.faces) {
		s.fail("%d owners for %d faces", len(m.owner), len(m.faces))
	}
}

func (m *Mesh) readNeighbours(s *scanner, _ string) {
	if m.neighbour = s.indices(len(m.faces), len(m.faces)); len(m.neighbour) > len(m.faces) {
		s.fail("%d neighbours for %d faces", len(m.neighbour), len(m.faces))
	}
}

func (m *Mesh) readPatches(s *scanner, _ string) {
	next := len(m.neighbour)
	s.list(0, func() {
		p := patch{name: strings.Trim(s.next(), `"`)}
		s.expect("{")
		d := s.dictionary(nil)
		count := func(key string) int {
			n, err := strconv.Atoi(d.word(key))
			if err != nil || n < 0 || n > len(m.faces) {
				s.fail("the patch %.40s needs an entry %s, from 0 to %d", p.name, key, len(m.faces))
			}
			return n
		}
		p.kind, p.partner, p.first, p.faces = d.word("type"), d.word("neighbourPatch"), count("startFace"), count("nFaces")
		if e := d.find("inGroups"); e != nil {
			if strings.HasPrefix(e.value.peek(), "List") {
				e.value.next()
			}
			e.value.list(1, func() { p.groups = append(p.groups, e.value.next()) })
		}
		if p.first != next {
			s.fail("the patch %.40s starts at face %d, but face %d is next", p.name, p.first, next)
		}
		m.patches, next = append(m.patches, p), next+p.faces
	})
	if next != len(m.faces) {
		s.fail("the patches end at face %d of %d", next, len(m.faces))
	}
}

// measure finds the centres and sizes of faces from triangles, and of cells from pyramids, about the mean of
// their parts.
func (m *Mesh) measure() error {
	for _, face := range m.faces {
		var mean, centre, area r3.Vec
		for _, i := range face {
			mean = r3.Add(mean, r3.Scale(1/float64(len(face)), m.points[i]))
		}
		size := 0.0
		for k, i := range face {
			p, q := r3.Sub(m.points[i], mean), r3.Sub(m.points[face[(k+1)%len(face)]], mean)
			part := r3.Scale(0.5, r3.Cross(p, q))
			area, size, centre = r3.Add(area, part), size+r3.Norm(part), r3.Add(centre,
				r3.Scale(r3.Norm(part)/3, r3.Add(p, q)))
		}
		m.faceCentres, m.areas = append(m.faceCentres,
			r3.Add(mean, r3.Scale(1/cmp.Or(size, 1), centre))), append(m.areas, area)
	}
	cells := 1 + slices.Max(slices.Concat(m.owner, m.neighbour))
	eachSide := func(do func(cell, face int, outward float64)) {
		for face, cell := range m.owner {
			do(cell, face, 1)
		}
		for face, cell := range m.neighbour {
			do(cell, face, -1)
		}
	}
	sums, sides := make([]r3.Vec, cells), make([]float64, cells)
	eachSide(func(cell, face int, _ float64) {
		sums[cell] = r3.Add(sums[cell], m.faceCentres[face])
		sides[cell]++
	})
	m.Centres, m.Volumes = make([]r3.Vec, cells), make([]float64, cells)
	eachSide(func(cell, face int, outward float64) {
		apex := r3.Scale(1/sides[cell], sums[cell])
		height := r3.Sub(m.faceCentres[face], apex)
		volume := outward * r3.Dot(m.areas[face], height) / 3
		m.Centres[cell] = r3.Add(m.Centres[cell], r3.Scale(volume, r3.Add(apex, r3.Scale(0.75, height))))
		m.Volumes[cell] += volume
	})
	for cell, volume := range m.Volumes {
		if !(volume > 0) {
			return fmt.Errorf("cell %d has the volume %g; see what checkMesh says", cell, volume)
		}
		m.Centres[cell] = r3.Scale(1/volume, m.Centres[cell])
	}
	return nil
}
