package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"

	"github.com/gopherlab/gopherlab/internal/asm/gen"
)

// reshapings writes the loops of convert.go. Their offset counts the bytes of one
// part of each entry, so an array of pairs is at twice that.
func (w writer) reshapings() {
	dst, x, y, bytes := w.begin("reshape")
	zero := gen.Zero()
	imaginarySigns := w.alternate(zero, w.Signs())
	each := func(step func(at Register)) func() {
		return func() {
			gen.Sweep(bytes, gen.Bytes, step)
			w.end()
		}
	}
	pairs := func(at Register) (low, high gen.Reg) {
		return gen.Get(gen.At(x, at, 2)), gen.Get(gen.At(x, at, 2).Offset(gen.Bytes))
	}
	part := func(which int) func() {
		return each(func(at Register) {
			low, high := pairs(at)
			w.put(gen.At(dst, at, 1), acrossHalves(w.Unzip(low, high, which)))
		})
	}
	join := func(at Register, im gen.Reg) {
		low, high := w.Zip(acrossHalves(gen.At(x, at, 1)), im)
		w.put(gen.At(dst, at, 2), low, high)
	}
	gen.Switch("op", map[string]func(){
		"realPart": part(0),
		"imagPart": part(1),
		"join":     each(func(at Register) { join(at, acrossHalves(gen.At(y, at, 1))) }),
		"joinZero": each(func(at Register) { join(at, zero) }),
		"conjugate": each(func(at Register) {
			low, high := pairs(at)
			w.put(gen.At(dst, at, 2), gen.Apply(VXORPS, imaginarySigns, low), gen.Apply(VXORPS, imaginarySigns, high))
		}),
		"squaredModulus": each(func(at Register) {
			if z := gen.At(x, at, 2); w.Precision == gen.Single {
				w.put(gen.At(dst, at, 1), narrow(squares(w.Precision, z)), narrow(squares(w.Precision, z.Offset(gen.Bytes))))
			} else {
				w.put(gen.At(dst, at, 1), squares(w.Precision, z))
			}
		}),
		"otherPrecision": each(func(at Register) {
			if from := gen.At(x, at, 1); w.Precision == gen.Single {
				w.put(gen.At(dst, at, 2), widen(gen.Single, from), widen(gen.Single, from.Offset(gen.Bytes/2)))
			} else {
				w.put(Mem{Base: dst}, narrow(from))
				ADDQ(gen.Int(gen.Bytes/2), dst) // an offset cannot be halved
			}
		}),
	})
}

// acrossHalves exchanges the middle quarters, which puts right an instruction that works within each half.
func acrossHalves(v Op) gen.Reg { return gen.Apply(VPERMPD, U8(0b11_01_10_00), v) }

// doubles is how many numbers in double precision a register holds.
const doubles = gen.Bytes / 8

// widen returns four numbers in double precision.
func widen(p gen.Precision, from Op) gen.Reg {
	return gen.Apply(gen.Pick(p, VCVTPS2PD, VMOVUPD), from)
}

// narrow returns four numbers in single precision.
func narrow(from Op) gen.Reg {
	v := XMM()
	VCVTPD2PSY(from, v)
	return v
}

// squares returns the squared moduli of four pairs, in double precision.
func squares(p gen.Precision, z Mem) gen.Reg {
	low, high := widen(p, z), widen(p, z.Offset(doubles*p.Size))
	return acrossHalves(gen.Apply(VHADDPD, gen.Double.Mul(high, high), gen.Double.Mul(low, low)))
}
