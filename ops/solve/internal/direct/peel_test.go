package direct

import (
	"math"
	"math/cmplx"
	"math/rand/v2"
	"testing"

	"github.com/gopherlab/gopherlab/internal/kernels/buildcsr"
)

// network has a shuffled diagonal, some more entries in each row, and hubs that meet a fifth of all rows
// and columns. If it is triangular, those entries lie on one side of that diagonal.
func network(r *rand.Rand, n, more, hubs int, triangular bool) *buildcsr.CSR[complex128] {
	var t buildcsr.Triplets[complex128]
	rows, cols := r.Perm(n), r.Perm(n)
	add := func(i, j int, size float64) {
		t.Add(rows[i], cols[j], cmplx.Rect(size*math.Pow(10, float64(i%9-j%7)), 7*r.Float64()))
	}
	for i := range n {
		add(i, i, 1)
		for range more {
			if j := r.IntN(n); j < i || !triangular && j > i {
				add(i, j, r.Float64()/float64(more))
			}
		}
		for hub := range hubs {
			if i > hub && r.IntN(5) == 0 {
				add(hub, i, 0.01)
				add(i, hub, 0.01)
			}
		}
	}
	return new(buildcsr.FromTriplets(func() {}, n, n, t))
}

// backwardError returns the worst residual of a row as a share of its terms.
func backwardError(a *buildcsr.CSR[complex128], solve func(x, b []complex128)) (worst float64) {
	b, x := make([]complex128, a.Rows), make([]complex128, a.Rows)
	for i := range b {
		for _, v := range a.Values(i) {
			b[i] += v
		}
	}
	solve(x, b)
	for i, residual := range b {
		terms := 0.0
		for k, j := range a.Columns(i) {
			residual -= a.Values(i)[k] * x[j]
			terms += cmplx.Abs(a.Values(i)[k])
		}
		worst = max(worst, cmplx.Abs(residual)/terms)
	}
	return worst
}

func TestPeeledFactorsSolve(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for _, c := range []struct {
		n, more, hubs int
		fronts        bool
	}{{1, 0, 0, false}, {7, 2, 0, false}, {300, 2, 0, false}, {3000, 1, 3, false}, {2500, 3, 0, true},
		{600, 1, 20, false}} {
		a := network(r, c.n, c.more, c.hubs, false)
		f := Peel(a, math.Inf(1), 1e-16)
		if f == nil || c.fronts && f.rest == nil {
			t.Fatalf("%+v: got the factors %v", c, f != nil)
		}
		if worst := backwardError(a, f.Solve); !(worst < 1e-6) {
			t.Errorf("%+v: the backward error is %g", c, worst)
		}
	}
}

func TestATriangularMatrixDoesNotFillIn(t *testing.T) {
	a := network(rand.New(rand.NewPCG(3, 4)), 20_000, 12, 0, true)
	f := Peel(a, 0, 1e-16)
	if f == nil || len(f.lower) > 0 || !(backwardError(a, f.Solve) < 1e-6) {
		t.Fatal("it is not solved by substitution alone")
	}
}

func TestPeelLeavesSingularMatricesToTheFronts(t *testing.T) {
	r := rand.New(rand.NewPCG(5, 6))
	for _, size := range [][2]int{{5, 2}, {200, 2}, {1500, 3}} {
		a := network(r, size[0], size[1], 0, false)
		t3 := a.Triplets()
		var dependent buildcsr.Triplets[complex128]
		for k, v := range t3.Val { // row 0 becomes a combination of rows 1 and 2
			if i := int(t3.Row[k]); i > 0 {
				if dependent.Add(i, int(t3.Col[k]), v); i <= 2 {
					dependent.Add(0, int(t3.Col[k]), v*complex(0.3, float64(i)))
				}
			}
		}
		if Peel(new(buildcsr.FromTriplets(func() {}, a.Rows, a.Rows, dependent)), math.Inf(1), 4e-16) != nil {
			t.Errorf("%d rows: got factors", a.Rows)
		}
	}
}
