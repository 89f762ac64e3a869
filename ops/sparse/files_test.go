package sparse_test

import (
	"encoding/csv"
	"errors"
	"math"
	"math/cmplx"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/gopherlab/gopherlab/internal/devtest"
	"github.com/gopherlab/gopherlab/internal/scalar"
	"github.com/gopherlab/gopherlab/ops"
	"github.com/gopherlab/gopherlab/ops/sparse"
)

func TestCollectionFilesMatchSciPy(t *testing.T) {
	table := built(csv.NewReader(strings.NewReader(string(built(os.ReadFile(devtest.RefData(t, "mtx", "expected.csv")))))).ReadAll())
	for _, record := range table[1:] {
		want := func(name string) float64 {
			return built(strconv.ParseFloat(record[slices.Index(table[0], name)], 64))
		}
		a := built(sparse.ReadMatrix[complex128](devtest.RefData(t, "mtx", record[0])))
		rows, cols := a.Dims()
		var sum, weighted complex128
		var squares float64
		for k, v := range a.Dense() {
			sum, weighted, squares = sum+v, weighted+complex(float64(k/cols+1), 0)*v, squares+real(v*cmplx.Conj(v))
		}
		tol := 1e-13 * want("sum_abs")
		if float64(rows) != want("rows") || float64(cols) != want("cols") || float64(a.NNZ()) != want("entries") ||
			math.Abs(math.Sqrt(squares)-want("frobenius")) > tol || cmplx.Abs(sum-complex(want("sum_re"), want("sum_im"))) > tol ||
			cmplx.Abs(weighted-complex(want("row_weighted_re"), want("row_weighted_im"))) > tol*float64(rows) {
			t.Errorf("%v: got %d×%d, %d entries, norm %v, sum %v, weighted %v", record, rows, cols, a.NNZ(), math.Sqrt(squares), sum, weighted)
		}
	}
}

func TestFilesKeepEveryBit(t *testing.T) {
	devtest.Each(t, func(t *testing.T, _ ops.Device) {
		testRoundTrip[float32](t)
		testRoundTrip[float64](t)
		testRoundTrip[complex64](t)
		testRoundTrip[complex128](t)
	})
}

func testRoundTrip[T ops.Scalar](t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	ptr, col, val := sparse.Poisson3D[T](18).CSR()
	for k := range val {
		val[k] = scalar.Narrow[T](complex(r.NormFloat64()*math.Pow(10, float64(r.IntN(70)-40)), r.NormFloat64()))
	}
	a, dir := built(sparse.FromCSR(len(ptr)-1, len(ptr), ptr, col, val)), t.TempDir()
	for matrix, vector := range map[string]string{"A.mtx": "b.mtx", "A.mtx.GZ": "b.gz", "A.npz": "b.npy"} {
		matrix, vector = filepath.Join(dir, matrix), filepath.Join(dir, vector)
		if err := errors.Join(sparse.WriteMatrix(matrix, a), sparse.WriteVector(vector, ops.FromSlice(val))); err != nil {
			t.Fatal(err)
		}
		if p, c, v := built(sparse.ReadMatrix[T](matrix)).CSR(); !slices.Equal(p, ptr) || !slices.Equal(c, col) || !slices.Equal(v, val) {
			t.Errorf("%T: %s has changed", val, matrix)
		}
		if !slices.Equal(built(sparse.ReadVector[T](vector)).Host(), val) {
			t.Errorf("%T: %s has changed", val, vector)
		}
		if _, err := sparse.ReadVector[T](matrix); err == nil {
			t.Errorf("%s reads as a vector", matrix)
		}
	}
}

func TestNumPysVectors(t *testing.T) {
	const column = "internal/npz/testdata/column.npy"
	if x := built(sparse.ReadVector[float64](column)).Host(); !slices.Equal(x, []float64{1.5, -2, 3}) {
		t.Errorf("got %v", x)
	}
	if _, err := sparse.ReadMatrix[float64](column); err == nil || !strings.Contains(err.Error(), "dense array") {
		t.Errorf("as a matrix it gives %v", err)
	}
	square := filepath.Join(t.TempDir(), "square.npy")
	if err := ops.WriteNPY(square, ops.Zeros[float64](4), 2, 2); err != nil {
		t.Fatal(err)
	}
	if _, err := sparse.ReadVector[float64](square); err == nil || !strings.Contains(err.Error(), "[2 2], not a vector") {
		t.Errorf("a square gives %v", err)
	}
}

func twoByTwo(val ...complex128) *sparse.Matrix[complex128] {
	return built(sparse.FromCSR(2, 2, []int{0, 2, 4}, []int{0, 1, 0, 1}, val))
}

func TestForms(t *testing.T) {
	path := filepath.Join(t.TempDir(), "A.mtx")
	for _, c := range []struct {
		a     *sparse.Matrix[complex128]
		forms []sparse.Form
		want  string
	}{
		{twoByTwo(1, 2i, -2i, 3), []sparse.Form{sparse.Hermitian}, "coordinate complex hermitian\n2 2 3\n1 1 1 0\n2 1 0 -2\n2 2 3 0\n"},
		{twoByTwo(0, 2, -2, 0), []sparse.Form{sparse.SkewSymmetric, sparse.Integer}, "coordinate integer skew-symmetric\n2 2 1\n2 1 -2\n"},
		{twoByTwo(1, 1, 1, 1), []sparse.Form{sparse.Symmetric, sparse.Pattern}, "coordinate pattern symmetric\n2 2 3\n1 1\n2 1\n2 2\n"},
		{twoByTwo(1, 2, 3, 4), []sparse.Form{sparse.Array, sparse.Integer}, "array integer general\n2 2\n1\n3\n2\n4\n"},
		{twoByTwo(1, 2i, 2i, 0), []sparse.Form{sparse.Array, sparse.Symmetric}, "array complex symmetric\n2 2\n1 0\n0 2\n0 0\n"},
	} {
		if err := sparse.WriteMatrix(path, c.a, c.forms...); err != nil {
			t.Fatal(err)
		}
		if got := string(built(os.ReadFile(path))); got != "%%MatrixMarket matrix "+c.want {
			t.Errorf("got %q, want %q", got, c.want)
		}
		if got := built(sparse.ReadMatrix[complex128](path)).Dense(); !slices.Equal(got, c.a.Dense()) {
			t.Errorf("%q reads as %v", c.want, got)
		}
	}
}

func TestFailedWriteKeepsTheFile(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "A.mtx")
	if err := os.WriteFile(path, []byte("old"), 0o600); err != nil {
		t.Fatal(err)
	}
	for want, forms := range map[string][]sparse.Form{
		"not symmetric: entry (0, 1)": {sparse.Symmetric},
		"not a 64-bit integer":        {sparse.Integer},
		"a pattern has no values":     {sparse.Pattern, sparse.Array},
		"at most one":                 {sparse.Symmetric, sparse.Hermitian},
	} {
		if err := sparse.WriteMatrix(path, twoByTwo(1, 2.5, 3, 4), forms...); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	if got := built(os.ReadFile(path)); string(got) != "old" || len(built(os.ReadDir(dir))) != 1 {
		t.Errorf("the file holds %q, or a temporary one is left", got)
	}
}
