package sparse_test

import (
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"
	"pgregory.net/rapid"

	"github.com/gopherlab/gopherlab/internal/devtest"
	"github.com/gopherlab/gopherlab/internal/property"
	"github.com/gopherlab/gopherlab/ops"
	"github.com/gopherlab/gopherlab/ops/sparse"
)

func built[V any](v V, err error) V {
	if err != nil {
		panic(err)
	}
	return v
}

// Both constructors give sorted, distinct columns, and add duplicates in the order given.
func TestAssemblyAddsInOrder(t *testing.T) {
	check := func(t rapid.TB, rows, cols, n int, seed uint64) {
		r := rand.New(rand.NewPCG(seed, 0))
		row, col, val := make([]int, n), make([]int, n), make([]float32, n)
		want, byRow := make([]float32, rows*cols), make([][]int, rows)
		for k := range val {
			row[k], col[k], val[k] = r.IntN(rows), r.IntN(cols), r.Float32()
			want[row[k]*cols+col[k]] += val[k]
			byRow[row[k]] = append(byRow[row[k]], k)
		}
		ptr, csrCol, csrVal := []int{0}, []int{}, []float32{}
		for _, entries := range byRow {
			for _, k := range entries {
				csrCol, csrVal = append(csrCol, col[k]), append(csrVal, val[k])
			}
			ptr = append(ptr, len(csrCol))
		}
		for _, a := range []*sparse.Matrix[float32]{built(sparse.FromTriplets(rows, cols, row, col, val)), built(sparse.FromCSR(rows, cols, ptr, csrCol, csrVal))} {
			if !slices.Equal(a.Dense(), want) {
				t.Fatal("the entries differ")
			}
			ptr, col, _ := a.CSR()
			for i := range rows {
				if c := col[ptr[i]:ptr[i+1]]; !slices.IsSorted(c) || len(slices.Compact(c)) != len(c) {
					t.Fatalf("row %d is not strictly sorted", i)
				}
			}
		}
	}
	devtest.Each(t, func(t *testing.T, _ ops.Device) {
		check(t, 20001, 30, 300000, 1)
		property.Check(t, func(t *rapid.T) {
			check(t, rapid.IntRange(1, 600).Draw(t, "rows"), rapid.IntRange(1, 99).Draw(t, "cols"), rapid.IntRange(0, 2000).Draw(t, "n"), rapid.Uint64().Draw(t, "seed"))
		})
	})
}

func TestOtherSources(t *testing.T) {
	owner, neighbour, diag := []int{0, 1}, []int{2, 2}, []float64{1, 2, 3}
	for name, c := range map[string]struct {
		a    *sparse.Matrix[float64]
		want []float64
		nnz  int
	}{
		"LDU":             {built(sparse.FromLDU(owner, neighbour, []float64{4, 5}, diag, []float64{6, 7})), []float64{1, 0, 6, 0, 2, 7, 4, 5, 3}, 7},
		"symmetric LDU":   {built(sparse.FromLDU(owner, neighbour, nil, diag, []float64{6, 7})), []float64{1, 0, 6, 0, 2, 7, 6, 7, 3}, 7},
		"dense":           {built(sparse.FromGonum(mat.NewDense(2, 2, []float64{1, 2, 0, 4}).T())), []float64{1, 0, 2, 4}, 3},
		"part of a dense": {built(sparse.FromGonum(mat.NewDense(2, 3, []float64{9, 1, 2, 9, 0, 4}).Slice(0, 2, 1, 3))), []float64{1, 2, 0, 4}, 3},
		"band":            {built(sparse.FromGonum(mat.NewSymBandDense(3, 1, []float64{1, 2, 3, 4, 5, 0}))), []float64{1, 2, 0, 2, 3, 4, 0, 4, 5}, 7},
		"empty":           {built(sparse.FromTriplets[float64](0, 0, nil, nil, nil)), nil, 0},
	} {
		if got := c.a.Dense(); !slices.Equal(got, c.want) || c.a.NNZ() != c.nnz {
			t.Errorf("%s: got %v with %d entries, want %v", name, got, c.a.NNZ(), c.want)
		}
	}
	if got := built(sparse.FromGonum(mat.NewCDense(1, 2, []complex128{0, 1i}))).Dense(); got[1] != 1i {
		t.Errorf("complex: got %v", got)
	}
}

