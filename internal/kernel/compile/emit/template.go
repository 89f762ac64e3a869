package emit

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/gopherlab/gopherlab/internal/kernel/compile/check"
)

// Runtime is how generated code qualifies the names of package cellrt.
var Runtime = importName(check.RuntimePath) + "."

// Temporary returns a name for a local of generated code, which no name of the user's can be.
func Temporary(name string, number ...any) string {
	return "_" + name + check.Mark + fmt.Sprint(number...)
}

// A Template is Go code with fields to fill in. It is written on as many lines as
// read well, and comes out on one, so that the user's code keeps its line numbers.
//
//	$name   a field, or ${name} before a letter
//	@name   a temporary
//	$rt.F   a name of package cellrt
type Template struct{ text string }

// Fields are the values for a template's fields, by name.
type Fields map[string]any

var (
	openLine = regexp.MustCompile(`([{(:])\n\s*`)
	lineEnd  = regexp.MustCompile(`\n\s*`)
	blank    = regexp.MustCompile(`\$rt\.|[$@]\w+|\$\{\w+\}`)
)

// NewTemplate returns the template with the given text.
func NewTemplate(text string) Template {
	text = lineEnd.ReplaceAllString(openLine.ReplaceAllString(strings.TrimSpace(text), "$1 "), "; ")
	return Template{text}
}

// Fill returns the template's code. It panics if a field has no value.
func (t Template) Fill(fields Fields) string {
	return blank.ReplaceAllStringFunc(t.text, func(name string) string {
		value, ok := fields[strings.Trim(name, "${}")]
		switch {
		case name == "$rt.":
			return Runtime
		case name[0] == '@':
			return Temporary(name[1:])
		case !ok:
			panic(fmt.Sprintf("no value for %s in %s", name, t.text))
		}
		return fmt.Sprint(value)
	})
}

// Scoped returns code in a block with its temporaries, if it has any.
func Scoped(temporaries, code string) string {
	if temporaries == "" {
		return code
	}
	return "{ " + temporaries + code + " }"
}
