package ode

import "math"

// The pair of orders 5 and 4 of J. Dormand and P. Prince. The last stage is the result, and its
// slope is the first of the next step. The second slope has no weight after the sixth stage.
var (
	stageTimes   = [6]float64{1.0 / 5, 3.0 / 10, 4.0 / 5, 8.0 / 9, 1, 1}
	stageWeights = [6][6]float64{
		{1.0 / 5},
		{3.0 / 40, 9.0 / 40},
		{44.0 / 45, -56.0 / 15, 32.0 / 9},
		{19372.0 / 6561, -25360.0 / 2187, 64448.0 / 6561, -212.0 / 729},
		{9017.0 / 3168, -355.0 / 33, 46732.0 / 5247, 49.0 / 176, -5103.0 / 18656},
		{35.0 / 384, 0, 500.0 / 1113, 125.0 / 192, -2187.0 / 6784, 11.0 / 84},
	}
	// These are for the slopes but the second: the result, its error, and the quartic term between steps.
	resultWeights = [6]float64{35.0 / 384, 500.0 / 1113, 125.0 / 192, -2187.0 / 6784, 11.0 / 84, 0}
	errorWeights  = [6]float64{71.0 / 57600, -71.0 / 16695, 71.0 / 1920, -17253.0 / 339200, 22.0 / 525, -1.0 / 40}
	bulgeWeights  = [6]float64{
		-12715105075.0 / 11282082432, 87487479700.0 / 32700410799, -10690763975.0 / 1880347072,
		701980252875.0 / 199316789632, -1453857185.0 / 822651844, 69997945.0 / 29380423,
	}
)

type explicit[V any] struct {
	*problem[V]
	y, next, err V
	slopes       [7]V
	taken        float64 // the step from y to next, if it has been accepted
	lastErr      float64
	mostGrowth   float64
}

func newExplicit[V any](p *problem[V], y, slope V) *explicit[V] {
	m := &explicit[V]{problem: p, y: y, next: p.temporary(), err: p.temporary(), lastErr: 1e-4, mostGrowth: 10}
	m.slopes[0] = slope
	for k := 1; k < len(m.slopes); k++ {
		m.slopes[k] = p.temporary()
	}
	return m
}

func (m *explicit[V]) try(h float64) (accepted bool, factor float64) {
	k := &m.slopes
	if m.taken != 0 {
		m.y, m.next, k[0], k[6], m.taken = m.next, m.y, k[6], k[0], 0
	}
	weights, terms := [7]float64{1}, [7]V{m.y, k[0], k[1], k[2], k[3], k[4], k[5]}
	for stage := range stageWeights {
		for j, w := range &stageWeights[stage] {
			weights[1+j] = h * w
		}
		m.sum(m.next, weights[:], terms[:stage+2]...)
		m.call(k[stage+1], m.t+stageTimes[stage]*h, m.next)
	}
	for j, w := range &errorWeights {
		weights[j] = h * w
	}
	m.sum(m.err, weights[:], k[0], k[2], k[3], k[4], k[5], k[6])
	err := m.judge(m.err, m.y, m.next)
	if err > 1 {
		m.mostGrowth = 1
		return false, max(0.2, 0.9*math.Pow(err, -0.2))
	}
	// The error before counts a little too, which calms steps that stability limits.
	err = max(err, 1e-10)
	factor = min(m.mostGrowth, 0.9*math.Exp(0.04*math.Log(m.lastErr)-0.17*math.Log(err)))
	m.taken, m.lastErr, m.mostGrowth = h, max(err, 1e-4), 10
	return true, factor
}

// at adds a quartic term to the cubic that has the values and slopes of both ends, and so has order 4.
func (m *explicit[V]) at(dst V, part float64) {
	s, k, weights := 1+part, &m.slopes, [7]float64{1}
	for j := range resultWeights {
		weights[1+j] = m.taken * s * s * ((3-2*s)*resultWeights[j] + part*part*bulgeWeights[j])
	}
	weights[1] += m.taken * s * part * part
	weights[6] += m.taken * s * s * part
	m.sum(dst, weights[:], m.y, k[0], k[2], k[3], k[4], k[5], k[6])
}
