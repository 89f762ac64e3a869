package params

import (
	"errors"
	"fmt"
	"go/ast"
	"go/constant"
	"go/parser"
	"go/token"
	"go/types"
	"math"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/gopherlab/gopherlab/internal/kernel/compile/goast"
)

// untyped returns a constant expression as one whose default type is t.
func untyped(t types.Type, expr string) string {
	switch tv, err := types.Eval(token.NewFileSet(), nil, token.NoPos, expr); {
	case err != nil || types.Identical(types.Default(tv.Type), t):
		return expr
	case t == types.Typ[types.Float64]:
		return "1.0 * (" + expr + ")"
	case t == types.Typ[types.Complex128]:
		return "0i + (" + expr + ")"
	default:
		return constant.ToInt(tv.Value).ExactString()
	}
}

// valueExpression returns Go for a value of type t. A value from outside
// cannot run code.
func valueExpression(t types.Type, value string) (string, error) {
	basic, _ := t.Underlying().(*types.Basic)
	list, _ := t.Underlying().(interface{ Elem() types.Type })
	text := strings.TrimSpace(value)
	x, notNumber := strconv.ParseFloat(text, 64)
	switch d, notDuration := time.ParseDuration(text); {
	case basic != nil && basic.Info()&types.IsString != 0:
		if unquoted, err := strconv.Unquote(value); err == nil && value[0] == '"' {
			value = unquoted
		}
		return strconv.Quote(value), nil
	case basic != nil && basic.Info()&types.IsBoolean != 0:
		b, err := strconv.ParseBool(strings.ToLower(text))
		return strconv.FormatBool(b), errors.Unwrap(err)
	case t.String() == "time.Duration" && notDuration == nil:
		return strconv.FormatInt(int64(d), 10), nil
	case list != nil && !strings.HasSuffix(text, "}"):
		if strings.HasPrefix(text, "[") != strings.HasSuffix(text, "]") {
			return "", errors.New(`its brackets do not match; in a sweep, put a list in double quotes`)
		}
		var entries []string
		inner := strings.TrimSuffix(strings.TrimPrefix(text, "["), "]")
		for entry := range strings.FieldsFuncSeq(inner, func(r rune) bool { return r == ',' }) {
			expr, err := valueExpression(list.Elem(), strings.TrimSpace(entry))
			if err != nil {
				return "", err
			}
			entries = append(entries, expr)
		}
		if array, ok := list.(*types.Array); ok && int64(len(entries)) != array.Len() {
			return "", fmt.Errorf("it needs %d entries", array.Len())
		}
		return types.TypeString(t, goast.ShortName) + "{" + strings.Join(entries, ", ") + "}", nil
	case basic != nil && basic.Info()&types.IsFloat != 0 && notNumber == nil && math.IsInf(x, 0):
		return fmt.Sprintf("%s(math.Inf(%.0f))", types.TypeString(t, goast.ShortName), math.Copysign(1, x)), nil
	}
	named, ok := types.Unalias(t).(*types.Named)
	if ok && goast.IsForeign(named.Obj()) && named.Obj().Pkg().Scope().Lookup(text) != nil {
		text = named.Obj().Pkg().Name() + "." + text // as AMG for solve.AMG
	}
	return plainExpression(text, t)
}

var padded = regexp.MustCompile(`^([-+]?)0+(\d+)$`)

// plainExpression checks that text has no call, and means to Go what it seems to.
func plainExpression(text string, t types.Type) (string, error) {
	text = padded.ReplaceAllString(text, "$1$2") // 010 is ten on a command line
	expr, err := parser.ParseExpr(text)
	if err != nil {
		return "", errors.New("it is no value")
	}
	if number, ok := expr.(*ast.BasicLit); ok && t.String() == "time.Duration" {
		return "", fmt.Errorf("give it a unit, as in %ss", number.Value)
	}
	for n := range ast.Preorder(expr) {
		switch n := n.(type) {
		case *ast.CallExpr, *ast.FuncLit:
			return "", errors.New("a parameter cannot call a function")
		case *ast.BasicLit:
			if padded.MatchString(n.Value) {
				return "", fmt.Errorf("to Go, %s is octal; leave out the first zero", n.Value)
			}
		case *ast.BinaryExpr:
			if n.Op == token.XOR {
				return "", errors.New("to Go, ^ is no power; write 1e3 or 1<<10")
			}
			rest, err := types.Eval(token.NewFileSet(), nil, token.NoPos,
				fmt.Sprintf("(%s) %% (%s) != 0", types.ExprString(n.X), types.ExprString(n.Y)))
			if n.Op == token.QUO && err == nil && constant.BoolVal(rest.Value) {
				return "", errors.New("that would divide integers and drop the remainder; write a decimal point")
			}
		}
	}
	return text, nil
}
