package solve

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/gopherlab/gopherlab/internal/device"
	"github.com/gopherlab/gopherlab/internal/kernels/basis"
	"github.com/gopherlab/gopherlab/internal/newvec"
	"github.com/gopherlab/gopherlab/internal/observe"
	"github.com/gopherlab/gopherlab/internal/scalar"
	"github.com/gopherlab/gopherlab/ops"
)

// A lanczos builds a basis in which a Hermitian map is a small real matrix, and keeps the best
// of it when it is full (Wu and Simon, SIAM J. Matrix Anal. Appl. 22(2), 2000). The basis is
// orthonormal in the inner product of the mass, also to some locked vectors that lie before it.
type lanczos[T ops.Scalar] struct {
	mass     Operator[T] // nil for the identity
	n        int
	vectors  device.Array[T]
	weighted *ops.Vector[T] // room for the mass times a vector
	locked   int
	most     int // the size of a full basis
	seed     uint64

	size      int // of the basis, after which the next vector lies
	projected *mat.SymDense
	coupling  []float64 // of the next vector to each of the basis
	exhausted bool      // the map keeps to the basis, and there is no next vector
}

// A ritz is an approximate eigenvalue of the map, with its vector as weights of the basis.
type ritz struct {
	value, residual float64 // the residual lies along the next vector, and has a sign
	weights         []float64
}

// newLanczos makes room for a basis, and for so many locked vectors, like v.
func newLanczos[T ops.Scalar](v *ops.Vector[T], mass Operator[T], locked, most int) *lanczos[T] {
	most = min(most, v.Len())
	return &lanczos[T]{
		mass: mass, n: v.Len(), most: most, weighted: like(v), projected: mat.NewSymDense(most, nil),
		vectors: device.Make[T](v.Device(), (locked+most+1)*v.Len()),
	}
}

func (l *lanczos[T]) Free() { device.FreeAll(l.vectors, l.weighted) }

func (l *lanczos[T]) span(lo, hi int) device.Array[T] { return l.vectors.Slice(lo*l.n, hi*l.n) }

func (l *lanczos[T]) vector(j int) *ops.Vector[T] { return newvec.Over(l.span(j, j+1)) }

// weigh returns the mass times v, which lasts until the next call.
func (l *lanczos[T]) weigh(v *ops.Vector[T]) *ops.Vector[T] {
	if l.mass == nil {
		return v
	}
	l.mass.Apply(l.weighted, v)
	return l.weighted
}

// length is NaN if the mass is not positive.
func (l *lanczos[T]) length(v *ops.Vector[T]) float64 {
	if l.mass == nil {
		return ops.Norm2(v)
	}
	return math.Sqrt(real(basis.Project(device.Of(v), device.Of(l.weigh(v)))[0]))
}

// remove takes from w its parts along the vectors [lo, hi), and returns the last of them and their norm.
func (l *lanczos[T]) remove(w *ops.Vector[T], lo, hi int) (last, norm float64) {
	weights := make([]T, hi-lo)
	for j, part := range basis.Project(l.span(lo, hi), device.Of(l.weigh(w))) {
		weights[j], last, norm = scalar.Narrow[T](-part), real(part), math.Hypot(norm,
			math.Hypot(real(part), imag(part)))
	}
	basis.Add(device.Of(w), l.span(lo, hi), l.n, weights)
	return last, norm
}

// orthogonalise makes w orthogonal to the first vectors. It returns the part along the
// last of them, and the length of the rest, which is 0 if that was only rounding error.
func (l *lanczos[T]) orthogonalise(w *ops.Vector[T], vectors int) (last, length float64) {
	for range 3 {
		part, removed := l.remove(w, 0, vectors)
		if last, length = last+part, l.length(w); !(length <= removed) {
			return last, length
		}
	}
	return last, 0
}

// start begins a new basis from a random vector, to which it first applies smooth if there is one.
func (l *lanczos[T]) start(smooth func(y, x *ops.Vector[T])) error {
	l.seed++
	v, noise := l.vector(l.locked), random(l.weighted, 100+l.seed)
	defer noise.Free()
	if ops.Copy(v, noise); smooth != nil {
		l.orthogonalise(noise, l.locked)
		smooth(v, noise)
	}
	_, length := l.orthogonalise(v, l.locked)
	l.size, l.coupling = 0, nil
	return l.normalise(v, length, 0)
}

