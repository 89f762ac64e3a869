package direct

import (
	"math"
	"slices"

	"github.com/gopherlab/gopherlab/internal/kernels/buildcsr"
	"github.com/gopherlab/gopherlab/internal/observe"
)

// IC returns the values, on the pattern of a Hermitian matrix whose diagonal has one sign, of
// L + D' + Lᴴ such that (D + L)·D⁻¹·(D + Lᴴ) is its incomplete Cholesky factorisation without
// fill, where D is what diagonal incomplete Cholesky makes of D'. If a pivot fails, the diagonal is
// raised by shift times itself (Manteuffel, Math. Comp. 34, 1980). A dominant diagonal never fails.
func IC[W Wide](a *buildcsr.CSR[W]) (values []W, shift float64) {
	c := *a
	c.Val = make([]W, len(a.Val))
	for !incompleteCholesky(&c, a.Val, shift) {
		if shift = max(2*shift, 1e-3); math.IsInf(shift, 0) {
			return nil, shift
		}
	}
	if shift > 0 { // The least shift that works leaves pivots near zero.
		for shift *= 1.5; !incompleteCholesky(&c, a.Val, shift); {
			shift *= 2
		}
	}
	return c.Val, shift
}

func incompleteCholesky[W Wide](c *buildcsr.CSR[W], values []W, shift float64) bool {
	observe.Poll()
	copy(c.Val, values)
	pivots, dense := make([]float64, c.Rows), make([]W, c.Rows) // dense is the row so far, over the pivots
	for i := range c.Rows {
		col, row := c.Columns(i), c.Values(i)
		own, _ := slices.BinarySearch(col, int32(i))
		diagonal := realPart(row[own]) * (1 + shift)
		pivot := diagonal
		for k, j := range col[:own] {
			other, mirror := c.Values(int(j)), c.Columns(int(j))
			for m := 0; mirror[m] < j; m++ {
				row[k] -= dense[mirror[m]] * conj(other[m])
			}
			if m, stored := slices.BinarySearch(mirror, int32(i)); stored {
				other[m] = conj(row[k])
			} else {
				row[k] = 0
			}
			dense[j] = times(row[k], 1/pivots[j])
			pivot -= realPart(dense[j] * conj(row[k]))
		}
		for _, j := range col[:own] {
			dense[j] = 0
		}
		if !(pivot/diagonal > 1e-3) {
			return false
		}
		row[own], pivots[i] = times(W(1), diagonal), pivot
	}
	return true
}
