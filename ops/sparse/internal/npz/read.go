// Package npz reads and writes the files of scipy.sparse.save_npz.
package npz

import (
	"fmt"
	"io"
	"slices"

	"github.com/gopherlab/gopherlab/internal/device"
	"github.com/gopherlab/gopherlab/internal/hostmem"
	"github.com/gopherlab/gopherlab/internal/kernels/buildcsr"
	"github.com/gopherlab/gopherlab/internal/kernels/simd"
	"github.com/gopherlab/gopherlab/internal/kernels/spalg"
	"github.com/gopherlab/gopherlab/internal/kernels/spmv"
	"github.com/gopherlab/gopherlab/internal/observe"
	"github.com/gopherlab/gopherlab/internal/scalar"
	"github.com/gopherlab/gopherlab/ops/internal/npy"
)

// ArchiveMagic starts a .npz file.
const ArchiveMagic = "PK\x03\x04"

// An archive holds the arrays of one matrix.
type archive[T scalar.Type] struct {
	*members
	rows, cols int
	val        []T
	valShape   []int
}

// Read reads a matrix in any of the formats that SciPy saves: CSR, CSC, COO, BSR and DIA.
func Read[T scalar.Type](r io.ReaderAt, size int64) (none buildcsr.CSR[T], err error) {
	z := new(archive[T])
	if z.members, err = openMembers(r, size); err != nil {
		return none, err
	}
	format, err := z.array("format")
	if err != nil {
		return none, err
	}
	if format.Text() == "coo" {
		z.readAhead("data", "row", "col")
	} else {
		z.readAhead("data", "indices", "indptr")
	}
	if err := z.readValues(); err != nil {
		return none, err
	}
	var entries buildcsr.Triplets[T]
	switch format.Text() {
	case "csr":
		a, err := z.compressed(z.rows, z.cols, len(z.val))
		if err != nil {
			return none, err
		}
		return a.Canonical(), nil
	case "csc":
		transpose, err := z.compressed(z.cols, z.rows, len(z.val))
		if err != nil {
			return none, err
		}
		a := spalg.Adjoint(spmv.Place(device.CPU, transpose.Canonical())).Host()
		simd.Conj(a.Val, a.Val)
		return a, nil
	case "coo":
		entries, err = z.coordinates()
	case "bsr":
		entries, err = z.blocks()
	case "dia":
		entries, err = z.diagonals()
	default:
		err = fmt.Errorf("the sparse format %.20q is not known", format.Text())
	}
	if err != nil {
		return none, err
	}
	return buildcsr.FromTriplets(observe.Poll, z.rows, z.cols, entries), nil
}

// indices reads an array of count indices below n.
func (z *archive[T]) indices(name string, count, n int) ([]int32, error) {
	a, err := z.array(name)
	if err != nil {
		return nil, err
	}
	if !slices.Equal(a.Shape, []int{count}) {
		return nil, fmt.Errorf("%s has the shape %v, but there are %d entries", name, a.Shape, count)
	}
	if a.Dtype == "i4" {
		return buildcsr.Narrow(name, hostmem.Cast[int32](a.Data), n)
	}
	wide, err := a.Integers()
	if err != nil {
		return nil, err
	}
	return buildcsr.Narrow(name, wide, n)
}

func (z *archive[T]) readValues() error {
	shape, err := z.integers("shape")
	if err != nil {
		return err
	}
	if len(shape) != 2 {
		return fmt.Errorf("the sparse array has %d dimensions, but a matrix has 2", len(shape))
	}
	if err := buildcsr.CheckDims(shape[0], shape[1]); err != nil {
		return err
	}
	data, err := z.array("data")
	if err != nil {
		return err
	}
	z.rows, z.cols, z.valShape = int(shape[0]), int(shape[1]), data.Shape
	if z.val, err = npy.Values[T](data); err != nil {
		return err
	}
	return buildcsr.CheckClaim(shape[0], shape[1], int64(len(z.val)))
}

// compressed reads the index arrays of count entries in compressed rows.
func (z *archive[T]) compressed(rows, cols, count int) (a buildcsr.CSR[T], err error) {
	a = buildcsr.CSR[T]{Rows: rows, Cols: cols, Val: z.val}
	if a.RowPtr, err = z.integers("indptr"); err != nil {
		return a, err
	}
	if err := buildcsr.CheckOffsets("indptr", a.RowPtr, rows, count); err != nil {
		return a, err
	}
	a.Col, err = z.indices("indices", count, cols)
	return a, err
}

func (z *archive[T]) coordinates() (t buildcsr.Triplets[T], err error) {
	t.Val = z.val
	if t.Row, err = z.indices("row", len(z.val), z.rows); err != nil {
		return t, err
	}
	t.Col, err = z.indices("col", len(z.val), z.cols)
	return t, err
}

func (z *archive[T]) blocks() (t buildcsr.Triplets[T], err error) {
	s := z.valShape
	if len(s) != 3 || s[1] == 0 || s[2] == 0 || z.rows%s[1] != 0 || z.cols%s[2] != 0 {
		return t, fmt.Errorf("data of shape %v is no list of blocks of a %d×%d matrix", s, z.rows, z.cols)
	}
	count, height, width := s[0], s[1], s[2]
	pattern, err := z.compressed(z.rows/height, z.cols/width, count)
	if err != nil {
		return t, err
	}
	corner := pattern.Triplets()
	t = buildcsr.NewTriplets[T](len(z.val))
	for k, v := range z.val {
		b := k / (height * width)
		t.Add(int(corner.Row[b])*height+k/width%height, int(corner.Col[b])*width+k%width, v)
	}
	return t, nil
}

// diagonals drops zeros, as SciPy does when it converts this format.
func (z *archive[T]) diagonals() (t buildcsr.Triplets[T], err error) {
	offsets, err := z.integers("offsets")
	if err != nil {
		return t, err
	}
	if len(z.valShape) != 2 || z.valShape[0] != len(offsets) {
		return t, fmt.Errorf("data of shape %v is no list of %d diagonals", z.valShape, len(offsets))
	}
	t = buildcsr.NewTriplets[T](len(z.val))
	for d, offset := range offsets {
		for j, v := range z.val[d*z.valShape[1]:][:min(z.valShape[1], z.cols)] {
			if i := j - int(offset); i >= 0 && i < z.rows && v != 0 {
				t.Add(i, j, v)
			}
		}
	}
	return t, nil
}