func TestFromGonumOfRowsInMemory(t *testing.T) {
	devtest.Each(t, func(t *testing.T, _ ops.Device) {
		for _, size := range [][2]int{{1, 1}, {700, 301}, {3, 40_000}, {40_000, 1}} {
			data, entries := make([]float64, size[0]*size[1]), 0
			for k := range data {
				if k*k%7 < 2 && k/size[1]%5 != 1 { // which leaves some rows empty
					data[k], entries = float64(k+1), entries+1
				}
			}
			if a := built(sparse.FromGonum(mat.NewDense(size[0], size[1], data))); a.NNZ() != entries || !slices.Equal(a.Dense(), data) {
				t.Errorf("got a wrong %v, want %d entries", a, entries)
			}
		}
		if a := built(sparse.FromGonum(&mat.Dense{})); a.NNZ() != 0 {
			t.Errorf("an empty matrix gives a %v", a)
		}
	})
}

func TestMisuseNamesTheOperation(t *testing.T) {
	a, freed, x := sparse.Poisson2D[float64](2), sparse.Poisson2D[float64](2), ops.Zeros[float64](4)
	var missing *sparse.Matrix[float64]
	freed.Free()
	missing.Free()
	path := filepath.Join(t.TempDir(), "A.mtx")
	for want, misuse := range map[string]func(){
		"sparse.Apply: y is nil":                        func() { a.Apply(nil, x) },
		"sparse.Apply: the matrix is nil":               func() { missing.Apply(x, x.Clone()) },
		"sparse.Apply: the matrix has been freed":       func() { freed.Apply(x, x.Clone()) },
		"sparse.To: the device is nil":                  func() { a.To(nil) },
		"sparse.Diag: d is nil":                         func() { sparse.Diag[float64](nil) },
		"sparse.Mul: y is nil":                          func() { sparse.Mul(a, missing) },
		"sparse.CSR: the matrix has been freed":         func() { freed.CSR() },
		"sparse.Dense: the matrix has been freed":       func() { freed.Dense() },
		"sparse.Diagonal: the matrix has been freed":    func() { freed.Diagonal() },
		"sparse.WriteMatrix: the matrix has been freed": func() { _ = sparse.WriteMatrix(path, freed) },
		"sparse.WriteVector: x is nil":                  func() { _ = sparse.WriteVector[float64](path, nil) },
	} {
		devtest.Panics(t, misuse, want)
	}
	if text := freed.String(); !strings.HasSuffix(text, ", freed") {
		t.Errorf("a freed matrix shows as %q", text)
	}
}

func TestBadArraysAreNamed(t *testing.T) {
	failure := func(_ *sparse.Matrix[float64], err error) error { return err }
	one, two := []float64{1}, []float64{1, 2}
	for want, err := range map[string]error{
		"cannot be -1×2":           failure(sparse.FromTriplets(-1, 2, nil, nil, one)),
		"have 1, 0 and 1":          failure(sparse.FromTriplets(2, 2, []int{0}, nil, one)),
		"row[1] = 2 is out":        failure(sparse.FromTriplets(2, 2, []int{0, 2}, []int{0, 0}, two)),
		"col[0] = 4294967296":      failure(sparse.FromTriplets(2, 2, []int{0}, []int{1 << 32}, one)),
		"rowPtr has 2 elements":    failure(sparse.FromCSR(2, 2, []int{0, 1}, []int{0}, one)),
		"rowPtr[0] = 1":            failure(sparse.FromCSR(1, 2, []int{1, 2}, []int{0}, one)),
		"rowPtr ends at 1":         failure(sparse.FromCSR(1, 2, []int{0, 1}, []int{0, 1}, two)),
		"decreases from 3 to 2":    failure(sparse.FromCSR(2, 2, []int{0, 3, 2}, []int{0, 1}, two)),
		"col[1] = -1 is out":       failure(sparse.FromCSR(1, 2, []int{0, 2}, []int{0, -1}, two)),
		"upperAddr[0] = 2 is out":  failure(sparse.FromLDU([]int{0}, []int{2}, nil, two, one)),
		"one for each internal fa": failure(sparse.FromLDU([]int{0}, []int{1}, two, two, one)),
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
