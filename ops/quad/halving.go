package quad

import (
	"container/heap"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/gopherlab/gopherlab/internal/observe"
	"github.com/gopherlab/gopherlab/ops/internal/numbers"
)

// An integral is a heap of pieces, the one with the largest error that halving can remove first.
type integral struct {
	goal    goal
	parts   []*part
	found   int     // breaks
	invalid error   // names the first point at which f was not finite
	worst   float64 // error since the totals were last added up afresh
	pieces  []*piece
	spent   int // of the goal's pieces
	totals

	body   part
	values nodeValues
}

// newPiece returns one that an earlier integral has left beyond the end of the heap, or else a new one.
func (in *integral) newPiece() *piece {
	if n := len(in.pieces); n < cap(in.pieces) && in.pieces[:n+1][n] != nil {
		return in.pieces[:n+1][n]
	}
	return new(piece)
}

// totals are sums over pieces. Those with an infinite error are counted instead.
type totals struct {
	value, err, size, rounding float64
	unbounded                  int
}

func (t *totals) add(p *piece, sign int) {
	s := float64(sign)
	t.value, t.size, t.rounding = t.value+s*(p.value+p.tail), t.size+s*p.size, t.rounding+s*p.rounding
	if math.IsInf(p.err, 1) {
		t.unbounded += sign
	} else {
		t.err += s * p.err
	}
}

func (t *totals) bound() float64 {
	if t.unbounded > 0 || math.IsNaN(t.value) {
		return math.Inf(1)
	}
	return t.err
}

// errAgain asks for a new start, after a point has been found that pieces should end at.
var errAgain = errors.New("start again")

func (in *integral) run() error {
	in.pieces, in.spent, in.totals = in.pieces[:0], 0, totals{}
	for _, s := range in.parts {
		for i, hi := range s.breaks[1:] {
			p := in.newPiece()
			p.measure(s, s.breaks[i], hi, false)
			if math.IsNaN(p.lo.value + p.hi.value) {
				p.distrust()
			}
			if err := in.enter(p); err != nil {
				return err
			}
		}
	}
	if in.size == 0 && in.found == 0 {
		return in.search()
	}
	for !in.settled() {
		if len(in.pieces)%64 == 0 {
			observe.Poll()
		}
		if err := in.halve(); err != nil {
			return err
		}
	}
	if in.err > max(max(in.goal.relTol, 1e-12)*max(in.size, math.Abs(in.value)), in.goal.absTol) {
		return fmt.Errorf("rounding limits the error to %.2g, which is above the tolerance", in.err)
	}
	return nil
}

// settled reports whether the error is within the tolerance, or is all rounding.
func (in *integral) settled() bool {
	// The running sums lose digits to large errors that have since been taken out.
	in.worst = max(in.worst, in.err)
	if !in.enough() && in.err >= 1e-9*in.worst {
		return false
	}
	in.worst, in.totals = 0, totals{}
	for _, p := range in.pieces {
		in.add(p, 1)
	}
	return in.enough()
}

func (in *integral) enough() bool {
	bound := in.bound()
	return bound <= in.goal.relTol*math.Abs(in.value) || bound <= 2*in.rounding || bound <= in.goal.absTol
}

// search starts again on many more points, for an integrand that was zero at all of the first.
func (in *integral) search() error {
	for _, s := range in.parts {
		lo, hi := s.breaks[0].at, s.breaks[1].at
		for k := 1.0; k < 64; k++ {
			near := math.Exp2(-k) * (hi/2 - lo/2)
			for _, t := range []float64{lo*(1-k/64) + hi*(k/64), lo + near, lo + 1.5*near, hi - near, -near, near} {
				if t > lo && t < hi && min(t-lo, hi-t) > 1e-9*math.Abs(t) {
					s.insert(s.sample(t))
				}
			}
		}
	}
	in.found++
	return errAgain
}

// breakAt starts again with a break at b. It returns the given error once that has ceased to help.
func (in *integral) breakAt(s *part, b sample, otherwise error) error {
	if math.IsNaN(b.value) { // what were taken for peaks are the flanks of this singularity
		first, last := s.breaks[0].at, s.breaks[len(s.breaks)-1].at
		s.breaks = slices.DeleteFunc(s.breaks, func(flank sample) bool {
			inner := flank.at > first && flank.at < last && !math.IsNaN(flank.value)
			return inner && math.Abs(flank.at-b.at) < 1e-3*math.Abs(b.at)
		})
	}
	in.found++
	if in.found <= mostBreaks && s.insert(b) {
		return errAgain
	}
	return otherwise
}

