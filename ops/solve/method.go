package solve

import (
	"fmt"
	"math"
	"time"

	"github.com/gopherlab/gopherlab/internal/device"
	"github.com/gopherlab/gopherlab/internal/kernels/fuse"
	"github.com/gopherlab/gopherlab/internal/operand"
	"github.com/gopherlab/gopherlab/ops"
	"github.com/gopherlab/gopherlab/ops/internal/need"
)

// A method states its steps on a system, and returns the cycle that runs them.
type method[T ops.Scalar] struct {
	name          string
	needsSymmetry bool
	flexible      bool // the preconditioner may vary
	direct        bool // the preconditioner is the inverse, which gives the method its name
	state         func(*system[T]) cycle
}

// A cycle starts from the system's residual, and improves x until it stops.
type cycle func() fuse.Stop

func (m method[T]) solve(a Operator[T], b, x *ops.Vector[T], opt Options) (*Result, error) {
	started := time.Now()
	n := m.checkOperands(a, b, x)
	invalid, usual := opt.validate(), opt.Tol == 0 && opt.RelTol == 0
	opt = withDefaults[T](opt, n)
	res := &Result{Method: m.name, Precond: opt.Precond.String(), Norm: opt.Norm, Tol: opt.Tol, Residual: math.NaN()}
	if invalid != nil {
		return res, res.conclude(invalid)
	}
	precond, err := m.prepare(a, b, opt.Precond)
	res.SetupTime = time.Since(started)
	if err != nil {
		return res, res.conclude(err)
	}
	if Preconditioner(precond) != opt.Precond {
		defer precond.Free()
	}
	if precond.note != "" {
		res.Notes = append(res.Notes, precond.note)
	}
	if m.direct {
		res.Precond = None.String()
	}
	s := newSystem(a, precond, b, x, opt)
	defer s.Free()
	if s.null, err = basisOf(opt.NullSpace, b); err == nil {
		defer s.null.Free()
		err = s.null.checkNull(a)
	}
	if err == nil {
		err = (&driver[T]{system: s, method: m, res: res, mayRound: usual}).run()
	}
	res.SolveTime = time.Since(started) - res.SetupTime
	return res, res.conclude(err)
}

// checkOperands panics on misuse, and returns the number of unknowns.
func (m method[T]) checkOperands(a Operator[T], b, x *ops.Vector[T]) int {
	op := "solve." + m.name
	n, dev := order(op, a), need.Vector(op, "b", b).Device()
	if entries := entriesOf(a); entries != nil {
		dev = entries.Device()
		operand.Check(op, "A", entries.Val, dev, entries.Val.Len())
	}
	need.Sized(op, "b", b, dev, n)
	if x == nil {
		panic(fmt.Sprintf("%s: x is nil; it is the guess and gets the answer, so pass ops.Zeros[%T](%d)", op, T(0), n))
	}
	need.Sized(op, "x", x, dev, n)
	if device.Overlap(x, b) {
		panic(op + ": b and x share memory")
	}
	return n
}

// prepare checks and converts a matrix, and returns the preconditioner.
func (m method[T]) prepare(a Operator[T], b *ops.Vector[T], choice Preconditioner) (p *Built[T], err error) {
	if entries := entriesOf(a); entries != nil {
		if err = checkFinite(entries); err == nil && m.needsSymmetry {
			err = checkSymmetric(entries, "use BiCGStab or GMRES")
		}
		if err != nil {
			return nil, err
		}
		entries.Storage()
	}
	switch choice := choice.(type) {
	case recipe:
		if p, err = build(choice, a); err != nil {
			return nil, err
		}
	case *Built[T]:
		if choice == nil {
			panic("solve." + m.name + ": the preconditioner is nil; Build returns nil beside its error")
		}
		p = choice
	default:
		panic(fmt.Sprintf("solve.%s: a preconditioner of type %T on vectors of %T", m.name, choice, T(0)))
	}
	p.check("solve."+m.name, "b", b)
	return p, nil
}
