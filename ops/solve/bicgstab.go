package solve

import "github.com/gopherlab/gopherlab/ops"

// BiCGStab solves A·x = b by van der Vorst's stabilised biconjugate gradients,
// preconditioned on the right. An iteration takes two products. It can end
// after the first, which counts as a whole one, as in OpenFOAM's PBiCGStab.
// After a breakdown the method starts again from where it is.
func BiCGStab[T ops.Scalar](a Operator[T], b, x *ops.Vector[T], opt Options) (*Result, error) {
	return biCGStabMethod[T]().solve(a, b, x, opt)
}

func biCGStabMethod[T ops.Scalar]() method[T] { return method[T]{name: "BiCGStab", state: biCGStab[T]} }

func biCGStab[T ops.Scalar](s *system[T]) cycle {
	n := s.x.Len()
	x, r, t, shadow, p, v := s.x, s.r, s.work, s.Temp(n), s.Temp(n), s.Temp(n)
	y, preconditionP := s.preconditioned(p)
	z, preconditionR := s.preconditioned(r)
	rho, alpha, beta, omega := s.Var(), s.Var(), s.Var(), s.Var()
	step := s.Var() // along y, which x takes together with the one along z

	start := func() {
		s.Combine(shadow, r.Plain())
		s.Combine(p, r.Plain())
		s.Let(rho, s.Dot(r, r))
		s.Let(step, zero)
	}
	iteration := func() {
		preconditionP()
		s.multiply(v, y)
		sigma := s.Dot(shadow, v)
		s.checkDivisor(sigma)
		s.Let(alpha, rho.Div(sigma))
		s.Let(step, alpha.Mul(s.unit))

		s.Combine(r, r.Plain(), v.By(alpha.Neg()))
		s.endIterationIfSmall()
		preconditionR()

		s.multiply(t, z)
		tr, tt := s.Dot(t, r), s.Dot(t, t)
		s.checkDivisor(tt)
		s.Let(omega, tr.Div(tt))
		// With the next rho known before r − omega·t is, one pass updates x, r and p.
		next := s.Dot(shadow, r).Add(s.Dot(shadow, t).Mul(omega.Neg()))
		s.Let(beta, next.Div(rho).Mul(alpha.Div(omega)))
		s.Let(rho, next)

		s.Combine(x, x.Plain(), y.By(step), z.By(omega.Mul(s.unit)))
		s.Combine(r, r.Plain(), t.By(omega.Neg()))
		s.Combine(p, r.Plain(), p.By(beta), v.By(beta.Mul(omega).Neg()))
		s.Let(step, zero)
		s.endIteration()
		s.checkDivisor(rho)
		s.checkDivisor(omega)
	}
	return s.cycleOf(start, iteration, step, y)
}
