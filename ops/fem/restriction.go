package fem

import (
	"slices"

	"github.com/gopherlab/gopherlab/kernels"
	"github.com/gopherlab/gopherlab/ops"
)

// A restriction ties the dofs of an RT space to those of its elements, in the signed numbers of
// tensor.Pick. A dof on a face is positive where the field leaves the face's first element.
type restriction struct {
	local           []int32              // the space's dof behind each element dof, on the host
	gather, scatter kernels.Array[int32] // local, and the one or two element dofs behind each dof
}

// dofOf splits a signed number.
func dofOf(number int32) (dof int, sign float64) {
	if number < 0 {
		return int(-number - 1), -1
	}
	return int(number - 1), 1
}

// outward returns the direction of the outward normal of a side along its axis.
func outward(side int32) int32 { return 2*(side%2) - 1 }

// sideDof returns the element dof at point k of a side.
func (m *Mesh) sideDof(order int, side int32, k int) int {
	_, s := m.split(side)
	return int(side/2)*power(order+1, m.dim-1)*(order+2) + onSide(s, k, order+1, order+2)
}

// number returns the restriction's local, and the number of dofs. Each element numbers the dofs
// that it is the first to have, which keeps neighbours close in memory.
func (m *Mesh) number(order int) (local []int32, dofs int32) {
	onFace := power(order+1, m.dim-1)
	size := m.dim * onFace * (order + 2)
	local = kernels.HostSlice[int32](m.Elements() * size)
	for e := range m.Elements() {
		pollEvery(e * 64)
		for side := int32(2 * m.dim * e); side < int32(2*m.dim*(e+1)); side++ {
			l := m.links[side]
			for k := range onFace {
				own := &local[m.sideDof(order, side, k)]
				if l.other == outside || l.other > side {
					dofs++
					*own = outward(side) * dofs
				} else {
					*own = -outward(side) * outward(l.other) * local[m.sideDof(order, l.other, l.turn.apply(k, order+1))]
				}
			}
		}
		for i := e * size; i < (e+1)*size; i++ {
			if local[i] == 0 {
				dofs++
				local[i] = dofs
			}
		}
	}
	return local, dofs
}

func newRestriction(dev ops.Device, local []int32, dofs int) *restriction {
	scatter := kernels.HostSlice[int32](2 * dofs)
	for i, number := range local {
		if number == 0 {
			continue
		}
		dof, sign := dofOf(number)
		slot := 2 * dof
		if scatter[slot] != 0 {
			slot++
		}
		scatter[slot] = int32(sign) * int32(i+1)
	}
	return &restriction{local, kernels.Place(dev, local), kernels.Place(dev, scatter)}
}

// without returns the restriction that leaves out the dofs on these boundary sides.
func (r *restriction) without(m *Mesh, order int, sides []int32) *restriction {
	local := slices.Clone(r.local)
	for _, side := range sides {
		for k := range power(order+1, m.dim-1) {
			local[m.sideDof(order, side, k)] = 0
		}
	}
	return newRestriction(r.gather.Device(), local, r.scatter.Len()/2)
}
