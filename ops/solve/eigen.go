package solve

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"math/cmplx"
	"slices"

	"github.com/gopherlab/gopherlab/internal/device"
	"github.com/gopherlab/gopherlab/internal/newvec"
	"github.com/gopherlab/gopherlab/internal/observe"
	"github.com/gopherlab/gopherlab/internal/scalar"
	"github.com/gopherlab/gopherlab/ops"
)

// EigenOptions say which eigenvalues to find. The zero value asks for the smallest.
type EigenOptions struct {
	// Largest asks for the largest instead, and Near, as in Near: new(2.5), for those nearest to a number.
	Largest bool
	Near    *float64
	// Mass is the M of A·x = λ·M·x: a positive definite matrix or [Operator] like A. Nil is the identity.
	Mass interface{ Dims() (r, c int) }
	// Tol bounds ‖A·x − λ·M·x‖ / ‖M·x‖, as a share of the largest |λ| that is found, unless rounding
	// leaves more. If 0, it is 1e-8 in double and 1e-4 in single precision.
	Tol float64
	// MaxIter is the most Lanczos steps; 3000 + 200·k if 0.
	MaxIter int
}

// Eigen returns k eigenvalues of a symmetric (Hermitian) matrix or operator in rising order,
// each as often as it occurs, and their vectors, which are orthonormal (with a Mass, in its
// inner product). Every pair has had its residual checked. Beside an error come those found so far.
func Eigen[T ops.Scalar](a Operator[T], k int, opt EigenOptions) (values []float64, vectors []*ops.Vector[T],
	err error) {
	e, err := newEigenSearch(a, k, opt)
	if err == nil && k > 0 {
		defer e.Free()
		e.task = observe.Begin("Eigen")
		defer e.task.End()
		err = e.run()
		values, vectors = e.results()
	}
	return values, vectors, wrap("solve.Eigen", err)
}

// An eigenSearch runs rounds of Lanczos on a transform of A. One round sees one vector of
// each eigenvalue, so they go on, beside the vectors found, until one shows that none is missing.
type eigenSearch[T ops.Scalar] struct {
	*lanczos[T]
	a    Operator[T]
	k    int
	opt  EigenOptions
	task *observe.Task

	transform *transform[T]
	found     []eigenvalue // of the locked vectors
	strict    float64      // the share of the tolerance that Lanczos aims at
	steps     int
}

type eigenvalue struct{ ofA, ofTransform float64 }

func newEigenSearch[T ops.Scalar](a Operator[T], k int, opt EigenOptions) (*eigenSearch[T], error) {
	const op = "solve.Eigen"
	n, dev := order(op, a), ops.Device(nil)
	mass, ok := opt.Mass.(Operator[T])
	switch {
	case k < 0 || k > n:
		panic(fmt.Sprintf("%s: k is %d, but A has %d eigenvalues", op, k, n))
	case opt.Mass != nil && !ok:
		panic(fmt.Sprintf("%s: a Mass of type %T beside an A of %T", op, opt.Mass, T(0)))
	case ok && order(op, mass) != n:
		panic(fmt.Sprintf("%s: A has %d rows, but the Mass %d", op, n, order(op, mass)))
	case opt.Near != nil && (opt.Largest || !isFinite(*opt.Near)):
		return nil, errors.New("the option Near must be finite, and cannot go with Largest")
	}
	if err := (Options{Tol: opt.Tol, MaxIter: opt.MaxIter}).validate(); err != nil || k == 0 {
		return nil, err
	}
	if entries := cmp.Or(entriesOf(a), entriesOf(mass)); entries != nil {
		dev = entries.Device()
	} else {
		dev = ops.Default()
	}
	model := newvec.Make[T](dev, n)
	defer model.Free()
	if err := checkHermitian(a, model); err != nil {
		return nil, err
	}
	if ok {
		if err := checkHermitian(mass, model); err != nil {
			return nil, fmt.Errorf("the Mass: %w", err)
		}
	}
	opt.Tol, opt.MaxIter = withDefaults[T](Options{Tol: opt.Tol}, n).Tol, cmp.Or(opt.MaxIter, 3000+200*k)
	return &eigenSearch[T]{lanczos: newLanczos(model, mass, k, 2*k+30), a: a, k: k, opt: opt, strict: 0.1}, nil
}

