package solve

import (
	"errors"
	"fmt"

	"github.com/gopherlab/gopherlab/internal/kernels/spmv"
	"github.com/gopherlab/gopherlab/internal/newmat"
	"github.com/gopherlab/gopherlab/internal/scalar"
	"github.com/gopherlab/gopherlab/ops"
)

// Build builds a preconditioner once, for many solves with a or with matrices near it.
// kind is a [Kind] or a [Multigrid]. All but None and Jacobi need a *sparse.Matrix.
func Build[T ops.Scalar](kind Preconditioner, a Operator[T]) (*Built[T], error) {
	order("solve.Build", a)
	how, ok := kind.(recipe)
	if !ok {
		panic(fmt.Sprintf("solve.Build: a kind is needed, such as solve.AMG, and not %T", kind))
	}
	p, err := rebuild(how, a, func(entries *spmv.Matrix[T]) (*Built[T], error) {
		return fromEntries(how, entries, manySolves)
	})
	return p, wrap("solve.Build", err)
}

// A lifetime is how much use a preconditioner will get, and so how much preparation it repays.
type lifetime int

const (
	oneSolve   lifetime = iota
	fewSolves           // which repay a kernel that takes seconds to compile, once
	manySolves          // which repay a longer set-up too
)

// Refresh makes p the preconditioner of a new matrix of the same size, as in Newton's method.
// Multigrid keeps its coarse spaces, and the factors of a mesh keep their order if the pattern is the same,
// which is quicker than [Build]. No solve may be using p. After an error p is as it was.
func (p *Built[T]) Refresh(a Operator[T]) error {
	const op = "solve.Built.Refresh"
	p.mu.Lock()
	defer p.mu.Unlock()
	n, entries := order(op, a), entriesOf(a)
	switch {
	case p.recipe == nil:
		panic(op + ": the preconditioner has been freed, or is not from Build")
	case p.dev != nil && n != p.n:
		panic(fmt.Sprintf("%s: A has %d rows, but the preconditioner %d", op, n, p.n))
	case p.dev != nil && entries != nil && entries.Device() != p.dev:
		panic(fmt.Sprintf("%s: A is on %v, but the preconditioner on %v", op, entries.Device(), p.dev))
	}
	next, err := rebuild(p.recipe, a, p.again)
	if err != nil {
		return fmt.Errorf("%s: %w", op, err)
	}
	if p.free != nil {
		p.free()
	}
	p.inverse = next.inverse
	return nil
}

func build[T ops.Scalar](how recipe, a Operator[T]) (*Built[T], error) { return rebuild(how, a, nil) }

// rebuild is build with another way to do it for a matrix, if there is one.
func rebuild[T ops.Scalar](how recipe, a Operator[T], again func(*spmv.Matrix[T]) (*Built[T], error)) (p *Built[T],
	err error) {
	entries := entriesOf(a)
	if entries != nil {
		if err := checkFinite(entries); err != nil {
			return nil, err
		}
	}
	switch {
	case how == None:
		p = &Built[T]{}
	case how == Jacobi:
		p, err = jacobi(a)
	case entries == nil:
		err = errors.New("a *sparse.Matrix is needed, not just an operator; " +
			"form one, as with sparse.Axpby, or Build from one near the operator, or use Custom")
	case again != nil:
		p, err = again(entries)
	default:
		p, err = fromEntries(how, entries, oneSolve)
	}
	if err != nil {
		return nil, fmt.Errorf("%v: %w", how, err)
	}
	if entries != nil && how != None {
		p.dev, p.n = entries.Device(), entries.Rows
	}
	p.name, p.recipe = how.String(), how
	return p, nil
}

func fromEntries[T ops.Scalar](how recipe, a *spmv.Matrix[T], use lifetime) (*Built[T], error) {
	kind := how.kind()
	switch kind {
	case LU, Cholesky:
		return factorise(kind, a, nil)
	case Saddle:
		return saddle(newmat.Over(a.CSR))
	case ILU:
		return analyse(a, nil).incomplete(), nil
	}
	err := checkDiagonal(a)
	if err == nil && (kind == DIC || kind == IC) {
		err = checkSymmetric(a, "use DILU or ILU")
	}
	switch {
	case err != nil:
		return nil, err
	case kind == DIC || kind == DILU:
		return incomplete(a.CSR), nil
	case kind == IC && scalar.IsComplex[T]():
		return shiftedCholesky[complex128](a)
	case kind == IC:
		return shiftedCholesky[float64](a)
	case kind == SPAI:
		return approximateInverse(a), nil
	case kind == AMG:
		given, _ := how.(Multigrid)
		return multigrid(a, given, use)
	}
	return nil, errors.New("unknown preconditioner")
}
