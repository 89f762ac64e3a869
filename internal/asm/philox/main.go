// Command philox writes the generator and the laws of the family philox.
package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"

	"github.com/gopherlab/gopherlab/internal/asm/gen"
)

func main() {
	gen.Write("philox", "philox_amd64.s", func() {
		blocks()
		for _, p := range gen.Precisions {
			transform(p)
		}
	})
}

// A group is the four words of four blocks. A word is the low half of 64 bits.
type group = [4]gen.Reg

// blocks writes Stream.Block for two groups at a time.
func blocks() {
	order := GLOBL("order", RODATA|NOPTR) // of a group's blocks in a register, which store undoes
	for i, block := range []U64{0, 2, 1, 3} {
		DATA(8*i, block)
	}
	four := ConstData("four", U64(4))

	gen.Func("blocks")
	dst, key, lane := gen.Arg("dst"), gen.Address(gen.Place(Param("key"))), gen.Address(gen.Place(Param("lane")))
	counters := gen.Apply(VPADDQ, order, gen.Apply(VPBROADCASTQ, gen.Place(Param("first"))))
	constants := func(stem string) [2]gen.Reg {
		return [2]gen.Reg{gen.Double.Bits(uint64(gen.Const(stem + "0"))), gen.Double.Bits(uint64(gen.Const(stem + "1")))}
	}
	halves := func(of Register) [2]gen.Reg {
		return [2]gen.Reg{gen.Apply(VPBROADCASTD, Mem{Base: of}), gen.Apply(VPBROADCASTD, Mem{Base: of, Disp: 4})}
	}
	multipliers, bumps := constants("multiplier"), constants("bump")
	gen.Times(gen.Arg("eights"), func() {
		keys := halves(key)
		var groups [2]group
		for i := range groups {
			high := halves(lane)
			groups[i] = group{gen.Apply(VMOVDQA, counters), gen.Apply(VPSRLQ, U8(32), counters), high[0], high[1]}
			VPADDQ(gen.Apply(VPBROADCASTQ, four), counters, counters)
		}
		for range gen.Const("rounds") {
			for i := range groups {
				groups[i] = round(groups[i], multipliers, keys)
			}
			for k := range keys {
				VPADDD(bumps[k], keys[k], keys[k])
			}
		}
		for _, g := range groups {
			store(Mem{Base: dst}, g)
			ADDQ(gen.Int(2*gen.Bytes), dst)
		}
	})
	gen.Leave()
}

// round works in place, since all registers are in use.
func round(c group, multipliers, keys [2]gen.Reg) group {
	for k := range keys {
		VPMULUDQ(multipliers[k], c[2*k], c[2*k])
		VPXOR(keys[k], c[2*k+1], c[2*k+1])
	}
	const highHalves = U8(0b10_11_00_01)
	VPXOR(gen.Apply(VPSHUFD, highHalves, c[2]), c[1], c[1])
	VPXOR(gen.Apply(VPSHUFD, highHalves, c[0]), c[3], c[3])
	return group{c[1], c[2], c[3], c[0]}
}

func store(to Mem, g group) {
	for k := 0; k < len(g); k += 2 {
		VPSLLQ(U8(32), g[k+1], g[k+1])
		VPBLENDD(U8(0b10101010), g[k+1], g[k], g[k])
	}
	for i, unpack := range []func(...Op){VPUNPCKLQDQ, VPUNPCKHQDQ} {
		unpack(g[2], g[0], g[1])
		VMOVDQU(g[1], to.Offset(i*gen.Bytes))
	}
}
