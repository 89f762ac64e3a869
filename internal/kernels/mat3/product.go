package mat3

import (
	"unsafe"

	"github.com/gopherlab/gopherlab/internal/hostmem"
	"github.com/gopherlab/gopherlab/internal/kernels/simd"
)

// The functions of this file give the same bits with and without vector instructions.

// A Form says which factor of a product is replaced by its adjoint.
type Form int

// The forms of a product.
const (
	Plain        Form = iota // a·b
	AdjointLeft              // a†·b
	AdjointRight             // a·b†
)

// Product sets c to the given form of a·b. c may be a or b.
func Product(c, a, b *Wide, form Form) {
	if useAVX {
		productsAVX(c, a, b, 1, form)
	} else {
		portableProduct(c, a, b, form)
	}
}

// products is [Product] for slices, which are not empty, of either precision.
func products[T Complex](c, a, b []Mat[T], form Form) {
	switch {
	case !useAVX:
		for i := range c {
			product(&c[i], &a[i], &b[i], form)
		}
	case IsWide[T]():
		productsAVX(Widen(nil, &c[0]), Widen(nil, &a[0]), Widen(nil, &b[0]), len(c), form)
	default:
		var x, y [32]Wide
		for lo := 0; lo < len(c); lo += len(x) {
			n := min(len(x), len(c)-lo)
			simd.Convert(hostmem.Cast[float64](x[:n]), hostmem.Cast[float32](a[lo:lo+n]))
			simd.Convert(hostmem.Cast[float64](y[:n]), hostmem.Cast[float32](b[lo:lo+n]))
			productsAVX(&x[0], &x[0], &y[0], n, form)
			simd.Convert(hostmem.Cast[float32](c[lo:lo+n]), hostmem.Cast[float64](x[:n]))
		}
	}
}

// AddStaples adds to sum first a·b·c† and then d†·e·f, given the matrices a to
// f. Those in single precision are widened into scratch.
func AddStaples[T Complex](sum *Wide, m *[6]*Mat[T], scratch *[6]Wide) {
	w := (*[6]*Wide)(unsafe.Pointer(m))
	if !IsWide[T]() {
		s := scratch
		w = &[6]*Wide{Widen(&s[0], m[0]), Widen(&s[1], m[1]), Widen(&s[2], m[2]), Widen(&s[3], m[3]), Widen(&s[4], m[4]), Widen(&s[5], m[5])}
	}
	if useAVX {
		addStaplesAVX(sum, w)
		return
	}
	*sum = sum.Add(w[0].Mul(*w[1]).MulAdj(*w[2])).Add(w[3].AdjMul(*w[4]).Mul(*w[5]))
}

// Closed returns Re tr(a·b·(c·d)†), given a to d as for [AddStaples].
func Closed[T Complex](m *[4]*Mat[T], scratch *[6]Wide) float64 {
	w := (*[4]*Wide)(unsafe.Pointer(m))
	if !IsWide[T]() {
		s := scratch
		w = &[4]*Wide{Widen(&s[0], m[0]), Widen(&s[1], m[1]), Widen(&s[2], m[2]), Widen(&s[3], m[3])}
	}
	if useAVX {
		return closedAVX(w)
	}
	p, q := w[0].Mul(*w[1]), w[2].Mul(*w[3])
	return Inner(&p, &q)
}

// Inner returns Re tr(a·b†).
func Inner(a, b *Wide) float64 {
	entry := func(x, y complex128) float64 { return float64(real(x)*real(y)) + float64(imag(x)*imag(y)) }
	row := func(x, y *[3]complex128) float64 { return entry(x[0], y[0]) + entry(x[1], y[1]) + entry(x[2], y[2]) }
	return row(&a[0], &b[0]) + row(&a[1], &b[1]) + row(&a[2], &b[2])
}

// Blocks sets each w, of which there is at least one, to the rows and columns i and j of a·b†.
func Blocks(w []Mat2[complex128], a, b []Wide, i, j int) {
	if useAVX {
		blocksAVX(&w[0], &a[0][i], &a[0][j], &b[0][i], &b[0][j], len(w))
		return
	}
	for k := range w {
		c := a[k].MulAdj(b[k])
		w[k] = Mat2[complex128]{{c[i][i], c[i][j]}, {c[j][i], c[j][j]}}
	}
}

// MixRows multiplies the rows i and j of each a from the left by w, of which there is at least one.
func MixRows(a []Wide, w []Mat2[complex128], i, j int) {
	if useAVX {
		mixRowsAVX(&a[0][i], &a[0][j], &w[0], len(w))
		return
	}
	for k, m := range w {
		c := Identity[complex128]()
		c[i][i], c[i][j], c[j][i], c[j][j] = m[0][0], m[0][1], m[1][0], m[1][1]
		a[k] = c.Mul(a[k])
	}
}

// product is [Product] for either precision.
func product[T Complex](c, a, b *Mat[T], form Form) {
	var x, y Wide
	if IsWide[T]() {
		Product(Widen(nil, c), Widen(nil, a), Widen(nil, b), form)
		return
	}
	Product(&x, Widen(&x, a), Widen(&y, b), form)
	Convert(c, &x)
}

// In portableProduct, the conversions stop the compiler from fusing a product with a sum.
func portableProduct(c, a, b *Wide, form Form) {
	x, y := *a, *b
	switch form {
	case AdjointLeft:
		x = x.Adj()
	case AdjointRight:
		y = y.Adj()
	}
	dot := func(a0, a1, a2, b0, b1, b2 float64) float64 {
		return float64(a0*b0) + float64(a1*b1) + float64(a2*b2)
	}
	for i := range 3 {
		r0, r1, r2 := real(x[i][0]), real(x[i][1]), real(x[i][2])
		i0, i1, i2 := imag(x[i][0]), imag(x[i][1]), imag(x[i][2])
		for j := range 3 {
			p, q, r := y[0][j], y[1][j], y[2][j]
			c[i][j] = complex(
				dot(r0, r1, r2, real(p), real(q), real(r))-dot(i0, i1, i2, imag(p), imag(q), imag(r)),
				dot(r0, r1, r2, imag(p), imag(q), imag(r))+dot(i0, i1, i2, real(p), real(q), real(r)))
		}
	}
}
