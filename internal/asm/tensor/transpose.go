package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"

	"github.com/gopherlab/gopherlab/internal/asm/gen"
)

// A square is the registers that are transposed together.
type square = [4]gen.Reg

// A mover moves four entries of all eight lanes between a tile and the runs.
type mover func(p gen.Precision, tile [4]Mem, runs [2][4]Mem)

// transposition writes a function that moves all entries. Its last step may overlap the one before.
func transposition(p gen.Precision, stem string, move mover) {
	gen.Func(p.Name(stem))
	lanes := gen.Const("lanes")
	tile, first, stride, left := gen.Arg("tile"), gen.Arg("runs"), inBytes("stride", p.Size), gen.Arg("n")
	threeStrides, four := gen.Address(gen.At(stride, stride, 2)), gen.Copy(I32(4))
	gen.Do(JMP, func() {
		var entries [4]Mem
		for k := range entries {
			entries[k] = Mem{Base: tile, Disp: k * lanes * p.Size}
		}
		var runs [2][4]Mem
		for half, r := range []Register{first, gen.Address(gen.At(first, stride, 4))} {
			runs[half] = [4]Mem{{Base: r}, gen.At(r, stride, 1), gen.At(r, stride, 2), gen.At(r, threeStrides, 1)}
		}
		move(p, entries, runs)
		SUBQ(four, left)
		JLE(LabelRef("done"))
		advance := gen.Copy(four)
		CMPQ(left, four)
		CMOVQLT(left, advance)
		CMOVQLT(four, left)
		LEAQ(gen.At(first, advance, p.Size), first)
		IMUL3Q(U8(lanes*p.Size), advance, advance)
		ADDQ(advance, tile)
	})
	Label("done")
	gen.Leave()
}

func load(p gen.Precision, tile [4]Mem, runs [2][4]Mem) {
	if p == gen.Double {
		for half := range runs {
			put(tile, half*gen.Bytes, flip(p, get(runs[half], 0)))
		}
		return
	}
	var s square
	for k := range s {
		low := YMM()
		VMOVUPS(runs[0][k], low.AsX())
		s[k] = gen.Apply(VINSERTF128, U8(1), runs[1][k], low)
	}
	put(tile, 0, flip(p, s))
}

func store(p gen.Precision, tile [4]Mem, runs [2][4]Mem) {
	if p == gen.Double {
		for half := range runs {
			put(runs[half], 0, flip(p, get(tile, half*gen.Bytes)))
		}
		return
	}
	for k, v := range flip(p, get(tile, 0)) {
		VMOVUPS(v.AsX(), runs[0][k])
		VEXTRACTF128(U8(1), v, runs[1][k])
	}
}

func get(from [4]Mem, offset int) (s square) {
	for k := range s {
		s[k] = gen.Get(from[k].Offset(offset))
	}
	return s
}

func put(to [4]Mem, offset int, s square) {
	for k, v := range s {
		VMOVUPS(v, to[k].Offset(offset))
	}
}

// flip transposes one 4×4 matrix of doubles, or one of singles in each half of the registers.
func flip(p gen.Precision, s square) (t square) {
	a, b := p.Zip(s[0], s[1])
	c, d := p.Zip(s[2], s[3])
	if p == gen.Single {
		t[0], t[1] = gen.Double.Zip(a, c)
		t[2], t[3] = gen.Double.Zip(b, d)
		return t
	}
	const lowHalves, highHalves = U8(0x20), U8(0x31)
	return square{gen.Apply(VPERM2F128, lowHalves, c, a), gen.Apply(VPERM2F128, lowHalves, d, b),
		gen.Apply(VPERM2F128, highHalves, c, a), gen.Apply(VPERM2F128, highHalves, d, b)}
}
