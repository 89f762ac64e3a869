package ops_test

import (
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/gopherlab/gopherlab/internal/devtest"
	"github.com/gopherlab/gopherlab/ops"
)

type particle struct {
	At    struct{ X, Y float64 }
	V     [2]float32
	Mass  float64
	Alive bool
}

// NumPy wrote records.npy in Fortran's order, with padding, a big-endian field, and one of text.
func TestReadRecordsOfNumPy(t *testing.T) {
	g, err := ops.ReadGrid2[particle]("testdata/records.npy")
	if err != nil || !slices.Equal(g.Shape(), []int{3, 2}) {
		t.Fatal(g, err)
	}
	for k, got := range g.Host() {
		want := particle{V: [2]float32{float32(k), float32(2 * k)}, Mass: float64(k) + 0.5, Alive: k%2 == 1}
		want.At.X, want.At.Y = float64(-k), float64(10*k)
		if got != want {
			t.Errorf("entry %d is %v, want %v", k, got, want)
		}
	}
	refused[float64](t, "testdata/records.npy", "records with the fields [tag")
	refused[struct{ Charge int }](t, "testdata/records.npy", "no field Charge")
	refused[struct{ V [3]float64 }](t, "testdata/records.npy", "shape [2] in the file, and [3] in Go")
	refused[struct{ Mass int }](t, "testdata/records.npy", "cannot hold 0.5")
	refused[struct{ Tag int }](t, "testdata/records.npy", `"S3" is not supported`)
}

func refused[T any](t *testing.T, path, want string) {
	t.Helper()
	if x, _, err := ops.ReadNPY[T](path); err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got %v and %v, want an error with %q", x, err, want)
	}
}

func written[T any](t *testing.T, x ops.Entries[T], shape ...int) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "x.npy")
	if err := ops.WriteNPY(path, x, shape...); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestGridsKeepTheirShapeInFiles(t *testing.T) {
	devtest.Each(t, func(t *testing.T, _ ops.Device) {
		if g, err := ops.ReadGrid2[int8]("testdata/fortran.npy"); err != nil || g.At(2, 0) != 2 || g.At(0, 1) != 3 {
			t.Errorf("arange(6).reshape(2, 3) gives %v, %v", g, err)
		}
		if _, err := ops.ReadGrid3[int]("testdata/fortran.npy"); err == nil || !strings.Contains(err.Error(), "[2 3]") {
			t.Errorf("two axes for three give %v", err)
		}
		type greek struct {
			ρ    float32
			_, _ int8
			Sub  [2]struct{ Z complex128 }
		}
		gridReturns(t, "'<i8', 'fortran_order': False, 'shape': (4,3,2,)", func(k int) int { return math.MaxInt - k })
		gridReturns(t, "'<i2'", func(k int) cellNumber { return cellNumber(-k) })
		gridReturns(t, "'<b1'", func(k int) bool { return k%3 == 0 })
		gridReturns(t, "(4,3,2,2,1,)", func(k int) [2][1]uint8 { return [2][1]uint8{{uint8(k)}, {7}} })
		gridReturns(t, `[("A", '<i4', ()), ("B", '<f8', (2,)),`, mixtureOf)
		gridReturns(t, `\u03c1`, func(k int) (g greek) { g.ρ, g.Sub[1].Z = float32(k), 2i; return g })
		devtest.Panics(t, func() { _ = ops.WriteNPY("x.npy", (*ops.Grid2[int])(nil)) }, "ops.WriteNPY", "nil")
	})
}

func gridReturns[E comparable](t *testing.T, header string, entry func(k int) E) {
	t.Helper()
	want := ops.FromSlice(tabulate(25, entry)).Slice(1, 25).Grid3(2, 3, 4)
	path := written(t, want)
	got, err := ops.ReadGrid3[E](path)
	if err != nil || !slices.Equal(got.Shape(), want.Shape()) || !slices.Equal(got.Host(), want.Host()) {
		t.Errorf("%v reads back as %v, %v", want, got, err)
	}
	if data, err := os.ReadFile(path); err != nil || !strings.Contains(string(data), header) {
		t.Errorf("the file %.150q lacks %s: %v", data, header, err)
	}
	if x, _, err := ops.ReadNPY[E](written(t, ops.Zeros[E](0))); err != nil || x.Len() != 0 {
		t.Errorf("no entries read back as %v, %v", x, err)
	}
}

func TestLastAxisBecomesAStruct(t *testing.T) {
	type point struct{ X, Y, Z float32 }
	x, shape, err := ops.ReadNPY[point]("testdata/fortran.npy")
	if err != nil || !slices.Equal(shape, []int{2}) || x.At(1) != (point{3, 4, 5}) {
		t.Errorf("got %v of shape %v, %v", x, shape, err)
	}
	refused[[2]int](t, "testdata/fortran.npy", "must end in [2]")
}

func TestNoIntegerIsRounded(t *testing.T) {
	refused[float64](t, written(t, ops.FromSlice([]int{1, 1<<53 + 1})), "float64 cannot hold 9007199254740993")
	refused[float64](t, written(t, ops.FromSlice([]int{math.MaxInt})), "cannot hold")
	refused[complex64](t, written(t, ops.FromSlice([]int32{1<<24 + 1})), "cannot hold 16777217")
	refused[uint64](t, written(t, ops.FromSlice([]int8{-1})), "uint64 cannot hold -1")
	refused[int](t, written(t, ops.FromSlice([]uint64{1 << 63})), "cannot hold 9223372036854775808")
	refused[int8](t, written(t, ops.FromSlice([]int{128})), "int8 cannot hold 128")
	refused[bool](t, written(t, ops.FromSlice([]int{0, 2})), "only 0 and 1")
	refused[int](t, "testdata/complex.npy", "complex numbers")
	for _, v := range []float64{0.5, math.NaN(), math.Inf(-1), 0x1p63} {
		refused[int](t, written(t, ops.FromSlice([]float64{v})), "cannot hold")
	}
	whole := []int{math.MinInt, 1 << 62, -3, 0}
	floats, _, err := ops.ReadNPY[float32](written(t, ops.FromSlice(whole)))
	if err != nil {
		t.Fatal(err)
	}
	if back, _, err := ops.ReadNPY[int](written(t, floats)); err != nil || !slices.Equal(back.Host(), whole) {
		t.Errorf("%v comes back through floats as %v, %v", whole, back, err)
	}
}

func FuzzReadRecords(f *testing.F) {
	seed, err := os.ReadFile("testdata/records.npy")
	if err != nil {
		f.Fatal(err)
	}
	f.Add(seed)
	path := filepath.Join(f.TempDir(), "x.npy")
	f.Fuzz(func(t *testing.T, data []byte) {
		if err := os.WriteFile(path, data, 0o600); err != nil {
			t.Fatal(err)
		}
		if x, shape, err := ops.ReadNPY[particle](path); err == nil && x.Len() > len(data) {
			t.Errorf("%d bytes give %v of shape %v", len(data), x, shape)
		}
	})
}
