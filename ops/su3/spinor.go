package su3

import (
	"fmt"

	"github.com/gopherlab/gopherlab/ops"
	"github.com/gopherlab/gopherlab/ops/internal/need"
	"github.com/gopherlab/gopherlab/ops/su3/internal/dirac"
)

// A Spin is a [4][4]complex128 that acts on spins. Its methods Mul, Add and Scale return new values.
type Spin = dirac.Spin

// Gamma returns the Hermitian matrix γ_μ for the directions 0 to 3, and their product γ₅ for 5.
// The basis is the chiral one of DeGrand and Rossi, in which γ₅ is diag(1, 1, −1, −1).
func Gamma(mu int) Spin {
	switch mu {
	case 0, 1, 2, 3:
		return dirac.Gamma(mu)
	case 5:
		return Spin{{0: 1}, {1: 1}, {2: -1}, {3: -1}}
	}
	panic(fmt.Sprintf("su3.Gamma: %d is neither a direction from 0 to 3, with 3 for time, nor 5", mu))
}

// UnitSpin returns the unit matrix of spin.
func UnitSpin() Spin { return Spin{{0: 1}, {1: 1}, {2: 1}, {3: 1}} }

// A Spinor is a quark field at one site, indexed by spin and then colour. Its methods work in kernels.
type Spinor[T ops.Complex] [4][3]T

// Dot returns a†·b.
func (a Spinor[T]) Dot(b Spinor[T]) (sum T) {
	for k := range dirac.Components {
		z := complex128(a[k/3][k%3])
		sum += T(complex(real(z), -imag(z))) * b[k/3][k%3]
	}
	return sum
}

// Spin returns g·a.
func (a Spinor[T]) Spin(g Spin) (b Spinor[T]) {
	for s := range 4 {
		for k := range dirac.Components {
			b[s][k%3] += T(g[s][k/3]) * a[k/3][k%3]
		}
	}
	return b
}

// Colour returns u·a.
func (a Spinor[T]) Colour(u Mat[T]) Spinor[T] {
	for s := range 4 {
		a[s] = u.MulVec(a[s])
	}
	return a
}

// Spinors shows a vector as a field with a [Spinor] at each site, x fastest. Of n sites, site i has
// spin s and colour c at entry (3s + c)·n + i. Its methods work in kernels.
type Spinors[T ops.Complex] struct{ grid *ops.Grid2[T] }

// AsSpinors returns the field that shares the memory of v.
func AsSpinors[T ops.Complex](v *ops.Vector[T]) Spinors[T] {
	const op = "su3.AsSpinors"
	if n := need.Vector(op, "v", v).Len(); n%dirac.Components != 0 {
		panic(fmt.Sprintf("%s: v has length %d, which is no multiple of %d", op, n, dirac.Components))
	}
	return Spinors[T]{dirac.View(v)}
}

// At returns the spinor at a site.
func (f Spinors[T]) At(site int) Spinor[T] { return dirac.Load(f.grid, site) }

// Set changes the spinor at a site.
func (f Spinors[T]) Set(site int, psi Spinor[T]) { dirac.Store(f.grid, site, psi) }