// check deals with a piece on which the integrand is not finite.
func (in *integral) check(p *piece) error {
	if numbers.Finite(p.size) {
		return nil
	}
	in.value = math.NaN()
	if numbers.Finite(p.peak.value) {
		return errors.New("the integral overflows")
	}
	if in.invalid == nil {
		in.invalid = fmt.Errorf("f(%g) is %g", p.part.x(p.peak.at), p.peak.value)
	}
	return in.breakAt(p.part, sample{p.peak.at, math.NaN()}, in.invalid)
}

func (in *integral) enter(p *piece) error {
	heap.Push(in, p)
	in.add(p, 1)
	in.spent++
	if p.long {
		in.spent += 3
	}
	return in.check(p)
}

// halve replaces the worst piece by its halves, unless the rule for a singular end settles it.
func (in *integral) halve() error {
	left := in.pieces[0]
	p, right := *left, in.newPiece()
	s, middle := p.part, sample{p.lo.at/2 + p.hi.at/2, p.middle}
	switch {
	case in.spent >= in.goal.pieces:
		return fmt.Errorf("the error is still %.2g with %d pieces: f oscillates or is noisy near x = %.6g",
			in.bound(), len(in.pieces), s.x(middle.at))
	case !s.divisible(p.lo, p.hi):
		return in.stuck(left)
	case p.singularEnd() && left.squeeze(in.goal.relTol):
		in.replace(&p, left)
		return nil
	}
	squeezed := left.squeezed
	left.measure(s, p.lo, middle, p.wavy())
	right.measure(s, middle, p.hi, p.wavy())
	change := left.value + right.value - p.value
	if !numbers.Finite(change) && p.diverges() {
		return in.stuck(&p)
	}
	if seen := max(math.Abs(left.peak.value), math.Abs(right.peak.value)); math.Abs(p.peak.value) > 8*seen &&
		p.peak.at != middle.at && in.breakAt(s, p.peak, nil) != nil {
		return errAgain // the halves have lost sight of a peak
	}
	for _, h := range [2]*piece{left, right} {
		if _, _, ok := h.open(); ok {
			if _, _, inherits := p.open(); inherits {
				h.squeezed, h.changes = squeezed, append(slices.Grow(p.changes, 8), change)
			}
			if h.long != p.long { // the changes of two rules make no series
				h.changes = nil
			}
			h.follow(max(in.goal.relTol, 1e-14) * in.size / 100)
		}
	}
	in.replace(&p, left)
	if err := in.check(left); err != nil {
		return err
	}
	return in.enter(right)
}

// replace takes note that the first piece of the heap has changed.
func (in *integral) replace(was, now *piece) {
	in.add(was, -1)
	in.add(now, 1)
	heap.Fix(in, 0)
}

// stuck deals with a piece that is still the worst when it cannot be halved.
func (in *integral) stuck(p *piece) error {
	end, _, open := p.open()
	if !open {
		end = p.part.summit(p.lo.at, p.hi.at)
	}
	err := fmt.Errorf("the error is still %.2g: f oscillates or is too singular for this tolerance at x = %g",
		in.bound(), p.part.x(end))
	switch {
	case p.diverges():
		return fmt.Errorf("%w at x = %g", ErrDiverges, p.part.x(end))
	case !open:
		return in.breakAt(p.part, sample{end, math.NaN()}, err)
	}
	return err
}

func (in *integral) Len() int      { return len(in.pieces) }
func (in *integral) Swap(i, j int) { in.pieces[i], in.pieces[j] = in.pieces[j], in.pieces[i] }
func (in *integral) Push(p any)    { in.pieces = append(in.pieces, p.(*piece)) }

func (in *integral) Less(i, j int) bool {
	return in.pieces[i].err-in.pieces[i].rounding > in.pieces[j].err-in.pieces[j].rounding
}

func (in *integral) Pop() any {
	last := in.pieces[len(in.pieces)-1]
	in.pieces = in.pieces[:len(in.pieces)-1]
	return last
}
