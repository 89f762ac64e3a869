package quad

import "math"

// The 21-point rule of Kronrod on [-1, 1], from the outside in. Every other point is one of Gauss's ten.
var (
	kronrodPoints = [11]float64{
		0.995657163025808080735527280689003, 0.973906528517171720077964012084452, 0.930157491355708226001207180059508,
		0.865063366688984510732096688423493, 0.780817726586416897063717578345042, 0.679409568299024406234327365114874,
		0.562757134668604683339000099272694, 0.433395394129247190799265943165784, 0.294392862701460198131126603103866,
		0.148874338981631210884826001129720, 0,
	}
	kronrodWeights = [11]float64{
		0.011694638867371874278064396062192, 0.032558162307964727478818972459390, 0.054755896574351996031381300244580,
		0.075039674810919952767043140916190, 0.093125454583697605535065465083366, 0.109387158802297641899210590325805,
		0.123491976262065851077958109831074, 0.134709217311473325928054001771707, 0.142775938577060080797094273138717,
		0.147739104901338491374841515972068, 0.149445554002916905664936468389821,
	}
)

const (
	nodes   = 21
	epsilon = 0x1p-52
)

// A pair is the two nodes at ±kronrodPoints[k], with the weights of their sum and their difference.
type pair struct {
	weight float64
	// The null weights give 0 for polynomials up to degree 19 and 18. The first is the difference of
	// the two rules. Being even, it misses a jump that leaves it balanced, which the second does not.
	evenNull, oddNull float64
	evenEnd, oddEnd   float64 // in the value that the interpolating polynomial has at 1
}

// kronrod takes the middle node for a pair with half the weights.
var kronrod = func() (rule [11]pair) {
	gauss, points := GaussLegendre(10), make([]float64, nodes)
	for k, x := range kronrodPoints {
		points[k], points[nodes-1-k] = -x, x
	}
	end, _ := Lagrange(points, []float64{1})
	for k, x := range kronrodPoints {
		weight, null, left, right := kronrodWeights[k], kronrodWeights[k], end[k], end[nodes-1-k]
		if k%2 == 1 {
			null -= 2 * gauss.Weights[k/2]
		}
		if x == 0 {
			weight, null, left, right = weight/2, null/2, left/2, right/2
		}
		rule[k] = pair{weight, null, null * x, (right + left) / 2, (right - left) / 2}
	}
	return rule
}()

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

	tail    float64   // what halving towards a singular end would still add to value
	changes []float64 // what it has added so far, each time
}

// measure sets p to what the rule finds between two samples.
func (p *piece) measure(s *part, lo, hi sample) {
	p.part, p.lo, p.hi = s, lo, hi
	centre, half, f := lo.at/2+hi.at/2, hi.at/2-lo.at/2, s.f
	var below, above [11]float64
	for k := range 10 {
		below[k], above[k] = f(centre-half*kronrodPoints[k]), f(centre+half*kronrodPoints[k])
	}
	p.middle = f(centre)
	below[10], above[10] = p.middle, p.middle
	var sum, even, odd, evenEnd, oddEnd, size, spread float64
	for k := range kronrod {
		w, both, gap := &kronrod[k], above[k]+below[k], above[k]-below[k]
		sum, even, odd = sum+w.weight*both, even+w.evenNull*both, odd+w.oddNull*gap
		evenEnd, oddEnd = evenEnd+w.evenEnd*both, oddEnd+w.oddEnd*gap
	}
	top, at := -1.0, 0.0
	for k := range kronrod {
		a, b := math.Abs(below[k]), math.Abs(above[k])
		size += kronrod[k].weight * (a + b)
		spread += kronrod[k].weight * (math.Abs(below[k]-sum/2) + math.Abs(above[k]-sum/2))
		if a > top || math.IsNaN(a) {
			top, at, p.peak.value = a, -kronrodPoints[k], below[k]
		}
		if b > top || math.IsNaN(b) {
			top, at, p.peak.value = b, kronrodPoints[k], above[k]
		}
	}
	p.peak.at, p.value, p.size = centre+half*at, half*sum, half*size
	p.rounding = epsilon * (10*p.size + (math.Abs(centre)+half)*spread) // of the values, and of the points

	// The two rules agree by chance where neither is good, so QUADPACK's inflation applies there.
	p.err = max(math.Abs(even), math.Abs(odd))
	if ratio := min(200*p.err/spread, 1); half*p.err > p.rounding {
		p.err, p.rough = max(p.err, spread*ratio*math.Sqrt(ratio)), ratio > 0.1
	}
	// A jump or a peak between the last node and an end shows only in the value at that end.
	for _, miss := range [2]float64{lo.value - (evenEnd - oddEnd), hi.value - (evenEnd + oddEnd)} {
		if !math.IsNaN(miss) {
			p.err += math.Abs(miss) * (1 - kronrodPoints[0])
		}
	}
	p.err = max(half*p.err, p.rounding)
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
