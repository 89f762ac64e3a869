package space

import (
	"github.com/gopherlab/gopherlab/internal/hostmem"
	"github.com/gopherlab/gopherlab/ops"
	"github.com/gopherlab/gopherlab/ops/fem/geom"
	"github.com/gopherlab/gopherlab/ops/fem/internal/ref"
)

// frames is the geometry at the points of a rule, for kernels.
type frames struct {
	items
	points  int
	weights *ops.Vector[float64]
	jets    *ops.Vector[float64] // (slot, node, point, side) of the geometry's basis
	normals *ops.Vector[float64] // (coordinate, side) in the reference element
}

func (d *domain) frames(dev ops.Device, degree int) *frames {
	b := d.part
	rule, points := d.rule(degree)
	jets := b.Element(ref.H1, d.mesh.Degree).Jets(points)
	g := &frames{d.items, len(rule.List), place(dev, rule.Weights), place(dev, hostmem.Cast[float64](jets)),
		place(dev, hostmem.Cast[float64](b.Normals))}
	if !dev.IsGPU() {
		g.items = d.onHost
	}
	return g
}

// A frame is the geometry at one point of an item.
type frame struct {
	Point
	tangents, gradients geom.Mat // row a is the derivative of the position along ξ_a, and the gradient of ξ_a
	inverseDet, size    float64  // size is the volume or area for a unit of weight
	weight              float64  // the point's, times size
}

// node returns where a node of the geometry is.
func (g *frames) node(item, k int) Vec {
	at := item*g.dim*g.nodes + k
	p := Vec{X: g.coords.At(at), Y: g.coords.At(at + g.nodes)}
	if g.dim == 3 {
		p.Z = g.coords.At(at + 2*g.nodes)
	}
	return p
}

// move takes f to point q of an item. The points must come in their order. Position is left out unless it is wanted.
func (g *frames) move(f *frame, item, side, q int, position bool) {
	first := 4 * g.nodes * (side*g.points + q)
	if q == 0 {
		f.Element = int(g.elements.At(item))
	}
	if q == 0 || !g.affine {
		f.tangents = geom.Mat{}
		for k := range g.nodes {
			p, at := g.node(item, k), first+4*k
			f.tangents.X, f.tangents.Y = f.tangents.X.Add(p.Scale(g.jets.At(at+1))),
				f.tangents.Y.Add(p.Scale(g.jets.At(at+2)))
			f.tangents.Z = f.tangents.Z.Add(p.Scale(g.jets.At(at + 3)))
		}
		g.measure(f, side)
	}
	f.weight = f.size * g.weights.At(q)
	if position {
		f.Vec, f.Attribute = g.position(item, first), int(g.attributes.At(int(g.classes.At(f.Element))))
	}
}

// position returns that of the point whose jets start at first, in the element of an item.
func (g *frames) position(item, first int) (p Vec) {
	for k := range g.nodes {
		p = p.Add(g.node(item, k).Scale(g.jets.At(first + 4*k)))
	}
	return p
}

// measure completes a frame from its tangents.
func (g *frames) measure(f *frame, side int) {
	if g.dim == 2 {
		f.tangents.Z = Vec{Z: 1}
	}
	cofactors := f.tangents.Cofactors()
	f.size = f.tangents.X.Dot(cofactors.X)
	f.inverseDet = 1 / f.size
	f.gradients = cofactors.Scale(f.inverseDet)
	if g.onSides {
		normal := combine(cofactors, g.normals.At(3*side), g.normals.At(3*side+1), g.normals.At(3*side+2))
		f.size = normal.Norm()
		f.Normal = normal.Scale(1 / f.size)
	}
}

// combine returns a combination of the rows of m.
func combine(m geom.Mat, x, y, z float64) Vec {
	return m.X.Scale(x).Add(m.Y.Scale(y)).Add(m.Z.Scale(z))
}

// A Mapping takes a reference jet to the mesh: its first slot is scaled, and the others combine the axes.
type Mapping struct {
	scale float64
	axes  geom.Mat
}

// mapping returns that of scalars and their gradients, or Piola's for a divergence and a vector.
func (f *frame) mapping(piola bool) Mapping {
	if piola {
		return Mapping{f.inverseDet, f.tangents.Scale(f.inverseDet)}
	}
	return Mapping{1, f.gradients}
}

// Jets holds a reference jet for each of up to three components, one after another.
type Jets [12]float64

// scalarOf returns the scalar function that has these jets.
func scalarOf(m Mapping, j Jets) geom.Scalar {
	return geom.Scalar{Value: j[0], Grad: combine(m.axes, j[1], j[2], j[3])}
}

// vectorOf returns the vector function that has these jets.
func vectorOf(m Mapping, j Jets) geom.Vector {
	return geom.Vector{
		Value: Vec{X: j[0], Y: j[4], Z: j[8]},
		Grad: geom.Mat{X: combine(m.axes, j[1], j[2], j[3]), Y: combine(m.axes, j[5], j[6], j[7]),
			Z: combine(m.axes, j[9], j[10], j[11])},
	}
}

// fluxOf returns the Raviart–Thomas function that has these jets.
func fluxOf(m Mapping, j Jets) geom.Flux {
	return geom.Flux{Div: m.scale * j[0], Value: combine(m.axes, j[1], j[2], j[3])}
}
