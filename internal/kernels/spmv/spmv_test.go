package spmv_test

import (
	"fmt"
	"math"
	"math/cmplx"
	"math/rand/v2"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/gopherlab/gopherlab/internal/device"
	"github.com/gopherlab/gopherlab/internal/devtest"
	"github.com/gopherlab/gopherlab/internal/kernels/spmv"
	"github.com/gopherlab/gopherlab/internal/matrixtest"
	"github.com/gopherlab/gopherlab/internal/property"
	"github.com/gopherlab/gopherlab/internal/scalar"
)

// A model is a matrix as a map from column to value for each row.
type model struct {
	cols int
	rows matrixtest.Rows
}

func newModel(rows, cols int) model {
	m := model{cols, make(matrixtest.Rows, rows)}
	for i := range m.rows {
		m.rows[i] = map[int]complex128{}
	}
	return m
}

func random(r *rand.Rand) complex128 { return complex(r.Float64()+0.5, r.Float64()-0.5) }

// bands has entries on some diagonals, with a few gaps.
func bands(r *rand.Rand, n int, hermitian bool, offsets ...int) model {
	m := newModel(n, n)
	for i := range n {
		for _, offset := range offsets {
			if j := i + offset; j >= 0 && j < n && (offset == 0 || r.IntN(10) > 0) {
				m.rows[i][j] = random(r)
				if hermitian {
					m.rows[j][i] += cmplx.Conj(m.rows[i][j])
				}
			}
		}
	}
	return m
}

// scattered has about length(i) entries in row i, anywhere.
func scattered(r *rand.Rand, rows, cols int, length func(i int) int) model {
	m := newModel(rows, cols)
	for i := range rows {
		for range length(i) {
			m.rows[i][r.IntN(cols)] = random(r)
		}
	}
	return m
}

func matrixOf[T scalar.Type](dev *device.Device, m model) *spmv.Matrix[T] {
	return spmv.NewMatrix(matrixtest.Place[T](dev, m.rows, m.cols))
}

func checkProduct[T scalar.Type](t *testing.T, dev *device.Device, m model) {
	r := rand.New(rand.NewPCG(2, 2))
	x, poison := make([]T, m.cols), make([]T, len(m.rows))
	for j := range x {
		x[j] = scalar.Narrow[T](random(r))
	}
	for i := range poison {
		poison[i] = scalar.Narrow[T](cmplx.NaN())
	}
	a, y := matrixOf[T](dev, m), device.Upload(dev, poison)
	defer a.Free()
	a.Product(y, device.Upload(dev, x))
	diagonal := a.Diagonal().Download()
	for i, got := range y.Download() {
		var want complex128
		for j, v := range m.rows[i] {
			want += scalar.Widen(scalar.Narrow[T](v)) * scalar.Widen(x[j])
		}
		if !(cmplx.Abs(scalar.Widen(got)-want) <= 200*scalar.Epsilon[T]()*float64(len(m.rows[i]))) {
			t.Fatalf("%T as %s: row %d is %v, want %v", got, a.Storage(), i, got, want)
		}
		if i < m.cols && diagonal[i] != scalar.Narrow[T](m.rows[i][i]) {
			t.Fatalf("%T: diagonal %d is %v, want %v", got, i, diagonal[i], m.rows[i][i])
		}
	}
}

func TestProductInEveryLayout(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	uneven := func(i int) int { return []int{0, 3, 9, 1, 20, 2, 5}[i%7] + 60*(i%50/49) + 9000*(i%9000/8999) }
	cases := []struct {
		name     string
		m        model
		cpu, gpu string
	}{
		{"one entry", bands(r, 1, false, 0), "1 symmetric", "1 symmetric"},
		{"symmetric", bands(r, 20011, true, 0, 1, 37, 1500), "7 symmetric bands", "7 symmetric bands"},
		{"general bands", bands(r, 9001, false, -700, -1, 0, 2), "4 bands", "4 bands"},
		{"no diagonal", bands(r, 333, true, 1, 5), "4 bands", "4 bands"},
		{"thin corners", bands(r, 300, false, -299, -290, 0, 280, 295), "compressed", "16-bit"},
		{"no entries", newModel(70, 70), "compressed", "16-bit"},
		{"no rows", newModel(0, 5), "compressed", "16-bit"},
		{"tall", scattered(r, 1000, 50, func(int) int { return 4 }), "compressed", "16-bit"},
		{"few long rows", scattered(r, 45, 3000, func(i int) int { return 20 * i }), "compressed", "16-bit"},
		{"uneven and wide", scattered(r, 20000, 100000, uneven), "compressed", "32-bit"},
	}
	devtest.Each(t, func(t *testing.T, dev *device.Device) {
		for _, c := range cases {
			t.Run(c.name, func(t *testing.T) {
				want := map[bool]string{false: c.cpu, true: c.gpu}[dev.IsGPU()]
				if got := matrixOf[float64](dev, c.m).Storage(); !strings.Contains(got, want) {
					t.Errorf("stored as %s, want %s", got, want)
				}
				checkProduct[float32](t, dev, c.m)
				checkProduct[float64](t, dev, c.m)
				checkProduct[complex64](t, dev, c.m)
				checkProduct[complex128](t, dev, c.m)
			})
		}
	})
}

