// Command spmv writes the products of the family spmv.
package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"

	"github.com/gopherlab/gopherlab/internal/asm/gen"
)

func main() {
	gen.Write("spmv", "product_amd64.s", func() {
		// Ones and then as many zeros, from which masks are loaded.
		masks, half := GLOBL("masks", RODATA|NOPTR), 8*gen.Const("rowWindow")
		for o := 0; o < 2*half; o += 8 {
			DATA(o, []I64{-1, 0}[o/half])
		}
		for _, p := range gen.Precisions {
			sumTerms(p)
			sumRows(p, masks.Offset(half))
		}
	})
}

// sumTerms adds up the bands for some registers of rows at a time.
func sumTerms(p gen.Precision) {
	const ahead = 256 // the processor cannot follow dozens of bands by itself
	gen.Func(p.Name("sumTerms"))
	dst, bytes, terms, count := gen.Arg("dst"), gen.Arg("bytes"), gen.Arg("terms"), gen.Arg("count")
	termSize, fields := p.Layout("term")
	step, marks := gen.Const("bandStep"), gen.Zero()
	gen.Sweep(bytes, step, func(at Register) {
		sums := make([]gen.Reg, step/gen.Bytes)
		for k := range sums {
			sums[k] = gen.Zero()
		}
		term := gen.Copy(terms)
		gen.Times(gen.Copy(count), func() {
			a := gen.At(gen.Copy(Mem{Base: term, Disp: fields["a"]}), at, 1)
			x := gen.At(gen.Copy(Mem{Base: term, Disp: fields["x"]}), at, 1)
			for o := 0; o < step; o += gen.Line {
				PREFETCHT0(a.Offset(ahead + o))
			}
			for k, sum := range sums {
				p.AddTo(sum, p.Mul(gen.Get(a.Offset(k*gen.Bytes)), x.Offset(k*gen.Bytes)))
			}
			ADDQ(gen.Int(termSize), term)
		})
		for k, sum := range sums {
			VMOVUPS(sum, gen.At(dst, at, 1).Offset(k*gen.Bytes))
		}
		for k := 0; k < len(sums); k += 2 {
			p.MarkNaN(marks, sums[k], sums[k+1])
		}
	})
	VPTEST(marks, marks)
	SETNE(gen.Place(Return("anyNaN")))
	gen.Leave()
}

// sumRows takes a window of a row's entries at a time, and masks those past its end. zeros follows the masks' ones.
func sumRows(p gen.Precision, zeros Mem) {
	const ahead = 256 // entries
	gen.Func(p.Name("sumRows"))
	dst, ptr, col, val, x := gen.Arg("dst"), gen.Arg("ptr"), gen.Arg("col"), gen.Arg("val"), gen.Arg("x")
	window := gen.Const("rowWindow")
	masks, whole := gen.Address(zeros), gen.Copy(I32(-window))
	gen.Times(gen.Arg("rows"), func() {
		entry, end := gen.Copy(Mem{Base: ptr}), gen.Copy(Mem{Base: ptr, Disp: 8})
		columns, values := gen.At(col, entry, 4), gen.At(val, entry, p.Size)
		sums := XMM() // of the even and of the odd entries
		VXORPS(sums, sums, sums)
		gen.Do(JLT, func() {
			PREFETCHT0(values.Offset(ahead * p.Size))
			PREFETCHT0(columns.Offset(ahead * 4))
			counted := gen.Copy(entry) // minus the number of entries that count
			SUBQ(end, counted)
			CMPQ(counted, whole)
			CMOVQLT(whole, counted)
			for k := 0; k < window; k += 4 {
				four := gather(p, x, columns.Offset(4*k))
				gen.Pick(p, VMULPS, VMULPD)(values.Offset(k*p.Size), four, four)
				VANDPS(gen.At(masks, counted, p.Size).Offset(k*p.Size), four, four)
				last := XMM()
				if p == gen.Single {
					VMOVHLPS(four, four, last)
				} else {
					VEXTRACTF128(U8(1), four, last)
				}
				p.AddTo(sums, four.AsX())
				p.AddTo(sums, last)
			}
			ADDQ(gen.Int(window), entry)
			CMPQ(entry, end)
		})
		gen.Pick(p, VHADDPS, VHADDPD)(sums, sums, sums)
		gen.Pick(p, VMOVSS, VMOVSD)(sums, Mem{Base: dst})
		ADDQ(gen.Int(p.Size), dst)
		ADDQ(gen.Int(8), ptr)
	})
	gen.Leave()
}

// gather returns the entries of x at four columns. Single loads are faster than a gather instruction.
func gather(p gen.Precision, x Register, columns Mem) gen.Reg {
	entry := func(k int) Mem {
		column := GP64()
		MOVL(columns.Offset(4*k), column.As32())
		return gen.At(x, column, p.Size)
	}
	if p == gen.Single {
		four := XMM()
		VMOVSS(entry(0), four)
		for k := 1; k < 4; k++ {
			VINSERTPS(U8(k<<4), entry(k), four, four)
		}
		return four
	}
	two := func(k int) gen.Reg {
		v := YMM()
		VMOVSD(entry(k), v.AsX())
		VMOVHPD(entry(k+1), v.AsX(), v.AsX())
		return v
	}
	low, high := two(0), two(2)
	return gen.Apply(VINSERTF128, U8(1), high.AsX(), low)
}
