package translate

import (
	"fmt"
	"go/ast"
	"go/types"
	"regexp"
	"slices"
	"strings"
)

// A function value cannot be asked for its code or for what it has captured. So each
// one that may reach a kernel is marked where it is made: wrapped in a closure that
// also holds a jit.Tag, with the translation and the addresses of those variables.

// A Candidate is an expression that makes a function value which a kernel may be given.
type Candidate struct {
	Expr      ast.Expr
	Signature *types.Signature
	Launched  bool           // it is an argument of ops.For or its kin, so a refusal is an error now
	Paren     *ast.ParenExpr // around it, or nil
}

// Candidates finds the candidates within some code, outer ones first. lasts, which may
// be nil, reports the variables that are declared like local ones but that later code can use.
func Candidates(info *types.Info, root ast.Node, lasts func(*types.Var) bool) (found []Candidate) {
	used := variablesPassedOn(info, root)
	passedOn := func(v *types.Var) bool { return used[v] || lasts != nil && lasts(v) }
	ast.PreorderStack(root, nil, func(n ast.Node, stack []ast.Node) bool {
		x, ok := n.(ast.Expr)
		if !ok || len(stack) == 0 || !makesFunction(info, x) {
			return true
		}
		_, isLiteral := x.(*ast.FuncLit)
		_, isSelector := x.(*ast.SelectorExpr)
		descend := isLiteral || isSelector && functionName(info, x) == nil
		signature, ok := info.TypeOf(x).(*types.Signature)
		if name := functionName(info, x); name != nil && info.Instances[name].Type != nil {
			signature, ok = info.Instances[name].Type.(*types.Signature)
		}
		c := Candidate{Expr: x, Signature: signature}
		if ok && plainSignature(signature) && !callsRecover(info, x) && c.mayBeLaunched(info, stack, passedOn) {
			found = append(found, c)
		}
		return descend
	})
	return found
}

func makesFunction(info *types.Info, x ast.Expr) bool {
	switch x := x.(type) {
	case *ast.FuncLit:
		return true
	case *ast.ParenExpr:
		return false
	case *ast.SelectorExpr:
		if s := info.Selections[x]; s != nil {
			return s.Kind() != types.FieldVal
		}
	}
	return functionName(info, x) != nil
}

// mayBeLaunched looks at what becomes of a function value, given the nodes around it.
func (c *Candidate) mayBeLaunched(info *types.Info, stack []ast.Node, passedOn func(*types.Var) bool) bool {
	var x ast.Node = c.Expr
	for _, around := range slices.Backward(stack) {
		switch around := around.(type) {
		case *ast.ParenExpr:
			x, c.Paren = around, around
			continue
		case *ast.SelectorExpr:
			return false // it is the name of a method
		case *ast.CallExpr:
			name := functionName(info, around.Fun)
			if around.Fun == x || name == nil {
				return around.Fun != x
			}
			f := info.Uses[name].(*types.Func)
			c.Launched = f.Pkg().Path() == opsPath && launcher.MatchString(f.Name())
			return !isStandard(f.Pkg().Path())
		case *ast.AssignStmt:
			if name, ok := around.Lhs[0].(*ast.Ident); ok && len(around.Lhs) == 1 {
				v, isNew := info.Defs[name].(*types.Var)
				return !isNew || passedOn(v) || c.Paren != nil
			}
		}
		break
	}
	return true
}

var launcher = regexp.MustCompile(`^(For|Map|SumOver|MinOver|MaxOver)[23]?$`)

// variablesPassedOn returns the variables that are used in another way than by
// a call in the function that declares them.
func variablesPassedOn(info *types.Info, root ast.Node) map[types.Object]bool {
	passedOn := map[types.Object]bool{}
	ast.PreorderStack(root, nil, func(n ast.Node, stack []ast.Node) bool {
		name, _ := n.(*ast.Ident)
		v, ok := info.Uses[name].(*types.Var)
		if !ok || len(stack) == 0 {
			return true
		}
		call, isCall := stack[len(stack)-1].(*ast.CallExpr)
		captured := slices.ContainsFunc(stack, func(around ast.Node) bool {
			_, isLiteral := around.(*ast.FuncLit)
			return isLiteral && around.Pos() > v.Pos()
		})
		passedOn[v] = passedOn[v] || captured || !isCall || call.Fun != n
		return true
	})
	return passedOn
}

// callsRecover reports whether a literal would stop working as a deferred call if it were wrapped.
func callsRecover(info *types.Info, x ast.Expr) bool {
	for n := range ast.Preorder(x) {
		if name, ok := n.(*ast.Ident); ok && info.Uses[name] == types.Universe.Lookup("recover") {
			return true
		}
	}
	return false
}

// Wanted reports whether a candidate is worth a mark, given its translation.
// A mark on one that is refused serves only to say why, if it is launched after all.
func (c Candidate) Wanted(u Unit) bool {
	_, isLiteral := c.Expr.(*ast.FuncLit)
	return u.Refusal == nil || c.Launched || isLiteral && c.Signature.Params().Len()+c.Signature.Results().Len() > 0
}

// Definable reports whether a declaration is to be given to jit.Define.
func Definable(info *types.Info, decl *ast.FuncDecl) bool {
	f, ok := info.Defs[decl.Name].(*types.Func)
	special := decl.Name.Name == "_" || decl.Recv == nil && (decl.Name.Name == "init" || decl.Name.Name == "main")
	return ok && !special && plainSignature(f.Signature())
}

