package ops_test

import (
	"math"
	"slices"
	"testing"

	"github.com/gopherlab/gopherlab/internal/devtest"
	"github.com/gopherlab/gopherlab/ops"
)

func counting(n int) []int { return tabulate(n, func(i int) int { return i }) }

func TestGridsHaveXFastest(t *testing.T) {
	devtest.Each(t, func(t *testing.T, dev ops.Device) {
		flat, solid := ops.NewGrid2[int](3, 2), ops.NewGrid3[int](2, 3, 4)
		flat.SetHost(counting(6))
		solid.SetHost(counting(24))
		got := []int{
			flat.At(2, 0), flat.At(0, 1), flat.Wrap(-1, 2), flat.Wrap(-6, -7), flat.Wrap(math.MaxInt, math.MinInt),
			solid.At(1, 2, 3), solid.At(0, 1, 0), solid.Wrap(2, -1, 9),
		}
		if want := []int{2, 3, 2, 3, 1, 23, 2, 10}; !slices.Equal(got, want) {
			t.Errorf("got %v, want %v", got, want)
		}
		flat.Set(1, 1, -4)
		solid.Set(1, 0, 2, -13)
		if flat.Vector().At(4) != -4 || solid.Host()[13] != -13 {
			t.Errorf("after Set they are %v and %v", flat.Host(), solid.Host())
		}
		if nx, ny, nz := solid.Dims(); !slices.Equal(solid.Shape(), []int{nx, ny, nz}) || nz != 4 || solid.Len() != 24 {
			t.Errorf("the size of %v is %v", solid, solid.Shape())
		}
		if got, want := flat.String(), "Grid2[int] of 3×2 on "+dev.String()+": [0 1 2 3 -4 5]"; got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	})
}

func TestGridsShareOnlyWithTheirVector(t *testing.T) {
	devtest.Each(t, func(t *testing.T, _ ops.Device) {
		x := ops.Zeros[float64](8)
		g := x.Slice(2, 8).Grid2(2, 3)
		clone, host := g.Clone(), g.To(ops.CPU())
		ops.Fill(g.Vector(), 1)
		if !slices.Equal(x.Host(), []float64{0, 0, 1, 1, 1, 1, 1, 1}) || clone.At(1, 2) != 0 || host.At(1, 2) != 0 {
			t.Errorf("the vector is %v, and the copies %v and %v", x, clone, host)
		}
		g.Free()
		devtest.Panics(t, func() { x.At(0) }, "freed")
		devtest.Panics(t, func() { g.Set(0, 0, 1) }, "freed")
	})
}

func TestGridMisuse(t *testing.T) {
	g := ops.NewGrid2[float32](3, 2)
	devtest.Panics(t, func() { g.At(3, 0) }, "[3 0]", "3×2")
	devtest.Panics(t, func() { g.Set(-1, 1, 0) }, "[-1 1]", "3×2")
	devtest.Panics(t, func() { ops.NewGrid3[int](2, 2, 2).At(0, 0, 2) }, "[0 0 2]", "2×2×2")
	devtest.Panics(t, func() { ops.NewGrid2[int](0, 2).Wrap(0, 0) }, "0×2")
	devtest.Panics(t, func() { g.SetHost(make([]float32, 5)) }, "6", "5")
	devtest.Panics(t, func() { g.Vector().Grid2(4, 2) }, "4×2", "length 6")
	devtest.Panics(t, func() { ops.NewGrid2[int](-1, -1) }, "ops.NewGrid2", "-1×-1")
	devtest.Panics(t, func() { ops.NewGrid3[int](1<<32, 1<<32, 1) }, "too large")
	devtest.Panics(t, func() { ops.NewGrid2[struct{ Name string }](1, 1) }, "string")
	devtest.Panics(t, func() { ops.Zeros[[]int](1) }, "slice")
	devtest.Panics(t, func() { ops.Zeros[struct{}](1) }, "no number")
}

// padded has fields of every size, in an order that leaves gaps.
type padded struct {
	Flag bool
	Z    complex128
	Pair [2]struct {
		Small int8
		X     float32
	}
	Count uint16
}

func paddedOf(k int) (p padded) {
	p.Flag, p.Z, p.Count = k%2 == 0, complex(float64(k), 1), uint16(3*k)
	p.Pair[0].Small, p.Pair[1].X = int8(-k), float32(k)/2
	return p
}

func TestVectorsOfStructs(t *testing.T) {
	devtest.Each(t, func(t *testing.T, dev ops.Device) {
		for _, n := range []int{7, devtest.Sized(40_001, 101)} {
			want := tabulate(n, paddedOf)
			x := ops.FromSlice(want)
			view := x.Slice(1, n-1).Slice(1, n-2)
			view.Set(0, paddedOf(-5))
			view.Slice(1, 3).SetHost([]padded{paddedOf(-6), {}})
			want[2], want[3], want[4] = paddedOf(-5), paddedOf(-6), padded{}
			for name, got := range map[string]*ops.Vector[padded]{
				"a view": view, "its clone": view.Clone(), "its copy to the CPU and back": view.To(ops.CPU()).To(dev),
			} {
				if !slices.Equal(got.Host(), want[2:n-1]) || got.At(n-4) != want[n-2] {
					t.Errorf("of %d entries, %s is %v", n, name, got)
				}
			}
			if !slices.Equal(x.Host(), want) || len(x.Slice(n, n).Clone().Host()) != 0 {
				t.Errorf("of %d entries, the whole is %v", n, x)
			}
		}
	})
}

func TestLikeOnesAndLinspace(t *testing.T) {
	devtest.Each(t, func(t *testing.T, dev ops.Device) {
		g := ops.FromSlice(tabulate(6, paddedOf)).Grid3(1, 2, 3)
		like := ops.Like(g)
		if !slices.Equal(like.Shape(), g.Shape()) || !slices.Equal(like.Host(), make([]padded, 6)) {
			t.Errorf("Like gives %v", like)
		}
		ones := ops.Ones[complex64](3)
		if like := ops.Like(ones.To(ops.CPU())); like.Device() != ops.CPU() || like.Len() != 3 || ops.Sum(like) != 0 {
			t.Errorf("Like gives %v", like)
		}
		if ones.Device() != dev || !slices.Equal(ones.Host(), []complex64{1, 1, 1}) {
			t.Errorf("Ones gives %v", ones)
		}
		const most = math.MaxFloat64
		// The first four are what numpy.linspace gives.
		for _, want := range [][]float64{
			{0, 0.25, 0.5, 0.75, 1}, {1, 0.7, 0.4, 0.1}, {2, 2}, {3}, {-most, -most / 2, 0, most / 2, most},
		} {
			got := ops.Linspace(want[0], want[len(want)-1], len(want)).Host()
			if !slices.EqualFunc(got, want, func(a, b float64) bool {
				return a == b ||
					math.Abs(a/b-1) < 1e-15 && len(want) > 4
			}) {
				t.Errorf("Linspace gives %v, want %v", got, want)
			}
		}
		if got := ops.Linspace(3, 9, 1).At(0); got != 3 || ops.Linspace(0, 1, 0).Len() != 0 {
			t.Errorf("one number from 3 to 9 is %v", got)
		}
		devtest.Panics(t, func() { ops.Linspace(0, 1, -1) }, "negative")
	})
}
