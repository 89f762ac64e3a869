package darcy

import (
	"github.com/gopherlab/gopherlab/internal/hostmem"
	"github.com/gopherlab/gopherlab/internal/newvec"
	"github.com/gopherlab/gopherlab/ops"
	"github.com/gopherlab/gopherlab/ops/fem/internal/mesh"
	"github.com/gopherlab/gopherlab/ops/fem/internal/space"
	"github.com/gopherlab/gopherlab/ops/solve"
)

// A hybrid is a problem in which each element has its own fluxes, and pressures λ on the faces make them match.
// The solution is the same, but the system for λ is small and positive definite. It is always in float64.
type hybrid struct {
	V, P      *space.Space
	cells     []*cell   // of each block
	responses []float64 // of each element
	size      int       // of the room for one
	twists    []twist   // of each element, or nil

	faceDofs []int32 // the dof of V that belongs to each λ
	lambdas  []int32 // the reverse; -1 inside an element, and on an open side, where F has the pressure
}

func solveHybrid[T ops.Real](V, P *space.Space, k *permeability, b *loads[T], twisted bool,
	opt solve.Options) (*Solution, error) {
	h := newHybrid(V, P, b.open, k.Permeability != nil || k.Tensor != nil)
	if h.eliminate(k.resistance(), b.open, b.forces, space.Convert(b.sources.Host(), 0.0), twisted); k.err != nil {
		return nil, k.err
	}
	rhs := h.outflows()
	for i, flux := range b.fluxes {
		rhs[h.lambdas[b.walls.Nodes[i]]] -= V.Elements[0].Means[i%len(V.Elements[0].Means)] * flux
	}
	anchors := map[int]bool{}
	for _, e := range b.pockets.Elements {
		anchors[h.lambda(e, V.Element(e).OnSide[0][0])] = true
	}
	S := assemble[float64](V.Dev, len(rhs), func(i int, r *row) {
		if h.fill(r, i); anchors[i] {
			r.tie(i)
		}
	})
	defer S.Free()
	lambda, method := newvec.Zeros[float64](V.Dev, len(rhs)), solve.CG[float64]
	defer lambda.Free()
	if twisted {
		method = solve.GMRES[float64]
	}
	result, err := space.Tightly[float64](opt, tightening(V, k), func(opt solve.Options) (*solve.Result, error) {
		return method(S, newvec.Place(V.Dev, rhs), lambda, opt)
	})
	x := h.recover(lambda.Host())
	for i, dof := range b.walls.Nodes {
		if x.Velocity[dof] = 0; b.fluxes != nil {
			x.Velocity[dof] = b.fluxes[i]
		}
	}
	h.separate(x)
	x.Result = result
	return x, err
}

func newHybrid(V, P *space.Space, open space.Trace, varying bool) *hybrid {
	h, degree := &hybrid{V: V, P: P, lambdas: hostmem.Make[int32](V.Nodes)}, 2*V.Degree()
	if varying {
		degree += 2
	}
	for k, flux := range V.Elements {
		c := newCell(flux, P.Elements[k], V.Exactness(degree, !varying))
		h.cells, h.size = append(h.cells, c), max(h.size, (c.fluxes+c.pressures)*(len(c.sideDofs)+1))
	}
	for _, dof := range open.Nodes {
		h.lambdas[dof] = -1
	}
	for e := range V.Mesh.Elements() {
		for _, i := range V.Element(e).Inside {
			dof, _ := space.Split(V.Numbers()[e*V.Stride+i])
			h.lambdas[dof] = -1
		}
	}
	for dof, excluded := range h.lambdas {
		if excluded == 0 {
			h.lambdas[dof], h.faceDofs = int32(len(h.faceDofs)), append(h.faceDofs, int32(dof))
		}
	}
	return h
}

func (h *hybrid) cell(e int) *cell {
	block, _ := h.V.Mesh.Place(e)
	return h.cells[block]
}

// lambda returns the λ of dof i of element e, or -1.
func (h *hybrid) lambda(e, i int) int {
	dof, _ := space.Split(h.V.Numbers()[e*h.V.Stride+i])
	return int(h.lambdas[dof])
}

