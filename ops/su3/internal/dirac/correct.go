package dirac

import (
	"github.com/gopherlab/gopherlab/internal/inkernel"
	"github.com/gopherlab/gopherlab/internal/newvec"
	"github.com/gopherlab/gopherlab/ops"
	"github.com/gopherlab/gopherlab/ops/solve"
)

// A correction is the task of adding to x an approximate solution of M·δ = r.
type correction[T ops.Complex] struct {
	x, r *ops.Vector[T]

	// weights has a number for each time: 0 where r is left out, and elsewhere 1/length, the
	// norm of the rest. So single precision sees entries near 1, however small r is.
	weights *ops.Vector[float64]
	length  float64

	gain    float64 // by which the residual is to fall
	maxIter int
}

// correct does so by BiCGStab in the precision of m, and on the even sites alone if m splits.
// It returns the estimate after each iteration, relative to the length.
// A failure of that method is no error here, since the caller judges x by its true residual.
func correct[L, T ops.Complex](m *Matrix[L], c correction[T]) (history []float64) {
	parts := []part{whole()}
	if m.Splits() {
		parts = []part{half(0), half(1)}
	}
	n := m.Len() / len(parts)
	var right []*ops.Vector[L]
	for _, p := range parts {
		v := undefined[L](m.Device(), n)
		defer v.Free()
		right = append(right, gather(m, p, v, c))
	}
	delta := newvec.Zeros[L](m.Device(), n)
	defer delta.Free()
	apply := m.Apply
	if m.Splits() {
		odd := undefined[L](m.Device(), n)
		defer odd.Free()
		apply = func(y, x *ops.Vector[L]) { m.ApplySchur(y, x, odd) }
		m.pass(half(0), right[0], right[0], m.kappa, right[1]).run()
	}
	tol := c.gain / max(1, ops.Norm2(right[0]))
	res, _ := solve.BiCGStab(solve.Func(n, apply), right[0], delta, solve.Options{Tol: tol, MaxIter: c.maxIter})
	scatter(m, parts[0], delta, c)
	if m.Splits() {
		m.pass(half(1), right[1], right[1], m.kappa, delta).run()
		scatter(m, half(1), right[1], c)
	}
	for k := 1; k < len(res.History); k++ {
		history = append(history, res.History[k]*res.NormFactor)
	}
	return history
}

// gather sets dst to a part of the weighted residual, divided by the clover term if that has been factored.
func gather[L, T ops.Complex](m *Matrix[L], p part, dst *ops.Vector[L], c correction[T]) *ops.Vector[L] {
	to, from := View(dst), View(c.r)
	ni, nj, nk := m.shape(p)
	ops.For3(ni, nj, nk, translated4(func(i, j, k int) {
		inkernel.Brief()
		s := m.site(p, i, j, k)
		psi := convert[L](c.weights.At(int(s.x[3])), Load(from, s.in(whole())))
		for h := 0; h < 2 && m.factors != nil; h++ {
			m.factors.At(m.place(s), h).solve(psi[2*h:])
		}
		Store(to, s.in(p), psi)
	}, &m, &p, (*L)(nil), (*T)(nil), &c, &from, &to))
	return dst
}

// scatter adds a part of the correction to x.
func scatter[L, T ops.Complex](m *Matrix[L], p part, delta *ops.Vector[L], c correction[T]) {
	to, from := View(c.x), View(delta)
	ni, nj, nk := m.shape(p)
	ops.For3(ni, nj, nk, translated5(func(i, j, k int) {
		inkernel.Brief()
		s := m.site(p, i, j, k)
		psi, change := Load(to, s.in(whole())), convert[T](c.length, Load(from, s.in(p)))
		for e := range Components {
			psi[e/3][e%3] += change[e/3][e%3]
		}
		Store(to, s.in(whole()), psi)
	}, &m, &p, (*T)(nil), &to, (*L)(nil), &c, &from))
}
