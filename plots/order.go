package plots

import (
	"math"
	"slices"

	"github.com/gopherlab/gopherlab/internal/parallel"
)

// Order draws errors against the mesh size h on log axes, with the power law that
// fits them best and its order in the legend. Use [Overlay] for several methods.
// A negative power, as against a number of cells or samples, is called a slope.
func Order(h, errors Values) *Figure { return order(floats(h), floats(errors)) }

// FitOrder returns the power p that [Order] shows: the least-squares fit of
// log error = c + p log h, over the points where both are finite and positive.
// It is NaN unless they have two different h.
func FitOrder(h, errors Values) float64 {
	p, _ := fitPower("FitOrder", floats(h), floats(errors))
	return p
}

func order(h, errors []float64) *Figure {
	f := newFigure(pointsLayer("Order", h, errors)).LogX().LogY().XLabel("mesh size h").YLabel("error")
	p, law := fitPower("Order", h, errors)
	if !finite(p) {
		return f
	}
	data := &f.layers[0]
	data.detail = "order " + scientific(p, 2, 0)
	if p < 0 {
		data.detail = "slope " + scientific(p, 2, 0)
		f.XLabel("resolution")
	}
	fit := lineLayer([]float64{data.x.least, data.x.hi}, []float64{law(data.x.least), law(data.x.hi)})
	fit.role, fit.dashed = companion, true
	return f.add(fit)
}

func fitPower(op string, h, errors []float64) (p float64, law func(h float64) float64) {
	sameLength(op, "h", h, "errors", errors)
	x, y := make([]float64, len(h)), make([]float64, len(h))
	parallel.For(len(h), grain/8, func(lo, hi int) {
		for i := lo; i < hi; i++ {
			x[i], y[i] = log10(h[i]), log10(errors[i])
		}
	})
	n := 0
	for i := range x {
		if finite(x[i]) && finite(y[i]) {
			x[n], y[n], n = x[i], y[i], n+1
		}
	}
	x, y = x[:n], y[:n]
	if !slices.ContainsFunc(x, func(a float64) bool { return a != x[0] }) {
		return math.NaN(), nil
	}
	mx, my := mean(x), mean(y)
	var xx, xy float64
	for i := range x {
		xx, xy = xx+(x[i]-mx)*(x[i]-mx), xy+(x[i]-mx)*(y[i]-my)
	}
	p = xy / xx
	return p, func(h float64) float64 { return math.Pow(10, my+p*(log10(h)-mx)) }
}

func mean(x []float64) (m float64) {
	for _, v := range x {
		m += v / float64(len(x))
	}
	return m
}