// MarkPrefix is followed by a number in the names of the marks that are written into source files.
const MarkPrefix = "translated"

// IsMark reports whether a name is that of such a mark.
var IsMark = regexp.MustCompile(`^` + MarkPrefix + `\d*$`).MatchString

// A Shape is what a function that marks values needs to know of their signature.
type Shape struct {
	Parameters, Results int
	Variadic            bool
}

// ShapeOf returns the shape of a signature.
func ShapeOf(s *types.Signature) Shape {
	return Shape{s.Params().Len(), s.Results().Len(), s.Variadic()}
}

// String returns a shape as the end of an identifier.
func (s Shape) String() string {
	if s.Variadic {
		return fmt.Sprintf("%dv%d", s.Parameters, s.Results)
	}
	return fmt.Sprintf("%dr%d", s.Parameters, s.Results)
}

// Marker returns the declaration of a function that marks any f of this shape. Its other
// parameters are more, and its first statements are prologue, after which there must be a tag.
func (s Shape) Marker(name, more, prologue string) string {
	var typeParameters, parameters, arguments, results []string
	for i := range s.Parameters {
		t, dots := fmt.Sprint("P", i), ""
		if s.Variadic && i == s.Parameters-1 {
			dots = "..."
		}
		typeParameters = append(typeParameters, t)
		parameters, arguments = append(parameters, fmt.Sprintf("p%d %s%s", i, dots, t)), append(arguments, fmt.Sprint("p", i, dots))
	}
	for i := range s.Results {
		results = append(results, fmt.Sprint("R", i))
	}
	call, generic := "f("+strings.Join(arguments, ", ")+")", ""
	if results != nil {
		call = "return " + call
	}
	if all := slices.Concat(typeParameters, results); all != nil {
		generic = "[" + strings.Join(all, ", ") + " interface{}]"
	}
	return strings.NewReplacer("NAME", name, "GENERIC", generic, "MORE", more, "PROLOGUE", prologue, "CALL", call,
		"FUNC", "func("+strings.Join(parameters, ", ")+") ("+strings.Join(results, ", ")+")").Replace(markerTemplate)
}

const markerTemplate = `func NAMEGENERIC(f FUNC, MORE) FUNC { PROLOGUE; return FUNC { tag.Keep(); CALL } }`

// A Speller writes code for its host: a cell or a file.
type Speller interface {
	Text(x ast.Expr) string                   // an expression of the source
	Address(variable ast.Expr) string         // a pointer to a variable
	Field(embedded *types.Var) string         // its name
	Type(t types.Type) (text string, ok bool) // if it can be named here
}

// Addresses returns the code for what a unit captures, as a list.
func (u Unit) Addresses(s Speller) string {
	var list []string
	for _, o := range u.Outer {
		switch {
		case o.Variable != nil:
			list = append(list, s.Address(o.Variable))
		case o.Type != nil:
			text, _ := s.Type(o.Type)
			list = append(list, "(*"+text+")(nil)")
		default:
			list = append(list, "&"+boundReceiver)
		}
	}
	return strings.Join(list, ", ")
}

const boundReceiver = "_receiver"

// Marked returns the code for a candidate, given the code for it alone and the
// function that puts a mark around code. It reports false if a type cannot be named.
func (c Candidate) Marked(info *types.Info, s Speller, code string, mark func(code string) string) (string, bool) {
	if name := functionName(info, c.Expr); name != nil && info.Instances[name].Type != nil {
		// The mark hides the type from which a generic function's arguments were inferred.
		var arguments []string
		for t := range info.Instances[name].TypeArgs.Types() {
			text, ok := s.Type(t)
			if arguments = append(arguments, text); !ok {
				return "", false
			}
		}
		return mark(s.Text(withoutInstance(c.Expr)) + "[" + strings.Join(arguments, ", ") + "]"), true
	}
	x, ok := c.Expr.(*ast.SelectorExpr)
	if !ok || info.Selections[x] == nil || info.Selections[x].Kind() != types.MethodVal || types.ExprString(x.X) == boundReceiver {
		return mark(code), true
	}
	// A method value has a copy of its receiver, which is computed once.
	selection, receiver := info.Selections[x], "("+s.Text(x.X)+")"
	t, path := selection.Recv(), selection.Index()
	for _, i := range path[:len(path)-1] {
		if p, ok := t.Underlying().(*types.Pointer); ok {
			t = p.Elem()
		}
		field := t.Underlying().(*types.Struct).Field(i)
		if _, ok := s.Type(field.Type()); !ok {
			return "", false
		}
		t, receiver = field.Type(), receiver+"."+s.Field(field)
	}
	if wanted := hasPointerReceiver(selection); wanted && !isPointer(t) {
		t, receiver = types.NewPointer(t), "&"+receiver
	} else if !wanted && isPointer(t) {
		t, receiver = t.Underlying().(*types.Pointer).Elem(), "*"+receiver
	}
	from, fromOK := s.Type(t)
	to, toOK := s.Type(c.Signature)
	return fmt.Sprintf("func(%s %s) %s { return %s }(%s)", boundReceiver, from, to, mark(boundReceiver+"."+x.Sel.Name), receiver), fromOK && toOK
}

func withoutInstance(x ast.Expr) ast.Expr {
	switch x := x.(type) {
	case *ast.IndexExpr:
		return x.X
	case *ast.IndexListExpr:
		return x.X
	}
	return x
}
