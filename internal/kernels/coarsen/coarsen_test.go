package coarsen_test

import (
	"math/cmplx"
	"math/rand/v2"
	"testing"

	"github.com/gopherlab/gopherlab/internal/device"
	"github.com/gopherlab/gopherlab/internal/devtest"
	"github.com/gopherlab/gopherlab/internal/kernels/coarsen"
	"github.com/gopherlab/gopherlab/internal/matrixtest"
	"github.com/gopherlab/gopherlab/internal/scalar"
)

func TestKernelsCompile(t *testing.T) {
	for file, templates := range map[string][]string{
		"coarsen/smoother.cu":  {"measure", "setBars", "countStrong", "fillSmoother", "keepMutual"},
		"coarsen/aggregate.cu": {"spreadKeys", "elect", "join"},
	} {
		var names []string
		for _, name := range templates {
			names = append(names, name+"<float>", name+"<complex128>")
		}
		devtest.Compile(t, file, names...)
	}
}

// laplacian returns the Laplacian of a random graph, with rows that add up to zero.
// Row 0 is dominant, and has no neighbour. Each coupling comes back multiplied by back.
func laplacian(n int, back complex128) matrixtest.Rows {
	r := rand.New(rand.NewPCG(5, 6))
	m := matrixtest.Random(r, n, n, func(int) int { return 0 })
	m[0][0] = 1
	for k := 2; k < 2*n; k++ {
		i, w := k/2, complex(r.ExpFloat64(), 0)
		j := 1 + (i+r.IntN(30))%(n-1)
		m[i][j] -= w
		m[i][i] += w
		m[j][i] -= w * back
		m[j][j] += w * back
	}
	return m
}

// withHubs couples three rows to a good part of the rest, some strongly.
func withHubs(m matrixtest.Rows, back complex128) matrixtest.Rows {
	for _, hub := range []int{1, 2, len(m) - 1} {
		for i := 3; i < len(m)-1; i += 2 + hub%3 {
			w := complex(float64(1+i%7*(i%5)*9), 0)
			m[i][hub] -= w
			m[i][i] += w
			m[hub][i] -= w * back
			m[hub][hub] += w * back
		}
	}
	return m
}

// steps returns the smoother, its mutual part and the aggregates.
func steps[T scalar.Type](t *testing.T, dev *device.Device, m matrixtest.Rows) [3]matrixtest.Rows {
	a := matrixtest.Place[T](dev, m, len(m))
	s := coarsen.Smoother(a, coarsen.Measure(a, device.Zeros[T](dev, a.Rows), 0, 5), 0.25, 1.5)
	smoother, groups := matrixtest.Fetch(t, s), matrixtest.Fetch(t, coarsen.Aggregate(a, s))
	coarsen.KeepMutual(s, a)
	return [3]matrixtest.Rows{smoother, matrixtest.Fetch(t, s), groups}
}

func TestSmoothersKeepConstants(t *testing.T) {
	const n = 3000
	result := steps[float64](t, device.CPU, laplacian(n, 0.5))
	for _, smoother := range result[:2] {
		for i, row := range smoother {
			sum := complex(-min(float64(i), 1), 0)
			for _, v := range row {
				sum += v
			}
			if cmplx.Abs(sum) > 1e-14 {
				t.Fatalf("row %d is off by %v", i, sum)
			}
		}
	}
}

func TestAggregatesCoverAndCoarsen(t *testing.T) {
	const n = 3000
	result := steps[float64](t, device.CPU, laplacian(n, 1))
	matrixtest.Same(t, result[1], result[0], 1e-15)
	sizes := map[int]int{}
	for i, row := range result[2] {
		if len(row) != min(i, 1) {
			t.Fatalf("row %d is in the groups %v", i, row)
		}
		for group := range row {
			sizes[group]++
		}
	}
	for group := range len(sizes) {
		if sizes[group] < 2 {
			t.Errorf("group %d has %d rows", group, sizes[group])
		}
	}
	if len(sizes) > n/4 || len(sizes) < n/20 {
		t.Errorf("%d rows make %d groups", n, len(sizes))
	}
}

func TestGPUMatchesCPU(t *testing.T) {
	const back = 0.5 + 0.1i
	dev := devtest.GPU(t)
	for _, m := range []matrixtest.Rows{laplacian(3000, back), withHubs(laplacian(3000, back), back)} {
		sameSteps[complex128](t, dev, m, 1e-13)
		sameSteps[float32](t, dev, m, 1e-5)
	}
}

func sameSteps[T scalar.Type](t *testing.T, dev *device.Device, m matrixtest.Rows, tol float64) {
	want := steps[T](t, device.CPU, m)
	for k, got := range steps[T](t, dev, m) {
		matrixtest.Same(t, got, want[k], tol)
	}
}
