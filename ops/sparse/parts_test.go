package sparse_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/gopherlab/gopherlab/internal/devtest"
	"github.com/gopherlab/gopherlab/ops"
	"github.com/gopherlab/gopherlab/ops/sparse"
)

// scattered returns a matrix from a builder, and the same from gonum.
func scattered(r *rand.Rand, rows, cols int) (*sparse.Matrix[float64], *mat.Dense) {
	b, d := sparse.NewBuilder[float64](rows, cols), mat.NewDense(rows, cols, nil)
	for range rows * cols {
		i, j, v := r.IntN(rows), r.IntN(cols), float64(r.IntN(9)-4)
		b.Add(i, j, v)
		d.Set(i, j, d.At(i, j)+v)
	}
	return b.Matrix(), d
}

func sameEntries(t *testing.T, what string, got *sparse.Matrix[float64], rows, cols int, want func(i, j int) float64) {
	t.Helper()
	if r, c := got.Dims(); r != rows || c != cols {
		t.Fatalf("%s is %d×%d, want %d×%d", what, r, c, rows, cols)
	}
	for k, v := range got.Dense() {
		if v != want(k/cols, k%cols) {
			t.Fatalf("%s has %v at (%d, %d), want %v", what, v, k/cols, k%cols, want(k/cols, k%cols))
		}
	}
}

func TestMatricesFromParts(t *testing.T) {
	devtest.Each(t, func(t *testing.T, _ ops.Device) {
		r := rand.New(rand.NewPCG(1, 2))
		x, dx := scattered(r, 17, 13)
		y, dy := scattered(r, 3, 5)
		sameEntries(t, "the builder's", x, 17, 13, dx.At)
		sameEntries(t, "At", y, 3, 5, y.At)
		var k mat.Dense
		k.Kronecker(dx, dy)
		sameEntries(t, "Kron", sparse.Kron(x, y), 51, 65, k.At)

		rows, cols := []int{16, 0, 3, 3}, []int{12, 2, 2, 7, 0}
		sameEntries(t, "Sub", x.Sub(rows, cols), 4, 5, func(i, j int) float64 { return dx.At(rows[i], cols[j]) })
		sameEntries(t, "Sub of all rows", x.Sub(nil, cols), 17, 5, func(i, j int) float64 { return dx.At(i, cols[j]) })
		sameEntries(t, "Sub of none", x.Sub([]int{}, nil), 0, 13, nil)

		corner, dc := scattered(r, 17, 5)
		sameEntries(t, "Blocks", sparse.Blocks([][]*sparse.Matrix[float64]{{x, corner}, {nil, y}}), 20, 18,
			func(i, j int) float64 {
				switch {
				case i < 17 && j < 13:
					return dx.At(i, j)
				case i < 17:
					return dc.At(i, j-13)
				case j < 13:
					return 0
				}
				return dy.At(i-17, j-13)
			})
		want := []float64{7, 0, 3, 1, 7, 0, 0, 2, 7}
		if got := sparse.Diags(3, []int{-1, 0, 2, 5}, []float64{1, 2}, []float64{7}, []float64{3},
			nil).Dense(); !slices.Equal(got, want) {
			t.Errorf("Diags is %v", got)
		}
		_, _, values := y.CSR()
		sameEntries(t, "WithValues", y.WithValues(ops.Scale(nil, 2, ops.FromSlice(values))), 3, 5,
			func(i, j int) float64 { return 2 * dy.At(i, j) })

		devtest.Panics(t, func() { sparse.Blocks([][]*sparse.Matrix[float64]{{x, y}}) }, "block (0, 1) is 3×5", "17×5")
		devtest.Panics(t, func() { x.Sub([]int{17}, nil) }, "sparse.Sub", "17")
		devtest.Panics(t, func() { sparse.NewBuilder[float32](2, 3).Add(2, 0, 1) }, "(2, 0)", "2×3")
	})
}

func TestMapIsAKernel(t *testing.T) {
	devtest.Each(t, func(t *testing.T, _ ops.Device) {
		x, dx := scattered(rand.New(rand.NewPCG(3, 4)), 4, 3)
		weights := ops.FromSlice([]float64{1, 10, 100})
		mapped := x.Map(translated202(func(i, j int, v float64) float64 { return v * weights.At(j) * float64(i) }, &weights))
		sameEntries(t, "Map", mapped, 4, 3, func(i, j int) float64 { return dx.At(i, j) * math.Pow10(j) * float64(i) })
		sameEntries(t, "the original", x, 4, 3, dx.At)
	})
}

func TestFixKeepsSymmetryAndTheAnswer(t *testing.T) {
	devtest.Each(t, func(t *testing.T, _ ops.Device) {
		// The straight line from 2 to 10 solves Laplace's equation, whatever b holds at its ends.
		a := sparse.Laplacian[complex64](sparse.Axis{N: 5, Low: sparse.Neumann, High: sparse.Neumann})
		fixed, rhs := a.Fix(ops.FromSlice([]complex64{9, 0, 0, 0, 9}), []int{0, 4}, 2, 10)
		product := ops.Zeros[complex64](5)
		fixed.Apply(product, ops.FromSlice([]complex64{2, 4, 6, 8, 10}))
		if !fixed.IsSymmetric() || fixed.At(1, 0) != 0 || !slices.Equal(product.Host(), rhs.Host()) {
			t.Errorf("%v and %v", fixed.Dense(), rhs)
		}
	})
}

// Each pair of sides has its own wave, which is an eigenvector of any even stencil, however wide.
func TestStencilsOnWaves(t *testing.T) {
	const n = 7
	devtest.Each(t, func(t *testing.T, _ ops.Device) {
		for axis, wave := range map[sparse.Axis]struct{ k, origin, phase float64 }{
			{N: n}:                       {math.Pi / (n + 1), -1, 0},
			{N: n, Low: sparse.Periodic}: {2 * math.Pi / n, 0, 0.3},
			{N: n, Low: sparse.Neumann, High: sparse.Neumann}:       {math.Pi / n, -0.5, math.Pi / 2},
			{N: n, Low: sparse.DirichletFace, High: sparse.Neumann}: {math.Pi / (2 * n), -0.5, 0},
			{N: n, Low: sparse.Neumann}:                             {math.Pi / (2*n + 1), -0.5, math.Pi / 2},
		} {
			u := make([]float64, 2*n)
			for i := range u {
				u[i] = math.Sin(wave.k*(float64(i/2)-wave.origin) + wave.phase)
			}
			flat, x, y := sparse.Axis{N: 2, Low: sparse.Neumann,
				High: sparse.Neumann}, ops.FromSlice(u), ops.Zeros[float64](2*n)
			for a, eigenvalue := range map[*sparse.Matrix[float64]]float64{
				sparse.Laplacian[float64](flat, axis):                                   2 - 2*math.Cos(wave.k),
				sparse.Stencil(map[[3]int]float64{{1, 19}: 1, {0, -19}: 1}, flat, axis): 2 * math.Cos(19*wave.k),
			} {
				if a.Apply(y, x); ops.Norm2(ops.Axpy(y, -eigenvalue, x, y)) > 1e-13 {
					t.Errorf("%+v: off by %v", axis, y)
				}
			}
		}
		side := sparse.Axis{N: 4}
		if !slices.Equal(sparse.Laplacian[float32](side, side, side).Dense(), sparse.Poisson3D[float32](4).Dense()) {
			t.Error("the Laplacian between Dirichlet sides is not Poisson3D")
		}
	})
}
