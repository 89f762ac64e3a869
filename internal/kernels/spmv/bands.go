package spmv

import (
	"fmt"
	"slices"
	"unsafe"

	"github.com/gopherlab/gopherlab/internal/device"
	"github.com/gopherlab/gopherlab/internal/kernels/each"
	"github.com/gopherlab/gopherlab/internal/scalar"
)

// banded is the layout of a square matrix whose entries lie on few diagonals.
// It has no column indices: band k holds the entry (i, i+offsets[k]) at i, and
// zeros in the gaps. A mirrored one has only the diagonal and the bands above
// it; those below are read from them, mostly out of the cache.
type banded[T scalar.Type] struct {
	csr      CSR[T]
	offsets  []int32
	mirrored bool
	stride   int
	val      device.Array[T]
	ctype    string
}

// bandsArgument is the Bands of bands.cuh.
type bandsArgument struct {
	val     uintptr
	stride  int
	rows    uint32
	offsets [maxOffsets]int32
}

// storedOffsets returns the offsets of the bands that a matrix needs.
// The CPU does not mirror a complex matrix, whose product is bound by arithmetic.
func storedOffsets[T scalar.Type](a CSR[T], s *Survey) (offsets []int32, mirrored bool) {
	mirrored = s.mirrored && slices.Contains(s.offsets, 0) && (a.Device().IsGPU() || !scalar.IsComplex[T]())
	for _, offset := range s.offsets {
		if offset >= 0 || !mirrored {
			offsets = append(offsets, int32(offset))
		}
	}
	return offsets, mirrored
}

// bandsAreSmaller reports whether bands, gaps included, are smaller than the entries
// with their column indices, and mostly filled.
func bandsAreSmaller[T scalar.Type](a CSR[T], s *Survey) bool {
	offsets, _ := storedOffsets(a, s)
	size, entries := int(unsafe.Sizeof(T(0))), a.Val.Len()
	return len(offsets) > 0 && len(offsets)*a.Rows*size <= entries*(size+4) && len(s.offsets)*a.Rows <= 2*entries
}

func newBanded[T scalar.Type](a CSR[T], s *Survey) *banded[T] {
	// An odd number of blocks of 64 keeps the bands aligned, and apart in the caches' sets.
	b := &banded[T]{csr: a, stride: ((a.Rows+63)/64 | 1) * 64}
	b.offsets, b.mirrored = storedOffsets(a, s)
	b.ctype = scalar.Instance[T]("Bands", fmt.Sprint(len(b.offsets)), fmt.Sprint(b.mirrored))
	dev, stride := a.Device(), b.stride
	bands, offsets := device.Make[T](dev, len(b.offsets)*stride), device.Upload(dev, b.offsets)
	defer offsets.Free()
	each.Range(dev, a.Rows, a.Grain(), translated1(func(lo, hi int) {
		rows, val, offsets := a.Data(), bands.Data(), offsets.Data()
		for i := lo; i < hi; i++ {
			k, end := rows.RowPtr[i], rows.RowPtr[i+1]
			for band, offset := range offsets {
				for k < end && rows.Col[k]-int32(i) < offset {
					k++
				}
				var v T
				if k < end && rows.Col[k]-int32(i) == offset {
					v = rows.Val[k]
					k++
				}
				val[band*stride+i] = v
			}
		}
	}, (*T)(nil), &a, &bands, &offsets, &stride))
	b.val = bands
	return b
}

func (b *banded[T]) CType() string { return b.ctype }

func (b *banded[T]) Chunks() int { return 0 }

func (b *banded[T]) Argument() any {
	arg := bandsArgument{val: b.val.DeviceAddr(device.Context(b.csr.Device())), stride: b.stride,
		rows: uint32(b.csr.Rows)}
	copy(arg.offsets[:], b.offsets)
	return arg
}

func (b *banded[T]) String() string {
	if b.mirrored {
		return fmt.Sprintf("%d symmetric bands", 2*len(b.offsets)-1)
	}
	return fmt.Sprintf("%d bands", len(b.offsets))
}

func (b *banded[T]) free() { b.val.Free() }

// A term is a band's share of a run of rows: the products of a and x.
type term[T scalar.Type] struct{ a, x []T }

// Product takes the rows in runs over which the same bands lie inside the matrix.
func (b *banded[T]) Product(dst []T, lo int, x []T) {
	val, n := b.val.Data(), b.csr.Rows
	for len(dst) > 0 {
		var buffer [2 * maxOffsets]term[T]
		terms, count := buffer[:0], len(dst)
		add := func(k, offset int, mirror bool) {
			switch j := lo + offset; {
			case j < 0:
				count = min(count, -j)
			case j < n:
				count = min(count, n-j)
				from := lo
				if mirror {
					from = j
				}
				terms = append(terms, term[T]{val[k*b.stride+from:], x[j:]})
			}
		}
		for k := len(b.offsets) - 1; b.mirrored && k > 0; k-- {
			add(k, -int(b.offsets[k]), true)
		}
		for k, offset := range b.offsets {
			add(k, int(offset), false)
		}
		if anyNaN := sumTerms(dst[:count], terms); anyNaN {
			// It may come from a gap in a band meeting an infinity in x.
			rowwise[T]{b.csr.Host()}.Product(dst[:count], lo, x)
		}
		dst, lo = dst[count:], lo+count
	}
}

// sumTerms sets each entry of dst to the sum of its products, added in order,
// and reports whether one of them is NaN.
func sumTerms[T scalar.Type](dst []T, terms []term[T]) bool {
	done, anyNaN := sumTermsWide(dst, terms)
	const piece = 512 // which stays in the first cache
	for lo := done; lo < len(dst); lo += piece {
		d := dst[lo:min(lo+piece, len(dst))]
		clear(d)
		for _, t := range terms {
			a, x := t.a[lo:][:len(d)], t.x[lo:][:len(d)]
			for i := range d {
				d[i] += a[i] * x[i]
			}
		}
		for _, v := range d {
			anyNaN = anyNaN || v != v
		}
	}
	return anyNaN
}
