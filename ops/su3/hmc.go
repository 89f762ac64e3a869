package su3

import (
	"cmp"
	"fmt"
	"math"

	"github.com/gopherlab/gopherlab/internal/device"
	"github.com/gopherlab/gopherlab/internal/observe"
	"github.com/gopherlab/gopherlab/ops"
	"github.com/gopherlab/gopherlab/ops/rng"
	"github.com/gopherlab/gopherlab/ops/su3/internal/gauge"
)

// An Integrator is a reversible scheme for the steps of a trajectory.
type Integrator int

// The integrators. Both are of second order.
const (
	// MinimumNorm (Omelyan, Mryglod and Folk, 2003) takes two forces a step, for an error about ten times smaller.
	MinimumNorm Integrator = iota
	// Leapfrog takes one force a step.
	Leapfrog
)

// Dynamics describes a trajectory under H = -Σ tr P² + S, along which dU/dτ = P·U and dP/dτ is the force.
type Dynamics struct {
	Beta       float64 // of the Wilson action
	Length     float64 // 1 if it is 0
	Steps      int
	Integrator Integrator
}

// A Term is an addition to the Wilson action.
type Term[T ops.Complex] struct {
	// Action returns the term's value. Only [Field.HMC] needs it.
	Action func(u *Field[T]) float64
	// Force returns its force, as [Field.Force] does. Only the traceless anti-Hermitian part of each matrix counts.
	Force func(u *Field[T]) *Batch[T]
}

// A Trajectory is the outcome of [Field.HMC].
type Trajectory struct {
	DeltaH   float64 // the change of H, for which exp(-DeltaH) has the mean 1
	Accepted bool
}

// Action returns the Wilson action β Σ (1 - Re tr U_p/3).
func (f *Field[T]) Action(beta float64) float64 {
	return beta * float64(f.links.Links()*(f.links.Dims-1)/2) * (1 - f.Plaquette())
}

// Force sets dst to the force F of the Wilson action on each link, in the order of [Field.Links].
// If the links move by exp(ε·X)·U, the action changes by 2ε Σ tr(X·F).
func (f *Field[T]) Force(dst *Batch[T], beta float64) *Batch[T] {
	return f.exported("su3.Force", dst, func(force *gauge.Memory) { f.links.Force(force, beta/6) })
}

// Momenta returns a random momentum P for each link, in the order of [Field.Links]. They are traceless and
// anti-Hermitian, with the weight exp(tr P²). Their part of H is the square of ops.Norm2(p.Vector()).
func (f *Field[T]) Momenta(g *rng.Generator) *Batch[T] {
	return f.exported("su3.Momenta", nil, func(p *gauge.Memory) { f.draw(p, g) })
}

func (f *Field[T]) draw(p *gauge.Memory, g *rng.Generator) {
	f.links.Draw(p, g.Reserve(f.links.Links()*gauge.BlocksPerMomentum))
}

// exported returns as a batch what fill gives to each link.
func (f *Field[T]) exported(op string, dst *Batch[T], fill func(*gauge.Memory)) *Batch[T] {
	dst = f.batchOf(op, dst, f.links.Links())
	memory := f.links.NewMemory()
	defer memory.Free()
	fill(memory)
	gauge.Export(&f.links.Lattice, dst.entries, memory)
	return dst
}

// Integrate moves f and its momenta p along a trajectory. With the momenta negated, a second one leads back.
func (f *Field[T]) Integrate(p *Batch[T], d Dynamics, terms ...Term[T]) {
	const op = "su3.Integrate"
	links := f.use(op)
	matrices("p", p).check(op, f.Device(), links.Links())
	m := newMotion(op, f, d, terms)
	defer m.free()
	device.Of(m.p.Data).Clear()
	gauge.Kick(&links.Lattice, m.p, 1, p.entries)
	end := m.run()
	// Far beyond this, exponentials leave SU(3).
	if largest := maxRho * float64(m.Steps) / m.Length; !(links.Kinetic(m.p) <= largest*largest*float64(links.Links())) {
		panic(op + ": the momenta have grown without bound, so nothing is changed; take more Steps")
	}
	gauge.Export(&links.Lattice, p.entries, m.p)
	links.CopyFrom(&end.links)
}

