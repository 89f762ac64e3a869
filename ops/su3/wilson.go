package su3

import (
	"fmt"
	"math"
	"sync"

	"github.com/gopherlab/gopherlab/internal/device"
	"github.com/gopherlab/gopherlab/internal/newvec"
	"github.com/gopherlab/gopherlab/ops"
	"github.com/gopherlab/gopherlab/ops/internal/need"
	"github.com/gopherlab/gopherlab/ops/solve"
	"github.com/gopherlab/gopherlab/ops/su3/internal/dirac"
)

// Wilson is the Dirac operator of Wilson quarks with a clover term, antiperiodic in time:
//
//	M = A − κ·D
//	D = Σ (1 − γ_μ)·U_μ(x)·δ(x+μ) + (1 + γ_μ)·U_μ(x−μ)†·δ(x−μ)
//	A = 1 − κ·csw·Σ γ_μ·γ_ν·(Q_μν − Q_μν†)/8, over μ < ν
//
// Q_μν is the sum of the four plaquettes at x that turn from μ to ν. It is an
// operator for package solve, on vectors that [AsSpinors] shows site by site.
type Wilson[T ops.Complex] struct {
	// Mixed has solves iterate in single precision, and correct their result in double.
	// NewWilson sets it on a GPU, where that is faster. With complex64 it has no effect.
	Mixed bool

	matrix     *dirac.Matrix[T]
	dims       [4]int
	kappa, csw float64
}

// NewWilson returns the operator for the links that u has now, on the device of u.
func NewWilson[T ops.Complex](u *Field[T], kappa, csw float64) *Wilson[T] {
	const op = "su3.NewWilson"
	switch {
	case u == nil:
		panic(op + ": the field is nil")
	case len(u.Dims()) != 4:
		panic(fmt.Sprintf("%s: quarks need four dimensions, but the extents are %v", op, u.Dims()))
	case math.IsNaN(kappa*csw) || math.IsInf(kappa*csw, 0):
		panic(fmt.Sprintf("%s: kappa is %g and csw %g, but both must be finite", op, kappa, csw))
	}
	u.use(op)
	links, dims := u.Links(nil), [4]int(u.Dims())
	defer links.Free()
	return &Wilson[T]{u.Device().IsGPU(), dirac.New(links.Vector(), dims, kappa, csw), dims, kappa, csw}
}

// Dims returns the length of a field twice: 12 for each site.
func (w *Wilson[T]) Dims() (r, c int) { return w.matrix.Len(), w.matrix.Len() }

// Zeros returns a field of zeros for w.
func (w *Wilson[T]) Zeros() *ops.Vector[T] {
	return newvec.Zeros[T](w.matrix.Device(), w.matrix.Len())
}

// Apply sets y to M·x.
func (w *Wilson[T]) Apply(y, x *ops.Vector[T]) {
	w.check("su3.Wilson.Apply", "y", y, x, w.matrix.Len())
	w.matrix.Apply(y, x)
}

// Hop sets y to D·x, the hopping term, and returns y. For nil it makes one.
func (w *Wilson[T]) Hop(y, x *ops.Vector[T]) *ops.Vector[T] {
	if y == nil {
		y = w.Zeros()
	}
	w.check("su3.Wilson.Hop", "y", y, x, w.matrix.Len())
	w.matrix.Hop(y, x)
	return y
}

// Adjoint returns the operator M†, which is γ₅·M·γ₅.
func (w *Wilson[T]) Adjoint() solve.Operator[T] {
	return solve.Func(w.matrix.Len(), func(y, x *ops.Vector[T]) {
		w.check("su3.Wilson.Adjoint", "y", y, x, w.matrix.Len())
		w.matrix.ApplyAdjoint(y, x)
	})
}

// EvenOdd returns what is left of M without the odd sites: 1 − κ²·A⁻¹·D·A⁻¹·D on the sites whose
// coordinates have an even sum, of which site i has the number i/2. It is an error if there is none.
func (w *Wilson[T]) EvenOdd() (solve.Operator[T], error) {
	const op = "su3.Wilson.EvenOdd"
	if !w.matrix.Splits() {
		return nil, fmt.Errorf("%s: of %v, an extent is odd or the clover term is not positive definite", op, w)
	}
	var lock sync.Mutex
	odd := newvec.Make[T](w.matrix.Device(), w.matrix.Len()/2)
	return solve.Func(odd.Len(), func(y, x *ops.Vector[T]) {
		w.check(op, "y", y, x, odd.Len())
		lock.Lock()
		defer lock.Unlock()
		w.matrix.HopTwice(y, x, -1, x, odd)
	}), nil
}

// Solve solves M·x = b from the guess in x, by BiCGStab with even–odd preconditioning. The error is nil
// exactly when ‖b − M·x‖/‖b‖ meets the tolerance, by default 1e-10, or 1e-5 in complex64.
// Of the options it takes Tol, RelTol and MaxIter.
func (w *Wilson[T]) Solve(b, x *ops.Vector[T], opt solve.Options) (*solve.Result, error) {
	const op = "su3.Wilson.Solve"
	w.check(op, "b", b, x, w.matrix.Len())
	res, err := w.matrix.Solve(b, x, opt, dirac.Method{Mixed: w.Mixed})
	if err != nil {
		return res, fmt.Errorf("%s: %w", op, err)
	}
	return res, nil
}

// Free releases the memory at once. It is optional, and may be called again.
func (w *Wilson[T]) Free() { w.matrix.Free() }

// String gives the parameters, extents, type and device.
func (w *Wilson[T]) String() string {
	where := describe[T](w.dims, w.matrix.Device())
	return fmt.Sprintf("Wilson operator with κ = %g and csw = %g, %s", w.kappa, w.csw, where)
}

func describe[T ops.Complex](n [4]int, dev ops.Device) string {
	return fmt.Sprintf("%d×%d×%d×%d, %T on %v", n[0], n[1], n[2], n[3], T(0), dev)
}

func (w *Wilson[T]) use(op string) {
	if w.matrix.Freed() {
		panic(op + ": the operator has been freed")
	}
}

// check panics unless x and the vector of that name have n entries, and lie apart on the device of w.
func (w *Wilson[T]) check(op, name string, v, x *ops.Vector[T], n int) {
	w.use(op)
	if v == nil || x == nil {
		panic(fmt.Sprintf("%s: %s or x is nil; make a field with the operator's Zeros", op, name))
	}
	need.Sized(op, name, v, w.matrix.Device(), n)
	need.Sized(op, "x", x, w.matrix.Device(), n)
	if device.Overlap(v, x) {
		panic(fmt.Sprintf("%s: %s and x share memory", op, name))
	}
}
