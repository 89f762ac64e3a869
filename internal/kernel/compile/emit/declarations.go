package emit

import (
	"fmt"
	"go/ast"
	"go/constant"
	"go/types"
	"slices"
	"strings"

	"github.com/gopherlab/gopherlab/internal/kernel/compile/check"
	"github.com/gopherlab/gopherlab/internal/kernel/compile/goast"
)

// Constant returns the declaration of a constant with its exact value, which does
// not depend on its place in a group.
func (p *Printer) Constant(d check.Definition) (string, check.Problems) {
	value, ok := p.constantText(d.Obj.(*types.Const))
	if !ok {
		const text = "a cell cannot keep a constant of the unexported type %v: make %s a variable"
		return "", check.Problems{p.Problem(d.Name.Pos(), text, d.Obj.Type(), d.Key)}
	}
	return "const " + d.Symbol() + " = " + value, nil
}

// localConstants returns a group of constants with their values written out.
func (p *Printer) localConstants(s *ast.DeclStmt) string {
	code := "const ("
	for _, name := range goast.DeclaredBy(s) {
		value, _ := p.constantText(p.Defs[name].(*types.Const)) // the compiler refuses a type without a name
		code += name.Name + " = " + value + "; "
	}
	return code + ")"
}

// constantText returns an expression with exactly the value and the type of a constant.
func (p *Printer) constantText(c *types.Const) (string, bool) {
	basic, v := c.Type().Underlying().(*types.Basic), c.Val()
	text := v.ExactString()
	switch info := basic.Info(); {
	case basic.Kind() == types.UntypedRune:
		text = `'\x00' + ` + text
	case info&types.IsComplex != 0:
		text = fmt.Sprintf("%s + %s*1i", fraction(constant.Real(v)), fraction(constant.Imag(v)))
	case info&types.IsFloat != 0:
		text = fraction(v)
	case info&types.IsInteger != 0:
		text = constant.ToInt(v).ExactString()
	}
	if basic.Info()&types.IsUntyped != 0 {
		return text, true
	}
	name, ok := p.TypeText(c.Type())
	return name + "(" + text + ")", ok
}

func fraction(v constant.Value) string {
	v = constant.ToFloat(v)
	if constant.Num(v).Kind() == constant.Unknown { // it is huge or tiny, and in hexadecimal
		return "(" + v.ExactString() + ")"
	}
	return fmt.Sprintf("(%s.0 / %s.0)", constant.Num(v).ExactString(), constant.Denom(v).ExactString())
}

// Type returns the declaration of a type, without its methods.
func (p *Printer) Type(d check.Definition) string {
	specs := d.Source.Specs()
	spec := specs[slices.IndexFunc(specs, func(s ast.Spec) bool { return s.(*ast.TypeSpec).Name == d.Name })]
	return p.target.Line(spec.Pos()) + "type " + p.Text(spec)
}

// FunctionHead returns the source's function up to its body, under another name.
func (p *Printer) FunctionHead(name string) string {
	f := p.Source.Function()
	return p.target.Line(f.Pos()) + "func " + p.Fields(f.Recv) + " " + name +
		p.Fields(f.Type.TypeParams) + p.Fields(f.Type.Params) + p.Fields(f.Type.Results) + " "
}

// FunctionType returns the type of a function, or of a method as a function of its receiver.
func (p *Printer) FunctionType(f *check.Entity) string {
	text, _ := p.TypeText(f.Signature()) // the user has written it
	return text
}

// Definition returns an expression of that type for this very definition of f.
func (p *Printer) Definition(f *check.Entity) string {
	if recv := f.Obj.(*types.Func).Signature().Recv(); recv != nil {
		receiver, _ := p.TypeText(recv.Type())
		return "(" + receiver + ")." + f.Symbol()
	}
	return f.Symbol()
}

// ForwarderName returns the name of f's forwarder: a function with the same signature
// that passes each call on to the latest definition. Code that a later cell cannot
// compile again, because a value holds it, calls forwarders. That of a method has
// the method's true name, and so is what interfaces find.
func ForwarderName(f *check.Entity) string {
	if f.Receiver() != "" {
		return f.Obj.Name()
	}
	return f.Symbol() + "f"
}

// Forwarder returns f's forwarder up to its body, and what makes a statement that
// passes the call on to some function.
func (p *Printer) Forwarder(f *check.Entity) (head string, passOn func(to string) string) {
	sig := f.Signature()
	var params, args, results []string
	for i := range sig.Params().Len() {
		name := fmt.Sprint("p", i)
		t, _ := p.TypeText(sig.Params().At(i).Type())
		if sig.Variadic() && i == sig.Params().Len()-1 {
			params, args = append(params, name+" ..."+t[len("[]"):]), append(args, name+"...")
		} else {
			params, args = append(params, name+" "+t), append(args, name)
		}
	}
	for v := range sig.Results().Variables() {
		t, _ := p.TypeText(v.Type())
		results = append(results, t)
	}
	name, keyword := ForwarderName(f), ""
	if f.Receiver() != "" {
		name, params = "("+params[0]+") "+name, params[1:]
	}
	if results != nil {
		keyword = "return "
	}
	head = fmt.Sprintf("func %s(%s) (%s) ", name, strings.Join(params, ", "), strings.Join(results, ", "))
	return head, func(to string) string { return keyword + to + "(" + strings.Join(args, ", ") + ")" }
}
