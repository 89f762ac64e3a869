package solve

import (
	"cmp"
	"fmt"
	"math"
	"math/cmplx"

	"github.com/gopherlab/gopherlab/internal/scalar"
	"github.com/gopherlab/gopherlab/ops"
	"github.com/gopherlab/gopherlab/ops/internal/need"
)

// A Space is all combinations of some vectors: [Constants], or the result of [Span].
type Space struct{ vectors any }

// Constants is the vectors whose entries are all equal: the null space of a
// pressure equation between walls.
var Constants = &Space{}

// Span returns the space of some vectors, which need not be orthogonal. It goes on using them.
func Span[T ops.Scalar](vectors ...*ops.Vector[T]) *Space { return &Space{vectors} }

// An orthonormal is the basis of a space.
type orthonormal[T ops.Scalar] []*ops.Vector[T]

// basisOf returns a new basis of vectors like v. It is nil for no space.
func basisOf[T ops.Scalar](s *Space, v *ops.Vector[T]) (basis orthonormal[T], err error) {
	if s == nil {
		return nil, nil
	}
	if s.vectors == nil {
		return orthonormal[T]{ops.Fill(like(v), scalar.Narrow[T](complex(1/math.Sqrt(float64(v.Len())), 0)))}, nil
	}
	vectors, ok := s.vectors.([]*ops.Vector[T])
	if !ok {
		panic(fmt.Sprintf("solve.Span: %T in a system of %T", s.vectors, T(0)))
	}
	for k, given := range vectors {
		need.Sized("solve.Span", fmt.Sprint("vector ", k), given, v.Device(), v.Len())
		w := given.Clone()
		basis.remove(w)
		basis.remove(w)
		length := ops.Norm2(w)
		if !(length > 100*scalar.Epsilon[T]()*ops.Norm2(given)) {
			return nil, fmt.Errorf("vector %d of the Span is zero, not finite, or a combination of those before it", k)
		}
		basis = append(basis, ops.ScaleReal(w, 1/length, w))
	}
	return basis, nil
}

// remove takes the part in the space out of v.
func (o orthonormal[T]) remove(v *ops.Vector[T]) {
	for _, q := range o {
		ops.Axpy(v, -ops.Dot(q, v), q, v)
	}
}

func (o orthonormal[T]) Free() {
	for _, q := range o {
		q.Free()
	}
}

// checkNull returns an error unless a takes the space to zero, as far as a file's six digits tell.
func (o orthonormal[T]) checkNull(a Operator[T]) error {
	for k, q := range o {
		product := like(q)
		defer product.Free()
		if a.Apply(product, q); ops.Norm2(product) > 1e-5*rounding(a, q, ops.Norm2)/scalar.Epsilon[T]() {
			return fmt.Errorf("the matrix does not take vector %d of the NullSpace to zero: ‖A·v‖/‖v‖ is %.3g", k,
				ops.Norm2(product))
		}
	}
	return nil
}

// imbalance returns the residual that the mean of b amounts to.
func (d *driver[T]) imbalance() float64 {
	sum := cmplx.Abs(scalar.Widen(ops.Sum(cmp.Or(d.ownB, d.vector(d.b)))))
	if d.opt.Norm != Foam {
		sum /= math.Sqrt(float64(d.b.Len()))
	}
	return sum / d.res.NormFactor
}

// isOutOfBalance reports whether A·x adds up to zero for every x, but b by enough to matter does not.
func (d *driver[T]) isOutOfBalance() bool {
	a := entriesOf(d.a)
	return a != nil && a.Sizes().Balanced && a.Survey().Asymmetric == nil &&
		d.imbalance() > max(d.res.Tol/100, 2*scalar.Epsilon[T]())
}

// convergeInRange solves for b less its mean, on which any method would diverge.
// That is the best x there is, but the solve has converged only if it is good enough for b itself.
func (d *driver[T]) convergeInRange() error {
	res, imbalance, tol := d.res, d.imbalance(), d.res.Tol
	guess := d.checkpoint()
	defer guess.x.Free()
	null, err := basisOf(Constants, guess.x)
	if err != nil {
		return err
	}
	defer null.Free()
	if imbalance < tol {
		d.slack = imbalance
	}
	d.null = null
	if d.measure(); !d.converged() {
		err = d.converge()
	}
	d.null, d.slack = nil, 0
	d.measure()
	if res.Imbalance = imbalance; imbalance < tol && err == nil {
		return nil
	}
	if guess.restore(d); imbalance < tol {
		return err
	}
	res.Tol = tol
	return &failure{res, ErrSingular, d.outOfBalance()}
}

const fixBalance = "correct b, fix the value at one point, or set NullSpace: solve.Constants to leave the imbalance out"

func (d *driver[T]) outOfBalance() string {
	return fmt.Sprintf("A·x adds up to zero for every x, as with Neumann walls all round, but b is out of balance by %.3g; %s",
		d.res.Imbalance, fixBalance)
}

// centre takes out of x its part in the null space that the options name.
func (d *driver[T]) centre() {
	if d.opt.NullSpace != nil {
		d.null.remove(d.vector(d.x))
	}
}
