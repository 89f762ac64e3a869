package solve

import (
	"cmp"
	"math/cmplx"
	"slices"

	"github.com/gopherlab/gopherlab/internal/device"
	"github.com/gopherlab/gopherlab/internal/kernels/fuse"
	"github.com/gopherlab/gopherlab/internal/scalar"
	"github.com/gopherlab/gopherlab/ops"
)

// GMRES solves A·x = b by the generalised minimal residual method of Saad and
// Schultz, preconditioned on the right and restarted every Options.Restart
// iterations. It keeps a vector for each of those. With a [Custom] preconditioner
// it keeps two, and is Saad's flexible method, so that the preconditioner may vary.
func GMRES[T ops.Scalar](a Operator[T], b, x *ops.Vector[T], opt Options) (*Result, error) {
	return gmresMethod[T]().solve(a, b, x, opt)
}

func gmresMethod[T ops.Scalar]() method[T] {
	return method[T]{name: "GMRES", flexible: true, state: gmres[T]}
}

// group is how many basis vectors one pass over memory takes.
const group = 4

// arnoldi builds an orthonormal basis by modified Gram–Schmidt. A pass subtracts
// one group of the basis from w and projects the result on the next group. Within a
// group the projections are corrected by the overlaps of its vectors, which gives
// what projecting one after another would (Świrydowicz et al., Numer. Linear Algebra Appl. 28, 2021).
type arnoldi[T ops.Scalar] struct {
	*system[T]
	basis    []device.Array[T]
	images   []device.Array[T] // of the basis under a preconditioner that varies
	z        fuse.Vec          // where the next image goes
	overlaps [][]complex128    // of each basis vector with those before it in its group

	// The programs work on the groups v and u. A short one repeats its last vector with weight 0.
	v, u              [group]fuse.Vec
	weight            [group]*fuse.Scalar
	overlap           [group][]*fuse.Scalar // within u
	keep, add, shrink *fuse.Scalar

	begin, expand, project, measure, advance, gather, finish *fuse.Program[T]
}

func gmres[T ops.Scalar](s *system[T]) cycle {
	g := &arnoldi[T]{system: s, keep: s.Input(0), add: s.Input(0), shrink: s.Input(0)}
	var h [group]*fuse.Scalar
	less, more := []fuse.Term{s.work.Plain()}, []fuse.Term{s.r.Plain()}
	for k := range group {
		g.v[k], g.u[k], g.weight[k], h[k] = s.Bind(g.column(0)), s.Bind(g.column(0)), s.Input(0), s.Var()
		for range k {
			g.overlap[k] = append(g.overlap[k], s.Input(0))
		}
		less, more = append(less, g.v[k].By(h[k].Neg())), append(more, g.v[k].By(g.weight[k]))
	}
	x, r, w, v := s.x, s.r, s.work, g.v[0]
	z, precondition := s.preconditioned(v)
	g.z = z
	projectOnU := func() {
		for k, u := range g.u {
			part := s.Dot(u, w)
			for i, overlap := range g.overlap[k] {
				part = part.Add(overlap.Mul(h[i]).Neg())
			}
			s.Let(h[k], part.Mul(g.weight[k]))
			s.Emit(h[k])
		}
	}
	g.begin = s.Record(func() {
		length := s.Dot(r, r).Sqrt()
		s.Emit(length)
		s.Combine(v, r.By(one.Div(length)))
	})
	g.expand = s.Record(func() {
		precondition()
		s.multiply(w, z)
		projectOnU()
	})
	g.project = s.Record(func() {
		s.Combine(w, less...)
		projectOnU()
	})
	g.measure = s.Record(func() {
		s.Combine(w, less...)
		s.Emit(s.Dot(w, w).Sqrt())
		for _, v := range g.v[:group-1] {
			s.Emit(s.Dot(w, v))
		}
	})
	// The residual itself is carried along, so that any norm of it can be taken.
	g.advance = s.Record(func() {
		s.Combine(v, w.By(g.shrink))
		s.Combine(r, r.By(g.keep), v.By(g.add))
		s.endIteration()
	})
	g.gather = s.Record(func() { s.Combine(r, more...) })
	g.finish = s.Record(func() {
		if s.precond.varies {
			z = v // which is a sum of images already
		} else {
			precondition()
		}
		s.Combine(x, x.Plain(), z.By(s.unit))
	})
	return g.cycle
}

