package space

import (
	"slices"
	"sync/atomic"

	"github.com/gopherlab/gopherlab/internal/device"
	"github.com/gopherlab/gopherlab/internal/hostmem"
	"github.com/gopherlab/gopherlab/internal/newvec"
	"github.com/gopherlab/gopherlab/ops"
	"github.com/gopherlab/gopherlab/ops/fem/internal/mesh"
	"github.com/gopherlab/gopherlab/ops/fem/internal/ref"
)

// A Point is a quadrature point, as a weak form sees it. Its X, Y and Z are its position.
type Point struct {
	Vec
	Normal    Vec // on a boundary, the outward unit normal
	Element   int
	Attribute int // of the element

	inForm      bool
	item, point int
	read        func(k *Known, item, point int) Vec
}

// A Known is a function on a mesh, of up to three components, that a form can read at its points.
type Known struct {
	id       int64 // by which a kernel tells it from others
	mesh     *mesh.Mesh
	function func() mesh.Function
}

var knowns atomic.Int64

// NewKnown returns the Known whose function is made each time that a form reads it.
func NewKnown(m *mesh.Mesh, function func() mesh.Function) *Known {
	return &Known{knowns.Add(1), m, function}
}

// At returns the function at a point.
func (k *Known) At(q Point) Vec {
	if !q.inForm {
		panic("fem: Value and Gradient need the point that a form is given; for any other, use At")
	}
	if q.read == nil { // as ops.IsKernel tries the form
		return Vec{}
	}
	return q.read(k, q.item, q.point)
}

// A table has the functions that a form has read so far, at the points of its domain.
type table struct {
	op     string
	domain *domain
	rule   ref.Points
	known  []*Known
	values [][]float64 // of each: (component, point) of each item, in tiles
}

// read is the Point's on the host. It enters a function when that is first read.
func (t *table) read(k *Known, item, point int) Vec {
	i := slices.Index(t.known, k)
	if i < 0 {
		i, t.known, t.values = len(t.known), append(t.known, k), append(t.values, t.tabulate(k))
	}
	return mesh.Load(t.values[i][t.at(item, point):], 3, tile)
}

func (t *table) at(item, point int) int { return tiled(item, 3*len(t.rule.List)) + 3*point*tile }

func (t *table) tabulate(k *Known) []float64 {
	d := t.domain
	if k.mesh.Blocks[0] != d.mesh.Blocks[0] { // other labels do no harm
		panic(t.op + ": the form reads a field of another mesh; read that with At")
	}
	f, values := k.function(), hostmem.Undefined[float64](tiledLen(d.count, 3*len(t.rule.List)))
	visit := func(item int, el *mesh.Element) {
		for q := range el.Points {
			mesh.Store(f.Value(el, q), values[t.at(item, q):], 3, tile)
		}
	}
	if d.sides != nil {
		d.mesh.WalkSides(d.sides, t.rule, f.Needs, visit)
		return values
	}
	items := hostmem.Undefined[int32](d.mesh.Elements())
	for item, e := range d.members {
		items[e] = int32(item)
	}
	d.mesh.WalkBlock(d.block, t.rule, f.Needs, func(el *mesh.Element) { visit(int(items[el.Number]), el) })
	return values
}

// A placedTable is a table for kernels.
type placedTable struct {
	count, points, length int
	ids                   *ops.Vector[int64]
	values                *ops.Vector[float64] // one function after another
}

func (t *table) on(dev ops.Device) *placedTable {
	p := &placedTable{count: len(t.known), points: len(t.rule.List)}
	p.length = tiledLen(t.domain.count, 3*p.points)
	ids, values := make([]int64, p.count+1), device.Make[float64](dev, p.count*p.length+1)
	for i, k := range t.known {
		ids[i] = k.id
		values.Slice(i*p.length, (i+1)*p.length).Write(t.values[i])
	}
	p.ids, p.values = place(dev, ids), newvec.Over(values)
	return p
}

func (t *placedTable) read(k *Known, item, point int) (value Vec, found bool) {
	for i := range t.count {
		if t.ids.At(i) == k.id {
			return load(t.values, i*t.length+tiled(item, 3*t.points)+3*point*tile, 3, tile), true
		}
	}
	return Vec{}, false
}
