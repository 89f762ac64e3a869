package fit

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/mathext"

	"github.com/gopherlab/gopherlab/internal/drawing"
	"github.com/gopherlab/gopherlab/ops/stats"
)

// ErrUndetermined is wrapped by the error of a fit whose data cannot fix some parameters. Their errors are infinite.
var ErrUndetermined = errors.New("the data cannot fix")

// A Result is a model that has been fitted. A notebook draws it over its data.
type Result struct {
	Params []stats.Estimate
	ChiSq  float64 // with priors; for points without errors, the sum of the squared residuals
	Dof    int     // the points and priors, less the parameters that were fitted
	// Q is the chance of a χ² as large as this one if the model and the errors are right.
	// It is NaN for points without errors, and if Dof is 0.
	Q float64
	// Converged reports that the fit returned no error.
	Converged bool

	data  *data
	joint *stats.Joint
	loose []int // the parameters that the data cannot fix
}

// result works out the errors from the R of the Jacobian, which cannot tell a singular value below resolution from 0.
func (d *data) result(at []float64, chiSq float64, triangle *mat.Dense, resolution float64) (*Result, error) {
	r := &Result{ChiSq: chiSq, Dof: d.dof(), Q: math.NaN(), data: d}
	scatter := 1.0
	if !d.weighted {
		scatter, r.ChiSq = math.Sqrt(chiSq/float64(r.Dof)), chiSq/d.weights[0]/d.weights[0]
	} else if r.Dof > 0 {
		r.Q = mathext.GammaIncRegComp(float64(r.Dof)/2, chiSq/2)
	}
	axes := decompose(triangle, columnNorms(triangle))
	var shifts [][]float64
	for l, size := range axes.sizes {
		shift := make([]float64, len(at))
		for j, k := range d.free {
			if size > resolution {
				shift[k] = scatter * axes.v.At(j, l) / size / axes.scales[j]
			} else if math.Abs(axes.v.At(j, l)) > 1e-4 && !slices.Contains(r.loose, k) {
				r.loose = append(r.loose, k)
			}
		}
		shifts = append(shifts, shift)
	}
	r.joint = stats.WithSources(at, shifts...)
	for _, k := range d.free {
		r.joint.Estimates[k].Short = d.doubtful()
	}
	r.Params = slices.Clone(r.joint.Estimates)
	if len(r.loose) == 0 {
		return r, nil
	}
	slices.Sort(r.loose)
	var names []string
	for _, k := range r.loose {
		r.Params[k].Err, names = math.Inf(1), append(names, fmt.Sprintf("%s = %.4g", d.name(k), at[k]))
	}
	if len(names) == 1 {
		return r, fmt.Errorf("%w %s, on which the model hardly depends there: try another first guess, or leave it out",
			ErrUndetermined, names[0])
	}
	return r, fmt.Errorf("%w %s, which can change without changing the model: try another first guess, or leave one out",
		ErrUndetermined, strings.Join(names, ", "))
}

// doubtful reports whether the points come from too few samples. With under five bins to a degree
// of freedom, the noise of their covariance makes the errors of a fit over a fifth too small.
func (d *data) doubtful() bool {
	return d.Data != nil && (d.Data.Bins > 0 && d.Data.Bins < 5*d.dof() ||
		slices.ContainsFunc(d.Data.Estimates, func(e stats.Estimate) bool { return e.Short }))
}

// finish prefers to name loose parameters, since they are why such a search fails.
func (r *Result) finish(op string, failure, undetermined error) (*Result, error) {
	if err := cmp.Or(undetermined, failure); err != nil {
		return r, fmt.Errorf("%s: %w", op, err)
	}
	r.Converged = true
	return r, nil
}

// Covariance returns the covariance matrix of the parameters.
func (r *Result) Covariance() *mat.SymDense {
	cov := r.joint.Covariance()
	for _, k := range r.loose {
		cov.SetSym(k, k, math.Inf(1))
	}
	return cov
}

// Derive returns a function of the parameters, with an error that allows for their correlations to
// first order. The error is NaN where f is not finite, and infinite if the data left a parameter loose.
func (r *Result) Derive(f func(p []float64) float64) stats.Estimate {
	e, _ := r.joint.Derive(f) // whose error says no more than the NaN
	if len(r.loose) > 0 {
		e.Err = math.Inf(1)
	}
	return e
}

// At returns the model at x, with its error.
func (r *Result) At(x float64) stats.Estimate {
	return r.Derive(func(p []float64) float64 { return r.data.Model(x, p) })
}

// Points returns a copy of what was fitted. sigma is nil for points without errors.
func (r *Result) Points() (x, y, sigma []float64) {
	return slices.Clone(r.data.X), slices.Clone(r.data.Y), slices.Clone(r.data.Sigma)
}

// Residuals returns how far each point lies above the model, in units of its error if it has one.
func (r *Result) Residuals() []float64 {
	x, y, sigma := r.Points()
	p, _ := stats.Split(r.Params)
	for i := range y {
		y[i] -= r.data.Model(x[i], p)
		if sigma != nil {
			y[i] /= sigma[i]
		}
	}
	return y
}

// String has a line for the quality of the fit, and one for each parameter.
func (r *Result) String() string {
	if r == nil || r.data == nil {
		return "no fit"
	}
	head := fmt.Sprintf("χ²/dof = %.4g/%d", r.ChiSq, r.Dof)
	switch {
	case !r.Converged:
		head = "the fit has failed"
	case !r.data.weighted:
		head = fmt.Sprintf("scatter %.3g, dof %d", math.Sqrt(r.ChiSq/float64(r.Dof)), r.Dof)
	case r.Q < 1e-3:
		head += fmt.Sprintf(", Q = %.1g: a poor fit", r.Q)
	case r.Dof > 0:
		head += fmt.Sprintf(", Q = %.2g", r.Q)
	}
	for k, e := range r.Params {
		head += fmt.Sprintf("\n%s = %v", r.data.name(k), e)
	}
	return head
}

// SimpleRender lets a notebook show the figure of plots.Fit.
func (r *Result) SimpleRender() map[string]any {
	shown := map[string]any{}
	if drawing.Fit != nil && r.data != nil {
		shown = drawing.Fit(r).SimpleRender()
	}
	shown["text/plain"] = r.String()
	return shown
}

// RenderMetadata gives a notebook the size of that figure.
func (r *Result) RenderMetadata() map[string]any {
	if drawing.Fit == nil || r.data == nil {
		return nil
	}
	return drawing.Fit(r).RenderMetadata()
}
