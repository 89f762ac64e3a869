package compile

import (
	"context"
	"errors"
	"fmt"
	"go/ast"
	"go/constant"
	"go/parser"
	"go/token"
	"go/types"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/gopherlab/gopherlab/kernel/syntax"
)

// Override returns a statement that gives another value to one of the variables
// or constants that a planned cell declares. The value is as typed on a command
// line: a string needs no quotes, and a list no type.
func (p *Plan) Override(ctx context.Context, name, value string) (string, error) {
	var known []string
	for _, e := range p.Next.names {
		if _, isConst := e.obj.(*types.Const); isConst && e.decl.from == p.from || slices.Contains(p.declared, e) {
			known = append(known, e.key)
		}
	}
	if slices.Sort(known); !slices.Contains(known, name) {
		return "", fmt.Errorf("%s is not a parameter; the parameters are: %s", name, strings.Join(known, ", "))
	}
	obj := p.Next.names[name].obj
	t := types.Default(obj.Type())
	p.Next.mu.Lock()
	typeText := types.TypeString(t, shortName)
	expr, err := valueExpression(t, value)
	p.Next.mu.Unlock()
	code := fmt.Sprintf("%s = %s", name, expr)
	if _, isConst := obj.(*types.Const); isConst {
		code = fmt.Sprintf("const %s %s = %s", name, typeText, expr)
	}
	if err == nil {
		_, err = p.Next.Plan(ctx, syntax.Split(code, p.Next.Defines), 0)
	}
	if problems := Problems(nil); errors.As(err, &problems) {
		err = errors.New(problems[0].Text)
	}
	if err != nil {
		return "", fmt.Errorf("parameter %s has type %s, which %q is not: %w", name, typeText, value, err)
	}
	if _, isConst := obj.(*types.Const); isConst && t != obj.Type() {
		code = fmt.Sprintf("const %s = %s", name, untyped(t, expr))
	}
	return code, nil
}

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

// valueExpression returns Go for a value of type t. It has no calls, so that a
// value from outside cannot run code.
func valueExpression(t types.Type, value string) (string, error) {
	basic, _ := t.Underlying().(*types.Basic)
	list, _ := t.Underlying().(interface{ Elem() types.Type })
	text := strings.TrimSpace(value)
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
		var entries []string
		for entry := range strings.FieldsFuncSeq(strings.Trim(text, "[]"), func(r rune) bool { return r == ',' }) {
			expr, err := valueExpression(list.Elem(), strings.TrimSpace(entry))
			if err != nil {
				return "", err
			}
			entries = append(entries, expr)
		}
		return types.TypeString(t, shortName) + "{" + strings.Join(entries, ", ") + "}", nil
	}
	if digits := strings.TrimLeft(text, "0"); digits != "" && strings.Trim(digits, "0123456789") == "" {
		text = digits // 010 is ten on a command line
	}
	expr, err := parser.ParseExpr(text)
	if err != nil {
		return "", errors.New("it is no value")
	}
	for n := range ast.Preorder(expr) {
		switch n := n.(type) {
		case *ast.CallExpr, *ast.FuncLit:
			return "", errors.New("a parameter cannot call a function")
		case *ast.BinaryExpr:
			if x, ok := n.X.(*ast.BasicLit); ok && n.Op == token.QUO && x.Kind == token.INT && basic != nil && basic.Info()&types.IsInteger == 0 {
				return "", errors.New("that would divide integers; write a decimal point")
			}
		}
	}
	return text, nil
}
