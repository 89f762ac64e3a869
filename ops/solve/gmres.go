package solve

import (
	"math"
	"math/cmplx"

	"github.com/gopherlab/gopherlab/kernels"
	"github.com/gopherlab/gopherlab/kernels/seq"
	"github.com/gopherlab/gopherlab/ops"
)

// GMRES solves A·x = b by the generalised minimal residual method of Saad and
// Schultz, preconditioned on the right and restarted every Options.Restart
// iterations. It keeps a vector for each of those.
func GMRES[T ops.Scalar](a Operator[T], b, x *ops.Vector[T], opt Options) (*Result, error) {
	return method[T]{name: "GMRES", state: gmres[T]}.solve(a, b, x, opt)
}

// arnoldi builds an orthonormal basis by modified Gram–Schmidt. Its programs
// work on the vectors v and u, which are bound to one basis vector after another.
type arnoldi[T ops.Scalar] struct {
	*system[T]
	basis []kernels.Array[T]
	v, u  seq.Vec

	keep, add, shrink *seq.Scalar // inputs

	begin, expand, project, measure, advance, gather, finish *seq.Program[T]
}

func gmres[T ops.Scalar](s *system[T]) cycle {
	g := &arnoldi[T]{system: s, keep: s.Input(0), add: s.Input(0), shrink: s.Input(0)}
	g.v, g.u = s.Bind(g.column(0)), s.Bind(g.column(0))
	x, r, w, v, u, h := s.x, s.r, s.work, g.v, g.u, s.Var()
	z, precondition := s.preconditioned(v)
	found := func(value *seq.Scalar) {
		s.Let(h, value)
		s.Emit(h)
	}
	g.begin = s.Record(func() {
		found(s.Dot(r, r).Sqrt())
		s.Combine(v, r.By(one.Div(h)))
	})
	g.expand = s.Record(func() {
		precondition()
		s.multiply(w, z)
		found(s.Dot(u, w))
	})
	g.project = s.Record(func() {
		s.Combine(w, w.Plain(), v.By(h.Neg()))
		found(s.Dot(u, w))
	})
	g.measure = s.Record(func() {
		s.Combine(w, w.Plain(), v.By(h.Neg()))
		found(s.Dot(w, w).Sqrt())
	})
	// The residual itself is carried along, so that any norm of it can be taken.
	g.advance = s.Record(func() {
		s.Combine(v, w.By(g.shrink))
		s.Combine(r, r.By(g.keep), v.By(g.add))
		s.endIteration()
	})
	g.gather = s.Record(func() { s.Combine(r, r.Plain(), v.By(g.add)) })
	g.finish = s.Record(func() {
		precondition()
		s.Combine(x, x.Plain(), z.By(s.unit))
	})
	return g.cycle
}

// column returns a basis vector, which is allocated when it is first needed.
func (g *arnoldi[T]) column(j int) kernels.Array[T] {
	if j == len(g.basis) {
		g.basis = append(g.basis, g.Alloc(g.x.Len()))
	}
	return g.basis[j]
}

// with runs a program with v and u bound to basis vectors.
func (g *arnoldi[T]) with(p *seq.Program[T], v, u int) seq.Stop {
	g.Rebind(g.v, g.column(v))
	g.Rebind(g.u, g.column(u))
	return p.Run()
}

func (g *arnoldi[T]) cycle() seq.Stop {
	g.with(g.begin, 0, 0)
	fit := leastSquares{rhs: g.Records()}
	var stop seq.Stop
	for j := 0; stop == 0; j++ {
		if stop = g.iterate(j, &fit); stop == 0 && j+1 == g.opt.Restart {
			stop = outOfBasis
		}
		g.between()
	}
	if stop == notFinite {
		return stop
	}
	g.Array(g.r).Clear()
	for j, y := range fit.solve() {
		g.Set(g.add, y)
		g.with(g.gather, j, j)
	}
	g.Rebind(g.v, g.Array(g.r))
	g.finish.Run()
	return stop
}

func (g *arnoldi[T]) iterate(j int, fit *leastSquares) seq.Stop {
	g.with(g.expand, j, 0)
	for i := range j {
		g.with(g.project, i, i+1)
	}
	g.with(g.measure, j, j)
	column := g.Records()
	length := real(column[j+1])
	if !isFinite(length) {
		return notFinite
	}
	rot, ok := fit.add(column, kernels.Epsilon[T]())
	if !ok {
		return breakdown
	}
	g.Set(g.shrink, 0)
	if length > 0 {
		g.Set(g.shrink, complex(1/length, 0))
	}
	g.Set(g.keep, rot.sin*cmplx.Conj(rot.sin))
	g.Set(g.add, rot.cos*fit.rhs[j+1])
	return g.with(g.advance, j+1, j+1)
}

// leastSquares is the small problem of GMRES, kept triangular by rotations.
type leastSquares struct {
	columns   [][]complex128
	rotations []rotation
	rhs       []complex128
}

// A rotation has a real cosine.
type rotation struct{ cos, sin complex128 }

func (r rotation) apply(pair []complex128) {
	pair[0], pair[1] = r.cos*pair[0]+r.sin*pair[1], r.cos*pair[1]-cmplx.Conj(r.sin)*pair[0]
}

// add takes the next column of the Hessenberg matrix and returns its rotation,
// unless the column depends on the others to within a relative epsilon.
func (l *leastSquares) add(column []complex128, epsilon float64) (rotation, bool) {
	j, largest := len(l.columns), 0.0
	for i, rot := range l.rotations {
		rot.apply(column[i:])
		largest = max(largest, cmplx.Abs(column[i]))
	}
	top, bottom := cmplx.Abs(column[j]), real(column[j+1])
	length, phase := math.Hypot(top, bottom), complex128(1)
	if length <= epsilon*largest {
		return rotation{}, false
	}
	if top > 0 {
		phase = column[j] / complex(top, 0)
	}
	rot := rotation{complex(top/length, 0), phase * complex(bottom/length, 0)}
	l.columns, l.rotations, l.rhs = append(l.columns, column), append(l.rotations, rot), append(l.rhs, 0)
	rot.apply(column[j:])
	rot.apply(l.rhs[j:])
	return rot, true
}

// solve returns the coefficients of the basis vectors, and uses l up.
func (l *leastSquares) solve() []complex128 {
	y := l.rhs[:len(l.columns)]
	for j := len(y) - 1; j >= 0; j-- {
		y[j] /= l.columns[j][j]
		for i := range j {
			y[i] -= l.columns[j][i] * y[j]
		}
	}
	return y
}
