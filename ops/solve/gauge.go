package solve

import (
	"github.com/gopherlab/gopherlab/internal/device"
	"github.com/gopherlab/gopherlab/internal/kernels/fuse"
	"github.com/gopherlab/gopherlab/internal/kernels/philox"
	"github.com/gopherlab/gopherlab/internal/newvec"
	"github.com/gopherlab/gopherlab/internal/scalar"
	"github.com/gopherlab/gopherlab/ops"
)

// A gauge measures the true residual of a system, and allows for its own rounding.
type gauge[T ops.Scalar] struct {
	*system[T]
	subtract, normalise *fuse.Program[T]
	length              *fuse.Scalar

	careful bool    // the matrix's sums are taken in twice double precision
	outside float64 // the norm of the part of the residual that lay in the null space
}

func newGauge[T ops.Scalar](s *system[T]) *gauge[T] {
	g := &gauge[T]{system: s, careful: entriesOf(s.a) != nil && scalar.IsSingle[T]()}
	if !g.careful {
		g.subtract = s.Record(func() {
			s.apply(s.work, s.x)
			s.Combine(s.r, s.b.Plain(), s.work.By(one.Neg()))
		})
	}
	g.normalise = s.Record(func() {
		var unit *fuse.Scalar
		unit, g.length = s.rescale(s.r, s.r)
		s.Let(s.unit, unit)
	})
	return g
}

// read sets r from b − A·x, less its part in the null space, and returns the norm of that.
func (g *gauge[T]) read() float64 {
	if g.careful {
		entriesOf(g.a).Residual(g.Array(g.r), g.Array(g.b), g.Array(g.x))
	} else {
		g.subtract.Run()
	}
	if g.null != nil {
		r := g.vector(g.r)
		removed := r.Clone()
		defer removed.Free()
		g.null.remove(r)
		g.null.remove(r) // the rounding of the first, if that took nearly all
		g.outside = g.size(ops.Sub(removed, removed, r))
	}
	g.normalise.Run()
	return g.real(g.length)
}

// confirm returns the residual that was just read, which is a norm over factor,
// or a safer one if rounding may have hidden something of the size of tol.
func (g *gauge[T]) confirm(residual, tol, factor float64) float64 {
	a, x := entriesOf(g.a), g.vector(g.x)
	switch {
	case g.careful:
	case a != nil:
		doubt := scalar.Epsilon[T]() * float64(a.Val.Len()) / float64(a.Rows) * a.Sizes().Largest * g.size(x)
		if g.careful = doubt/factor > max(residual, tol)/100; g.careful {
			return g.read() / factor
		}
	case isFinite(residual):
		// An operator's sums cannot be seen, but they round in another way for a multiple of x.
		const multiple = 0.73686
		scaled, product := ops.ScaleReal(nil, multiple, x), like(x)
		defer device.FreeAll(scaled, product)
		g.a.Apply(product, scaled)
		noise := g.size(ops.Axpy(product, -multiple, g.vector(g.work), product)) / factor
		if noise > 0.1 {
			return residual + noise // so that an x that has blown up never seems better than the guess
		}
		if noise/4 > residual {
			return noise / 4
		}
	}
	return residual
}

// rounding returns about the norm by which A·x moves if each entry of x moves by ε of itself.
func rounding[T ops.Scalar](a Operator[T], x *ops.Vector[T], norm func(*ops.Vector[T]) float64) float64 {
	shaken, product := random(x, 1), like(x)
	defer device.FreeAll(shaken, product)
	a.Apply(product, ops.Mul(shaken, shaken, x))
	return scalar.Epsilon[T]() * norm(product)
}

// size returns the norm that the options ask for.
func (s *system[T]) size(v *ops.Vector[T]) float64 {
	if s.opt.Norm == Foam {
		return ops.Norm1(v)
	}
	return ops.Norm2(v)
}

// like returns zeros of the length and on the device of v.
func like[T ops.Scalar](v *ops.Vector[T]) *ops.Vector[T] {
	return newvec.Zeros[T](v.Device(), v.Len())
}

// random returns normal numbers like v, which depend on the seed alone.
func random[T ops.Scalar](v *ops.Vector[T], seed uint64) *ops.Vector[T] {
	out, stream := like(v), philox.Stream{Key: 0x501fe, Lane: seed}
	if scalar.IsSingle[T]() {
		philox.Fill(device.Of(out), stream, 0, philox.Normal, philox.Affine[float32]{Scale: [2]float32{1, 1}})
	} else {
		philox.Fill(device.Of(out), stream, 0, philox.Normal, philox.Affine[float64]{Scale: [2]float64{1, 1}})
	}
	return out
}
