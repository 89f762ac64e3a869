package tensor

import (
	"math"

	"github.com/gopherlab/gopherlab/kernels"
)

// atPoints does the operation on the tile, one element after another.
func (b *batch[T]) atPoints(geometry []T) {
	_, _, size := b.Sizes()
	in, _ := b.components()
	points := b.points()
	tile := b.tile[:in*points]
	for lane := range b.count {
		g := geometry[lane*size:][:size]
		if b.Op == Straight {
			corners := g
			g = kernels.Cast[T](b.a)[:b.Dim*b.Dim*points]
			jacobians(g, corners, b.Basis.Points)
		}
		switch {
		case b.Op == Scale:
			for q, w := range g {
				tile[q][lane] *= w
			}
		case b.Op == Symmetric:
			symmetric(tile, lane, g, points)
		case in == 1:
			overDeterminant(tile, lane, g)
		case b.Dim == 2:
			piola2(tile, lane, g, b.Op)
		default:
			piola3(tile, lane, g, b.Op)
		}
	}
}

// two and three cut s into as many equal parts.
func two[E any](s []E) (a, b []E) {
	n := len(s) / 2
	return s[:n], s[n:][:n]
}

func three[E any](s []E) (a, b, c []E) {
	n := len(s) / 3
	return s[:n], s[n:][:n], s[2*n:][:n]
}

func det3[T kernels.Real](a, b, c, d, e, f, g, h, i T) T {
	return a*(e*i-f*h) - b*(d*i-f*g) + c*(d*h-e*g)
}

func overDeterminant[T kernels.Real](u [][lanes]T, lane int, j []T) {
	n := len(u)
	for q := range u {
		if len(j) == 4*n {
			u[q][lane] /= j[q]*j[q+3*n] - j[q+n]*j[q+2*n]
		} else {
			u[q][lane] /= det3(j[q], j[q+n], j[q+2*n], j[q+3*n], j[q+4*n], j[q+5*n], j[q+6*n], j[q+7*n], j[q+8*n])
		}
	}
}

func piola2[T kernels.Real](tile [][lanes]T, lane int, j []T, op Op) {
	lane &= lanes - 1
	u, v := two(tile)
	n := len(u)
	j00, j10, j01, j11 := j[:n], j[n:][:n], j[2*n:][:n], j[3*n:][:n]
	if op == PiolaT {
		j10, j01 = j01, j10
	}
	for q := range u {
		a, b, c, d := j00[q], j01[q], j10[q], j11[q]
		scale := 1 / (a*d - b*c)
		x, y := u[q][lane]*scale, v[q][lane]*scale
		x, y = a*x+b*y, c*x+d*y
		if op == Magnitude {
			x = T(math.Sqrt(float64(x*x + y*y)))
		}
		u[q][lane], v[q][lane] = x, y
	}
}

func piola3[T kernels.Real](tile [][lanes]T, lane int, j []T, op Op) {
	lane &= lanes - 1
	u, v, w := three(tile)
	n := len(u)
	row, col := n, 3*n
	if op == PiolaT {
		row, col = col, row
	}
	for q := range u {
		a, b, c := j[q], j[q+col], j[q+2*col]
		d, e, f := j[q+row], j[q+row+col], j[q+row+2*col]
		g, h, i := j[q+2*row], j[q+2*row+col], j[q+2*row+2*col]
		scale := 1 / det3(a, b, c, d, e, f, g, h, i)
		x, y, z := u[q][lane]*scale, v[q][lane]*scale, w[q][lane]*scale
		x, y, z = a*x+b*y+c*z, d*x+e*y+f*z, g*x+h*y+i*z
		if op == Magnitude {
			x = T(math.Sqrt(float64(x*x + y*y + z*z)))
		}
		u[q][lane], v[q][lane], w[q][lane] = x, y, z
	}
}

func symmetric[T kernels.Real](tile [][lanes]T, lane int, m []T, n int) {
	lane &= lanes - 1
	if len(tile) == 2*n {
		u, v := two(tile)
		m00, m10, m11 := three(m)
		for q := range u {
			x, y := u[q][lane], v[q][lane]
			u[q][lane], v[q][lane] = m00[q]*x+m10[q]*y, m10[q]*x+m11[q]*y
		}
		return
	}
	u, v, w := three(tile)
	for q := range u {
		x, y, z := u[q][lane], v[q][lane], w[q][lane]
		xx, xy, xz, yy, yz, zz := m[q], m[q+n], m[q+2*n], m[q+3*n], m[q+4*n], m[q+5*n]
		u[q][lane], v[q][lane], w[q][lane] = xx*x+xy*y+xz*z, xy*x+yy*y+yz*z, xz*x+yz*y+zz*z
	}
}

// jacobians fills j for one multilinear element.
func jacobians[T kernels.Real](j, corners []T, points []float64) {
	dim, layers := 2, points[:1]
	if len(corners) == 24 {
		dim, layers = 3, points
	}
	n := len(j) / (dim * dim)
	for r := range dim {
		var a [8]T // the coefficients of 1, x, y, xy, z, xz, yz and xyz
		copy(a[:], corners[r<<dim:][:1<<dim])
		for bit := 1; bit < 1<<dim; bit *= 2 {
			for k := bit; k < 1<<dim; k = (k + 1) | bit {
				a[k] -= a[k^bit]
			}
		}
		q := r * n
		for _, z := range layers {
			xy, dx, dy := a[3]+a[7]*T(z), a[1]+a[5]*T(z), a[2]+a[6]*T(z)
			for _, y := range points {
				alongX, dz, xz := dx+xy*T(y), a[4]+a[6]*T(y), a[5]+a[7]*T(y)
				for _, x := range points {
					j[q], j[q+dim*n] = alongX, dy+xy*T(x)
					if dim == 3 {
						j[q+6*n] = dz + xz*T(x)
					}
					q++
				}
			}
		}
	}
}
