package space

import (
	"github.com/gopherlab/gopherlab/internal/device"
	"github.com/gopherlab/gopherlab/internal/newvec"
	"github.com/gopherlab/gopherlab/ops"
	"github.com/gopherlab/gopherlab/ops/fem/internal/ref"
)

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
		s.inSlabs(d, degree, f, func(slab, end int, values *ops.Vector[float64]) {
			d.inRuns(slab, end, func(lo, hi, side int) {
				ops.For(hi-lo, translated13(func(i int) {
					var at frame
					first := tiled(lo+i, b.size())
					for q := range g.points {
						g.move(&at, lo+i, side, q, false)
						v := Vec{X: 1}
						if width > 0 {
							v = load(values, (lo+i-slab)*width*g.points+q, width, g.points)
						}
						if b.piola {
							v = at.tangents.Apply(v).Scale(at.inverseDet)
						}
						b.spreadValue(local, first, side, q, v.Scale(at.weight))
					}
				}, &lo, &b, &g, &side, &width, &values, &slab, &local))
			})
		})
		gather(s, d, b, y, local)
	}
}

// spreadValue is spread for all components of a value. The basis has the part that makes a value.
func (b *basis) spreadValue(local *ops.Vector[float64], first, side, q int, v Vec) {
	for c := range b.components {
		b.spread(local, first+c*tile, side, q, ref.Jet{v.X, v.Y, v.Z})
		v = Vec{X: v.Y, Y: v.Z}
	}
}

func addTensorLoad[T ops.Real](s *Space, y *ops.Vector[T], f Given) {
	local := newvec.Make[T](s.Dev, s.ElementDofs())
	defer local.Free()
	if s.Family == ref.L2 {
		tensorLoad(s, device.Of(local), volume, f)
		ops.Add(y, y, local)
		return
	}
	tensorLoad(s, device.Of(local), covariant, f)
	sum := newvec.Make[T](s.Dev, s.Dofs())
	defer sum.Free()
	RestrictT(s, sum, local)
	ops.Add(y, y, sum)
}
