package quad

import (
	"fmt"
	"math"
)

// A Rule is a quadrature rule on [0, 1]. Its points ascend and its weights sum to 1.
type Rule struct {
	Points, Weights []float64
}

// GaussLegendre returns the rule of n ≥ 1 interior points, which is exact up to degree 2n-1.
func GaussLegendre(n int) Rule {
	if n < 1 {
		panic(fmt.Sprintf("quad.GaussLegendre: %d points, need at least 1", n))
	}
	return symmetricRule(n, func(i int) (x, weight float64) {
		x = newton(math.Cos(math.Pi*(float64(i)+0.75)/(float64(n)+0.5)), func(x float64) float64 {
			p, slope := legendre(n, x)
			return p / slope
		})
		_, slope := legendre(n, x)
		return x, 1 / ((1 - x) * (1 + x) * slope * slope)
	})
}

// GaussLobatto returns the rule of n ≥ 2 points that include 0 and 1, which is exact up to degree 2n-3.
func GaussLobatto(n int) Rule {
	if n < 2 {
		panic(fmt.Sprintf("quad.GaussLobatto: %d points, need at least 2", n))
	}
	scale := float64(n) * float64(n-1)
	return symmetricRule(n, func(i int) (x, weight float64) {
		if i == 0 {
			return 1, 1 / scale
		}
		x = newton(math.Cos(math.Pi*(float64(i)+0.25)/(float64(n)-0.5)), func(x float64) float64 {
			p, slope := legendre(n-1, x)
			return slope * (1 - x*x) / (2*x*slope - scale*p) // Legendre's equation gives the second derivative
		})
		p, _ := legendre(n-1, x)
		return x, 1 / (scale * p * p)
	})
}

// Integrate applies the rule to f on [a, b].
func (r Rule) Integrate(f func(x float64) float64, a, b float64) float64 {
	sum := 0.0
	for i, x := range r.Points {
		sum += r.Weights[i] * f(a+(b-a)*x)
	}
	return (b - a) * sum
}

// symmetricRule builds a rule from root, which gives its i-th largest point on [-1, 1].
func symmetricRule(n int, root func(i int) (x, weight float64)) Rule {
	r := Rule{make([]float64, n), make([]float64, n)}
	for i := range (n + 1) / 2 {
		x, w := root(i)
		if 2*i+1 == n {
			x = 0
		}
		r.Points[i], r.Points[n-1-i] = (1-x)/2, (1+x)/2
		r.Weights[i], r.Weights[n-1-i] = w, w
	}
	return r
}

func newton(x float64, step func(x float64) float64) float64 {
	for range 50 {
		dx := step(x)
		x -= dx
		if math.Abs(dx) < 1e-15 {
			break
		}
	}
	return x
}

// legendre returns the Legendre polynomial of degree n ≥ 1 and its slope at x in (-1, 1).
func legendre(n int, x float64) (p, slope float64) {
	below, p := 1.0, x
	for k := 2.0; k <= float64(n); k++ {
		below, p = p, ((2*k-1)*x*p-(k-1)*below)/k
	}
	return p, float64(n) * (below - x*p) / ((1 - x) * (1 + x))
}
