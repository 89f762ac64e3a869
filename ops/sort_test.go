package ops_test

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/gopherlab/gopherlab/internal/devtest"
	"github.com/gopherlab/gopherlab/internal/hostmem"
	"github.com/gopherlab/gopherlab/ops"
)

// lengths lie on both sides of the sizes of warps, tiles and pieces.
func lengths() []int { return []int{0, 1, 25, 33, 2049, 4096, devtest.Sized(140_001, 9001)} }

func tabulate[T any](n int, f func(i int) T) []T {
	s := make([]T, n)
	for i := range s {
		s[i] = f(i)
	}
	return s
}

type cellNumber int16

func TestSortAndArgsort(t *testing.T) {
	devtest.Each(t, func(t *testing.T, _ ops.Device) {
		r := rand.New(rand.NewPCG(1, 2))
		odd := []float64{0, math.Copysign(0, -1), math.NaN(), -math.NaN(), math.Inf(1), math.Inf(-1), 5e-324, 1, -1}
		sorts(t, "normal", func(int) float64 { return r.NormFloat64() })
		sorts(t, "any bits", func(int) float32 { return math.Float32frombits(r.Uint32()) })
		sorts(t, "odd", func(int) float64 { return odd[r.IntN(len(odd))] })
		sorts(t, "odd, single", func(int) float32 { return float32(odd[r.IntN(len(odd))]) })
		sorts(t, "of all sizes", func(int) uint64 { return r.Uint64() >> r.IntN(64) })
		sorts(t, "about zero", func(int) int { return r.IntN(3000) - 1500 })
		sorts(t, "one outlier", func(i int) int64 { return cmp.Or(int64(i%70_001), math.MinInt64) })
		sorts(t, "descending", func(i int) int32 { return int32(-i) })
		sorts(t, "equal", func(int) uint32 { return 7 })
		sorts(t, "bytes", func(int) int8 { return int8(r.Uint32()) })
		sorts(t, "named", func(int) cellNumber { return cellNumber(r.Uint32()) })
	})
}

func sorts[T ops.Ordered](t *testing.T, name string, entry func(i int) T) {
	isNaN := func(v T) bool { return math.IsNaN(float64(v)) }
	for _, n := range lengths() {
		s, want := tabulate(n, entry), tabulate(n, func(i int) int { return i })
		slices.SortFunc(want, func(i, j int) int {
			if isNaN(s[i]) != isNaN(s[j]) {
				return cmp.Compare(s[j], s[i]) // which has NaN first
			}
			return cmp.Or(cmp.Compare(s[i], s[j]), i-j)
		})
		x := ops.FromSlice(append([]T{0}, s...)).Slice(1, n+1)
		if got := ops.Argsort(nil, x).Host(); !slices.Equal(got, want) {
			t.Errorf("%s, %d entries: the order is wrong", name, n)
		}
		got := ops.Sort(x, x).Host()
		if !slices.EqualFunc(got, want, func(v T, i int) bool { return cmp.Compare(v, s[i]) == 0 }) {
			t.Errorf("%s, %d entries: they are not sorted", name, n)
		}
		if byteSum(got) != byteSum(s) {
			t.Errorf("%s, %d entries: the signs of zeros or the bits of NaNs have changed", name, n)
		}
	}
}

// byteSum adds up the bytes of s, which gives the same in any order.
func byteSum[T any](s []T) (sum int) {
	for _, b := range hostmem.Cast[byte](s) {
		sum += int(b)
	}
	return sum
}

func TestSortOntoItsOwnMemory(t *testing.T) {
	devtest.Each(t, func(t *testing.T, _ ops.Device) {
		x := ops.FromSlice([]int{30, 10, 20, 0})
		if ops.Sort(x.Slice(1, 4), x.Slice(0, 3)); !slices.Equal(x.Host(), []int{30, 10, 20, 30}) {
			t.Errorf("a shifted sort gives %v", x)
		}
		if ops.Argsort(x, x); !slices.Equal(x.Host(), []int{1, 2, 0, 3}) {
			t.Errorf("the order in place is %v", x)
		}
		devtest.Panics(t, func() { ops.Argsort(ops.Zeros[int](3), x) }, "ops.Argsort", "length 3", "4 is needed")
		devtest.Panics(t, func() { ops.Sort[int](nil, nil) }, "ops.Sort", "nil")
	})
}

// Particles are sorted by their cell, and each cell learns where its own end.
func ExampleArgsort() {
	type particle struct{ X, Charge float64 }
	particles := ops.FromSlice([]particle{{2.5, 1}, {0.1, -1}, {2.2, 1}, {0.7, 2}})
	cell := ops.Map(nil, particles, translated201(func(p particle) int { return int(p.X) }))
	sorted := ops.Map(nil, ops.Argsort(nil, cell), translated202(func(i int) particle { return particles.At(i) }, &particles))
	ends := ops.CumSum(nil, ops.Histogram(nil, cell, 3, 0, 3))
	fmt.Println(sorted.Host(), ends.Host())
	// Output: [{0.1 -1} {0.7 2} {2.5 1} {2.2 1}] [2 2 4]
}
