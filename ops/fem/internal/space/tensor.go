package space

import (
	"slices"
	"sync"

	"github.com/gopherlab/gopherlab/internal/device"
	"github.com/gopherlab/gopherlab/internal/hostmem"
	"github.com/gopherlab/gopherlab/internal/kernels/buildcsr"
	"github.com/gopherlab/gopherlab/internal/kernels/spalg"
	"github.com/gopherlab/gopherlab/internal/kernels/tensor"
	"github.com/gopherlab/gopherlab/internal/newmat"
	"github.com/gopherlab/gopherlab/internal/newvec"
	"github.com/gopherlab/gopherlab/internal/observe"
	"github.com/gopherlab/gopherlab/ops"
	"github.com/gopherlab/gopherlab/ops/fem/internal/mesh"
	"github.com/gopherlab/gopherlab/ops/fem/internal/ref"
	"github.com/gopherlab/gopherlab/ops/quad"
	"github.com/gopherlab/gopherlab/ops/sparse"
)

// A restriction is the Numbers and Sharers of an RT space on its device.
type restriction struct{ gather, scatter device.Array[int32] }

// restricted returns that of the space, or nil for L2, whose dofs are those of the elements.
func (s *Space) restricted() *restriction {
	if s.Family == ref.L2 {
		return nil
	}
	return mesh.Once(&s.restriction, func() *restriction {
		return &restriction{device.Place(s.Dev, s.Numbers()), device.Place(s.Dev, s.Sharers)}
	})
}

// ElementDofs returns the length of a vector in which each element has its own dofs.
func (s *Space) ElementDofs() int { return s.Mesh.Elements() * s.Stride }

// Restrict sets local to the dofs of each element of an RT space.
func Restrict[T ops.Real](s *Space, local, x *ops.Vector[T]) {
	tensor.Pick(device.Of(local), device.Of(x), s.restricted().gather, device.Array[T]{}, -1)
}

// RestrictT is the transpose of [Restrict].
func RestrictT[T ops.Real](s *Space, y, local *ops.Vector[T]) {
	tensor.Pick(device.Of(y), device.Of(local), s.restricted().scatter, device.Array[T]{}, -1)
}

// A Tensor is a symmetric form on a space that is [Space.Factorised].
type Tensor[T ops.Real] struct {
	space   *Space
	terms   []tensorTerm[T]
	numbers *restriction // leaves out the fixed dofs
	work    *scratch[T]
}

// A scratch holds element dofs for one application at a time.
type scratch[T ops.Real] struct {
	sync.Mutex
	in, out device.Array[T]
}

func newTensor[T ops.Real](s *Space, terms ...tensorTerm[T]) *Tensor[T] {
	a := &Tensor[T]{space: s, terms: terms, numbers: s.restricted(), work: new(scratch[T])}
	if a.numbers != nil {
		a.work.in, a.work.out = device.Make[T](s.Dev, s.ElementDofs()), device.Make[T](s.Dev, s.ElementDofs())
	}
	return a
}

// Without returns the operator whose rows and columns for the dofs of a trace on the boundary are the identity's.
func (a *Tensor[T]) Without(t Trace) *Tensor[T] {
	fixed, dev := *a, a.space.Dev
	fixed.numbers = &restriction{a.numbers.gather.To(dev), a.numbers.scatter.To(dev)}
	slots := make([]int32, len(t.Nodes))
	for i, dof := range t.Nodes {
		slots[i] = 2 * dof // tensor.Put reads it without a sign
	}
	Put(fixed.numbers.gather, t.Local, make([]int32, len(slots)))
	Put(fixed.numbers.scatter, slots, make([]int32, len(slots)))
	return &fixed
}

// Apply sets y = A x.
func (a *Tensor[T]) Apply(y, x *ops.Vector[T]) {
	if a.numbers == nil {
		a.onElements(device.Of(y), device.Of(x))
		return
	}
	a.work.Lock()
	defer a.work.Unlock()
	tensor.Pick(a.work.in, device.Of(x), a.numbers.gather, device.Array[T]{}, -1)
	a.onElements(a.work.out, a.work.in)
	tensor.Pick(device.Of(y), a.work.out, a.numbers.scatter, device.Of(x), -1)
}

func (a *Tensor[T]) onElements(y, x device.Array[T]) {
	for _, t := range a.terms {
		t.apply(y, x)
	}
}

