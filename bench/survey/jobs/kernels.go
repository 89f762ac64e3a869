package jobs

import (
	"math"

	"github.com/gopherlab/gopherlab/ops"
	"github.com/gopherlab/gopherlab/ops/rng"
)

func init() {
	long, longer := [3]int{1001, 200_003, 2_000_003}, [3]int{1001, 2_000_003, 20_000_003}
	add(
		Group{Area: "vectors", Name: "kernels in Go", Dim: 3, CPU: [3]int{10, 60, 130}, GPU: [3]int{10, 160, 345},
			Jobs: kernelJobs, Peer: `
x, y, z = (xp.random.rand(n**3) for _ in range(3))
flat, solid = x.reshape(n, n * n), x.reshape(n, n, n)
np.save("peer.npy", np.random.rand(n, n, n))`},
		Group{Area: "vectors", Name: "sorting and sums", Dim: 1, CPU: long, GPU: longer, Jobs: sortingJobs, Peer: `
x, z, sums = xp.random.randn(n), xp.zeros(n), xp.zeros(n // 10)
cell = xp.random.randint(0, n // 10, n)`},
		Group{Area: "vectors", Name: "single draws", Dim: 1, CPU: [3]int{100, 1000, 10_000},
			GPU: [3]int{100, 1000, 10_000}, Jobs: drawJobs, Peer: "import random"},
	)
}

func kernelJobs(side int) []Job {
	n, g := side*side*side, rng.New(1)
	x, y, z := ops.Zeros[float64](n), ops.Ones[float64](n), ops.Zeros[float64](n)
	rng.Uniform(g, x, 0, 1)
	flat, flatOut := x.Grid2(side*side, side), z.Grid2(side*side, side)
	solid, solidOut := x.Grid3(side, side, side), z.Grid3(side, side, side)
	rows, plane := ops.Zeros[float64](side), ops.NewGrid2[float64](side, side)
	check(ops.WriteNPY("flat.npy", flat))
	check(ops.WriteNPY("solid.npy", solid))
	return []Job{
		{"For", 16 * n, "xp.sqrt(x, out=z)", func() {
			ops.For(n, func(i int) { z.Set(i, math.Sqrt(x.At(i))) })
		}},
		{"For2", 16 * n, "xp.roll(flat, 1, 1) - flat", func() {
			ops.For2(side*side, side, func(i, j int) { flatOut.Set(i, j, flat.Wrap(i-1, j)-flat.At(i, j)) })
		}},
		{"For3", 16 * n, "xp.roll(solid, 1, 0) - solid", func() {
			ops.For3(side, side, side, func(i, j, k int) {
				solidOut.Set(i, j, k, solid.Wrap(i, j, k-1)-solid.At(i, j, k))
			})
		}},
		{"Map", 16 * n, "xp.exp(x, out=z)", func() { ops.Map(z, x, math.Exp) }},
		{"Map2", 24 * n, "xp.divide(x, y, out=z)", func() {
			ops.Map2(z, x, y, func(a, b float64) float64 { return a / b })
		}},
		{"Map3", 24 * n, "xp.where(x < 0.5, y, x)", func() {
			ops.Map3(z, x, y, x, func(test, a, b float64) float64 {
				if test < 0.5 {
					return a
				}
				return b
			})
		}},
		{"SumOver", 8 * n, "x.sum().item()", func() { ops.SumOver(n, func(i int) float64 { return x.At(i) }) }},
		{"SumOver2", 8 * n, "flat.sum().item()", func() {
			ops.SumOver2(side*side, side, func(i, j int) float64 { return flat.At(i, j) })
		}},
		{"SumOver3", 8 * n, "solid.sum().item()", func() {
			ops.SumOver3(side, side, side, func(i, j, k int) float64 { return solid.At(i, j, k) })
		}},
		{"MinOver", 8 * n, "x.min().item()", func() { ops.MinOver(n, func(i int) float64 { return x.At(i) }) }},
		{"MaxOver", 8 * n, "x.max().item()", func() { ops.MaxOver(n, func(i int) float64 { return x.At(i) }) }},
		{"Lanes, uniform", 8 * n, "xp.random.rand(n**3)", func() {
			lanes := g.Lanes()
			ops.For(n, func(i int) { z.Set(i, lanes.At(i).Float64()) })
		}},
		{"Lanes, a draw of each other kind", 8 * n, "", func() {
			lanes := g.Lanes()
			ops.For(n, func(i int) {
				r := lanes.At(i)
				z.Set(i, r.NormFloat64()+r.ExpFloat64()+float64(r.Float32())+float64(r.IntN(6))+float64(r.Uint64()>>60))
			})
		}},
		{"SumAlong2, x", 8 * n, "flat.sum(1)", func() { ops.SumAlong2(rows, flat, 0) }},
		{"SumAlong3, x", 8 * n, "solid.sum(2)", func() { ops.SumAlong3(plane, solid, 0) }},
		{"SumAlong3, z", 8 * n, "solid.sum(0)", func() { ops.SumAlong3(plane, solid, 2) }},
		{"Like", 0, "xp.zeros_like(solid)", func() { ops.Like(solid).Free() }},
		{"Ones", 8 * n, "xp.ones(n**3)", func() { ops.Ones[float64](n).Free() }},
		{"Linspace", 8 * n, "xp.linspace(0, 1, n**3)", func() { ops.Linspace(0, 1, n).Free() }},
		{"Clone and To of grids", 64 * n, "[x.copy() for _ in range(4)]", func() {
			flat.Clone().Free()
			solid.Clone().Free()
			flat.To(x.Device()).Free()
			solid.To(x.Device()).Free()
		}},
		{"ReadGrid2", 0, `xp.load("peer.npy")`, func() { must(ops.ReadGrid2[float64]("flat.npy")).Free() }},
		{"ReadGrid3", 0, `xp.load("peer.npy")`, func() { must(ops.ReadGrid3[float64]("solid.npy")).Free() }},
		{"accessors", 0, "", func() {
			flat.Dims()
			ops.NewGrid3[float32](1, 1, 1).Dims()
			_, _ = ops.IsKernel(math.Exp), ops.KernelSource()
		}},
	}
}

