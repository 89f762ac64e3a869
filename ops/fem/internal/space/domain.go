package space

import (
	"slices"

	"github.com/gopherlab/gopherlab/internal/device"
	"github.com/gopherlab/gopherlab/internal/newvec"
	"github.com/gopherlab/gopherlab/ops"
	"github.com/gopherlab/gopherlab/ops/fem/internal/mesh"
	"github.com/gopherlab/gopherlab/ops/fem/internal/ref"
)

// A domain is what an integral runs over within one block: all its elements, or some of their sides. Each is an item.
type domain struct {
	mesh    *mesh.Mesh
	block   int
	part    *mesh.Block // has the element of each item
	members []int32     // their numbers
	sides   []int32     // its side, by its number in the mesh; nil for whole elements
	runs    []run
	items         // on the space's device
	onHost  items // the same if that is the CPU
}

// A run is the items that lie on the same side of their elements, and so share their tables.
type run struct{ lo, hi, side int }

// items is the part of a domain that kernels read.
type items struct {
	count, dim, nodes int
	affine, onSides   bool
	elements          *ops.Vector[int32]
	coords            *ops.Vector[float64]
	classes           *ops.Vector[int32] // of the mesh's elements
	attributes        *ops.Vector[int64] // of each class
}

// tile is how many neighbouring items have each of their entries side by side, for the lanes or threads of a kernel.
const tile = 32

// tiled returns where the first entry of an item stands, if each has size of them. The others follow a tile apart.
func tiled(item, size int) int { return (item>>5*size)<<5 + item&(tile-1) }

// tiledLen returns the length of the entries of so many items.
func tiledLen(count, size int) int { return (count + tile - 1) / tile * tile * size }

// inRuns calls launch with the items from lo to hi, for one side after another.
func (d *domain) inRuns(lo, hi int, launch func(lo, hi, side int)) {
	for _, r := range d.runs {
		if from, to := max(lo, r.lo), min(hi, r.hi); from < to {
			launch(from, to, r.side)
		}
	}
}

// sideOf returns which side of its element an item is, or 0 for a whole one.
func (d *domain) sideOf(item int) (side int) {
	if d.sides != nil {
		_, side = d.mesh.Split(d.sides[item])
	}
	return side
}

// list makes the elements of a part the items. Their classes are there already.
func (d *domain) list(part *mesh.Block) {
	if d.part, d.members = part, part.Members; part.Members == nil {
		d.members = mesh.NewSets(part.Count)
	}
	for _, all := range []*items{&d.items, &d.onHost} {
		dev := all.classes.Device()
		all.count, all.dim, all.nodes = part.Count, part.Dim, part.Len()
		all.affine, all.onSides = part.Affine(), d.sides != nil
		all.elements, all.coords = newvec.Place(dev, d.members), newvec.Place(dev, part.Coords)
	}
}

func (s *Space) volume(block int) *domain {
	return mesh.Once(&s.geometry.volumes[block], func() *domain {
		m, part := s.Mesh, s.Mesh.Blocks[block]
		var attributes []int64
		for _, class := range m.Regions.Classes {
			attributes = append(attributes, int64(class[0]))
		}
		on := func(dev ops.Device) items {
			return items{classes: newvec.Place(dev, m.Regions.Class), attributes: newvec.Place(dev, attributes)}
		}
		if s.sweep != nil {
			foreign := func(e int32) bool { return m.Shape(int(e)) != part.Shape }
			part = m.Part(slices.DeleteFunc(slices.Clone(s.sweep), foreign))
		}
		d := &domain{mesh: m, block: block, runs: []run{{0, part.Count, 0}}, items: on(s.Dev), onHost: on(device.CPU)}
		d.list(part)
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
		} else if d := s.surface(k, where.sides); d != nil {
			all = append(all, d)
		}
	}
	return all
}

// surface returns the domain of those sides whose elements are in a block, or nil if there are none.
func (s *Space) surface(block int, sides []int32) *domain {
	m, volume := s.Mesh, s.volume(block)
	d := &domain{mesh: m, block: block, items: volume.items, onHost: volume.onHost}
	var members []int32
	for own := range volume.part.Sides {
		first := len(members)
		for _, side := range sides {
			if e, which := m.Split(side); which == own && m.Shape(e) == volume.part.Shape {
				members, d.sides = append(members, int32(e)), append(d.sides, side)
			}
		}
		d.runs = append(d.runs, run{first, len(members), own})
	}
	if members == nil {
		return nil
	}
	d.list(m.Part(members))
	return d
}

// rule returns a rule of a degree for the items, and all its points in the element: for sides, on one after another.
func (d *domain) rule(degree int) (rule ref.Points, points []ref.Point) {
	shape := d.part.Shape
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
