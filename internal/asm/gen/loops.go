package gen

import (
	"fmt"

	. "github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/ir"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

var loops int

// Do writes the body of a loop, which ends by setting the flags, and jumps back with again.
func Do(again func(Op), body func()) {
	loops++
	name := fmt.Sprint("loop", loops)
	Label(name)
	body()
	again(LabelRef(name))
}

// Times repeats body as often as count says, which is at least once, and uses count up.
func Times(count Register, body func()) {
	Do(JNZ, func() {
		body()
		DECQ(count)
	})
}

// Sweep repeats body with an offset that runs from 0 to end, which is positive, in steps.
func Sweep(end Register, step int, body func(at Register)) {
	at := GP64()
	XORQ(at, at)
	Instruction(&ir.Instruction{Opcode: "PCALIGN", Operands: []Op{U8(Line)}}) // which avo does not know
	Do(JB, func() {
		body(at)
		ADDQ(Int(step), at)
		CMPQ(at, end)
	})
}

// Leave returns from a function that has used vector registers.
func Leave() {
	VZEROUPPER()
	RET()
}

// Int is a constant operand.
func Int(n int) Op {
	if n == int(int8(n)) {
		return I8(n)
	}
	return I32(n)
}

// At is the memory at base + scale·index.
func At(base, index Register, scale int) Mem {
	return Mem{Base: base, Index: index, Scale: uint8(scale)}
}

// Copy returns a new register with 64 bits from elsewhere.
func Copy(from Op) GPVirtual {
	r := GP64()
	MOVQ(from, r)
	return r
}

// Address returns a new register that points to some memory.
func Address(m Mem) GPVirtual {
	r := GP64()
	LEAQ(m, r)
	return r
}
