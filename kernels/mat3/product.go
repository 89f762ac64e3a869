package mat3

// A Form says which factor of a product is replaced by its adjoint.
type Form int

// The forms of a product.
const (
	Plain        Form = iota // a·b
	AdjointLeft              // a†·b
	AdjointRight             // a·b†
)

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

// portableProduct gives the same bits as the assembly version. The
// conversions stop the compiler from fusing a product with a sum.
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
