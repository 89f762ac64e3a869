package ops_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/gopherlab/gopherlab/internal/devtest"
	"github.com/gopherlab/gopherlab/ops"
)

// A mixture has a field of each kind that can be summed. Its small whole numbers add exactly in any order.
type mixture struct {
	A int32
	B [2]float64
	C complex64
	D uint64
	E float32
	F complex128
}

func mixtureOf(k int) mixture {
	x := float64(k)
	return mixture{int32(k), [2]float64{x, -2 * x}, complex(float32(k), float32(-k)),
		uint64(k), float32(k), complex(x, 3*x)}
}

func mixtures(s []int) []mixture {
	return tabulate(len(s), func(i int) mixture { return mixtureOf(s[i]) })
}

func smallNumbers(n int) []int {
	r := rand.New(rand.NewPCG(uint64(n), 0))
	return tabulate(n, func(int) int { return r.IntN(19) - 8 })
}

func TestCumSum(t *testing.T) {
	devtest.Each(t, func(t *testing.T, dev ops.Device) {
		for _, n := range append(lengths(), 1<<15, 1<<15+1) {
			s, sum := smallNumbers(n+2), 0
			want := tabulate(n, func(i int) int { sum += s[i+1]; return sum })
			x := ops.FromSlice(mixtures(s))
			for name, dst := range map[string]func(x *ops.Vector[mixture]) *ops.Vector[mixture]{
				"anew":     func(*ops.Vector[mixture]) *ops.Vector[mixture] { return nil },
				"in place": func(x *ops.Vector[mixture]) *ops.Vector[mixture] { return x.Slice(1, n+1) },
				"shifted":  func(x *ops.Vector[mixture]) *ops.Vector[mixture] { return x.Slice(2, n+2) },
			} {
				x := x.Clone()
				if got := ops.CumSum(dst(x), x.Slice(1, n+1)).Host(); !slices.Equal(got, mixtures(want)) {
					t.Errorf("%d entries, %s: the sums are wrong", n, name)
				}
			}
		}
		// Single precision would lose a percent here, and a GPU needs three levels of tiles.
		n := devtest.Sized(2048*2048+5, 5000)
		tenths := ops.Fill(ops.Zeros[float32](n), 0.1)
		if got, want := ops.CumSum(nil, tenths).At(n-1), float32(float64(n)*float64(float32(0.1))); got != want {
			t.Errorf("%d tenths add up to %v, want %v", n, got, want)
		}
		devtest.Panics(t, func() { ops.CumSum(nil, ops.Zeros[int8](3)) }, "ops.CumSum", "int8", "ops.Map")
		devtest.Panics(t, func() { ops.CumSum(ops.Zeros[int](2), ops.Zeros[int](3)) }, "length 2", "3 is needed")
	})
}

func TestScatterAdd(t *testing.T) {
	devtest.Each(t, func(t *testing.T, _ ops.Device) {
		for _, n := range lengths() {
			scatters[int](t, n, 1)
			scatters[int8](t, n, 128)
			scatters[uint16](t, n, 1000)
			scatters[int32](t, n, 70_000)
		}
	})
}

func scatters[I ops.Integer](t *testing.T, n, bins int) {
	r := rand.New(rand.NewPCG(3, 4))
	index := tabulate(n, func(int) I { return I(r.IntN(1 + r.IntN(bins))) })
	values, want := smallNumbers(n), smallNumbers(bins)
	dst := ops.FromSlice(mixtures(want))
	for i, k := range index {
		want[k] += values[i]
	}
	got := ops.ScatterAdd(dst, ops.FromSlice(index), ops.FromSlice(mixtures(values))).Host()
	if !slices.Equal(got, mixtures(want)) {
		t.Errorf("%d values into %d bins by %T: the sums are wrong", n, bins, I(0))
	}
}

func TestScatterAddRepeatsAndKeepsDigits(t *testing.T) {
	devtest.Each(t, func(t *testing.T, _ ops.Device) {
		n := devtest.Sized(1_000_000, 5000)
		index := ops.FromSlice(tabulate(n, func(i int) int { return i * i % 7 }))
		values := ops.FromSlice(random[float64](1, n))
		a, b := ops.ScatterAdd(ops.Zeros[float64](7), index, values), ops.ScatterAdd(ops.Zeros[float64](7), index, values)
		if !slices.Equal(a.Host(), b.Host()) {
			t.Errorf("one time gives %v, and another %v", a.Host(), b.Host())
		}
		got := ops.ScatterAdd(ops.Zeros[float32](1), ops.Zeros[int](n), ops.Fill(ops.Zeros[float32](n), 0.1)).At(0)
		if want := float32(float64(n) * float64(float32(0.1))); got != want {
			t.Errorf("%d tenths add up to %v, want %v", n, got, want)
		}
		x := ops.FromSlice([]int{1, 2, 0})
		if ops.ScatterAdd(x, x, x); !slices.Equal(x.Host(), []int{1, 3, 2}) {
			t.Errorf("a vector that is all three operands becomes %v", x)
		}
	})
}

func TestScatterAddNamesABadIndex(t *testing.T) {
	devtest.Each(t, func(t *testing.T, _ ops.Device) {
		dst, values := ops.Zeros[float64](300), ops.Ones[float64](3)
		devtest.Panics(t, func() { ops.ScatterAdd(dst, ops.FromSlice([]int{0, 300, -1}), values) },
			"entry 1 of index is 300", "length 300")
		devtest.Panics(t, func() { ops.ScatterAdd(dst, ops.FromSlice([]int8{0, 1, -1}), values) },
			"entry 2 of index is -1")
		devtest.Panics(t, func() { ops.ScatterAdd(dst, ops.FromSlice([]uint64{1 << 63, 0, 0}), values) },
			"is 9223372036854775808")
		devtest.Panics(t, func() { ops.ScatterAdd(dst.Slice(0, 0), ops.Zeros[int](3), values) },
			"entry 0 of index is 0", "length 0")
		devtest.Panics(t, func() { ops.ScatterAdd(dst, ops.Zeros[int](2), values) },
			"values has length 3", "2 is needed")
		devtest.Panics(t, func() { ops.ScatterAdd(nil, ops.Zeros[int](3), values) }, "dst is nil")
		if ops.Norm1(dst) != 0 {
			t.Errorf("dst has changed to %v", dst)
		}
	})
}

