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

// freeQuark returns the propagator of the free field from the origin to x, as a sum over momenta.
func freeQuark(kappa float64, dims []int, x [4]int) (s su3.Spin) {
	sites := dims[0] * dims[1] * dims[2] * dims[3]
	for k := range sites {
		mass, squares, phase, slash := 1.0, 0.0, 0.0, su3.Spin{}
		for mu, n := range coordinates(k, dims) {
			p := math.Pi * float64(2*n+mu/3) / float64(dims[mu])
			sine := 2 * kappa * math.Sin(p)
			mass, squares, phase = mass-2*kappa*math.Cos(p), squares+sine*sine, phase+p*float64(x[mu])
			slash = slash.Add(su3.Gamma(mu).Scale(complex(0, -sine)))
		}
		weight := cmplx.Rect(1/(mass*mass+squares)/float64(sites), phase)
		s = s.Add(slash.Add(su3.UnitSpin().Scale(complex(mass, 0))).Scale(weight))
	}
	return s
}

func TestMesonsOfTheFreeField(t *testing.T) {
	g, momentum := su3.Gamma, []int{1, 0, -1}
	pairs := [][2]su3.Spin{
		{g(5), g(5)}, {g(0), g(0)}, {g(3).Mul(g(5)), g(5)}, {g(0).Mul(g(5)), g(5)},
		{su3.UnitSpin().Add(g(2).Scale(2i)), g(3).Add(g(0).Mul(g(2))).Add(g(2).Scale(0.3))},
	}
	devtest.Each(t, func(t *testing.T, _ ops.Device) {
		for _, dims := range [][]int{{4, 2, 4, 4}, {3, 1, 4, 5}} {
			u, from, space := su3.Cold[complex128](dims...), su3.PointSource(1, -1, 2, 3), dims[0]*dims[1]*dims[2]
			light := must(su3.NewWilson(u, 0.12, 1).Propagator(from, solve.Options{}))
			heavy := must(su3.NewWilson(u, 0.1, 0).Propagator(from, solve.Options{}))
			want := make([]complex128, len(pairs)*dims[3])
			for site := range u.Sites() {
				x := coordinates(site, dims)
				there, back := freeQuark(0.12, dims, x), freeQuark(0.1, dims, [4]int{-x[0], -x[1], -x[2], -x[3]})
				wave := cmplx.Rect(3, -2*math.Pi*(float64(x[0])/float64(dims[0])-float64(x[2])/float64(dims[2])))
				for i, pair := range pairs {
					loop := pair[0].Mul(there).Mul(adjoint(pair[1])).Mul(back)
					want[i*dims[3]+site/space] += wave * (loop[0][0] + loop[1][1] + loop[2][2] + loop[3][3])
				}
			}
			for i, pair := range pairs {
				got := su3.Correlator(light, heavy, pair[0], pair[1], momentum...)
				same(t, fmt.Sprint(dims, " pair ", i), ops.FromSlice(got), ops.FromSlice(want[i*dims[3]:][:dims[3]]), 1e-7)
			}
		}
	})
}

// A free quark at rest falls by the same factor at each step, here to far below the tolerance.
func TestAHeavyQuarkIsRightAtEveryTime(t *testing.T) {
	const kappa, times, space = 0.05, 48, 8
	devtest.Each(t, func(t *testing.T, _ ops.Device) {
		fall, want := 2*kappa/(1-6*kappa), make([]float64, times)
		for k := range want {
			first := 1 / (1 - 6*kappa) / (1 + math.Pow(fall, times))
			want[k] = 6 * space * first * first * (math.Pow(fall, float64(2*k)) + math.Pow(fall, float64(2*((times-k)%times))))
		}
		w := su3.NewWilson(su3.Cold[complex128](2, 2, 2, times), kappa, 0)
		for _, w.Mixed = range []bool{false, true} {
			pion := must(w.Propagator(su3.WallSource(5), solve.Options{})).Pion()
			sameEach(t, "the pion", pion, want, 1e-6)
			sameEach(t, "its mass", su3.EffectiveMass(pion)[1:2], []float64{-2 * math.Log(fall)}, 1e-6)
		}
	})
}

func TestSourcesAreSumsOfPoints(t *testing.T) {
	devtest.Each(t, func(t *testing.T, _ ops.Device) {
		dims := []int{2, 1, 3, 4}
		w := su3.NewWilson(warm(5, dims...), 0.11, 0)
		shape := func(x, y, z int) complex128 { return complex(float64(1+x+y), float64(z)) }
		column, pions := w.Zeros(), make([]float64, 4)
		for site := range 6 {
			x := coordinates(site, dims)
			s := must(w.Propagator(su3.PointSource(x[0], x[1], x[2], 2), solve.Options{}))
			ops.Axpy(column, shape(x[0], x[1], x[2]), s.Column(2, 1), column)
			for k, c := range s.Pion() {
				pions[k] += c
			}
		}
		same(t, "a shaped source", must(w.Propagator(su3.ShapedSource(2, shape), solve.Options{})).Column(2, 1), column, 1e-8)

		const draws = 40
		g, mean := rng.New(1), make([]float64, 4)
		for range draws {
			for k, c := range must(w.Propagator(su3.NoiseSource(g, 2), solve.Options{Tol: 1e-4})).Pion() {
				mean[k] += c / draws
			}
		}
		sameEach(t, "the mean over noise", mean, pions, 0.25)
		source := su3.NoiseSource(g, 0)
		first, second := must(w.Propagator(source, solve.Options{})), must(w.Propagator(source, solve.Options{}))
		sameEach(t, "the same noise again", second.Pion(), first.Pion(), 0)
		for _, z := range product(w.Apply, first.Column(0, 0)).Host()[:6] {
			parts := []float64{math.Abs(real(z)), math.Abs(imag(z))}
			sameEach(t, "the noise", parts, []float64{math.Sqrt2 / 2, math.Sqrt2 / 2}, 1e-8)
		}
	})
}

func TestEffectiveMass(t *testing.T) {
	for _, times := range []int{2, 7, 16, 200} {
		for _, mass := range []float64{0.01, 0.7, 6} {
			c, want := make([]float64, times), make([]float64, times/2)
			for k := range c {
				c[k], want[k%len(want)] = -3*math.Cosh(mass*(float64(k)-float64(times)/2)), mass
			}
			sameEach(t, fmt.Sprint("the mass over ", times), su3.EffectiveMass(c), want, 1e-9)
		}
	}
	m := su3.EffectiveMass([]float64{1, 2, -1, 0, 1, 1, 0, 0, 0, 0})
	if !math.IsNaN(m[0]) || !math.IsNaN(m[1]) || !math.IsNaN(m[2]) || !math.IsNaN(m[3]) || m[4] != 0 {
		t.Errorf("a rise, a change of sign, zeros and no fall give %v", m)
	}
}
