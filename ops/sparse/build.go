package sparse

import (
	"errors"
	"fmt"
	"slices"

	"github.com/gopherlab/gopherlab/kernels"
	"github.com/gopherlab/gopherlab/kernels/spmv"
	"github.com/gopherlab/gopherlab/ops"
	"github.com/gopherlab/gopherlab/ops/observe"
	"github.com/gopherlab/gopherlab/ops/sparse/internal/assemble"
)

// FromTriplets returns the rows×cols matrix with val[k] in row row[k] and column
// col[k], on the default device. Indices count from 0. Entries may come in any
// order, and duplicates are added in the order given.
func FromTriplets[T ops.Scalar](rows, cols int, row, col []int, val []T) (*Matrix[T], error) {
	return build("sparse.FromTriplets", func() (a assemble.CSR[T], err error) {
		if err := assemble.CheckDims(int64(rows), int64(cols)); err != nil {
			return a, err
		}
		if len(row) != len(val) || len(col) != len(val) {
			return a, fmt.Errorf("row, col and val have %d, %d and %d elements; want the same number", len(row), len(col), len(val))
		}
		t := assemble.Triplets[T]{Val: val}
		if t.Row, err = assemble.Narrow("row", row, rows); err != nil {
			return a, err
		}
		if t.Col, err = assemble.Narrow("col", col, cols); err != nil {
			return a, err
		}
		return assemble.FromTriplets(rows, cols, t.Split()), nil
	})
}

// FromCSR returns the rows×cols matrix whose row i has the values
// val[rowPtr[i]:rowPtr[i+1]] in the columns col[rowPtr[i]:rowPtr[i+1]], on the
// default device. Indices count from 0. A row need not be sorted, and its
// duplicates are added. The slices are checked and copied.
func FromCSR[T ops.Scalar](rows, cols int, rowPtr, col []int, val []T) (*Matrix[T], error) {
	return build("sparse.FromCSR", func() (a assemble.CSR[T], err error) {
		if err := assemble.CheckDims(int64(rows), int64(cols)); err != nil {
			return a, err
		}
		if len(col) != len(val) {
			return a, fmt.Errorf("col and val have %d and %d elements; want the same number", len(col), len(val))
		}
		if a.RowPtr, err = assemble.Offsets("rowPtr", rowPtr, rows, len(val)); err != nil {
			return a, err
		}
		if a.Col, err = assemble.Narrow("col", col, cols); err != nil {
			return a, err
		}
		a.Rows, a.Cols, a.Val = rows, cols, kernels.Upload(kernels.CPU, val).Data()
		return a.Canonical(), nil
	})
}

// FromLDU returns the matrix that OpenFOAM's lduMatrix stores, on the default
// device. Face f joins the cells l = lowerAddr[f] (its owner) and
// u = upperAddr[f] (its neighbour): upper[f] stands in row l and column u, and
// lower[f] in row u and column l. A symmetric matrix may leave lower nil.
// Boundary terms must already be in diag.
func FromLDU[T ops.Scalar](lowerAddr, upperAddr []int, lower, diag, upper []T) (*Matrix[T], error) {
	return build("sparse.FromLDU", func() (a assemble.CSR[T], err error) {
		if len(lower) == 0 {
			lower = upper
		}
		n, faces := len(diag), len(upper)
		if len(lowerAddr) != faces || len(upperAddr) != faces || len(lower) != faces {
			return a, fmt.Errorf("lowerAddr, upperAddr, lower and upper have %d, %d, %d and %d elements; want one for each internal face",
				len(lowerAddr), len(upperAddr), len(lower), faces)
		}
		l, errLower := assemble.Narrow("lowerAddr", lowerAddr, n)
		u, errUpper := assemble.Narrow("upperAddr", upperAddr, n)
		if err := errors.Join(assemble.CheckDims(int64(n), int64(n)), errLower, errUpper); err != nil {
			return a, err
		}
		cells := make([]int32, n)
		for i := range cells {
			cells[i] = int32(i)
		}
		return assemble.FromTriplets(n, n, slices.Concat(
			assemble.Triplets[T]{Row: u, Col: l, Val: lower}.Split(),
			assemble.Triplets[T]{Row: cells, Col: cells, Val: diag}.Split(),
			assemble.Triplets[T]{Row: l, Col: u, Val: upper}.Split())), nil
	})
}

// A Table is any matrix that gives its entries one by one, as gonum's
// mat.Matrix and mat.CMatrix do.
type Table[T ops.Scalar] interface {
	Dims() (r, c int)
	At(i, j int) T
}

// FromGonum returns the entries of m that are not zero, on the default device.
// If m can list them, as gonum's banded types can, the rest are not visited.
func FromGonum[T ops.Scalar](m Table[T]) (*Matrix[T], error) {
	return build("sparse.FromGonum", func() (a assemble.CSR[T], err error) {
		rows, cols := m.Dims()
		if err := assemble.CheckDims(int64(rows), int64(cols)); err != nil {
			return a, err
		}
		var t assemble.Triplets[T]
		add := func(i, j int, v T) {
			if v != 0 {
				t.Add(i, j, v)
			}
		}
		if lister, ok := m.(interface{ DoNonZero(func(i, j int, v T)) }); ok {
			lister.DoNonZero(add)
		} else {
			for i := range rows {
				observe.Poll()
				for j := range cols {
					add(i, j, m.At(i, j))
				}
			}
		}
		return assemble.FromTriplets(rows, cols, t.Split()), nil
	})
}

// build places what onHost returns on the default device, or prefixes its error.
func build[T ops.Scalar](prefix string, onHost func() (assemble.CSR[T], error)) (*Matrix[T], error) {
	dev, err := ops.Current()
	if err != nil {
		return nil, err
	}
	a, err := onHost()
	if err != nil {
		return nil, fmt.Errorf("%s: %w", prefix, err)
	}
	return place(dev, a), nil
}

// place returns the matrix that takes a to a device. The caller gives a up.
func place[T ops.Scalar](dev ops.Device, a assemble.CSR[T]) *Matrix[T] {
	return Adopt(spmv.CSR[T]{
		Rows: a.Rows, Cols: a.Cols,
		RowPtr: kernels.Place(dev, a.RowPtr), Col: kernels.Place(dev, a.Col), Val: kernels.Place(dev, a.Val),
	})
}

// onHost returns the arrays of a for reading.
func (a *Matrix[T]) onHost() assemble.CSR[T] {
	csr := a.Arrays()
	return assemble.CSR[T]{Rows: csr.Rows, Cols: csr.Cols, RowPtr: csr.RowPtr.OnHost(), Col: csr.Col.OnHost(), Val: csr.Val.OnHost()}
}

// CSR returns a copy of the matrix as [FromCSR] takes it, with each row sorted.
func (a *Matrix[T]) CSR() (rowPtr, col []int, val []T) {
	csr := a.Arrays()
	return asInts(csr.RowPtr.OnHost()), asInts(csr.Col.OnHost()), csr.Val.Download()
}

// Dense returns all entries row by row, as gonum's mat.NewDense takes them.
func (a *Matrix[T]) Dense() []T { return a.onHost().Dense() }

func asInts[I int32 | int64](s []I) []int {
	ints := kernels.HostSlice[int](len(s))
	kernels.For(len(s), 1<<16, func(lo, hi int) {
		for k := lo; k < hi; k++ {
			ints[k] = int(s[k])
		}
	})
	return ints
}
