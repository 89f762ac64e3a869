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
// the samples are whole.
func Histogram[X Values](samples X) *Figure { return histogramOf(floats(samples)) }

func histogramOf(samples []float64) *Figure {
	all := spreadOf(samples...)
	h := histogram{samples: slices.DeleteFunc(samples, func(x float64) bool { return !finite(x) }), all: all}
	f := newFigure().YLabel("density")
	f.y.grounds = true
	return f.add(h.layer(h.defaultBins()))
}

// Bins gives the figure's histograms n bins, from 1 to 10,000, between their
// least and greatest samples.
func (f *Figure) Bins(n int) *Figure {
	if n < 1 || n > 10000 {
		panic(fmt.Sprintf("plots.Bins: %d is not between 1 and 10000", n))
	}
	for _, l := range f.histograms("Bins") {
		h := l.mark.(histogram)
		binned := h.layer(axis{}.ends(h.all, 0), n)
		l.mark, l.x, l.y = binned.mark, binned.x, binned.y
	}
	return f.fit()
}

// Density adds a probability density to a histogram. If pdf is nil, it is
// estimated from the samples with a Gaussian kernel of Silverman's width.
func (f *Figure) Density(pdf func(x float64) float64, label string) *Figure {
	h := f.histograms("Density")[0].mark.(histogram)
	if pdf == nil {
		pdf = h.estimate()
	}
	curve := curveLayer(pdf, h.span)
	curve.role, curve.label, curve.y = guide, label, reach(curve.y.hi)
	return f.add(curve)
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
	span
	density []float64
}

func (h histogram) quartileRange() float64 {
	some := sortedSample(h.samples)
	return some[3*len(some)/4] - some[len(some)/4]
}

func (h histogram) defaultBins() (span, int) {
	s, n := axis{}.ends(h.all, 0), float64(len(h.samples))
	if h.all.lo >= h.all.hi {
		return s, 9
	}
	bins := math.Log2(n) + 1
	if byRule := (s.hi - s.lo) * math.Cbrt(n) / (2 * h.quartileRange()); finite(byRule) {
		bins = clamp(byRule, bins, 120)
	}
	if max(-s.lo, s.hi) > 1e14 || slices.ContainsFunc(h.samples, func(x float64) bool { return x != math.Trunc(x) }) {
		return s, int(math.Ceil(bins))
	}
	width := max(1, math.Round((s.hi-s.lo)/bins))
	bins = math.Ceil((s.hi - s.lo + 1) / width)
	return span{s.lo - 0.5, s.lo - 0.5 + bins*width}, int(bins)
}

// shares returns the part of the samples in each of n bins.
func (h histogram) shares(s span, n int) []float64 {
	shares := make([]float64, n)
	for _, x := range h.samples {
		shares[int(clamp(s.part(x)*float64(n), 0, float64(n-1)))] += 1 / float64(len(h.samples))
	}
	return shares
}

func (h histogram) layer(s span, bins int) layer {
	h.span, h.density = s, h.shares(s, bins)
	for i := range h.density {
		h.density[i] /= s.hi/float64(bins) - s.lo/float64(bins)
	}
	if len(h.samples) == 0 {
		return layer{mark: h, x: h.all, y: reach()}
	}
	return layer{mark: h, x: h.all.with(reach(s.lo, s.hi)), y: reach(h.density...)}
}

// estimate returns a kernel density estimate, computed from fine bins.
func (h histogram) estimate() func(float64) float64 {
	const fine = 1024
	shares := h.shares(h.span, fine)
	var centre, variance float64 // in fine bins
	for i, s := range shares {
		centre += s * float64(i)
	}
	for i, s := range shares {
		variance += s * (float64(i) - centre) * (float64(i) - centre)
	}
	bin, width := h.hi/fine-h.lo/fine, math.Sqrt(variance)
	if len(h.samples) > 0 && h.quartileRange() > 0 {
		width = min(width, h.quartileRange()/1.34/bin)
	}
	width = max(1, 0.9*width*math.Pow(float64(len(h.samples)+1), -0.2))
	return func(x float64) (sum float64) {
		at := h.part(x)*fine - 0.5
		for i := max(0, int(at-6*width)); i < min(fine, int(at+6*width)+1); i++ {
			z := (at - float64(i)) / width
			sum += shares[i] * math.Exp(-z*z/2)
		}
		return sum / (math.Sqrt(2*math.Pi) * width * bin)
	}
}

func (h histogram) draw(v view, p pen) {
	if len(h.samples) == 0 {
		return
	}
	steps := []vg.Point{v.at(h.lo, 0)}
	for i, d := range h.density {
		n := float64(len(h.density))
		steps = append(steps, v.at(h.at(float64(i)/n), d), v.at(h.at(float64(i+1)/n), d))
	}
	v.drawArea(append(steps, v.at(h.hi, 0)), p)
}

func (h histogram) key(v view, p pen) {
	v.drawArea([]vg.Point{v.Min, {X: v.Min.X, Y: v.Max.Y}, v.Max, {X: v.Max.X, Y: v.Min.Y}, v.Min}, p)
}

func (v view) drawArea(outline []vg.Point, p pen) {
	v.FillPolygon(translucent(p.Color), v.ClipPolygonXY(outline))
	p.Width = 1
	v.stroke(p.LineStyle, outline)
}

func translucent(c color.Color) color.Color {
	faded := color.NRGBAModel.Convert(c).(color.NRGBA)
	faded.A = 80
	return faded
}
