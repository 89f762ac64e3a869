package dirac

import (
	"github.com/gopherlab/gopherlab/internal/device"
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

// correct does so by BiCGStab in the precision of m, and returns its estimate after each iteration, relative to
// the length. A failure of that method is no error here, since the caller judges x by its true residual.
func correct[L, T ops.Complex](m *Matrix[L], c correction[T]) []float64 {
	if !m.Splits() {
		r := gather(m, whole(), c)
		delta, history := iterate(m.Apply, r, c)
		defer device.FreeAll(r, delta)
		scatter(m, whole(), delta, c)
		return history
	}
	even, odd, between := gather(m, half(0), c), gather(m, half(1), c), newvec.Make[L](m.Device(), m.Len()/2)
	defer device.FreeAll(even, odd, between)
	m.pass(half(0), even, even, m.kappa, odd).run()
	// The even sites obey (1 − K)·δ = r. With δ = (1 + K)·y, the operator is 1 − K². That takes about a sixth
	// more hops, but far fewer iterations, each of which has its passes over vectors and its waits for a GPU.
	delta, history := iterate(func(y, x *ops.Vector[L]) {
		m.HopTwice(y, nil, 1, x, between)
		m.HopTwice(y, x, -1, y, between)
	}, even, c)
	defer delta.Free()
	m.HopTwice(delta, delta, 1, delta, between)
	m.pass(half(1), odd, odd, m.kappa, delta).run()
	scatter(m, half(0), delta, c)
	scatter(m, half(1), odd, c)
	return history
}

func iterate[L, T ops.Complex](apply func(y, x *ops.Vector[L]), r *ops.Vector[L], c correction[T]) (
	delta *ops.Vector[L], history []float64,
) {
	delta = newvec.Zeros[L](r.Device(), r.Len())
	opt := solve.Options{Tol: c.gain / max(1, ops.Norm2(r)), MaxIter: c.maxIter}
	res, _ := solve.BiCGStab(solve.Func(r.Len(), apply), r, delta, opt)
	for k := 1; k < len(res.History); k++ {
		history = append(history, res.History[k]*res.NormFactor)
	}
	return delta, history
}

// gather returns a part of the weighted residual, divided by the clover term if that has been factored.
func gather[L, T ops.Complex](m *Matrix[L], p part, c correction[T]) *ops.Vector[L] {
	dst := newvec.Make[L](m.Device(), m.Len()>>p.halved)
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
