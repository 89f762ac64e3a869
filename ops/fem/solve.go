package fem

import (
	"cmp"
	"time"

	"github.com/gopherlab/gopherlab/internal/hostmem"
	"github.com/gopherlab/gopherlab/internal/newvec"
	"github.com/gopherlab/gopherlab/ops"
	"github.com/gopherlab/gopherlab/ops/fem/internal/mesh"
	"github.com/gopherlab/gopherlab/ops/fem/internal/ref"
	"github.com/gopherlab/gopherlab/ops/fem/internal/space"
	"github.com/gopherlab/gopherlab/ops/internal/need"
	"github.com/gopherlab/gopherlab/ops/solve"
	"github.com/gopherlab/gopherlab/ops/sparse"
)

const (
	// fewDofs is the size up to which it does not matter how a system is solved.
	fewDofs = 500
	// patience is the iterations after which multigrid is taken not to suit an operator.
	patience = 300
)

// Solve solves A x = b, where x is the guess and the answer. It is [solve.Solve] on the operator's matrix, but
// first tries what only the space knows: multigrid through the functions of order 1, with the rigid motions for
// vectors. For diffusion and elasticity that is several times faster.
func (a *Operator[T]) Solve(b, x *ops.Vector[T], opt solve.Options) (*solve.Result, error) {
	const op = "fem.Operator.Solve"
	need.Sized(op, "b", b, a.space.Dev, a.dofs)
	need.Sized(op, "x", x, a.space.Dev, a.dofs)
	started, matrix := time.Now(), a.Matrix()
	defer matrix.Free()
	if opt.Precond != nil || a.space.Family != ref.H1 || a.dofs <= fewDofs || !a.isForm() || !matrix.IsSymmetric() {
		return solve.Solve(matrix, b, x, opt)
	}
	guess, quick := x.Clone(), opt
	defer guess.Free()
	quick.MaxIter = cmp.Or(opt.MaxIter, patience)
	if result, err := a.withMultigrid(matrix, b, x, quick, started); err == nil {
		return result, nil
	}
	return solve.Solve(matrix, b, ops.Copy(x, guess), opt)
}

// isForm reports whether the operator is one form, perhaps with fixed dofs.
func (a *Operator[T]) isForm() bool {
	if a.fixed != nil {
		return a.fixed.whole.isForm()
	}
	_, ok := a.linear.(*space.Form[T])
	return ok
}

func (a *Operator[T]) withMultigrid(matrix *sparse.Matrix[T], b, x *ops.Vector[T], opt solve.Options,
	started time.Time) (*solve.Result, error) {
	below := solve.Multigrid{Block: a.space.Components}
	if below.Block > 1 {
		below.NearNull = solve.Span(rigidMotions[T](a.space.Linear())...)
	}
	if a.space.Order == 1 {
		opt.Precond = below
		return solve.CG(matrix, b, x, opt)
	}
	numbers := mesh.NewSets(a.dofs)
	cycle, err := space.NewMultigrid(a.space, matrix, a.onLinear(numbers), numbers, below)
	if err != nil {
		return nil, err
	}
	return cycle.CG(matrix, b, x, opt, started)
}

// onLinear returns the matrix of a form for the functions of order 1, and sets the numbers of its fixed dofs to -1.
func (a *Operator[T]) onLinear(numbers []int32) *sparse.Matrix[T] {
	if a.fixed == nil {
		return a.linear.(*space.Form[T]).Linear().Matrix()
	}
	for _, dof := range a.fixed.dofs {
		numbers[dof] = -1
	}
	return a.fixed.cut(a.fixed.whole.onLinear(numbers))
}

// rigidMotions returns the translations and rotations in a space of vectors.
func rigidMotions[T ops.Real](s *space.Space) (motions []*ops.Vector[T]) {
	origin, dim := s.Mesh.Corner(0, 0), s.Mesh.Dim
	arms := s.Project(func(p Vec) Vec { return p.Sub(origin) })
	add := func(motion func(arm Vec) Vec) {
		dofs := hostmem.Undefined[float64](len(arms))
		for i := 0; i < len(dofs); i += dim {
			mesh.Store(motion(mesh.Load(arms[i:], dim, 1)), dofs[i:], dim, 1)
		}
		motions = append(motions, newvec.Place(s.Dev, space.Convert[T](dofs, 0)))
	}
	for c, axis := range []Vec{{X: 1}, {Y: 1}, {Z: 1}} {
		if c < dim {
			add(func(Vec) Vec { return axis })
		}
		if c == 2 || dim == 3 {
			add(axis.Cross)
		}
	}
	return motions
}
