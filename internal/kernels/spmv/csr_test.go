package spmv

import (
	"math"
	"testing"

	"pgregory.net/rapid"

	"github.com/gopherlab/gopherlab/internal/kernels/buildcsr"
	"github.com/gopherlab/gopherlab/internal/property"
)

func sameBitsAsPlainRows[T float32 | float64](t *rapid.T) {
	number := rapid.Custom(func(t *rapid.T) T { return T(rapid.Float64Range(-9, 9).Draw(t, "number")) })
	x := append(rapid.SliceOfN(number, 40, 40).Draw(t, "x"), T(math.Inf(1)))
	a := rowwise[T]{buildcsr.CSR[T]{RowPtr: []int64{0}}}
	for _, length := range rapid.SliceOfN(rapid.IntRange(0, 26), 1, 40).Draw(t, "lengths") {
		a.Col = append(a.Col, rapid.SliceOfN(rapid.Int32Range(0, 40), length, length).Draw(t, "columns")...)
		a.Val = append(a.Val, rapid.SliceOfN(number, length, length).Draw(t, "values")...)
		a.RowPtr = append(a.RowPtr, int64(len(a.Col)))
	}
	lo := rapid.IntRange(0, len(a.RowPtr)-1).Draw(t, "lo")
	got, want := make([]T, len(a.RowPtr)-1-lo), make([]T, len(a.RowPtr)-1-lo)
	a.Product(got, lo, x)
	a.productPlain(want, lo, x)
	for i := range want {
		if got[i] != want[i] && (got[i] == got[i] || want[i] == want[i]) {
			t.Fatalf("row %d is %v, want %v", lo+i, got[i], want[i])
		}
	}
}

func TestVectorInstructionsChangeNoBit(t *testing.T) {
	property.Check(t, sameBitsAsPlainRows[float32])
	property.Check(t, sameBitsAsPlainRows[float64])
}
