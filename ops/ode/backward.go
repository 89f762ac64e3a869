package ode

import "math"

const mostOrder = 5

// A linearSolver solves the equations (1 - c·J)·x = b of Newton's method, where J is the Jacobian of f.
type linearSolver[V any] interface {
	// solve replaces b by x, at a state y whose slope is dy. It returns what is left of the
	// equations, in tolerances: 0 if they were solved directly, and infinity on a failure.
	solve(b V, c, t float64, y, dy V) (left float64)
	// forget makes the next solve use the Jacobian of its own state, and reports whether that is news.
	forget() bool
}

// backward is the backward differentiation formulas, with the history kept as backward differences
// at equal steps: L. Shampine and M. Reichelt, SIAM J. Sci. Comput. 18 (1997) 1.
type backward[V any] struct {
	*problem[V]
	differences [mostOrder + 3]V // the first is the state
	spacing     float64          // of the history
	order       int
	nextOrder   int
	alike       int // steps since the spacing or the order changed

	y, dy, history, correction, update V
}

func newBackward[V any](p *problem[V], y, slope V) *backward[V] {
	m := &backward[V]{problem: p, spacing: 1, order: 1, nextOrder: 1}
	m.differences[0], m.differences[1] = y, slope
	for k := 2; k < len(m.differences); k++ {
		m.differences[k] = p.temporary()
	}
	m.y, m.dy, m.history, m.correction, m.update =
		p.temporary(), p.temporary(), p.temporary(), p.temporary(), p.temporary()
	return m
}

// interpolation returns the weights of the differences in the state that lies some steps ahead.
func interpolation(steps float64) (weights [mostOrder + 1]float64) {
	weights[0] = 1
	for j := range mostOrder {
		weights[j+1] = weights[j] * (steps + float64(j)) / float64(j+1)
	}
	return weights
}

func (m *backward[V]) at(dst V, part float64) {
	weights := interpolation(part)
	m.sum(dst, weights[:], m.differences[:m.order+1]...)
}

// respace takes the differences of the same polynomial at another spacing.
func (m *backward[V]) respace(h float64) {
	var table [mostOrder + 1][mostOrder + 1]float64 // row l is for l new steps back
	for l := range table {
		table[l] = interpolation(-float64(l) * h / m.spacing)
	}
	for i := 1; i <= m.order; i++ {
		for l := range len(table) - i {
			for j := range table[l] {
				table[l][j] -= table[l+1][j]
			}
		}
		m.sum(m.differences[i], table[0][i:], m.differences[i:m.order+1]...)
	}
	m.spacing, m.alike = h, 0
}

func (m *backward[V]) try(h float64) (accepted bool, factor float64) {
	m.order = m.nextOrder
	if h != m.spacing {
		m.respace(h)
	}
	for !m.correct(h) {
		if !m.newton.forget() {
			return false, 0.3
		}
	}
	k, d := m.order, &m.differences
	m.sum(m.update, []float64{1 / float64(k+1)}, m.correction)
	err := m.judge(m.update, d[0], m.y)
	if err > 1 {
		return false, max(0.2, stepFactor(err, k))
	}
	m.sum(d[k+2], []float64{1, -1}, m.correction, d[k+1])
	m.correction, d[k+1] = d[k+1], m.correction
	for j := k; j >= 0; j-- {
		m.sum(d[j], []float64{1, 1}, d[j], d[j+1])
	}
	m.alike++
	if m.alike <= k {
		return true, 1
	}
	factor = stepFactor(err, k)
	for _, other := range [2]int{k - 1, k + 1} {
		if other < 1 || other > mostOrder {
			continue
		}
		if f := stepFactor(m.norm(d[other+1], d[0], d[0])/float64(other+1), other); f > factor {
			factor, m.nextOrder, m.alike = f, other, 0
		}
	}
	if factor >= 1 && factor < 1.2 { // not worth a new factorisation
		return true, 1
	}
	return true, min(factor, 10)
}

// stepFactor aims at a fifth of the tolerance, since these formulas advance with the very error that they estimate.
func stepFactor(err float64, order int) float64 { return math.Pow(5*err, -1/float64(order+1)) }

// correct finds the correction to the predicted state that satisfies the formula, and reports whether it has.
func (m *backward[V]) correct(h float64) bool {
	var harmonic [mostOrder + 1]float64
	for j := 1; j <= m.order; j++ {
		harmonic[j] = harmonic[j-1] + 1/float64(j)
	}
	lead := harmonic[m.order]
	m.at(m.y, 1)
	m.sum(m.history, harmonic[1:], m.differences[1:m.order+1]...)
	m.sum(m.correction, []float64{0}, m.y)
	before := math.NaN()
	for range 4 {
		m.call(m.dy, m.t+h, m.y)
		m.sum(m.update, []float64{h / lead, -1 / lead, -1}, m.dy, m.history, m.correction)
		left := m.newton.solve(m.update, h/lead, m.t+h, m.y, m.dy)
		m.sum(m.y, []float64{1, 1}, m.y, m.update)
		m.sum(m.correction, []float64{1, 1}, m.correction, m.update)
		size := m.norm(m.update, m.differences[0], m.y)
		m.finite = !math.IsNaN(size)
		rate := size / before
		switch {
		case !m.finite || math.IsInf(left, 1):
			return false
		case left < 0.1 && (size == 0 || rate < 1 && size*rate/(1-rate) < 0.01):
			return true
		case rate >= 1: // which is rounding if the updates are tiny
			return left < 0.1 && size < max(1e-4, 4*m.epsilon/m.RelTol)
		}
		before = size
	}
	return false
}
