package darcy

import (
	"sync"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/lapack/lapack64"

	"github.com/gopherlab/gopherlab/ops/fem/geom"
	"github.com/gopherlab/gopherlab/ops/fem/internal/mesh"
	"github.com/gopherlab/gopherlab/ops/fem/internal/ref"
)

// A cell is what the elements of a block have in common. On each, with the pressures λ on its sides,
//
//	M u - Bᵀp = F - Cᵀλ,  B u = f.
//
// C has one entry in each row: it takes a dof on a side to the outward flux that it stands for.
type cell struct {
	fluxes, pressures int // their numbers of dofs
	rule              ref.Points
	jets              []ref.Jet // of the fluxes at its points
	divergence        []float64 // B, by rows
	sideDofs          []int     // for each λ, where its row of C has its entry
	outflows          []float64 // that entry
	lambdaOf          []int     // the inverse of sideDofs
	work              sync.Pool
}

func newCell(flux, pressure *ref.Element, degree int) *cell {
	c := &cell{fluxes: flux.Dofs(), pressures: pressure.Dofs(), rule: flux.Rule(degree),
		lambdaOf: make([]int, flux.Dofs())}
	c.jets, c.divergence = flux.Jets(c.rule.List), make([]float64, c.pressures*c.fluxes)
	exact := flux.Rule(2 * flux.Order)
	us, ps := flux.Jets(exact.List), pressure.Jets(exact.List)
	for q, w := range exact.Weights {
		for k := range c.divergence {
			c.divergence[k] += w * ps[q*c.pressures+k/c.fluxes][0] * us[q*c.fluxes+k%c.fluxes][0]
		}
	}
	for s, dofs := range flux.OnSide {
		for k, i := range dofs {
			c.lambdaOf[i] = len(c.sideDofs)
			c.sideDofs, c.outflows = append(c.sideDofs, i), append(c.outflows, float64(flux.Signs[s])*flux.Means[k])
		}
	}
	n := c.fluxes + c.pressures
	c.work.New = func() any {
		return &system{blas64.General{Rows: n, Cols: n, Stride: n, Data: make([]float64, n*n)}, make([]int, n)}
	}
	return c
}

// A system is the memory in which one element is solved.
type system struct {
	blas64.General
	pivots []int
}

// response returns an element's answers in its memory. The rows are u and p. The last column is their values
// for λ = 0, and each of the others what a unit of one λ takes away.
func (c *cell) response(memory []float64) blas64.General {
	cols := len(c.sideDofs) + 1
	return blas64.General{Rows: c.fluxes + c.pressures, Cols: cols, Stride: cols,
		Data: memory[:(c.fluxes+c.pressures)*cols]}
}

// mass sets the top left of a to M, and the rest to zero.
func (c *cell) mass(a *system, el *mesh.Element, width int) {
	clear(a.Data)
	for q, w := range el.Weights {
		t, resistance := el.Tangents(q), resistanceAt(el, q, width).Scale(w/el.Det(q))
		metric := geom.Mat{X: t.Apply(resistance.Apply(t.X)), Y: t.Apply(resistance.Apply(t.Y)),
			Z: t.Apply(resistance.Apply(t.Z))}
		jets := c.jets[q*c.fluxes:][:c.fluxes]
		for i := range jets {
			v, row := metric.Apply(vectorOf(&jets[i])), a.Data[i*a.Stride:][:i+1]
			for j := range row {
				row[j] += v.X*jets[j][1] + v.Y*jets[j][2] + v.Z*jets[j][3]
			}
		}
	}
	for i := range c.fluxes {
		for j := range i {
			a.Data[j*a.Stride+i] = a.Data[i*a.Stride+j]
		}
	}
}

func vectorOf(jet *ref.Jet) Vec { return Vec{X: jet[1], Y: jet[2], Z: jet[3]} }

// solve turns x, whose last column holds F and f, into the element's response. a holds M.
func (c *cell) solve(a *system, x blas64.General) {
	scale := a.Data[0] // so that the pivots do not depend on units
	for i := range c.fluxes {
		for j := range c.fluxes {
			a.Data[i*a.Stride+j] /= scale
		}
		for k := range c.pressures {
			b := c.divergence[k*c.fluxes+i]
			a.Data[(c.fluxes+k)*a.Stride+i], a.Data[i*a.Stride+c.fluxes+k] = b, -b
		}
		x.Data[i*x.Stride+x.Cols-1] /= scale
	}
	for k, i := range c.sideDofs {
		x.Data[i*x.Stride+k] = c.outflows[k] / scale
	}
	lapack64.Getrf(a.General, a.pivots) // a zero pivot gives NaN, which the solver names
	lapack64.Getrs(blas.NoTrans, a.General, x, a.pivots)
	for k := c.fluxes * x.Stride; k < len(x.Data); k++ {
		x.Data[k] *= scale
	}
}

// A twist says how a uniform flow relates to the six dofs of order 0 on a hexahedron.
type twist struct {
	fluxes  [6]Vec // N: dof i of the uniform flow v is fluxes[i]·v
	uniform [6]Vec // G: the uniform part of a flow is the sum of dof i times uniform[i]
}

// untwist mends M on a hexahedron that is no parallelepiped, where order 0 holds no uniform flow. With the
// exact products R of the basis functions and uniform flows, and G = (RᵀN)⁻¹Rᵀ, M becomes
//
//	R G + (I - N G)ᵀ M (I - N G),
//
// as in mimetic finite differences (Brezzi, Lipnikov and Simoncini, 2005). Then M N = R, so a uniform flow solves
// the equations exactly. On a parallelepiped nothing changes. On others M is no longer quite symmetric.
func (c *cell) untwist(a *system, el *mesh.Element, width int, sides []mesh.Extent) (t twist) {
	var products [6]Vec
	for q, w := range el.Weights {
		jacobian, resistance := el.Tangents(q).T(), resistanceAt(el, q, width)
		for i := range products {
			products[i] = products[i].Add(resistance.Apply(jacobian.Apply(vectorOf(&c.jets[6*q+i]))).Scale(w))
		}
	}
	var energy geom.Mat // RᵀN
	for i, r := range products {
		n := sides[i].Normal.Scale(c.outflows[i])
		t.fluxes[i], energy = n, energy.Add(geom.Mat{X: n.Scale(r.X), Y: n.Scale(r.Y), Z: n.Scale(r.Z)})
	}
	size := energy.Trace()
	energy = energy.Scale(1 / size)
	inverse := energy.Cofactors().T().Scale(1 / (energy.Det() * size))
	var rest, weighed [6][6]float64 // I - N G, and M times that
	for j, r := range products {
		t.uniform[j], rest[j][j] = inverse.Apply(r), 1
		for i, n := range t.fluxes {
			rest[i][j] -= n.Dot(t.uniform[j])
		}
	}
	for i := range 6 {
		for j := range 6 {
			for k := range 6 {
				weighed[i][j] += a.Data[i*a.Stride+k] * rest[k][j]
			}
		}
	}
	for i := range 6 {
		for j := range 6 {
			sum := products[i].Dot(t.uniform[j])
			for k := range 6 {
				sum += rest[k][i] * weighed[k][j]
			}
			a.Data[i*a.Stride+j] = sum
		}
	}
	return t
}