// eliminate finds the response of each element.
func (h *hybrid) eliminate(resistance mesh.Formula, open space.Trace, forces, sources []float64, twisted bool) {
	m := h.V.Mesh
	h.responses = hostmem.Make[float64](m.Elements() * h.size)
	for k, local := range open.Local {
		e, i := int(local)/h.V.Stride, int(local)%h.V.Stride
		_, sign := space.Split(h.V.Numbers()[local])
		x := h.cell(e).response(h.responses[e*h.size:])
		x.Data[i*x.Stride+x.Cols-1] = sign * forces[k]
	}
	var sides []mesh.Extent
	if twisted {
		sides, h.twists = m.SideExtents(), hostmem.Undefined[twist](m.Elements())
	}
	for k, c := range h.cells {
		m.WalkBlock(k, c.rule, mesh.Needs{Jacobians: true, Given: resistance}, func(el *mesh.Element) {
			a, x := c.work.Get().(*system), c.response(h.responses[el.Number*h.size:])
			defer c.work.Put(a)
			for j, source := range sources[h.P.First(el.Number):][:c.pressures] {
				x.Data[(c.fluxes+j)*x.Stride+x.Cols-1] = source
			}
			if c.mass(a, el, resistance.Width); twisted {
				h.twists[el.Number] = c.untwist(a, el, resistance.Width, sides[6*el.Number:])
			}
			c.solve(a, x)
		})
	}
}

// sharing calls visit for the one or two elements that have λ number i, with its place among their own.
func (h *hybrid) sharing(i int, visit func(e int, c *cell, own int)) {
	for _, number := range h.V.Sharers[2*int(h.faceDofs[i]):][:2] {
		if local, _ := space.Split(number); number != 0 {
			c := h.cell(local / h.V.Stride)
			visit(local/h.V.Stride, c, c.lambdaOf[local%h.V.Stride])
		}
	}
}

// outflows returns what would leave the elements through the faces if all λ were 0. With no λ it has a spare one.
func (h *hybrid) outflows() []float64 {
	sums := hostmem.Make[float64](max(1, len(h.faceDofs)))
	mesh.InRuns(len(h.faceDofs), 1<<12, func(lo, hi int) {
		for i := lo; i < hi; i++ {
			h.sharing(i, func(e int, c *cell, own int) {
				x := c.response(h.responses[e*h.size:])
				sums[i] += c.outflows[own] * x.Data[c.sideDofs[own]*x.Stride+x.Cols-1]
			})
		}
	})
	return sums
}

// fill adds to r by how much each λ lowers outflow i.
func (h *hybrid) fill(r *row, i int) {
	if len(h.faceDofs) == 0 {
		r.add(0, 1)
		return
	}
	h.sharing(i, func(e int, c *cell, own int) {
		x := c.response(h.responses[e*h.size:])
		for k, dof := range c.sideDofs {
			value := c.outflows[own] * x.Data[c.sideDofs[own]*x.Stride+k]
			if h.twists == nil { // symmetric to the last bit
				value = (value + c.outflows[k]*x.Data[dof*x.Stride+own]) / 2
			}
			if j := h.lambda(e, dof); j >= 0 {
				r.add(int32(j), value)
			}
		}
	})
}

// recover returns the solution for λ. The flux through a face is that of its first element.
func (h *hybrid) recover(lambda []float64) *Solution {
	V, numbers := h.V, h.V.Numbers()
	s := &Solution{Velocity: hostmem.Undefined[float64](V.Nodes),
		Pressure: hostmem.Undefined[float64](h.P.Nodes)}
	mesh.InRuns(V.Mesh.Elements(), 1<<14/h.size+1, func(lo, hi int) {
		var own []float64
		for e := lo; e < hi; e++ {
			c := h.cell(e)
			own = own[:0]
			for _, dof := range c.sideDofs {
				if own = append(own, 0); h.lambda(e, dof) >= 0 {
					own[len(own)-1] = lambda[h.lambda(e, dof)]
				}
			}
			x := c.response(h.responses[e*h.size:])
			for i := range x.Rows {
				value := x.Data[i*x.Stride+len(own)]
				for k, l := range own {
					value -= x.Data[i*x.Stride+k] * l
				}
				if i >= c.fluxes {
					s.Pressure[h.P.First(e)+i-c.fluxes] = value
					continue
				}
				dof, sign := space.Split(numbers[e*V.Stride+i])
				if first, _ := space.Split(V.Sharers[2*dof]); first == e*V.Stride+i {
					s.Velocity[dof] = sign * value
				}
			}
		}
	})
	return s
}

// separate splits the velocity in twisted hexahedra into its uniform part and the rest.
func (h *hybrid) separate(s *Solution) {
	if h.twists == nil {
		return
	}
	s.Drift, s.Rest = hostmem.Make[Vec](len(h.twists)), hostmem.Undefined[float64](6*len(h.twists))
	for e := range h.twists {
		t, rest := &h.twists[e], s.Rest[6*e:][:6]
		for i := range rest {
			dof, sign := space.Split(h.V.Numbers()[6*e+i])
			rest[i] = sign * s.Velocity[dof]
			s.Drift[e] = s.Drift[e].Add(t.uniform[i].Scale(rest[i]))
		}
		for i := range rest {
			rest[i] -= t.fluxes[i].Dot(s.Drift[e])
		}
	}
}
