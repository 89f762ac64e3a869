package solve

import (
	"errors"
	"fmt"
	"slices"

	"github.com/gopherlab/gopherlab/internal/device"
	"github.com/gopherlab/gopherlab/internal/kernels/spalg"
	"github.com/gopherlab/gopherlab/internal/newmat"
	"github.com/gopherlab/gopherlab/internal/newvec"
	"github.com/gopherlab/gopherlab/internal/scalar"
	"github.com/gopherlab/gopherlab/ops"
	"github.com/gopherlab/gopherlab/ops/sparse"
)

// BlockDiagonal returns the preconditioner that applies each of some from [Build] to its own part
// of a vector. For a saddle point [A Bᴴ; B 0] take one for A and one for a matrix near B·A⁻¹·Bᴴ,
// such as the pressure's mass matrix in Stokes flow. It suits MINRES if they all suit CG.
func BlockDiagonal[T ops.Scalar](blocks ...*Built[T]) *Built[T] {
	m := joined("solve.BlockDiagonal", blocks)
	m.name, m.apply = "block diagonal", func(z, r *ops.Vector[T]) {
		first := 0
		for _, p := range blocks {
			p.Apply(z.Slice(first, first+p.n), r.Slice(first, first+p.n))
			first += p.n
		}
	}
	return newBuilt(m)
}

// BlockTriangular returns the inverse of [A Bᴴ; 0 −S], given preconditioners for A and S as for
// [BlockDiagonal] and the upper right block Bᴴ. With GMRES it takes about half as many iterations.
func BlockTriangular[T ops.Scalar](a *Built[T], upperRight Operator[T], s *Built[T]) *Built[T] {
	const op = "solve.BlockTriangular"
	m := joined(op, []*Built[T]{a, s})
	if rows, cols := upperRight.Dims(); rows != a.n || cols != s.n {
		panic(fmt.Sprintf("%s: the upper right block is %d×%d, but must be %d×%d", op, rows, cols, a.n, s.n))
	}
	rest := newvec.Make[T](a.dev, a.n)
	m.name, m.free, m.apply = "block triangular", rest.Free, func(z, r *ops.Vector[T]) {
		second := z.Slice(a.n, m.n)
		s.Apply(second, r.Slice(a.n, m.n))
		upperRight.Apply(rest, ops.Scale(second, -1, second))
		a.Apply(z.Slice(0, a.n), ops.Sub(rest, r.Slice(0, a.n), rest))
	}
	return newBuilt(m)
}

func joined[T ops.Scalar](op string, blocks []*Built[T]) (m inverse[T]) {
	for k, p := range blocks {
		switch {
		case p == nil || p.dev == nil:
			panic(fmt.Sprintf("%s: block %d has no size; Build it from a matrix", op, k))
		case m.dev != nil && p.dev != m.dev:
			panic(fmt.Sprintf("%s: block %d is on %v, but the first on %v", op, k, p.dev, m.dev))
		}
		m.dev, m.n, m.varies = p.dev, m.n+p.n, m.varies || p.varies
	}
	return m
}

// saddle builds Saddle. The constraints are the rows whose diagonal is zero or has the other sign than the trace.
func saddle[T ops.Scalar](whole *sparse.Matrix[T]) (*Built[T], error) {
	diagonal := whole.Diagonal()
	defer diagonal.Free()
	var free, constraints []int
	var weights []T
	trace := scalar.Widen(ops.Sum(diagonal))
	for i, d := range diagonal.Host() {
		if real(scalar.Widen(d)/trace) > 0 {
			free, weights = append(free, i), append(weights, 1/d)
		} else {
			constraints = append(constraints, i)
		}
	}
	if len(free) == 0 || len(constraints) == 0 {
		return nil, errors.New("the matrix is no saddle point: its diagonal needs both entries of one sign, and zeros or the other sign")
	}
	// S = B·diag(A)⁻¹·Bᴴ − C, for the blocks [A Bᴴ; B C].
	a, upper, lower, c := whole.Sub(free, free), whole.Sub(free, constraints), whole.Sub(constraints,
		free), whole.Sub(constraints, constraints)
	d := sparse.Diag(newvec.Place(whole.Device(), weights))
	scaled := sparse.Mul(d, upper)
	product := sparse.Mul(lower, scaled)
	s := sparse.Axpby(1, product, -1, c)
	defer device.FreeAll(upper, lower, c, d, scaled, product)

	ofA, err := build(AMG, a)
	if err != nil {
		return nil, err
	}
	ofS, err := build(AMG, s)
	if err != nil {
		return nil, fmt.Errorf("the Schur complement: %w", err)
	}
	identity := newmat.Over(spalg.Identity[T](whole.Device(), diagonal.Len()))
	defer identity.Free()
	both, in, out := BlockDiagonal(ofA, ofS), like(diagonal), like(diagonal)
	sort := identity.Sub(slices.Concat(free, constraints), nil)
	unsort := sort.Adjoint()
	return newBuilt(inverse[T]{
		apply: func(z, r *ops.Vector[T]) {
			sort.Apply(in, r)
			both.Apply(out, in)
			unsort.Apply(z, out)
		},
		free: func() { device.FreeAll(ofA, ofS, a, s, in, out, sort, unsort) },
	}), nil
}
