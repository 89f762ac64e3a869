package fem

import (
	"github.com/gopherlab/gopherlab/kernels"
	"github.com/gopherlab/gopherlab/kernels/tensor"
)

// A restriction ties the dofs of an RT space to those of its elements, in the signed numbers of
// tensor.Pick. A dof on a face is positive where the field leaves the face's first element.
type restriction struct {
	gather  kernels.Array[int32] // the space's dof behind each element dof
	scatter kernels.Array[int32] // the one or two element dofs behind each dof
}

// dofOf splits a signed number.
func dofOf(number int32) (dof int, sign float64) {
	unit := number>>31 | 1
	return int(unit*number - 1), float64(unit)
}

// A dofTable finds the dofs of an element. Those of one axis, and so of two sides, are a block.
type dofTable struct {
	*sideTable
	block int
}

func (m *Mesh) dofTable(order int) dofTable {
	return dofTable{newSideTable(m.dim, order+1, order+2), power(order+1, m.dim-1) * (order + 2)}
}

// first returns the element dof at which the block of a side starts.
func (t dofTable) first(side int32) int { return int(side/2) * t.block }

// owns reports whether a side is the first of its face.
func (m *Mesh) owns(side int32) bool { return uint32(m.links[side].other) > uint32(side) }

// number returns the arrays of a restriction. Each element numbers the dofs that it is the first to
// have, those on its faces before those inside, which keeps neighbours close in memory.
func (m *Mesh) number(order int) (gather, scatter []int32) {
	t, sides := m.dofTable(order), int32(2*m.dim)
	var inside []int
	for i := range m.dim * t.block {
		if along := i % t.block / power(order+1, i/t.block) % (order + 2); along > 0 && along <= order {
			inside = append(inside, i)
		}
	}
	before := kernels.HostSlice[int32](m.Elements() + 1) // the dofs that earlier elements number
	m.inChunks(1, func(lo, hi int) {
		for e := int32(lo); e < int32(hi); e++ {
			count := len(inside)
			for side := sides * e; side < sides*(e+1); side++ {
				if m.owns(side) {
					count += len(t.places[0])
				}
			}
			before[e+1] = int32(count)
		}
	})
	for e := range m.Elements() {
		before[e+1] += before[e]
	}
	gather, scatter = kernels.UndefinedSlice[int32](m.Elements()*m.dim*t.block), kernels.HostSlice[int32](2*int(before[m.Elements()]))
	m.inChunks(t.block/2, func(lo, hi int) {
		dofs := before[lo]
		tie := func(local, slot int, sign int32) {
			gather[local], scatter[2*int(dofs-1)+slot] = sign*dofs, sign*int32(local+1)
		}
		for e := lo; e < hi; e++ {
			for s := range sides {
				side := sides*int32(e) + s
				if !m.owns(side) {
					continue
				}
				l := m.links[side]
				_, facing := m.split(l.other)
				for k, place := range t.places[s] {
					dofs++
					if tie(t.first(side)+place, 0, outward(s)); l.other != outside {
						tie(t.first(l.other)+t.across(facing, l.turn, k), 1, -outward(l.other))
					}
				}
			}
			for _, i := range inside {
				dofs++
				tie(e*m.dim*t.block+i, 0, 1)
			}
		}
	})
	return gather, scatter
}

// without returns the restriction that leaves out the dofs of a trace on the boundary.
func (r *restriction) without(t trace) *restriction {
	dev := r.gather.Device()
	other := &restriction{r.gather.To(dev), r.scatter.To(dev)}
	slots := make([]int32, len(t.dofs))
	for i, dof := range t.dofs {
		slots[i] = 2 * dof // tensor.Put reads it without a sign
	}
	put(other.gather, t.local, make([]int32, len(slots)))
	put(other.scatter, slots, make([]int32, len(slots)))
	return other
}

// put sets the listed entries of dst.
func put[E int32 | kernels.Real](dst kernels.Array[E], index []int32, values []E) {
	if len(index) > 0 {
		at, src := kernels.Place(dst.Device(), index), kernels.Place(dst.Device(), values)
		defer at.Free()
		defer src.Free()
		tensor.Put(dst, src, at)
	}
}
