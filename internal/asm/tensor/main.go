// Command tensor writes the loops of lanes.go in the family tensor.
package main

import (
	"math/bits"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"

	"github.com/gopherlab/gopherlab/internal/asm/gen"
)

func main() {
	gen.Write("tensor", "lanes_amd64.s", func() {
		for _, p := range gen.Precisions {
			contract(p)
			elementwise(p)
			transposition(p, "load", load)
			transposition(p, "store", store)
		}
	})
}

// inBytes loads a parameter that counts items whose size is a power of two.
func inBytes(parameter string, size int) Register {
	n := gen.Arg(parameter)
	SHLQ(U8(bits.TrailingZeros(uint(size))), n)
	return n
}

// contract computes two rows at a time. An odd last row is computed twice.
func contract(p gen.Precision) {
	gen.Func(p.Name("contract"))
	entry := gen.Const("lanes") * p.Size
	to, from, inner, rowBytes := gen.Arg("to"), gen.Arg("from"), inBytes("inner", entry), inBytes("cols", p.Size)
	gen.Times(gen.Arg("outer"), func() {
		row, left, walker := gen.Arg("m"), gen.Arg("rows"), GP64()
		gen.Do(JG, func() {
			// The distances to the second row, in the matrix and in the result.
			nextRow, nextResult, k := gen.Copy(rowBytes), gen.Copy(inner), GP64()
			XORQ(k, k)
			CMPQ(left, gen.Int(1))
			CMOVQEQ(k, nextRow)
			CMOVQEQ(k, nextResult)
			rowEnd := gen.Address(gen.At(row, rowBytes, 1))
			gen.Do(JB, func() {
				LEAQ(gen.At(from, k, 1), walker)
				column, sums := gen.Copy(row), make([][2]gen.Reg, entry/gen.Bytes)
				for i := range sums {
					sums[i] = [2]gen.Reg{gen.Zero(), gen.Zero()}
				}
				gen.Do(JB, func() {
					weights := [2]gen.Reg{p.Broadcast(Mem{Base: column}), p.Broadcast(gen.At(column, nextRow, 1))}
					for i, pair := range sums {
						u := gen.Get(Mem{Base: walker, Disp: i * gen.Bytes})
						for r, sum := range pair {
							p.AddTo(sum, p.Mul(u, weights[r]))
						}
					}
					ADDQ(inner, walker)
					ADDQ(gen.Int(p.Size), column)
					CMPQ(column, rowEnd)
				})
				for i, pair := range sums {
					VMOVUPS(pair[0], Mem{Base: to, Disp: i * gen.Bytes})
					VMOVUPS(pair[1], gen.At(to, nextResult, 1).Offset(i*gen.Bytes))
				}
				ADDQ(gen.Int(entry), to)
				ADDQ(gen.Int(entry), k)
				CMPQ(k, inner)
			})
			ADDQ(nextResult, to)
			LEAQ(gen.At(row, rowBytes, 2), row)
			SUBQ(gen.Int(2), left)
		})
		// The walker has stopped at the last entry of the next block's first line.
		LEAQ(Mem{Base: walker, Disp: entry}, from)
		SUBQ(inner, from)
	})
	gen.Leave()
}

func elementwise(p gen.Precision) {
	gen.Func(p.Name("elementwise"))
	dst, a, b, bytes := gen.Arg("dst"), gen.Arg("a"), gen.Arg("b"), gen.Arg("bytes")
	each := func(step func(dst Mem, a gen.Reg, b Mem) gen.Reg) func() {
		return func() {
			gen.Sweep(bytes, gen.Bytes, func(at Register) {
				VMOVUPS(step(gen.At(dst, at, 1), gen.Get(gen.At(a, at, 1)), gen.At(b, at, 1)), gen.At(dst, at, 1))
			})
			gen.Leave()
		}
	}
	gen.Switch("s", map[string]func(){
		"set":      each(func(_ Mem, a gen.Reg, b Mem) gen.Reg { return p.Mul(a, b) }),
		"add":      each(func(dst Mem, a gen.Reg, b Mem) gen.Reg { return p.Add(gen.Get(dst), p.Mul(a, b)) }),
		"subtract": each(func(dst Mem, a gen.Reg, b Mem) gen.Reg { return p.Sub(gen.Get(dst), p.Mul(a, b)) }),
		"quotient": each(func(_ Mem, a gen.Reg, b Mem) gen.Reg { return p.Div(a, b) }),
		"root":     each(func(_ Mem, a gen.Reg, _ Mem) gen.Reg { return p.Sqrt(a) }),
	})
}
