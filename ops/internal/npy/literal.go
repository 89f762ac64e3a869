package npy

import (
	"regexp"
	"strings"

	"go.starlark.net/syntax"
)

// long is how Python 2 wrote some extents.
var long = regexp.MustCompile(`\b(\d+)L([,)])`)

// escapes mends the one that differs: \xa0 is a character in Python, and a byte in Starlark.
var escapes = strings.NewReplacer(`\\`, `\\`, `\x`, `\u00`)

// parseLiteral returns the value of a header, which is a literal of Python's: a string, int64 or bool,
// a []any for a list or a tuple, or a map[string]any. Anything else is nil. Starlark has the
// same literals, and its parser, unlike npyio's, takes them in any layout and does not panic.
func parseLiteral(text string) any {
	text = escapes.Replace(long.ReplaceAllString(text, "$1$2"))
	tree, err := new(syntax.FileOptions).ParseExpr("header", "("+text+")", 0)
	if err != nil {
		return nil
	}
	return valueOf(tree)
}

func valueOf(e syntax.Expr) any {
	switch e := e.(type) {
	case *syntax.Literal:
		return e.Value
	case *syntax.Ident:
		return map[string]any{"True": true, "False": false}[e.Name]
	case *syntax.ParenExpr:
		return valueOf(e.X)
	case *syntax.TupleExpr:
		return valuesOf(e.List)
	case *syntax.ListExpr:
		return valuesOf(e.List)
	case *syntax.DictExpr:
		values := map[string]any{}
		for _, item := range e.List {
			entry := item.(*syntax.DictEntry)
			key, _ := valueOf(entry.Key).(string)
			values[key] = valueOf(entry.Value)
		}
		return values
	}
	return nil
}

func valuesOf(list []syntax.Expr) []any {
	values := make([]any, len(list))
	for i, e := range list {
		values[i] = valueOf(e)
	}
	return values
}
