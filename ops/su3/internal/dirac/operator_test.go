package dirac_test

import (
	"fmt"
	"math"
	"math/cmplx"
	"testing"

	"github.com/gopherlab/gopherlab/internal/devtest"
	"github.com/gopherlab/gopherlab/ops"
	"github.com/gopherlab/gopherlab/ops/rng"
	"github.com/gopherlab/gopherlab/ops/solve"
	"github.com/gopherlab/gopherlab/ops/su3"
)

func TestGammaMatrices(t *testing.T) {
	all := su3.UnitSpin()
	for mu := range 4 {
		a := su3.Gamma(mu)
		for nu := range 4 {
			b, want := su3.Gamma(nu), su3.Spin{}
			if mu == nu {
				want = su3.UnitSpin().Scale(2)
			}
			if a != adjoint(a) || a.Mul(b).Add(b.Mul(a)) != want {
				t.Errorf("γ%d and γ%d break the Clifford algebra", mu, nu)
			}
		}
		all = all.Mul(a)
	}
	if all != su3.Gamma(5) {
		t.Errorf("the product of all four is %v", all)
	}
}

// byDefinition returns M·x as its formula reads, with whole matrices.
func byDefinition(u *field, kappa, csw float64, x *vector) *vector {
	dims, links, in := u.Dims(), u.Links(nil).Host(), spinors(x)
	type step struct{ mu, sign int }
	walk := func(x [4]int, steps ...step) (mat, [4]int) {
		path := su3.Identity[complex128]()
		for _, s := range steps {
			if s.sign > 0 {
				path = path.Mul(links[4*number(x, dims)+s.mu])
			}
			if x[s.mu] += s.sign; s.sign < 0 {
				path = path.MulAdj(links[4*number(x, dims)+s.mu])
			}
		}
		return path, x
	}
	return mapSites(x, func(site int, out spinor) spinor {
		subtract := func(factor float64, g su3.Spin, u mat, psi spinor) {
			term := psi.Colour(u).Spin(g.Scale(complex(factor, 0)))
			for k := range 12 {
				out[k/3][k%3] -= term[k/3][k%3]
			}
		}
		here := coordinates(site, dims)
		for mu := range 4 {
			for _, sign := range []int{1, -1} {
				link, there := walk(here, step{mu, sign})
				factor := kappa
				if there[3] < 0 || there[3] == dims[3] {
					factor = -kappa
				}
				subtract(factor, su3.UnitSpin().Add(su3.Gamma(mu).Scale(complex(float64(-sign), 0))), link, in[number(there, dims)])
			}
			for nu := mu + 1; nu < 4; nu++ {
				sides := []step{{mu, 1}, {nu, 1}, {mu, -1}, {nu, -1}, {mu, 1}, {nu, 1}, {mu, -1}}
				for first := range 4 {
					leaf, _ := walk(here, sides[first:first+4]...)
					subtract(kappa*csw/8, su3.Gamma(mu).Mul(su3.Gamma(nu)), leaf.Sub(leaf.Adj()), in[site])
				}
			}
		}
		return out
	})
}

// shapes have odd extents and even ones, and sites that are their own neighbours.
func shapes() [][]int {
	all, g := [][]int{{1, 1, 1, 1}, {2, 2, 2, 2}, {6, 4, 2, 4}, {2, 2, 24, 2}, {10, 2, 6, 2}, {4, 4, 4, 3}}, rng.New(1)
	for range 6 {
		all = append(all, []int{1 + g.IntN(5), 1 + g.IntN(4), 1 + g.IntN(4), 1 + g.IntN(4)})
	}
	return all
}

func TestOperatorOnAnyLattice(t *testing.T) {
	devtest.Each(t, func(t *testing.T, _ ops.Device) {
		gamma5 := func(_ int, psi spinor) spinor { return psi.Spin(su3.Gamma(5)) }
		for i, dims := range shapes() {
			u := warm(i, dims...)
			for _, csw := range []float64{0, 1.3} {
				name, w := fmt.Sprint(dims, " with csw ", csw, ": "), su3.NewWilson(u, 0.11, csw)
				x, y := noise(1, u.Sites()), noise(2, u.Sites())
				mx, adjointY := product(w.Apply, x), product(w.Adjoint().Apply, y)
				same(t, name+"M·x", mx, byDefinition(u, 0.11, csw, x), 1e-14)
				same(t, name+"x − D·x", ops.Sub(nil, x, w.Hop(nil, x)), byDefinition(u, 1, 0, x), 1e-14)
				same(t, name+"γ₅·M·γ₅", mapSites(product(w.Apply, mapSites(y, gamma5)), gamma5), adjointY, 1e-14)
				if d := cmplx.Abs(ops.Dot(y, mx) - ops.Dot(adjointY, x)); !(d < 1e-11) {
					t.Errorf("%sthe adjoint is off by %g", name, d)
				}
				res := must(w.Solve(mx, y, solve.Options{Tol: 1e-12}))
				same(t, name+"the solution", y, x, 1e-10)
				if _, err := w.EvenOdd(); (err == nil) != (res.Precond == "even–odd") ||
					(err == nil) != ((dims[0]|dims[1]|dims[2]|dims[3])%2 == 0) {
					t.Errorf("%s%v, and EvenOdd says %v", name, res, err)
				}
			}
		}
	})
}

