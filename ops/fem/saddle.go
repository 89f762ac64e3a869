package fem

import (
	"errors"
	"math"

	"github.com/gopherlab/gopherlab/kernels"
	"github.com/gopherlab/gopherlab/kernels/seq"
	"github.com/gopherlab/gopherlab/ops"
	"github.com/gopherlab/gopherlab/ops/solve"
	"github.com/gopherlab/gopherlab/ops/sparse"
)

// A saddle is the system [M -Bᵀ; B 0]. Its preconditioner is the same with D = diag(M) in place of M,
// solved by block elimination, with an approximate inverse of the Schur complement S = B D⁻¹ Bᵀ.
// Residuals are scaled so that M and S have unit diagonals.
type saddle[T ops.Real] struct {
	*seq.Machine[T]
	mass   *Operator[T]
	div    *Divergence[T]
	matrix *sparse.Matrix[T] // S
	schur  *solve.Built[T]
	scales kernels.Array[T]
}

// newSaddle takes mass over, and takes the dofs on the walls out of it. anchors are as for schurComplement.
func newSaddle[T ops.Real](s *RT[T], mass *Operator[T], walls trace, kind solve.Kind, anchors []int) (*saddle[T], error) {
	if len(walls.sides) > 0 {
		mass.numbers = mass.numbers.without(walls)
	}
	a := &saddle[T]{mass: mass, div: s.divergence(mass.numbers, mass.work)}
	diagonals, own := kernels.UndefinedSlice[T](s.dofs+a.div.rows), mass.Diagonal()
	own.Array().Read(diagonals[:s.dofs])
	own.Free()
	for _, dof := range walls.dofs {
		diagonals[dof] = T(math.Inf(1))
	}
	a.matrix = s.schurComplement(diagonals[s.dofs:], diagonals[:s.dofs], anchors)
	kernels.For(len(diagonals), 1<<15, func(lo, hi int) {
		for i, d := range diagonals[lo:hi] {
			diagonals[lo+i] = T(1 / math.Sqrt(float64(d)))
		}
	})
	var err error
	if a.schur, err = solve.Build(kind, a.matrix); err != nil {
		return nil, err
	}
	a.Machine, a.scales = seq.New[T](s.dev), kernels.Place(s.dev, diagonals)
	return a, nil
}

func (a *saddle[T]) free() {
	a.Free()
	a.schur.Free()
	a.matrix.Free()
	a.scales.Free()
}

// operators returns the preconditioner, which takes a scaled residual x to the velocity u and the
// pressure p, and the system after it. Together they need one product with Bᵀ less than apart.
func (a *saddle[T]) operators() (precondition func(x *ops.Vector[T]) (u, p *ops.Vector[T]), both func(y, x *ops.Vector[T])) {
	np, nu := a.div.Dims()
	su, sp := a.Bind(a.scales.Slice(0, nu)), a.Bind(a.scales.Slice(nu, nu+np))
	u, force, mu, p, q, unscale := a.Temp(nu), a.Temp(nu), a.Temp(nu), a.Temp(np), a.Temp(np), a.Temp(np)
	xu, xp, yu, yp := a.Bind(a.Array(u)), a.Bind(a.Array(p)), a.Bind(a.Array(u)), a.Bind(a.Array(p)) // bound anew for each run
	bind := func(velocity, pressure seq.Vec, v *ops.Vector[T]) {
		a.Rebind(velocity, v.Array().Slice(0, nu))
		a.Rebind(pressure, v.Array().Slice(nu, nu+np))
	}
	vector, minus := func(v seq.Vec) *ops.Vector[T] { return ops.Adopt(a.Array(v)) }, seq.Const(-1)
	a.Record(func() { a.Invert(unscale, sp) }).Run()
	eliminate := a.Record(func() {
		a.Combine(u, seq.Times(su, xu).Plain())
		a.Call(func() { a.div.Apply(vector(p), vector(u)) })
		a.Combine(q, seq.Times(unscale, xp).Plain(), p.By(minus))
		a.Call(func() {
			a.schur.Apply(vector(p), vector(q))
			a.div.ApplyT(vector(force), vector(p))
		})
		a.Combine(force, seq.Times(su, force).Plain())
		a.Combine(u, u.Plain(), seq.Times(su, force).Plain())
	})
	multiply := a.Record(func() {
		a.Call(func() {
			a.mass.Apply(vector(mu), vector(u))
			a.div.forward.Run(a.Array(q), a.mass.work.in, kernels.Array[T]{}) // where Apply has left u
		})
		a.Combine(yu, seq.Times(su, mu).Plain(), force.By(minus))
		a.Combine(yp, seq.Times(sp, q).Plain())
	})
	precondition = func(x *ops.Vector[T]) (_, _ *ops.Vector[T]) {
		bind(xu, xp, x)
		eliminate.Run()
		return vector(u), vector(p)
	}
	return precondition, func(y, x *ops.Vector[T]) {
		precondition(x)
		bind(yu, yp, y)
		multiply.Run()
	}
}

// solve overwrites rhs, and returns vectors that last until the saddle is freed.
func (a *saddle[T]) solve(rhs *ops.Vector[T], opt solve.Options, contrast float64) (u, p *ops.Vector[T], result *solve.Result, err error) {
	precondition, both := a.operators()
	x := ops.Adopt(kernels.Zeros[T](rhs.Device(), rhs.Len()))
	defer x.Free()
	opt.Precond = nil
	// The residuals of the cells add up along the mesh, and the flux through a permeable part that a
	// tight one limits is smaller than its residual suggests, by up to the contrast. So go below the
	// usual tolerance by both factors, until rounding stops that.
	usual := 0.0
	if opt.Tol == 0 && opt.RelTol == 0 {
		if usual = 1e-8; kernels.IsSingle[T]() {
			usual = 1e-4
		}
		across := math.Pow(float64(a.div.rows), 1/float64(a.mass.space.mesh.dim))
		opt.Tol = max(usual/(across*contrast), 4*kernels.Epsilon[T]())
	}
	result, err = solve.GMRES(solve.Func(rhs.Len(), both), ops.Mul(rhs, rhs, ops.Adopt(a.scales)), x, opt)
	if errors.Is(err, solve.ErrStalled) && result.Residual < usual {
		result.Converged, result.Reason, result.Tol, err = true, "converged", usual, nil
	}
	result.Precond = "block " + a.schur.String()
	u, p = precondition(x)
	return u, p, result, err
}
