package solve

import (
	"math"
	"math/cmplx"
)

// leastSquares is the small problem of GMRES, kept triangular by rotations.
type leastSquares struct {
	columns   [][]complex128
	rotations []rotation
	rhs       []complex128
}

// A rotation has a real cosine.
type rotation struct{ cos, sin complex128 }

func (r rotation) apply(pair []complex128) {
	pair[0], pair[1] = r.cos*pair[0]+r.sin*pair[1], r.cos*pair[1]-cmplx.Conj(r.sin)*pair[0]
}

// add takes the next column of the Hessenberg matrix and returns its rotation,
// unless the column depends on the others to within a relative epsilon.
func (l *leastSquares) add(column []complex128, epsilon float64) (rotation, bool) {
	j, largest := len(l.columns), 0.0
	for i, rot := range l.rotations {
		rot.apply(column[i:])
		largest = max(largest, cmplx.Abs(column[i]))
	}
	top, bottom := cmplx.Abs(column[j]), real(column[j+1])
	length, phase := math.Hypot(top, bottom), complex128(1)
	if length <= epsilon*largest {
		return rotation{}, false
	}
	if top > 0 {
		phase = column[j] / complex(top, 0)
	}
	rot := rotation{complex(top/length, 0), phase * complex(bottom/length, 0)}
	l.columns, l.rotations, l.rhs = append(l.columns, column), append(l.rotations, rot), append(l.rhs, 0)
	rot.apply(column[j:])
	rot.apply(l.rhs[j:])
	return rot, true
}

// solve returns the coefficients of the basis vectors, and uses l up.
func (l *leastSquares) solve() []complex128 {
	y := l.rhs[:len(l.columns)]
	for j := len(y) - 1; j >= 0; j-- {
		y[j] /= l.columns[j][j]
		for i := range j {
			y[i] -= l.columns[j][i] * y[j]
		}
	}
	return y
}