func (l *lanczos[T]) normalise(v *ops.Vector[T], length, negligible float64) error {
	switch l.exhausted = length <= negligible || l.locked+l.size == l.n; {
	case math.IsNaN(length) && l.mass != nil && firstNotFinite(v) < 0:
		return fmt.Errorf("%w mass matrix: it must be positive definite", ErrIndefinite)
	case !isFinite(length):
		return fmt.Errorf("%w from an operator, or the scale is beyond %T", ErrNotFinite, T(0))
	case l.exhausted:
		device.Of(v).Clear()
	default:
		ops.ScaleReal(v, 1/length, v)
	}
	return nil
}

// extend takes the next vector into the basis.
func (l *lanczos[T]) extend(apply func(y, x *ops.Vector[T])) error {
	observe.Poll()
	j := l.locked + l.size
	w := l.vector(j + 1)
	apply(w, l.vector(j))
	// In exact arithmetic w has parts only where there is a coupling.
	first := slices.IndexFunc(append(l.coupling, 1), func(c float64) bool { return c != 0 })
	diagonal, known := l.remove(w, l.locked+first, j+1)
	correction, length := l.orthogonalise(w, j+1)
	for i, c := range append(l.coupling, diagonal+correction) {
		l.projected.SetSym(i, l.size, c)
	}
	l.size++
	err := l.normalise(w, length, 10*scalar.Epsilon[T]()*known)
	if l.coupling = make([]float64, l.size); !l.exhausted {
		l.coupling[l.size-1] = length
	}
	return err
}

// ritzPairs returns the eigenpairs within the basis, by falling rank.
func (l *lanczos[T]) ritzPairs(rank func(float64) float64) ([]ritz, error) {
	var eigen mat.EigenSym
	var vectors mat.Dense
	if l.size == 0 {
		return nil, nil
	}
	if !eigen.Factorize(l.projected.SliceSym(0, l.size), true) {
		return nil, errors.New("the projected eigenproblem did not converge")
	}
	eigen.VectorsTo(&vectors)
	pairs := make([]ritz, l.size)
	for j, value := range eigen.Values(nil) {
		pairs[j] = ritz{value: value, weights: mat.Col(nil, j, &vectors)}
		for i, c := range l.coupling {
			pairs[j].residual += c * pairs[j].weights[i]
		}
	}
	slices.SortStableFunc(pairs, func(a, b ritz) int { return cmp.Compare(rank(b.value), rank(a.value)) })
	return pairs, nil
}

// form returns the vectors of some pairs. With improved, each is as if the map had been applied once more.
func (l *lanczos[T]) form(pairs []ritz, improved bool) device.Array[T] {
	var weights []T
	for _, p := range pairs {
		ofNext := 0.0
		if improved {
			ofNext = p.residual / p.value
		}
		for _, w := range append(p.weights, ofNext) {
			weights = append(weights, scalar.Narrow[T](complex(w, 0)))
		}
	}
	formed := device.Zeros[T](l.vectors.Device(), len(pairs)*l.n)
	basis.Add(formed, l.span(l.locked, l.locked+l.size+1), l.n, weights)
	return formed
}

// shrink makes the vectors of some pairs the basis.
func (l *lanczos[T]) shrink(pairs []ritz) {
	formed := l.form(pairs, false)
	defer formed.Free()
	l.span(l.locked, l.locked+len(pairs)).CopyFrom(formed)
	ops.Copy(l.vector(l.locked+len(pairs)), l.vector(l.locked+l.size))
	l.size, l.coupling = len(pairs), nil
	l.projected.Zero()
	for j, p := range pairs {
		l.projected.SetSym(j, j, p.value)
		l.coupling = append(l.coupling, p.residual)
	}
}

// survey returns the Ritz pairs after some steps from a random vector, the largest first.
func (l *lanczos[T]) survey(apply func(y, x *ops.Vector[T]), steps int) ([]ritz, error) {
	err := l.start(nil)
	for err == nil && l.size < min(steps, l.most) && !l.exhausted {
		err = l.extend(apply)
	}
	if err != nil {
		return nil, err
	}
	return l.ritzPairs(itself)
}

func itself(x float64) float64 { return x }
