package space

import (
	"slices"

	"github.com/gopherlab/gopherlab/internal/device"
	"github.com/gopherlab/gopherlab/internal/newvec"
	"github.com/gopherlab/gopherlab/internal/observe"
	"github.com/gopherlab/gopherlab/ops"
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
	domain    *domain
	degree    int  // of the rule
	symmetric bool // to rounding
	*pairing
}

// A pairing is the part of a term that kernels read.
type pairing struct {
	test, trial         *basis
	data                *ops.Vector[float64] // (trial entry, test entry, point) of each item, in tiles
	testStep, trialStep int                  // from one entry to the next; they swap in the transpose
}

func newTerm(test, trial *Space, d *domain, degree int, testPart, trialPart Part) term {
	p := &pairing{test: test.basis(d, degree, testPart), trial: trial.basis(d, degree, trialPart), trialStep: tile}
	p.testStep = p.trial.width * tile
	p.data = newvec.Zeros[float64](test.Dev, tiledLen(d.count, p.size()))
	return term{domain: d, degree: degree, pairing: p}
}

// size returns the length of one item's data.
func (p *pairing) size() int { return p.test.points * p.test.width * p.trial.width }

// block returns where the data of a point start, for a component of the test and one of the trial function.
func (p *pairing) block(q, r, c int) int {
	return q*p.test.width*p.trial.width*tile + r*p.test.slots*p.testStep + c*p.trial.slots*p.trialStep
}

// Transposed returns the form with test and trial functions swapped, in the same memory.
func (f *Form[T]) Transposed() *Form[T] {
	transposed := &Form[T]{Test: f.Trial, Trial: f.Test}
	for _, t := range f.terms {
		t.pairing = &pairing{t.trial, t.test, t.data, t.trialStep, t.testStep}
		transposed.terms = append(transposed.terms, t)
	}
	return transposed
}

// Plus returns the sum of two forms on one space, in their memory.
func (f *Form[T]) Plus(g *Form[T]) *Form[T] {
	return &Form[T]{f.Test, f.Trial, slices.Concat(f.terms, g.terms)}
}

// Linear returns, in the same memory, a form on a continuous space for only its functions of order 1.
func (f *Form[T]) Linear() *Form[T] {
	s := f.Test.Linear()
	linear := &Form[T]{Test: s, Trial: s}
	for _, t := range f.terms {
		t.pairing = &pairing{s.basis(t.domain, t.degree, t.test.part), s.basis(t.domain, t.degree, t.trial.part),
			t.data, t.testStep, t.trialStep}
		linear.terms = append(linear.terms, t)
	}
	return linear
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
		test.inSlabs(d, degree, c, func(slab, end int, values *ops.Vector[float64]) {
			d.inRuns(slab, end, func(lo, hi, side int) {
				ops.For(hi-lo, translated1(func(i int) {
					var at frame
					for q := range g.points {
						g.move(&at, lo+i, side, q, false)
						weight := at.weight
						if weighted {
							weight *= values.At((lo+i-slab)*g.points + q)
						}
						p.setProduct(lo+i, q, weight, at.mapping(p.test.piola), at.mapping(p.trial.piola))
					}
				}, &g, &lo, &side, &weighted, &values, &slab, &p))
			})
		})
		t.symmetric = test == trial
		f.terms = append(f.terms, t)
	}
	return f
}

// setProduct sets the data of a point.
func (p *pairing) setProduct(item, q int, weight float64, test, trial Mapping) {
	axes := [3]Vec{test.axes.X, test.axes.Y, test.axes.Z}
	for c := range p.test.components {
		at := tiled(item, p.size()) + p.block(q, c, c)
		if p.test.part == Scalars {
			p.data.Set(at, weight*test.scale*trial.scale)
			continue
		}
		for a := range p.test.slots {
			store(p.data, trial.axes.Apply(axes[a]).Scale(weight), at+a*p.testStep, p.test.slots, p.trialStep)
		}
	}
}

// Apply sets y to the form's matrix times x.
func (f *Form[T]) Apply(y, x *ops.Vector[T]) {
	device.Of(y).Clear()
	for _, t := range f.terms {
		observe.Poll()
		p, elements, in, out := t.pairing, t.domain.elements, newLocal(t.domain, t.trial), newLocal(t.domain, t.test)
		t.domain.inRuns(0, t.domain.count, func(lo, hi, side int) {
			ops.For(hi-lo, translated2(func(k int) {
				b, e := p.trial, int(elements.At(lo+k))
				first := tiled(lo+k, b.size())
				for i := range b.dofs {
					node, sign := Split(b.numbers.At(e*b.stride + i))
					for c := range b.components {
						in.Set(first+(i*b.components+c)*tile, sign*float64(x.At(node*b.components+c)))
					}
				}
				p.apply(out, in, lo+k, side)
			}, &p, &elements, &lo, &in, &x, &out, &side))
		})
		in.Free()
		gather(f.Test, t.domain, t.test, y, out)
	}
}

// apply adds to an item's dofs in y the product with those in x.
func (p *pairing) apply(y, x *ops.Vector[float64], item, side int) {
	data, to, from := tiled(item, p.size()), tiled(item, p.test.size()), tiled(item, p.trial.size())
	for q := range p.test.points {
		var u [3]ref.Jet
		for c := range p.trial.components {
			u[c] = p.trial.interpolate(x, from+c*tile, side, q)
		}
		for r := range p.test.components {
			var v ref.Jet
			for c := range p.trial.components {
				for b := range p.trial.slots {
					at, entry := data+p.block(q, r, c)+b*p.trialStep, u[c][b]
					for a := range v {
						if a < p.test.slots {
							v[a] += p.data.At(at+a*p.testStep) * entry
						}
					}
				}
			}
			p.test.spread(y, to+r*tile, side, q, v)
		}
	}
}

// Diagonal returns that of a form on one space. Where an element is its own periodic neighbour, it leaves out
// what couples two of its dofs that are the same.
func (f *Form[T]) Diagonal() *ops.Vector[T] {
	y := newvec.Zeros[T](f.Test.Dev, f.Test.Dofs())
	for _, t := range f.terms {
		p, unsigned, local := t.pairing, *t.test, newLocal(t.domain, t.test)
		t.domain.inRuns(0, t.domain.count, func(lo, hi, side int) {
			ops.For(hi-lo, translated3(func(k int) {
				data, first := tiled(lo+k, p.size()), tiled(lo+k, p.test.size())
				for row := range p.test.size() {
					i, c, sum := row/p.test.components, row%p.test.components, 0.0
					for q := range p.test.points {
						for b := range p.trial.slots {
							sum += p.weight(data, side, q, i, c, c, b) * p.trial.jets.At(p.trial.at(side, q, i)+b)
						}
					}
					local.Set(first+row*tile, sum)
				}
			}, &lo, &p, &side, &local))
		})
		unsigned.piola = false // the two signs cancel
		gather(f.Test, t.domain, &unsigned, y, local)
	}
	return y
}

// weight returns what test function i, in component r, gives slot b of the trial function's component c at a point.
// The item's data start at first.
func (p *pairing) weight(first, side, q, i, r, c, b int) (sum float64) {
	for a := range p.test.slots {
		sum += p.test.jets.At(p.test.at(side, q, i)+a) * p.data.At(first+p.block(q, r, c)+a*p.testStep+b*p.trialStep)
	}
	return sum
}
