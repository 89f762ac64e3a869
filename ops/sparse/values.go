package sparse

import (
	"github.com/gopherlab/gopherlab/internal/device"
	"github.com/gopherlab/gopherlab/internal/newvec"
	"github.com/gopherlab/gopherlab/ops"
	"github.com/gopherlab/gopherlab/ops/internal/need"
)

// Map returns a new matrix with the pattern of a, whose stored entry v in row i and column j has
// become f(i, j, v). f is a kernel, as for [ops.For], so it runs on a's device and may read vectors there.
func (a *Matrix[T]) Map(f func(i, j int, v T) T) *Matrix[T] {
	m := a.use("sparse.Map").To(a.Device())
	ptr, col, val := newvec.Over(m.RowPtr), newvec.Over(m.Col), newvec.Over(m.Val)
	ops.For(m.Rows, translated5(func(i int) {
		for k := int(ptr.At(i)); k < int(ptr.At(i+1)); k++ {
			val.Set(k, f(i, int(col.At(k)), val.At(k)))
		}
	}, &ptr, &val, &f, &col))
	return adopt(m)
}

// WithValues returns a new matrix with the pattern of a, and a copy of the values in the order of [Matrix.CSR].
func (a *Matrix[T]) WithValues(values *ops.Vector[T]) *Matrix[T] {
	const op = "sparse.WithValues"
	m := a.use(op).CSR
	need.Sized(op, "values", values, a.Device(), a.NNZ())
	m.Val = device.Of(values)
	return adopt(m.To(a.Device()))
}
