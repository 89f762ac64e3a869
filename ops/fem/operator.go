package fem

import (
	"fmt"
	"slices"
	"sync"

	"github.com/gopherlab/gopherlab/kernels"
	"github.com/gopherlab/gopherlab/kernels/tensor"
	"github.com/gopherlab/gopherlab/ops"
	"github.com/gopherlab/gopherlab/ops/quad"
)

// An Operator is a symmetric bilinear form that is applied without a matrix, from a few numbers at
// each quadrature point. The solvers of package solve take it, and its diagonal for Jacobi.
type Operator[T ops.Real] struct {
	space   *space[T]
	terms   []term[T]
	numbers *restriction // leaves out the fixed dofs
	work    *scratch[T]
}

// A term maps the dofs of elements to themselves. All terms but an operator's first add to the result.
type term[T ops.Real] struct {
	kernel  *tensor.Kernel[T]
	weights kernels.Array[T]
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
		t.kernel.Run(y, x, t.weights)
	}
}

// Fix prescribes the normal component on the boundaries with these attributes, or on the whole
// boundary if none is given, to be that of x. It returns the system to solve in place of A x = b,
// whose rows and columns for those dofs are the identity's. A, b and x do not change.
func (a *Operator[T]) Fix(b, x *ops.Vector[T], attributes ...int) (*Operator[T], *ops.Vector[T]) {
	const op = "fem.Operator.Fix"
	s := a.space
	if s.numbers == nil {
		panic(op + ": an L2 space has no boundary dofs")
	}
	s.check(op, "b", b, s.dofs)
	s.check(op, "x", x, s.dofs)
	sides := s.mesh.exterior(op, attributes)
	dofs := s.dofsOn(sides)
	lifted := only(x.Array().OnHost(), dofs)
	image, rhs := s.Zeros(), b.Host()
	defer image.Free()
	a.Apply(image, s.place(lifted))
	for dof, v := range image.Array().OnHost() {
		rhs[dof] -= v
	}
	for _, dof := range dofs {
		rhs[dof] = lifted[dof]
	}
	return a.without(sides), s.place(rhs)
}

// only returns a copy of x that is zero but at these dofs.
func only[T ops.Real](x []T, dofs []int) []T {
	kept := kernels.HostSlice[T](len(x))
	for _, dof := range dofs {
		kept[dof] = x[dof]
	}
	return kept
}

func (a *Operator[T]) without(sides []int32) *Operator[T] {
	s, other := a.space, *a
	other.numbers = a.numbers.without(s.mesh, s.order, sides)
	return &other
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
		spec := t.kernel.Diagonal(slopes(lobatto(s.order+2), t.kernel.Basis.Points))
		tensor.New[T](spec).Run(local, kernels.Array[T]{}, t.weights)
	}
	if a.numbers != nil {
		var ones kernels.Array[T]
		if a.numbers != s.numbers {
			ones = kernels.Place(s.dev, slices.Repeat([]T{1}, s.dofs))
			defer ones.Free()
		}
		tensor.Pick(d.Array(), local, a.numbers.scatter, ones, 1)
	}
	return d
}

// A Divergence is the mixed operator B of (div u, q), from an RT space to its [RT.L2].
type Divergence[T ops.Real] struct {
	space             *space[T]
	rows              int
	numbers           *restriction
	forward, backward *tensor.Kernel[T]
	work              *scratch[T]
}

// Divergence returns the operator of (div u, q), which does not depend on the geometry.
func (s *RT[T]) Divergence() *Divergence[T] {
	// The rule on the open nodes is exact here, so B is the divergence there times the weights.
	n := s.order + 1
	basis := *quad.NewRT[T](s.mesh.dim, s.order, n).Basis()
	basis.Open.Values = make([]float64, n*n)
	for i, w := range quad.GaussLegendre(n).Weights {
		basis.Open.Values[i*(n+1)] = w
	}
	return &Divergence[T]{
		space: &s.space, rows: s.L2().dofs, numbers: s.numbers,
		forward:  tensor.New[T](tensor.Spec{Dim: s.mesh.dim, Basis: &basis, From: tensor.Divergence}),
		backward: tensor.New[T](tensor.Spec{Dim: s.mesh.dim, Basis: &basis, To: tensor.Divergence}),
		work:     &scratch[T]{in: kernels.Make[T](s.dev, s.elementDofs())},
	}
}

// Dims returns the dofs of the L2 space and of the RT space.
func (b *Divergence[T]) Dims() (r, c int) { return b.rows, b.space.dofs }

// Apply sets q = B u.
func (b *Divergence[T]) Apply(q, u *ops.Vector[T]) {
	b.space.checkPair("fem.Divergence.Apply", q, u, b.rows, b.space.dofs)
	b.work.Lock()
	defer b.work.Unlock()
	tensor.Pick(b.work.in, u.Array(), b.numbers.gather, kernels.Array[T]{}, -1)
	b.forward.Run(q.Array(), b.work.in, kernels.Array[T]{})
}

// ApplyT sets u = Bᵀ q.
func (b *Divergence[T]) ApplyT(u, q *ops.Vector[T]) {
	b.space.checkPair("fem.Divergence.ApplyT", u, q, b.space.dofs, b.rows)
	b.work.Lock()
	defer b.work.Unlock()
	b.backward.Run(b.work.in, q.Array(), kernels.Array[T]{})
	tensor.Pick(u.Array(), b.work.in, b.numbers.scatter, kernels.Array[T]{}, -1)
}

// String describes the operator in one line.
func (b *Divergence[T]) String() string {
	rows, cols := b.Dims()
	return fmt.Sprintf("%d×%d matrix-free divergence on %v", rows, cols, b.space.dev)
}
