package quad

import (
	"math"
	"math/cmplx"
	"sync"

	"github.com/gopherlab/gopherlab/ops/internal/numbers"
)

// The map x = tanh(π/2·sinh t) squeezes equal steps in t so hard against both ends that a power or a
// logarithm there does no harm: H. Takahasi and M. Mori, Publ. RIMS 9 (1974) 721.
const (
	finestSteps = 20 // in a unit of t
	farthest    = 6  // t, at which x is 1e-275 from its end
)

// A squeezedNode lies at a distance from an end of [0, 1].
type squeezedNode struct{ distance, weight float64 }

var squeezedNodes = sync.OnceValue(func() []squeezedNode {
	nodes := make([]squeezedNode, finestSteps*farthest+1)
	for j := range nodes {
		t := float64(j) / finestSteps
		distance := 1 / (1 + math.Exp(math.Pi*math.Sinh(t)))
		nodes[j] = squeezedNode{distance, math.Pi * math.Cosh(t) * distance * (1 - distance) / finestSteps}
	}
	nodes[0].weight /= 2 // it is met from both sides
	return nodes
})

// singularEnd reports whether what the rule cannot resolve lies at an open end, where squeeze is yet to be tried.
func (p *piece) singularEnd() bool {
	return !p.squeezed && !p.long &&
		(math.IsNaN(p.lo.value) && math.Abs(p.lean+1) < 0.03 || math.IsNaN(p.hi.value) && math.Abs(p.lean-1) < 0.03)
}

// A squeezing is the terms of that rule so far.
type squeezing struct {
	sums      [32]float64 // by the number of the step, modulo 32
	size      float64
	uncertain float64 // what lies beyond the last nodes, or is lost as the nodes are rounded
}

// squeeze tries that rule on p, and reports whether it has left little more than rounding. That takes
// a third of the calls that halving towards the end does.
func (p *piece) squeeze(relTol float64) bool {
	p.squeezed = true
	var q squeezing
	for first, stride := range [2]int{2, 1} { // every other node, and then those between
		if !q.side(p, first, 1) || !q.side(p, first, -1) {
			return false
		}
		scale := float64(stride) * (p.hi.at - p.lo.at)
		value, size, aliased := scale*q.wave(0), scale*q.size, scale*max(q.wave(16/stride), q.wave(14/stride))
		rounding := 10*epsilon*size + float64(stride)*q.uncertain
		if err := 2*aliased + rounding; err <= max(min(relTol/2, 1e-9), 100*epsilon)*size {
			p.tail, p.err, p.rounding = value-p.value, err, rounding
			return true
		}
		if aliased > 1e-4*size || rounding > 1e-9*size {
			break
		}
	}
	return false
}

// side adds every other term towards one end, and reports whether they are finite and die away.
func (q *squeezing) side(p *piece, first, inwards int) bool {
	end, width, nodes := p.lo.at, p.hi.at-p.lo.at, squeezedNodes()
	if inwards < 0 {
		end = p.hi.at
	}
	nearest := max(2*epsilon*math.Abs(end), p.part.finest)
	last, beforeLast, previous := 0.0, 0.0, p.middle
	for j := first; j < len(nodes) && width*nodes[j].distance > nearest; j += 2 {
		x := end + float64(inwards)*width*nodes[j].distance
		y := p.part.f(x)
		if !numbers.Finite(y) {
			return false
		}
		term := nodes[j].weight * y
		q.sums[-inwards*j&31] += term
		q.uncertain += epsilon * math.Abs(x*(y-previous))
		q.size, last, beforeLast, previous = q.size+math.Abs(term), math.Abs(term), last, y
		if nodes[j].distance < 1e-14 && last < epsilon*q.size {
			break
		}
	}
	q.uncertain += width * last
	return last <= beforeLast/2
}

var phases = func() (all [32]complex128) {
	for k := range all {
		all[k] = cmplx.Rect(1, math.Pi*float64(k)/16)
	}
	return all
}()

// wave returns the sum of the terms for k = 0, and else the size of their part that has k periods in 32 steps.
// The rule's error is that at one period a step. The part at half of that is the difference from the
// rule of twice the step, but may vanish by its phase, which one a little below cannot.
func (q *squeezing) wave(k int) float64 {
	var re, im float64
	for j, sum := range &q.sums {
		re, im = re+sum*real(phases[j*k&31]), im+sum*imag(phases[j*k&31])
	}
	if k == 0 {
		return re
	}
	return cmplx.Abs(complex(re, im))
}
