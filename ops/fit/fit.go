// Package fit adjusts a model to data by least squares, and finds the roots of functions.
//
//	decay := func(t float64, p []float64) float64 { return p[0] * math.Exp(-t/p[1]) }
//	res, err := fit.Curve(decay, t, counts, sigma, []float64{100, 1})
//
// Given errors are taken as they are. With nil for sigma all points count alike, and their scatter
// about the model sets the errors of the parameters.
//
// A fit that does not converge, or whose data cannot fix a parameter, returns an error beside what
// it has found. Slices of different lengths cause a panic. A model must neither keep nor change p.
// One goroutine calls it, unless it is a kernel.
package fit

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/gopherlab/gopherlab/ops/stats"
)

// A Problem is a fit with all that can be said about it.
type Problem struct {
	Model func(x float64, p []float64) float64
	X, Y  []float64
	Start []float64 // the first guess of the parameters

	// At most one of these gives the errors of Y. Data also gives Y itself.
	Sigma      []float64
	Covariance mat.Symmetric
	Data       *stats.Joint

	// Priors are what is known of some parameters beforehand, by their index. Each counts as one
	// more point. An error of 0 holds the parameter at that value.
	Priors map[int]stats.Estimate
	Names  []string // of the parameters, for tables, figures and messages
}

// Curve fits a model to the points (x[i], y[i] ± sigma[i]), from a first guess of its parameters.
func Curve(model func(x float64, p []float64) float64, x, y, sigma, start []float64) (*Result, error) {
	return solve("fit.Curve", Problem{Model: model, X: x, Y: y, Sigma: sigma, Start: start})
}

// Correlated is [Curve] for points whose errors are correlated, as [stats.JackknifeAll] gives them.
func Correlated(
	model func(x float64, p []float64) float64, x []float64, y *stats.Joint, start []float64,
) (*Result, error) {
	return solve("fit.Correlated", Problem{Model: model, X: x, Data: y, Start: start})
}

// Solve does any fit, by the method of Levenberg and Marquardt.
func Solve(p Problem) (*Result, error) { return solve("fit.Solve", p) }

func solve(op string, p Problem) (*Result, error) {
	d, err := prepare(op, p)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", op, err)
	}
	return d.minimize(op)
}

// Polynomial fits y = p[0] + p[1]·x + … + p[degree]·x^degree. It needs no guess.
func Polynomial(degree int, x, y, sigma []float64) (*Result, error) {
	const op = "fit.Polynomial"
	if degree < 0 {
		panic(fmt.Sprintf("%s: the degree is %d", op, degree))
	}
	horner := func(x float64, p []float64) (y float64) {
		for _, c := range slices.Backward(p) {
			y = y*x + c
		}
		return y
	}
	p := Problem{Model: horner, X: x, Y: y, Sigma: sigma, Start: make([]float64, degree+1)}
	return linear(op, p, func(k, i int) float64 { return math.Pow(x[i], float64(k)) })
}

// Linear fits y[i] = p[0]·columns[0][i] + p[1]·columns[1][i] + …, where a column holds a variable
// or any function of some. A column of ones gives a constant term. The x of its result is the index i.
func Linear(columns [][]float64, y, sigma []float64) (*Result, error) {
	const op = "fit.Linear"
	columns = slices.Clone(columns)
	for k, column := range columns {
		sameLength(op, fmt.Sprint("column ", k), len(column), len(y))
		columns[k] = slices.Clone(column)
	}
	p := Problem{X: make([]float64, len(y)), Y: y, Sigma: sigma, Start: make([]float64, len(columns))}
	for i := range p.X {
		p.X[i] = float64(i)
	}
	p.Model = func(x float64, p []float64) (sum float64) {
		if x != math.Round(x) || x < 0 || int(x) >= len(y) {
			return math.NaN()
		}
		for k, column := range columns {
			sum += p[k] * column[int(x)]
		}
		return sum
	}
	return linear(op, p, func(k, i int) float64 { return columns[k][i] })
}

func sameLength(op, name string, got, points int) {
	if got != points {
		panic(fmt.Sprintf("%s: %s has length %d, but y has %d", op, name, got, points))
	}
}
