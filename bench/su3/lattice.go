package main

import (
	"fmt"

	"github.com/gopherlab/gopherlab/bench/internal/bench"
	"github.com/gopherlab/gopherlab/internal/cuda"
	"github.com/gopherlab/gopherlab/internal/device"
	"github.com/gopherlab/gopherlab/ops"
	"github.com/gopherlab/gopherlab/ops/rng"
	"github.com/gopherlab/gopherlab/ops/su3"
)

// The double-precision instructions for each link, from Nsight Compute's
// sm__inst_executed_pipe_fp64. A heatbath is counted as an overrelaxation.
const (
	plaquetteWork = 373
	updateWork    = 1934
	cloverWork    = 1826
	stageWork     = 1961
	symanzikWork  = 6406
)

const roofSource = `__global__ void roof(double* out, double a, int steps) {
    double x[8];
    for (int k = 0; k < 8; k++) x[k] = threadIdx.x + k;
#pragma unroll 16
    for (int step = 0; step < steps; step++)
        for (double& v : x) v = fma(v, a, a);
    for (double v : x) if (v == 0) *out = v;
}`

// arithmeticRoof measures the fused multiply-adds that a GPU does in a second.
func arithmeticRoof(dev ops.Device) float64 {
	const threads, steps = 1 << 20, 2048
	out := device.Make[float64](dev, 1)
	k := device.Generated(dev, roofSource, "roof")
	return 8 * steps * threads / bench.Seconds(dev, func() { k.Launch(cuda.Cover(threads, 256), out, 0.5, int32(steps)) })
}

// usersPlaquette is the kernel of the manual.
func usersPlaquette[T ops.Complex](u *su3.Field[T]) float64 {
	return ops.SumOver(u.Sites(), func(i int) (sum float64) {
		x := u.Site(i)
		for mu := range 4 {
			for nu := range mu {
				a := u.At(x, mu).Mul(u.At(x.Step(mu, 1), nu))
				b := u.At(x, nu).Mul(u.At(x.Step(nu, 1), mu))
				sum += real(complex128(a.MulAdj(b).Trace()))
			}
		}
		return sum
	}) / float64(18*u.Sites())
}

// lattice prints a row. An update reads the field once for each of four colours
// and writes it once. Each of a flow step's three stages reads and writes it,
// the first two only as much as is read, and two pass on four complex128.
func lattice[T ops.Complex](m machine, size int) {
	g := rng.New(1)
	f := su3.Cold[T](size, size, size, size)
	defer f.Free()
	for range 3 {
		f.Sweep(g, 6, 1)
	}
	n, read := 4*f.Sites(), m.entriesRead()
	cell := func(seconds float64, entries, wide, work int) string {
		text := fmt.Sprintf("%s (%.0f%%", bench.Number(1e3*seconds), percent[T](m, entries*n, seconds)+percent[complex128](m, wide*n, seconds))
		if m.roof > 0 {
			text += fmt.Sprintf(", %.0f%%", 100*float64(work*n)/m.roof/seconds)
		}
		return text + ")"
	}
	sweep := m.seconds(func() { f.Sweep(g, 6, 4) })
	bench.Row(fmt.Sprintf("%d⁴", size), fmt.Sprintf("%T", T(0)),
		cell(m.seconds(func() { f.Plaquette() }), read, 0, plaquetteWork),
		bench.Number(1e3*m.seconds(func() { usersPlaquette(f) })),
		cell(sweep, 5*(4*read+9), 0, 5*updateWork), 5e-6*float64(n)/sweep,
		cell(m.seconds(func() { f.Clover() }), read, 0, cloverWork),
		cell(m.seconds(func() { f.Flow(0.001, 1) }), 5*read+9, 16, 3*stageWork),
		cell(m.seconds(func() { f.SymanzikFlow(0.001, 1) }), 5*read+9, 16, 3*symanzikWork))
}
