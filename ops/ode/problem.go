package ode

import (
	"cmp"
	"errors"
	"fmt"
	"math"

	"github.com/gopherlab/gopherlab/internal/observe"
	"github.com/gopherlab/gopherlab/ops/internal/numbers"
)

// A method takes steps from the problem's time.
type method[V any] interface {
	// try takes a step of size h if that is accurate enough, and returns the factor for the next try.
	try(h float64) (accepted bool, factor float64)
	// at sets dst to the state at a time within the last step, as a part of that step from -1 to 0.
	at(dst V, part float64)
}

// A problem is an integration under way.
type problem[V any] struct {
	space[V]
	Options
	op     string
	f      func(dy V, t float64, y V)
	times  []float64
	newton linearSolver[V] // of the stiff method

	epsilon float64 // of the state's numbers
	floor   float64 // the part of the largest entry below which an entry counts as zero

	t              float64
	first, largest float64 // entries: at the start, and so far
	guess          float64 // of the largest, while the state has only been zero
	growth         float64 // of the largest in the last step, as a logarithm
	finite         bool    // the last try was
	work           Work
	scratch        []V
	weights        [7]float64
	terms          [7]V
}

func newProblem[V any](
	op string, s space[V], f func(V, float64, V), times []float64, o Options, epsilon, floor float64,
) *problem[V] {
	checkTimes(op, times)
	if s.Size() == 0 || !(min(o.RelTol, o.AbsTol, o.MaxStep) >= 0) || o.RelTol >= 1 || o.MaxSteps < 0 {
		panic(fmt.Sprintf("%s: y has length %d, and the options are %+v", op, s.Size(), o))
	}
	if o.RelTol == 0 && epsilon > 1e-10 {
		o.RelTol = 1e-4
	}
	o.RelTol = max(cmp.Or(o.RelTol, 1e-8), 10*epsilon)
	o.MaxStep = cmp.Or(o.MaxStep, math.Abs(times[len(times)-1]-times[0])/100)
	o.MaxSteps = cmp.Or(o.MaxSteps, 1_000_000)
	return &problem[V]{space: s, Options: o, op: op, f: f, times: times, t: times[0], epsilon: epsilon, floor: floor}
}

// temporary returns a state that is freed at the end.
func (p *problem[V]) temporary() V {
	p.scratch = append(p.scratch, p.Zeros())
	return p.scratch[len(p.scratch)-1]
}

func (p *problem[V]) call(dy V, t float64, y V) {
	p.work.Calls++
	p.Clear(dy) // or an entry that f leaves alone would have the slope of some earlier call
	p.f(dy, t, y)
}

// sum is Combine for arguments that stay on the caller's stack.
func (p *problem[V]) sum(dst V, weights []float64, terms ...V) {
	copy(p.weights[:], weights)
	p.Combine(dst, p.weights[:], p.terms[:copy(p.terms[:], terms)])
}

func (p *problem[V]) absTol() float64 {
	part := max(p.RelTol*p.floor, 10*p.epsilon)
	return cmp.Or(p.AbsTol, part*p.largest, p.RelTol*1e-3*p.guess, 1e-300)
}

// norm returns the size of e in tolerances, for a step from y to z.
func (p *problem[V]) norm(e, y, z V) float64 {
	err, _ := p.Measure(e, y, z, p.absTol(), p.RelTol)
	return err
}

// judge is norm for the error of a step, which is taken if the result is at most 1.
func (p *problem[V]) judge(e, y, z V) float64 {
	err, largest := p.Measure(e, y, z, p.absTol(), p.RelTol)
	p.finite = numbers.Finite(largest) && !math.IsNaN(err)
	switch {
	case !p.finite:
		return math.Inf(1)
	case err <= 1:
		p.growth = 0
		if largest > p.largest {
			p.growth, p.largest = math.Log(largest/p.largest), largest
		}
		p.first = cmp.Or(p.first, largest)
	case p.guess == 0:
		p.guess = largest
	}
	return err
}

