package solve

import "github.com/gopherlab/gopherlab/internal/kernels/fuse"

// A Vec stands for a vector of a method for [Iterate].
type Vec struct {
	vec      fuse.Vec
	writable bool
}

// A Term is a [Vec] with its coefficient.
type Term struct{ term fuse.Term }

// By returns the term c·v.
func (v Vec) By(c Number) Term { return Term{v.made().By(c.made())} }

// Plain returns the term v.
func (v Vec) Plain() Term { return Term{v.made().Plain()} }

func (v Vec) made() fuse.Vec {
	if v == (Vec{}) {
		panic("solve: a Vec that has not been made; use Temp")
	}
	return v.vec
}

// A Number is a formula in a method's variables, such as rho.Div(sigma).
// It is worked out where a step uses it, in double precision.
type Number struct{ formula *fuse.Scalar }

func (a Number) made() *fuse.Scalar {
	if a.formula == nil {
		panic("solve: a Number that has not been made; use Var or Const")
	}
	return a.formula
}

// Add returns a + b.
func (a Number) Add(b Number) Number { return Number{a.made().Add(b.made())} }

// Sub returns a − b.
func (a Number) Sub(b Number) Number { return a.Add(b.Neg()) }

// Mul returns a·b.
func (a Number) Mul(b Number) Number { return Number{a.made().Mul(b.made())} }

// Div returns a/b.
func (a Number) Div(b Number) Number { return Number{a.made().Div(b.made())} }

// Neg returns −a.
func (a Number) Neg() Number { return Number{a.made().Neg()} }

// Real returns the real part.
func (a Number) Real() Number { return Number{a.made().Real()} }

// Sqrt returns the root of the real part.
func (a Number) Sqrt() Number { return Number{a.made().Sqrt()} }