// Diagonal returns the diagonal. Where an element is its own periodic neighbour, it leaves out what couples
// the two sides of that face.
func (a *Tensor[T]) Diagonal() *ops.Vector[T] {
	s := a.space
	d := newvec.Zeros[T](s.Dev, s.Dofs())
	a.work.Lock()
	defer a.work.Unlock()
	local := a.work.out
	if a.numbers == nil {
		local = device.Of(d)
	}
	for _, t := range a.terms {
		t.diagonal(local)
	}
	if a.numbers != nil {
		var ones device.Array[T]
		if a.numbers != s.restricted() {
			ones = device.Of(ops.Fill(ops.Like(d), 1))
			defer ones.Free()
		}
		tensor.Pick(device.Of(d), local, a.numbers.scatter, ones, 1)
	}
	return d
}

// Matrix assembles the operator, from its products with the same unit vector on every element.
func (a *Tensor[T]) Matrix() *sparse.Matrix[T] {
	s, all := a.space, a.space.Numbers()
	numbers, units := all, hostmem.Make[T](len(all))
	if a.numbers != nil {
		numbers = a.numbers.gather.OnHost()
	}
	in, out := device.Make[T](s.Dev, len(all)), device.Make[T](s.Dev, len(all))
	defer in.Free()
	defer out.Free()
	var t buildcsr.Triplets[T]
	add := func(row, col int, value T) {
		t.Row, t.Col, t.Val = append(t.Row, int32(row)), append(t.Col, int32(col)), append(t.Val, value)
	}
	for j := range s.Stride {
		observe.Poll()
		clear(units)
		for element := range slices.Chunk(units, s.Stride) {
			element[j] = 1
		}
		in.Write(units)
		a.onElements(out, in)
		for local, value := range out.OnHost() {
			row, rowSign := Split(numbers[local])
			if col, colSign := Split(numbers[local-local%s.Stride+j]); row >= 0 && col >= 0 {
				add(row, col, T(rowSign*colSign)*value)
			} else if local%s.Stride == j {
				fixed, _ := Split(all[local])
				add(fixed, fixed, 1)
			}
		}
	}
	return newmat.Over(spalg.Assemble(observe.Poll, s.Dev, s.Dofs(), s.Dofs(), t))
}

// A TensorDivergence is the operator of (div u, q), from an RT space that is [Space.Factorised] to its L2.
type TensorDivergence[T ops.Real] struct {
	numbers           *restriction
	forward, backward *tensor.Kernel[T]
	work              *scratch[T]
}

// NewTensorDivergence returns that of a space.
func NewTensorDivergence[T ops.Real](s *Space) *TensorDivergence[T] {
	return (&Tensor[T]{space: s, numbers: s.restricted(),
		work: &scratch[T]{in: device.Make[T](s.Dev, s.ElementDofs())}}).Divergence()
}

// Divergence returns the operator that leaves out the same dofs as a, and shares its memory.
func (a *Tensor[T]) Divergence() *TensorDivergence[T] {
	// The rule on the open nodes is exact here, so B is the divergence there times the weights.
	dim, n := a.space.Mesh.Dim, a.space.Order+1
	basis := tensorBasis(n-1, n)
	basis.Open.Values = make([]float64, n*n)
	for i, w := range quad.GaussLegendre(n).Weights {
		basis.Open.Values[i*(n+1)] = w
	}
	return &TensorDivergence[T]{
		numbers: a.numbers, work: a.work,
		forward:  tensor.New[T](tensor.Spec{Dim: dim, Basis: basis, From: tensor.Divergence}),
		backward: tensor.New[T](tensor.Spec{Dim: dim, Basis: basis, To: tensor.Divergence}),
	}
}

// Apply sets q = B u.
func (b *TensorDivergence[T]) Apply(q, u *ops.Vector[T]) {
	b.work.Lock()
	defer b.work.Unlock()
	tensor.Pick(b.work.in, device.Of(u), b.numbers.gather, device.Array[T]{}, -1)
	b.OfLast(q)
}

// OfLast sets q = B u for the u that the operator whose memory b shares was last applied to.
func (b *TensorDivergence[T]) OfLast(q *ops.Vector[T]) {
	b.forward.Run(q, b.work.in, device.Array[T]{})
}

// ApplyT sets u = Bᵀ q.
func (b *TensorDivergence[T]) ApplyT(u, q *ops.Vector[T]) {
	b.work.Lock()
	defer b.work.Unlock()
	b.backward.Run(b.work.in, q, device.Array[T]{})
	tensor.Pick(device.Of(u), b.work.in, b.numbers.scatter, device.Array[T]{}, -1)
}
