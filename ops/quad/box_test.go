package quad_test

import (
	"fmt"
	"math"
	"math/cmplx"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/gopherlab/gopherlab/internal/devtest"
	"github.com/gopherlab/gopherlab/ops"
	"github.com/gopherlab/gopherlab/ops/quad"
	"github.com/gopherlab/gopherlab/ops/rng"
	"github.com/gopherlab/gopherlab/ops/stats"
)

const genzAxes = 3

// A genz is a member of A. Genz's six families of integrands on the unit cube.
type genz struct {
	family int
	a, u   [genzAxes]float64
}

var genzNames = []string{"oscillatory", "product peak", "corner peak", "Gaussian", "continuous", "discontinuous"}

func (z genz) at(x []float64) float64 {
	dot, product, squares, distance := 0.0, 1.0, 0.0, 0.0
	for k := range x {
		d := z.a[k] * (x[k] - z.u[k])
		dot, product, squares, distance = dot+z.a[k]*x[k], product/(1+d*d), squares+d*d, distance+math.Abs(d)
	}
	switch {
	case z.family == 0:
		return math.Cos(2*math.Pi*z.u[0] + dot)
	case z.family == 1:
		return product
	case z.family == 2:
		return 1 / ((1 + dot) * (1 + dot) * (1 + dot) * (1 + dot))
	case z.family == 3:
		return math.Exp(-squares)
	case z.family == 4:
		return math.Exp(-distance)
	case x[0] > z.u[0] || x[1] > z.u[1]:
		return 0
	}
	return math.Exp(dot)
}

func (z genz) integral() float64 {
	product, corners := 1+0i, 0.0
	for k, a := range z.a {
		left, right, end := a*z.u[k], a*(1-z.u[k]), []float64{z.u[0], z.u[1], 1}[k]
		product *= []complex128{
			(cmplx.Rect(1, a) - 1) / 1i, complex(math.Atan(left)+math.Atan(right), 0), 1,
			complex(math.SqrtPi/2*(math.Erf(left)+math.Erf(right)), 0),
			complex(2-math.Exp(-left)-math.Exp(-right), 0), complex(math.Expm1(a*end), 0),
		}[z.family] / complex(a, 0)
	}
	for c := range 1 << genzAxes {
		sign, dot := 1.0, 0.0
		for k, a := range z.a {
			if c>>k&1 == 1 {
				sign, dot = -sign, dot+a
			}
		}
		corners += sign / (1 + dot) / 6
	}
	return real(product * []complex128{cmplx.Rect(1, 2*math.Pi*z.u[0]), 1, complex(corners, 0), 1, 1, 1}[z.family])
}

type boxRule func(f func([]float64) float64, lo, hi []float64) (stats.Estimate, error)

func boxRules(n, points int) map[string]boxRule {
	g, h := rng.New(1), rng.New(2)
	return map[string]boxRule{
		"MonteCarlo": func(f func([]float64) float64, lo, hi []float64) (stats.Estimate, error) {
			return quad.MonteCarlo(g, f, lo, hi, n)
		},
		"Sobol": func(f func([]float64) float64, lo, hi []float64) (stats.Estimate, error) {
			return quad.Sobol(h, f, lo, hi, n)
		},
		"Tensor": func(f func([]float64) float64, lo, hi []float64) (stats.Estimate, error) {
			return quad.Tensor(f, lo, hi, points)
		},
	}
}

func cube(axes int, lo, hi float64) (_, _ []float64) {
	return slices.Repeat([]float64{lo}, axes), slices.Repeat([]float64{hi}, axes)
}

