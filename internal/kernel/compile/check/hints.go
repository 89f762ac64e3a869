package check

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/gopherlab/gopherlab/internal/kernel/compile/goast"
)

// withHints adds to go/types' problems what a user of notebooks needs to know.
func (c *Cell) withHints(problems Problems) Problems {
	for i, p := range problems {
		problems[i].Text = cmp.Or(c.brokenName(p), p.Text) + c.earlierTypes(p) + vectorHint(p)
		if strings.Contains(p.Text, "operator ^ not defined") && vectorHint(p) == "" {
			problems[i].Text += "; for a power, multiply or use math.Pow"
		}
	}
	return problems
}

var undefinedName = regexp.MustCompile(`^undefined: (\S+)|\.(\S+) undefined \(type \*?(\w+) `)

// brokenName says why a name is undefined, if that is because it no longer compiles.
func (c *Cell) brokenName(p Problem) string {
	if m := undefinedName.FindStringSubmatch(p.Text); m != nil {
		for _, key := range []string{m[1], m[3] + "." + m[2]} {
			if e := c.Next.Names[key]; e != nil && e.Broken != "" {
				return fmt.Sprintf("%s no longer compiles: %s", key, e.Broken)
			}
		}
	}
	return ""
}

var word = regexp.MustCompile(`[\pL\pN_]+`)

// earlierTypes names the variables whose types have since been given other fields,
// since go/types calls both the old and the new one T.
func (c *Cell) earlierTypes(p Problem) (hint string) {
	inText, inCode := word.FindAllString(p.Text, -1), goast.Set{}
	for _, s := range c.sources {
		if s.Decl == p.decl { // a local may have been made from such a variable
			inCode = goast.VocabularyOf(s.Tree).Used
		}
	}
	for _, name := range inCode.Sorted() {
		if v := c.Next.Names[name]; v.IsVariable() && v.from != c.From {
			if t := c.Next.OutdatedType(v); t != "" && (slices.Contains(inText, t) || slices.Contains(inText, name)) {
				hint += fmt.Sprintf(" (%s is of the earlier type %s; declare it again)", name, t)
			}
		}
	}
	return hint
}

var (
	arrayType = regexp.MustCompile(`\*ops\.(Vector|Grid)\d?\[`)
	// What to write for a vector and for a grid, by a part of go/types' message.
	arrayHints = []struct{ message, vector, grid string }{
		{"cannot index", "write v.At(i) or v.Set(i, x); v.Host() returns a slice",
			"write g.At(i, j) or g.Set(i, j, x)"},
		{"more than one index", "write v.At(i)", "write g.At(i, j)"},
		{"cannot slice", "write v.Slice(lo, hi)", "g.Host() returns a slice"},
		{"for built-in len", "write v.Len()", "write g.Shape()"},
		{"cannot range over", "range over v.Host(), or use ops.For", "range over g.Host(), or use ops.For2"},
		{"invalid operation", "write ops.Add(nil, v, w), ops.Scale(nil, a, v), or any formula in ops.Map",
			"write the formula for one point, in ops.For2 or ops.For3"},
	}
)

// vectorHint says what to write in place of an operator on a vector or a grid, which Go does not have.
func vectorHint(p Problem) string {
	m := arrayType.FindStringSubmatch(p.Text)
	for _, h := range arrayHints {
		if m == nil || !strings.Contains(p.Text, h.message) {
			continue
		} else if m[1] == "Grid" {
			return "; " + h.grid
		}
		return "; " + h.vector
	}
	return ""
}
