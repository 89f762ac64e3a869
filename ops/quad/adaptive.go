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

// ErrDiverges is wrapped by the error for an integral that has no finite value.
var ErrDiverges = errors.New("the integral diverges")

const (
	mostPieces = 50_000
	mostBreaks = 64
)

// Adaptive returns the integral of f from a to b, which may be infinite, and a bound on its error
// that is at most relTol times the integral. Where the integral cancels to about zero, or relTol is
// smaller than rounding allows, the bound is that of rounding.
//
// f may be singular at the ends, where it is never called, and at a few points between. If the
// integral diverges or the tolerance is not reached, the error says where, beside the last value.
// Like any rule, it can miss a narrow peak that stands on a smooth background: split the range there.
func Adaptive(f func(x float64) float64, a, b, relTol float64) (value, bound float64, err error) {
	if !(relTol >= 0) {
		panic(fmt.Sprintf("quad.Adaptive: the tolerance is %g", relTol))
	}
	switch {
	case math.IsNaN(a) || math.IsNaN(b):
		return math.NaN(), math.Inf(1), fmt.Errorf("quad.Adaptive: the range is from %g to %g", a, b)
	case a == b:
		return 0, 0, nil
	case a > b:
		value, bound, err = Adaptive(f, b, a, relTol)
		return -value, bound, err
	}
	in := &integral{parts: partsOf(f, a, b), relTol: relTol, pieces: make([]*piece, 0, 16)}
	err = in.run()
	for err == errAgain { //nolint:errorlint // it is never wrapped
		err = in.run()
	}
	if err != nil {
		err = fmt.Errorf("quad.Adaptive: %w", err)
	}
	return in.value, in.bound(), err
}

// An integral is a heap of pieces, the one with the largest error that halving can remove first.
type integral struct {
	parts   []*part
	relTol  float64
	found   int     // breaks
	invalid error   // names the first point at which f was not finite
	worst   float64 // error since the totals were last added up afresh
	pieces  []*piece
	totals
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
	in.pieces, in.totals = in.pieces[:0], totals{}
	for _, s := range in.parts {
		for i, hi := range s.breaks[1:] {
			p := new(piece)
			p.measure(s, s.breaks[i], hi)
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
	if in.err > max(in.relTol, 1e-12)*max(in.size, math.Abs(in.value)) {
		return fmt.Errorf("rounding limits the error to %.2g, which is above the tolerance", in.err)
	}
	return nil
}

// settled reports whether the error is within the tolerance, or is all rounding.
func (in *integral) settled() bool {
	enough := func() bool { return in.bound() <= max(in.relTol*math.Abs(in.value), 2*in.rounding) }
	// The running sums lose digits to large errors that have since been taken out.
	in.worst = max(in.worst, in.err)
	if enough() || in.err < 1e-9*in.worst {
		in.worst = 0
		in.totals = totals{}
		for _, p := range in.pieces {
			in.add(p, 1)
		}
	}
	return enough()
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

func (in *integral) enter(p *piece) error {
	if !numbers.Finite(p.size) {
		in.value = math.NaN()
		if numbers.Finite(p.peak.value) {
			return errors.New("the integral overflows")
		}
		if in.invalid == nil {
			in.invalid = fmt.Errorf("f(%g) is %g", p.part.x(p.peak.at), p.peak.value)
		}
		return in.breakAt(p.part, sample{p.peak.at, math.NaN()}, in.invalid)
	}
	heap.Push(in, p)
	in.add(p, 1)
	return nil
}

// halve replaces the worst piece by its halves.
func (in *integral) halve() error {
	p := in.pieces[0]
	s, middle := p.part, sample{p.lo.at/2 + p.hi.at/2, p.middle}
	if len(in.pieces) >= mostPieces {
		return fmt.Errorf("the error is still %.2g with %d pieces: f oscillates or is noisy near x = %.6g",
			in.bound(), len(in.pieces), s.x(middle.at))
	}
	if !s.divisible(p.lo, p.hi) {
		return in.stuck(p)
	}
	halves := new([2]piece)
	halves[0].measure(s, p.lo, middle)
	halves[1].measure(s, middle, p.hi)
	change := halves[0].value + halves[1].value - p.value
	if !numbers.Finite(change) && p.diverges() {
		return in.stuck(p)
	}
	if seen := max(math.Abs(halves[0].peak.value), math.Abs(halves[1].peak.value)); math.Abs(p.peak.value) > 8*seen &&
		p.peak.at != middle.at && in.breakAt(s, p.peak, nil) != nil {
		return errAgain // the halves have lost sight of a peak
	}
	in.add(heap.Pop(in).(*piece), -1)
	for i := range halves {
		h := &halves[i]
		if _, _, ok := h.open(); ok {
			if _, _, inherits := p.open(); inherits {
				h.changes = append(slices.Grow(p.changes, 8), change)
			}
			h.follow(max(in.relTol, 1e-14) * (in.size + p.size) / 100)
		}
		if err := in.enter(h); err != nil {
			return err
		}
	}
	return nil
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
