package ops_test

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/gopherlab/gopherlab/internal/devtest"
	"github.com/gopherlab/gopherlab/ops"
)

// NumPy wrote the files in testdata, from arange(6).reshape(2, 3).
func TestReadNPY(t *testing.T) {
	for _, name := range []string{"fortran.npy", "integers.npy"} {
		x, shape, err := ops.ReadNPY[float64](filepath.Join("testdata", name))
		if err != nil || !slices.Equal(shape, []int{2, 3}) || !slices.Equal(x.Host(), []float64{0, 1, 2, 3, 4, 5}) {
			t.Errorf("%s gives %v, %v, %v", name, x, shape, err)
		}
	}
	if z, _, err := ops.ReadNPY[complex64]("testdata/complex.npy"); err != nil || z.At(5) != 5-10i {
		t.Errorf("complex.npy gives %v, %v", z, err)
	}
	for path, want := range map[string]string{"testdata/complex.npy": "complex numbers", "testdata": "not a regular file", "missing": "no such file"} {
		if _, _, err := ops.ReadNPY[float64](path); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gives %v, want %q", path, err, want)
		}
	}
}

func TestWriteNPY(t *testing.T) {
	forAllTypes(t, roundTrip[float32], roundTrip[float64], roundTrip[complex64], roundTrip[complex128])
}

func roundTrip[T ops.Scalar](t *testing.T) {
	path, want := filepath.Join(t.TempDir(), "x.npy"), random[T](6, 12)
	for _, shape := range [][]int{{12}, {3, 4}, append(slices.Repeat([]int{1}, 40), 12)} {
		if err := ops.WriteNPY(path, ops.FromSlice(want), shape...); err != nil {
			t.Fatal(err)
		}
		if x, got, err := ops.ReadNPY[T](path); err != nil || !slices.Equal(got, shape) || !slices.Equal(x.Host(), want) {
			t.Errorf("shape %v reads back as %v, %v, %v", shape, x, got, err)
		}
	}
	devtest.Panics(t, func() { _ = ops.WriteNPY(path, ops.FromSlice(want), -3, -4) }, "[-3 -4]", "length 12")
}

func FuzzReadNPY(f *testing.F) {
	seed, err := os.ReadFile("testdata/fortran.npy")
	if err != nil {
		f.Fatal(err)
	}
	f.Add(seed)
	f.Add(seed[:len(seed)-1])
	f.Add(bytes.Replace(seed, []byte("(2, 3)"), []byte("(0, 3)"), 1))
	path := filepath.Join(f.TempDir(), "x.npy")
	f.Fuzz(func(t *testing.T, data []byte) {
		if err := os.WriteFile(path, data, 0o600); err != nil {
			t.Fatal(err)
		}
		x, shape, err := ops.ReadNPY[complex128](path)
		entries := 1
		for _, extent := range shape {
			entries *= extent
		}
		if err == nil && (x.Len() != entries || entries > len(data)) {
			t.Errorf("%d bytes give %v of shape %v", len(data), x, shape)
		}
	})
}

func TestNPYOfSeveralSlabs(t *testing.T) {
	devtest.Each(t, func(t *testing.T, _ ops.Device) {
		path, want := filepath.Join(t.TempDir(), "x.npy"), random[complex128](1, unlessShort(1_400_003, 20_003))
		if err := ops.WriteNPY(path, ops.FromSlice(want)); err != nil {
			t.Fatal(err)
		}
		if x, _, err := ops.ReadNPY[complex128](path); err != nil || !slices.Equal(x.Host(), want) {
			t.Errorf("it reads back as %v, %v", x, err)
		}
		x, _, err := ops.ReadNPY[complex64](path)
		if err != nil || !slices.EqualFunc(x.Host(), want, func(a complex64, b complex128) bool { return a == complex64(b) }) {
			t.Errorf("in single precision it reads back as %v, %v", x, err)
		}
	})
}