func checkHermitian[T ops.Scalar](a Operator[T], model *ops.Vector[T]) error {
	const advice = "only symmetric (Hermitian) problems are solved"
	if entries := entriesOf(a); entries != nil {
		return cmp.Or(checkFinite(entries), checkSymmetric(entries, advice))
	}
	if !isHermitian(a.Apply, model) {
		return fmt.Errorf("%w: ⟨u, A·v⟩ differs from ⟨A·u, v⟩; %s", ErrNotSymmetric, advice)
	}
	return nil
}

func (e *eigenSearch[T]) run() (err error) {
	var ranOut error
	for _, choose := range e.transforms() {
		if e.transform, err = choose(); err == nil {
			e.found, e.locked, e.steps = nil, 0, 0
			err = e.rounds()
		}
		if errors.Is(err, ErrMaxIter) || errors.Is(err, errPrecision) {
			ranOut = err
		} else if !errors.Is(err, errUnsuited) {
			return err
		}
	}
	return cmp.Or(ranOut, err)
}

func (e *eigenSearch[T]) rounds() error {
	defer e.transform.free()
	for idle := 0; e.locked < e.n; {
		wanted, err := e.round()
		if err != nil || len(wanted) == 0 {
			return err
		}
		kept, worst := e.lock(wanted)
		if e.transform.err != nil {
			return e.transform.err
		}
		if kept < len(wanted) {
			e.strict /= 30
		}
		if kept == 0 {
			idle++
		}
		if idle == 3 {
			return fmt.Errorf("%w with %d of %d eigenvalues: the next has %.3g times the residual that is allowed; raise Tol",
				ErrStalled, len(e.found), e.k, worst)
		}
	}
	return nil
}

// round returns the converged pairs that belong among the k best.
func (e *eigenSearch[T]) round() ([]ritz, error) {
	t := e.transform
	if _, matters := e.judge(nil); len(e.found) == e.k && math.IsInf(matters, 1) {
		return nil, nil // all are equal, so another copy would change nothing
	}
	var smooth func(y, x *ops.Vector[T])
	if t.inverse {
		smooth = t.apply // which takes out what A would magnify, such as rows with a penalty
	}
	if err := e.start(smooth); err != nil {
		return nil, err
	}
	// Looking at the small problem must not cost more than the steps between two looks.
	for look := 0; ; {
		if !e.exhausted {
			if err := cmp.Or(e.extend(t.apply), t.err); err != nil {
				return nil, err
			}
			e.steps++
		}
		if look++; look*e.n < e.size*e.size*e.size && e.size < e.most && !e.exhausted {
			continue
		}
		look = 0
		e.task.Advance(e.steps, float64(len(e.found))/float64(e.k+1), nil)
		pairs, err := e.ritzPairs(t.rank)
		if err != nil {
			return nil, err
		}
		if wanted, done := e.isOver(pairs); done {
			return pairs[:wanted], nil
		}
		if e.steps >= e.opt.MaxIter {
			e.lock(slices.DeleteFunc(pairs[:min(e.k, len(pairs))],
				func(p ritz) bool { return math.Abs(p.residual) > e.need(p.value) }))
			return nil, fmt.Errorf("%w after %d steps; raise MaxIter, or ask for eigenvalues Near a number", ErrMaxIter,
				e.steps)
		}
		if e.size == e.most {
			e.shrink(pairs[:min(e.k+(e.most-e.k)/3, e.most-1)])
		}
	}
}

// need returns the residual under the transform at which a value of it has converged.
func (e *eigenSearch[T]) need(value float64) float64 { return e.strict * e.transform.tolerance(value) }

// judge returns how many of the pairs displace a value that was found, or fill a free place,
// and the lowest rank at which a further copy of a value would.
func (e *eigenSearch[T]) judge(pairs []ritz) (wanted int, matters float64) {
	t := e.transform
	var ranks []float64
	for _, f := range e.found {
		ranks = append(ranks, t.rank(f.ofTransform))
	}
	slices.Sort(ranks)
	free := e.k - len(ranks)
	beats := func(a, b float64) bool { return a > b+t.tolerance(b)/10 }
	for wanted < min(len(pairs), e.k) && (wanted < free || beats(t.rank(pairs[wanted].value), ranks[wanted-free])) {
		wanted++
	}
	if i := slices.IndexFunc(ranks, func(r float64) bool { return beats(r, ranks[0]) }); i >= 0 {
		return wanted, ranks[i]
	}
	return wanted, math.Inf(1)
}

