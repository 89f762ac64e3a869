package solve

import "github.com/gopherlab/gopherlab/ops"

// CG solves A·x = b by the conjugate gradients of Hestenes and Stiefel. A and
// the preconditioner must be symmetric (Hermitian), and positive or negative
// definite; A may also be singular if b is in its range.
func CG[T ops.Scalar](a Operator[T], b, x *ops.Vector[T], opt Options) (*Result, error) {
	return cgMethod[T]().solve(a, b, x, opt)
}

func cgMethod[T ops.Scalar]() method[T] {
	return method[T]{name: "CG", needsSymmetry: true, state: cg[T]}
}

func cg[T ops.Scalar](s *system[T]) cycle {
	x, r, q, p := s.x, s.r, s.work, s.Temp(s.x.Len())
	z, precondition := s.preconditioned(r)
	rho, alpha, beta, sign := s.Var(), s.Var(), s.Var(), s.Var()
	step := s.Var() // along p, which x takes only in the next pass that reads p anyway

	start := func() {
		precondition()
		s.Combine(p, z.Plain())
		s.Let(rho, s.Dot(r, z).Real())
		s.Let(beta, zero)
		s.Let(step, zero)
	}
	iteration := func() {
		s.Combine(x, x.Plain(), p.By(step))
		s.Combine(p, z.Plain(), p.By(beta))

		s.multiply(q, p)
		curvature := s.Dot(p, q).Real()
		s.Let(step, zero)
		s.checkDivisor(curvature)
		s.StopIf(rho.IsZero(), indefinitePrecond)
		s.StopIf(curvature.Mul(sign).Less(zero), indefiniteMatrix)
		s.Let(sign, curvature.Sign())
		s.Let(alpha, rho.Div(curvature))
		s.Let(step, alpha.Mul(s.unit))

		s.Combine(r, r.Plain(), q.By(alpha.Neg()))
		s.endIteration()
		precondition()
		next := s.Dot(r, z).Real()
		s.Let(beta, next.Div(rho))
		s.Let(rho, next)
		s.StopIf(beta.Less(zero), indefinitePrecond)
	}
	return s.cycleOf(start, iteration, step, p)
}
