package su3

import (
	"fmt"

	"github.com/gopherlab/gopherlab/internal/device"
	"github.com/gopherlab/gopherlab/internal/newvec"
	"github.com/gopherlab/gopherlab/ops"
	"github.com/gopherlab/gopherlab/ops/solve"
	"github.com/gopherlab/gopherlab/ops/su3/internal/dirac"
)

// A Propagator S solves M·S = source, for each spin and colour of the source.
type Propagator[T ops.Complex] struct {
	// Results are those of the solves, at 3·spin + colour. If one has failed, it is the last.
	Results []*solve.Result

	columns      *ops.Vector[T]
	dims, origin [4]int
}

// PointPropagator is [Wilson.Propagator] from the origin.
func (w *Wilson[T]) PointPropagator(opt solve.Options) (*Propagator[T], error) {
	return w.Propagator(PointSource(0, 0, 0, 0), opt)
}

// Propagator does twelve solves like [Wilson.Solve]. Far from its source a quark can be smaller than any
// tolerance, so they go on until each time slice also has three quarters of the tolerance's digits of its own.
// If a solve fails, the columns after it stay zero.
func (w *Wilson[T]) Propagator(source Source, opt solve.Options) (*Propagator[T], error) {
	const op = "su3.Wilson.Propagator"
	w.use(op)
	origin, values := source.on(w.dims)
	s := &Propagator[T]{dims: w.dims, origin: origin}
	s.columns = newvec.Zeros[T](w.matrix.Device(), dirac.Components*w.matrix.Len())
	slice := make([]T, len(values))
	for i, z := range values {
		slice[i] = T(z)
	}
	b := w.Zeros()
	defer b.Free()
	for k := range dirac.Components {
		first := (k*w.dims[3] + origin[3]) * len(slice)
		device.Of(b).Clear()
		b.Slice(first, first+len(slice)).SetHost(slice)
		res, err := w.matrix.Solve(b, s.Column(k/3, k%3), opt, dirac.Method{Mixed: w.Mixed, BySlice: true})
		if s.Results = append(s.Results, res); err != nil {
			return s, fmt.Errorf("%s: spin %d, colour %d: %w", op, k/3, k%3, err)
		}
	}
	return s, nil
}

// Column returns the field that comes from one spin and colour of the source, sharing the memory of s.
func (s *Propagator[T]) Column(spin, colour int) *ops.Vector[T] {
	if spin < 0 || spin > 3 || colour < 0 || colour > 2 {
		panic(fmt.Sprintf("su3.Propagator.Column: no spin %d and colour %d; there are 4 and 3, from 0", spin, colour))
	}
	n, k := s.columns.Len()/dirac.Components, 3*spin+colour
	return s.columns.Slice(k*n, (k+1)*n)
}

// Free releases the memory at once. It is optional, and may be called again.
func (s *Propagator[T]) Free() { s.columns.Free() }

// String gives the origin, extents, type and device, and the work of the solves.
func (s *Propagator[T]) String() string {
	iterations, worst := 0, 0.0
	for _, res := range s.Results {
		iterations, worst = iterations+res.Iterations, max(worst, res.Residual)
	}
	return fmt.Sprintf("propagator from %v, %s: %d iterations in %d solves, residual %.3g",
		s.origin, describe[T](s.dims, s.columns.Device()), iterations, len(s.Results), worst)
}
