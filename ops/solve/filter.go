package solve

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/gopherlab/gopherlab/internal/device"
	"github.com/gopherlab/gopherlab/internal/kernels/fuse"
	"github.com/gopherlab/gopherlab/internal/observe"
	"github.com/gopherlab/gopherlab/internal/scalar"
	"github.com/gopherlab/gopherlab/ops"
)

// A filter is the Chebyshev polynomial of an operator that keeps the eigenvalues from cut
// to far within ±1, and rises steeply on the other side of cut. Its degree is odd.
// Lanczos needs about as many products with it as without, but far fewer steps.
type filter[T ops.Scalar] struct {
	cut, far float64
	degree   int

	m                   *fuse.Machine[T]
	in, out             fuse.Vec
	offset, slope, left *fuse.Scalar
	first               *fuse.Program[T]
	twoMore             fuse.Loop[T]
}

func newFilter[T ops.Scalar](a Operator[T], model *ops.Vector[T]) *filter[T] {
	m := fuse.New[T](model.Device())
	f := &filter[T]{m: m, in: m.Bind(model), out: m.Bind(model), offset: m.Input(0), slope: m.Input(0),
		left: m.Input(0)}
	other, product, done, two := m.Temp(model.Len()), m.Temp(model.Len()), m.Var(), fuse.Const(2)
	f.first = m.Record(func() {
		stateProduct(m, a, product, f.in)
		m.Combine(f.out, f.in.By(f.offset), product.By(f.slope))
		m.Combine(other, f.in.Plain())
		m.Let(done, one)
	})
	f.twoMore = m.RecordLoop(func() {
		for _, v := range [][2]fuse.Vec{{other, f.out}, {f.out, other}} {
			stateProduct(m, a, product, v[1])
			m.Combine(v[0], v[0].By(one.Neg()), v[1].By(f.offset.Mul(two)), product.By(f.slope.Mul(two)))
		}
		m.Let(done, done.Add(two))
		m.StopIf(f.left.AtMost(done), outOfIterations)
	})
	return f
}

func (f *filter[T]) apply(y, x *ops.Vector[T]) {
	f.m.Rebind(f.in, x)
	f.m.Rebind(f.out, y)
	f.m.Set(f.offset, complex((f.far+f.cut)/(f.far-f.cut), 0))
	f.m.Set(f.slope, complex(-2/(f.far-f.cut), 0))
	f.m.Set(f.left, complex(float64(f.degree), 0))
	if f.first.Run(); f.degree > 1 {
		f.twoMore.Run(observe.Poll)
	}
}

// original returns the eigenvalue beyond the cut at which the filter has a value of at least 1.
func (f *filter[T]) original(value float64) float64 {
	return f.cut - (math.Cosh(math.Acosh(max(value, 1))/float64(f.degree))-1)*(f.far-f.cut)/2
}

// aim cuts a little past an eigenvalue, and takes the degree that lifts the most wanted one to cosh 5, about 70.
func (f *filter[T]) aim(wanted, cut float64, highest int) {
	f.cut = cut + (cut-wanted)/20
	degree := 5 / math.Acosh(1+2*(f.cut-wanted)/(f.far-f.cut))
	if f.degree = 1; degree > 1 {
		f.degree = int(min(degree, float64(highest))) | 1
	}
}

// polynomial returns a filter of M⁻¹·A. Ritz values never lie outside the eigenvalues
// that they stand for, so one that is past the k-th is a safe cut, and a filter gives a better one.
func (e *eigenSearch[T]) polynomial() (*transform[T], error) {
	t := &transform[T]{rank: itself}
	b, freeMass, err := e.overMass(t)
	if err != nil {
		return nil, err
	}
	f := newFilter(b, e.weighted)
	t.apply, t.free = f.apply, func() {
		f.m.Free()
		freeMass()
	}
	e.found, e.locked = nil, 0
	past := e.k + 2 + e.k/4
	steps := 2*past + 10
	pairs, err := e.survey(b.Apply, steps)
	if err = cmp.Or(t.err, err); err != nil {
		return nil, err
	}
	if !e.opt.Largest {
		slices.Reverse(pairs)
	}
	wanted, last := pairs[0].value, pairs[len(pairs)-1]
	t.norm = cmp.Or(max(math.Abs(wanted), math.Abs(last.value)), 1)
	away := math.Abs(last.residual) + max(math.Abs(last.value-wanted)/100, math.Sqrt(scalar.Epsilon[T]())*t.norm)
	if e.opt.Largest {
		away = -away
	}
	f.cut, f.far, f.degree = wanted, last.value+away, 1

	// A step on a GPU costs as much as more products do on the CPU. High degrees round too much in single precision.
	enough, highest := 30, 1000
	if e.vectors.Device().IsGPU() {
		enough = 150
	}
	if scalar.IsSingle[T]() {
		highest = 100
	}
	for original, before := itself, 0; !e.exhausted && len(pairs) == steps; original = f.original {
		wanted, before = original(pairs[0].value), f.degree
		cut := original(pairs[past].value)
		if f.aim(wanted, cut, min(8*before, highest)); f.degree < 2*before || f.degree >= enough {
			break
		}
		if pairs, err = e.survey(f.apply, steps); err != nil {
			return nil, err
		}
	}
	t.tolerance = func(value float64) float64 {
		size := max(math.Abs(wanted), math.Abs(f.original(value)))
		return max(math.Abs(value), 1) * max(e.opt.Tol*size/t.norm, 10*scalar.Epsilon[T]())
	}
	return t, nil
}

// overMass returns M⁻¹·A, whose failures go to t.
func (e *eigenSearch[T]) overMass(t *transform[T]) (b Operator[T], free func(), err error) {
	if e.mass == nil {
		return e.a, func() {}, nil
	}
	kind := None
	if entriesOf(e.mass) != nil {
		if kind = Jacobi; e.n <= 10*smallRows && !e.vectors.Device().IsGPU() {
			kind = Cholesky
		}
	}
	p, err := build(kind, e.mass)
	if err != nil {
		return nil, nil, fmt.Errorf("the Mass must be positive definite: %w", err)
	}
	product := like(e.weighted)
	return Func(e.n, func(y, x *ops.Vector[T]) {
		if e.a.Apply(product, x); p.exact {
			p.Apply(y, product)
		} else {
			t.err = cmp.Or(t.err, e.innerSolve(CG[T], e.mass, y, product, Options{Precond: p}))
		}
	}), func() { device.FreeAll(p, product) }, nil
}
