//go:build !amd64

package fourier

var hasFast = false

// Without assembly these are never called.
var (
	fastPasses   [fastRadix + 1]fastPass
	firstPass4   func(y, x, twiddles *complex128, factors *factors, m int)
	untangleFast func(dst, x, w *complex128, apart, pairs int, scale, sign float64)
)
