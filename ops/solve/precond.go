package solve

import (
	"errors"
	"fmt"
	"sync"

	"github.com/gopherlab/gopherlab/internal/operand"
	"github.com/gopherlab/gopherlab/kernels"
	"github.com/gopherlab/gopherlab/kernels/seq"
	"github.com/gopherlab/gopherlab/kernels/spmv"
	"github.com/gopherlab/gopherlab/ops"
)

// A Preconditioner is a [Kind] or a [*Built].
type Preconditioner interface {
	fmt.Stringer
	isPreconditioner()
}

// A Kind is a way to build a preconditioner from a matrix.
type Kind int

const (
	// None leaves the system as it is.
	None Kind = iota
	// Jacobi divides by the diagonal. OpenFOAM calls it diagonal.
	Jacobi
	// DIC is OpenFOAM's diagonal incomplete Cholesky, for symmetric matrices.
	DIC
	// DILU is OpenFOAM's diagonal incomplete LU, for any matrix.
	DILU
	// SPAI is a factorised sparse approximate inverse on the matrix's own
	// pattern. It is applied by two products.
	SPAI
	// AMG is one V-cycle of smoothed-aggregation multigrid. On diffusion and
	// pressure equations the iterations hardly grow with the mesh.
	AMG
)

// String returns "none" or the name of the constant.
func (k Kind) String() string { return name(k, "none", "Jacobi", "DIC", "DILU", "SPAI", "AMG") }

func (Kind) isPreconditioner() {}

// Built is a preconditioner M that is ready for any number of solves. It is
// safe for concurrent use, but applies itself to one vector at a time.
type Built[T ops.Scalar] struct {
	name string
	dev  ops.Device // nil if it suits vectors of any length on any device
	n    int

	scale  kernels.Array[T] // M⁻¹ if that is diagonal, which solves fuse into their steps
	varies bool             // it is the user's code, which may not be linear

	mu    sync.Mutex
	apply func(z, r *ops.Vector[T]) // nil for none
	steps steps[T]                  // apply as steps for a solve's own loop, if it can be
	free  func()
}

// steps returns the function that states z = M⁻¹·r on a machine.
type steps[T ops.Scalar] func(m *seq.Machine[T], z, r seq.Vec) (state func())

func (*Built[T]) isPreconditioner() {}

// String returns the name of its kind, or "custom".
func (p *Built[T]) String() string { return p.name }

// Apply sets z to M⁻¹·r. The two must not share memory.
func (p *Built[T]) Apply(z, r *ops.Vector[T]) {
	const op = "solve.Built.Apply"
	p.check(op, "r", r)
	operand.Check(op, "z", z.Array(), r.Device(), r.Len())
	if z.Array().Overlaps(r.Array()) {
		panic(op + ": z and r share memory")
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.apply == nil {
		z.Array().CopyFrom(r.Array())
		return
	}
	p.apply(z, r)
}

// isGeneral reports whether M⁻¹·r has to be worked out and stored, as for a diagonal it need not.
func (p *Built[T]) isGeneral() bool { return p.apply != nil && p.scale.Len() == 0 }

// check panics unless p can be applied to v.
func (p *Built[T]) check(op, name string, v *ops.Vector[T]) {
	if p.dev != nil {
		operand.Check(op+" with a prebuilt "+p.name, name, v.Array(), p.dev, p.n)
	}
}

// Free releases the preconditioner's memory at once. It is optional.
func (p *Built[T]) Free() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.free != nil {
		p.free()
	}
	p.free, p.steps, p.apply = nil, nil, func(_, _ *ops.Vector[T]) { panic("solve: use of a freed preconditioner") }
}

// Custom returns the preconditioner whose apply sets all of z to M⁻¹·r, and
// neither changes r nor keeps the two. For GMRES it may be anything, such as a rough
// solve. Otherwise it must be linear, and for CG and MINRES symmetric and definite.
func Custom[T ops.Scalar](apply func(z, r *ops.Vector[T])) *Built[T] {
	return &Built[T]{name: "custom", apply: apply, varies: true}
}

// Build builds a preconditioner once, for many solves with a or with matrices
// near it. Kinds other than None and Jacobi need a *sparse.Matrix.
func Build[T ops.Scalar](kind Kind, a Operator[T]) (*Built[T], error) {
	order("solve.Build", a)
	p, err := build(kind, a)
	if err != nil {
		return nil, fmt.Errorf("solve.Build: %w", err)
	}
	return p, nil
}

func build[T ops.Scalar](kind Kind, a Operator[T]) (p *Built[T], err error) {
	entries := entriesOf(a)
	if entries != nil {
		if err := checkFinite(entries); err != nil {
			return nil, err
		}
	}
	switch {
	case kind == None:
		p = &Built[T]{}
	case kind == Jacobi:
		p, err = jacobi(a)
	case entries == nil:
		err = errors.New("a *sparse.Matrix is needed, not just an operator; form one, as with sparse.Axpby, or Build from one near the operator, or use Custom")
	default:
		if p, err = fromEntries(kind, entries); err == nil {
			p.dev, p.n = entries.Device(), entries.Rows
		}
	}
	if err != nil {
		return nil, fmt.Errorf("%v: %w", kind, err)
	}
	p.name = kind.String()
	return p, nil
}

func fromEntries[T ops.Scalar](kind Kind, a *spmv.Matrix[T]) (*Built[T], error) {
	if err := checkDiagonal(a); err != nil {
		return nil, err
	}
	switch kind {
	case DIC:
		if err := checkSymmetric(a, "use DILU"); err != nil {
			return nil, err
		}
		return incomplete(a), nil
	case DILU:
		return incomplete(a), nil
	case SPAI:
		return approximateInverse(a), nil
	case AMG:
		return multigrid(a), nil
	}
	return nil, errors.New("unknown preconditioner")
}
