package space

import (
	"github.com/gopherlab/gopherlab/internal/device"
	"github.com/gopherlab/gopherlab/internal/hostmem"
	"github.com/gopherlab/gopherlab/internal/kernels/tensor"
	"github.com/gopherlab/gopherlab/ops"
	"github.com/gopherlab/gopherlab/ops/fem/internal/mesh"
	"github.com/gopherlab/gopherlab/ops/fem/internal/ref"
)

// owners returns, for each node, the local number of the element dof that sets it.
func (n *Numbering) owners() func(node int) int {
	if n.Family == ref.RT {
		return func(node int) int {
			return int(max(n.Sharers[2*node], -n.Sharers[2*node], n.Sharers[2*node+1], -n.Sharers[2*node+1])) - 1
		}
	}
	owners := hostmem.Undefined[int32](n.Nodes + 1)
	for local, number := range n.Numbers() {
		owners[number] = int32(local)
	}
	return func(node int) int { return int(owners[node+1]) }
}

// Project returns the dofs of the function that matches f at the nodes. It calls f once for each.
func (s *Space) Project(f func(p Vec) Vec) []float64 {
	m, dofs := s.Mesh, hostmem.Undefined[float64](s.Dofs())
	numbers, owner, width := s.Numbers(), s.owners(), s.Components
	if s.Family == ref.RT {
		width = m.Dim
	}
	for k, element := range s.Elements {
		sets := []ref.Points{{List: element.Nodes}}
		if element.ToParts == nil { // whose grids are faster
			sets = nil
			for _, part := range element.Parts {
				sets = append(sets, part.Nodes)
			}
		}
		first := 0
		for _, points := range sets {
			// each calls visit with the points of an element whose nodes it sets.
			each := func(el *mesh.Element, visit func(q, node int, sign float64)) {
				local := el.Number*s.Stride + first
				for q, number := range numbers[local:][:el.Points] {
					if node, sign := Split(number); owner(node) == local+q {
						visit(q, node, sign)
					}
				}
			}
			given := mesh.Formula{Width: width, Eval: func(values []float64, el *mesh.Element) {
				each(el, func(q, _ int, _ float64) { mesh.Store(f(el.Position(q)), values[q:], width, el.Points) })
			}}
			m.WalkBlock(k, points, mesh.Needs{Jacobians: s.Family == ref.RT, Given: given}, func(el *mesh.Element) {
				each(el, func(q, node int, sign float64) {
					if s.Family == ref.RT {
						dofs[node] = sign * el.GivenVec(q).Dot(el.Across(q, element.Directions[first+q].Vec()))
						return
					}
					for c := range width {
						dofs[node*width+c] = el.Given[c*el.Points+q]
					}
				})
			})
			first += len(points.List)
		}
	}
	return dofs
}

// AtTrace returns the dof that a formula gives each entry of a trace: its value, or for RT its outward flux.
func (s *Space) AtTrace(t Trace, f mesh.Formula) []float64 {
	values, flux := make([]float64, len(t.Nodes)), s.Family == ref.RT
	s.Mesh.WalkSides(t.Sides, s.Elements[0].Trace.Nodes, mesh.Needs{Jacobians: flux, Given: f},
		func(place int, el *mesh.Element) {
			own := values[place*el.Points:][:el.Points]
			for q := range own {
				if own[q] = el.Given[q]; flux {
					own[q] = el.GivenVec(q).Dot(el.Normal(q))
				}
			}
		})
	return values
}

// FluxLoad returns, for each entry of a trace of RT, the integral of g v·n with the outward normal of its side.
func (s *Space) FluxLoad(t Trace, g func(p Vec) float64) []float64 {
	trace := s.Elements[0].Trace
	rule, sums := trace.Rule(s.LoadExactness()), make([]float64, len(t.Nodes))
	jets := make([][]ref.Jet, len(rule.List))
	for q, p := range rule.List {
		jets[q] = trace.At(nil, p)
	}
	s.Mesh.WalkSides(t.Sides, rule, mesh.Needs{Given: mesh.Scalars(g)}, func(place int, el *mesh.Element) {
		for q, w := range el.Weights {
			for k := range jets[q] {
				sums[place*trace.Len()+k] += w * el.Given[q] * jets[q][k][0]
			}
		}
	})
	return sums
}

// Put sets the listed entries of a vector, none of which is there twice.
func Put[E int32 | ops.Real](to device.Holder[E], index []int32, values []E) {
	if dst := device.Of(to); len(index) > 0 {
		at, src := device.Place(dst.Device(), index), device.Place(dst.Device(), values)
		defer at.Free()
		defer src.Free()
		tensor.Put(dst, src, at)
	}
}

// Polynomials returns, for each block, those of each component of the function with these dofs.
func (s *Space) Polynomials(dofs []float64) (all [][]mesh.Polynomial) {
	for k, b := range s.Mesh.Blocks {
		el := s.Elements[k]
		if s.Family == ref.L2 && len(s.Elements) == 1 {
			return [][]mesh.Polynomial{{{Basis: el.Parts[0], Values: dofs}}}
		}
		// local returns n dofs of each element, from the first on.
		local := func(component, first, n int) []float64 {
			values, numbers := hostmem.Undefined[float64](b.Count*n), s.Numbers()
			b.InChunks(n, func(lo, hi int) {
				for i := lo; i < hi; i++ {
					for j, number := range numbers[b.Member(i)*s.Stride+first:][:n] {
						node, sign := Split(number)
						values[i*n+j] = sign * dofs[node*s.Components+component]
					}
				}
			})
			return values
		}
		var parts []mesh.Polynomial
		if el.ToParts == nil {
			for c := range len(el.Parts) * s.Components {
				part := el.Parts[c%len(el.Parts)]
				parts = append(parts, mesh.Polynomial{Basis: part,
					Values: local(c/len(el.Parts), c%len(el.Parts)*part.Len(), part.Len())})
			}
		} else {
			own := local(0, 0, el.Dofs())
			for c, to := range el.ToParts {
				parts = append(parts, mesh.Polynomial{Basis: el.Parts[c], Values: b.Apply(to, own)})
			}
		}
		all = append(all, parts)
	}
	return all
}

// SideFlux returns the outward flux through a side of the RT function with these dofs.
func (n *Numbering) SideFlux(dofs []float64, side int32) (flux float64) {
	e, s := n.Mesh.Split(side)
	el, numbers := n.Element(e), n.Numbers()
	for k, i := range el.OnSide[s] {
		node, sign := Split(numbers[e*n.Stride+i])
		flux += sign * el.Means[k] * dofs[node]
	}
	return float64(el.Signs[s]) * flux
}
