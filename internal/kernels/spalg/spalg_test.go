package spalg

import (
	"cmp"
	"math/cmplx"
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"

	"github.com/gopherlab/gopherlab/internal/device"
	"github.com/gopherlab/gopherlab/internal/devtest"
	"github.com/gopherlab/gopherlab/internal/kernels/buildcsr"
	"github.com/gopherlab/gopherlab/internal/matrixtest"
	"github.com/gopherlab/gopherlab/internal/scalar"
)

func idle() {}

func TestKernelsCompile(t *testing.T) {
	names := []string{teams[0].fillKernel("float"), teams[1].fillKernel("complex64"), teams[3].fillKernel("complex128")}
	for _, team := range teams {
		names = append(names, team.countKernel())
	}
	devtest.Compile(t, mergeFile, names...)
}

func TestOffsets(t *testing.T) {
	devtest.Each(t, func(t *testing.T, dev *device.Device) {
		for _, n := range []int{1, 2, 2048, 2049, devtest.Sized(2048*2048+5, 5000)} {
			counts := make([]int64, n)
			for i := range counts {
				counts[i] = int64(i % 4099)
			}
			sums, want := device.Upload(dev, counts), int64(0)
			total := Offsets(sums)
			for i, got := range sums.OnHost() {
				if got != want || i == n-1 && total != int(want) {
					t.Fatalf("sum %d of %d is %d, want %d; the total is %d", i, n, got, want, total)
				}
				want += counts[i]
			}
		}
	})
}

// uneven returns a matrix whose rows have up to usual entries, but for a few that have about hub.
func uneven(r *rand.Rand, rows, cols, usual, hub int) matrixtest.Rows {
	return matrixtest.Random(r, rows, cols, func(i int) int {
		if i%97 == 1 && hub > 0 {
			return hub
		}
		return r.IntN(usual + 1)
	})
}

func empty(rows int) matrixtest.Rows {
	return matrixtest.Random(nil, rows, 1, func(int) int { return 0 })
}

// set gives a limit another value for the length of a test.
func set(t *testing.T, limit *int, value int) {
	usual := *limit
	*limit = value
	t.Cleanup(func() { *limit = usual })
}

func TestProductAndAdjoint(t *testing.T) {
	set(t, &sortedTerms, 5000)
	set(t, &fewTerms, 8000)
	devtest.Each(t, func(t *testing.T, dev *device.Device) {
		testProductAndAdjoint[float64](t, dev)
		testProductAndAdjoint[complex64](t, dev)
	})
}

func testProductAndAdjoint[T scalar.Type](t *testing.T, dev *device.Device) {
	r := rand.New(rand.NewPCG(1, 2))
	for _, c := range []struct{ rows, inner, cols, usual, hubOfA, hubOfB int }{
		{0, 1, 1, 0, 0, 0}, {3, 2, 1, 0, 0, 0}, {1, 1, 1, 2, 0, 0}, {900, 2, 300, 9, 0, 0}, {150, 900, 70, 80, 0, 0}, {40, 3000, 200, 900, 0, 0},
		{200, 2000, 3000, 5, 2500, 0}, {50, 600, 300, 2, 900, 0}, {6, 3000, 3000, 200, 2500, 0}, {300, 100, 5000, 4, 0, 900}, {20, 50, 16_000_000, 60, 0, 0},
	} {
		a := matrixtest.Place[T](dev, uneven(r, c.rows, c.inner, c.usual, c.hubOfA), c.inner)
		b := matrixtest.Place[T](dev, uneven(r, c.inner, c.cols, 6, c.hubOfB), c.cols)
		product, adjoint, right, terms := empty(c.rows), empty(c.inner), matrixtest.Fetch(t, b), 0
		for i, row := range matrixtest.Fetch(t, a) {
			for k, v := range row {
				adjoint[k][i], terms = cmplx.Conj(v), terms+len(right[k])
				for j, w := range right[k] {
					product[i][j] += v * w
				}
			}
		}
		matrixtest.Same(t, matrixtest.Fetch(t, Product(idle, a, b)), product, 200*scalar.Epsilon[T]())
		matrixtest.Same(t, matrixtest.Fetch(t, Adjoint(a)), adjoint, 0)
		if got := Terms(a, b); got != terms {
			t.Errorf("%v: %d terms, want %d", c, got, terms)
		}
	}
}

