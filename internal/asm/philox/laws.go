package main

import (
	"math"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"

	"github.com/gopherlab/gopherlab/internal/asm/gen"
)

// laws has the steps of the family's laws.go, each for a register of random words.
type laws struct {
	gen.Precision
	mantissa int // bits
}

func transform(p gen.Precision) {
	l := laws{p, gen.Pick(p, 23, 52)}
	gen.Func(p.Name("transform"))
	data, bytes, affine := gen.Arg("data"), gen.Arg("bytes"), Mem{Base: gen.Arg("affine")}
	_, fields := p.Layout("Affine")
	field := func(name string) gen.Reg { // a pair, for the even and the odd numbers
		return gen.Apply(gen.Pick(p, VBROADCASTSD, func(from ...Op) { VBROADCASTF128(from[0], from[1]) }),
			affine.Offset(fields[name]))
	}
	// each writes a loop over two registers at a time.
	each := func(law func(a, b gen.Reg) (x, y gen.Reg), last func(v gen.Reg) gen.Reg) {
		scale, offset := field("Scale"), field("Offset")
		gen.Sweep(bytes, 2*gen.Bytes, func(at Register) {
			place := gen.At(data, at, 1)
			x, y := law(gen.Get(place), gen.Get(place.Offset(gen.Bytes)))
			for i, v := range []gen.Reg{x, y} {
				VMOVUPS(last(p.Add(offset, p.Mul(scale, v))), place.Offset(i*gen.Bytes))
			}
		})
		gen.Leave()
	}
	same := func(v gen.Reg) gen.Reg { return v }
	gen.Switch("law", map[string]func(){
		"Uniform": func() {
			gain, top := field("Gain"), field("Top")
			each(func(a, b gen.Reg) (x, y gen.Reg) { return l.unit(a), l.unit(b) },
				func(v gen.Reg) gen.Reg { return gen.Apply(gen.Pick(p, VMINPS, VMINPD), p.Mul(gain, v), top) })
		},
		"Normal": func() { each(l.normal, same) },
		"Exponential": func() {
			each(func(a, b gen.Reg) (x, y gen.Reg) { return l.exponential(a), l.exponential(b) }, same)
		},
	})
}

// number returns memory that holds a register of x, rounded.
func (l laws) number(x float64) Mem { return l.Constant(l.BitsOf(x)) }

func (l laws) shiftLeft(v gen.Reg, by int) gen.Reg {
	return gen.Apply(gen.Pick(l.Precision, VPSLLD, VPSLLQ), U8(by), v)
}

func (l laws) shiftRight(v gen.Reg, by int) gen.Reg {
	return gen.Apply(gen.Pick(l.Precision, VPSRLD, VPSRLQ), U8(by), v)
}

// odd returns words as numbers in single precision, with their lowest bit set.
func (l laws) odd(words gen.Reg) gen.Reg {
	return gen.Apply(VCVTDQ2PS, gen.Apply(VPOR, l.Constant(1), words))
}

func (l laws) oneToTwo(words gen.Reg) gen.Reg {
	return gen.Apply(VPOR, l.number(1), l.shiftRight(words, 64-l.mantissa))
}

const belowOne = 1 - 0x1p-53

func (l laws) unit(words gen.Reg) gen.Reg {
	if l.Precision == gen.Single {
		return l.Mul(gen.Apply(VCVTDQ2PS, l.shiftRight(words, 8)), l.number(0x1p-24))
	}
	// The high 52 bits make 1 + u, and the next one chooses what to subtract.
	one := gen.Apply(VBLENDVPD, l.shiftLeft(words, l.mantissa), l.number(belowOne), gen.Get(l.number(1)))
	return l.Sub(l.oneToTwo(words), one)
}

func (l laws) exponential(words gen.Reg) gen.Reg {
	add, sub := gen.Pick(l.Precision, VPADDD, VPADDQ), gen.Pick(l.Precision, VPSUBD, VPSUBQ)
	var u gen.Reg // in (0, 1]
	if l.Precision == gen.Single {
		u = gen.Apply(sub, l.Constant(31<<l.mantissa), l.odd(l.shiftRight(words, 1)))
	} else {
		u = l.Sub(l.oneToTwo(words), l.number(belowOne))
	}
	root := l.number(math.Sqrt2 / 2)
	m := gen.Apply(add, root, gen.Apply(VPAND, l.Constant(1<<l.mantissa-1), gen.Apply(sub, root, u)))
	halvings := l.shiftRight(gen.Apply(sub, u, m), l.mantissa)
	if l.Precision == gen.Single {
		halvings = gen.Apply(VCVTDQ2PS, halvings)
	} else { // AVX2 converts no integers of 64 bits
		halvings = l.Sub(gen.Apply(VPOR, l.number(0x1p52), halvings), l.number(0x1p52))
	}
	s := l.Div(l.Sub(m, l.number(1)), l.Add(m, l.number(1)))
	return l.Sub(l.Mul(halvings, l.number(math.Ln2)), l.Mul(s, l.polynomial(l.Mul(s, s), "log")))
}

// normal takes each even number for a radius, and the next for an angle.
func (l laws) normal(a, b gen.Reg) (x, y gen.Reg) {
	e, turn := l.exponential(l.Unzip(a, b, 0)), l.Unzip(a, b, 1)
	r := l.Sqrt(l.Add(e, e))
	var angle gen.Reg
	if l.Precision == gen.Single {
		angle = l.Mul(l.odd(gen.Apply(VPSRAD, U8(1), turn)), l.number(math.Pi/4*0x1p-30))
	} else {
		angle = l.Mul(l.Sub(l.oneToTwo(turn), l.number(1.5)), l.number(math.Pi/2))
	}
	square := l.Mul(angle, angle)
	x, y = l.Mul(r, l.polynomial(square, "cos")), l.Mul(r, l.Mul(angle, l.polynomial(square, "sin")))
	x = gen.Apply(VPXOR, l.shiftLeft(turn, 8*l.Size-1), x)
	choose, swap := gen.Pick(l.Precision, VBLENDVPS, VBLENDVPD), l.shiftLeft(turn, 8*l.Size-2)
	return l.Zip(gen.Apply(choose, swap, y, x), gen.Apply(choose, swap, x, y))
}

// polynomial returns the value at x of one of the family's series.
func (l laws) polynomial(x gen.Reg, series string) gen.Reg {
	terms := gen.Numbers(gen.Pick(l.Precision, "single", "double"), series)
	sum := gen.Get(l.number(terms[len(terms)-1]))
	for k := len(terms) - 2; k >= 0; k-- {
		sum = l.Add(l.Mul(sum, x), l.number(terms[k]))
	}
	return sum
}
