package fit

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/gopherlab/gopherlab/internal/hostmem"
	"github.com/gopherlab/gopherlab/internal/observe"
	"github.com/gopherlab/gopherlab/ops/internal/numbers"
)

const mostSteps = 2000

// A search looks for the least χ² within a region that grows and shrinks with its trust in the linearised model.
type search struct {
	*data
	at    []float64 // all parameters
	rows  []float64 // the prediction there
	chiSq float64

	noise    float64 // of the model, relative to its size
	slopes   []slope
	columns  [][]float64 // the Jacobian, until it is factorised
	triangle *mat.Dense  // its R
	downhill []float64   // the residual in the basis of its Q
	scales   []float64   // of the parameters in the region's norm: the largest length that each column has had
	relative bool        // or else the inverses of the parameters' own sizes
	radius   float64

	trial, work, spare []float64
}

// minimize searches from the first guess. The usual region lets a parameter of little effect run
// far away, so after a failure it searches again, with each parameter changing by its own size at most.
func (d *data) minimize(op string) (res *Result, err error) {
	for _, relative := range []bool{false, true} {
		s := newSearch(d, relative)
		if err := s.begin(); err != nil {
			return nil, fmt.Errorf("%s: %w", op, err)
		}
		failure := s.run()
		next, loose := d.result(s.at, s.chiSq, s.triangle, s.resolution())
		if res == nil || next.ChiSq < res.ChiSq*(1-1e-9) {
			res, err = next.finish(op, failure, loose)
		}
		if err == nil {
			break
		}
	}
	return res, err
}

func newSearch(d *data, relative bool) *search {
	rows := func() []float64 { return hostmem.Undefined[float64](len(d.target)) }
	s := &search{data: d, at: slices.Clone(d.Start), relative: relative, noise: epsilon}
	s.rows, s.trial, s.work, s.spare = rows(), rows(), rows(), rows()
	s.slopes, s.scales = make([]slope, len(d.free)), make([]float64, len(d.free))
	for range d.free {
		s.columns = append(s.columns, rows())
	}
	return s
}

func (s *search) begin() error {
	s.chiSq = s.judge(s.rows, s.at)
	if numbers.Finite(s.chiSq) {
		return nil
	}
	for _, x := range s.X {
		if y := s.Model(x, s.at); !numbers.Finite(y) {
			return fmt.Errorf("the model is %g at x = %g with the first guess %g", y, x, s.at)
		}
	}
	return fmt.Errorf("χ² overflows at the first guess %g", s.at)
}

// judge sets rows to the prediction for p, and returns its χ².
func (s *search) judge(rows, p []float64) float64 {
	s.predict(rows, p)
	return subtract(s.work, 1, s.target, rows)
}

// run leaves the triangle that belongs to the last parameters, or to ones that differ by far less than their errors.
func (s *search) run() error {
	careful, lastGain := true, 0.0 // careful is with central differences
	for steps := range mostSteps {
		observe.Poll()
		size := norm(s.rows)
		s.linearize(careful, steps == 0, size)
		// The step to the minimum is norm(downhill) standard deviations long, if those are the points' scatter.
		gain, variance := dot(s.downhill, s.downhill), s.chiSq/float64(max(s.dof(), 1))
		noise := 4 * s.noise * math.Sqrt(s.chiSq) * (size + math.Sqrt(s.chiSq))
		if steps == 0 {
			s.widen()
		}
		nextGain := gain * min(1, gain/lastGain)
		lastGain = gain
		if careful && steps > 0 && (gain <= noise || gain <= 1e-6*variance && nextGain <= 1e-12*variance) {
			s.polish(noise)
			return nil
		}
		before := s.chiSq
		moved := s.advance(noise)
		switch {
		case moved:
			careful = nextGain <= 1e-6*variance || s.chiSq < 1e-12*before
		case !careful || steps == 0:
			careful = true
			s.widen()
		case gain <= 1e-4*variance || s.weighted && gain <= 1e-4 || s.chiSq <= 1e-14*size*size:
			return nil // the noise of the model hides the rest, which is far within the errors
		default:
			return errors.New("χ² stops falling short of a minimum: the model is not smooth there, or at the edge of its domain")
		}
	}
	s.linearize(true, false, norm(s.rows))
	return fmt.Errorf("no minimum in %d steps: try another first guess, or fewer parameters", mostSteps)
}

func (s *search) linearize(careful, first bool, size float64) {
	for j := range s.columns {
		if careful || !s.forward(j, size) {
			s.central(j, size, careful && !first)
			if s.slopes[j].err >= uselessSlope {
				clear(s.columns[j])
			}
		}
	}
	subtract(s.work, 1, s.target, s.rows)
	s.triangle, s.downhill = triangularize(s.columns, s.work)
	for j, length := range columnNorms(s.triangle) {
		s.scales[j] = max(s.scales[j], length)
		if k := s.free[j]; s.relative {
			s.scales[j] = 1 / cmp.Or(max(math.Abs(s.at[k]), math.Abs(s.Start[k])/1000), 1)
		}
	}
}

// widen gives the region its first size.
func (s *search) widen() {
	s.radius = 2 * math.Sqrt(s.chiSq)
	if s.relative {
		s.radius = 0.5
	}
}

// advance takes a step that lowers χ², and reports whether it has found one.
func (s *search) advance(noise float64) bool {
	var damped *axes
	step, scaled, damping := backSubstitute(s.triangle, s.downhill), make([]float64, len(s.free)), 0.0
	for {
		if !(norm(floats.MulTo(scaled, step, s.scales)) <= 1.1*s.radius) {
			if damped == nil {
				damped = decompose(s.triangle, s.scales)
			}
			damping = damped.damping(s.downhill, s.radius, 1e-30)
			step = damped.step(s.downhill, damping, 1e-30)
		}
		expected := 0.0
		for j, g := range s.downhill {
			change := floats.Dot(s.triangle.RawRowView(j), step)
			expected, scaled[j] = expected+change*(2*g-change), step[j]*s.scales[j]
		}
		if !(expected > noise) {
			return false
		}
		next := s.after(step)
		chiSq, length := s.judge(s.trial, next), norm(scaled)
		quality := (s.chiSq - chiSq) / expected
		switch {
		case !(quality > -10):
			s.radius = min(s.radius, length) / 4
		case quality < 0.25:
			s.radius = min(s.radius, length) / 2
		case quality > 0.75 || damping == 0:
			s.radius = 2 * length
		}
		if s.relative {
			s.radius = min(s.radius, 0.5)
		}
		if quality > 1e-4 {
			s.at, s.chiSq, s.rows, s.trial = next, chiSq, s.trial, s.rows
			return true
		}
	}
}

// polish takes the last step, whose gain may be too small for χ² to show.
func (s *search) polish(noise float64) {
	next := s.after(backSubstitute(s.triangle, s.downhill))
	if chiSq := s.judge(s.trial, next); chiSq <= s.chiSq+noise {
		s.at, s.chiSq = next, chiSq
	}
}

func (s *search) after(step []float64) []float64 {
	next := slices.Clone(s.at)
	for j, k := range s.free {
		next[k] += step[j]
	}
	return next
}
