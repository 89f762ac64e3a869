package dirac

import (
	"github.com/gopherlab/gopherlab/internal/inkernel"
	"github.com/gopherlab/gopherlab/internal/kernels/mat3"
	"github.com/gopherlab/gopherlab/ops"
)

// A Spinor is indexed by spin and then colour.
type Spinor[T ops.Complex] = [4][3]T

// Components is the numbers in a spinor.
const Components = 12

// View returns a field as the grid that [Load] and [Store] take.
func View[T ops.Complex](v *ops.Vector[T]) *ops.Grid2[T] {
	return v.Grid2(v.Len()/Components, Components)
}

// Load returns spinor i of a field.
func Load[T ops.Complex](field *ops.Grid2[T], i int) (psi Spinor[T]) {
	for s := range 4 {
		for c := range 3 {
			psi[s][c] = field.At(i, inkernel.InRange(3*s+c))
		}
	}
	return psi
}

// Store sets spinor i of a field.
func Store[T ops.Complex](field *ops.Grid2[T], i int, psi Spinor[T]) {
	for s := range 4 {
		for c := range 3 {
			field.Set(i, inkernel.InRange(3*s+c), psi[s][c])
		}
	}
}

// gammaEntry says where row 0 or 1 of γ_μ is not zero, and which power of i it has there. The other
// rows follow, as the matrix is Hermitian. This is the chiral basis of DeGrand and Rossi.
func gammaEntry(mu, row int) (column, power int) {
	columns := [4][2]int{{3, 2}, {3, 2}, {2, 3}, {2, 3}}
	powers := [4][2]int{{1, 1}, {2, 0}, {1, 3}, {0, 0}}
	return columns[mu][row], powers[mu][row]
}

// A Spin is a matrix that acts on spins, indexed by row and then column.
type Spin [4][4]complex128

// Mul returns a·b.
func (a Spin) Mul(b Spin) (c Spin) {
	for i := range 4 {
		for j := range 4 {
			for k := range 4 {
				c[i][j] += a[i][k] * b[k][j]
			}
		}
	}
	return c
}

// Add returns a + b.
func (a Spin) Add(b Spin) Spin {
	for k := range 16 {
		a[k/4][k%4] += b[k/4][k%4]
	}
	return a
}

// Scale returns s·a.
func (a Spin) Scale(s complex128) Spin {
	for k := range 16 {
		a[k/4][k%4] *= s
	}
	return a
}

// Gamma returns γ_μ, for mu from 0 to 3.
func Gamma(mu int) (g Spin) {
	for row := range 2 {
		column, power := gammaEntry(mu, row)
		g[row][column], g[column][row] = turn(complex(1, 0), power), turn(complex(1, 0), -power)
	}
	return g
}

// turn returns z times a power of i.
func turn[T ops.Complex](z T, power int) T {
	if power&1 != 0 {
		z = T(complex(-imag(complex128(z)), real(complex128(z))))
	}
	if power&2 != 0 {
		return -z
	}
	return z
}

// addStretched returns sum + s·z, in the precision of T.
func addStretched[T ops.Complex](sum T, s float64, z T) T {
	if mat3.IsWide[T]() {
		a, b := complex128(sum), complex128(z)
		return T(complex(real(a)+s*real(b), imag(a)+s*imag(b)))
	}
	a, b := complex64(sum), complex64(z)
	return T(complex(real(a)+float32(s)*real(b), imag(a)+float32(s)*imag(b)))
}

// rows are the first two rows of a link. To compute the third costs less than to read it.
type rows[T ops.Complex] [2][3]T

// matrix returns the link, or for the sign −1 its adjoint.
func (r rows[T]) matrix(sign int) mat3.Mat[T] {
	u := mat3.Complete(mat3.Mat[T]{r[0], r[1]})
	if sign < 0 {
		return u.Adj()
	}
	return u
}

func convertRows[D, T ops.Complex](r rows[T]) (d rows[D]) {
	for k := range 6 {
		d[k/3][k%3] = D(r[k/3][k%3])
	}
	return d
}

// convert returns s·ψ in the precision D.
func convert[D, T ops.Complex](s float64, psi Spinor[T]) (d Spinor[D]) {
	for k := range Components {
		z := complex128(psi[k/3][k%3])
		d[k/3][k%3] = D(complex(s*real(z), s*imag(z)))
	}
	return d
}
