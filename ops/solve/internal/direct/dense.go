package direct

import (
	"math"
	"unsafe"

	"github.com/gopherlab/gopherlab/internal/hostmem"
	"github.com/gopherlab/gopherlab/internal/kernels/tensor"
)

// Wide is the types in which factors are worked out.
type Wide interface{ float64 | complex128 }

// These look at a number's memory, since a type switch would cost more than the arithmetic around it.

func isComplex[W Wide]() bool { return unsafe.Sizeof(W(0)) == 16 }

func realPart[W Wide](x W) float64 { return *(*float64)(unsafe.Pointer(&x)) }

func imagPart[W Wide](x *W) *float64 { return (*float64)(unsafe.Add(unsafe.Pointer(x), 8)) }

// size is |re| + |im|.
func size[W Wide](x W) float64 {
	if unsafe.Sizeof(x) == 16 {
		return math.Abs(realPart(x)) + math.Abs(*imagPart(&x))
	}
	return math.Abs(realPart(x))
}

func conj[W Wide](x W) W {
	if unsafe.Sizeof(x) == 16 {
		*imagPart(&x) *= -1
	}
	return x
}

func times[W Wide](x W, by float64) W {
	*(*float64)(unsafe.Pointer(&x)) *= by
	if unsafe.Sizeof(x) == 16 {
		*imagPart(&x) *= by
	}
	return x
}

// subtractRows takes coef[k] times the row that starts at rows[k·stride] from dst, for all k.
func subtractRows[W Wide](dst, coef, rows []W, stride int) {
	k, n := 0, len(dst)
	for ; k+4 <= len(coef); k += 4 {
		a, b, c, d := coef[k], coef[k+1], coef[k+2], coef[k+3]
		p, q, r, s := rows[k*stride:][:n], rows[(k+1)*stride:][:n], rows[(k+2)*stride:][:n], rows[(k+3)*stride:][:n]
		for j := range dst {
			dst[j] -= (a*p[j] + b*q[j]) + (c*r[j] + d*s[j])
		}
	}
	for ; k < len(coef); k++ {
		if a := coef[k]; a != 0 {
			for j, v := range rows[k*stride:][:n] {
				dst[j] -= a * v
			}
		}
	}
}

const (
	// panel is how many pivots are taken before the rest of a front is brought up to date.
	panel = 48
	// tileRows and tileRuns, of eight columns, size the piece of a product that stays in the first cache.
	tileRows, tileRuns = 16, 8
)

// pack returns the pivot rows [lo, hi) from column hi on, as runs of eight real numbers for
// [tensor.Multiply]. A complex row u becomes the two real ones u and i·u.
func (f *front[W]) pack(room [][8]float64, lo, hi int) [][8]float64 {
	parts := int(unsafe.Sizeof(W(0)) / 8)
	depth, runs := parts*(hi-lo), (parts*(f.n-hi)+7)/8
	room = append(room[:0], make([][8]float64, depth*runs)...)
	for k := lo; k < hi; k++ {
		row := hostmem.Cast[float64](f.row(k)[hi:])
		for r := range runs {
			at := r*depth + parts*(k-lo)
			u := &room[at]
			if copy(u[:], row[8*r:]); parts == 2 {
				room[at+1] = [8]float64{-u[1], u[0], -u[3], u[2], -u[5], u[4], -u[7], u[6]}
			}
		}
	}
	return room
}

// subtractProduct brings the rows [first, last) up to date with the packed pivot rows [lo, hi).
func (f *front[W]) subtractProduct(packed [][8]float64, lo, hi, first, last int) {
	var multipliers [2 * tileRows * panel]float64
	var tile [tileRows * tileRuns][8]float64
	parts := int(unsafe.Sizeof(W(0)) / 8)
	rows, depth, width := last-first, parts*(hi-lo), parts*(f.n-hi)
	all := hostmem.Cast[float64](f.values)
	for i := range rows {
		copy(multipliers[i*depth:][:depth], all[parts*((first+i)*f.n+lo):])
	}
	run := 0
	if f.hermitian {
		run = parts * (first - hi) / 8
	}
	for ; 8*run < width; run += tileRuns {
		runs := min(tileRuns, (width+7)/8-run)
		tensor.Multiply(tile[:], multipliers[:], packed[run*depth:], rows, depth, runs)
		for i := range rows {
			dst := all[parts*((first+i)*f.n+hi):][8*run : width]
			for r := range runs {
				t := &tile[r*rows+i]
				if len(dst) < 8 {
					for j := range dst {
						dst[j] -= t[j]
					}
					break
				}
				d := (*[8]float64)(dst)
				d[0], d[1], d[2], d[3] = d[0]-t[0], d[1]-t[1], d[2]-t[2], d[3]-t[3]
				d[4], d[5], d[6], d[7] = d[4]-t[4], d[5]-t[5], d[6]-t[6], d[7]-t[7]
				dst = dst[8:]
			}
		}
	}
}
