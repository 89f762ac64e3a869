// Command fourier writes the passes of the family fourier, on two complex numbers at a time.
package main

import (
	"fmt"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"

	"github.com/gopherlab/gopherlab/internal/asm/gen"
)

const entry = 16 // bytes

var d = gen.Double

func main() {
	gen.Write("fourier", "passes_amd64.s", func() {
		for radix := 2; radix <= gen.Const("fastRadix"); radix++ {
			pass(radix)
		}
		firstFour()
		untangle()
	})
}

func swapped(z gen.Reg) gen.Reg { return gen.Apply(VPERMILPD, U8(0b0101), z) }

// product returns (re + i·im)·z, for re and im that stand in both parts of each number.
func product(re, im, z gen.Reg) gen.Reg {
	return gen.Apply(VADDSUBPD, d.Mul(swapped(z), im), d.Mul(z, re))
}

// times returns w·z.
func times(w, z gen.Reg) gen.Reg {
	return product(gen.Apply(VMOVDDUP, w), gen.Apply(VPERMILPD, U8(0b1111), w), z)
}

// butterfly returns the transform of a few numbers, in the order of operations of the portable code.
func butterfly(x []gen.Reg, factors Register) []gen.Reg {
	factor := func(k int) Mem { return Mem{Base: factors, Disp: k * gen.Bytes} }
	cos := func(k int, z gen.Reg) gen.Reg { return d.Mul(z, factor(2*k-2)) }
	sin := func(k int, swappedZ gen.Reg) gen.Reg { return d.Mul(swappedZ, factor(2*k-1)) }
	pair := func(a, b gen.Reg) (sum, difference gen.Reg) { return d.Add(a, b), d.Sub(a, b) }
	y := make([]gen.Reg, len(x))
	switch len(x) {
	case 2:
		y[0], y[1] = pair(x[0], x[1])
	case 3:
		sum, difference := pair(x[1], x[2])
		y[0] = d.Add(x[0], sum)
		y[1], y[2] = pair(d.Add(x[0], cos(1, sum)), sin(1, swapped(difference)))
	case 4:
		a, c := pair(x[0], x[2])
		b, difference := pair(x[1], x[3])
		y[0], y[2] = pair(a, b)
		y[1], y[3] = pair(c, sin(1, swapped(difference)))
	case 5:
		sum1, diff1 := pair(x[1], x[4])
		sum2, diff2 := pair(x[2], x[3])
		diff1, diff2 = swapped(diff1), swapped(diff2)
		y[0] = d.Add(d.Add(x[0], sum1), sum2)
		y[1], y[4] = pair(d.Add(d.Add(x[0], cos(1, sum1)), cos(2, sum2)), d.Add(sin(1, diff1), sin(2, diff2)))
		y[2], y[3] = pair(d.Add(d.Add(x[0], cos(2, sum1)), cos(1, sum2)), d.Sub(sin(2, diff1), sin(1, diff2)))
	}
	return y
}

// rows returns the places of up to five rows that lie a stride apart.
func rows(base, stride Register) []Mem {
	triple := gen.Address(gen.At(stride, stride, 2))
	return []Mem{
		{Base: base}, gen.At(base, stride, 1), gen.At(base, stride, 2), gen.At(base, triple, 1), gen.At(base, stride, 4),
	}
}

func bytes(entries Register) GPVirtual {
	r := gen.Copy(entries)
	SHLQ(U8(4), r)
	return r
}