func TestInfinityReachesOnlyItsRows(t *testing.T) {
	const n, at = 200, 100
	m := bands(rand.New(rand.NewPCG(3, 3)), n, true, 0, 1)
	delete(m.rows[at], at+1)
	delete(m.rows[at+1], at)
	x := make([]float64, n)
	x[at] = math.Inf(1)
	devtest.Each(t, func(t *testing.T, dev *device.Device) {
		y := device.Make[float64](dev, n)
		matrixOf[float64](dev, m).Product(y, device.Upload(dev, x))
		for i, got := range y.Download() {
			if _, touches := m.rows[i][at]; touches && !math.IsInf(got, 1) || !touches && got != 0 {
				t.Errorf("row %d is %v", i, got)
			}
		}
	})
}

func TestSurveyNamesTheFirstFault(t *testing.T) {
	devtest.Each(t, func(t *testing.T, dev *device.Device) {
		m := bands(rand.New(rand.NewPCG(4, 4)), 30000, true, 0, 1)
		check := func(want string) {
			t.Helper()
			s := matrixOf[complex128](dev, m).Survey()
			if got := fmt.Sprint(s.NotFinite, s.Asymmetric, s.ZeroDiagonal); got != want {
				t.Errorf("got %s, want %s", got, want)
			}
		}
		m.rows[10][20], m.rows[20][10] = 1+1i, 1-1i+1e-13
		check("<nil> <nil> <nil>")
		m.rows[29000][5], m.rows[25000][7] = 1, 1
		check("<nil> &{25000 7} <nil>")
		m.rows[20][10] = 1 + 1i
		check("<nil> &{10 20} <nil>")
		m.rows[26000][26000] = 1e-310
		check("<nil> &{10 20} &{26000 26000}")
		delete(m.rows[900], 900)
		check("<nil> &{10 20} &{900 900}")
		m.rows[28000][28000], m.rows[27000][27000] = cmplx.NaN(), complex(0, math.Inf(1))
		check("&{27000 27000} &{10 20} &{900 900}")
	})
}

func TestSymmetryOfScatteredMatrices(t *testing.T) {
	devtest.Each(t, func(t *testing.T, dev *device.Device) {
		property.Check(t, func(rt *rapid.T) {
			const n = 60
			r, m := rand.New(rand.NewPCG(rapid.Uint64().Draw(rt, "seed"), 0)), newModel(n, n)
			number := func() complex128 { return complex(float64(r.IntN(3)-1), float64(r.IntN(3)-1)) }
			for range 300 {
				i, j, v := r.IntN(n), r.IntN(n), number()
				m.rows[i][j] += v
				m.rows[j][i] += cmplx.Conj(v)
			}
			for range rapid.IntRange(0, 2).Draw(rt, "changes") {
				i := r.IntN(n)
				m.rows[i][(i+r.IntN(3))%n] = number()
			}
			want := true
			for i, row := range m.rows {
				for j, v := range row {
					want = want && v == cmplx.Conj(m.rows[j][i])
				}
			}
			if got := matrixOf[complex64](dev, m).Survey().Asymmetric; (got == nil) != want {
				rt.Fatalf("found %v in a matrix for which Hermitian is %t", got, want)
			}
		})
	})
}

func TestKernelsCompile(t *testing.T) {
	for _, T := range []string{"float", "complex128"} {
		in := func(names ...string) []string {
			for k := range names {
				names[k] = strings.ReplaceAll(names[k], "T", T)
			}
			return names
		}
		devtest.CompileSource(t, "chain.cu", `#include "spmv/chain.cuh"
			template <class T> __global__ void __launch_bounds__(1024) run(Grid g, const __grid_constant__ Chain<T> c, T* v) {
				static_assert(sizeof(c) == 16 + 48*48);
				c.run(g, v, v);
			}`, in("run<T>")...)
		devtest.Compile(t, "spmv/survey.cu", in("survey<T>")...)
		devtest.Compile(t, "spmv/layout.cu", in("planSlices<T>", "fillSlices<T, int>", "sumChunks<T, Slices<T, int>>",
			"product<T, Slices<T, unsigned short>>", "product<T, Bands<T, 4, true>>", "product<T, Bands<T, 27, false>>")...)
	}
}
