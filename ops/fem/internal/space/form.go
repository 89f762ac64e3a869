package space

import (
	"github.com/gopherlab/gopherlab/internal/device"
	"github.com/gopherlab/gopherlab/internal/newvec"
	"github.com/gopherlab/gopherlab/internal/observe"
	"github.com/gopherlab/gopherlab/ops"
	"github.com/gopherlab/gopherlab/ops/fem/geom"
	"github.com/gopherlab/gopherlab/ops/fem/internal/ref"
)

// A Form is a bilinear form, held as a small matrix at each quadrature point: what each entry of the trial
// function's reference jets, times each entry of the test function's, adds to the integral.
type Form[T ops.Real] struct {
	Test, Trial *Space
	terms       []term
}

// A term is the part of a form on one domain.
type term struct {
	domain *domain
	*pairing
}

// A pairing is the part of a term that kernels read.
type pairing struct {
	items
	test, trial         *basis
	data                *ops.Vector[float64] // (trial entry, test entry, point, item), unless it is transposed
	testStep, trialStep int
}

func newTerm(test, trial *Space, d *domain, degree int, testPart, trialPart Part) term {
	p := &pairing{items: d.items, test: test.basis(d, degree, testPart), trial: trial.basis(d, degree, trialPart),
		trialStep: 1}
	p.testStep = p.trial.width
	p.data = newvec.Zeros[float64](test.Dev, d.count*p.size())
	return term{d, p}
}

// size returns the length of one item's data.
func (p *pairing) size() int { return p.test.points * p.test.width * p.trial.width }

// first returns where the data of a point start.
func (p *pairing) first(item, q int) int {
	return (item*p.test.points + q) * p.test.width * p.trial.width
}

// Transposed returns the form with test and trial functions swapped, in the same memory.
func (f *Form[T]) Transposed() *Form[T] {
	t := &Form[T]{Test: f.Trial, Trial: f.Test}
	for _, own := range f.terms {
		t.terms = append(t.terms, term{own.domain,
			&pairing{own.items, own.trial, own.test, own.data, own.trialStep, own.testStep}})
	}
	return t
}

// Free releases the data at the points.
func (f *Form[T]) Free() {
	for _, t := range f.terms {
		t.data.Free()
	}
}

// Product returns the form of c times the product of one part of the test and trial functions, summed over the
// components. Without c, it is 1.
func Product[T ops.Real](test, trial *Space, where Where, part Part, c Given) *Form[T] {
	degree := test.Degree() + trial.Degree()
	if part == Vectors && test.Family == ref.H1 && test.Mesh.Widest.Simplex {
		degree -= 2
	}
	if c.Eval != nil {
		degree += 2
	}
	degree = test.Exactness(degree, c.Eval == nil)
	f := &Form[T]{Test: test, Trial: trial}
	for _, d := range test.domains(where) {
		t, g, weighted := newTerm(test, trial, d, degree, part, part), d.frames(test.Dev, degree), c.Eval != nil
		p := t.pairing
		test.inSlabs(d, degree, c, func(lo, hi int, values *ops.Vector[float64]) {
			ops.For(hi-lo, translated1(func(i int) {
				var at frame
				for q := range g.points {
					g.move(&at, lo+i, q, false)
					weight := at.weight
					if weighted {
						weight *= values.At(i*g.points + q)
					}
					p.setProduct(p.first(lo+i, q), weight, at.mapping(p.test.piola), at.mapping(p.trial.piola))
				}
			}, &g, &lo, &weighted, &values, &p))
		})
		f.terms = append(f.terms, t)
	}
	return f
}

// setProduct sets the data of a point, which start at first.
func (p *pairing) setProduct(first int, weight float64, test, trial Mapping) {
	n, axes := p.test.slots, [3]geom.Vec{test.axes.X, test.axes.Y, test.axes.Z}
	for c := range p.test.components {
		at := first + c*n*(p.testStep+1)
		if p.test.first == 0 {
			p.data.Set(at, weight*test.scale*trial.scale)
			continue
		}
		for a := range n {
			store(p.data, trial.axes.Apply(axes[a]).Scale(weight), at+a*p.testStep, n, 1)
		}
	}
}

// Apply sets y to the form's matrix times x.
func (f *Form[T]) Apply(y, x *ops.Vector[T]) {
	device.Of(y).Clear()
	for _, t := range f.terms {
		observe.Poll()
		p, local := t.pairing, newLocal(t.domain, t.test)
		ops.For(p.count, translated2(func(item int) {
			e, side := int(p.elements.At(item)), int(p.places.At(item)&7)
			for q := range p.test.points {
				var u, v Jets
				interpolate(p.trial, &u, x, e, side, q)
				for r := range p.test.width {
					for c := range p.trial.width {
						v[r] += p.data.At(p.first(item, q)+r*p.testStep+c*p.trialStep) * u[c]
					}
				}
				p.test.spread(local, &v, item, side, q)
			}
		}, &p, (*T)(nil), &x, &local))
		gather(f.Test, t.domain, t.test, y, local)
	}
}

// Diagonal returns that of a form on one space. Where an element is its own periodic neighbour, it leaves out
// what couples two of its dofs that are the same.
func (f *Form[T]) Diagonal() *ops.Vector[T] {
	y := newvec.Zeros[T](f.Test.Dev, f.Test.Dofs())
	for _, t := range f.terms {
		p, b, local := t.pairing, t.test, newLocal(t.domain, t.test)
		ops.For2(b.dofs*b.components, p.count, translated3(func(k, item int) {
			i, c, side, sum := k/b.components, k%b.components, int(p.places.At(item)&7), 0.0
			for q := range b.points {
				data, own := p.first(item, q)+c*b.slots*(b.width+1), b.at(side, q, i)
				for r := range b.slots {
					for s := range b.slots {
						sum += b.jets.At(own+r) * p.data.At(data+r*b.width+s) * b.jets.At(own+s)
					}
				}
			}
			_, sign := Split(b.numbers.At(int(p.elements.At(item))*b.stride + i)) // which gather takes away again
			local.Set(item*b.dofs*b.components+k, sign*sum)
		}, &b, &p, &local))
		gather(f.Test, t.domain, b, y, local)
	}
	return y
}

// interpolate adds to entries those of the function with the dofs x, at a point of element e.
func interpolate[T ops.Real](b *basis, entries *Jets, x *ops.Vector[T], e, side, q int) {
	for i := range b.dofs {
		node, sign := Split(b.numbers.At(e*b.stride + i))
		for c := range b.components {
			dof := sign * float64(x.At(node*b.components+c))
			for slot := range b.slots {
				entries[c*b.slots+slot] += dof * b.jets.At(b.at(side, q, i)+slot)
			}
		}
	}
}
