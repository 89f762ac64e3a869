package plots

import (
	"fmt"
	"slices"

	"github.com/gopherlab/gopherlab/ops/solve"
)

// Convergence draws the residuals of solves on a log axis, with their tolerances.
// The legend gives each one's method and preconditioner, which [Figure.Label]
// replaces, and its iterations or why it failed.
func Convergence(results ...*solve.Result) *Figure {
	if i := slices.Index(results, nil); i >= 0 {
		panic(fmt.Sprintf("plots.Convergence: result %d of %d is nil", i+1, len(results)))
	}
	oneNorm := !slices.ContainsFunc(results, func(r *solve.Result) bool { return r.Norm != results[0].Norm })
	f := residualAxes()
	for _, r := range results {
		l := lineLayer(indices(len(r.History)), slices.Clone(r.History))
		l.label, l.detail = r.Method, outcome(r)
		if r.Precond != "" && r.Precond != solve.None.String() {
			l.label += " + " + r.Precond
		}
		if oneNorm {
			f.YLabel(normLabels[r.Norm])
		} else {
			l.label += " (" + r.Norm.String() + ")"
		}
		f.layers = append(f.layers, l)
	}
	for i, r := range results {
		if r.Tol > 0 && !slices.ContainsFunc(results[:i], func(s *solve.Result) bool { return s.Tol == r.Tol }) {
			f.HLine(r.Tol, "tolerance "+number(r.Tol))
		}
	}
	return f.fit()
}

var normLabels = map[solve.Norm]string{
	solve.Relative: "residual ‖r‖₂ / ‖b‖₂",
	solve.Foam:     "residual in OpenFOAM’s norm",
	solve.Cufflink: "residual in cufflink’s norm",
}

func outcome(r *solve.Result) string {
	switch {
	case !r.Converged:
		return r.Reason
	case r.Iterations == 1:
		return "1 iteration"
	}
	return fmt.Sprint(r.Iterations, " iterations")
}

// Residuals draws a history of residuals as [Convergence] does, such as that of a
// solve that is still running or of an iteration of your own.
func Residuals(label string, history []float64) *Figure {
	return residualAxes().add(lineLayer(indices(len(history)), slices.Clone(history))).Label(label)
}

func residualAxes() *Figure {
	f := newFigure().XLabel("iteration").YLabel("residual")
	f.x.whole = true
	return f.LogY()
}