func TestAdjointOfLongColumns(t *testing.T) {
	m := uneven(rand.New(rand.NewPCG(2, 3)), 300, 4000, 9, 3000)
	devtest.Each(t, func(t *testing.T, dev *device.Device) {
		matrixtest.Same(t, matrixtest.Fetch(t, Adjoint(Adjoint(matrixtest.Place[complex128](dev, m, 4000)))), m, 0)
	})
}

func TestAdjointOfSymmetricPatterns(t *testing.T) {
	const n = 3000
	r := rand.New(rand.NewPCG(5, 6))
	a, want := empty(n), empty(n)
	enter := func(i, j int) {
		a[i][j] = complex(r.Float64(), r.Float64())
		want[j][i] = cmplx.Conj(a[i][j])
	}
	for i, row := range uneven(r, n-2, n-2, 4, 600) {
		for j := range row {
			enter(i, j)
			enter(j, i)
		}
	}
	// An entry with no mirror image comes last of all, or first.
	for _, lone := range [][2]int{{n - 1, n - 1}, {n - 1, n - 2}, {0, n - 1}} {
		enter(lone[0], lone[1])
		devtest.Each(t, func(t *testing.T, dev *device.Device) {
			matrixtest.Same(t, matrixtest.Fetch(t, Adjoint(matrixtest.Place[complex128](dev, a, n))), want, 0)
		})
		enter(lone[1], lone[0])
	}
}

func TestAxpby(t *testing.T) {
	const n = 3000
	r := rand.New(rand.NewPCG(4, 5))
	x := uneven(r, n, n, 9, 700)
	alike, within, nearly := empty(n), empty(n), empty(n)
	for i, row := range x {
		for j, v := range row {
			if alike[i][j], nearly[i][j] = v*v, 1; j%3 == 0 {
				within[i][j] = 1 / v
			}
		}
	}
	for j := range 20 {
		nearly[0][j] = 2
	}
	devtest.Each(t, func(t *testing.T, dev *device.Device) {
		for _, y := range []matrixtest.Rows{alike, within, nearly, empty(n), uneven(r, n, n, 12, 300)} {
			want := empty(n)
			for factor, m := range map[complex128]matrixtest.Rows{0.3i: x, -2: y} {
				for i, row := range m {
					for j, v := range row {
						want[i][j] += factor * v
					}
				}
			}
			p, q := matrixtest.Place[complex128](dev, x, n), matrixtest.Place[complex128](dev, y, n)
			matrixtest.Same(t, matrixtest.Fetch(t, Axpby(0.3i, p, -2, q)), want, 1e-13)
			matrixtest.Same(t, matrixtest.Fetch(t, axpbyByEntries(0.3i, p, -2, q)), want, 1e-13)
		}
		a := matrixtest.Place[float32](dev, x, n)
		if slices.ContainsFunc(Axpby(0.3, a, -0.3, a).Val.OnHost(), func(v float32) bool { return v != 0 }) {
			t.Error("0.3·a − 0.3·a is not zero")
		}
	})
}

func TestAssembleAddsInTheOrderGiven(t *testing.T) {
	set(t, &worthUploading, 1)
	r := rand.New(rand.NewPCG(6, 7))
	devtest.Each(t, func(t *testing.T, dev *device.Device) {
		for _, c := range []struct{ rows, cols, entries int }{{1, 1, 100}, {5, 0, 0}, {7, 3, 4097}, {20000, 2, 6000}, {300, 1<<31 - 1, 4096}} {
			lists, want := make([]buildcsr.Triplets[float32], 3), empty(c.rows)
			for k := range c.entries {
				i, j, v := r.IntN(c.rows), r.IntN(c.cols), r.Float32()
				lists[k*2/c.entries*2].Add(i, j, v)
				want[i][j] = complex(float64(float32(real(want[i][j]))+v), 0)
			}
			matrixtest.Same(t, matrixtest.Fetch(t, Assemble(idle, dev, c.rows, c.cols, lists...)), want, 0)
		}
	})
}