func TestErrorsCoverGenzsFamilies(t *testing.T) {
	devtest.OnCPU(t)
	const runs = 100
	lo, hi := cube(genzAxes, 0, 1)
	for name, rule := range boxRules(2048, 10) {
		g, total := rand.New(rand.NewPCG(1, 2)), 0
		for family := range genzNames {
			covered := 0
			for range runs {
				z := genz{family: family}
				for k := range z.a {
					z.a[k], z.u[k] = 0.5+3*g.Float64(), 0.1+0.8*g.Float64()
				}
				if e, err := rule(func(x []float64) float64 { return z.at(x) }, lo, hi); err == nil &&
					math.Abs(e.Value-z.integral()) < 1.96*e.Err {
					covered++
				}
			}
			t.Log(name, genzNames[family], covered)
			total += covered
			if covered < 88 {
				t.Errorf("%s covers %d of %d %s integrals", name, covered, runs, genzNames[family])
			}
		}
		if part := float64(total) / (6 * runs); part < 0.93 || part > 0.97 && name != "Tensor" {
			t.Errorf("%s covers %.3f of all integrals, want 0.95", name, part)
		}
	}
}

func TestBoxes(t *testing.T) {
	bell := translated201(func(x []float64) float64 {
		squares := 0.0
		for _, v := range x {
			squares += v * v
		}
		return math.Exp(-squares)
	})
	first := map[string]stats.Estimate{}
	devtest.Each(t, func(t *testing.T, _ ops.Device) {
		for name, rule := range boxRules(1<<14, 40) {
			e, err := rule(bell, []float64{-inf, 0, -inf}, []float64{inf, inf, 0})
			within := map[string]float64{"MonteCarlo": 0.02, "Sobol": 2e-3, "Tensor": 1e-4}[name]
			if want := math.Pow(math.Pi, 1.5) / 4; err != nil || math.Abs(e.Value-want) > 4*e.Err || e.Err > within || e.Short {
				t.Errorf("%s over all space gives %v and %v, want %v", name, e, err, want)
			}
			if other, ok := first[name]; ok && math.Abs(e.Value-other.Value) > 1e-12 {
				t.Errorf("%s gives %.15g, but %.15g on the CPU", name, e, other)
			}
			first[name] = e
			for _, axes := range []int{1, 2, 10, 13, 40} {
				if name == "Tensor" && axes > 2 {
					continue
				}
				lo, hi := cube(axes, 0.5, -0.25) // backwards
				want := math.Pow(-math.SqrtPi/2*(math.Erf(0.5)+math.Erf(0.25)), float64(axes))
				if e, err := rule(bell, lo, hi); err != nil || math.Abs(e.Value-want) > 4*e.Err || e.Err > 0.01*math.Abs(want) {
					t.Errorf("%s on %d axes gives %v and %v, want %v", name, axes, e, err, want)
				}
			}
		}
	})
}

func TestHardIntegrandsSaySo(t *testing.T) {
	devtest.OnCPU(t)
	lo, hi := cube(2, 0, 1)
	for name, rule := range boxRules(1<<14, 10) {
		if e, err := rule(func(x []float64) float64 { return math.Log(x[0] - 0.5) }, lo, hi); err == nil {
			t.Errorf("%s of NaN gives %v", name, e)
		}
		for _, size := range []float64{1e-200, 1e200} {
			e, err := rule(func(x []float64) float64 { return size * (1e9 + x[0]) }, lo, hi)
			if err != nil || math.Abs(e.Value/size-1e9-0.5) > 4*e.Err/size || e.Err > 0.003*size || e.Short {
				t.Errorf("%s of a large constant and x gives %v and %v", name, e, err)
			}
		}
		for what, f := range map[string]func(x []float64) float64{
			"a needle": func(x []float64) float64 { return math.Exp(-1e9 * ((x[0]-0.3)*(x[0]-0.3) + (x[1]-0.3)*(x[1]-0.3))) },
			"a pole":   func(x []float64) float64 { return 1 / (x[0] * x[0]) },
		} {
			if e, _ := rule(f, lo, hi); !e.Short && e.Err < 0.3*e.Value {
				t.Errorf("%s of %s gives %v", name, what, e)
			}
		}
	}
}

func ExampleSobol() {
	inBall := translated202(func(x []float64) float64 {
		if x[0]*x[0]+x[1]*x[1]+x[2]*x[2] < 1 {
			return 1
		}
		return 0
	})
	volume, err := quad.Sobol(rng.New(1), inBall, []float64{-1, -1, -1}, []float64{1, 1, 1}, 1<<18)
	fmt.Printf("%.2f %v\n", volume.Value, err)
	// Output: 4.19 <nil>
}
