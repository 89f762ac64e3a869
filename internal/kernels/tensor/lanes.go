package tensor

import (
	"math"

	"github.com/gopherlab/gopherlab/internal/hostmem"
	"github.com/gopherlab/gopherlab/internal/scalar"
)

// contract sets to(k, r, o) to the sum over c of m(r, c)·from(k, c, o), for k < inner and o < outer.
func contract[T scalar.Real](to, from [][lanes]T, m *matrix[T], inner, outer int) {
	to, from = to[:inner*m.rows*outer], from[:inner*m.cols*outer]
	if vectorContract(to, from, m, inner, outer) {
		return
	}
	for o := range outer {
		for r := range m.rows {
			row := m.values[r*m.cols:][:m.cols]
			for k := range inner {
				i := o*m.cols*inner + k
				var s0, s1, s2, s3, s4, s5, s6, s7 T
				for _, b := range row {
					u := &from[i]
					s0, s1, s2, s3 = s0+b*u[0], s1+b*u[1], s2+b*u[2], s3+b*u[3]
					s4, s5, s6, s7 = s4+b*u[4], s5+b*u[5], s6+b*u[6], s7+b*u[7]
					i += inner
				}
				to[(o*m.rows+r)*inner+k] = [lanes]T{s0, s1, s2, s3, s4, s5, s6, s7}
			}
		}
	}
}

// A step is what elementwise does.
type step int

const (
	set      step = iota // dst = a·b
	add                  // dst += a·b
	subtract             // dst -= a·b
	quotient             // dst = a/b
	root                 // dst = √a
)

func elementwise[T scalar.Real](s step, dst, a, b [][lanes]T) {
	if a, b = a[:len(dst)], b[:len(dst)]; vectorElementwise(s, dst, a, b) {
		return
	}
	z, x, y := hostmem.Cast[T](dst), hostmem.Cast[T](a), hostmem.Cast[T](b)
	for i := range z {
		switch s {
		case set:
			z[i] = x[i] * y[i]
		case add:
			z[i] += x[i] * y[i]
		case subtract:
			z[i] -= x[i] * y[i]
		case quotient:
			z[i] = x[i] / y[i]
		case root:
			z[i] = T(math.Sqrt(float64(x[i])))
		}
	}
}

// load fills the lanes of to from count runs that lie stride apart, and the other lanes with zeros.
func load[T scalar.Real](to [][lanes]T, from []T, stride, count int) {
	done := 0
	if count == lanes {
		done = vectorTranspose(to, from, stride, false)
	} else {
		clear(to)
	}
	for k := done; k < len(to); k++ {
		for lane := range to[k][:count] {
			to[k][lane] = from[k+lane*stride]
		}
	}
}

// store is the reverse of load.
func store[T scalar.Real](to []T, from [][lanes]T, stride, count int) {
	done := 0
	if count == lanes {
		done = vectorTranspose(from, to, stride, true)
	}
	for k := done; k < len(from); k++ {
		for lane := range from[k][:count] {
			to[k+lane*stride] = from[k][lane]
		}
	}
}

func accumulate[T scalar.Real](sum, x [][lanes]T) {
	for k := range sum {
		s, u := &sum[k], &x[k]
		s[0], s[1], s[2], s[3] = s[0]+u[0], s[1]+u[1], s[2]+u[2], s[3]+u[3]
		s[4], s[5], s[6], s[7] = s[4]+u[4], s[5]+u[5], s[6]+u[6], s[7]+u[7]
	}
}