func sortingJobs(n int) []Job {
	g, cells := rng.New(1), make([]int, n)
	x, z, sums := ops.Zeros[float64](n), ops.Zeros[float64](n), ops.Zeros[float64](n/10)
	rng.Normal(g, x, 0, 1)
	rng.Ints(g, cells, 0, n/10)
	cell, order, counts := ops.FromSlice(cells), ops.Zeros[int](n), ops.Zeros[int](100)
	return []Job{
		{"CumSum", 16 * n, "xp.cumsum(x, out=z)", func() { ops.CumSum(z, x) }},
		{"CumSum of integers", 16 * n, "xp.cumsum(cell)", func() { ops.CumSum(order, cell) }},
		{"Sort", 0, "xp.sort(x)", func() { ops.Sort(z, x) }},
		{"Argsort", 0, "xp.argsort(x)", func() { ops.Argsort(order, x) }},
		{"Argsort of cells", 0, "xp.argsort(cell)", func() { ops.Argsort(order, cell) }},
		{"Histogram", 8 * n, "xp.histogram(x, 100, (-3, 3))", func() { ops.Histogram(counts, x, 100, -3, 3) }},
		{"ScatterAdd", 0, "xp.add.at(sums, cell, x)", func() { ops.ScatterAdd(sums, cell, x) }},
	}
}

func drawJobs(n int) []Job {
	g := rng.New(1)
	job := func(name, peer string, draw func()) Job {
		return Job{name, 0, "for _ in range(n): random." + peer, func() {
			for range n {
				draw()
			}
		}}
	}
	return []Job{
		job("Float64", "random()", func() { g.Float64() }),
		job("NormFloat64", "gauss()", func() { g.NormFloat64() }),
		job("ExpFloat64", "expovariate()", func() { g.ExpFloat64() }),
		job("IntN", "randrange(1000)", func() { g.IntN(1000) }),
	}
}
