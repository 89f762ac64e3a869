package fuse

import (
	"fmt"
	"slices"
	"strings"
)

func (c *composer[T]) array(array int) string { return fmt.Sprintf("v%d", number(&c.arrays, array)) }

// entry returns the expression for an entry of v, given those of its arrays.
func entry(v Vec, of func(array int) string) string {
	switch {
	case v.isStored():
		return of(v.arrays[0])
	case v.arrays[0] == 0:
		return "T(1)"
	}
	return "(" + of(v.arrays[0]) + " * " + of(v.arrays[1]) + ")"
}

// gather returns the function through which a matrix reads any entry of v.
func (c *composer[T]) gather(v Vec) string {
	return "[&](uint32 j) { return " + entry(v, func(array int) string { return c.array(array) + "[j]" }) + "; }"
}

func (c *composer[T]) sumChunks(s step[T]) {
	c.line("m%d.sumChunks(%s, %s);", slices.Index(c.matrices, s.matrix), c.gather(s.gather), c.array(s.dst.array()))
}

// rows writes the functions compute and store of a phase, for takeRows. Within
// a row every array is loaded at most once and stored at most once. In a loop,
// the caches are asked to keep only what the next phase reads.
func (c *composer[T]) rows(ph, next *phase[T]) {
	once := func(array int) bool { return next != nil && !next.reads(array) }
	var code strings.Builder
	var stored []int
	held := map[int]string{} // the local that holds an array's entry
	locals := 0
	hold := func(array int, value string) {
		locals++
		held[array] = fmt.Sprintf("e%d", locals)
		fmt.Fprintf(&code, "T %s = %s;\n", held[array], value)
	}
	read := func(v Vec) string {
		return entry(v, func(array int) string {
			gathered := slices.ContainsFunc(ph.steps, func(s step[T]) bool { return slices.Contains(s.gather.arrays[:], array) })
			switch {
			case held[array] != "":
			case once(array) && !gathered:
				hold(array, "loadOnce("+c.array(array)+" + i)")
			default:
				hold(array, c.array(array)+"[i]")
			}
			return held[array]
		})
	}
	sums := 0
	for k, s := range ph.steps {
		value := c.value(k, s, read)
		if s.sum != nil {
			fmt.Fprintf(&code, "out.terms[%d] = %s;\n", sums, value)
			sums++
			continue
		}
		hold(s.dst.array(), value)
		number(&stored, s.dst.array())
	}
	var stores strings.Builder
	for k, array := range stored {
		fmt.Fprintf(&code, "out.stores[%d] = %s;\n", k, held[array])
		format := "%s[i] = out.stores[%d];\n"
		if once(array) {
			format = "storeOnce(%s + i, out.stores[%d]);\n"
		}
		fmt.Fprintf(&stores, format, c.array(array), k)
	}
	c.line("typedef Row<T, %d, %d> Out;", len(stored), sums)
	c.line("auto compute = [&](int64 row, int64 i) {\nOut out;\n%sreturn out;\n};", &code)
	c.line("auto store = [&](int64 i, const Out& out) {\n%s};", &stores)
}

// value returns the expression for what the k-th step of a phase gives in a
// row. It writes the step's coefficients out at once, ahead of the rows.
func (c *composer[T]) value(k int, s step[T], read func(Vec) string) string {
	var terms []string
	for j, t := range s.terms {
		term := read(t.vec)
		if t.coef != nil {
			c.line("const T c%d_%d = T(%s);", k, j, c.scalar(t.coef))
			term = fmt.Sprintf("c%d_%d * %s", k, j, term)
		}
		terms = append(terms, term)
	}
	switch s.kind {
	case dot:
		return fmt.Sprintf("conj(W(%s)) * W(%s)", terms[0], terms[1])
	case sumAbs:
		return fmt.Sprintf("W(abs(W(%s)))", terms[0])
	case invert:
		return "T(1) / " + terms[0]
	case apply:
		c.parts++
		return fmt.Sprintf("k%d.at<T>(i, round > 0, unusual%[1]d)", c.parts-1)
	case product:
		chunks := "nullptr"
		if s.chunks.n > 0 {
			chunks = c.array(s.chunks.array())
		}
		return fmt.Sprintf("m%d.product(row, %s, %s)", slices.Index(c.matrices, s.matrix), c.gather(s.gather), chunks)
	}
	return strings.Join(terms, " + ")
}
