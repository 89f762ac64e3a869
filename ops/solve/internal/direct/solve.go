package direct

import (
	"math"

	"github.com/gopherlab/gopherlab/internal/kernels/simd"
)

// long is the length from which a call of vector code pays.
const long = 64

// Solve sets x to A⁻¹·b; the two may be the same. Unknowns that had no pivot
// are 0, which solves a singular system if b is in its range. One goroutine at a time may call it.
func (f *Factors[W]) Solve(x, b []W) {
	if f.room[0] == nil {
		f.room = [3][]W{make([]W, len(b)), make([]W, len(b))}
	}
	y, z := f.room[0], f.room[1]
	enter(y, b, f.plan, f.scaling)
	f.substitute(z, y)
	leave(x, z, f.plan, f.scaling)
}

// enter scales and permutes a right side.
func enter[W Wide](y, b []W, p *Plan, s scaling) {
	for i, turn := range p.rowTurn {
		y[turn] = times(b[i], s.row[i])
	}
}

// leave takes the solution z of the scaled and permuted system back.
func leave[W Wide](x, z []W, p *Plan, s scaling) {
	for j, turn := range p.colTurn {
		x[j] = times(z[turn], s.col[j])
	}
}

// substitute solves the scaled and permuted system for z, and uses y up.
func (f *Factors[W]) substitute(z, y []W) {
	local := f.room[2]
	for k := range f.blocks {
		b, border := &f.blocks[k], f.plan.nodes[k].border
		local = gather(gather(local[:0], y, b.rows), y, border)
		b.forward(local, f.hermitian)
		scatter(y, b.rows, local)
		scatter(y, border, local[len(b.rows):])
	}
	for k := len(f.blocks) - 1; k >= 0; k-- {
		b, border := &f.blocks[k], f.plan.nodes[k].border
		local = gather(gather(gather(local[:0], y, b.rows[:b.pivots]), z, b.cols[b.pivots:]), z, border)
		b.backward(local)
		scatter(z, b.cols[:b.pivots], local)
	}
	f.room[2] = local
}

func gather[W Wide](dst, src []W, at []int32) []W {
	for _, i := range at {
		dst = append(dst, src[i])
	}
	return dst
}

func scatter[W Wide](dst []W, at []int32, src []W) {
	for k, v := range src[:len(at)] {
		dst[at[k]] = v
	}
}

func (b *block[W]) forward(v []W, hermitian bool) {
	rest := b.lower
	if hermitian {
		rest = b.upper
	}
	for k := range b.pivots {
		factor, below := v[k], v[k+1:]
		if hermitian {
			factor, rest = factor*rest[0], rest[1:]
		}
		column := rest[:len(below)]
		switch rest = rest[len(below):]; {
		case hermitian && isComplex[W]():
			for i, l := range column {
				below[i] -= factor * conj(l)
			}
		case len(below) >= long:
			simd.Axpy(below, -factor, column, below)
		default:
			for i, l := range column {
				below[i] -= factor * l
			}
		}
	}
}

func (b *block[W]) backward(v []W) {
	rest := b.upper
	for k := b.pivots - 1; k >= 0; k-- {
		after := v[k+1:]
		at := len(rest) - len(after)
		row := rest[at:][:len(after)]
		// From the far end, so that little has to wait for the unknown that was just found.
		var s0, s1, s2, s3 W
		i := len(row)
		for ; i >= 4; i -= 4 {
			p, q := (*[4]W)(row[i-4:]), (*[4]W)(after[i-4:])
			s0, s1, s2, s3 = s0+p[0]*q[0], s1+p[1]*q[1], s2+p[2]*q[2], s3+p[3]*q[3]
		}
		sum := v[k] - (s0 + s1) - (s2 + s3)
		for i--; i >= 0; i-- {
			sum -= row[i] * after[i]
		}
		v[k], rest = sum*rest[at-1], rest[:at-1]
	}
}

// IsSingular reports whether changing the scaled entries by epsilon could make the matrix singular.
func (f *Factors[W]) IsSingular(epsilon float64) bool {
	if f.smallest == 0 || f.smallest > 1e4*epsilon {
		return f.smallest == 0
	}
	// A small pivot only suggests it; inverse iteration tells.
	y, z := make([]W, len(f.plan.rowTurn)), make([]W, len(f.plan.rowTurn))
	for i := range z {
		z[i] = times(W(1), math.Sin(1+float64(i*i)))
	}
	// The first vector has only about this share of any one direction.
	for _, share := range []float64{1 / math.Sqrt(float64(len(z))), 1} {
		simd.Scale(y, times(W(1), 1/math.Sqrt(simd.SumSquares(z))), z)
		if f.substitute(z, y); !(math.Sqrt(simd.SumSquares(z))*epsilon < share) {
			return true
		}
	}
	return false
}

// Sign returns that of a definite matrix's Cholesky factors, and 0 for LU.
func (f *Factors[W]) Sign() float64 {
	if f.hermitian {
		return f.scaling.sign
	}
	return 0
}
