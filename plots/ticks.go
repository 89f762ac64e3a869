package plots

import (
	"math"
	"strconv"
	"strings"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
)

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
	t.whole = t.whole && math.Ceil(lo) <= hi
	step := min(t.step(lo, hi), 1e308) // not infinite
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

const (
	mostLabels = 9 // on an axis
	labelRow   = 9 // the points that a label needs along a vertical one
)

// fitted returns t with fewer labels if they would overlap on an axis of this length,
// where each takes some room, but with two if it can: one alone shows no scale.
func (t ticker) fitted(s span, length vg.Length, room func(label string) vg.Length) ticker {
	measure := func(t ticker) (labels int, fit bool) {
		var greatest vg.Length
		for _, tick := range t.Ticks(s.lo, s.hi) {
			if !tick.IsMinor() {
				labels, greatest = labels+1, max(greatest, room(tick.Label))
			}
		}
		return labels, vg.Length(labels)*greatest <= length
	}
	for labels, _ := measure(t); labels < 2 && t.most < mostLabels; labels, _ = measure(t) {
		t.most++
	}
	for fewer := t; fewer.most > 0; fewer.most-- {
		if labels, fit := measure(fewer); labels >= 2 {
			if t = fewer; fit {
				break
			}
		}
	}
	return t
}

// step returns the least of 1, 2 and 5 times a power of ten that gives few enough ticks.
func (t ticker) step(lo, hi float64) float64 {
	least := min(hi/float64(t.most)-lo/float64(t.most), math.MaxFloat64)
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
func number(x float64) string { return rounded(x, 3) }

// distinctNumbers writes sorted numbers with enough digits to tell them apart, and at least four.
func distinctNumbers(xs []float64) []string {
	names := make([]string, len(xs))
	for digits := 4; digits <= 17; digits++ {
		exact := true
		for i, x := range xs {
			names[i] = rounded(x, digits)
			exact = exact && (i == 0 || x-xs[i-1] >= math.Abs(x)*math.Pow10(1-digits)*0.99 || x == xs[i-1])
		}
		if exact {
			break
		}
	}
	return names
}

func rounded(x float64, digits int) string {
	mantissa, power, found := strings.Cut(strconv.FormatFloat(x+0, 'g', digits, 64), "e")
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
