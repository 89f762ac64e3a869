package mat3

import "github.com/gopherlab/gopherlab/internal/inkernel"

// MulAdd returns sum + a·b, which a GPU computes in four fused operations.
func MulAdd[T Complex](sum, a, b T) T {
	switch {
	case !inkernel.OnGPU():
		return sum + a*b
	case IsWide[T]():
		s, x, y := complex128(sum), complex128(a), complex128(b)
		return T(complex(real(s)+real(x)*real(y)-imag(x)*imag(y), imag(s)+real(x)*imag(y)+imag(x)*real(y)))
	}
	s, x, y := complex64(sum), complex64(a), complex64(b)
	return T(complex(real(s)+real(x)*real(y)-imag(x)*imag(y), imag(s)+real(x)*imag(y)+imag(x)*real(y)))
}

// The order of the CPU's sums in dot2 and dot3 decides the bits of a seeded chain. The conversions
// keep Go from fusing them on some processors.

// dot2 returns a·x + b·y.
func dot2[T Complex](a, b, x, y T) T {
	if inkernel.OnGPU() {
		return MulAdd(a*x, b, y)
	}
	p, q, u, v := complex128(a), complex128(b), complex128(x), complex128(y)
	sum := func(p, q, u, v float64) float64 { return float64(p*u) + float64(q*v) }
	return T(complex(
		sum(real(p), real(q), real(u), real(v))-sum(imag(p), imag(q), imag(u), imag(v)),
		sum(real(p), real(q), imag(u), imag(v))+sum(imag(p), imag(q), real(u), real(v))))
}

// dot3 returns a·x + b·y + c·z.
func dot3[T Complex](a, b, c, x, y, z T) T {
	if inkernel.OnGPU() {
		return MulAdd(MulAdd(a*x, b, y), c, z)
	}
	p, q, r, u, v, w := complex128(a), complex128(b), complex128(c), complex128(x), complex128(y), complex128(z)
	byReal := func(u, v, w float64) float64 { return float64(real(p)*u) + float64(real(q)*v) + float64(real(r)*w) }
	byImag := func(u, v, w float64) float64 { return float64(imag(p)*u) + float64(imag(q)*v) + float64(imag(r)*w) }
	return T(complex(
		byReal(real(u), real(v), real(w))-byImag(imag(u), imag(v), imag(w)),
		byReal(imag(u), imag(v), imag(w))+byImag(real(u), real(v), real(w))))
}

// Mul returns a·b.
func (a Mat[T]) Mul(b Mat[T]) (c Mat[T]) {
	for i := range 3 {
		for j := range 3 {
			c[i][j] = dot3(a[i][0], a[i][1], a[i][2], b[0][j], b[1][j], b[2][j])
		}
	}
	return c
}

// MulAdj returns a·b†.
func (a Mat[T]) MulAdj(b Mat[T]) Mat[T] { return a.Mul(b.Adj()) }

// AdjMul returns a†·b.
func (a Mat[T]) AdjMul(b Mat[T]) Mat[T] { return a.Adj().Mul(b) }

// MulVec returns a·v.
func (a Mat[T]) MulVec(v Vec[T]) (c Vec[T]) {
	for i := range 3 {
		c[i] = dot3(a[i][0], a[i][1], a[i][2], v[0], v[1], v[2])
	}
	return c
}

// AdjMulVec returns a†·v.
func (a Mat[T]) AdjMulVec(v Vec[T]) Vec[T] { return a.Adj().MulVec(v) }

// RealMul returns r·b for a real matrix r.
func RealMul[R Real, T Complex](r [3][3]R, b Mat[T]) (c Mat[T]) {
	for i := range 3 {
		p, q, s := float64(r[i][0]), float64(r[i][1]), float64(r[i][2])
		for j := range 3 {
			c[i][j] = T(Times(p, complex128(b[0][j])) + Times(q, complex128(b[1][j])) + Times(s, complex128(b[2][j])))
		}
	}
	return c
}

// Outer returns the matrix a·b†.
func (a Vec[T]) Outer(b Vec[T]) (c Mat[T]) {
	x, y, z := Conj(b[0]), Conj(b[1]), Conj(b[2])
	for i := range 3 {
		c[i][0], c[i][1], c[i][2] = a[i]*x, a[i]*y, a[i]*z
	}
	return c
}

// Mul returns a·b.
func (a Mat2[T]) Mul(b Mat2[T]) (c Mat2[T]) {
	for i := range 2 {
		for j := range 2 {
			c[i][j] = dot2(a[i][0], a[i][1], b[0][j], b[1][j])
		}
	}
	return c
}

// MixRows multiplies the first two rows of a from the left by w.
func MixRows(w Mat2[complex128], a Wide) Wide {
	for j := range 3 {
		a[0][j], a[1][j] = dot2(w[0][0], w[0][1], a[0][j], a[1][j]), dot2(w[1][0], w[1][1], a[0][j], a[1][j])
	}
	return a
}
