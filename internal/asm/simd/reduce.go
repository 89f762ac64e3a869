package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"

	"github.com/gopherlab/gopherlab/internal/asm/gen"
)

// ahead is how many bytes ahead a reduction fetches.
const ahead = 512

// A reducer makes the loops of portableGather.
type reducer struct {
	gen.Precision
	width       int    // numbers a turn, each into its own lane
	sets        [2]Mem // of lanes
	x, y, bytes Register
}

func reductions(p gen.Precision) {
	gen.Func(p.Name("gather"))
	width, lanes := gen.Const("width"), Mem{Base: gen.Arg("l")}
	r := reducer{p, width, [2]Mem{lanes, lanes.Offset(8 * width)}, gen.Arg("x"), gen.Arg("y"), gen.Arg("bytes")}
	double := gen.Double
	gen.Switch("op", map[string]func(){
		"sum": r.gather(1, r.fetchOne, func(x, _ Mem, a, _ gen.Reg) { double.AddTo(a, widen(p, x)) }),
		"sumAbs": func() {
			signs := double.Signs()
			r.gather(1, r.fetchOne, func(x, _ Mem, a, _ gen.Reg) {
				double.AddTo(a, gen.Apply(VANDNPD, widen(p, x), signs))
			})()
		},
		"sumSquares": r.gather(1, r.fetchOne, func(x, _ Mem, a, _ gen.Reg) {
			u := widen(p, x)
			r.addProduct(a, u, u)
		}),
		"dot": r.gather(1, r.fetchTwo, func(x, y Mem, a, _ gen.Reg) { r.addProduct(a, widen(p, x), widen(p, y)) }),
		"dotComplex": r.gather(1, r.fetchTwo, func(x, y Mem, a, b gen.Reg) {
			u, v := widen(p, x), widen(p, y)
			r.addProduct(a, u, v)
			r.addProduct(b, u, exchanged(double, v))
		}),
		"sumModuli": r.gather(2, r.fetchOne, func(x, _ Mem, a, _ gen.Reg) {
			double.AddTo(a, double.Sqrt(squares(p, x)))
		}),
		"maxSquare": r.gather(2, r.fetchOne, func(x, _ Mem, largest, marks gen.Reg) {
			v := squares(p, x)
			double.MarkNaN(marks, v, v)
			VMAXPD(largest, v, largest)
		}),
		"maxValue":   r.maximum(func(v, _ gen.Reg) gen.Reg { return v }),
		"maxNegated": r.maximum(func(v, signs gen.Reg) gen.Reg { return gen.Apply(VXORPS, v, signs) }),
		"maxAbs":     r.maximum(func(v, signs gen.Reg) gen.Reg { return gen.Apply(VANDNPS, v, signs) }),
	})
}

// gather returns a loop in which so many numbers make one term. A step takes four terms into a
// register of each set. The lanes of a set start out equal.
func (r reducer) gather(numbers int, fetch func(at Register), step func(x, y Mem, first, second gen.Reg)) func() {
	return func() {
		lanes := make([][2]gen.Reg, r.width/numbers/doubles)
		for k := range lanes {
			lanes[k] = [2]gen.Reg{gen.Double.Broadcast(r.sets[0]), gen.Double.Broadcast(r.sets[1])}
		}
		gen.Sweep(r.bytes, r.width*r.Size, func(at Register) {
			fetch(at)
			for k, l := range lanes {
				o := k * numbers * doubles * r.Size
				step(gen.At(r.x, at, 1).Offset(o), gen.At(r.y, at, 1).Offset(o), l[0], l[1])
			}
		})
		for k, l := range lanes {
			VMOVUPD(l[0], r.sets[0].Offset(k*gen.Bytes))
			VMOVUPD(l[1], r.sets[1].Offset(k*gen.Bytes))
		}
		gen.Leave()
	}
}

func (r reducer) fetchOne(at Register) {
	for o := 0; o < r.width*r.Size; o += gen.Line {
		PREFETCHT0(gen.At(r.x, at, 1).Offset(ahead + o))
	}
}

// fetchTwo leaves double precision to the processor, which fetches far enough ahead only there.
func (r reducer) fetchTwo(at Register) {
	if r.Precision == gen.Single {
		r.fetchOne(at)
		PREFETCHT0(gen.At(r.y, at, 1).Offset(ahead))
	}
}

func (r reducer) addProduct(sum, u, v gen.Reg) {
	if r.Precision == gen.Single { // the product is exact in double precision, so fusing changes no bit
		VFMADD231PD(u, v, sum)
	} else {
		gen.Double.AddTo(sum, gen.Double.Mul(v, u))
	}
}

// maximum returns a loop that compares real numbers in their own precision, after a change of their signs.
func (r reducer) maximum(change func(v, signs gen.Reg) gen.Reg) func() {
	return func() {
		signs, marks := r.Signs(), gen.Zero()
		largest := make([]gen.Reg, r.width*r.Size/gen.Bytes)
		for k := range largest {
			if largest[k] = gen.Double.Broadcast(r.sets[0]); r.Precision == gen.Single {
				largest[k] = r.Broadcast(narrow(largest[k]))
			}
		}
		raise := gen.Pick(r.Precision, VMAXPS, VMAXPD)
		gen.Sweep(r.bytes, r.width*r.Size, func(at Register) {
			r.fetchOne(at)
			for k := 0; k < len(largest); k += 2 {
				from := gen.At(r.x, at, 1).Offset(k * gen.Bytes)
				u, v := change(gen.Get(from), signs), change(gen.Get(from.Offset(gen.Bytes)), signs)
				r.MarkNaN(marks, u, v)
				raise(largest[k], u, largest[k])
				raise(largest[k+1], v, largest[k+1])
			}
		})
		r.putWide(r.sets[0], largest...)
		r.putWide(r.sets[1], marks)
		gen.Leave()
	}
}

// putWide stores registers in double precision.
func (r reducer) putWide(to Mem, values ...gen.Reg) {
	for _, v := range values {
		wide := []gen.Reg{v}
		if r.Precision == gen.Single {
			high := XMM()
			VEXTRACTF128(U8(1), v, high)
			wide = []gen.Reg{widen(gen.Single, v.AsX()), widen(gen.Single, high)}
		}
		for _, w := range wide {
			VMOVUPD(w, to)
			to = to.Offset(gen.Bytes)
		}
	}
}
