package session_test

import (
	"strings"
	"testing"

	"github.com/gopherlab/gopherlab/internal/device"
	"github.com/gopherlab/gopherlab/internal/devtest"
	"github.com/gopherlab/gopherlab/internal/kernel/session"
	"github.com/gopherlab/gopherlab/internal/kernel/toolchain"
)

// The cells have the marks of TestNotebooks.
const kernelCells = `n, dt := 64, 0.25
u, next := ops.NewGrid2[float64](n, n), ops.NewGrid2[float64](n, n)
func source(x float64) float64 { return x }
type spring struct{ k float64 }
func (s spring) force(x float64) float64 { return -s.k * x }
ops.For2(n, n, func(i, j int) { u.Set(i, j, 1) })
step := func(i, j int) { next.Set(i, j, u.Wrap(i-1, j)+dt*source(1)) }
for range 4 {
	ops.For2(n, n, step)
	u, next = next, u
}
u.At(3, 5), strings.Contains(ops.KernelSource(), "run(")
=> 2 true
----
func source(x float64) float64 { return 10 * x * gain }
gain := 2.0
----
dt := 0.5
ops.For2(n, n, step)
next.At(0, 0)
=> 12
----
s := spring{3}
x := ops.Map(nil, ops.Linspace(0, 2, 3), s.force)
square := func(x float64) float64 { return x * x }
func larger[T cmp.Ordered](a, b T) T { return max(a, b) }
ops.Map2(nil, ops.Map(nil, x, square), ops.Map(nil, x, math.Abs), larger).Host(), ops.Map(nil, x, source).Host()
=> [0 9 36] [-0 -60 -120]
----
lanes := rng.New(1).Lanes()
ops.SumOver(1000, func(i int) float64 { return real(cmplx.Exp(complex(0, lanes.At(i).NormFloat64()))) }) / 1000 > 0.55
=> true
----
func outside(i int) float64 {
	return x.At(i + 1)
}
----
before := 7
ops.For(3, func(i int) {
	x.Set(0, outside(i)*0)
})
!! cell 6, line 2: index out of range [3] with length 3 in x.At, at index 2 of ops.For
----
before, u.At(1, 1), ops.SumOver(2, outside)
=> 7 2 -9
----
list := []float64{1}
ops.For(1, func(i int) {
	x.Set(i, list[i])
})
!! cell 9, line 3: a kernel cannot use the slice list
----
func noisy(i int) int { fmt.Print(i); return i }
ops.SumOver(1, noisy)
!! cell 10, line 1: a kernel cannot call fmt.Print
----
const scale = 2
scaled := func(i int) int { return scale * i }
ops.SumOver(3, scaled)
=> 6
----
const scale = 3
----
ops.SumOver(3, scaled)
=> 6
?? scale`

func TestKernelsInCells(t *testing.T) {
	devtest.Each(t, func(t *testing.T, dev *device.Device) {
		n := openOn(t, dev)
		for cell := range strings.SplitSeq(kernelCells, "\n----\n") {
			n.check(cell)
		}
		mustContain(t, strings.Join(n.run("%timeit ops.For2(n, n, step)").events, ""), "GB/s in kernels")
		n.run("func spin(turns float64) { ops.For(3, func(i int) { for k := 0.0; k < turns; k++ { x.Set(i, 5) } }) }\nspin(1)")
		mustContain(t, n.interrupt(`spin(1); fmt.Println("begun"); spin(math.Inf(1))`).failure(), "Interrupt")
		n.expect("ops.SumOver(3, x.At) + u.At(0, 0)", "17")
	})
}

func TestKernelsInOwnPackages(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	const head = "package lib\nimport \"" + toolchain.Module + "/ops\"\n"
	write(t, dir, map[string]string{
		"go.mod": "module mine.test/m\ngo 1.26", "plain/p.go": "package plain\nfunc Twice(x float64) float64 { return 2 * x }",
		"lib/lib.go": head + `import "mine.test/m/plain"
			func Shift(x *ops.Vector[float64], by int) float64 {
				return ops.SumOver(3, func(i int) float64 { return plain.Twice(x.At(i + by)) })
			}
			func Adding(a float64) func(float64) float64 { return func(x float64) float64 { return x + a } }`,
		"bad/lib.go": head + "func F(list []int) { ops.For(1, func(i int) { _ = list[i] }) }",
	})
	n := openWith(t, session.Config{Dir: dir})
	n.run(`import "mine.test/m/plain"` + "\nx := ops.Linspace(1, plain.Twice(2), 4)")
	n.expect(`import "mine.test/m/lib"`+"\nlib.Shift(ops.Map(nil, x, lib.Adding(10)), 1)", "78")
	n.expect("ops.IsKernel(lib.Adding(1)) == nil", "true")
	mustContain(t, n.try("lib.Shift(x, 2)").failure(), "lib.go:5", "at index 2 of ops.SumOver")
	mustContain(t, n.try(`import "mine.test/m/bad"`).failure(), "lib.go:3", "use the slice list")
}
