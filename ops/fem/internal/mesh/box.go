package mesh

import (
	"slices"

	"github.com/gopherlab/gopherlab/internal/device"
	"github.com/gopherlab/gopherlab/internal/hostmem"
	"github.com/gopherlab/gopherlab/ops/fem/geom"
	"github.com/gopherlab/gopherlab/ops/fem/internal/ref"
)

// boxAttributes holds MFEM's attribute for each side of a box, by dimension.
var boxAttributes = [4][]int{2: {4, 2, 1, 3}, 3: {5, 3, 2, 4, 1, 6}}

// Fits reports whether a box of these sizes has from 1 to limit elements of a shape.
func Fits(shape *ref.Shape, sizes []int, limit int) bool {
	limit /= int(1/shape.Size + 0.5)
	for _, n := range sizes {
		if n < 1 || n > limit {
			return false
		}
		limit /= n
	}
	return true
}

// Box returns the unit square or cube in so many cells along each axis, x fastest. A cell is one element,
// or the simplices around its diagonal.
func Box(shape *ref.Shape, sizes []int) *Mesh {
	cube, parts := ref.Cube(shape.Dim), [][]int{[]int{0, 1, 2, 3, 4, 5, 6, 7}[:len(shape.Corners)]}
	if shape.Simplex {
		parts = ref.Kuhn(shape.Dim)
	}
	n := ref.Node{1, 1, 1}
	copy(n[:], sizes)
	m, inCell := newMesh(shape, 1, n[0]*n[1]*n[2]*len(parts), nil), boxLinks(shape, parts)
	m.Links = hostmem.Undefined[Link](m.Elements() * len(shape.Sides))
	m.given = &Vertices{(n[0] + 1) * (n[1] + 1) * (n[2] + 1) / (4 - shape.Dim),
		hostmem.Undefined[int32](m.Elements() * len(shape.Corners))}
	strides, vertexStrides := ref.Node{1, n[0], n[0] * n[1]}, ref.Node{1, n[0] + 1, (n[0] + 1) * (n[1] + 1)}
	corners := slices.Concat(parts...)
	InRuns(m.Elements()/len(parts), 1<<9, func(lo, hi int) {
		for cell := lo; cell < hi; cell++ {
			at, vertices := ref.Node{cell % n[0], cell / n[0] % n[1], cell / strides[2]},
				m.given.Corners[cell*len(corners):]
			clear(vertices[:len(corners)])
			for axis := range cube.Dim {
				ends := [2]float64{float64(at[axis]) / float64(n[axis]), float64(at[axis]+1) / float64(n[axis])}
				for i, part := range parts {
					coords := m.Blocks[0].Coords[((cell*len(parts)+i)*cube.Dim+axis)*len(part):]
					for k, corner := range part {
						coords[k] = ends[corner>>axis&1]
						vertices[i*len(part)+k] += int32((at[axis] + corner>>axis&1) * vertexStrides[axis])
					}
				}
			}
			for i, l := range inCell {
				next := at[l.axis] + l.step
				if l.Other += int32((cell + l.step*strides[l.axis]) * len(inCell)); next < 0 || next >= n[l.axis] {
					l.Link = Link{Other: Outside}
				}
				m.Links[cell*len(inCell)+i] = l.Link
			}
		}
	})
	for _, side := range m.Outer() {
		l := inCell[int(side)%len(inCell)]
		a := boxAttributes[shape.Dim][2*l.axis+(l.step+1)/2]
		m.Labels[a] = append(m.Labels[a], side)
	}
	return m
}

// A boxLink leads from a side in a cell to one in the cell that is a step of -1, 0 or 1 along an axis.
type boxLink struct {
	Link
	axis, step int
}

func boxLinks(shape *ref.Shape, parts [][]int) (links []boxLink) {
	faces := facesOf(shape, parts)
	for i, f := range faces {
		l, corners := boxLink{}, f[:len(shape.Side.Corners)]
		for axis := range shape.Dim {
			high := corners[0] >> axis & 1
			if !slices.ContainsFunc(corners, func(c int32) bool { return c>>axis&1 != high }) {
				l.axis, l.step = axis, int(2*high-1)
			}
		}
		for k := range corners { // as the next cell has them
			corners[k] ^= int32(l.step*l.step) << l.axis
		}
		l.Link, _ = match(shape.Side, f, faces, i)
		links = append(links, l)
	}
	return links
}

// facesOf returns the sides of some elements that are given by their corners.
func facesOf(shape *ref.Shape, elements [][]int) (faces []Face) {
	for _, corners := range elements {
		for _, side := range shape.Sides {
			f := NewFace()
			for k, corner := range side {
				f[k] = int32(corners[corner])
			}
			faces = append(faces, f)
		}
	}
	return faces
}

// match returns the link to the face in a list, other than one, that has the vertices of f.
func match(shape *ref.Shape, f Face, faces []Face, except int) (l Link, ok bool) {
	for i := range faces {
		if turn, ok := f.turnTo(&faces[i], shape); ok && i != except {
			return Link{Other: int32(i), Turn: turn}, true
		}
	}
	return Link{Other: Outside}, false
}

// Warp returns the mesh moved by f, with elements of a degree that interpolate f at their nodes.
func (m *Mesh) Warp(degree int, f func(p Vec) Vec) (*Mesh, error) {
	w := m.Copy()
	w.Degree, w.Blocks = degree, nil
	for _, b := range m.Blocks {
		moved := &Block{Basis: b.Lagrange(degree, ref.Closed), Count: b.Count, Members: b.Members}
		moved.Coords = hostmem.Undefined[float64](b.Count * moved.PerElement())
		b.InSlabs(moved.Nodes, m.Vectors(f), func(lo, hi int, coords []float64) {
			device.Wrap(moved.CoordsOf(lo, hi)).Write(coords)
		})
		w.Blocks = append(w.Blocks, moved)
	}
	if e := slices.IndexFunc(w.orientations(), func(o orientation) bool { return o != upright }); e >= 0 {
		return nil, &geom.InvertedError{Element: e}
	}
	return w, nil
}
