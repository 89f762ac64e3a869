package solve

import (
	"github.com/gopherlab/gopherlab/internal/kernels/fuse"
	"github.com/gopherlab/gopherlab/ops"
)

// MINRES solves A·x = b by the minimum residual method of Paige and Saunders. A
// must be symmetric (Hermitian) but may have both signs, as a saddle point has.
// The preconditioner must be symmetric and definite.
func MINRES[T ops.Scalar](a Operator[T], b, x *ops.Vector[T], opt Options) (*Result, error) {
	return minresMethod[T]().solve(a, b, x, opt)
}

func minresMethod[T ops.Scalar]() method[T] {
	return method[T]{name: "MINRES", needsSymmetry: true, state: minres[T]}
}

// A lanczosStep holds the vectors of every other iteration: the Lanczos vector v,
// z = M⁻¹·v, and the direction w in which x moves.
type lanczosStep struct {
	v, z, w      fuse.Vec
	precondition func()
}

func minres[T ops.Scalar](s *system[T]) cycle {
	x, r, q := s.x, s.r, s.work
	var even, odd lanczosStep
	for _, l := range []*lanczosStep{&even, &odd} {
		l.v, l.w = s.Temp(x.Len()), s.Temp(x.Len())
		l.z, l.precondition = s.preconditioned(l.v)
	}
	sign := s.Var()                                                // of the preconditioner
	gamma, eta := s.Var(), s.Var()                                 // the last length of v, and of the residual
	cos, sin, oldCos, oldSin := s.Var(), s.Var(), s.Var(), s.Var() // of the last two rotations
	diagonal, above, farAbove, step := s.Var(), s.Var(), s.Var(), s.Var()

	normalise := func(l lanczosStep) {
		shrink := one.Div(gamma.Add(gamma.IsZero()))
		if s.precond.isGeneral() {
			s.Combine(l.z, l.z.By(shrink))
		}
		s.Combine(l.v, l.v.By(shrink))
	}
	start := func() {
		s.Combine(even.v, r.Plain())
		for _, v := range []fuse.Vec{odd.v, even.w, odd.w} {
			s.Combine(v, r.By(zero))
		}
		even.precondition()
		energy := s.Dot(even.v, even.z).Real()
		s.Let(sign, energy.Sign())
		s.Let(gamma, energy.Mul(sign).Sqrt())
		s.Let(eta, gamma)
		s.Let(cos, one)
		s.Let(oldCos, one)
		s.Let(sin, zero)
		s.Let(oldSin, zero)
		normalise(even)
	}
	// The new vectors overwrite those of two iterations ago.
	iteration := func(now, next lanczosStep) {
		s.multiply(q, now.z)
		delta := s.Dot(now.z, q).Real()
		s.StopIf(gamma.IsZero(), breakdown)
		s.Combine(next.v, q.By(sign), now.v.By(delta.Neg()), next.v.By(gamma.Neg()))
		next.precondition()
		energy := s.Dot(next.v, next.z).Real().Mul(sign)
		s.StopIf(energy.Less(zero), indefinitePrecond)

		s.Let(above, sin.Mul(delta).Add(oldCos.Mul(cos).Mul(gamma)))
		s.Let(farAbove, oldSin.Mul(gamma))
		s.Let(step, cos.Mul(delta).Add(oldCos.Mul(sin).Mul(gamma).Neg())) // the diagonal before it is rotated
		s.Let(diagonal, step.Mul(step).Add(energy).Sqrt())
		s.checkDivisor(diagonal)
		s.Let(gamma, energy.Sqrt())
		s.Let(oldCos, cos)
		s.Let(oldSin, sin)
		s.Let(cos, step.Div(diagonal))
		s.Let(sin, gamma.Div(diagonal))
		s.Let(step, cos.Mul(eta))
		s.Let(eta, sin.Mul(eta).Neg())

		s.Combine(next.w, now.z.By(sign.Div(diagonal)), now.w.By(above.Div(diagonal).Neg()),
			next.w.By(farAbove.Div(diagonal).Neg()))
		s.Combine(x, x.Plain(), next.w.By(step.Mul(s.unit)))
		s.Combine(r, r.By(sin.Mul(sin)), next.v.By(step.Div(diagonal).Neg()))
		normalise(next)
		s.endIteration()
	}
	first, repeated := s.Record(start), s.RecordLoop(func() {
		iteration(even, odd)
		iteration(odd, even)
	})
	return func() fuse.Stop {
		first.Run()
		return repeated.Run(s.between)
	}
}
