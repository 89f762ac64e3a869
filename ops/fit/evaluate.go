package fit

import (
	"github.com/gopherlab/gopherlab/internal/newvec"
	"github.com/gopherlab/gopherlab/internal/parallel"
	"github.com/gopherlab/gopherlab/ops"
)

const (
	sharedFrom   = 500    // points that are worth several cores
	compiledFrom = 10_000 // points that are worth the tenth of a second that compiling a model takes, once
	mostCompiled = 32     // parameters
)

// evaluator returns the function that sets y to the model at all x. Only a kernel is known to be
// safe on several cores at once.
func evaluator(model func(float64, []float64) float64, x []float64, parameters int) func(y, p []float64) {
	grain := max(len(x), 1)
	if len(x) >= sharedFrom && ops.IsKernel(model) == nil {
		// Where there is a GPU the model may read vectors on it, which compiled code for the CPU cannot.
		if dev := ops.Chosen(); len(x) >= compiledFrom && parameters <= mostCompiled && (dev == nil || !dev.IsGPU()) {
			return func(y, p []float64) { compiled(newvec.Wrap(y), model, newvec.Wrap(x), p) }
		}
		grain = max(128, len(x)/256)
	}
	return func(y, p []float64) {
		parallel.For(len(x), grain, func(lo, hi int) {
			for i := lo; i < hi; i++ {
				y[i] = model(x[i], p)
			}
		})
	}
}

func compiled(y *ops.Vector[float64], model func(float64, []float64) float64, x *ops.Vector[float64], p []float64) {
	var values [mostCompiled]float64
	count := copy(values[:], p)
	ops.For(x.Len(), translated1(func(i int) {
		own := values
		y.Set(i, model(x.At(i), own[:count]))
	}, &values, &y, &model, &x, &count))
}
