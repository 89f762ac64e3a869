package fem

import (
	"fmt"
	"sync"

	"github.com/gopherlab/gopherlab/kernels"
	"github.com/gopherlab/gopherlab/kernels/tensor"
	"github.com/gopherlab/gopherlab/ops"
)

// An Operator is a symmetric bilinear form that is applied without a matrix, from a few numbers at
// each quadrature point. The solvers of package solve take it, and its diagonal for Jacobi.
type Operator[T ops.Real] struct {
	space   *space[T]
	terms   []term[T]
	numbers *restriction // leaves out the fixed dofs
	work    *scratch[T]
}

// A scratch holds element dofs for one application at a time.
type scratch[T ops.Real] struct {
	sync.Mutex
	in, out kernels.Array[T]
}

func newOperator[T ops.Real](s *space[T], terms ...term[T]) *Operator[T] {
	a := &Operator[T]{space: s, terms: terms, numbers: s.numbers, work: new(scratch[T])}
	if s.numbers != nil {
		a.work.in, a.work.out = kernels.Make[T](s.dev, s.elementDofs()), kernels.Make[T](s.dev, s.elementDofs())
	}
	return a
}

// Dims returns the numbers of rows and columns, both the dofs of the space.
func (a *Operator[T]) Dims() (r, c int) { return a.space.dofs, a.space.dofs }

// String describes the operator in one line.
func (a *Operator[T]) String() string {
	return fmt.Sprintf("%d×%[1]d matrix-free operator on %v", a.space.dofs, a.space.dev)
}

// Apply sets y = A x.
func (a *Operator[T]) Apply(y, x *ops.Vector[T]) {
	a.space.checkPair("fem.Operator.Apply", y, x, a.space.dofs, a.space.dofs)
	if a.numbers == nil {
		a.onElements(y.Array(), x.Array())
		return
	}
	a.work.Lock()
	defer a.work.Unlock()
	tensor.Pick(a.work.in, x.Array(), a.numbers.gather, kernels.Array[T]{}, -1)
	a.onElements(a.work.out, a.work.in)
	tensor.Pick(y.Array(), a.work.out, a.numbers.scatter, x.Array(), -1)
}

func (a *Operator[T]) onElements(y, x kernels.Array[T]) {
	for _, t := range a.terms {
		t.apply(y, x)
	}
}

// Diagonal returns the diagonal of the operator. Where an element is its own periodic neighbour,
// it leaves out what couples the two sides of that face.
func (a *Operator[T]) Diagonal() *ops.Vector[T] {
	s, d := a.space, a.space.Zeros()
	a.work.Lock()
	defer a.work.Unlock()
	local := a.work.out
	if a.numbers == nil {
		local = d.Array()
	}
	for _, t := range a.terms {
		t.diagonal(local)
	}
	if a.numbers != nil {
		var ones kernels.Array[T]
		if a.numbers != s.numbers {
			ones = ops.Fill(s.Zeros(), 1).Array()
			defer ones.Free()
		}
		tensor.Pick(d.Array(), local, a.numbers.scatter, ones, 1)
	}
	return d
}
