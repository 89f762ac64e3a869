package space

import (
	"github.com/gopherlab/gopherlab/internal/device"
	"github.com/gopherlab/gopherlab/internal/hostmem"
	"github.com/gopherlab/gopherlab/internal/kernels/each"
	"github.com/gopherlab/gopherlab/internal/newvec"
	"github.com/gopherlab/gopherlab/ops"
	"github.com/gopherlab/gopherlab/ops/fem/internal/mesh"
)

// An incidence lists, for each node of a space, where the items of a domain have it: as item·dofs + i, in ascending
// order. Sums that follow it need no atomics, and are the same on every run.
type incidence struct {
	starts, list             []int32
	placedStarts, placedList device.Array[int32]
}

func (s *Space) incidence(d *domain) *incidence {
	build := func() *incidence {
		numbers, dofs := s.Numbers(), s.Elements[d.block].Dofs()
		next, list := hostmem.Make[int32](s.Nodes+2), hostmem.Undefined[int32](len(d.members)*dofs)
		for _, e := range d.members {
			for _, number := range numbers[int(e)*s.Stride:][:dofs] {
				next[max(number, -number)+1]++
			}
		}
		for node := range s.Nodes {
			next[node+2] += next[node+1]
		}
		for item, e := range d.members {
			mesh.PollEvery(item)
			for i, number := range numbers[int(e)*s.Stride:][:dofs] {
				at := &next[max(number, -number)]
				list[*at] = int32(item*dofs + i)
				*at++
			}
		}
		return &incidence{next[:s.Nodes+1], list, device.Place(s.Dev, next[:s.Nodes+1]), device.Place(s.Dev, list)}
	}
	if d.sides != nil {
		return build()
	}
	return mesh.Once(&s.incidences[d.block], build)
}

// newLocal returns zeros for local(component, dof) of each item, in tiles.
func newLocal(d *domain, b *basis) *ops.Vector[float64] {
	return newvec.Zeros[float64](b.jets.Device(), tiledLen(d.count, b.size()))
}

// gather adds to each dof of y what the items have for it in local, which it frees.
func gather[T ops.Real](s *Space, d *domain, b *basis, y *ops.Vector[T], local *ops.Vector[float64]) {
	defer local.Free()
	in, sums, terms := s.incidence(d), device.Of(y), device.Of(local)
	members, signed := device.Of(d.elements), device.Of(b.numbers)
	each.Range(s.Dev, s.Nodes, 1<<11, translated9(func(lo, hi int) {
		starts, list, y, local := in.placedStarts.Data(), in.placedList.Data(), sums.Data(), terms.Data()
		elements, numbers, dofs, components := members.Data(), signed.Data(), b.dofs, b.components
		for node := lo; node < hi; node++ {
			for c := range components {
				sum := 0.0
				for _, at := range list[starts[node]:starts[node+1]] {
					item := int(uint32(at) / uint32(dofs))
					i := int(at) - item*dofs
					term := local[tiled(item, dofs*components)+(i*components+c)*tile]
					if b.piola && numbers[int(elements[item])*b.stride+i] < 0 {
						term = -term
					}
					sum += term
				}
				y[node*components+c] += T(sum)
			}
		}
	}, &in, (*T)(nil), &sums, &terms, &members, &signed, &b))
}
