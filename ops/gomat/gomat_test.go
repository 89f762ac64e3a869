package gomat_test

import (
	"fmt"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/gopherlab/gopherlab/internal/devtest"
	"github.com/gopherlab/gopherlab/ops"
	"github.com/gopherlab/gopherlab/ops/gomat"
)

func Example() {
	a := mat.NewDense(2, 2, []float64{1, 2, 3, 4})
	x := gomat.From[float64](a.ColView(1))
	ops.Scale(x, 10, x)
	fmt.Println(mat.Formatted(gomat.VecDense(x).T()))
	// Output: [20  40]
}

func TestCopiesBothWays(t *testing.T) {
	devtest.Each(t, func(t *testing.T, _ ops.Device) {
		a := mat.NewDense(2, 3, []float64{1, 2, 3, 4, 5, 6})
		x := gomat.From[float32](a.T())
		if !slices.Equal(x.Host(), []float32{1, 4, 2, 5, 3, 6}) || !mat.Equal(gomat.Dense(x, 3, 2), a.T()) {
			t.Errorf("the transpose gives %v", x)
		}
		c := mat.NewCDense(1, 2, []complex128{1i, 2 - 1i})
		if z := gomat.FromComplex[complex64](c.H()); !mat.CEqual(gomat.CDense(z, 2, 1), c.H()) {
			t.Errorf("the adjoint gives %v", z)
		}
		if part := gomat.From[complex64](a.Slice(0, 2, 1, 3)); !slices.Equal(part.Host(), []complex64{2, 3, 5, 6}) {
			t.Errorf("two columns give %v", part)
		}
		y := gomat.From[float64](a)
		if gomat.VecDense(y).SetVec(0, 9); y.At(0) != 1 {
			t.Error("the copy shares the vector's memory")
		}
		if !gomat.VecDense(gomat.From[float64](&mat.VecDense{})).IsEmpty() {
			t.Error("an empty vector does not stay empty")
		}
		devtest.Panics(t, func() { gomat.Dense(x, 4, 2) }, "gomat.Dense", "4×2", "length 6")
	})
}
