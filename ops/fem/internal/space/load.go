package space

import (
	"github.com/gopherlab/gopherlab/internal/device"
	"github.com/gopherlab/gopherlab/internal/kernels/tensor"
	"github.com/gopherlab/gopherlab/internal/newvec"
	"github.com/gopherlab/gopherlab/ops"
	"github.com/gopherlab/gopherlab/ops/fem/internal/ref"
)

// newLocal returns zeros for local(component, dof, item).
func newLocal(d *domain, b *basis) *ops.Vector[float64] {
	return newvec.Zeros[float64](b.jets.Device(), d.count*b.dofs*b.components)
}

// spread adds to an item's part of local the product of each basis function with the entries at a point.
func (b *basis) spread(local *ops.Vector[float64], entries *Jets, item, side, q int) {
	for i := range b.dofs {
		for c := range b.components {
			at := (item*b.dofs+i)*b.components + c
			sum := local.At(at)
			for slot := range b.slots {
				sum += entries[c*b.slots+slot] * b.jets.At(b.at(side, q, i)+slot)
			}
			local.Set(at, sum)
		}
	}
}

// gather adds to each dof of y what the items have for it in local, which it frees.
func gather[T ops.Real](s *Space, d *domain, b *basis, y *ops.Vector[T], local *ops.Vector[float64]) {
	defer local.Free()
	in, elements := s.incidence(d), d.elements
	starts, list := in.placedStarts, in.placedTo
	ops.For(s.Nodes, translated9(func(node int) {
		for c := range b.components {
			sum := 0.0
			for k, end := int(starts.At(node)), int(starts.At(node+1)); k < end; k++ {
				at, sign := int(list.At(k)), 1.0
				if b.piola {
					_, sign = Split(b.numbers.At(int(elements.At(at/b.dofs))*b.stride + at%b.dofs))
				}
				sum += sign * local.At(at*b.components+c)
			}
			y.Set(node*b.components+c, y.At(node*b.components+c)+T(sum))
		}
	}, &b, &starts, &list, &elements, &local, &y, (*T)(nil)))
}

// AddLoad adds to y the integral of f times each basis function. Without f, it is 1. For RT it is over all elements.
func AddLoad[T ops.Real](s *Space, y *ops.Vector[T], where Where, f Given) {
	if s.Factorised() {
		addTensorLoad(s, y, f)
		return
	}
	degree, part, width := s.LoadExactness(), Scalars, f.Width
	if s.Family == ref.RT {
		part = Vectors
	}
	for _, d := range s.domains(where) {
		b, g := s.basis(d, degree, part), d.frames(s.Dev, degree)
		local := newLocal(d, b)
		s.inSlabs(d, degree, f, func(lo, hi int, values *ops.Vector[float64]) {
			ops.For(hi-lo, translated10(func(i int) {
				var at frame
				for q := range g.points {
					g.move(&at, lo+i, q, false)
					v := Vec{X: 1}
					if width > 0 {
						v = load(values, i*width*g.points+q, width, g.points)
					}
					if b.piola {
						v = at.tangents.Apply(v).Scale(at.inverseDet)
					}
					b.spread(local, &Jets{at.weight * v.X, at.weight * v.Y, at.weight * v.Z}, lo+i, at.side, q)
				}
			}, &g, &lo, &width, &values, &b, &local))
		})
		gather(s, d, b, y, local)
	}
}

func addTensorLoad[T ops.Real](s *Space, y *ops.Vector[T], f Given) {
	local := newvec.Make[T](s.Dev, s.ElementDofs())
	defer local.Free()
	if s.Family == ref.L2 {
		tensorLoad(s, device.Of(local), tensor.Volume, f)
		ops.Add(y, y, local)
		return
	}
	tensorLoad(s, device.Of(local), tensor.Covariant, f)
	sum := newvec.Make[T](s.Dev, s.Dofs())
	defer sum.Free()
	RestrictT(s, sum, local)
	ops.Add(y, y, sum)
}
