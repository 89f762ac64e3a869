package darcy

import (
	"math"

	"github.com/gopherlab/gopherlab/internal/device"
	"github.com/gopherlab/gopherlab/internal/hostmem"
	"github.com/gopherlab/gopherlab/internal/kernels/fuse"
	"github.com/gopherlab/gopherlab/internal/newvec"
	"github.com/gopherlab/gopherlab/internal/parallel"
	"github.com/gopherlab/gopherlab/ops"
	"github.com/gopherlab/gopherlab/ops/fem/internal/space"
	"github.com/gopherlab/gopherlab/ops/solve"
	"github.com/gopherlab/gopherlab/ops/sparse"
)

// A saddle is the system [M -Bᵀ; B 0]. Its preconditioner is the same with D = diag(M) in place of M,
// solved by block elimination, with an approximate inverse of the Schur complement S = B D⁻¹ Bᵀ.
// Residuals are scaled so that M and S have unit diagonals.
type saddle[T ops.Real] struct {
	*fuse.Machine[T]
	mass   *space.Tensor[T]
	div    *space.TensorDivergence[T]
	matrix *sparse.Matrix[T] // S
	schur  *solve.Built[T]
	scales device.Array[T]
	nu, np int // the dofs of the velocity and of the pressure
}

func solveSaddle[T ops.Real](V *space.Space, k *permeability, b *loads[T], opt solve.Options) (*Solution, error) {
	mass := massOf[T](V, k)
	if k.err != nil {
		return nil, k.err
	}
	rhs, lifted := b.lift(V, mass)
	defer rhs.Free()
	a, err := newSaddle(V, mass, b, opt.Precond.(solve.Kind))
	if err != nil {
		return nil, err
	}
	defer a.free()
	precondition, both := a.operators()
	x := ops.Like(rhs)
	defer x.Free()
	opt.Precond = nil
	result, err := space.Tightly[T](opt, tightening(V, k), func(opt solve.Options) (*solve.Result, error) {
		return solve.GMRES(solve.Func(rhs.Len(), both), ops.Mul(rhs, rhs, newvec.Over(a.scales)), x, opt)
	})
	result.Precond = "block " + a.schur.String()
	u, p := precondition(x)
	if lifted != nil {
		ops.Add(u, u, lifted)
	}
	return &Solution{Velocity: space.Convert(device.Of(u).OnHost(), 0.0), Pressure: space.Convert(device.Of(p).OnHost(), 0.0),
		Result: result}, err
}

// massOf returns the operator of (u/k, v), and leaves k's extremes or its fault in k.
func massOf[T ops.Real](V *space.Space, k *permeability) *space.Tensor[T] {
	if k.Permeability != nil && len(k.Permeabilities) == 0 {
		if inverse, isKernel := space.Reciprocal(k.Permeability); isKernel {
			bounds := inverse.Watch()
			if mass := space.TensorMass[T](V, inverse); bounds.Least > 0 && bounds.Most <= math.MaxFloat64 {
				k.least, k.most = 1/bounds.Most, 1/bounds.Least
				return mass
			} // or else the host finds where k is wrong
		}
	}
	return space.TensorMass[T](V, space.Given{Formula: k.resistance()})
}

// lift returns the velocity that has the given flux through the walls and is zero elsewhere, or nil, and the
// right-hand side for what remains.
func (b *loads[T]) lift(V *space.Space, mass *space.Tensor[T]) (rhs, lifted *ops.Vector[T]) {
	n := V.Dofs()
	rhs = newvec.Zeros[T](V.Dev, n+b.sources.Len())
	space.Put(rhs, b.open.Nodes, space.Convert[T](b.forces, 0))
	ops.Copy(rhs.Slice(n, rhs.Len()), b.sources)
	if b.fluxes != nil {
		lifted = newvec.Zeros[T](V.Dev, n)
		space.Put(lifted, b.walls.Nodes, space.Convert[T](b.fluxes, 0))
		image := ops.Like(rhs)
		defer image.Free()
		mass.Apply(image.Slice(0, n), lifted)
		mass.Divergence().OfLast(image.Slice(n, rhs.Len()))
		ops.Sub(rhs, rhs, image)
		space.Put(rhs, b.walls.Nodes, make([]T, len(b.walls.Nodes)))
	}
	return rhs, lifted
}

// newSaddle takes the dofs on the walls out of mass.
func newSaddle[T ops.Real](V *space.Space, mass *space.Tensor[T], b *loads[T], kind solve.Kind) (*saddle[T], error) {
	if len(b.walls.Sides) > 0 {
		mass = mass.Without(b.walls)
	}
	a := &saddle[T]{mass: mass, div: mass.Divergence(), nu: V.Dofs(), np: b.sources.Len()}
	diagonals, own := hostmem.Undefined[T](a.nu+a.np), mass.Diagonal()
	device.Of(own).Read(diagonals[:a.nu])
	own.Free()
	for _, dof := range b.walls.Nodes {
		diagonals[dof] = T(math.Inf(1))
	}
	a.matrix = schurComplement(V, diagonals[a.nu:], diagonals[:a.nu], b.pockets)
	parallel.For(len(diagonals), 1<<15, func(lo, hi int) {
		for i, d := range diagonals[lo:hi] {
			diagonals[lo+i] = T(1 / math.Sqrt(float64(d)))
		}
	})
	var err error
	if a.schur, err = solve.Build(kind, a.matrix); err != nil {
		return nil, err
	}
	a.Machine, a.scales = fuse.New[T](V.Dev), device.Place(V.Dev, diagonals)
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
func (a *saddle[T]) operators() (precondition func(x *ops.Vector[T]) (u, p *ops.Vector[T]),
	both func(y, x *ops.Vector[T])) {
	np, nu := a.np, a.nu
	su, sp := a.Bind(a.scales.Slice(0, nu)), a.Bind(a.scales.Slice(nu, nu+np))
	u, force, mu, p, q, unscale := a.Temp(nu), a.Temp(nu), a.Temp(nu), a.Temp(np), a.Temp(np), a.Temp(np)
	xu, xp, yu, yp := a.Bind(a.Array(u)), a.Bind(a.Array(p)), a.Bind(a.Array(u)), a.Bind(a.Array(p)) // bound anew for each run
	bind := func(velocity, pressure fuse.Vec, v *ops.Vector[T]) {
		a.Rebind(velocity, v.Slice(0, nu))
		a.Rebind(pressure, v.Slice(nu, nu+np))
	}
	vector, minus := func(v fuse.Vec) *ops.Vector[T] { return newvec.Over(a.Array(v)) }, fuse.Const(-1)
	a.Record(func() { a.Invert(unscale, sp) }).Run()
	eliminate := a.Record(func() {
		a.Combine(u, fuse.Times(su, xu).Plain())
		a.Call(func() { a.div.Apply(vector(p), vector(u)) })
		a.Combine(q, fuse.Times(unscale, xp).Plain(), p.By(minus))
		a.Call(func() {
			a.schur.Apply(vector(p), vector(q))
			a.div.ApplyT(vector(force), vector(p))
		})
		a.Combine(force, fuse.Times(su, force).Plain())
		a.Combine(u, u.Plain(), fuse.Times(su, force).Plain())
	})
	multiply := a.Record(func() {
		a.Call(func() {
			a.mass.Apply(vector(mu), vector(u))
			a.div.OfLast(vector(q))
		})
		a.Combine(yu, fuse.Times(su, mu).Plain(), force.By(minus))
		a.Combine(yp, fuse.Times(sp, q).Plain())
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