// column returns a basis vector, which is allocated when it is first needed.
func (g *arnoldi[T]) column(j int) device.Array[T] {
	if j == len(g.basis) {
		g.basis = append(g.basis, g.Alloc(g.x.Len()))
	}
	return g.basis[j]
}

// bind makes vectors stand for the basis from first on, as far as last.
func (g *arnoldi[T]) bind(vectors [group]fuse.Vec, first, last int) {
	for k, v := range vectors {
		g.Rebind(v, g.column(min(first+k, last)))
	}
}

// setAll sets inputs to the first of some values, and to 0 where there is none.
func (g *arnoldi[T]) setAll(inputs []*fuse.Scalar, values []complex128) {
	for k, in := range inputs {
		g.Set(in, 0)
		if k < len(values) {
			g.Set(in, values[k])
		}
	}
}

func (g *arnoldi[T]) cycle() fuse.Stop {
	g.bind(g.v, 0, 0)
	g.begin.Run()
	fit := leastSquares{rhs: g.Records()}
	g.overlaps = [][]complex128{nil}
	var stop fuse.Stop
	for j := 0; stop == 0; j++ {
		if stop = g.iterate(j, &fit); stop == 0 && j+1 == g.opt.Restart {
			stop = outOfBasis
		}
		g.between()
	}
	if stop == notFinite {
		return stop
	}
	directions := g.basis
	if g.precond.varies {
		directions = g.images
	}
	g.Array(g.r).Clear()
	for y, first := fit.solve(), 0; first < len(y); first += group {
		for k, v := range g.v {
			g.Rebind(v, directions[min(first+k, len(y)-1)])
		}
		g.setAll(g.weight[:], y[first:])
		g.gather.Run()
	}
	g.Rebind(g.v[0], g.Array(g.r))
	g.finish.Run()
	return stop
}

// orthogonalise sets w to the part of A·M⁻¹ times basis vector j that lies outside
// the basis. It returns the parts along the basis, and then the length of w.
func (g *arnoldi[T]) orthogonalise(j int) []complex128 {
	ones, pass := slices.Repeat([]complex128{1}, j+1), g.expand
	g.bind(g.v, j, j)
	if g.precond.varies {
		if j == len(g.images) {
			g.images = append(g.images, g.Alloc(g.x.Len()))
		}
		g.Rebind(g.z, g.images[j])
	}
	for first := 0; first <= j; first += group {
		g.bind(g.u, first, j)
		g.setAll(g.weight[:], ones[first:])
		for k, overlaps := range g.overlaps[first:min(first+group, j+1)] {
			g.setAll(g.overlap[k], overlaps)
		}
		pass.Run()
		g.bind(g.v, first, j)
		pass = g.project
	}
	g.measure.Run()
	records := g.Records()
	measured := records[len(records)-group:]
	length, overlaps := measured[0], slices.Clone(measured[1:][:(j+1)%group])
	for k := range overlaps {
		overlaps[k] /= cmp.Or(length, 1)
	}
	g.overlaps = append(g.overlaps, overlaps)
	return append(records[:j+1], length)
}

func (g *arnoldi[T]) iterate(j int, fit *leastSquares) fuse.Stop {
	column := g.orthogonalise(j)
	length := real(column[j+1])
	if !isFinite(length) {
		return notFinite
	}
	rot, ok := fit.add(column, scalar.Epsilon[T]())
	if !ok {
		return breakdown
	}
	g.Set(g.shrink, 0)
	if length > 0 {
		g.Set(g.shrink, complex(1/length, 0))
	}
	g.Set(g.keep, rot.sin*cmplx.Conj(rot.sin))
	g.Set(g.add, rot.cos*fit.rhs[j+1])
	g.bind(g.v, j+1, j+1)
	return g.advance.Run()
}