// isOver reports whether the wanted pairs have converged or, if there are none, whether one would have shown.
func (e *eigenSearch[T]) isOver(pairs []ritz) (wanted int, over bool) {
	const fewestSteps, unlikely = 10, 1e-4
	wanted, matters := e.judge(pairs)
	switch {
	case e.exhausted:
		return wanted, true
	case wanted == 0:
		// A vector that the start had any usual share of would have spoiled this residual.
		best := pairs[0]
		return 0, e.size >= fewestSteps && math.Abs(best.residual) <= max(unlikely*(matters-e.transform.rank(best.value)), e.need(best.value))
	}
	return wanted, wanted < len(pairs) &&
		!slices.ContainsFunc(pairs[:wanted], func(p ritz) bool { return math.Abs(p.residual) > e.need(p.value) })
}

// lock keeps the pairs that have a small true residual, in place of the worst that were found.
// It returns their number, and the largest share of its allowance that a residual has.
func (e *eigenSearch[T]) lock(pairs []ritz) (kept int, worst float64) {
	t := e.transform
	formed, product := e.form(pairs, t.inverse), like(e.weighted)
	defer device.FreeAll(formed, product)
	vector := func(j int) *ops.Vector[T] { return newvec.Over(formed.Slice(j*e.n, (j+1)*e.n)) }
	values, residuals, floors, scale := make([]float64, len(pairs)), make([]float64, len(pairs)), make([]float64,
		len(pairs)), 0.0
	for _, f := range e.found {
		scale = max(scale, math.Abs(f.ofA))
	}
	for j := range pairs {
		x := vector(j)
		ops.ScaleReal(x, 1/e.length(x), x)
		e.a.Apply(product, x)
		values[j] = real(scalar.Widen(ops.Dot(x, product)))
		mx := e.weigh(x)
		residuals[j] = ops.Norm2(ops.Axpy(product, scalar.Narrow[T](complex(-values[j], 0)), mx,
			product)) / ops.Norm2(mx)
		floors[j] = rounding(e.a, x, ops.Norm2) / ops.Norm2(mx)
		scale = max(scale, math.Abs(values[j]))
	}
	for j, p := range pairs {
		// Rows with a huge penalty can drown the smallest eigenvalues in the rounding of a polynomial.
		noise := scalar.Epsilon[T]() * t.norm
		if !t.inverse && residuals[j] != 0 && noise > 1000*floors[j] && 300*noise > scale {
			t.err = fmt.Errorf("%w: the wanted eigenvalues are lost in the rounding of the largest in size, %.3g; "+
				"leave out rows with a penalty, or give a matrix that can be factored", errPrecision, t.norm)
			break
		}
		share := residuals[j] / max(e.opt.Tol*scale, 30*floors[j], 30*noise)
		if worst = max(worst, share); residuals[j] != 0 && !(share <= 1) {
			continue
		}
		place := len(e.found)
		if place < e.k {
			e.found = append(e.found, eigenvalue{})
		} else {
			last := slices.MinFunc(e.found, func(a,
				b eigenvalue) int {
				return cmp.Compare(t.rank(a.ofTransform), t.rank(b.ofTransform))
			})
			if place = slices.Index(e.found, last); t.rank(p.value) <= t.rank(last.ofTransform) {
				continue
			}
		}
		e.found[place], e.locked = eigenvalue{values[j], p.value}, len(e.found)
		ops.Copy(e.vector(place), vector(j))
		kept++
	}
	return kept, worst
}

// results returns the pairs in rising order, each vector with a positive sum if it has one.
func (e *eigenSearch[T]) results() (values []float64, vectors []*ops.Vector[T]) {
	places := make([]int, len(e.found))
	for j := range places {
		places[j] = j
	}
	slices.SortStableFunc(places, func(i, j int) int { return cmp.Compare(e.found[i].ofA, e.found[j].ofA) })
	for _, j := range places {
		phase := cmplx.Rect(1, -cmplx.Phase(scalar.Widen(ops.Sum(e.vector(j)))))
		values, vectors = append(values, e.found[j].ofA), append(vectors,
			ops.Scale(nil, scalar.Narrow[T](phase), e.vector(j)))
	}
	return values, vectors
}
