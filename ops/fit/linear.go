package fit

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/gopherlab/gopherlab/internal/kernels/simd"
	"github.com/gopherlab/gopherlab/ops/internal/numbers"
)

const epsilon = 0x1p-52

// linear solves a problem whose model has the derivative term(k, i) by parameter k at point i.
func linear(op string, p Problem, term func(k, i int) float64) (*Result, error) {
	d, err := prepare(op, p)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", op, err)
	}
	columns := make([][]float64, len(d.free))
	for k := range columns {
		columns[k] = make([]float64, len(d.Y))
		for i := range d.Y {
			columns[k][i] = term(k, i)
			if !numbers.Finite(columns[k][i]) {
				return nil, fmt.Errorf("%s: term %d is %g at point %d", op, k, columns[k][i], i)
			}
		}
		d.whiten(columns[k])
	}
	const resolution = 1e-13
	triangle := orthogonalize(columns)
	axes := decompose(triangle, columnNorms(triangle))
	at, residual := d.Start, slices.Clone(d.target)
	for range 2 { // the second round removes most of the first one's rounding
		floats.Add(at, axes.step(project(columns, residual), 0, resolution))
		d.predict(residual, at)
		floats.SubTo(residual, d.target, residual)
	}
	res, err := d.result(at, simd.SumSquares(residual), triangle, resolution)
	return res.finish(op, nil, err)
}

// orthogonalize replaces columns by the Q of their factorisation QR, and returns R. This is the
// modified method of Gram and Schmidt, which with [project] is as stable as Householder's
// (Å. Björck, BIT 7 (1967) 1). gonum stores rows, and so is slow on a few long columns.
func orthogonalize(columns [][]float64) *mat.Dense {
	r := mat.NewDense(len(columns), len(columns), nil)
	for k, column := range columns {
		for l, along := range project(columns[:k], column) {
			r.Set(l, k, along)
		}
		if length := norm(column); length > 1e-300 {
			r.Set(k, k, length)
			simd.Scale(column, 1/length, column)
		}
	}
	return r
}

// project takes the parts along orthonormal columns out of x, and returns their sizes.
func project(columns [][]float64, x []float64) []float64 {
	parts := make([]float64, len(columns))
	for k, column := range columns {
		parts[k] = dot(column, x)
		simd.Axpy(x, -parts[k], column, x)
	}
	return parts
}

// backSubstitute solves Rs = g. For a singular R the result is not finite.
func backSubstitute(r *mat.Dense, g []float64) []float64 {
	s := make([]float64, len(g))
	for k := len(g) - 1; k >= 0; k-- {
		row := r.RawRowView(k)
		s[k] = (g[k] - floats.Dot(row, s)) / row[k]
	}
	return s
}

func columnNorms(r *mat.Dense) []float64 {
	n, _ := r.Dims()
	norms, column := make([]float64, n), make([]float64, n)
	for k := range norms {
		norms[k] = norm(mat.Col(column, k, r))
	}
	return norms
}

// axes is the singular value decomposition of a triangle R whose columns have been divided by scales.
type axes struct {
	u, v   mat.Dense
	sizes  []float64 // descending
	scales []float64
}

func decompose(r *mat.Dense, scales []float64) *axes {
	a := &axes{scales: slices.Clone(scales)}
	for k, scale := range scales {
		if scale == 0 {
			a.scales[k] = 1
		}
	}
	var scaled mat.Dense
	scaled.Apply(func(_, k int, x float64) float64 { return x / a.scales[k] }, r)
	var svd mat.SVD
	if !svd.Factorize(&scaled, mat.SVDFull) {
		panic(fmt.Sprintf("fit: no singular values for %v", mat.Formatted(&scaled))) // which finite entries always have
	}
	svd.UTo(&a.u)
	svd.VTo(&a.v)
	a.sizes = svd.Values(nil)
	return a
}

// along returns the part of g along each left singular vector.
func (a *axes) along(g []float64) []float64 {
	parts := make([]float64, len(g))
	for i, x := range g {
		floats.AddScaled(parts, x, a.u.RawRowView(i))
	}
	return parts
}

// step returns the s that minimises |Rs - g|² + damping·|scales·s|², without the axes of a size below least.
func (a *axes) step(g []float64, damping, least float64) []float64 {
	parts, s := a.along(g), make([]float64, len(g))
	for l, size := range a.sizes {
		if size > least {
			parts[l] *= size / (size*size + damping)
		} else {
			parts[l] = 0
		}
	}
	for k := range s {
		s[k] = floats.Dot(a.v.RawRowView(k), parts) / a.scales[k]
	}
	return s
}

// damping returns the least one for which |scales·s| of a step is within about a radius. Newton's
// method suits the inverse of that length: J. Moré, Lecture Notes in Mathematics 630 (1978) 105.
func (a *axes) damping(g []float64, radius, least float64) (damping float64) {
	parts := a.along(g)
	for range 50 {
		var squares, slope float64
		for l, size := range a.sizes {
			if s := parts[l] * size / (size*size + damping); size > least {
				squares, slope = squares+s*s, slope+s*s/(size*size+damping)
			}
		}
		if !(math.Sqrt(squares) > 1.1*radius) {
			break
		}
		damping += (math.Sqrt(squares)/radius - 1) * squares / slope
	}
	return damping
}
