// Command spalg writes the accumulator's loops in the family spalg.
package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"

	"github.com/gopherlab/gopherlab/internal/asm/gen"
)

func main() {
	gen.Write("spalg", "loops_amd64.s", func() {
		gen.Func("countFast")
		walk{}.write()
		gather()
		sort()
	})
}

// A walk visits the entries of some rows and counts their columns. Its hooks may be nil.
type walk struct {
	fetch func(entry Register)                // is given the first entry of a row that comes soon
	row   func(at Register)                   // is given the place of each row's number
	entry func(entry, column, count Register) // comes before its column is counted
}

func (w walk) write() {
	const ahead = 16 // rows, for their offsets; their entries are fetched from half as far
	rows := gen.Word(Param("rows").Base())
	end := gen.Address(gen.At(rows, gen.Word(Param("rows").Len()), 4))
	horizon := gen.Address(gen.At(rows, gen.Word(Param("rows").Cap()), 4).Offset(-4 * ahead))
	ptr, col, stamps, stamp := gen.Arg("ptr"), gen.Arg("col"), gen.Arg("stamps"), Load(Param("stamp"), GP32())
	count := gen.Copy(I32(0))

	Label("row")
	CMPQ(rows, end)
	JAE(LabelRef("done"))
	CMPQ(rows, horizon)
	JAE(LabelRef("near"))
	PREFETCHT0(gen.At(ptr, index(Mem{Base: rows, Disp: 4 * ahead}), 8))
	soon := gen.Copy(gen.At(ptr, index(Mem{Base: rows, Disp: 4 * ahead / 2}), 8))
	PREFETCHT0(gen.At(col, soon, 4))
	if w.fetch != nil {
		w.fetch(soon)
	}
	Label("near")
	if w.row != nil {
		w.row(rows)
	}
	offsets := gen.At(ptr, index(Mem{Base: rows}), 8)
	entry, last := gen.Copy(offsets), gen.Copy(offsets.Offset(8))
	ADDQ(gen.Int(4), rows)
	CMPQ(entry, last)
	JAE(LabelRef("row"))
	gen.Do(JB, func() {
		column := index(gen.At(col, entry, 4))
		if w.entry != nil {
			w.entry(entry, column, count)
		}
		CMPL(gen.At(stamps, column, 4), stamp) // which is above all earlier ones, so a new column carries
		ADCQ(gen.Int(0), count)
		MOVL(stamp, gen.At(stamps, column, 4))
		INCQ(entry)
		CMPQ(entry, last)
	})
	JMP(LabelRef("row"))

	Label("done")
	Store(count, ReturnIndex(0))
	RET()
}

// index loads an int32 that is not negative.
func index(from Mem) GPVirtual {
	r := GP64()
	MOVL(from, r.As32())
	return r
}

func gather() {
	gen.Func("gatherFast")
	val, sums, found, scale := gen.Arg("val"), gen.Arg("sums"), gen.Arg("found"), XMM()
	walk{
		fetch: func(entry Register) { PREFETCHT0(gen.At(val, entry, 8)) },
		row: func(at Register) { // no register is left to keep the scales in
			offset := gen.Copy(at)
			SUBQ(gen.Place(Param("rows").Base()), offset)
			MOVSD(gen.At(gen.Arg("scales"), offset, 2), scale)
		},
		entry: func(entry, column, count Register) {
			v := XMM()
			MOVSD(gen.At(val, entry, 8), v)
			MULSD(scale, v)
			ADDSD(gen.At(sums, column, 8), v)
			MOVSD(v, gen.At(sums, column, 8))
			MOVL(column.(GPVirtual).As32(), gen.At(found, count, 4))
		},
	}.write()
}

// sort ranks as many columns at a time as may be read past the last.
func sort() {
	gen.Func("sortFast")
	group := gen.Const("overread")
	sorted, columns, n := gen.Arg("sorted"), gen.Word(Param("columns").Base()), gen.Word(Param("columns").Len())
	ranks, next := AllocLocal(4*group), gen.Copy(I32(0))
	gen.Do(JB, func() {
		var own, smaller []gen.Reg
		for o := 0; o < 4*group; o += gen.Bytes {
			own, smaller = append(own, gen.Get(gen.At(columns, next, 4).Offset(o))), append(smaller, gen.Zero())
		}
		k := gen.Copy(n)
		gen.Times(k, func() {
			other := gen.Apply(VPBROADCASTD, gen.At(columns, k, 4).Offset(-4))
			for i, count := range smaller {
				VPSUBD(gen.Apply(VPCMPGTD, other, own[i]), count, count) // true is −1
			}
		})
		for i, count := range smaller {
			VMOVDQU(count, ranks.Offset(i*gen.Bytes))
		}
		end := gen.Address(Mem{Base: next, Disp: group})
		CMPQ(end, n)
		CMOVQHI(n, end)
		gen.Do(JB, func() {
			MOVL(index(gen.At(columns, next, 4)).As32(), gen.At(sorted, index(ranks.Idx(k, 4)), 4))
			INCQ(k)
			INCQ(next)
			CMPQ(next, end)
		})
		CMPQ(next, n)
	})
	gen.Leave()
}
