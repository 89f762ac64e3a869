package spmv

import (
	"math"

	"github.com/gopherlab/gopherlab/internal/device"
	"github.com/gopherlab/gopherlab/internal/hostmem"
	"github.com/gopherlab/gopherlab/internal/kernels/buildcsr"
	"github.com/gopherlab/gopherlab/internal/parallel"
	"github.com/gopherlab/gopherlab/internal/scalar"
)

// Residual sets r to b − a·x, worked out in twice double precision and rounded once.
// It is slower than a product, but right even where nearly all digits cancel. Where
// more cancel than it has, the entry is the bound on its error, and never a false zero.
func (a CSR[T]) Residual(r, b, x device.Array[T]) {
	if a.Device().IsGPU() {
		a.launch("spmv/residual.cu", scalar.Instance[T]("residual"), a.Rows, r, b, x)
		return
	}
	rows := residualRows[float64, T]
	if scalar.IsSingle[T]() {
		rows = residualRows[float32, T]
	}
	host := a.Host()
	parallel.For(a.Rows, a.Grain(), func(lo, hi int) { rows(&host, r.Data(), b.Data(), x.Data(), lo, hi) })
}

// residualRows does the rows [lo, hi) for a T that is made of one or two R.
func residualRows[R scalar.Real, T scalar.Type](a *buildcsr.CSR[T], r, b, x []T, lo, hi int) {
	dst, rhs, src, val := hostmem.Cast[R](r), hostmem.Cast[R](b), hostmem.Cast[R](x), hostmem.Cast[R](a.Val)
	if !scalar.IsComplex[T]() {
		for i := lo; i < hi; i++ {
			sum := longSum{high: float64(rhs[i])}
			for k := a.RowPtr[i]; k < a.RowPtr[i+1]; k++ {
				sum = sum.plus(-float64(val[k]), float64(src[a.Col[k]]))
			}
			dst[i] = R(sum.value())
		}
		return
	}
	for i := lo; i < hi; i++ {
		re, im := longSum{high: float64(rhs[2*i])}, longSum{high: float64(rhs[2*i+1])}
		for k := a.RowPtr[i]; k < a.RowPtr[i+1]; k++ {
			j := 2 * int(a.Col[k])
			p, q, u, v := float64(val[2*k]), float64(val[2*k+1]), float64(src[j]), float64(src[j+1])
			re, im = re.plus(-p, u).plus(q, v), im.plus(-p, v).plus(-q, u)
		}
		dst[2*i], dst[2*i+1] = R(re.value()), R(im.value())
	}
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

func (s longSum) value() float64 {
	sum := s.high + s.low
	return math.Copysign(max(math.Abs(sum), 0x1p-52*s.doubt), sum)
}
