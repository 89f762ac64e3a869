package plots

import (
	"fmt"
	"image/color"
	"math"
	"slices"

	"gonum.org/v1/plot"

	"github.com/gopherlab/gopherlab/internal/parallel"
)

// Complex draws a complex field, laid out as for [Heatmap], with its phase as hue
// and its modulus as lightness: black at a zero, white at a pole, and as on the
// colour bar at a typical modulus, which a note gives.
func Complex(values Values, shape ...int) *Figure {
	var modulus []float64
	var phase []direction
	list, own, _ := flatten(values)
	switch z := list.(type) {
	case []complex128:
		modulus, phase = polar(z)
	case []complex64:
		modulus, phase = polar(z)
	default:
		panic(fmt.Sprintf("plots.Complex: a %T does not hold complex64 or complex128", values))
	}
	nx, ny := twoSides("Complex", shapeOf("Complex", own, shape))
	m := portrait{scalars: newScalars(modulus, nx, ny), phase: phase}
	if some := sortedSample(modulus); len(some) > 0 {
		m.typical = max(some[len(some)/2], some[len(some)*99/100]/8)
	}
	if m.typical == 0 {
		m.typical = max(m.all.hi/2, 0)
	}
	return m.figure(m).ColorLabel("phase")
}

// A direction is a phase, as a point on the circle of radius 127. That is finer
// than hues can show, and saves computing the angles of values that are not drawn.
type direction struct{ x, y int8 }

func polar[T complex64 | complex128](z []T) (modulus []float64, phase []direction) {
	modulus, phase = make([]float64, len(z)), make([]direction, len(z))
	parallel.For(len(z), grain, func(lo, hi int) {
		for i := lo; i < hi; i++ {
			x, y := real(complex128(z[i])), imag(complex128(z[i]))
			r := math.Hypot(x, y)
			if modulus[i] = r; r > 0 && finite(r) {
				phase[i] = direction{int8(x / r * 127), int8(y / r * 127)}
			}
		}
	})
	return modulus, phase
}

// sortedSample returns the finite ones of up to 4,096 values, for quantiles. Their
// steps follow the golden ratio, so that no period in the values misleads.
func sortedSample(values []float64) []float64 {
	some := slices.Clone(values[:min(len(values), 4096)])
	if len(some) < len(values) {
		for i := range some {
			_, part := math.Modf(float64(i) * math.Phi)
			some[i] = values[int(part*float64(len(values)))]
		}
	}
	some = slices.DeleteFunc(some, func(x float64) bool { return !finite(x) })
	slices.Sort(some)
	return some
}

type portrait struct {
	scalars // the modulus
	phase   []direction
	typical float64 // the modulus that has the lightness of the colour bar
}

var phaseTicks = []plot.Tick{
	{Value: -math.Pi, Label: "−π"}, {Value: -math.Pi / 2, Label: "−π/2"}, {Value: 0, Label: "0"},
	{Value: math.Pi / 2, Label: "π/2"}, {Value: math.Pi, Label: "π"},
}

func (m portrait) on(x, y span) mark { m.x, m.y = x, y; return m }

func (m portrait) note() string {
	return "modulus 0 black, " + number(m.typical) + " as bar, ∞ white"
}

func (m portrait) draw(v view, _ pen) {
	shades := new(wheel)
	m.drawImage(v, func(b block) color.RGBA {
		k := m.standout(m.data, b, m.usual)
		switch {
		case !finite(m.data[k]):
			return v.missing
		case m.data[k] == 0:
			return rgb(0)
		}
		return shades.of(m.phase[k], math.Sqrt(1/(1+m.typical/m.data[k])))
	})
}

// A wheel remembers the hues of directions and the colours of hues, which cost
// much more than a pixel otherwise does. Zero is for what it has not met yet.
type wheel struct {
	hues   [256][256]uint16 // from 1
	colors [wheelSteps + 1][wheelSteps + 1]color.RGBA
}

// wheelSteps is the number of hues, and of lightnesses.
const wheelSteps = 256

func (w *wheel) of(phase direction, lightness float64) color.RGBA {
	hue := &w.hues[uint8(phase.y)][uint8(phase.x)]
	if *hue == 0 {
		*hue = uint16(1.5 + wheelSteps*(math.Atan2(float64(phase.y), float64(phase.x))/(2*math.Pi)+0.5))
	}
	level := int(wheelSteps*lightness + 0.5)
	c := &w.colors[*hue-1][level]
	if c.A == 0 {
		*c = cyclic(float64(*hue-1)/wheelSteps, float64(level)/wheelSteps)
	}
	return *c
}
