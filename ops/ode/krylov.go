package ode

import (
	"math"

	"github.com/gopherlab/gopherlab/internal/scalar"
	"github.com/gopherlab/gopherlab/ops"
	"github.com/gopherlab/gopherlab/ops/internal/numbers"
	"github.com/gopherlab/gopherlab/ops/solve"
)

// krylov solves by GMRES with no matrix: the product of the Jacobian and a vector is a difference of two slopes.
type krylov[V any, T ops.Scalar] struct {
	*problem[V]
	vector   func(V) *ops.Vector[T] // these two share memory with their arguments
	state    func(*ops.Vector[T]) V
	x, moved *ops.Vector[T]
}

func newKrylov[V any, T ops.Scalar](
	p *problem[V], vector func(V) *ops.Vector[T], state func(*ops.Vector[T]) V,
) *krylov[V, T] {
	return &krylov[V, T]{p, vector, state, vector(p.temporary()), vector(p.temporary())}
}

func (*krylov[V, T]) forget() bool { return false }

func (k *krylov[V, T]) solve(b V, c, t float64, y, dy V) float64 {
	const mostIterations, enough = 200, 0.02 // tolerances left
	rhs := k.vector(b)
	residual, largest := k.Measure(b, y, y, k.absTol(), k.RelTol)
	length := ops.Norm2(rhs)
	if !numbers.Finite(residual) {
		return math.Inf(1)
	}
	if length == 0 {
		return 0
	}
	product := solve.Func(rhs.Len(), func(out, v *ops.Vector[T]) {
		size := ops.NormInf(v)
		if size == 0 {
			ops.Fill(out, 0)
			return
		}
		step := math.Sqrt(k.epsilon) * max(largest, k.absTol()/k.RelTol) / size
		ops.Axpy(k.moved, scalar.Narrow[T](complex(step, 0)), v, k.vector(y))
		k.call(k.state(out), t, k.state(k.moved))
		ops.Sub(out, out, k.vector(dy))
		ops.Axpy(out, scalar.Narrow[T](complex(-c/step, 0)), out, v)
	})
	// The differences are too noisy for a smaller Tol. Newton's method gains the rest.
	tol := min(max(enough/residual, 30*math.Sqrt(k.epsilon)), 0.1)
	ops.Fill(k.x, 0)
	if _, err := solve.GMRES(product, rhs, k.x, solve.Options{Tol: tol, MaxIter: mostIterations}); err != nil {
		return math.Inf(1) // a shorter step is better conditioned
	}
	ops.Copy(rhs, k.x)
	return tol * residual
}
