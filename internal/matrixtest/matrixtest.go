// Package matrixtest makes and compares sparse matrices in tests of the compute primitives.
package matrixtest

import (
	"maps"
	"math/cmplx"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/gopherlab/gopherlab/internal/device"
	"github.com/gopherlab/gopherlab/internal/kernels/spmv"
	"github.com/gopherlab/gopherlab/internal/scalar"
)

// Rows is a matrix as the entries of each row by column.
type Rows []map[int]complex128

// Random returns a matrix in which row i has up to length(i) entries.
func Random(r *rand.Rand, rows, cols int, length func(i int) int) Rows {
	m := make(Rows, rows)
	for i := range m {
		m[i] = map[int]complex128{}
		for range length(i) {
			m[i][r.IntN(cols)] = complex(r.NormFloat64(), r.NormFloat64())
		}
	}
	return m
}

// Place rounds m to T and puts it on a device.
func Place[T scalar.Type](dev *device.Device, m Rows, cols int) spmv.CSR[T] {
	ptr, col, val := []int64{0}, []int32{}, []T{}
	for _, row := range m {
		for _, j := range slices.Sorted(maps.Keys(row)) {
			col, val = append(col, int32(j)), append(val, scalar.Narrow[T](row[j]))
		}
		ptr = append(ptr, int64(len(col)))
	}
	return spmv.CSR[T]{Rows: len(m), Cols: cols, RowPtr: device.Place(dev, ptr), Col: device.Place(dev, col), Val: device.Place(dev, val)}
}

// Fetch returns the entries of a, and fails unless its rows are strictly sorted and in range.
func Fetch[T scalar.Type](t testing.TB, a spmv.CSR[T]) Rows {
	t.Helper()
	m, ptr, col, val := make(Rows, a.Rows), a.RowPtr.OnHost(), a.Col.OnHost(), a.Val.OnHost()
	for i := range m {
		m[i] = map[int]complex128{}
		for k, last := ptr[i], int32(-1); k < ptr[i+1]; k, last = k+1, col[k] {
			if col[k] <= last || int(col[k]) >= a.Cols {
				t.Fatalf("row %d has the columns %v", i, col[ptr[i]:ptr[i+1]])
			}
			m[i][int(col[k])] = scalar.Widen(val[k])
		}
	}
	return m
}

// Same fails unless got and want store the same entries, within tol.
func Same(t testing.TB, got, want Rows, tol float64) {
	t.Helper()
	if len(got) != len(want) {
		t.Fatalf("got %d rows, want %d", len(got), len(want))
	}
	for i := range want {
		if !maps.EqualFunc(got[i], want[i], func(a, b complex128) bool { return cmplx.Abs(a-b) <= tol }) {
			t.Fatalf("row %d is %.4v, want %.4v", i, got[i], want[i])
		}
	}
}
