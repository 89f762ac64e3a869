package plots

import (
	"fmt"
	"image/color"
	"math"
	"slices"

	"gonum.org/v1/plot/vg"
)

// Histogram draws the distribution of samples, scaled to an area of one. The
// bins follow Freedman and Diaconis's rule, and are centred on whole numbers if
// the samples are whole. They divide the part of the samples' range that
// [Figure.XRange] shows, and after [Figure.LogX] they are equally wide on that axis.
func Histogram(values Values) *Figure {
	samples := floats(values)
	all := spreadOf(samples...)
	h := histogram{samples: slices.DeleteFunc(samples, func(x float64) bool { return !finite(x) }), all: all}
	f := newFigure().YLabel("density")
	f.y.grounds = true
	return f.add(h.layer())
}

// Bins gives the figure's histograms n bins, from 1 to 10,000, between their
// least and greatest samples in sight.
func (f *Figure) Bins(n int) *Figure {
	if n < 1 || n > 10000 {
		panic(fmt.Sprintf("plots.Bins: %d is not between 1 and 10000", n))
	}
	for _, l := range f.histograms("Bins") {
		h := l.mark.(histogram)
		h.bins = n
		l.bin(h)
	}
	return f.refit()
}

// rebin gives the figure's histograms the bins for its horizontal axis.
func (f *Figure) rebin() *Figure {
	for _, l := range f.data() {
		if h, ok := l.mark.(histogram); ok && (h.log != f.x.log || h.fixed != f.x.fixed) {
			h.log, h.fixed = f.x.log, f.x.fixed
			l.bin(h)
		}
	}
	return f
}

func (l *layer) bin(h histogram) {
	binned := h.layer()
	l.mark, l.x, l.y = binned.mark, binned.x, binned.y
}

func (f *Figure) histograms(op string) []*layer {
	found := slices.DeleteFunc(f.data(), func(l *layer) bool { _, ok := l.mark.(histogram); return !ok })
	if len(found) == 0 {
		panic("plots." + op + ": the figure has no histogram")
	}
	return found
}

type histogram struct {
	samples []float64 // the finite ones
	all     spread
	bins    int   // zero until the user sets it
	log     bool  // of the axis that the bins are for
	fixed   *span // the same

	edges, density []float64
}

// quartiles returns the median of the samples, and the range of their middle half.
func (h histogram) quartiles() (median, width float64) {
	some := sortedSample(h.samples)
	if len(some) == 0 {
		return 0, 0
	}
	return some[len(some)/2], some[3*len(some)/4] - some[len(some)/4]
}

// division returns the span of equal bins that hold all samples, and their number.
func (h histogram) division() (span, int) {
	s, n := axis{}.ends(h.all, 0), float64(len(h.samples))
	if h.bins > 0 {
		return s, h.bins
	}
	if h.all.lo >= h.all.hi {
		return s, 9
	}
	bins := math.Log2(n) + 1
	_, middle := h.quartiles()
	if byRule := (s.hi - s.lo) * math.Cbrt(n) / (2 * middle); finite(byRule) {
		bins = clamp(byRule, bins, 120)
	}
	unit := h.spacing()
	if unit == 0 {
		return s, int(math.Ceil(bins))
	}
	width := unit * max(1, math.Round((s.hi-s.lo)/bins/unit))
	bins = math.Ceil((s.hi - s.lo + unit) / width)
	return span{s.lo - unit/2, s.lo - unit/2 + bins*width}, int(bins)
}

// spacing returns the step between the values that whole samples can take, such as
// 2 for a sum of spins, or 0 if they are not all whole. A bin that is no multiple of
// it would hold more such values than its neighbour.
func (h histogram) spacing() float64 {
	if max(-h.all.lo, h.all.hi) > 1e14 {
		return 0
	}
	var step int64
	for _, x := range h.samples {
		if x != math.Trunc(x) {
			return 0
		}
		for d := int64(x - h.all.lo); d != 0 && step != 1; {
			step, d = d, step%d
		}
	}
	return float64(step)
}

// shares returns the part of the samples in each of n bins.
func (h histogram) shares(s span, n int) []float64 {
	shares := make([]float64, n)
	for _, x := range h.samples {
		if s.lo <= x && x <= s.hi {
			shares[int(clamp(s.part(x)*float64(n), 0, float64(n-1)))] += 1 / float64(len(h.samples))
		}
	}
	return shares
}

// inSight returns the histogram of the samples that the axis shows, and that of all,
// both in the axis's scale. If it shows none, both are h.
func (h histogram) inSight() (shown, whole histogram) {
	if !h.log && h.fixed == nil {
		return h, h
	}
	shown, whole = h, h
	shown.samples, whole.samples = nil, slices.Clone(h.samples)
	for i, x := range h.samples {
		if h.log {
			whole.samples[i] = log10(x)
		}
		if finite(whole.samples[i]) && (h.fixed == nil || h.fixed.lo <= x && x <= h.fixed.hi) {
			shown.samples = append(shown.samples, whole.samples[i])
		}
	}
	if shown.all = spreadOf(shown.samples...); shown.all.empty() {
		h.log = false
		return h, h
	}
	return shown, whole
}

func (h histogram) layer() layer {
	if len(h.samples) == 0 {
		return layer{mark: h, x: h.all, y: reach()}
	}
	shown, whole := h.inSight()
	s, bins := shown.division()
	h.edges, h.density = make([]float64, bins+1), whole.shares(s, bins)
	for i := range h.edges {
		if h.edges[i] = s.at(float64(i) / float64(bins)); shown.log {
			h.edges[i] = min(math.Pow(10, h.edges[i]), math.MaxFloat64)
		}
	}
	for i := range h.density {
		width := s.hi/float64(bins) - s.lo/float64(bins)
		if shown.log {
			width = h.edges[i+1] - h.edges[i]
		}
		h.density[i] /= width
	}
	return layer{mark: h, x: h.all.with(reach(h.edges[0], h.edges[bins])), y: reach(h.density...)}
}

func (h histogram) draw(v view, p pen) {
	if len(h.samples) == 0 {
		return
	}
	steps := []vg.Point{v.at(h.edges[0], 0)}
	for i, d := range h.density {
		if !math.IsNaN(d) { // of an empty bin between equal numbers
			steps = append(steps, v.at(h.edges[i], d), v.at(h.edges[i+1], d))
		}
	}
	v.drawArea(append(steps, v.at(h.edges[len(h.density)], 0)), p)
}

func (h histogram) key(v view, p pen) {
	v.drawArea([]vg.Point{v.Min, {X: v.Min.X, Y: v.Max.Y}, v.Max, {X: v.Max.X, Y: v.Min.Y}, v.Min}, p)
}

func (v view) drawArea(outline []vg.Point, p pen) {
	v.FillPolygon(translucent(p.Color), v.ClipPolygonXY(outline))
	p.Width = 1
	v.stroke(p.LineStyle, outline)
}

func translucent(c color.Color) color.Color { return withAlpha(c, 80) }
