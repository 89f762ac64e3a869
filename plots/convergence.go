package plots

// Residuals draws a history of residuals on a log axis, such as that of a solve
// that is still running or of an iteration of your own.
func Residuals(label string, history []float64) *Figure {
	return Series(history).Label(label).LogY().XLabel("iteration").YLabel("residual")
}
