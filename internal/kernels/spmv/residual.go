package spmv

import (
	"math"

	"github.com/gopherlab/gopherlab/internal/device"
	"github.com/gopherlab/gopherlab/internal/kernels/each"
	"github.com/gopherlab/gopherlab/internal/scalar"
)

// Residual sets r to b − a·x, worked out in twice double precision and rounded once.
// It is slower than a product, but right even where nearly all digits cancel. Where
// more cancel than it has, the entry is the bound on its error, and never a false zero.
func (a CSR[T]) Residual(r, b, x device.Array[T]) {
	if scalar.IsSingle[T]() {
		residualOf[float32](a, r, b, x)
	} else {
		residualOf[float64](a, r, b, x)
	}
}

// stretch is how many entries of a long row one thread of a GPU sums.
const stretch = 64

// residualOf is Residual for a T that is made of one or two R.
func residualOf[R scalar.Real, T scalar.Type](a CSR[T], r, b, x device.Array[T]) {
	reals := func(v device.Array[T]) device.Array[R] { return device.As[R](device.ColumnOf(v)) }
	dev, rowPtr, dst, rhs := a.Device(), a.RowPtr, reals(r), reals(b)
	p := products[R]{a.Col, reals(a.Val), reals(x), scalar.IsComplex[T]()}

	// The stretches that lie within one row are summed first, since a hub has many thousands of entries.
	var ahead device.Array[rowSum]
	if dev.IsGPU() || each.Translate {
		ahead = device.Make[rowSum](dev, a.Val.Len()/stretch)
		defer ahead.Free()
		each.Range(dev, ahead.Len(), 1, translated3(func(lo, hi int) {
			for k := lo; k < hi; k++ {
				if from := int64(k * stretch); from+stretch <= rowPtr.Data()[RowOf(rowPtr.Data(), from)+1] {
					ahead.Data()[k] = p.data().subtract(rowSum{}, from, from+stretch)
				}
			}
		}, &rowPtr, &ahead, (*R)(nil), &p))
	}
	each.Range(dev, a.Rows, a.Grain(), translated4(func(lo, hi int) {
		ptr, terms, sums, dst, rhs := rowPtr.Data(), p.data(), ahead.Data(), dst.Data(), rhs.Data()
		for i := lo; i < hi; i++ {
			var sum rowSum
			if p.isComplex {
				sum.re.high, sum.im.high = float64(rhs[2*i]), float64(rhs[2*i+1])
			} else {
				sum.re.high = float64(rhs[i])
			}
			from, to := ptr[i], ptr[i+1]
			if first := (from + stretch - 1) / stretch; len(sums) > 0 && first < to/stretch {
				sum = terms.subtract(sum, from, first*stretch)
				for _, part := range sums[first : to/stretch] {
					sum = rowSum{sum.re.merged(part.re), sum.im.merged(part.im)}
				}
				from = to / stretch * stretch
			}
			sum = terms.subtract(sum, from, to)
			if p.isComplex {
				dst[2*i], dst[2*i+1] = R(sum.re.value()), R(sum.im.value())
			} else {
				dst[i] = R(sum.re.value())
			}
		}
	}, &rowPtr, (*R)(nil), &p, &ahead, &dst, &rhs))
}

// products are those of a matrix's entries with a vector's, with complex numbers as pairs.
type products[R scalar.Real] struct {
	col       device.Array[int32]
	val, x    device.Array[R]
	isComplex bool
}

type productData[R scalar.Real] struct {
	col       []int32
	val, x    []R
	isComplex bool
}

func (p products[R]) data() *productData[R] {
	return &productData[R]{p.col.Data(), p.val.Data(), p.x.Data(), p.isComplex}
}

type rowSum struct{ re, im longSum }

// subtract takes the products of the entries [from, to) off a sum.
func (d *productData[R]) subtract(sum rowSum, from, to int64) rowSum {
	re, im := sum.re, sum.im
	if !d.isComplex {
		for k := from; k < to; k++ {
			re = re.plus(-float64(d.val[k]), float64(d.x[d.col[k]]))
		}
		return rowSum{re, im}
	}
	for k := from; k < to; k++ {
		j := 2 * int(d.col[k])
		p, q, u, v := float64(d.val[2*k]), float64(d.val[2*k+1]), float64(d.x[j]), float64(d.x[j+1])
		re, im = re.plus(-p, u).plus(q, v), im.plus(-p, v).plus(-q, u)
	}
	return rowSum{re, im}
}

// A longSum is a sum of products, with its rounding errors gathered in low
// (Ogita, Rump and Oishi, SIAM J. Sci. Comput. 26(6), 2005). doubt bounds those of low, in units of ε.
type longSum struct{ high, low, doubt float64 }

func (s longSum) plus(a, b float64) longSum {
	product := float64(a * b) // it must not be fused with the sum
	high := s.high + product
	taken := high - s.high
	lost := (s.high - (high - taken)) + (product - taken) + math.FMA(a, b, -product)
	return longSum{high, s.low + lost, s.doubt + math.Abs(s.low) + math.Abs(lost)}
}

func (s longSum) merged(t longSum) longSum {
	s = s.plus(t.high, 1)
	return longSum{s.high, s.low + t.low, s.doubt + t.doubt + math.Abs(s.low) + math.Abs(t.low)}
}

func (s longSum) value() float64 {
	sum := s.high + s.low
	return math.Copysign(max(math.Abs(sum), 0x1p-52*s.doubt), sum)
}
