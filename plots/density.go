package plots

import (
	"math"
	"slices"
)

// Density adds a probability density to a histogram. If pdf is nil, it is
// estimated from the samples with a Gaussian kernel of Silverman's width.
func (f *Figure) Density(pdf func(x float64) float64, label string) *Figure {
	found := f.histograms("Density")
	return f.change(func(g *Figure) {
		if i := slices.IndexFunc(g.data(), func(l *layer) bool { return slices.Contains(found, l) }); i >= 0 {
			g.addDensity(g.data()[i].mark.(histogram), pdf, label)
		}
	})
}

func (f *Figure) addDensity(h histogram, pdf func(x float64) float64, label string) {
	s, _ := h.division()
	if pdf == nil {
		if len(h.samples) == 0 {
			return
		}
		pdf = h.estimate(s)
	}
	x := s.steps()
	median, middle := h.quartiles()
	if core := (span{max(s.lo, median-8*middle), min(s.hi, median+8*middle)}); s.part(core.hi)-s.part(core.lo) < 0.25 {
		x = append(x, core.steps()...) // or long tails would leave no points for the peak
		slices.Sort(x)
	}
	curve := curveLayer(pdf, x)
	curve.role, curve.label, curve.y = guide, label, reach(curve.y.hi)
	f.add(curve)
}

// estimate returns a kernel density estimate, computed from fine bins on s.
func (h histogram) estimate(s span) func(float64) float64 {
	fine := 1024
	_, middle := h.quartiles()
	if needed := 32 * (s.hi - s.lo) / middle; finite(needed) {
		fine = int(clamp(needed, 1024, 1<<20))
	}
	shares := h.shares(s, fine)
	var centre, variance float64 // in fine bins
	for i, share := range shares {
		centre += share * float64(i)
	}
	for i, share := range shares {
		variance += share * (float64(i) - centre) * (float64(i) - centre)
	}
	bin, width := s.hi/float64(fine)-s.lo/float64(fine), math.Sqrt(variance)
	if middle > 0 {
		width = min(width, middle/1.34/bin)
	}
	width = max(1, 0.9*width*math.Pow(float64(len(h.samples)+1), -0.2))
	return func(x float64) (sum float64) {
		at := s.part(x)*float64(fine) - 0.5
		for i := max(0, int(at-6*width)); i < min(fine, int(at+6*width)+1); i++ {
			z := (at - float64(i)) / width
			sum += shares[i] * math.Exp(-z*z/2)
		}
		return sum / (math.Sqrt(2*math.Pi) * width * bin)
	}
}
