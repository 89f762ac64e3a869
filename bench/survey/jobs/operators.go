package jobs

import (
	"github.com/gopherlab/gopherlab/ops"
	"github.com/gopherlab/gopherlab/ops/solve"
)

// ring is diffusion around a ring, through an operator of each number of axes.
func ring(n int) solve.Operator[float64] {
	return []solve.Operator[float64]{
		solve.Rows(n, func(x *ops.Vector[float64], i int) float64 { return 2.001*x.At(i) - x.At((i+1)%n) - x.At((i+n-1)%n) }),
		solve.Rows2(n, 1, func(x *ops.Grid2[float64], i, j int) float64 {
			return 2.001*x.At(i, j) - x.Wrap(i+1, j) - x.Wrap(i-1, j)
		}),
		solve.Rows3(n, 1, 1, func(x *ops.Grid3[float64], i, j, k int) float64 {
			return 2.001*x.At(i, j, k) - x.Wrap(i+1, j, k) - x.Wrap(i-1, j, k)
		}),
	}[n%3]
}

// descent is the method of steepest descent, with steps that are shortened to break its zigzag.
func descent(a solve.Operator[float64], b, x *ops.Vector[float64], opt solve.Options) (*solve.Result, error) {
	return solve.Iterate("descent", func(s *solve.Steps[float64]) (start, iteration func()) {
		z, precondition := s.Preconditioned(s.R)
		q, alpha, one := s.Temp(), s.Var(), s.Const(1)
		share := one.Add(s.Const(5).Sqrt()).Div(s.Const(2)).Sub(one) // the golden section
		return precondition, func() {
			s.Multiply(q, z)
			rho, curvature := s.Dot(s.R, z), s.Dot(z, q)
			s.CheckDivisor(curvature)
			s.Let(alpha, rho.Div(curvature).Real().Mul(share))
			s.Advance(z, alpha)
			s.Combine(s.R, s.R.Plain(), q.By(alpha.Neg()))
			s.EndIteration()
			precondition()
		}
	}, a, b, x, opt)
}
