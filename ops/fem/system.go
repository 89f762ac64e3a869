package fem

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/gopherlab/gopherlab/ops"
	"github.com/gopherlab/gopherlab/ops/fem/internal/mesh"
	"github.com/gopherlab/gopherlab/ops/fem/internal/space"
	"github.com/gopherlab/gopherlab/ops/solve"
	"github.com/gopherlab/gopherlab/ops/sparse"
)

// A system is the equations for u less a datum, so that a large ambient value does not use up the tolerance.
type system[T ops.Real] struct {
	form     *space.Form[T]
	load, x  *ops.Vector[T] // x has the given values
	datum    float64
	held     []int   // the dofs that are given
	anchored []int32 // the sides that hold the level of u
}

func (s *H1[T]) newSystem(form *space.Form[T], parts []boundaryPart) *system[T] {
	V, sys, x := s.core.Space, &system[T]{form: form, load: s.Zeros()}, make([]float64, s.Dofs())
	for _, part := range parts {
		if len(part.sides) == 0 {
			continue
		}
		if part.flux != nil {
			space.AddLoad(V, sys.load, space.On(part.sides), space.Scalar(part.flux))
			continue
		}
		t := V.Trace(part.sides)
		values := V.AtTrace(t, mesh.Scalars(part.value))
		if sys.anchored == nil {
			sys.datum = values[0]
		}
		sys.anchored = append(sys.anchored, part.sides...)
		if part.transfer != nil {
			inflow := func(p Vec) float64 { return part.transfer(p) * (part.value(p) - sys.datum) }
			space.AddLoad(V, sys.load, space.On(part.sides), space.Given{Formula: mesh.Scalars(inflow)})
			loss := space.Product[T](V, V, space.On(part.sides), space.Scalars, space.Scalar(part.transfer))
			sys.form = sys.form.Plus(loss)
			continue
		}
		for i, node := range t.Nodes {
			x[node], sys.held = values[i]-sys.datum, append(sys.held, int(node))
		}
	}
	sys.x = s.place(x)
	return sys
}

// solve completes x. The default tolerance is tightened by a factor.
func (sys *system[T]) solve(V *space.Space, opt solve.Options, factor float64) (*solve.Result, error) {
	free, lifted := newInterior[T](V, sys.held), ops.Like(sys.x)
	defer lifted.Free()
	if free.Dofs() == 0 {
		if size := ops.Norm1(sys.x) + sys.datum; size*0 != 0 {
			return &solve.Result{Method: "CG", Reason: solve.ErrNotFinite.Error()},
				fmt.Errorf("%w on the boundary", solve.ErrNotFinite)
		}
		return &solve.Result{Method: "CG", Precond: "none", Converged: true, Reason: "converged"}, nil
	}
	whole := sys.form.Matrix()
	space.Multiply(lifted, whole, sys.x)
	a, b := selected(whole, free.numbers, free.Dofs()), free.Restrict(ops.Sub(lifted, sys.load, lifted))
	defer a.Free()
	y := ops.Like(b)
	cg := func(opt solve.Options) (*solve.Result, error) {
		if started := time.Now(); opt.Precond == nil && V.Order > 1 && free.Dofs() > fewDofs {
			vertices := free.numbers[:V.Linear().Dofs()]
			linear := selected(sys.form.Linear().Matrix(), vertices, int(slices.Max(vertices))+1)
			if cycle, err := space.NewMultigrid(V, a, linear, free.numbers, solve.Multigrid{Block: 1}); err == nil {
				return cycle.CG(a, b, y, opt, started)
			}
		}
		opt.Precond = cmp.Or[solve.Preconditioner](opt.Precond, solve.AMG)
		return solve.CG(a, b, y, opt)
	}
	first, mayFactor := opt, V.Mesh.Dim == 2 && opt.Precond == nil && opt.MaxIter == 0
	if mayFactor {
		first.MaxIter = iterationsPerFactoring(V.Dev)
	}
	result, err := space.Tightly[T](first, factor, cg)
	if stalled := errors.Is(err, solve.ErrStalled); mayFactor && (stalled || errors.Is(err, solve.ErrMaxIter)) {
		result, err = withFactors(a, b, y, opt, result)
	} else if stalled && opt.Tol == 0 && opt.RelTol == 0 {
		result, err = cg(opt) // the default tolerance gives way to the rounding of y
	}
	ops.Add(sys.x, sys.x, free.Extend(y))
	return result, err
}

// iterationsPerFactoring returns about how many iterations take as long as the factors of a 2D problem. Stretched
// elements, and jumps of k inside elements, can need thousands.
func iterationsPerFactoring(dev ops.Device) int {
	if dev.IsGPU() {
		return 3000
	}
	return 100
}

// withFactors takes over from iterations that have not converged, and leaves the choice to Solve if factors do not fit.
func withFactors[T ops.Real](a *sparse.Matrix[T], b, y *ops.Vector[T], opt solve.Options,
	tried *solve.Result) (*solve.Result, error) {
	started := time.Now()
	if factors, err := solve.Build(solve.Cholesky, a); err == nil {
		defer factors.Free()
		opt.Precond = factors
	}
	result, err := solve.Solve(a, b, ops.Fill(y, 0), opt)
	result.SetupTime = time.Since(started) - result.SolveTime + tried.SetupTime + tried.SolveTime
	result.Notes = append(result.Notes,
		fmt.Sprintf("also tried CG + %s for %d iterations", tried.Precond, tried.Iterations))
	return result, err
}
