package quad_test

import (
	"math"
	"testing"

	"github.com/gopherlab/gopherlab/internal/devtest"
	"github.com/gopherlab/gopherlab/ops/quad"
)

// The integral of x^i y^j z^k over the simplex is i! j! k! / (i + j + k + dim)!.
func TestSimplexRulesAreExact(t *testing.T) {
	factorial := func(n int) float64 { return math.Gamma(float64(n + 1)) }
	for dim, rule := range map[int]func(int) quad.SimplexRule{2: quad.Triangle, 3: quad.Tetrahedron} {
		for degree := range 14 {
			r, n := rule(degree), degree+1
			for m := range n * n * n {
				i, j, k := m%n, m/n%n, m/n/n
				if i+j+k > degree || dim == 2 && k > 0 {
					continue
				}
				sum := 0.0
				for q, p := range r.Points {
					if r.Weights[q] <= 0 || min(p[0], p[1], 1-p[0]-p[1]-p[2]) <= 0 || p[2] < 0 {
						t.Fatalf("%dD, degree %d: weight %g at %v", dim, degree, r.Weights[q], p)
					}
					sum += r.Weights[q] * math.Pow(p[0], float64(i)) * math.Pow(p[1], float64(j)) * math.Pow(p[2],
						float64(k))
				}
				if want := factorial(i) * factorial(j) * factorial(k) / factorial(i+j+k+dim); math.Abs(sum/want-1) > 1e-13 {
					t.Errorf("%dD, degree %d: powers %d, %d, %d give %.17g, want %.17g", dim, degree, i, j, k, sum,
						want)
				}
			}
		}
		devtest.Panics(t, func() { rule(-1) }, "degree -1")
	}
}
