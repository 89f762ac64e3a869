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
	simd.Axpy(column, -1, s.rows, column)
	change := norm(column)
	simd.Scale(column, 1/h, column)
	return change > 1e4*epsilon*size && change < 1e-4*size
}

// central sets column j of the Jacobian, with a step that it tunes until neither rounding nor the
// curvature of the model matters. size is the norm of the prediction.
func (s *search) central(j int, size float64, final bool) {
	k, column, sl := s.free[j], s.columns[j], &s.slopes[j]
	h := cmp.Or(sl.step, 1e-5*math.Abs(s.at[k]), 1e-5)
	tooSmall, tooLarge := 4*epsilon*math.Abs(s.at[k]), math.Inf(1)
	clear(column)
	sl.err = 1
	for range 16 {
		h = (math.Abs(s.at[k]) + h) - math.Abs(s.at[k]) // so that both sides are as far
		rounding, bend := s.difference(k, h, size)
		if err := rounding + bend*bend; err < sl.err {
			sl.step, sl.err = h, err
			simd.Scale(column, 0.5/h, s.trial)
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

// difference sets s.trial to the change of the prediction from -h to h in parameter k. It returns
// the rounding of that and the second difference, both relative to it. They are NaN for a step that
// leaves the model's domain, or leaps over what the parameter does.
func (s *search) difference(k int, h, size float64) (rounding, bend float64) {
	up, down := s.trial, s.work
	s.moved(up, k, h)
	s.moved(down, k, -h)
	simd.Axpy(up, -1, s.rows, up)
	simd.Axpy(down, -1, s.rows, down)
	if above, below := numbers.Finite(norm(up)), numbers.Finite(norm(down)); above != below {
		// On the edge of the domain, two steps to one side give the same accuracy.
		near, far, side := up, down, 1.0
		if below {
			near, far, side = down, up, -1
		}
		s.moved(far, k, 2*side*h)
		for i, row := range s.rows {
			first, second := side*(4*near[i]-(far[i]-row)), far[i]-row-2*near[i]
			up[i], down[i] = (second+first)/2, (second-first)/2
		}
	}
	simd.Axpy(down, 1, up, down)
	simd.Axpby(up, 2, up, -1, down)
	change, second := norm(up), norm(down)
	switch {
	case !numbers.Finite(change), second > change+1e3*epsilon*size:
		return math.NaN(), math.NaN()
	case change == 0:
		return 1, 0
	}
	return epsilon * (size/change + 1), second / change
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

// uselessSlope is the error from which a parameter counts as having no effect.
const uselessSlope = 1e-3
