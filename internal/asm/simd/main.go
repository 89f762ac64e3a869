// Command simd writes the loops of the family simd.
package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"

	"github.com/gopherlab/gopherlab/internal/asm/gen"
)

func main() {
	gen.Write("simd", "simd_amd64.s", func() {
		for _, p := range gen.Precisions {
			for _, past := range []bool{false, true} {
				writer{p, past}.maps()
				writer{p, past}.reshapings()
			}
			reductions(p)
		}
	})
}

// A writer makes the loops that have a destination.
type writer struct {
	gen.Precision
	past bool // its stores go past the caches
}

func (w writer) begin(stem string) (dst, x, y, bytes Register) {
	if w.past {
		gen.Func(w.Name(stem) + "Past")
	} else {
		gen.Func(w.Name(stem))
	}
	return gen.Arg("dst"), gen.Arg("x"), gen.Arg("y"), gen.Arg("bytes")
}

// put stores registers one after the other.
func (w writer) put(to Mem, values ...gen.Reg) {
	for i, v := range values {
		if place := to.Offset(i * int(v.Size())); w.past {
			VMOVNTPS(v, place)
		} else {
			VMOVUPS(v, place)
		}
	}
}

func (w writer) end() {
	if w.past {
		SFENCE()
	}
	gen.Leave()
}

// maps writes portableMap.
func (w writer) maps() {
	dst, x, y, bytes := w.begin("map")
	parts := Mem{Base: gen.Arg("c")}
	var c [4]gen.Reg
	for i := range c {
		c[i] = w.Broadcast(parts.Offset(i * w.Size))
	}
	each := func(step func(x, y Mem) gen.Reg) func() {
		return func() {
			gen.Sweep(bytes, gen.Line, func(at Register) {
				for o := 0; o < gen.Line; o += gen.Bytes {
					w.put(gen.At(dst, at, 1).Offset(o), step(gen.At(x, at, 1).Offset(o), gen.At(y, at, 1).Offset(o)))
				}
			})
			w.end()
		}
	}
	gen.Switch("op", map[string]func(){
		"scale":        each(func(x, _ Mem) gen.Reg { return w.Mul(c[0], x) }),
		"axpy":         each(func(x, y Mem) gen.Reg { return w.Add(w.Mul(c[0], x), y) }),
		"axpby":        each(func(x, y Mem) gen.Reg { return w.Add(w.Mul(c[0], x), w.Mul(c[2], y)) }),
		"mul":          each(func(x, y Mem) gen.Reg { return w.Mul(gen.Get(x), y) }),
		"fill":         each(func(_, _ Mem) gen.Reg { return w.alternate(c[0], c[1]) }),
		"move":         each(func(x, _ Mem) gen.Reg { return gen.Get(x) }),
		"scaleComplex": each(func(x, _ Mem) gen.Reg { return w.times(c[0], c[1], x) }),
		"axpyComplex":  each(func(x, y Mem) gen.Reg { return w.Add(w.times(c[0], c[1], x), y) }),
		"axpbyComplex": each(func(x, y Mem) gen.Reg { return w.Add(w.times(c[0], c[1], x), w.times(c[2], c[3], y)) }),
		"mulComplex": each(func(x, y Mem) gen.Reg {
			re, im := w.parts(gen.Get(y))
			return w.times(re, im, x)
		}),
	})
}

// times returns (re + i·im)·z.
func (w writer) times(re, im gen.Reg, z Mem) gen.Reg {
	v := gen.Get(z)
	crossed := w.Mul(exchanged(w.Precision, v), im)
	return gen.Apply(gen.Pick(w.Precision, VADDSUBPS, VADDSUBPD), crossed, w.Mul(v, re))
}

// exchanged returns v with the numbers of each pair exchanged.
func exchanged(p gen.Precision, v gen.Reg) gen.Reg {
	return gen.Apply(gen.Pick(p, VPERMILPS, VPERMILPD), gen.Pick[U8](p, 0b10_11_00_01, 0b0101), v)
}

// parts returns each real part of z twice, and each imaginary part.
func (w writer) parts(z gen.Reg) (re, im gen.Reg) {
	if w.Precision == gen.Single {
		return gen.Apply(VMOVSLDUP, z), gen.Apply(VMOVSHDUP, z)
	}
	return gen.Apply(VMOVDDUP, z), gen.Apply(VPERMILPD, U8(0b1111), z)
}

// alternate takes the even numbers from one register and the odd ones from another.
func (w writer) alternate(even, odd gen.Reg) gen.Reg {
	p := w.Precision
	return gen.Apply(gen.Pick(p, VBLENDPS, VBLENDPD), gen.Pick[U8](p, 0b10101010, 0b1010), odd, even)
}