func TestHistogram(t *testing.T) {
	devtest.Each(t, func(t *testing.T, _ ops.Device) {
		r := rand.New(rand.NewPCG(5, 6))
		for _, bins := range []int{1, 10, 49, devtest.Sized(20_000, 12_300)} {
			// The edges and their neighbours are where rounding would put an entry in the wrong bin.
			const low, high = -0.3, 1.1
			edges := ops.Linspace(low, high, bins+1).Host()
			s := append(tabulate(devtest.Sized(100_000, 100), func(int) float64 { return r.NormFloat64() }),
				math.NaN(), math.Inf(1))
			for _, e := range edges {
				s = append(s, math.Nextafter(e, -9), e, math.Nextafter(e, 9))
			}
			want := make([]int, bins)
			for _, v := range s {
				if k, onEdge := slices.BinarySearch(edges, v); onEdge {
					want[min(k, bins-1)]++
				} else if k > 0 && k <= bins {
					want[k-1]++
				}
			}
			got := ops.Histogram(ops.FromSlice(want), ops.FromSlice(s), bins, low, high).Host()
			if !slices.Equal(got, want) {
				t.Errorf("the counts of %d bins are wrong", bins)
			}
		}
		for _, got := range []*ops.Vector[int]{
			ops.Histogram(nil, ops.FromSlice([]int8{-1, 1, 1, -128}), 3, -1, 2),
			ops.Histogram(nil, ops.FromSlice([]uint16{65535, 65535, 65533}), 3, 65533, 65536),
			ops.Histogram(nil, ops.FromSlice([]float32{0, 3, 2.5}), 3, 0, 3),
		} {
			if !slices.Equal(got.Host(), []int{1, 0, 2}) {
				t.Errorf("got %v, want [1 0 2]", got)
			}
		}
		x := ops.Zeros[float64](0)
		if got := ops.Histogram(nil, x, 2, 0, 1).Host(); !slices.Equal(got, []int{0, 0}) {
			t.Errorf("no entries give %v", got)
		}
		for _, c := range [][3]float64{
			{0, 0, 1}, {-2, 1, 0}, {2, 1, 1}, {2, 1, 0}, {2, 0, math.Inf(1)}, {2, math.NaN(), 1}, {100, 1, 1 + 1e-15},
		} {
			devtest.Panics(t, func() { ops.Histogram(nil, x, int(c[0]), c[1], c[2]) }, "ops.Histogram", "bins from")
		}
		devtest.Panics(t, func() { ops.Histogram(ops.Zeros[int](3), x, 2, 0, 1) }, "length 3", "2 is needed")
	})
}

func TestSumAlong(t *testing.T) {
	devtest.Each(t, func(t *testing.T, _ ops.Device) {
		for _, size := range [][3]int{{3, 4, 5}, {300, 2, 17}, {1, 530, 1}, {2, 0, 3}} {
			nx, ny, nz := size[0], size[1], size[2]
			s := smallNumbers(nx * ny * nz)
			want := [3][]int{make([]int, ny*nz), make([]int, nx*nz), make([]int, nx*ny)}
			for at, v := range s {
				i, j, k := at%nx, at/nx%ny, at/nx/ny
				want[0][k*ny+j] += v
				want[1][k*nx+i] += v
				want[2][j*nx+i] += v
			}
			x := ops.FromSlice(mixtures(s))
			for axis, shape := range [][]int{{ny, nz}, {nx, nz}, {nx, ny}} {
				got := ops.SumAlong3(nil, x.Grid3(nx, ny, nz), axis)
				if !slices.Equal(got.Shape(), shape) || !slices.Equal(got.Host(), mixtures(want[axis])) {
					t.Errorf("%v along axis %d: the sums are wrong, of shape %v", size, axis, got.Shape())
				}
			}
			if got := ops.SumAlong2(nil, x.Grid2(nx, ny*nz), 0); !slices.Equal(got.Host(), mixtures(want[0])) {
				t.Errorf("%v as rows: the sums are wrong", size)
			}
			got := ops.SumAlong2(ops.FromSlice(mixtures(want[2])), x.Grid2(nx*ny, nz), 1)
			if !slices.Equal(got.Host(), mixtures(want[2])) {
				t.Errorf("%v as columns: the sums are wrong", size)
			}
		}
		g := ops.NewGrid3[float64](2, 3, 4)
		devtest.Panics(t, func() { ops.SumAlong3(nil, g, 3) }, "2×3×4 has no axis 3")
		devtest.Panics(t, func() { ops.SumAlong3(ops.NewGrid2[float64](4, 3), g, 0) }, "dst is 4×3, but 3×4 is needed")
		devtest.Panics(t, func() { ops.SumAlong2(ops.Zeros[int](2), ops.NewGrid2[int](2, 3), 0) },
			"length 2", "3 is needed")
		devtest.Panics(t, func() { ops.SumAlong2(nil, ops.NewGrid2[bool](2, 3), 0) }, "bool", "ops.Map")
		devtest.Panics(t, func() { ops.SumAlong2[int](nil, nil, 0) }, "grid is nil")
	})
}
