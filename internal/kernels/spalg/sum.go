package spalg

import (
	"slices"

	"github.com/gopherlab/gopherlab/internal/device"
	"github.com/gopherlab/gopherlab/internal/hostmem"
	"github.com/gopherlab/gopherlab/internal/kernels/buildcsr"
	"github.com/gopherlab/gopherlab/internal/kernels/each"
	"github.com/gopherlab/gopherlab/internal/kernels/simd"
	"github.com/gopherlab/gopherlab/internal/kernels/spmv"
	"github.com/gopherlab/gopherlab/internal/parallel"
	"github.com/gopherlab/gopherlab/internal/scalar"
)

// Identity returns the n×n unit matrix.
func Identity[T scalar.Type](dev *device.Device, n int) spmv.CSR[T] {
	a := undefined[T](dev, n, n, n)
	each.Range(dev, n+1, 1<<16, translated9(func(lo, hi int) {
		out := a.Data()
		for i := lo; i < hi; i++ {
			if out.RowPtr[i] = int64(i); i < n {
				out.Col[i], out.Val[i] = int32(i), 1
			}
		}
	}, (*T)(nil), &a, &n))
	return a
}

// Axpby returns a·x + b·y, with an entry wherever x or y has one. It is fastest
// if the entries of one lie among those of the other.
func Axpby[T scalar.Type](a T, x spmv.CSR[T], b T, y spmv.CSR[T]) spmv.CSR[T] {
	if x.Val.Len() < y.Val.Len() {
		a, x, b, y = b, y, a, x
	}
	if x.Device().IsGPU() {
		return axpbyByEntries(a, x, b, y)
	}
	s, grain := &sum[T]{a: a, b: b, x: x.Host(), y: y.Host()}, Grain(x)
	starts := append(parallel.Partials(x.Rows, grain, s.count), 0)
	result := undefined[T](device.CPU, x.Rows, x.Cols, int(sumBefore(starts)))
	s.out = result.Host()
	s.out.RowPtr[0] = 0
	parallel.For(x.Rows, grain, func(lo, hi int) { s.fill(lo, hi, starts[lo/grain], starts[lo/grain+1]) })
	return result
}

// A sum is out = a·x + b·y on the CPU. Its methods work on the rows [lo, hi).
type sum[T scalar.Type] struct {
	a, b      T
	out, x, y buildcsr.CSR[T]
}

// count returns the number of entries of the sum.
func (s *sum[T]) count(lo, hi int) int64 {
	xPtr, yPtr, xCol, yCol := s.x.RowPtr[lo:hi+1], s.y.RowPtr[lo:hi+1], s.x.Col, s.y.Col
	n := xPtr[hi-lo] - xPtr[0]
	if sameMemory(xPtr, yPtr) && sameMemory(xCol[xPtr[0]:][:n], yCol[xPtr[0]:][:n]) {
		return n
	}
	n += yPtr[hi-lo] - yPtr[0]
	for i := range hi - lo {
		n -= int64(common(xCol[xPtr[i]:xPtr[i+1]], yCol[yPtr[i]:yPtr[i+1]]))
	}
	return n
}

// common counts the columns that two sorted rows share.
func common(p, q []int32) int {
	k, m, steps := 0, 0, 0
	for ; uint(k) < uint(len(p)) && uint(m) < uint(len(q)); steps++ {
		d := p[k] - q[m]
		k, m = k+int(uint32(d-1)>>31), m+int(uint32(^d)>>31) // past the smaller, or both
	}
	return k + m - steps
}

// sameMemory is slices.Equal at the speed of the processor's wide registers.
func sameMemory[I int32 | int64](p, q []I) bool {
	return string(hostmem.Cast[byte](p)) == string(hostmem.Cast[byte](q))
}

// fill stores the rows of the sum, which has its entries [from, to) in them.
func (s *sum[T]) fill(lo, hi int, from, to int64) {
	x, y := &s.x, &s.y
	xFrom, yFrom := x.RowPtr[lo], y.RowPtr[lo]
	if x.RowPtr[hi]-xFrom != to-from {
		for i := lo; i < hi; i++ {
			from += int64(addRow(s.out.Col[from:], s.out.Val[from:], s.a, x.Columns(i), x.Values(i), s.b,
				y.Columns(i), y.Values(i)))
			s.out.RowPtr[i+1] = from
		}
		return
	}
	ends := s.out.RowPtr[lo+1 : hi+1]
	for i, end := range x.RowPtr[lo+1:][:len(ends)] {
		ends[i] = end - xFrom + from
	}
	col, val := s.out.Col[from:to], s.out.Val[from:to]
	copy(col, x.Col[xFrom:])
	if y.RowPtr[hi]-yFrom == to-from {
		simd.Axpby(val, s.a, x.Val[xFrom:], s.b, y.Val[yFrom:])
		return
	}
	simd.Scale(val, s.a, x.Val[xFrom:])
	for i := lo; i < hi; i++ {
		k := x.RowPtr[i] - xFrom
		for m := y.RowPtr[i]; m < y.RowPtr[i+1]; m++ {
			k += int64(slices.Index(col[k:], y.Col[m]))
			val[k] += T(s.b * y.Val[m]) //nolint:unconvert // as in addRow
		}
	}
}

// addRow sets a row to a·x + b·y. The conversions keep products from being fused with sums.
func addRow[T scalar.Type](col []int32, val []T, a T, xCol []int32, xVal []T, b T, yCol []int32, yVal []T) (n int) {
	val, xVal, yVal = val[:len(col)], xVal[:len(xCol)], yVal[:len(yCol)]
	k, m := 0, 0
	for ; uint(k) < uint(len(xCol)) && uint(m) < uint(len(yCol)); n++ {
		p, q, u, v := xCol[k], yCol[m], T(a*xVal[k]), T(b*yVal[m]) //nolint:unconvert // they round
		inX, inY := int(uint32(p-q-1)>>31), int(uint32(q-p-1)>>31) // 1 or 0, with no branch
		choices := [4]T{1: u, 2: v, 3: u + v}
		col[n], val[n] = min(p, q), choices[(inX+2*inY)&3]
		k, m = k+inX, m+inY
	}
	for ; k < len(xCol); k, n = k+1, n+1 {
		col[n], val[n] = xCol[k], a*xVal[k]
	}
	for ; m < len(yCol); m, n = m+1, n+1 {
		col[n], val[n] = yCol[m], b*yVal[m]
	}
	return n
}
