package check

import (
	"fmt"
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"slices"
	"strconv"

	"github.com/gopherlab/gopherlab/internal/kernel/compile/goast"
)

// advise warns of what is good Go, and seldom what someone who writes a formula means.
func (c *Cell) advise() {
	found := c.keptTypes
	for _, s := range append(slices.Clip(c.Declarations), c.Statements) {
		ast.PreorderStack(s.Tree, nil, func(n ast.Node, stack []ast.Node) bool {
			x, _ := n.(*ast.BinaryExpr)
			switch {
			case x == nil:
			case x.Op == token.QUO && c.dropsRemainder(x, stack):
				const text = "%s divides integers, and is %v; for a fraction, write a decimal point, as in 1.0/3"
				found = append(found, c.Problem(x.OpPos, text, s.Between(x.Pos(), x.End()), c.Types[x].Value))
			case x.Op == token.XOR && c.looksLikePower(x, stack):
				const text = "in %s, ^ is exclusive or, not a power; multiply, or use math.Pow or 1e6"
				found = append(found, c.Problem(x.OpPos, text, s.Between(x.Pos(), x.End())))
			}
			return true
		})
	}
	const most = 10
	for _, p := range found[:min(len(found), most)] {
		c.Advice = append(c.Advice, fmt.Sprintf("%v: %s", p.Position, p.Text))
	}
}

// dropsRemainder reports whether a division of integer constants has a remainder that is
// probably wanted: it is written as a fraction, comes to nothing, or goes into a float.
func (c *Cell) dropsRemainder(x *ast.BinaryExpr, stack []ast.Node) bool {
	a, b := c.Types[x.X], c.Types[x.Y]
	if a.Value == nil || b.Value == nil || !is(a.Type, types.IsInteger) || !is(b.Type, types.IsInteger) {
		return false
	}
	if constant.Sign(constant.BinaryOp(constant.ToInt(a.Value), token.REM, constant.ToInt(b.Value))) == 0 {
		return false
	}
	isFloat := is(c.TypeOf(x), types.IsFloat|types.IsComplex)
	for _, outer := range slices.Backward(stack) {
		call, _ := outer.(*ast.CallExpr)
		outer, ok := outer.(ast.Expr)
		if !ok || c.Types[outer].Value == nil || call != nil {
			break
		}
		isFloat = isFloat || is(c.TypeOf(outer), types.IsFloat|types.IsComplex)
	}
	if call, ok := stack[len(stack)-1].(*ast.CallExpr); ok && c.Types[call.Fun].IsType() {
		isFloat = false // as in float64(n/2), which says what it means
	}
	_, isFraction := decimal(x.Y)
	_, isNumerator := decimal(x.X)
	return isFloat || isNumerator && (isFraction || constant.Sign(c.Types[x].Value) == 0)
}

func is(t types.Type, kinds types.BasicInfo) bool {
	basic, ok := t.Underlying().(*types.Basic)
	return ok && basic.Info()&kinds != 0
}

// decimal returns the size of an integer that is written out in decimal digits.
func decimal(x ast.Expr) (int, bool) {
	if signed, ok := x.(*ast.UnaryExpr); ok && signed.Op == token.SUB {
		x = signed.X
	}
	literal, ok := x.(*ast.BasicLit)
	if !ok {
		return 0, false
	}
	n, err := strconv.Atoi(literal.Value)
	return n, err == nil
}

// looksLikePower reports whether x^y has a small exponent or a usual base, and stands in no other work on bits.
func (c *Cell) looksLikePower(x *ast.BinaryExpr, stack []ast.Node) bool {
	whole := ast.Node(x)
	for _, outer := range slices.Backward(stack) {
		if _, ok := outer.(ast.Stmt); ok {
			break
		}
		switch outer.(type) {
		case *ast.BinaryExpr, *ast.ParenExpr:
			whole = outer
		}
	}
	if is(c.TypeOf(x), types.IsUnsigned) || goast.Contains(whole, func(n ast.Node) bool {
		other, ok := n.(*ast.BinaryExpr)
		return ok && slices.Contains([]token.Token{token.AND, token.OR, token.AND_NOT, token.SHL, token.SHR}, other.Op)
	}) {
		return false
	}
	left, right := x.X, x.Y // ^ binds like +, so in 4*L^3/2 its neighbours are within products
	for product, ok := left.(*ast.BinaryExpr); ok; product, ok = left.(*ast.BinaryExpr) {
		left = product.Y
	}
	for product, ok := right.(*ast.BinaryExpr); ok; product, ok = right.(*ast.BinaryExpr) {
		right = product.X
	}
	base, _ := decimal(left)
	exponent, _ := decimal(right)
	return base == 2 || base == 10 || 2 <= exponent && exponent <= 12
}
