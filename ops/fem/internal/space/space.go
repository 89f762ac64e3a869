// Package space has the finite element spaces of package fem: how their dofs are numbered, and how forms
// and loads are integrated on a device.
//
// There are two ways to do that. A [Form] works on every shape and space, from tables of the basis functions,
// with kernels in Go. A [Tensor] contracts one axis at a time, for RT and L2 on quadrilaterals and hexahedra.
package space

import (
	"fmt"
	"math"
	"sync"
	"sync/atomic"

	"github.com/gopherlab/gopherlab/internal/hostmem"
	"github.com/gopherlab/gopherlab/internal/newvec"
	"github.com/gopherlab/gopherlab/internal/parallel"
	"github.com/gopherlab/gopherlab/ops"
	"github.com/gopherlab/gopherlab/ops/fem/geom"
	"github.com/gopherlab/gopherlab/ops/fem/internal/mesh"
	"github.com/gopherlab/gopherlab/ops/fem/internal/ref"
)

// Vec is a point or a vector.
type Vec = geom.Vec

// A Space is a family of elements on a mesh. Each node of its numbering has one dof for each component:
// dof Components·node + c.
type Space struct {
	*Numbering
	Dev        ops.Device
	Components int
	Points     int // per axis in all integrals, or 0 to choose for each

	*placed
	geometry *placedGeometry
}

// placed is what a space has on its device, once that has been needed.
type placed struct {
	numbers     atomic.Pointer[*ops.Vector[int32]]
	restriction atomic.Pointer[*restriction]
	incidences  [2]atomic.Pointer[*incidence] // of each block
	linear      atomic.Pointer[*Space]
	swept       atomic.Pointer[swept]
	patterns    sync.Map // by the numbering of the columns
}

// placedGeometry is the same for the mesh.
type placedGeometry struct{ volumes [2]atomic.Pointer[*domain] }

// New returns a space on a device.
func New(op string, m *mesh.Mesh, dev ops.Device, family ref.Family, order, components int) *Space {
	stride := m.Widest.Element(family, order).Dofs()
	if dofs := m.Elements() * stride * components; dofs >= math.MaxInt32 {
		panic(fmt.Sprintf("%s: the elements have %d dofs, the limit is %d", op, dofs, math.MaxInt32-1))
	}
	var sweep []int32
	if family == ref.H1 {
		sweep = m.Sweep()
	}
	return &Space{Numbering: number(m, family, order, sweep), Dev: dev, Components: components, placed: new(placed),
		geometry: new(placedGeometry)}
}

// L2 returns the discontinuous scalars of the same order.
func (s *Space) L2() *Space {
	return &Space{Numbering: number(s.Mesh, ref.L2, s.Order, s.sweep), Dev: s.Dev, Components: 1, Points: s.Points,
		placed: new(placed), geometry: s.geometry}
}

// Linear returns the functions of order 1 in a continuous space. Their dofs are its first ones.
func (s *Space) Linear() *Space {
	if s.Order == 1 {
		return s
	}
	return mesh.Once(&s.linear, func() *Space {
		return &Space{Numbering: number(s.Mesh, ref.H1, 1, s.sweep), Dev: s.Dev, Components: s.Components,
			placed: new(placed), geometry: s.geometry}
	})
}

// Dofs returns the length of the space's vectors.
func (s *Space) Dofs() int { return s.Nodes * s.Components }

// Factorised reports whether the space has [Tensor] operators.
func (s *Space) Factorised() bool { return s.Family != ref.H1 && s.Mesh.Cubes() }

// Degree returns that of the space's polynomials.
func (s *Space) Degree() int {
	if s.Family == ref.RT {
		return s.Order + 1
	}
	return s.Order
}

// Exactness returns the degree of the rule for a form whose integrand has some degree on an affine element.
// Unless it is a polynomial there, a coarse mesh of low order gets a higher one, as for a load.
func (s *Space) Exactness(degree int, polynomial bool) int {
	return s.exactness(degree, (!polynomial || !s.Mesh.Affine()) && s.Stride*s.Components <= 40)
}

// LoadExactness returns the degree of the rule for a load.
func (s *Space) LoadExactness() int { return s.exactness(2*s.Degree()+2, true) }

// ErrorExactness returns the degree of the rule for the square of an error.
func (s *Space) ErrorExactness() int {
	if s.Points > 0 || s.Factorised() || s.Mesh.Affine() {
		return s.exactness(2*s.Degree()+4, true)
	}
	return s.LoadExactness()
}

// coarse is the number of element dofs up to which a function varies much within an element, and points cost little.
const coarse = 1 << 13

func (s *Space) exactness(degree int, higherIfCoarse bool) int {
	m := s.Mesh
	switch {
	case s.Points > 0:
		return 2*s.Points - 1
	case s.Factorised():
		return 2*s.Order + 5
	case !m.Affine():
		degree += 2 + (m.Dim-1)*(m.Degree-1)
	}
	if higherIfCoarse && m.Elements()*s.Stride <= coarse {
		degree += 4
	}
	return degree
}

// place returns a vector on a device that may share the memory of s.
func place[E any](dev ops.Device, s []E) *ops.Vector[E] { return newvec.Place(dev, s) }

// Convert returns src in another precision, plus a constant.
func Convert[D, S ops.Real](src []S, plus D) []D {
	dst := hostmem.Undefined[D](len(src))
	parallel.For(len(src), 1<<15, func(lo, hi int) {
		for i, v := range src[lo:hi] {
			dst[lo+i] = D(v) + plus
		}
	})
	return dst
}