func TestAssemblyGivesThePortableBits(t *testing.T) {
	r := rand.New(rand.NewPCG(8, 9))
	a, b := matrixtest.Place[float64](device.CPU, uneven(r, 300, 200, 40, 0), 200), matrixtest.Place[float64](device.CPU, uneven(r, 200, 500, 9, 0), 500)
	both := func() matrixtest.Rows { return matrixtest.Fetch(t, Adjoint(Product(idle, a, b))) }
	usual := both()
	defer func(had bool) { hasFast = had }(hasFast)
	hasFast = false
	matrixtest.Same(t, usual, both(), 0)
}

func TestCoresDoNotChangeTheBits(t *testing.T) {
	const n = 12000
	a := matrixtest.Place[float64](device.CPU, matrixtest.Random(rand.New(rand.NewPCG(3, 4)), n, n, func(i int) int { return 1 + i%13 }), n)
	with := func(cores int) matrixtest.Rows {
		defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(cores))
		return matrixtest.Fetch(t, Product(idle, Adjoint(a), a))
	}
	matrixtest.Same(t, with(5), with(1), 0)
}

func TestAdjointSharedBetweenCores(t *testing.T) {
	const n = 40000
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	r := rand.New(rand.NewPCG(5, 6))
	for _, span := range []int{50, n} { // a mesh, and scattered columns
		a, want := make(matrixtest.Rows, n), matrixtest.Random(r, n, n, func(int) int { return 0 })
		for i := range a {
			a[i] = map[int]complex128{}
			for range 10 {
				j, v := (i+r.IntN(span))%n, complex(r.Float64(), 0)
				a[i][j], want[j][i] = v, v
			}
		}
		for _, cores := range []int{2, 7} {
			runtime.GOMAXPROCS(cores)
			matrixtest.Same(t, matrixtest.Fetch(t, Adjoint(matrixtest.Place[float64](device.CPU, a, n))), want, 0)
		}
	}
}

// The loops around a GPU's sorts are plain Go, which the CPU can check.
func TestTermsAddUpToTheProduct(t *testing.T) {
	r := rand.New(rand.NewPCG(7, 8))
	a := matrixtest.Place[complex128](device.CPU, uneven(r, 200, 200, 3, 150), 200)
	b := Axpby(1, a, 2i, Adjoint(a))
	rowOf := listRows(indexRows(a.RowPtr, 0, a.Val.Len()), a.Val.Len())
	firstTerm := countMissing(device.Zeros[int64](device.CPU, 201), rowOf, a.Col, b.RowPtr)
	total := Offsets(firstTerm)
	type term struct {
		row, col int32
		val      complex128
	}
	var all []term
	for _, part := range [][2]int{{0, 101}, {101, total}} {
		l := listTerms(a, b, rowOf, firstTerm, part[0], part[1])
		for k, v := range l.val.Data() {
			all = append(all, term{l.row.Data()[k], l.col.Data()[k], v})
		}
	}
	slices.SortStableFunc(all, func(p, q term) int { return cmp.Or(int(p.row-q.row), int(p.col-q.col)) })
	sorted := newList[complex128](device.CPU, total)
	for k, e := range all {
		sorted.row.Data()[k], sorted.col.Data()[k], sorted.val.Data()[k] = e.row, e.col, e.val
	}
	matrixtest.Same(t, matrixtest.Fetch(t, sorted.sumRuns(200, 200)), matrixtest.Fetch(t, Product(idle, a, b)), 1e-13)

	adjoint, found := mirrored(b, indexRows(b.RowPtr, 0, b.Val.Len()))
	if _, alsoOfA := mirrored(a, indexRows(a.RowPtr, 0, a.Val.Len())); !found || alsoOfA {
		t.Fatalf("mirror images found: %v for a symmetric pattern, %v for another", found, alsoOfA)
	}
	matrixtest.Same(t, matrixtest.Fetch(t, adjoint), matrixtest.Fetch(t, Adjoint(b)), 0)
}