func (p *problem[V]) run(y V) (states []V, err error) {
	task := observe.Begin("ODE")
	defer task.End()
	defer func() {
		for _, v := range p.scratch {
			p.Free(v)
		}
	}()
	m, h, err := p.begin(y)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", p.op, err)
	}
	start, end := p.times[0], p.times[len(p.times)-1]
	last, tries, pollEvery := h, 0, max(1, 1000/p.Size())
	lost := 0.0 // of the time, by rounding
	for len(states) < len(p.times) {
		if ahead := (p.times[len(states)] - p.t - lost) / last; !(ahead > 0) || p.t == end {
			states, tries = append(states, p.Zeros()), 0
			if p.t == start {
				p.sum(states[len(states)-1], []float64{1}, y)
			} else {
				m.at(states[len(states)-1], ahead)
			}
			continue
		}
		h = math.Copysign(min(math.Abs(h), p.MaxStep), h)
		if err := p.stuck(h, tries); err != nil {
			return states, fmt.Errorf("%s: %w", p.op, err)
		}
		next := p.t + (h + lost)
		if (end-next)/h < 0.01 {
			h, next = end-p.t-lost, end
		}
		accepted, factor := m.try(h)
		if accepted {
			p.t, last, lost = next, h, h+lost-(next-p.t)
			p.work.Steps++
		} else {
			p.work.Rejected++
		}
		// So near a pole, the error in its place matters more than all the rest.
		if p.t == end && p.hasGrown() && math.Abs(h/(end-start)) < min(100*p.RelTol, 1e-4)*p.growth {
			return states, fmt.Errorf("%s: %w", p.op, p.blowUp())
		}
		h, tries = h*factor, tries+1
		if (p.work.Steps+p.work.Rejected)%pollEvery == 0 {
			task.Advance(p.work.Steps, (p.t-start)/(end-start), nil)
		}
	}
	return states, nil
}

// begin returns the method, and a first step that is well below the time in which the state changes.
func (p *problem[V]) begin(y V) (m method[V], h float64, err error) {
	state, slope := p.temporary(), p.temporary()
	_, p.first = p.Measure(y, y, y, 1, 0)
	if !numbers.Finite(p.first) {
		return nil, 0, errors.New("the first state is not finite")
	}
	p.sum(state, []float64{1}, y)
	p.call(slope, p.t, state)
	_, speed := p.Measure(slope, slope, slope, 1, 0)
	if !numbers.Finite(speed) {
		return nil, 0, fmt.Errorf("f is not finite at the start, t = %g", p.t)
	}
	p.largest, p.finite = p.first, true
	span := p.times[len(p.times)-1] - p.t
	h = math.Abs(span) / 1e4
	if p.first > 0 {
		h = min(h, p.first/speed/100)
	}
	h = math.Copysign(max(h, 100*p.leastStep()), span)
	if p.Stiff {
		return newBackward(p, state, slope), h, nil
	}
	return newExplicit(p, state, slope), h, nil
}

func (p *problem[V]) leastStep() float64 { return max(0x1p-51*math.Abs(p.t), 1e-300) }

func (p *problem[V]) hasGrown() bool { return p.largest > 1e3*p.first && p.growth > 0 }

func (p *problem[V]) blowUp() error {
	return fmt.Errorf("%w near t = %.8g, where it has reached %.2g", ErrBlowUp, p.t, p.largest)
}

// stuck returns an error if the step is too short for the time to tell, or if there have been too many.
func (p *problem[V]) stuck(h float64, tries int) error {
	switch {
	case tries >= p.MaxSteps && !p.Stiff:
		return fmt.Errorf("%d steps have reached only t = %.8g: set Stiff if the problem is, or else raise MaxSteps", tries,
			p.t)
	case tries >= p.MaxSteps:
		return fmt.Errorf("%d steps have reached only t = %.8g: raise MaxSteps or the tolerances", tries, p.t)
	case math.Abs(h) > p.leastStep():
		return nil
	case p.hasGrown():
		return p.blowUp()
	case !p.finite:
		return fmt.Errorf("f is not finite just after t = %.8g", p.t)
	}
	return fmt.Errorf("the steps have shrunk to nothing at t = %.8g: f is singular there, or too noisy for the tolerances", p.t)
}