func pass(radix int) {
	gen.Func(fmt.Sprint("pass", radix))
	x, y, twiddles, factors, m := gen.Arg("x"), gen.Arg("y"), gen.Arg("twiddles"), gen.Arg("factors"), gen.Arg("m")
	row, apart := bytes(gen.Arg("s")), bytes(gen.Arg("s"))
	IMULQ(m, apart)
	in, out := rows(x, apart)[:radix], rows(y, row)[:radix]
	// step does one butterfly of two sequences, or of one.
	step := func(twiddled bool, entries int) {
		var z []gen.Reg
		for _, from := range in {
			z = append(z, gen.Apply([]any{VBROADCASTF128, VMOVUPS}[entries-1], from))
		}
		for k, v := range butterfly(z, factors) {
			if w := (Mem{Base: twiddles, Disp: (k - 1) * entry}); twiddled && k > 0 {
				v = product(d.Broadcast(w), d.Broadcast(w.Offset(entry/2)), v)
			}
			VMOVUPS([]Register{v.AsX(), v}[entries-1], out[k])
		}
		ADDQ(gen.Int(entries*entry), x)
		ADDQ(gen.Int(entries*entry), y)
	}
	all := func(name string, twiddled bool) {
		pairs := gen.Arg("s")
		SHRQ(U8(1), pairs)
		JZ(LabelRef(name + "_odd"))
		gen.Times(pairs, func() { step(twiddled, 2) })
		TESTQ(U32(entry), row)
		JZ(LabelRef(name + "_done"))
		Label(name + "_odd")
		step(twiddled, 1)
		Label(name + "_done")
		LEAQ(out[radix-1], y)
		ADDQ(gen.Int((radix-1)*entry), twiddles)
	}
	all("first", false)
	DECQ(m)
	JZ(LabelRef("done"))
	gen.Times(m, func() { all("later", true) })
	Label("done")
	gen.Leave()
}

// firstFour takes two neighbouring butterflies of a single sequence at a time.
func firstFour() {
	const radix = 4
	gen.Func("firstPass4")
	x, y, twiddles, factors, m := gen.Arg("x"), gen.Arg("y"), gen.Arg("twiddles"), gen.Arg("factors"), gen.Arg("m")
	in := rows(x, bytes(m))[:radix]
	SHRQ(U8(1), m)
	gen.Times(m, func() {
		var z []gen.Reg
		for _, from := range in {
			z = append(z, gen.Get(from))
		}
		z = butterfly(z, factors)
		for k := 1; k < radix; k++ {
			w := Mem{Base: twiddles, Disp: (k - 1) * entry}
			z[k] = times(gen.Apply(VINSERTF128, U8(1), w.Offset((radix-1)*entry), gen.Apply(VBROADCASTF128, w)), z[k])
		}
		for k := 0; k < radix; k += 2 {
			VMOVUPS(gen.Apply(VPERM2F128, U8(0x20), z[k+1], z[k]), Mem{Base: y, Disp: k * entry})
			VMOVUPS(gen.Apply(VPERM2F128, U8(0x31), z[k+1], z[k]), Mem{Base: y, Disp: (radix + k) * entry})
		}
		ADDQ(gen.Int(2*entry), x)
		ADDQ(gen.Int(2*radix*entry), y)
		ADDQ(gen.Int(2*(radix-1)*entry), twiddles)
	})
	gen.Leave()
}

func untangle() {
	gen.Func("untangleFast")
	dst, x, w, apart := gen.Arg("dst"), gen.Arg("x"), gen.Arg("w"), bytes(gen.Arg("apart"))
	scale, conjugate := d.Broadcast(gen.Place(Param("scale"))), d.Unzip(gen.Zero(), d.Signs(), 0)
	sign := d.Unzip(d.Bits(d.BitsOf(1)), d.Broadcast(gen.Place(Param("sign"))), 0)
	mirrored := func(z gen.Reg) gen.Reg { return gen.Apply(VXORPS, conjugate, gen.Apply(VPERM2F128, U8(1), z, z)) }
	gen.Times(gen.Arg("pairs"), func() {
		a, b := d.Mul(scale, Mem{Base: x}), mirrored(d.Mul(scale, gen.At(x, apart, 1).Offset(-entry)))
		even, odd := d.Add(a, b), times(d.Mul(sign, Mem{Base: w}), d.Sub(a, b))
		VMOVUPS(d.Add(even, odd), Mem{Base: dst})
		VMOVUPS(mirrored(d.Sub(even, odd)), gen.At(dst, apart, 1).Offset(-entry))
		for _, p := range []Register{dst, x, w} {
			ADDQ(gen.Int(2*entry), p)
		}
		SUBQ(gen.Int(4*entry), apart)
	})
	gen.Leave()
}
