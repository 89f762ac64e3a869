package quad

import "math"

// follow judges a piece that has been halved towards an open end. Where the integrand goes as the
// power α of the distance, each halving changes the integral by 2^-(1+α) times the change before.
// So the changes tell whether it converges, how much is missing, and what their sum will be.
func (p *piece) follow(negligible float64) {
	d, n := p.changes, len(p.changes)
	if n < 3 {
		p.distrust()
		return
	}
	ratio, before := d[n-1]/d[n-2], d[n-2]/d[n-3]
	if math.Abs(d[n-1]) <= 4*p.rounding {
		return
	}
	p.err = max(p.err, math.Abs(d[n-2])/8) // with a logarithm, the changes may be passing through zero
	if !(ratio > 0 && before > 0) {
		return
	}
	if ratio >= 1 {
		p.distrust()
		return
	}
	// This stays near 0 for a power. It is 1/k for changes that fall as n^-k, which cannot be extrapolated.
	slowing := 1/(1-ratio) - 1/(1-before)
	if slowing > 0.9 {
		p.distrust()
		return
	}
	p.err = max(p.err, 2*math.Abs(d[n-1])*ratio/(1-ratio)/(1-max(slowing, 0)))
	if n < 4 || ratio < 0.3 || math.Abs(slowing) > 0.1 {
		return
	}
	tail, err := limit(d[max(0, n-12):])
	rounding, negligible := p.rounding/((1-ratio)*(1-ratio)), min(negligible, p.err/1000)
	if err+rounding >= p.err || !p.keepsItsPower(ratio, before, negligible) {
		return
	}
	p.tail, p.err = tail, err+rounding+negligible
	if end, _, _ := p.open(); end != 0 && err < 4*rounding { // points lie ever less exactly on nearing it
		p.rounding = p.err
	}
}

// distrust makes sure that a rough piece at an open end is halved again: any amount may hide there.
func (p *piece) distrust() {
	if p.rough {
		p.err = math.Inf(1)
	}
}

// diverges reports whether the changes at an open end have ceased to fall fast enough for a sum.
func (p *piece) diverges() bool { return len(p.changes) >= 8 && math.IsInf(p.err, 1) }

// keepsItsPower looks at the integrand so near to the end that the rest is negligible. Without
// that, extrapolation would take 1/√(x + 1e-10) for 1/√x.
func (p *piece) keepsItsPower(ratio, before, negligible float64) bool {
	end, inwards, _ := p.open()
	power, width := -math.Log2(2*ratio), p.hi.at-p.lo.at
	near := width / 1000 * math.Pow(negligible/p.err, 1/(1+power))
	near = max(near, 0x1p12*epsilon*math.Abs(end), p.part.finest)
	var y [3]float64
	for i := range y {
		y[i] = p.part.f(end + inwards*math.Ldexp(near, i))
		if math.IsInf(y[i], 0) || math.IsNaN(y[i]) { // as a formula does whose terms cancel there
			return true
		}
	}
	drift := math.Abs(math.Log2(ratio / before)) // which logarithms and further powers cause
	found := math.Log2((y[2] - y[1]) / (y[1] - y[0]))
	return found > -1 && math.Abs(found-power) < 0.01+min(30*drift, 0.2)
}

// limit returns the sum of the terms that would follow those of a series, and its error, by
// P. Wynn's ε algorithm. Of the columns of its table it takes that whose last entries agree best.
func limit(terms []float64) (rest, err float64) {
	var store [2][13]float64
	n := len(terms) + 1
	older, column := store[0][:n], store[1][:n]
	for i := n - 2; i >= 0; i-- { // the partial sums, less the last
		column[i] = column[i+1] - terms[i]
	}
	err = math.Inf(1)
	for k := 1; n > 3; k++ {
		n--
		for i := range n {
			older[i] = older[i+1] + 1/(column[i+1]-column[i])
		}
		older, column = column, older
		last := column[n-1]
		if gap := 4 * (math.Abs(last-column[n-2]) + math.Abs(last-column[n-3])); k%2 == 0 && gap < err {
			rest, err = last, gap
		}
	}
	return rest, err
}
