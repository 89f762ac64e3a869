package dirac

import (
	"github.com/gopherlab/gopherlab/internal/inkernel"
	"github.com/gopherlab/gopherlab/internal/kernels/mat3"
	"github.com/gopherlab/gopherlab/internal/newvec"
	"github.com/gopherlab/gopherlab/ops"
)

// The clover term of a site is a Hermitian 6×6 matrix on the upper two spins, and another on the lower two.
// A triangle is the lower half of one or, when that is factored as L·D·L†, L with 1/D on its diagonal.
type triangle[T ops.Complex] [21]T

// entry returns the place of row i and column j ≤ i in a triangle.
func entry(i, j int) int { return i*(i+1)/2 + j }

// times multiplies two spins by a.
func (a triangle[T]) times(v [][3]T) {
	var w [2][3]T
	for i := range 6 {
		w[i/3][i%3] = a[entry(i, i)] * v[i/3][i%3]
		for j := range i {
			w[i/3][i%3] = mat3.MulAdd(w[i/3][i%3], a[entry(i, j)], v[j/3][j%3])
			w[j/3][j%3] = mat3.MulAdd(w[j/3][j%3], mat3.Conj(a[entry(i, j)]), v[i/3][i%3])
		}
	}
	v[0], v[1] = w[0], w[1]
}

// solve divides two spins by the matrix whose factors a holds.
func (a triangle[T]) solve(v [][3]T) {
	for i := range 6 {
		for j := range i {
			v[i/3][i%3] = mat3.MulAdd(v[i/3][i%3], -a[entry(i, j)], v[j/3][j%3])
		}
	}
	for i := 5; i >= 0; i-- {
		v[i/3][i%3] *= a[entry(i, i)]
		for j := i + 1; j < 6; j++ {
			v[i/3][i%3] = mat3.MulAdd(v[i/3][i%3], -mat3.Conj(a[entry(j, i)]), v[j/3][j%3])
		}
	}
}

// leastPivot is the smallest pivot with which a clover term is factored. Those of a sound action are near 1.
const leastPivot = 0.01

// factor turns a into L and 1/D, and reports whether all pivots were safe.
func (a *triangle[T]) factor() (safe bool) {
	safe = true
	for k := range 6 {
		pivot := real(complex128(a[entry(k, k)]))
		safe = safe && pivot > leastPivot
		a[entry(k, k)] = T(complex(1/pivot, 0))
		for i := 5; i > k; i-- {
			l := a[entry(i, k)] * a[entry(k, k)]
			for j := k + 1; j <= i; j++ {
				a[entry(i, j)] -= l * mat3.Conj(a[entry(j, k)])
			}
			a[entry(i, k)] = l
		}
	}
	return safe
}

// factored returns the factors of all clover terms, or nil if one is not positive definite.
func factored[T ops.Complex](terms *ops.Grid2[triangle[T]]) *ops.Grid2[triangle[T]] {
	factors := ops.Like(terms)
	from, to := terms.Vector(), factors.Vector()
	failures := ops.SumOver(from.Len(), translated1(func(i int) int {
		inkernel.Brief()
		a := from.At(i)
		safe := a.factor()
		to.Set(i, a)
		if safe {
			return 0
		}
		return 1
	}, &from, (*T)(nil), &to))
	if failures > 0 {
		factors.Free()
		return nil
	}
	return factors
}

// cloverTerms returns 1 − κ·csw·Σ γ_μ·γ_ν·(Q_μν − Q_μν†)/8 over μ < ν, for each site.
func (m *Matrix[T]) cloverTerms(csw float64) *ops.Grid2[triangle[T]] {
	terms := newvec.Zeros[triangle[T]](m.Device(), 2*m.sites()).Grid2(m.sites(), 2)
	unit := T(1) // is added with the first plane
	for nu := range 4 {
		for mu := range nu {
			m.addPlane(terms, mu, nu, Gamma(mu).Mul(Gamma(nu)).Scale(complex(-m.kappa*csw/8, 0)), unit)
			unit = 0
		}
	}
	return terms
}

// addPlane adds unit + spin·(Q_μν − Q_μν†) to the clover terms.
func (m *Matrix[T]) addPlane(terms *ops.Grid2[triangle[T]], mu, nu int, spin Spin, unit T) {
	ni, nj, nk := m.shape(whole())
	ops.For3(ni, nj, nk, translated2(func(i, j, k int) {
		inkernel.Brief()
		s := m.site(whole(), i, j, k)
		q := m.leaves(s, mu, nu)
		f := q.Sub(q.Adj())
		for h := range 2 {
			a := terms.At(m.place(s), h)
			for r := range 6 {
				for c := range r + 1 {
					a[entry(r, c)] += T(spin[2*h+r/3][2*h+c/3] * f[r%3][c%3])
				}
				a[entry(r, r)] += unit
			}
			terms.Set(m.place(s), h, a)
		}
	}, &m, (*T)(nil), &mu, &nu, &terms, &spin, &unit))
}

// leaves returns Q_μν, the sum of the four plaquettes at s that turn from mu to nu.
func (m *Matrix[T]) leaves(s site, mu, nu int) (q mat3.Mat[complex128]) {
	path := mat3.Identity[complex128]()
	for n := range 16 {
		side := (n/4 + n) % 4 // of a square whose first side goes along mu
		along, sign := mu+side%2*(nu-mu), 1-side/2*2
		next, _ := m.step(s, along, sign)
		if sign < 0 {
			s = next
		}
		path = path.Mul(convertRows[complex128](m.links.At(m.place(s), along)).matrix(sign))
		if s = next; n%4 == 3 {
			q, path = q.Add(path), mat3.Identity[complex128]()
		}
	}
	return q
}
