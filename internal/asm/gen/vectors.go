package gen

import (
	"fmt"
	"math"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

// Bytes of a vector register, and of a cache line.
const (
	Bytes = 32
	Line  = 64
)

// A Reg is a vector register.
type Reg = VecVirtual

// A Precision is a type of real numbers. Its methods leave their results in new registers.
type Precision struct{ Size int }

// The precisions of float32 and float64.
var (
	Single     = Precision{4}
	Double     = Precision{8}
	Precisions = []Precision{Single, Double}
)

// Pick returns the first of two things for single precision, and the second for double.
func Pick[T any](p Precision, single, double T) T {
	if p == Single {
		return single
	}
	return double
}

// Name returns a function's name with the bits of p at its end.
func (p Precision) Name(stem string) string { return fmt.Sprint(stem, 8*p.Size) }

// Apply returns a new register with the result of an instruction, whose operands are in the assembler's order.
func Apply(instruction any, operands ...Op) Reg {
	out := YMM()
	switch f := instruction.(type) { // avo's instructions have several signatures
	case func(Op, Op):
		f(operands[0], out)
	case func(Op, Op, Op):
		f(operands[0], operands[1], out)
	case func(Op, Op, Op, Op):
		f(operands[0], operands[1], operands[2], out)
	default:
		f.(func(...Op))(append(operands, out)...)
	}
	return out
}

// Get loads a vector.
func Get(from Mem) Reg { return Apply(VMOVUPS, from) }

// Zero returns a vector of zeros.
func Zero() Reg {
	v := YMM()
	VXORPS(v, v, v)
	return v
}

// Bits returns a vector whose every number has these bits.
func (p Precision) Bits(bits uint64) Reg {
	x := XMM()
	VMOVQ(Copy(U64(bits)), x)
	return Apply(Pick(p, VPBROADCASTD, VPBROADCASTQ), x)
}

// BitsOf returns the bits of x, rounded.
func (p Precision) BitsOf(x float64) uint64 {
	return Pick(p, uint64(math.Float32bits(float32(x))), math.Float64bits(x))
}

var constants = map[uint64]Mem{}

// Constant is Bits in memory, which takes no register.
func (p Precision) Constant(bits uint64) Mem {
	bits = Pick(p, bits<<32|bits, bits)
	if _, known := constants[bits]; !known {
		constants[bits] = GLOBL(fmt.Sprintf("bits%016x", bits), RODATA|NOPTR)
		for o := 0; o < Bytes; o += 8 {
			DATA(o, U64(bits))
		}
	}
	return constants[bits]
}

// Signs returns a vector with only the sign bits set.
func (p Precision) Signs() Reg { return p.Bits(1 << (8*p.Size - 1)) }

// Broadcast returns a vector whose every number is the one at from.
func (p Precision) Broadcast(from Op) Reg { return Apply(Pick(p, VBROADCASTSS, VBROADCASTSD), from) }

// Add returns a + b.
func (p Precision) Add(a Reg, b Op) Reg { return Apply(Pick(p, VADDPS, VADDPD), b, a) }

// AddTo adds v to sum, in place.
func (p Precision) AddTo(sum Register, v Op) { Pick(p, VADDPS, VADDPD)(v, sum, sum) }

// Sub returns a − b.
func (p Precision) Sub(a Reg, b Op) Reg { return Apply(Pick(p, VSUBPS, VSUBPD), b, a) }

// Mul returns a·b.
func (p Precision) Mul(a Reg, b Op) Reg { return Apply(Pick(p, VMULPS, VMULPD), b, a) }

// Div returns a/b.
func (p Precision) Div(a Reg, b Op) Reg { return Apply(Pick(p, VDIVPS, VDIVPD), b, a) }

// Sqrt returns √a.
func (p Precision) Sqrt(a Reg) Reg { return Apply(Pick(p, VSQRTPS, VSQRTPD), a) }

// MarkNaN sets all bits of those numbers in marks for which a or b is NaN.
func (p Precision) MarkNaN(marks, a, b Reg) {
	const unordered = 3
	VORPS(Apply(Pick(p, VCMPPS, VCMPPD), U8(unordered), a, b), marks, marks)
}

// Unzip returns the first (0) or the second (1) numbers of the pairs in u and v. Like Zip,
// it works within each half of the registers.
func (p Precision) Unzip(u, v Reg, which int) Reg {
	if p == Single {
		return Apply(VSHUFPS, []U8{0b10_00_10_00, 0b11_01_11_01}[which], v, u)
	}
	return Apply([]any{VUNPCKLPD, VUNPCKHPD}[which], v, u)
}

// Zip returns the pairs of a's and b's numbers.
func (p Precision) Zip(a, b Reg) (low, high Reg) {
	return Apply(Pick(p, VUNPCKLPS, VUNPCKLPD), b, a), Apply(Pick(p, VUNPCKHPS, VUNPCKHPD), b, a)
}
