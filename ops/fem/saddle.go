package fem

import (
	"errors"
	"math"
	"slices"

	"github.com/gopherlab/gopherlab/kernels"
	"github.com/gopherlab/gopherlab/kernels/seq"
	"github.com/gopherlab/gopherlab/ops"
	"github.com/gopherlab/gopherlab/ops/quad"
	"github.com/gopherlab/gopherlab/ops/solve"
	"github.com/gopherlab/gopherlab/ops/sparse"
)

// A saddle is the system [M -Bᵀ; B 0], scaled on both sides so that M and the Schur complement
// S ≈ B diag(M)⁻¹ Bᵀ have unit diagonals.
type saddle[T ops.Real] struct {
	space  *RT[T]
	mass   *Operator[T]
	div    *Divergence[T]
	schur  *solve.Built[T]
	scales []T
}

// newSaddle takes the dofs on the walls out of mass and, for good, out of div.
func newSaddle[T ops.Real](s *RT[T], mass *Operator[T], div *Divergence[T], walls []int32, kind solve.Kind, floating bool) (*saddle[T], error) {
	if len(walls) > 0 {
		mass = mass.without(walls)
		div.numbers = mass.numbers
	}
	massDiagonal := mass.Diagonal().Host()
	row, col, values := s.schurComplement(div, massDiagonal)
	if floating { // tie one pressure down, or S would be singular
		values[0] += max(values[0], 1/massDiagonal[0])
	}
	a := &saddle[T]{space: s, mass: mass, div: div, scales: slices.Concat(massDiagonal, values[:div.rows])}
	for i, d := range a.scales {
		a.scales[i] = T(1 / math.Sqrt(float64(d)))
	}
	schur, err := sparse.FromTriplets(div.rows, div.rows, row, col, values)
	if err != nil {
		return nil, err
	}
	if schur.Device() != s.dev {
		schur = sparse.Adopt(schur.Arrays().To(s.dev))
	}
	a.schur, err = solve.Build(kind, schur)
	return a, err
}

// schurComplement returns the entries of a sparse S, the diagonal first. In B it replaces the slope
// at each open node by the difference of the two closed nodes beside it, which changes S by a factor
// that depends neither on the mesh nor much on the order, and leaves a finite-volume Laplacian.
func (s *RT[T]) schurComplement(div *Divergence[T], massDiagonal []T) (row, col []int, values []T) {
	m, n := s.mesh, s.order+1
	areas := m.cube(quad.GaussLegendre(n).Weights)[1:].products()
	size := div.rows + 2*s.dofs
	row, col, values = kernels.HostSlice[int](size)[:div.rows], kernels.HostSlice[int](size)[:div.rows], kernels.HostSlice[T](size)[:div.rows]
	first := make([]int32, s.dofs) // one more than the first pressure node beside each dof
	for p := range div.rows {
		pollEvery(p)
		row[p], col[p] = p, p
		e, node := p/(n*len(areas)), p%(n*len(areas))
		for c, below := 0, 1; c < m.dim; c, below = c+1, below*n {
			across := node%below + node/(below*n)*below
			lower := (e*m.dim+c)*len(areas)*(n+1) + node + node/(below*n)*below
			for _, number := range [2]int32{div.numbers.local[lower], div.numbers.local[lower+below]} {
				if number == 0 {
					continue
				}
				dof, _ := dofOf(number)
				conductance, q := T(areas[across]*areas[across])/massDiagonal[dof], int(first[dof])-1
				values[p], first[dof] = values[p]+conductance, int32(p+1)
				if q >= 0 {
					row, col, values = append(row, p, q), append(col, q, p), append(values, -conductance, -conductance)
				}
			}
		}
	}
	return row, col, values
}

// operators returns the system, and the inverse of [diag(M) -Bᵀ; 0 S] scaled like it.
func (a *saddle[T]) operators(m *seq.Machine[T]) (system, preconditioner func(y, x *ops.Vector[T])) {
	dev, nu, np := a.space.dev, a.space.dofs, a.div.rows
	su, sp := m.Bind(kernels.Place(dev, a.scales[:nu])), m.Bind(kernels.Place(dev, a.scales[nu:]))
	u, mu, force, p, q, unscale := m.Temp(nu), m.Temp(nu), m.Temp(nu), m.Temp(np), m.Temp(np), m.Temp(np)
	xu, xp, yu, yp := m.Bind(m.Array(u)), m.Bind(m.Array(p)), m.Bind(m.Array(u)), m.Bind(m.Array(p)) // bound anew for each run
	vector := func(v seq.Vec) *ops.Vector[T] { return ops.Adopt(m.Array(v)) }
	operator := func(steps func()) func(y, x *ops.Vector[T]) {
		program := m.Record(steps)
		return func(y, x *ops.Vector[T]) {
			m.Rebind(xu, x.Array().Slice(0, nu))
			m.Rebind(xp, x.Array().Slice(nu, nu+np))
			m.Rebind(yu, y.Array().Slice(0, nu))
			m.Rebind(yp, y.Array().Slice(nu, nu+np))
			program.Run()
		}
	}
	m.Record(func() { m.Invert(unscale, sp) }).Run()
	system = operator(func() {
		m.Combine(u, seq.Times(su, xu).Plain())
		m.Combine(p, seq.Times(sp, xp).Plain())
		m.Call(func() {
			a.mass.Apply(vector(mu), vector(u))
			a.div.ApplyT(vector(force), vector(p))
			a.div.Apply(vector(q), vector(u))
		})
		m.Combine(yu, seq.Times(su, mu).Plain(), seq.Times(su, force).By(seq.Const(-1)))
		m.Combine(yp, seq.Times(sp, q).Plain())
	})
	preconditioner = operator(func() {
		m.Combine(q, seq.Times(unscale, xp).Plain())
		m.Call(func() {
			a.schur.Apply(vector(p), vector(q))
			a.div.ApplyT(vector(force), vector(p))
		})
		m.Combine(yu, xu.Plain(), seq.Times(su, force).Plain())
		m.Combine(yp, seq.Times(unscale, p).Plain())
	})
	return system, preconditioner
}

// solve takes the right-hand side over, and returns the solution on the host.
func (a *saddle[T]) solve(rhs []T, opt solve.Options, contrast float64) ([]T, *solve.Result, error) {
	m := seq.New[T](a.space.dev)
	defer m.Free()
	defer a.schur.Free()
	scale := func(v []T) []T {
		for i, s := range a.scales {
			v[i] *= s
		}
		return v
	}
	system, preconditioner := a.operators(m)
	x := ops.Adopt(kernels.Zeros[T](a.space.dev, len(rhs)))
	opt.Precond = solve.Custom(preconditioner)
	// The flux through a permeable part that a tight one limits is smaller than its residual
	// suggests, by up to the contrast. So go below the usual tolerance until rounding stops that.
	usual := 0.0
	if opt.Tol == 0 && opt.RelTol == 0 {
		if usual = 1e-8; kernels.IsSingle[T]() {
			usual = 1e-4
		}
		opt.Tol = max(usual/contrast, 4*kernels.Epsilon[T]())
	}
	result, err := solve.GMRES(solve.Func(len(rhs), system), a.space.place(scale(rhs)), x, opt)
	if errors.Is(err, solve.ErrStalled) && result.Residual < usual {
		result.Converged, result.Reason, result.Tol, err = true, "converged", usual, nil
	}
	result.Precond = "block " + a.schur.String()
	return scale(x.Host()), result, err
}
