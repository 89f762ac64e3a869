package fit

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/gopherlab/gopherlab/internal/kernels/simd"
	"github.com/gopherlab/gopherlab/ops/internal/numbers"
	"github.com/gopherlab/gopherlab/ops/stats"
)

// data is a problem that has been checked. Its rows are the points and then the priors, all
// whitened: scaled and mixed so that their errors are independent and of size 1.
type data struct {
	Problem
	evaluate func(y, p []float64) // sets y to the model at every point, times its weight
	free     []int                // the parameters that are not held
	guided   []int                // those of them with a prior
	weights  []float64
	mixing   *mat.TriDense // the Cholesky factor of the correlations, if there are any
	weighted bool          // the errors are known
	target   []float64     // the rows that the model should give
}

func prepare(op string, p Problem) (*data, error) {
	if p.Data != nil {
		if p.Y != nil || p.Sigma != nil || p.Covariance != nil {
			panic(op + ": Data takes the place of Y, Sigma and Covariance")
		}
		p.Y, _ = stats.Split(p.Data.Estimates)
		p.Covariance = p.Data.Covariance()
	}
	p.checkShape(op)
	p.X, p.Y, p.Sigma, p.Start = slices.Clone(p.X), slices.Clone(p.Y), slices.Clone(p.Sigma), slices.Clone(p.Start)
	if p.Covariance != nil {
		for i := range p.Y {
			p.Sigma = append(p.Sigma, math.Sqrt(p.Covariance.At(i, i)))
		}
	}
	d := &data{Problem: p, weighted: p.Sigma != nil}
	for _, step := range []func() error{d.checkValues, d.sortParameters, d.weigh} {
		if err := step(); err != nil {
			return nil, err
		}
	}
	d.evaluate = evaluator(p.Model, p.X, d.weights, len(p.Start))
	d.target = slices.Grow(slices.Clone(d.Y), len(d.guided))
	d.whiten(d.target)
	for _, k := range d.guided {
		d.target = append(d.target, d.Priors[k].Value/d.Priors[k].Err)
	}
	return d, nil
}

func (p *Problem) checkShape(op string) {
	sameLength(op, "x", len(p.X), len(p.Y))
	switch {
	case p.Model == nil || len(p.Start) == 0:
		panic(op + ": a fit needs a model and at least one parameter")
	case p.Sigma != nil && p.Covariance != nil:
		panic(op + ": give Sigma or Covariance, not both")
	case p.Names != nil && len(p.Names) != len(p.Start):
		panic(fmt.Sprintf("%s: %d names for %d parameters", op, len(p.Names), len(p.Start)))
	case p.Sigma != nil:
		sameLength(op, "sigma", len(p.Sigma), len(p.Y))
	case p.Covariance != nil:
		sameLength(op, "the covariance", p.Covariance.SymmetricDim(), len(p.Y))
	}
	for _, k := range slices.Sorted(maps.Keys(p.Priors)) {
		if k < 0 || k >= len(p.Start) {
			panic(fmt.Sprintf("%s: a prior for parameter %d of %d", op, k, len(p.Start)))
		}
	}
}

func (d *data) checkValues() error {
	for k, values := range [][]float64{d.X, d.Y, d.Start} {
		for i, v := range values {
			if !numbers.Finite(v) {
				return fmt.Errorf("%s[%d] is %g", []string{"x", "y", "start"}[k], i, v)
			}
		}
	}
	for i, sigma := range d.Sigma {
		if !(sigma > 0) || math.IsInf(sigma, 1) {
			return fmt.Errorf("the error of point %d, at x = %g, is %g, but must be positive and finite", i, d.X[i], sigma)
		}
	}
	return nil
}

func (d *data) sortParameters() error {
	for k := range d.Start {
		prior, ok := d.Priors[k]
		switch {
		case !ok:
			d.free = append(d.free, k)
		case !numbers.Finite(prior.Value) || !numbers.Finite(prior.Err) || prior.Err < 0:
			return fmt.Errorf("the prior of %s is %v", d.name(k), prior)
		case prior.Err == 0:
			d.Start[k] = prior.Value
		case !d.weighted:
			return errors.New("a prior can only be weighed against points that have errors")
		default:
			d.free, d.guided = append(d.free, k), append(d.guided, k)
		}
	}
	switch {
	case len(d.free) == 0:
		return errors.New("every parameter is held, so there is nothing to fit")
	case d.dof() < 0 || len(d.Y) == 0:
		return fmt.Errorf("%d points cannot fix %d parameters", len(d.Y), len(d.free))
	case d.dof() == 0 && !d.weighted:
		return fmt.Errorf("%d points without errors leave no scatter to judge %d parameters by", len(d.Y), len(d.free))
	}
	return nil
}

func (d *data) dof() int { return len(d.Y) + len(d.guided) - len(d.free) }

func (d *data) name(k int) string {
	if d.Names != nil {
		return d.Names[k]
	}
	return fmt.Sprintf("p[%d]", k)
}

func (d *data) weigh() error {
	n := len(d.Y)
	if !d.weighted { // a common weight keeps the squares from overflowing or vanishing
		_, exponent := math.Frexp(floats.Norm(d.Y, math.Inf(1)))
		d.weights = slices.Repeat([]float64{math.Ldexp(1, -exponent)}, n)
		return nil
	}
	d.weights = make([]float64, n)
	for i, sigma := range d.Sigma {
		d.weights[i] = 1 / sigma
	}
	if d.Covariance == nil {
		return nil
	}
	if d.Data != nil && d.Data.Bins > 0 && d.Data.Bins <= n {
		return fmt.Errorf("%d bins cannot give the covariance of %d points: fit fewer points, or take more samples",
			d.Data.Bins, n)
	}
	correlation := mat.NewSymDense(n, nil)
	for i := range n {
		for j := range i + 1 {
			correlation.SetSym(i, j, d.Covariance.At(i, j)*d.weights[i]*d.weights[j])
		}
	}
	var factors mat.Cholesky
	if !factors.Factorize(correlation) || !(factors.Cond() < 1e14) {
		return errors.New("the covariance is singular or not positive definite: some points follow from the others")
	}
	d.mixing = &mat.TriDense{}
	factors.LTo(d.mixing)
	return nil
}

// whiten turns a value for each point into the first rows.
func (d *data) whiten(values []float64) {
	simd.Mul(values[:len(d.Y)], d.weights, values[:len(d.Y)])
	d.mix(values)
}

func (d *data) mix(values []float64) {
	if d.mixing != nil {
		blas64.Trsv(blas.NoTrans, d.mixing.RawTriangular(), blas64.Vector{N: len(d.Y), Inc: 1, Data: values})
	}
}

// predict sets rows to what the model gives for the parameters p.
func (d *data) predict(rows, p []float64) {
	d.evaluate(rows[:len(d.X)], p)
	d.mix(rows)
	for i, k := range d.guided {
		rows[len(d.X)+i] = p[k] / d.Priors[k].Err
	}
}
