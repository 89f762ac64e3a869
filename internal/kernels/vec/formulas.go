package vec

import (
	"github.com/gopherlab/gopherlab/internal/device"
	"github.com/gopherlab/gopherlab/internal/inkernel"
	"github.com/gopherlab/gopherlab/internal/kernels/each"
	"github.com/gopherlab/gopherlab/internal/scalar"
)

// A formula is an elementwise operation, as a GPU runs it.
type formula int

const (
	fill formula = iota
	scale
	axpy
	axpby
	axy
	conj
	convert // which for a real dst takes the real part
	imagPart
	abs2
	join
)

// formulas has each for any two types.
var formulas [join + 1][4][4]each.Formula

type operands[D, S scalar.Type] struct {
	dst  device.Array[D]
	x, y device.Array[S] // the zero Array if the formula has none
	a, b D
}

// launched queues a formula if dst is on a GPU, and reports whether it is.
func launched[D, S scalar.Type](f formula, a, b D, dst device.Array[D], x, y device.Array[S]) bool {
	if !each.Translates(dst.Device()) {
		return false
	}
	each.Run(&formulas[f][number[D]()][number[S]()], dst.Device(), dst.Len(), operands[D, S]{dst, x, y, a, b},
		func(o *operands[D, S]) func(int) { return o.kernel(f) })
	return true
}

func (o *operands[D, S]) kernel(f formula) func(i int) {
	switch f {
	case fill:
		return translated1(func(i int) { o.set(i, o.a) }, (*D)(nil), (*S)(nil), &o)
	case scale:
		return translated2(func(i int) { o.set(i, times(o.a, at[D](o.x, i))) }, (*D)(nil), (*S)(nil), &o)
	case axpy:
		return translated3(func(i int) { o.set(i, times(o.a, at[D](o.x, i))+at[D](o.y, i)) }, (*D)(nil), (*S)(nil), &o)
	case axpby:
		return translated4(func(i int) { o.set(i, times(o.a, at[D](o.x, i))+times(o.b, at[D](o.y, i))) }, (*D)(nil), (*S)(nil), &o)
	case axy:
		return translated5(func(i int) { o.set(i, times(o.a, at[D](o.x, i)*at[D](o.y, i))) }, (*D)(nil), (*S)(nil), &o)
	case conj:
		return translated6(func(i int) { o.set(i, scalar.Conj(at[D](o.x, i))) }, (*D)(nil), (*S)(nil), &o)
	case convert:
		return translated7(func(i int) { o.set(i, at[D](o.x, i)) }, (*D)(nil), (*S)(nil), &o)
	case imagPart:
		return translated8(func(i int) { o.set(i, ofParts[D](imag(at[complex128](o.x, i)), 0)) }, (*D)(nil), (*S)(nil), &o)
	case abs2:
		return translated9(func(i int) {
			z := at[complex128](o.x, i)
			o.set(i, ofParts[D](real(z)*real(z)+imag(z)*imag(z), 0))
		}, (*S)(nil), &o, (*D)(nil))
	}
	return translated10(func(i int) { o.set(i, ofParts[D](at[float64](o.x, i), at[float64](o.y, i))) }, (*D)(nil), (*S)(nil), &o)
}

func (o *operands[D, S]) set(i int, value D) {
	inkernel.Whole()
	o.dst.Data()[i] = value
}

// at returns an entry as another type.
func at[D, S scalar.Type](x device.Array[S], i int) D {
	return scalar.Narrow[D](scalar.Widen(x.Data()[i]))
}

func ofParts[T scalar.Type](re, im float64) T { return scalar.Narrow[T](complex(re, im)) }

// times is a·x, where a real a leaves an infinite part of x alone.
func times[T scalar.Type](a, x T) T {
	if scalar.IsComplex[T]() && imag(scalar.Widen(a)) == 0 {
		switch z := any(&x).(type) {
		case *complex64:
			factor := real(any(a).(complex64))
			*z = complex(factor*real(*z), factor*imag(*z))
			return x
		case *complex128:
			factor := real(any(a).(complex128))
			*z = complex(factor*real(*z), factor*imag(*z))
			return x
		}
	}
	return a * x
}
