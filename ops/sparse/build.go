package sparse

import (
	"errors"
	"fmt"

	"github.com/gopherlab/gopherlab/internal/device"
	"github.com/gopherlab/gopherlab/internal/hostmem"
	"github.com/gopherlab/gopherlab/internal/kernels/buildcsr"
	"github.com/gopherlab/gopherlab/internal/kernels/spalg"
	"github.com/gopherlab/gopherlab/internal/kernels/spmv"
	"github.com/gopherlab/gopherlab/internal/observe"
	"github.com/gopherlab/gopherlab/internal/parallel"
	"github.com/gopherlab/gopherlab/ops"
)

// FromTriplets returns the rows×cols matrix with val[k] in row row[k] and column
// col[k], on the default device. Indices count from 0. Entries may come in any
// order, and duplicates are added in the order given.
func FromTriplets[T ops.Scalar](rows, cols int, row, col []int, val []T) (*Matrix[T], error) {
	return build("sparse.FromTriplets", func(dev ops.Device) (a spmv.CSR[T], err error) {
		if err := buildcsr.CheckDims(int64(rows), int64(cols)); err != nil {
			return a, err
		}
		if len(row) != len(val) || len(col) != len(val) {
			return a, fmt.Errorf("row, col and val have %d, %d and %d elements; want the same number", len(row),
				len(col), len(val))
		}
		t := buildcsr.Triplets[T]{Val: val}
		if t.Row, err = buildcsr.Narrow("row", row, rows); err != nil {
			return a, err
		}
		if t.Col, err = buildcsr.Narrow("col", col, cols); err != nil {
			return a, err
		}
		return spalg.Assemble(observe.Poll, dev, rows, cols, t), nil
	})
}

// FromCSR returns the rows×cols matrix whose row i has the values
// val[rowPtr[i]:rowPtr[i+1]] in the columns col[rowPtr[i]:rowPtr[i+1]], on the
// default device. Indices count from 0. A row need not be sorted, and its
// duplicates are added. The slices are checked and copied.
func FromCSR[T ops.Scalar](rows, cols int, rowPtr, col []int, val []T) (*Matrix[T], error) {
	return build("sparse.FromCSR", func(dev ops.Device) (a spmv.CSR[T], err error) {
		if err := buildcsr.CheckDims(int64(rows), int64(cols)); err != nil {
			return a, err
		}
		if len(col) != len(val) {
			return a, fmt.Errorf("col and val have %d and %d elements; want the same number", len(col), len(val))
		}
		host := buildcsr.CSR[T]{Rows: rows, Cols: cols, RowPtr: convert[int64](rowPtr)}
		if err := buildcsr.CheckOffsets("rowPtr", host.RowPtr, rows, len(val)); err != nil {
			return a, err
		}
		if host.Col, err = buildcsr.Narrow("col", col, cols); err != nil {
			return a, err
		}
		if host.Val = val; host.IsCanonical() {
			return spmv.CSR[T]{Rows: rows, Cols: cols, RowPtr: device.Place(dev, host.RowPtr),
				Col: device.Place(dev, host.Col), Val: device.Upload(dev, val)}, nil
		}
		return spalg.Assemble(observe.Poll, dev, rows, cols, host.Triplets()), nil
	})
}

// FromLDU returns the matrix that OpenFOAM's lduMatrix stores, on the default
// device. Face f joins the cells l = lowerAddr[f] (its owner) and
// u = upperAddr[f] (its neighbour): upper[f] stands in row l and column u, and
// lower[f] in row u and column l. A symmetric matrix may leave lower nil.
// Boundary terms must already be in diag.
func FromLDU[T ops.Scalar](lowerAddr, upperAddr []int, lower, diag, upper []T) (*Matrix[T], error) {
	return build("sparse.FromLDU", func(dev ops.Device) (a spmv.CSR[T], err error) {
		if len(lower) == 0 {
			lower = upper
		}
		n, faces := len(diag), len(upper)
		if len(lowerAddr) != faces || len(upperAddr) != faces || len(lower) != faces {
			return a, fmt.Errorf("lowerAddr, upperAddr, lower and upper have %d, %d, %d and %d elements; want one for each internal face",
				len(lowerAddr), len(upperAddr), len(lower), faces)
		}
		l, errLower := buildcsr.Narrow("lowerAddr", lowerAddr, n)
		u, errUpper := buildcsr.Narrow("upperAddr", upperAddr, n)
		if err := errors.Join(buildcsr.CheckDims(int64(n), int64(n)), errLower, errUpper); err != nil {
			return a, err
		}
		cells := hostmem.Make[int32](n)
		for i := range cells {
			cells[i] = int32(i)
		}
		return spalg.Assemble(observe.Poll, dev, n, n,
			buildcsr.Triplets[T]{Row: u, Col: l, Val: lower},
			buildcsr.Triplets[T]{Row: cells, Col: cells, Val: diag},
			buildcsr.Triplets[T]{Row: l, Col: u, Val: upper}), nil
	})
}

// build returns the matrix that construct makes on the default device, or prefixes its error.
func build[T ops.Scalar](prefix string, construct func(ops.Device) (spmv.CSR[T], error)) (*Matrix[T], error) {
	dev, err := ops.Current()
	if err != nil {
		return nil, err
	}
	a, err := construct(dev)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", prefix, err)
	}
	return adopt(a), nil
}

// CSR returns a copy of the matrix as [FromCSR] takes it, with each row sorted.
func (a *Matrix[T]) CSR() (rowPtr, col []int, val []T) {
	csr := a.use("sparse.CSR")
	return convert[int](csr.RowPtr.OnHost()), convert[int](csr.Col.OnHost()), csr.Val.Download()
}

// Dense returns all entries row by row, as gonum's mat.NewDense takes them.
func (a *Matrix[T]) Dense() []T { return a.use("sparse.Dense").Host().Dense() }

// convert returns a copy of s in integers that are wide enough.
func convert[To, From int | int32 | int64](s []From) []To {
	ints := hostmem.Undefined[To](len(s))
	parallel.For(len(s), 1<<16, func(lo, hi int) {
		dst := ints[lo:hi]
		for k, v := range s[lo:hi][:len(dst)] {
			dst[k] = To(v)
		}
	})
	return ints
}
