package solve

import (
	"fmt"
	"sync"

	"github.com/gopherlab/gopherlab/internal/device"
	"github.com/gopherlab/gopherlab/internal/kernels/fuse"
	"github.com/gopherlab/gopherlab/internal/kernels/spmv"
	"github.com/gopherlab/gopherlab/ops"
	"github.com/gopherlab/gopherlab/ops/internal/need"
)

// A Preconditioner is a [Kind], a [Multigrid] or a [*Built].
type Preconditioner interface {
	fmt.Stringer
	isPreconditioner()
}

// A recipe is a preconditioner that is still to be built.
type recipe interface {
	Preconditioner
	kind() Kind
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
	// IC is incomplete Cholesky on the matrix's own pattern, for symmetric matrices.
	// It raises the diagonal as far as it must to stay definite.
	IC
	// ILU is incomplete LU with pivoting and some fill. It takes zeros on the diagonal.
	ILU
	// Saddle is for a matrix [A Bᴴ; B 0], in any order of rows, and MINRES or GMRES:
	// multigrid on A, and on B·diag(A)⁻¹·Bᴴ for the rest.
	Saddle
	// Cholesky is the exact factors of a symmetric definite matrix.
	Cholesky
	// LU is the exact factors of any matrix that has an inverse.
	LU
)

// String returns "none" or the name of the constant.
func (k Kind) String() string {
	return name(k, "none", "Jacobi", "DIC", "DILU", "SPAI", "AMG", "IC", "ILU", "Saddle", "Cholesky", "LU")
}

func (k Kind) kind() Kind { return k }

func (Kind) isPreconditioner() {}

// Built is a preconditioner M that is ready for any number of solves. It is
// safe for concurrent use, but applies itself to one vector at a time.
type Built[T ops.Scalar] struct {
	mu sync.Mutex
	inverse[T]
}

// An inverse is what a preconditioner consists of, and what a refresh replaces.
type inverse[T ops.Scalar] struct {
	name, note string
	dev        ops.Device // nil if it suits vectors on any device
	n          int        // 0 if it then suits any length

	apply func(z, r *ops.Vector[T]) // nil for none
	scale device.Array[T]           // M⁻¹ if that is diagonal, which solves fuse into their steps
	steps steps[T]                  // apply as steps for a solve's own loop, if it can be
	free  func()

	recipe recipe                                   // nil for the user's own
	again  func(*spmv.Matrix[T]) (*Built[T], error) // builds it for new values, if that is quicker than anew

	varies          bool    // it is the user's code, which may not be linear
	exact, singular bool    // it is the factors of a matrix; which has no inverse
	sign            float64 // of Cholesky factors
}

func newBuilt[T ops.Scalar](m inverse[T]) *Built[T] { return &Built[T]{inverse: m} }

// steps returns the function that states z = M⁻¹·r on a machine.
type steps[T ops.Scalar] func(m *fuse.Machine[T], z, r fuse.Vec) (state func())

func (*Built[T]) isPreconditioner() {}

// String returns the name of its kind, or "custom".
func (p *Built[T]) String() string {
	if p == nil {
		return "nil"
	}
	return p.name
}

// Apply sets z to M⁻¹·r. The two must not share memory.
func (p *Built[T]) Apply(z, r *ops.Vector[T]) {
	const op = "solve.Built.Apply"
	if p == nil {
		panic(op + ": the preconditioner is nil; Build returns nil beside its error")
	}
	need.Vector(op, "r", r)
	p.check(op, "r", r)
	need.Sized(op, "z", z, r.Device(), r.Len())
	if device.Overlap(z, r) {
		panic(op + ": z and r share memory")
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.apply == nil {
		device.Of(z).CopyFrom(device.Of(r))
		return
	}
	p.apply(z, r)
}

// isGeneral reports whether M⁻¹·r has to be worked out and stored, as for a diagonal it need not.
func (p *Built[T]) isGeneral() bool { return p.apply != nil && p.scale.Len() == 0 }

// check panics unless p can be applied to v.
func (p *Built[T]) check(op, name string, v *ops.Vector[T]) {
	if p.dev != nil {
		need.Sized(op+" with a prebuilt "+p.name, name, v, p.dev, p.n)
	} else if p.n > 0 {
		need.Sized(op+" with a "+p.name+" preconditioner", name, v, need.Vector(op, name, v).Device(), p.n)
	}
}

// Free releases the preconditioner's memory at once. It is optional.
func (p *Built[T]) Free() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.free != nil {
		p.free()
	}
	p.inverse = inverse[T]{name: p.name, apply: func(_,
		_ *ops.Vector[T]) {
		panic("solve: use of a freed preconditioner")
	}}
}

// Custom returns the preconditioner whose apply sets all of z to M⁻¹·r, and
// neither changes r nor keeps the two. For GMRES it may be anything, such as a rough
// solve. Otherwise it must be linear, and for CG and MINRES symmetric and definite.
func Custom[T ops.Scalar](apply func(z, r *ops.Vector[T])) *Built[T] {
	return newBuilt(inverse[T]{name: "custom", apply: apply, varies: true})
}
