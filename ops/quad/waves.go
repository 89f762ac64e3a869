package quad

import (
	"errors"
	"fmt"
	"math"
)

var errNoWaves = errors.New("no waves that can be summed")

// integrateWaves is for an infinite range on which f oscillates without end.
func integrateWaves(f func(float64) float64, a, b, relTol float64) (total outcome, err error) {
	start := min(max(a, 0), b)
	for side, end := range [2]float64{a, b} {
		var r outcome
		if math.IsInf(end, 0) {
			r, err = waves{f, start, 2*float64(side) - 1}.sum(relTol)
		}
		if end != start && (!math.IsInf(end, 0) || errors.Is(err, errNoWaves)) {
			r, err = integrate(f, min(start, end), max(start, end), goal{relTol: min(relTol, 1e-12), pieces: mostPieces})
		}
		if err != nil {
			return total, err
		}
		total.value, total.bound, total.size = total.value+r.value, total.bound+r.bound, total.size+r.size
	}
	switch {
	case total.bound <= max(relTol*math.Abs(total.value), 1e-12*total.size):
		return total, nil
	case relTol > 1e-8: // the integral cancels, so its terms need all their digits
		return integrateWaves(f, a, b, 1e-8)
	}
	return total, errNoWaves
}

// waves is f from a start in a direction, which is -1 or 1.
//
// If f is faded out smoothly, its waves cancel to all digits, whatever their lengths. What does not
// oscillate leaves a rest that shrinks by a constant factor when the fading is moved twice as far away.
// So the differences between such integrals either vanish or make a series that can be extrapolated.
type waves struct {
	f                func(float64) float64
	start, direction float64
}

// fade falls from 1 at u = 1 to 0 at u = 2.
func fade(u float64) float64 { return math.Erfc(12*(u-1.5)) / 2 }

// over integrates the product of f and a window between two distances from the start.
func (w waves) over(near, far float64, window func(distance float64) float64, absTol float64) (outcome, error) {
	a, b := w.start+w.direction*near, w.start+w.direction*far
	return integrate(func(x float64) float64 { return w.f(x) * window(math.Abs(x-w.start)) },
		min(a, b), max(a, b), goal{absTol: absTol, pieces: mostPieces / 4})
}

// look returns what the short rule finds on some width from a distance on.
func (w waves) look(distance, width float64) (p piece) {
	a, b := w.start+w.direction*distance, w.start+w.direction*(distance+width)
	p.measure(&part{f: w.f, values: new(nodeValues)}, sample{min(a, b), math.NaN()}, sample{max(a, b), math.NaN()}, false)
	return p
}

// reach returns a distance that holds some waves but not many, or 0.
func (w waves) reach() float64 {
	wavy := func(distance float64) bool { p := w.look(distance, distance); return p.rough && p.wavy() }
	distance := 1.0
	for distance > 1e-100 && (wavy(distance) || wavy(distance/2)) {
		distance /= 2
	}
	for ; distance < 1e100; distance *= 2 {
		if wavy(distance) {
			return distance
		}
	}
	return 0
}

func (w waves) sum(relTol float64) (outcome, error) {
	reach := w.reach()
	if reach == 0 {
		return outcome{}, errNoWaves
	}
	if !w.diesAway(reach) {
		return outcome{}, fmt.Errorf("%w at x = %g: its waves do not die away", ErrDiverges, math.Inf(int(w.direction)))
	}
	first := func(distance float64) float64 { return fade(distance / reach) }
	// A term far below the tolerance may still be the first of a growing series.
	precision := max(min(relTol, 1e-3)/1e6, 1e-14)
	total, err := w.over(0, 2*reach, first, precision*w.look(reach, reach).size)
	var terms []float64
	var last outcome
	for small := 0; err == nil && small < 2; reach *= 2 {
		var next outcome
		next, err = w.over(reach, 4*reach, func(distance float64) float64 {
			return fade(distance/reach/2) - fade(distance/reach)
		}, precision*max(total.size, 10*last.size))
		if err != nil || len(terms) == 60 {
			return w.extrapolate(total, terms, last.bound)
		}
		total.value, total.bound = total.value+next.value, total.bound+next.bound
		terms, last, small = append(terms, next.value), next, small+1
		if math.Abs(next.value) > next.bound {
			small = 0
		}
	}
	if err != nil {
		return total, errNoWaves
	}
	total.bound += last.bound
	return total, nil
}

// diesAway reports whether the areas of single waves shrink, since they get either lower or shorter.
// Fading alone would also give sin(x) an integral.
func (w waves) diesAway(reach float64) bool {
	height := func(distance float64) float64 { return w.look(distance, distance).size / distance }
	fewWaves := func(distance float64) (width, area float64) {
		for width = distance; ; width /= 2 {
			if p := w.look(distance, width); !p.rough || width < 4*epsilon*distance {
				return width, p.size
			}
		}
	}
	nearWidth, nearArea := fewWaves(0x1p12 * reach)
	farWidth, farArea := fewWaves(0x1p20 * reach)
	return !(height(0x1p60*reach) > 0.5*height(0x1p30*reach)) || farWidth < nearWidth/6 && farArea < nearArea/6
}

// extrapolate adds the terms that are too far away to be integrated, if the last ones settle on a ratio below 1.
func (w waves) extrapolate(total outcome, terms []float64, lastBound float64) (outcome, error) {
	n := len(terms)
	if n < 6 {
		return total, errNoWaves
	}
	ratio := func(back int) float64 { return terms[n-back] / terms[n-back-1] }
	drift, noise := math.Abs(ratio(1)-ratio(2)), 4*lastBound/math.Abs(terms[n-1])
	// A drift that grows is a slower wave or a damping, whose scale is yet to come.
	if drift > 0.01 || drift > 0.9*math.Abs(ratio(2)-ratio(3))+noise || !(ratio(1) > 0 && ratio(1) < 0.97) {
		return total, errNoWaves
	}
	rest, err := limit(terms[max(0, n-8):])
	total.value += rest
	total.bound += err + lastBound/((1-ratio(1))*(1-ratio(1)))
	return total, nil
}
