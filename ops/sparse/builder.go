package sparse

import (
	"fmt"
	"slices"

	"github.com/gopherlab/gopherlab/internal/kernels/buildcsr"
	"github.com/gopherlab/gopherlab/internal/kernels/spalg"
	"github.com/gopherlab/gopherlab/internal/observe"
	"github.com/gopherlab/gopherlab/ops"
)

// A Builder gathers the entries of a matrix one at a time, on the host, from one goroutine.
type Builder[T ops.Scalar] struct {
	rows, cols int
	full       []buildcsr.Triplets[T] // lists are begun anew rather than grown, which would copy them
	last       buildcsr.Triplets[T]
}

// NewBuilder returns the builder of a rows×cols matrix of zeros.
func NewBuilder[T ops.Scalar](rows, cols int) *Builder[T] {
	return newBuilder[T]("sparse.NewBuilder", rows, cols)
}

func newBuilder[T ops.Scalar](op string, rows, cols int) *Builder[T] {
	if err := buildcsr.CheckDims(int64(rows), int64(cols)); err != nil {
		panic(op + ": " + err.Error())
	}
	return &Builder[T]{rows: rows, cols: cols}
}

// Add adds v to the entry in row i and column j.
func (b *Builder[T]) Add(i, j int, v T) {
	if uint(i) >= uint(b.rows) || uint(j) >= uint(b.cols) {
		panic(fmt.Sprintf("sparse.Builder.Add: entry (%d, %d) of a %d×%d matrix", i, j, b.rows, b.cols))
	}
	if n := len(b.last.Val); n == cap(b.last.Val) {
		b.full, b.last = append(b.full, b.last), buildcsr.NewTriplets[T](min(64+2*n, 1<<20))
	}
	b.last.Add(i, j, v)
}

// Matrix returns the sum of what has been added so far, on the default device.
func (b *Builder[T]) Matrix() *Matrix[T] { return b.on(ops.Default()) }

func (b *Builder[T]) on(dev ops.Device) *Matrix[T] {
	return adopt(spalg.Assemble(observe.Poll, dev, b.rows, b.cols, append(slices.Clip(b.full), b.last)...))
}

// Diags returns the n×n matrix that has each diagonal at its offset: 0 is the main one, and 1 that
// to its right. A diagonal is one number, or all of its n − |offset| entries from the top left.
//
//	sparse.Diags(n, []int{-1, 0, 1}, []float64{-1}, []float64{2}, []float64{-1})
func Diags[T ops.Scalar](n int, offsets []int, diagonals ...[]T) *Matrix[T] {
	const op = "sparse.Diags"
	b := newBuilder[T](op, n, n)
	if len(offsets) != len(diagonals) {
		panic(fmt.Sprintf("%s: %d offsets, but %d diagonals", op, len(offsets), len(diagonals)))
	}
	for k, offset := range offsets {
		d, length := diagonals[k], max(n-max(offset, -offset), 0)
		if len(d) != 1 && len(d) != length {
			panic(fmt.Sprintf("%s: the diagonal at offset %d has %d entries, but 1 or %d are needed", op, offset,
				len(d), length))
		}
		for i := range length {
			b.Add(i+max(-offset, 0), i+max(offset, 0), d[min(i, len(d)-1)])
		}
	}
	return b.Matrix()
}
