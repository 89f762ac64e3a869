package fem

import (
	"fmt"

	"github.com/gopherlab/gopherlab/internal/device"
	"github.com/gopherlab/gopherlab/internal/kernels/spmv"
	"github.com/gopherlab/gopherlab/internal/newmat"
	"github.com/gopherlab/gopherlab/internal/newvec"
	"github.com/gopherlab/gopherlab/ops"
	"github.com/gopherlab/gopherlab/ops/fem/internal/space"
	"github.com/gopherlab/gopherlab/ops/sparse"
)

// A Divergence is a mixed operator B from a space of vectors to one of scalars, such as that of (div u, q).
type Divergence[T ops.Real] struct {
	rows              int
	trial             *space.Space
	forward, backward func(y, x *ops.Vector[T])
	form              func() *space.Form[T]
}

func newDivergence[T ops.Real](f *space.Form[T]) *Divergence[T] {
	return &Divergence[T]{f.Test.Dofs(), f.Trial, f.Apply, f.Transposed().Apply, func() *space.Form[T] { return f }}
}

// Dims returns the dofs of the scalar space and of the vector space.
func (b *Divergence[T]) Dims() (r, c int) { return b.rows, b.trial.Dofs() }

// Apply sets q = B u.
func (b *Divergence[T]) Apply(q, u *ops.Vector[T]) {
	checkPair("fem.Divergence.Apply", q, u, b.trial.Dev, b.rows, b.trial.Dofs())
	b.forward(q, u)
}

// ApplyT sets u = Bᵀ q.
func (b *Divergence[T]) ApplyT(u, q *ops.Vector[T]) {
	checkPair("fem.Divergence.ApplyT", u, q, b.trial.Dev, b.trial.Dofs(), b.rows)
	b.backward(u, q)
}

// Matrix assembles B into a new sparse matrix.
func (b *Divergence[T]) Matrix() *sparse.Matrix[T] { return b.form().Matrix() }

// String describes the operator in one line.
func (b *Divergence[T]) String() string {
	return fmt.Sprintf("%d×%d matrix-free divergence on %v", b.rows, b.trial.Dofs(), b.trial.Dev)
}

// Saddle returns the operator [A Bᵀ; B 0]. Its vectors hold the dofs of A's space and then those of the scalars;
// take them apart with Slice. Its Fix prescribes the first.
func Saddle[T ops.Real](A *Operator[T], B *Divergence[T]) *Operator[T] {
	if A.dofs != B.trial.Dofs() || A.space.Mesh != B.trial.Mesh || A.space.Dev != B.trial.Dev {
		panic(fmt.Sprintf("fem.Saddle: a %v and a %v are not on the same space", A, B))
	}
	if A.fixed != nil {
		panic("fem.Saddle: A has fixed dofs: fix the whole operator instead")
	}
	return &Operator[T]{space: A.space, dofs: A.dofs + B.rows, linear: saddle[T]{A, B}}
}

type saddle[T ops.Real] struct {
	a *Operator[T]
	b *Divergence[T]
}

func (s saddle[T]) Apply(y, x *ops.Vector[T]) {
	n := s.a.dofs
	force := zeros[T](y.Device(), n)
	defer force.Free()
	s.a.Apply(y.Slice(0, n), x.Slice(0, n))
	s.b.forward(y.Slice(n, y.Len()), x.Slice(0, n))
	s.b.backward(force, x.Slice(n, x.Len()))
	ops.Add(y.Slice(0, n), y.Slice(0, n), force)
}

func (s saddle[T]) Diagonal() *ops.Vector[T] {
	d := zeros[T](s.a.space.Dev, s.a.dofs+s.b.rows)
	ops.Copy(d.Slice(0, s.a.dofs), s.a.Diagonal())
	return d
}

func (s saddle[T]) Matrix() *sparse.Matrix[T] {
	n, b := s.a.dofs, s.b.Matrix()
	size, transposed := n+s.b.rows, b.Adjoint()
	return added(added(embedded(s.a.Matrix(), size, 0, 0), embedded(b, size, n, 0)), embedded(transposed, size, 0, n))
}

// embedded takes a over, and returns the square matrix of a size that has it from a row and column on.
func embedded[T ops.Real](a *sparse.Matrix[T], size, row, column int) *sparse.Matrix[T] {
	csr := spmv.Of(a).CSR
	own, columns := newvec.Over(csr.RowPtr), newvec.Over(csr.Col)
	starts, rows := newvec.Make[int64](a.Device(), size+1), csr.Rows
	ops.For(size+1, translated7(func(i int) { starts.Set(i, own.At(min(max(i-row, 0), rows))) }, &starts, &own, &row, &rows))
	ops.For(columns.Len(), translated8(func(k int) { columns.Set(k, columns.At(k)+int32(column)) }, &columns, &column))
	return newmat.Over(spmv.CSR[T]{Rows: size, Cols: size, RowPtr: device.Of(starts), Col: csr.Col, Val: csr.Val})
}
