package mat3

import (
	"errors"
	"math"
	"math/cmplx"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/mat"
	"pgregory.net/rapid"

	"github.com/gopherlab/gopherlab/internal/property"
)

func normal(r *rand.Rand) (a Wide) {
	for k := range 9 {
		a[k/3][k%3] = complex(r.NormFloat64(), r.NormFloat64())
	}
	return a
}

func special(r *rand.Rand) Wide { return Reunitarize(normal(r)) }

func holds(t *testing.T, check func(t *rapid.T, r *rand.Rand)) {
	t.Helper()
	property.Check(t, func(t *rapid.T) { check(t, rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))) })
}

func near(t rapid.TB, what string, got, want Wide, tolerance float64) {
	t.Helper()
	if diff := got.Sub(want); !(sum1(&diff) <= tolerance*sum1(&want)) {
		t.Fatalf("%s is\n%v\nwant\n%v", what, got, want)
	}
}

// embed writes each complex entry as a real 2×2 block, for gonum to work on.
func embed(a Wide) *mat.Dense {
	m := mat.NewDense(6, 6, nil)
	for k := range 9 {
		i, j, z := k/3*2, k%3*2, a[k/3][k%3]
		m.Set(i, j, real(z))
		m.Set(i+1, j+1, real(z))
		m.Set(i+1, j, imag(z))
		m.Set(i, j+1, -imag(z))
	}
	return m
}

func byGonum(compute func(m *mat.Dense)) (a Wide) {
	var m mat.Dense
	compute(&m)
	for k := range 9 {
		a[k/3][k%3] = complex(m.At(k/3*2, k%3*2), m.At(k/3*2+1, k%3*2))
	}
	return a
}

func TestAgainstGonum(t *testing.T) {
	holds(t, func(t *rapid.T, r *rand.Rand) {
		a, b := normal(r), normal(r)
		x, y := embed(a), embed(b)
		near(t, "a+b", a.Add(b), byGonum(func(m *mat.Dense) { m.Add(x, y) }), 0)
		near(t, "a†", a.Adj(), byGonum(func(m *mat.Dense) { m.CloneFrom(x.T()) }), 0)
		near(t, "ab", a.Mul(b), byGonum(func(m *mat.Dense) { m.Mul(x, y) }), 1e-15)
		near(t, "ab†", a.MulAdj(b), byGonum(func(m *mat.Dense) { m.Mul(x, y.T()) }), 1e-15)
		near(t, "a†b", a.AdjMul(b), byGonum(func(m *mat.Dense) { m.Mul(x.T(), y) }), 1e-15)
		for _, s := range []complex128{1e-9, 0.1, 1, 3i} {
			near(t, "exp", a.Scale(s).Exp(), byGonum(func(m *mat.Dense) { m.Exp(embed(a.Scale(s))) }), 1e-12)
		}
		if got, want := abs2(a.Det()), mat.Det(x); math.Abs(got-want) > 1e-11*(1+want) {
			t.Fatalf("|det|² is %v, want %v", got, want)
		}
	})
}

func TestIdentities(t *testing.T) {
	holds(t, func(t *rapid.T, r *rand.Rand) {
		a, b, g, h := normal(r), normal(r), special(r), special(r)
		var sum Wide
		for j := range 3 {
			sum = sum.Add(a.MulVec(b.Col(j)).Outer(g.Col(j)))
		}
		near(t, "the sum of outer products", sum, a.Mul(b).MulAdj(g), 1e-14)
		near(t, "a real factor", RealMul([3][3]float32{{1, 2, 0}, {0, 1, 0}, {4, 0, -1}}, b), Wide{{1, 2, 0}, {0, 1, 0}, {4, 0, -1}}.Mul(b), 1e-15)
		near(t, "18 reals", FromReals[complex128](a.Reals()), a, 0)

		var expansion Wide
		for k := 1; k <= 8; k++ {
			l := GellMann[complex128](k)
			expansion = expansion.Add(l.Scale(complex(0, imag(l.Mul(a).Trace())/2)))
		}
		near(t, "the algebra part", a.TracelessAntiHermitian(), expansion, 1e-15)

		p, _ := a.Project()
		q, _ := g.Mul(a).Mul(h).Scale(1e-200).Project()
		near(t, "the projection of g·a·h", q, g.Mul(p).Mul(h), 1e-11)
		polar, _ := g.Mul(b.AdjMul(b).Add(Identity[complex128]())).Project()
		near(t, "the unitary factor", polar, g, 1e-13)
		for _, u := range []Wide{g, p, expansion.Exp()} {
			if u.Defect() > 1e-12 {
				t.Fatalf("%v\nis not in SU(3)", u)
			}
		}
		if d := g.Scale(cmplx.Rect(1, 0.1)).Defect(); d < 0.29 {
			t.Fatalf("a matrix of U(3) has defect %v", d)
		}
	})
}

