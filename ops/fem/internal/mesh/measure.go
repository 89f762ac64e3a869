package mesh

import (
	"math"

	"github.com/gopherlab/gopherlab/internal/hostmem"
)

// An Extent is the size and centroid of an element or a side.
type Extent struct {
	Size   float64
	Centre Vec
	Normal Vec // of a side: the integral of its outward unit normal
}

// Extents returns that of each element.
func (m *Mesh) Extents() []Extent {
	all := hostmem.Make[Extent](m.Elements())
	m.Walk(Rule(m.VolumeDegree()+m.Degree), Needs{Positions: true, Jacobians: true}, func(el *Element) {
		x := &all[el.Number]
		for q, w := range el.Weights {
			x.Size, x.Centre = x.Size+w*el.Det(q), x.Centre.Add(el.Position(q).Scale(w*el.Det(q)))
		}
		x.Centre = x.Centre.Scale(1 / x.Size)
	})
	return all
}

// SideExtents returns that of each side, and zeros in the gaps.
func (m *Mesh) SideExtents() []Extent {
	all := hostmem.Make[Extent](len(m.Links))
	for k, b := range m.Blocks {
		rule := b.Side.Rule(m.VolumeDegree() + m.Degree)
		for s, normal := range b.Normals {
			m.WalkBlock(k, b.OnSide(s, rule), Needs{Positions: true, Jacobians: true}, func(el *Element) {
				x := &all[m.Side(el.Number, s)]
				for q, w := range el.Weights {
					n := el.Across(q, normal.Vec()).Scale(w)
					x.Size, x.Centre, x.Normal = x.Size+n.Norm(), x.Centre.Add(el.Position(q).Scale(n.Norm())),
						x.Normal.Add(n)
				}
				if x.Centre = x.Centre.Scale(1 / x.Size); x.Size == 0 { // it has shrunk to a point or an edge
					x.Centre = el.Position(0)
				}
			})
		}
	}
	return all
}

// Twisted reports whether the corners of some quadrilateral or hexahedron are not those of a parallelogram or a
// parallelepiped.
func (m *Mesh) Twisted() bool {
	return !m.Widest.Simplex && Once(&m.twisted, func() bool {
		for i, b := 0, m.Blocks[0]; i < b.Count; i++ {
			PollEvery(i)
			if m.twistedAt(b.Member(i)) {
				return true
			}
		}
		return false
	})
}

func (m *Mesh) twistedAt(e int) bool {
	var from [8]Vec // the first corner to each
	origin, shortest := m.Corner(e, 0), math.Inf(1)
	for k := 1; k < len(m.Widest.Corners); k++ {
		from[k] = m.Corner(e, k).Sub(origin)
		shortest = min(shortest, from[k].Dot(from[k]))
		if miss := from[k].Sub(from[k&-k]).Sub(from[k&(k-1)]); miss.Dot(miss) > 1e-16*shortest {
			return true
		}
	}
	return false
}

// Affine reports whether the Jacobian is the same throughout each element.
func (m *Mesh) Affine() bool { return m.Degree == 1 && !m.Twisted() }
