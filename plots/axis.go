package plots

import (
	"math"
	"strconv"
	"strings"

	"gonum.org/v1/plot"
)

// An axis holds the choices that, with the data, decide a range and its ticks.
type axis struct {
	log     bool
	whole   bool    // ticks are integers
	grounds bool    // a linear axis starts at zero
	fixed   *span   // the user's range
	shared  *spread // the data of all frames of an animation
}

// held returns the data that the axis must hold, given those of its figure.
func (a axis) held(own spread) spread {
	if a.shared != nil {
		return own.with(*a.shared)
	}
	return own
}

// ends returns the range that holds the data with a relative margin.
func (a axis) ends(data spread, margin float64) span {
	data = a.held(data)
	switch {
	case a.fixed != nil:
		return *a.fixed
	case a.log && data.hi <= 0:
		return span{0.1, 10}
	case a.log:
		s := span{log10(data.least), log10(data.hi)}
		if s.hi-s.lo < 1e-9 {
			s = span{s.lo - 1, s.hi + 1}
		}
		if data.nonPositive > 0 && margin > 0 { // set them apart from the least value
			s.lo = s.at(-0.1)
		}
		return span{max(math.Pow(10, s.at(-margin)), math.SmallestNonzeroFloat64), min(math.Pow(10, s.at(1+margin)), math.MaxFloat64)}
	case data.empty():
		return span{0, 1}
	}
	s := data.span
	if size := max(-s.lo, s.hi); size < 1e-305 {
		s = span{-1, 1}
	} else if s.hi-s.lo <= 1e-14*size { // constant but for rounding
		s = span{s.lo - size/10, s.hi + size/10}
	}
	pad := margin*s.hi - margin*s.lo
	if margin > 0 {
		s = span{s.lo - pad, s.hi + pad}
	}
	if a.grounds && data.lo >= 0 {
		s.lo = 0
	}
	return span{max(s.lo, -math.MaxFloat64), min(s.hi, math.MaxFloat64)}
}

func (a axis) apply(to *plot.Axis, data spread, margin float64) {
	s := a.ends(data, margin)
	to.Min, to.Max = s.lo, s.hi
	to.Scale = scale{a.log}
	to.Tick.Marker = ticker{log: a.log, whole: a.whole, most: 7}
}

// log10 is also right for subnormal numbers, which math.Log is not on every processor.
func log10(x float64) float64 {
	if x < 0x1p-1022 {
		return math.Log10(x*1e20) - 20
	}
	return math.Log10(x)
}

// scale is a plot.Normalizer that accepts every finite number.
type scale struct{ log bool }

func (s scale) Normalize(lo, hi, x float64) float64 { return s.over(lo, hi)(x) }

// over returns the map from values to the part of the way from lo to hi.
func (s scale) over(lo, hi float64) func(x float64) float64 {
	const far = 1e9 // off any page, and small enough to clip accurately
	if !s.log {
		return func(x float64) float64 { return clamp(span{lo, hi}.part(x), -far, far) }
	}
	powers := span{log10(lo), log10(hi)}
	return func(x float64) float64 {
		if x <= 0 {
			return 0
		}
		return clamp(powers.part(log10(x)), -far, far)
	}
}

// normalizer returns a function that does what a.Norm does, faster.
func normalizer(a *plot.Axis) func(float64) float64 {
	if s, ok := a.Scale.(scale); ok {
		return s.over(a.Min, a.Max)
	}
	return a.Norm
}

// ticker is a plot.Ticker that labels round numbers.
type ticker struct {
	log, whole bool
	most       int // labels
}

func (t ticker) Ticks(lo, hi float64) []plot.Tick {
	switch {
	case !(lo < hi):
		return nil
	case t.log && lo > 0 && hi/lo >= 5:
		return t.decades(lo, hi)
	}
	step := t.step(lo, hi)
	power := int(math.Floor(log10(max(-lo, hi))))
	if -4 < power && power < 5 {
		power = 0
	}
	digits := max(0, power-int(math.Floor(log10(step)+1e-9)))
	var ticks []plot.Tick
	first := math.Ceil(lo/step - 1e-9)
	for i := range t.most + 3 {
		x := (first + float64(i)) * step
		if x/step > hi/step+1e-9 {
			break
		}
		ticks = append(ticks, plot.Tick{Value: clamp(x, lo, hi), Label: scientific(x/math.Pow10(power), digits, power)})
	}
	return ticks
}

// step returns the least of 1, 2 and 5 times a power of ten that gives few enough ticks.
func (t ticker) step(lo, hi float64) float64 {
	least := hi/float64(t.most) - lo/float64(t.most)
	if t.whole {
		least = max(least, 1)
	}
	unit := math.Pow10(max(-323, int(math.Floor(log10(least)))))
	for _, m := range []float64{1, 2, 5} {
		if m*unit >= least*(1-1e-9) {
			return m * unit
		}
	}
	return 10 * unit
}

// decades labels powers of ten, and numbers between them where they are few.
func (t ticker) decades(lo, hi float64) []plot.Tick {
	a, b := log10(lo), log10(hi)
	stride := int(ticker{whole: true, most: t.most + 1}.step(a, b))
	few := b-a < min(2.4, float64(t.most)/2.5)
	var ticks []plot.Tick
	for power := int(math.Floor(a)); float64(power) <= b+1e-9; power++ {
		for m := 1.0; m < 10; m++ {
			x := m * math.Pow10(power)
			tick := plot.Tick{Value: clamp(x, lo, hi)}
			switch {
			case x < lo*(1-1e-9) || x/(1+1e-9) > hi:
				continue
			case few && (m == 1 || m == 2 || m == 5) && a > -4 && b < 5:
				tick.Label = scientific(x, max(0, -power), 0)
			case m == 1 && power%stride == 0:
				tick.Label = "10" + superscript(power)
			case few && (m == 2 || m == 5):
				tick.Label = scientific(m, 0, power)
			case m > 1 && (stride > 1 || b-a > 6), stride > 5:
				continue
			}
			ticks = append(ticks, tick)
		}
	}
	return ticks
}

// scientific writes mantissa × 10^power with so many digits after the point.
func scientific(mantissa float64, digits, power int) string {
	if mantissa == 0 {
		return "0"
	}
	s := strings.Replace(strconv.FormatFloat(mantissa, 'f', digits, 64), "-", "−", 1)
	if power == 0 {
		return s
	}
	return s + "×10" + superscript(power)
}

func superscript(n int) string {
	return strings.Map(func(r rune) rune {
		return []rune("⁻⁰¹²³⁴⁵⁶⁷⁸⁹")[strings.IndexRune("-0123456789", r)]
	}, strconv.Itoa(n))
}

// number writes x to three digits, for a legend or a note.
func number(x float64) string {
	mantissa, power, found := strings.Cut(strconv.FormatFloat(x, 'g', 3, 64), "e")
	mantissa = strings.Replace(mantissa, "-", "−", 1)
	if !found {
		return mantissa
	}
	n, _ := strconv.Atoi(power) // FormatFloat wrote it
	if mantissa == "1" {
		return "10" + superscript(n)
	}
	return mantissa + "×10" + superscript(n)
}
