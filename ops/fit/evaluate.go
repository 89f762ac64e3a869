package fit

import (
	"github.com/gopherlab/gopherlab/internal/newvec"
	"github.com/gopherlab/gopherlab/internal/parallel"
	"github.com/gopherlab/gopherlab/ops"
)

const (
	compiledFrom = 500 // points that are worth the tenth of a second that compiling a model takes, once
	mostCompiled = 32  // parameters
)

// evaluator returns the function that sets y to the model at all x, times the weights. Only a
// kernel is known to be safe on several cores at once.
func evaluator(model func(float64, []float64) float64, x, weights []float64, parameters int) func(y, p []float64) {
	grain := len(x)
	if len(x) >= compiledFrom && ops.IsKernel(model) == nil {
		if run := compiled(model, x, weights); parameters <= mostCompiled && suitsTheCPU(run, parameters) {
			return run
		}
		grain = max(128, len(x)/256)
	}
	return func(y, p []float64) {
		parallel.For(len(x), grain, func(lo, hi int) {
			for i := lo; i < hi; i++ {
				y[i] = weights[i] * model(x[i], p)
			}
		})
	}
}

func compiled(model func(float64, []float64) float64, points, weights []float64) func(y, p []float64) {
	x, w := newvec.Wrap(points), newvec.Wrap(weights)
	return func(rows, p []float64) {
		var values [mostCompiled]float64
		y, count := newvec.Wrap(rows), copy(values[:], p)
		ops.For(len(rows), translated1(func(i int) {
			own := values
			y.Set(i, w.At(i)*model(x.At(i), own[:count]))
		}, &values, &y, &w, &model, &x, &count))
	}
}

// suitsTheCPU reports whether a model reads no vector on a GPU, for which even a launch of no points panics.
func suitsTheCPU(run func(y, p []float64), parameters int) (ok bool) {
	if dev := ops.Chosen(); dev == nil || !dev.IsGPU() {
		return true
	}
	defer func() {
		if r := recover(); r != nil {
			if _, isMisuse := r.(string); !isMisuse {
				panic(r)
			}
		}
	}()
	run([]float64{}, make([]float64, parameters))
	return true
}
