package fem

import (
	"fmt"
	"math"
	"slices"

	"github.com/gopherlab/gopherlab/kernels"
	"github.com/gopherlab/gopherlab/ops"
)

// pockets are the connected pieces of a mesh that no opening touches. In each, only differences of
// the pressure are determined, and only if its sources balance.
type pockets[T ops.Real] struct {
	elements [][]int32 // of each, in ascending order
	size     int       // the pressure dofs of an element
	volumes  []T       // of all pressure dofs
}

func newPockets[T ops.Real](s *L2[T], walls []int32, open []opening) *pockets[T] {
	m := s.mesh
	p := &pockets[T]{size: s.dofs / m.Elements()}
	if len(walls) == 0 && len(open) > 0 {
		return p
	}
	reached := make([]bool, m.Elements())
	var starts []int32
	for _, o := range open {
		starts = append(starts, o.sides...)
	}
	m.flood(reached, starts)
	for e := range reached {
		if !reached[e] {
			piece := m.flood(reached, []int32{int32(2 * m.dim * e)})
			slices.Sort(piece)
			p.elements = append(p.elements, piece)
		}
	}
	if p.elements != nil {
		volumes := s.Load(nil)
		defer volumes.Free()
		p.volumes = volumes.Host()
	}
	return p
}

// flood marks and returns the unmarked elements that have these sides, or are connected with them.
func (m *Mesh) flood(reached []bool, sides []int32) (elements []int32) {
	enter := func(side int32) {
		if e, _ := m.split(side); side != outside && !reached[e] {
			reached[e], elements = true, append(elements, int32(e))
		}
	}
	for _, side := range sides {
		enter(side)
	}
	for i := 0; i < len(elements); i++ {
		pollEvery(i)
		for _, l := range m.links[2*m.dim*int(elements[i]):][:2*m.dim] {
			enter(l.other)
		}
	}
	return elements
}

// anchors returns the first pressure dof of each pocket.
func (p *pockets[T]) anchors() (dofs []int) {
	for _, piece := range p.elements {
		dofs = append(dofs, int(piece[0])*p.size)
	}
	return dofs
}

// each calls visit with the pressure dofs of a pocket, and the volume of each.
func (p *pockets[T]) each(piece []int32, visit func(dof int, volume float64)) {
	for _, e := range piece {
		for dof := int(e) * p.size; dof < int(e+1)*p.size; dof++ {
			visit(dof, float64(p.volumes[dof]))
		}
	}
}

// balance makes the sources of each pocket sum to zero, by a constant density. They include the flux of
// the velocity lifted from the walls, which may be nil. magnitudes returns the load of the source's modulus.
func (p *pockets[T]) balance(sources, lifted *ops.Vector[T], magnitudes func() []T) error {
	if p.elements == nil {
		return nil
	}
	values, rounding := sources.Host(), 0.0
	if lifted != nil { // where it enters and leaves the same element, its sources are nothing but rounding
		rounding = 4 * kernels.Epsilon[T]() * ops.Norm1(lifted)
	}
	for _, piece := range p.elements {
		var net, gross, whole float64
		p.each(piece, func(dof int, volume float64) {
			net, gross, whole = net+float64(values[dof]), gross+math.Abs(float64(values[dof])), whole+volume
		})
		unbalanced := func() bool { return math.Abs(net) > 0.01*gross+rounding }
		if unbalanced() { // but the source may cancel within each element
			loads, all := magnitudes(), 0.0
			p.each(piece, func(dof int, _ float64) { all += float64(loads[dof]) })
			gross = max(gross, all)
		}
		if unbalanced() {
			where := "this mesh"
			if len(piece)*p.size < len(values) {
				where = "the separate piece of the mesh that holds " + elementName(int(piece[0]), 0)
			}
			return fmt.Errorf("no boundary of %s has a given pressure, so sources and inflow must sum to zero, but they sum to %.6g", where, net)
		}
		p.each(piece, func(dof int, volume float64) { values[dof] -= T(net / whole * volume) })
	}
	sources.Array().Write(values)
	return nil
}

// centre gives the pressure the mean zero in each pocket.
func (p *pockets[T]) centre(pressure []float64) {
	for _, piece := range p.elements {
		var sum, whole float64
		p.each(piece, func(dof int, volume float64) { sum, whole = sum+volume*pressure[dof], whole+volume })
		p.each(piece, func(dof int, _ float64) { pressure[dof] -= sum / whole })
	}
}