func TestEvenOddOperator(t *testing.T) {
	devtest.Each(t, func(t *testing.T, _ ops.Device) {
		u := warm(1, 4, 2, 6, 4)
		w, dims := su3.NewWilson(u, 0.12, 0), u.Dims()
		evenSites := func(v *vector) *vector {
			all := spinors(v)
			return mapSites(ops.Zeros[complex128](v.Len()/2), func(i int, _ spinor) spinor {
				x := coordinates(2*i, dims)
				return all[2*i+(x[1]+x[2]+x[3])%2]
			})
		}
		x := noise(3, u.Sites())
		want := evenSites(ops.Axpy(nil, -0.12*0.12, w.Hop(nil, w.Hop(nil, x)), x))
		same(t, "the product", product(must(w.EvenOdd()).Apply, evenSites(x)), want, 1e-14)
	})
}

func TestGaugeCovariance(t *testing.T) {
	devtest.Each(t, func(t *testing.T, _ ops.Device) {
		u := warm(2, 4, 2, 2, 4)
		before, x := su3.NewWilson(u, 0.12, 1.7), noise(1, u.Sites())
		g := su3.Random[complex128](rng.New(3), u.Sites())
		if err := u.Transform(g); err != nil {
			t.Fatal(err)
		}
		after, rotations := su3.NewWilson(u, 0.12, 1.7), g.Host()
		rotate := func(site int, psi spinor) spinor { return psi.Colour(rotations[site]) }
		same(t, "M·g·x", product(after.Apply, mapSites(x, rotate)), mapSites(product(before.Apply, x), rotate), 1e-13)
		rho := func(w *su3.Wilson[complex128]) []float64 {
			return must(w.PointPropagator(solve.Options{})).Meson(su3.Gamma(1), 1, 0, 0)
		}
		sameEach(t, "a moving rho", rho(after), rho(before), 1e-8)
	})
}

func TestSpinorsInAKernel(t *testing.T) {
	devtest.Each(t, func(t *testing.T, _ ops.Device) {
		x, y := noise(1, 50), ops.Zeros[complex128](12*50)
		in, out, gamma5 := su3.AsSpinors(x), su3.AsSpinors(y), su3.Gamma(5)
		got := ops.SumOver(50, translated201(func(i int) complex128 {
			out.Set(i, in.At(i))
			return in.At(i).Dot(in.At(i).Spin(gamma5))
		}, &out, &in, &gamma5))
		upper, lower := x.Slice(0, 300), x.Slice(300, 600)
		if want := ops.Dot(upper, upper) - ops.Dot(lower, lower); cmplx.Abs(got-want) > 1e-10 {
			t.Errorf("x†·γ₅·x is %v, want %v", got, want)
		}
		same(t, "the copy", y, x, 1e-16)
	})
}

func TestMisuse(t *testing.T) {
	u := su3.Cold[complex128](2, 2, 2, 2)
	w := su3.NewWilson(u, 0.1, 0)
	x, s := w.Zeros(), must(w.PointPropagator(solve.Options{}))
	moved := must(w.Propagator(su3.PointSource(0, 0, 0, 1), solve.Options{}))
	devtest.Panics(t, func() { su3.NewWilson(su3.Cold[complex128](4, 4), 0.1, 0) }, "four dimensions", "[4 4]")
	devtest.Panics(t, func() { su3.NewWilson(u, math.Inf(1), 0) }, "kappa is +Inf")
	devtest.Panics(t, func() { w.Apply(x, x) }, "share memory")
	devtest.Panics(t, func() { w.Apply(nil, x) }, "nil", "Zeros")
	devtest.Panics(t, func() { w.Adjoint().Apply(x, ops.Zeros[complex128](5)) }, "length 5", "192")
	devtest.Panics(t, func() { su3.Gamma(4) }, "3 for time")
	devtest.Panics(t, func() { su3.AsSpinors(ops.Zeros[complex128](5)) }, "multiple of 12")
	devtest.Panics(t, func() { s.Column(0, 3) }, "colour 3")
	devtest.Panics(t, func() { s.Meson(su3.Gamma(5), 1) }, "three integers")
	devtest.Panics(t, func() { su3.Correlator(s, moved, su3.Gamma(5), su3.Gamma(5)) }, "[0 0 0 1]")
	s.Free()
	w.Free()
	devtest.Panics(t, func() { s.Pion() }, "freed")
	devtest.Panics(t, func() { w.Hop(nil, x) }, "freed")
}
