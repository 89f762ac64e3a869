package mesh

import (
	"github.com/gopherlab/gopherlab/kernels"
	"github.com/gopherlab/gopherlab/ops/fem/internal/ref"
)

// An Extent is the size and centroid of an element or a side.
type Extent struct {
	Size   float64
	Centre Vec
	Normal Vec // of a side: the integral of its outward unit normal
}

// Extents returns that of each element.
func (m *Mesh) Extents() []Extent {
	all := kernels.HostSlice[Extent](m.Elements())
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
	all := kernels.HostSlice[Extent](len(m.Links))
	for k, b := range m.Blocks {
		rule := b.Side.Rule(m.VolumeDegree() + m.Degree)
		for s, normal := range b.Normals {
			m.WalkBlock(k, b.OnSide(s, rule), Needs{Positions: true, Jacobians: true}, func(el *Element) {
				x := &all[m.Side(el.Number, s)]
				for q, w := range el.Weights {
					n := el.Across(q, normal.Vec()).Scale(w)
					x.Size, x.Centre, x.Normal = x.Size+n.Norm(), x.Centre.Add(el.Position(q).Scale(n.Norm())), x.Normal.Add(n)
				}
				if x.Centre = x.Centre.Scale(1 / x.Size); x.Size == 0 { // it has shrunk to a point or an edge
					x.Centre = el.Position(0)
				}
			})
		}
	}
	return all
}

// Twisted reports whether the corners of some hexahedron are not those of a parallelepiped.
func (m *Mesh) Twisted() bool {
	for e := 0; e < m.Elements() && m.Widest == ref.Hexahedron; e++ {
		PollEvery(e)
		origin := m.Corner(e, 0)
		a, b, c := m.Corner(e, 1).Sub(origin), m.Corner(e, 2).Sub(origin), m.Corner(e, 4).Sub(origin)
		for k, want := range [4]Vec{a.Add(b), a.Add(c), b.Add(c), a.Add(b).Add(c)} {
			if miss := m.Corner(e, [4]int{3, 5, 6, 7}[k]).Sub(origin).Sub(want); miss.Dot(miss) > 1e-16*min(a.Dot(a), b.Dot(b), c.Dot(c)) {
				return true
			}
		}
	}
	return false
}
