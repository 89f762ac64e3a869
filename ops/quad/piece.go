package quad

import "math"

// A sample is the integrand at a point. A value that is NaN stands for one that cannot be had.
type sample struct{ at, value float64 }

// A piece is an interval with what the rule has found on it.
type piece struct {
	part   *part
	lo, hi sample
	middle float64 // the integrand there
	peak   sample  // the node where it is largest in size, or else one where it is not finite

	value, err float64
	size       float64 // the integral of the modulus
	rounding   float64 // the part of err that no halving removes
	rough      bool    // the rule is far from resolving the integrand
	long       bool    // it is the long rule
	turns      int     // of the integrand, unless the rule has resolved it
	lean       float64 // near -1 or 1 if what the rule cannot resolve lies at that end
	squeezed   bool    // the rule for singular ends has been tried, here or on a larger piece

	tail    float64   // what is missing from value at a singular end
	changes []float64 // what each halving towards that end has added
}

// measure sets p to what a rule finds between two samples.
func (p *piece) measure(s *part, lo, hi sample, long bool) {
	*p = piece{part: s, lo: lo, hi: hi, long: long}
	rule, values := shortRule, s.values
	if long {
		rule = longRule()
	}
	centre, half, f, last := lo.at/2+hi.at/2, hi.at/2-lo.at/2, s.f, len(rule)-1
	found := values[:len(rule)]
	for k := range found[:last] {
		found[k][0] = f(centre - half*rule[k].point)
		found[k][1] = f(centre + half*rule[k].point)
	}
	p.middle = f(centre)
	found[last] = [2]float64{p.middle, p.middle}

	var sum, even, odd, evenEnd, oddEnd, size, spread float64
	for k := range found {
		w, both, gap := &rule[k], found[k][1]+found[k][0], found[k][1]-found[k][0]
		sum, even, odd = sum+w.weight*both, even+w.evenNull*both, odd+w.oddNull*gap
		evenEnd, oddEnd = evenEnd+w.evenEnd*both, oddEnd+w.oddEnd*gap
	}
	var top uint64 // the bits of the largest modulus, which needs no branches, with its place in the last seven
	for k := range found {
		below, above := math.Abs(found[k][0]), math.Abs(found[k][1])
		size += rule[k].weight * (below + above)
		spread += rule[k].weight * (math.Abs(found[k][0]-sum/2) + math.Abs(found[k][1]-sum/2))
		top = max(top, max(math.Float64bits(below)&^127, math.Float64bits(above)&^127|1)|uint64(2*k))
	}
	k, side := top&127/2, top&1
	p.peak = sample{centre + half*rule[k].point*(2*float64(side)-1), found[k][side]}
	p.value, p.size, p.lean = half*sum, half*size, odd/even
	p.rounding = epsilon * (10*p.size + (math.Abs(centre)+half)*spread) // of the values, and of the points

	// A null rule is small by chance where the rule is no good, so QUADPACK's inflation applies there.
	// A faint kink is too small for that, and can hide nine tenths of its error.
	p.err = max(math.Abs(even), math.Abs(odd))
	if half*p.err > p.rounding {
		ratio := min(200*p.err/spread, 1)
		p.err, p.rough, p.turns = max(10*p.err, spread*ratio*math.Sqrt(ratio)), ratio > 0.1, turns(found)
	}
	// A jump or a peak between the last node and an end shows only in the value at that end.
	for _, miss := range [2]float64{lo.value - (evenEnd - oddEnd), hi.value - (evenEnd + oddEnd)} {
		if !math.IsNaN(miss) {
			p.err += math.Abs(miss) * (1 - rule[0].point)
		}
	}
	p.err = max(half*p.err, p.rounding)
}

// turns counts how often the values at the nodes change between rising and falling.
func turns(found [][2]float64) int {
	var count, left, right uint64
	for k := range found[1:] {
		l, r := math.Float64bits(found[k+1][0]-found[k][0])>>63, math.Float64bits(found[k][1]-found[k+1][1])>>63
		if k > 0 {
			count += (l ^ left) + (r ^ right)
		}
		left, right = l, r
	}
	return int(count + (left ^ right))
}

// wavy reports whether the halves of p need the long rule, and are wide enough for its nodes.
func (p *piece) wavy() bool {
	return p.turns >= 7 && p.hi.at-p.lo.at > 0x1p20*epsilon*max(-p.lo.at, p.hi.at)
}

// open returns the end at which the integrand is unknown, the direction from there into the
// piece, and whether there is just one such end.
func (p *piece) open() (end, inwards float64, ok bool) {
	if math.IsNaN(p.lo.value) {
		return p.lo.at, 1, !math.IsNaN(p.hi.value)
	}
	return p.hi.at, -1, math.IsNaN(p.hi.value)
}

// divisible reports whether the nodes of both halves would still differ from their ends.
func (s *part) divisible(lo, hi sample) bool {
	return hi.at-lo.at > max(2048*epsilon*max(-lo.at, hi.at), s.finest)
}
