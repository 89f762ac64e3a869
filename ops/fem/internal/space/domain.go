package space

import (
	"github.com/gopherlab/gopherlab/internal/hostmem"
	"github.com/gopherlab/gopherlab/ops"
	"github.com/gopherlab/gopherlab/ops/fem/internal/mesh"
	"github.com/gopherlab/gopherlab/ops/fem/internal/ref"
)

// A domain is what an integral runs over within one block: all its elements, or some of their sides. Each is an item.
type domain struct {
	mesh    *mesh.Mesh
	block   int
	members []int32 // the element of each item
	sides   []int32 // its side, by its number in the mesh; nil for whole elements
	items           // on the space's device
}

// items is the part of a domain that kernels read.
type items struct {
	count, dim, nodes int
	affine, onSides   bool
	elements          *ops.Vector[int32]
	places            *ops.Vector[int32] // of each item, 8 times its index in the block, plus its side
	coords            *ops.Vector[float64]
	classes           *ops.Vector[int32] // of the mesh's elements
	attributes        *ops.Vector[int64] // of each class
}

// on returns the items on a device. With like, it shares what does not depend on them.
func (d *domain) on(dev ops.Device, like *items) items {
	m, b := d.mesh, d.mesh.Blocks[d.block]
	places := hostmem.Undefined[int32](len(d.members))
	for item, e := range d.members {
		_, i := m.Place(int(e))
		if places[item] = int32(8 * i); d.sides != nil {
			_, s := m.Split(d.sides[item])
			places[item] += int32(s)
		}
	}
	var all items
	if like != nil {
		all = *like
	} else {
		var attributes []int64
		for _, class := range m.Regions.Classes {
			attributes = append(attributes, int64(class[0]))
		}
		all.coords, all.classes, all.attributes = place(dev, b.Coords), place(dev, m.Regions.Class),
			place(dev, attributes)
	}
	all.count, all.dim, all.nodes, all.affine, all.onSides = len(places), m.Dim, b.Len(), b.Affine(), d.sides != nil
	all.elements, all.places = place(dev, d.members), place(dev, places)
	return all
}

func (s *Space) volume(block int) *domain {
	return mesh.Once(&s.geometry.volumes[block], func() *domain {
		d := &domain{mesh: s.Mesh, block: block, members: s.Mesh.Blocks[block].Members}
		if d.members == nil {
			d.members = mesh.NewSets(s.Mesh.Elements())
		}
		d.items = d.on(s.Dev, nil)
		return d
	})
}

// Where says what an integral runs over.
type Where struct {
	sides    []int32
	boundary bool
}

// Everywhere is all elements.
var Everywhere = Where{}

// On is some sides.
func On(sides []int32) Where { return Where{sides, true} }

func (s *Space) domains(where Where) (all []*domain) {
	for k := range s.Mesh.Blocks {
		if !where.boundary {
			all = append(all, s.volume(k))
			continue
		}
		d := &domain{mesh: s.Mesh, block: k}
		for _, side := range where.sides {
			e, _ := s.Mesh.Split(side)
			if block, _ := s.Mesh.Place(e); block == k {
				d.members, d.sides = append(d.members, int32(e)), append(d.sides, side)
			}
		}
		if d.sides != nil {
			d.items = d.on(s.Dev, &s.volume(k).items)
			all = append(all, d)
		}
	}
	return all
}

// rule returns a rule of a degree for the items, and all its points in the element: for sides, on one after another.
func (d *domain) rule(degree int) (rule ref.Points, points []ref.Point) {
	shape := d.mesh.Blocks[d.block].Shape
	if d.sides == nil {
		rule = shape.Rule(degree)
		return rule, rule.List
	}
	rule = shape.Side.Rule(degree)
	for s := range shape.Sides {
		points = append(points, shape.OnSide(s, rule).List...)
	}
	rule.Weights = shape.OnSide(0, rule).Weights
	return rule, points
}

// An incidence lists, for each node of a space, where the items of a domain have it: as item·dofs + i, in ascending
// order. Sums that follow it need no atomics, and are the same on every run.
type incidence struct {
	starts, list           []int32
	placedStarts, placedTo *ops.Vector[int32]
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
		return &incidence{next[:s.Nodes+1], list, place(s.Dev, next[:s.Nodes+1]), place(s.Dev, list)}
	}
	if d.sides != nil {
		return build()
	}
	return mesh.Once(&s.incidences[d.block], build)
}