func TestInverseOfAnyScale(t *testing.T) {
	t.Run("complex64", func(t *testing.T) { testInverse[complex64](t, 30, 1e-6) })
	t.Run("complex128", func(t *testing.T) { testInverse[complex128](t, 300, 1e-14) })
}

func testInverse[T Complex](t *testing.T, decades int, tolerance float64) {
	holds(t, func(t *rapid.T, r *rand.Rand) {
		// The inverse of rows·u·cols is known for a unitary u.
		u := special(r)
		rows, cols := [3]float64{}, [3]float64{1, 1, 1}
		for i := range rows {
			rows[i] = math.Pow10(decades * (r.IntN(3) - 1))
		}
		if r.IntN(2) == 0 {
			rows, cols = cols, rows
			for j := range cols {
				cols[j] = math.Pow(cols[j], 0.3)
			}
		}
		var a Mat[T]
		for k := range 9 {
			a[k/3][k%3] = T(Times(rows[k/3]*cols[k%3], u[k/3][k%3]))
		}
		inverse, err := a.Inverse()
		if err != nil {
			t.Fatalf("%v\n%v", a, err)
		}
		var got Wide
		for k := range 9 {
			got[k/3][k%3] = Times(cols[k/3]*rows[k%3], complex128(inverse[k/3][k%3]))
		}
		near(t, "the rescaled inverse", got, u.Adj(), tolerance)

		b := normal(r)
		b[2] = [3]complex128{}
		singular := Convert[T](u.Mul(b))
		if same, err := singular.Inverse(); !errors.Is(err, ErrSingular) || same != singular {
			t.Fatalf("the inverse of a matrix of rank 2 is\n%v\n%v", same, err)
		}
	})
}

func TestInverseEdges(t *testing.T) {
	nan, inf := complex(math.NaN(), 0), complex(0, math.Inf(1))
	for _, a := range []Wide{{}, {{1, 2, 3}, {4, 5, 6}, {7, 8, 9}}, {{nan}, {0, 1}, {0, 0, 1}}, {{inf}, {0, 1}, {0, 0, 1}}, {{1e-320}, {0, 1}, {0, 0, 1}}} {
		_, err := a.Inverse()
		if _, projectErr := a.Project(); err == nil || projectErr == nil {
			t.Errorf("%v\nis not reported", a)
		}
	}
	if _, err := Identity[complex64]().Scale(1e-40).Inverse(); err == nil {
		t.Error("an inverse that overflows single precision is not reported")
	}
	cycle := Wide{{0, 1, 0}, {0, 0, 1i}, {1, 0, 0}}
	inverse, _ := cycle.Inverse()
	near(t, "the inverse of a permutation", inverse, cycle.Adj(), 0)

	// Two small singular values make the determinant vanish long before the inverse is lost.
	r := rand.New(rand.NewPCG(1, 2))
	g, h := special(r), special(r)
	inverse, _ = g.Mul(Wide{{1}, {0, 1e-10}, {0, 0, 1e-10}}).Mul(h).Inverse()
	near(t, "an ill-conditioned inverse", inverse, h.AdjMul(Wide{{1}, {0, 1e10}, {0, 0, 1e10}}).MulAdj(g), 1e-5)
}

func TestSmallThings(t *testing.T) {
	if got := (Mat2[complex64]{{1, 2i}, {3, 4}}).Mul(Mat2[complex64]{{0, 1}, {1i, 1}}); got != (Mat2[complex64]{{-2, 1 + 2i}, {4i, 7}}) {
		t.Errorf("the 2×2 product is\n%v", got)
	}
	if got := (Wide{{0, 2i, 0}, {0, 0, 3}, {5, 0, 0}}).Det(); got != 30i {
		t.Errorf("the determinant is %v, want 30i", got)
	}
	if got := (Wide{{0, 1 + 2i}}).Reals(); got != [18]float64{2: 1, 3: 2} {
		t.Errorf("the reals are %v", got)
	}
	// [λ₄, λ₅] = i(λ₃ + √3 λ₈)
	l := GellMann[complex128]
	near(t, "[λ₄, λ₅]", l(4).Mul(l(5)).Sub(l(5).Mul(l(4))), l(3).Add(l(8).Scale(complex(math.Sqrt(3), 0))).Scale(1i), 1e-15)
	near(t, "the exponential of a stiff matrix", Wide{{-3000}}.Exp(), Wide{{}, {0, 1}, {0, 0, 1}}, 1e-11)
	if got, want := (Wide{{1.5, -1i}}).Adj().String(), "[1.5+0i  0+0i  0+0i]\n[  0+1i  0+0i  0+0i]\n[  0+0i  0+0i  0+0i]"; got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}