// HMC is one update by hybrid Monte Carlo (Duane, Kennedy, Pendleton and Roweth, 1987): it draws momenta, follows
// a trajectory, and keeps its end with the probability exp(-ΔH). A rejection or an interrupt leaves f as it was.
func (f *Field[T]) HMC(g *rng.Generator, d Dynamics, terms ...Term[T]) Trajectory {
	const op = "su3.HMC"
	for k, term := range terms {
		if term.Action == nil {
			panic(fmt.Sprintf("%s: term %d has no Action", op, k))
		}
	}
	m := newMotion(op, f, d, terms)
	defer m.free()
	energy := func(u *Field[T]) float64 {
		h := u.links.Kinetic(m.p) + u.Action(d.Beta)
		for _, term := range terms {
			h += term.Action(u)
		}
		return h
	}
	f.draw(m.p, g)
	before, threshold := energy(f), g.Float64()
	end := m.run()
	t := Trajectory{DeltaH: energy(end) - before}
	if t.Accepted = threshold < math.Exp(-t.DeltaH); t.Accepted {
		f.links.CopyFrom(&end.links)
	}
	return t
}

// A motion is a trajectory under way. It leaves its start as it is.
type motion[T ops.Complex] struct {
	Dynamics
	op    string
	terms []Term[T]
	start *Field[T]
	room  [2]*Field[T]
	p     *gauge.Memory
}

func newMotion[T ops.Complex](op string, f *Field[T], d Dynamics, terms []Term[T]) *motion[T] {
	links := f.use(op)
	d.Length = cmp.Or(d.Length, 1)
	switch {
	case d.Steps < 1:
		panic(fmt.Sprintf("%s: %d steps; give Steps, such as 20", op, d.Steps))
	case !(math.Abs(d.Beta)+math.Abs(d.Length) <= math.MaxFloat64):
		panic(fmt.Sprintf("%s: Beta is %v and Length is %v", op, d.Beta, d.Length))
	case d.Integrator != MinimumNorm && d.Integrator != Leapfrog:
		panic(fmt.Sprintf("%s: integrator %d is neither su3.MinimumNorm nor su3.Leapfrog", op, d.Integrator))
	}
	for k, term := range terms {
		if term.Force == nil {
			panic(fmt.Sprintf("%s: term %d has no Force", op, k))
		}
	}
	room := [2]*Field[T]{makeField[T](f.Device(), links.Lattice), makeField[T](f.Device(), links.Lattice)}
	return &motion[T]{d, op, terms, f, room, links.NewMemory()}
}

func (m *motion[T]) free() {
	m.room[0].Free()
	m.room[1].Free()
	m.p.Free()
}

// run returns the field at the end. Each stage is a kick by the force and then a drift, in one pass over the links.
func (m *motion[T]) run() *Field[T] {
	const lambda = 0.1931833275037836 // which makes the norm of the leading error least
	kicks := []float64{2 * lambda, 1 - 2*lambda}
	if m.Integrator == Leapfrog {
		kicks = []float64{1}
	}
	step, last := m.Length/float64(m.Steps), m.Steps*len(kicks)
	task := observe.Begin("trajectory")
	defer task.End()
	u := m.start
	for k := 0; k <= last; k++ {
		task.Advance(k/len(kicks), float64(k)/float64(last+1), nil)
		kick, drift := step*kicks[k%len(kicks)], step/float64(len(kicks))
		if k == 0 || k == last { // between two steps, their halves make one kick
			kick /= 2
		}
		if k == last {
			drift = 0
		}
		for _, term := range m.terms {
			force := term.Force(u)
			matrices("a term's force", force).check(m.op, u.Device(), u.links.Links())
			gauge.Kick(&u.links.Lattice, m.p, kick, force.entries)
		}
		u.links.Smear(&m.room[k%2].links, m.p, gauge.Stage{
			Plaquette: kick * m.Beta / 6, Keep: 1, Drift: drift, Directions: u.links.Dims, Save: true,
		})
		u = m.room[k%2]
	}
	return u
}
