package jit_test

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"strings"
)

// randomKernels returns a test file of kernels that use all types, operators and statements at random.
// Every product is converted, so that no device fuses it and all bits must agree.
func randomKernels(seed uint64, count int) string {
	text := "package cases\n\nimport (\n\"math\"\n\"math/bits\"\n\"testing\"\n)\n\nvar _, _ = math.Abs, bits.Len\n"
	for k := range count {
		g := &generator{Rand: rand.New(rand.NewPCG(seed, uint64(k)))}
		text += strings.NewReplacer("NUMBER", fmt.Sprint(k), "BODY", g.statements(3, 7)).Replace(randomKernel)
	}
	return text
}

const randomKernel = `
func TestRandomNUMBER(t *testing.T) {
	agree(t, 0, func(d *data) func(int) state {
		return func(i int) (s state) {
			s = d.start(i)
			var large [40]int32
			p, h := &s.f64, twice[int]
			bump := func(by int) int { s.int += by; return s.int }
			_, _, _, _ = large, p, h, bump
BODY
			s.i32 += large[uint(s.int)%40]
			return s
		}
	})
}
`

type generator struct {
	*rand.Rand
	loops  []string // the labels of those around
	labels int
}

// The fields of a state, and their types.
var (
	integers = []string{"int", "int", "i8", "i16", "i32", "u8", "u16", "u32", "u64"}
	floats   = []string{"f64", "f32"}
	goTypes  = strings.NewReplacer("int", "int", "i", "int", "u", "uint", "f", "float")
	holes    = regexp.MustCompile(`<\w+>`)
)

func (g *generator) oneOf(options ...string) string { return options[g.IntN(len(options))] }

// fill chooses a template, and makes an expression for each hole: <T> of the type t, <I> of any integer, <B> a bool, and so on.
func (g *generator) fill(t string, depth int, templates ...string) string {
	text := strings.NewReplacer("TYPE", goTypes.Replace(t), "SMALL", fmt.Sprint(1+g.IntN(70))).Replace(g.oneOf(templates...))
	return holes.ReplaceAllStringFunc(text, func(hole string) string {
		switch hole {
		case "<T>":
			return g.value(t, depth-1)
		case "<I>":
			return g.value(g.oneOf(integers...), depth-1)
		case "<F>":
			return g.value(g.oneOf(floats...), depth-1)
		case "<B>":
			return g.condition(depth - 1)
		case "<S>":
			return g.statements(depth-1, 3)
		case "<X>":
			return g.fill("int", depth, "i", "i+SMALL", "i-SMALL", "2*i+d.shift", "(i+d.shift)%d.n", "max(i-2, 0)", "min(i+3, d.n)",
				"i/d.n", "i&63", "d.n-i", "<T>", "d.shift", "before(i, d.n)")
		}
		return g.value(hole[1:len(hole)-1], depth-1)
	})
}

func (g *generator) value(t string, depth int) string {
	switch {
	case depth <= 0:
		return g.fill(t, 0, "s."+t, "s."+t, "s."+t, "TYPE(i)", "TYPE(d.shift)")
	case t[0] == 'f':
		return g.fill(t, depth, "(<T> + <T>)", "(<T> - <T>)", "TYPE(<T> * <T>)", "(<T> / <T>)", "(- <T>)", "TYPE(<I>)", "TYPE(<F>)",
			"min(<T>, <T>)", "max(<T>, 0.SMALL)", "TYPE(math.Sqrt(<f64>))", "TYPE(math.Floor(<f64>))", "TYPE(math.Abs(<f64>))", "twice(<T>)",
			"TYPE(d.grid.Wrap(<X>, <X>))", "TYPE(*p)", "TYPE(d.weights[uint(<X>)%50])", "TYPE(math.Round(<f64>))")
	}
	return g.fill(t, depth, "(<T> + <T>)", "(<T> - <T>)", "(<T> * <T>)", "(<T> & <T>)", "(<T> | <T>)", "(<T> ^ <T>)", "(<T> &^ <T>)",
		"(<T> / (<T> | 1))", "(<T> % (<T> | 1))", "(<T> / SMALL)", "(<T> % SMALL)", "(<T> % 8)", "(<T> << (<u8> % 70))", "(<T> >> (<I> & 127))",
		"(<T> << SMALL)", "(<T> >> SMALL)", "(- <T>)", "(^ <T>)", "TYPE(<I>)", "TYPE(<I>)", "TYPE(int64(<F>))", "TYPE(int32(<F>))",
		"min(<T>, <T>)", "max(<T>, SMALL)", "twice(<T>)", "pick(<B>, <T>, <T>)", "TYPE(h(<int>))", "TYPE(s.small[uint(<X>)%5])",
		"TYPE(large[uint(<X>)%40])", "TYPE(d.bytes.Wrap(<X>, 1))", "TYPE(d.points.At(wrapped(<X>, d.n)).id)", "TYPE(bits.OnesCount64(<u64>))")
}

func (g *generator) condition(depth int) string {
	t := g.oneOf(append(integers, floats...)...)
	if depth <= 0 {
		return g.fill(t, 1, "<T> < SMALL", "i%3 == 0", "d.shift > 2", "s.flag", "<T> >= <T>")
	}
	return g.fill(t, depth, "<T> < <T>", "<T> <= <T>", "<T> == <T>", "<T> != <T>", "(<B> && <B>)", "(<B> || <B>)", "!(<B>)", "<I>&1 == 0")
}

func (g *generator) statements(depth, most int) (text string) {
	for range 1 + g.IntN(most) + most/2 {
		text += g.statement(depth) + "\n"
	}
	return text
}

func (g *generator) statement(depth int) string {
	t := g.oneOf(append(integers, floats...)...)
	switch roll := g.IntN(12); {
	case roll < 2 && depth > 0:
		return g.fill(t, depth, "if <B> {\n<S>}", "if <B> {\n<S>} else {\n<S>}",
			"switch <int> & 3 {\ncase 0:\n<S>fallthrough\ncase 1, 2:\nif <B> { break }\n<S>default:\n<S>}")
	case roll < 4 && depth > 0:
		g.labels++
		label := fmt.Sprint("loop", g.labels)
		g.loops = append(g.loops, label)
		defer func() { g.loops = g.loops[:len(g.loops)-1] }()
		head := g.fill(t, 2, "for k := range 3", "for k := range d.shift", "for k := 0; k < <int>&7; k++", "for k := range s.small", "for k := i % 4; k < 5; k += 2")
		return fmt.Sprintf("%s:\n%s {\ns.int += k\nif %s { continue %[1]s }\n%[4]s}", label, head, g.condition(0), g.statements(depth-1, 2))
	case roll == 4 && len(g.loops) > 0:
		return g.fill(t, 2, "if <B> { "+g.oneOf("break ", "continue ")+g.oneOf(g.loops...)+" }", "if <B> && <B> { return }")
	case roll < 7:
		return g.fill(t, 2, "s.small[uint(<X>)%5] += <i16>", "large[uint(<X>)%40] = <i32>", "s.flag = <B>", "*p += <f64>",
			"if <B> { p = &s.other } else { p = &s.f64 }", "if <B> { h = negated }", "s.f64, s.other = s.other, <f64>", "s.u64 += uint64(bump(i))",
			"d.scratch.Set(i, int(<u8>%3), <int>)", "s.int ^= d.scratch.At(i, int(<u8>%3))", "s.mix(<int>)")
	}
	return g.fill(t, 3, "s."+t+" = <T>", "s."+t+" += <T>")
}
