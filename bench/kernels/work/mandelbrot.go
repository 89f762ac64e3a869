package work

import "github.com/gopherlab/gopherlab/ops"

// Mandelbrot counts the steps, up to 256, until each of n×n points escapes.
func Mandelbrot(n int) Simulation {
	counts := ops.NewGrid2[int32](n, n)
	step := func() {
		ops.For2(n, n, func(i, j int) {
			c := complex(3*float64(i)/float64(n)-2, 3*float64(j)/float64(n)-1.5)
			z, count := 0i, int32(0)
			for count < 256 && real(z)*real(z)+imag(z)*imag(z) <= 4 {
				z = z*z + c
				count++
			}
			counts.Set(i, j, count)
		})
	}
	return Simulation{step, func() float64 {
		return float64(ops.SumOver2(n, n, func(i, j int) int { return int(counts.At(i, j)) }))
	}}
}
