package spmv

import (
	"math"
	"math/bits"

	"github.com/gopherlab/gopherlab/internal/kernels/buildcsr"
	"github.com/gopherlab/gopherlab/internal/parallel"
	"github.com/gopherlab/gopherlab/internal/scalar"
)

// looksHermitian reports whether a square matrix on the CPU equals its conjugate
// transpose exactly, and errs towards yes once in 2⁶⁴. It adds a hash of each entry
// below the diagonal and subtracts one of each above, in one pass in order. Looking
// the mirror images up would take as long as a hundred products.
func (a CSR[T]) looksHermitian() bool {
	host, total := a.Host(), uint64(0)
	for _, part := range parallel.Partials(a.Rows, a.Grain(),
		func(lo, hi int) uint64 { return fingerprint(&host, lo, hi) }) {
		total += part
	}
	return total == 0
}

func fingerprint[T scalar.Type](a *buildcsr.CSR[T], lo, hi int) (sum uint64) {
	mix := func(x, y uint64) uint64 {
		high, low := bits.Mul64(x^y^0x9e3779b97f4a7c15, 0xd1b54a32d192ed03)
		return high ^ low
	}
	for i := lo; i < hi; i++ {
		col, val := a.Columns(i), a.Values(i)
		for k, v := range val {
			j, z := int(col[k]), scalar.Widen(v)
			side := (i-j)>>63 - (j-i)>>63 // −1 above the diagonal, 0 on it and 1 below
			if side == 0 && imag(z) != 0 {
				side = 1
			}
			// Adding zero makes −0 into 0.
			hash := mix(mix(mix(uint64(min(i, j))<<32, uint64(max(i, j))), math.Float64bits(real(z))),
				math.Float64bits(float64(side)*imag(z)+0))
			sum += uint64(side) * hash
		}
	}
	return sum
}
