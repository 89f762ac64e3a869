package fit

import (
	"cmp"
	"math"

	"github.com/gopherlab/gopherlab/internal/kernels/simd"
	"github.com/gopherlab/gopherlab/ops/internal/numbers"
)

// A slope is how a parameter is differenced. The size of a parameter says little about the step
// that suits it: a time stamp is huge, and an offset may be almost zero. So the model is asked.
type slope struct {
	step float64 // of a central difference
	err  float64 // the relative error of the last one
}

// moved sets rows to the prediction with parameter k moved by about h, and returns the exact distance.
func (s *search) moved(rows []float64, k int, h float64) float64 {
	old := s.at[k]
	s.at[k] += h
	s.predict(rows, s.at)
	h, s.at[k] = s.at[k]-old, old
	return h
}

// forward sets column j of the Jacobian by one more prediction, and reports whether that was accurate enough.
func (s *search) forward(j int, size float64) bool {
	column := s.columns[j]
	h := s.moved(column, s.free[j], s.slopes[j].step/100)
	change := math.Sqrt(subtract(column, 1/h, column, s.rows))
	return change > 1e4*s.noise*size && change < 1e-4*size
}

// central sets column j of the Jacobian, with a step that it tunes until neither rounding nor the
// curvature of the model matters. size is the norm of the prediction.
func (s *search) central(j int, size float64, final bool) {
	k, sl := s.free[j], &s.slopes[j]
	h := cmp.Or(sl.step, 1e-5*math.Abs(s.at[k]), 1e-5)
	tooSmall, tooLarge := 4*epsilon*math.Abs(s.at[k]), math.Inf(1)
	sl.err = 1
	var last struct{ step, rounding, bend float64 }
	for range 16 {
		h = (math.Abs(s.at[k]) + h) - math.Abs(s.at[k]) // so that both sides are as far
		rounding, bend := s.difference(k, h, size)
		// Curvature shrinks with the step. What does not is noise, as from single precision or a solver's tolerance.
		if h < last.step/3 && last.bend < 0.5 && (!(bend < last.bend) || rounding == 1) {
			noise := s.noise * last.bend / last.rounding
			if bend > 0 {
				noise = min(noise, s.noise*bend/rounding)
			}
			if noise > 10*s.noise && noise < mostNoise {
				s.noise, sl.step = noise, last.step
				s.central(j, size, final)
				return
			}
		}
		last.step, last.rounding, last.bend = h, rounding, bend
		if err := rounding + bend*bend; err < sl.err {
			sl.step, sl.err = h, err
			s.columns[j], s.spare = s.spare, s.columns[j]
		}
		if sl.err < 1e-9 || sl.err < 1e-6 && !final {
			return
		}
		factor := min(max(math.Cbrt(rounding/(bend*bend)), 1e-3), 1e3) // which makes the two errors equal
		switch {
		case rounding >= 0.01: // the bend is noise too
			factor = 1e4
		case math.IsNaN(factor):
			factor = 1e-3
		case factor > 0.3 && factor < 3 && bend < 0.01:
			return
		}
		if factor > 1 {
			tooSmall = h
		} else {
			tooLarge = h
		}
		h *= factor
		if h <= tooSmall || h >= tooLarge {
			h = math.Sqrt(tooSmall) * math.Sqrt(tooLarge)
		}
		if tooLarge < 4*tooSmall {
			return
		}
	}
}

// difference sets s.spare to the slope of the prediction from -h to h in parameter k. It returns
// the rounding of that and the second difference, both relative to it. They are NaN for a step that
// leaves the model's domain, or leaps over what the parameter does.
func (s *search) difference(k int, h, size float64) (rounding, bend float64) {
	up, down := s.trial, s.work
	s.moved(up, k, h)
	s.moved(down, k, -h)
	change, second := s.compare(h)
	if !numbers.Finite(change) {
		s.moved(down, k, -h)
		if above, below := numbers.Finite(norm(up)), numbers.Finite(norm(down)); above != below {
			// On the edge of the domain, a parabola through two steps to one side stands in for the other.
			near, far, side := up, down, 1.0
			if below {
				near, far, side = down, up, -1
			}
			s.moved(far, k, 2*side*h)
			for i, row := range s.rows {
				far[i] += 3 * (row - near[i])
			}
			change, second = s.compare(h)
		}
	}
	switch {
	case !numbers.Finite(change), second > change+1e3*s.noise*size:
		return math.NaN(), math.NaN()
	case change == 0:
		return 1, 0
	}
	return s.noise * (size/change + 1), second / change
}

// compare sets s.spare to the slope between the predictions in s.trial and s.work, which lie h to either
// side, and overwrites the second. It returns the norms of their first and second differences.
func (s *search) compare(h float64) (first, second float64) {
	squares := overBlocks(len(s.rows), func(lo, hi int) [2]float64 {
		up, down, slope := s.trial[lo:hi], s.work[lo:hi], s.spare[lo:hi]
		first := subtract(slope, 0.5/h, up, down)
		simd.Axpy(down, -1, s.rows[lo:hi], down)
		simd.Axpby(down, 2, down, 2*h, slope)
		return [2]float64{first, dot(down, down)}
	})
	first = math.Sqrt(squares[0])
	if !(first > 1e-140 && first < 1e140) {
		first = 2 * h * norm(s.spare)
	}
	return first, lengthOf(s.work, squares[1])
}

// resolution returns the singular value of the scaled Jacobian below which its errors could hide a zero.
func (s *search) resolution() float64 {
	worst := 1e-9
	for _, sl := range s.slopes {
		if sl.err < uselessSlope {
			worst = max(worst, sl.err)
		}
	}
	return 10 * worst
}

const (
	uselessSlope = 1e-3 // the error from which a parameter counts as having no effect
	mostNoise    = 1e-6 // beyond which roughness is taken for a kink in the model
)
