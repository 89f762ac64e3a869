package fourier

import (
	"math/cmplx"
	"slices"
	"testing"

	"github.com/gopherlab/gopherlab/internal/hostmem"
)

func TestVectorCodeGivesThePortableValues(t *testing.T) {
	if !hasFast {
		t.Skip("this CPU has no vector code")
	}
	defer func() { hasFast = true }()
	for n := 1; n <= 200; n++ {
		for _, width := range []int{1, 2, 3} {
			x := tabulate(n*width, func(k int) complex128 { return cmplx.Rect(1+float64(k%7), float64(k*k)) })
			var results [2][]complex128
			for i := range results {
				hasFast = i == 0
				z, half, back := slices.Clone(x), make([]complex128, (n+1)*width), make([]complex128, n*width)
				planFor(n, width == 2).apply(z, z, width)
				realLines(half, hostmem.Cast[float64](x), 2*n)
				inverseRealLines(hostmem.Cast[float64](back), half, 2*n, 0.3)
				results[i] = slices.Concat(z, half, back)
			}
			if !slices.Equal(results[0], results[1]) {
				t.Fatalf("%d sequences of %d entries differ", width, n)
			}
		}
	}
}
