package compile

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/constant"
	"go/types"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/gopherlab/gopherlab/kernel/toolchain"
)

// rt is how generated code calls package cellrt.
var rt = importName(runtimePath) + "."

func importName(path string) string {
	return "_" + nonLetters.ReplaceAllString(path[strings.LastIndexByte(path, '/')+1:], "") + mark + hashOf(path)[:6]
}

var nonLetters = regexp.MustCompile(`\W`)

// The types of storage. A variable is stored as one of these and converted where
// it is used, so that it stays where it is when its type gains a method.
const (
	pointerStorage = "_pointer" + mark
	stringStorage  = "_string" + mark
	sliceStorage   = "_slice" + mark
	anyStorage     = "_any" + mark
)

var storageTypes = map[string]string{
	pointerStorage:          "type " + pointerStorage + " *byte",
	stringStorage:           "type " + stringStorage + " string",
	sliceStorage:            "type " + sliceStorage + " []byte",
	anyStorage:              "type " + anyStorage + " interface{}",
	importName(runtimePath): importUnit(runtimePath),
}

func importUnit(path string) string { return fmt.Sprintf("import %s %q", importName(path), path) }

// generate writes the program for a cell that has been checked.
func (c *cell) generate() Problems {
	c.hashDefinitions()
	if c.export != nil {
		if problems := c.export.note(c); problems != nil {
			return problems
		}
	}
	c.findQuickFunctions()
	c.findShared()
	body := c.newRenderer(c.body, "")
	for _, e := range c.freshVariables {
		body.declareVariable(e)
	}
	for _, d := range c.fresh {
		r := c.newRenderer(d.source, d.id)
		c.Next.places[d.id] = place{d.decl.from, d.decl.from.at(d.decl.Offset).Line - 1}
		switch obj := d.obj.(type) {
		case *types.Const:
			value, ok := r.constantText(obj.Val(), obj.Type())
			if !ok {
				return Problems{c.problem(d.name.Pos(), "a cell cannot keep a constant of the unexported type %v: make %s a variable", obj.Type(), d.key)}
			}
			c.Next.units[d.symbol()] = fmt.Sprintf("const %s = %s", d.symbol(), value)
			if c.export != nil {
				c.Next.units[d.symbol()] = cmp.Or(r.plainConstant(d), c.Next.units[d.symbol()])
			}
		case *types.TypeName:
			c.Next.units[d.symbol()] = r.typeUnit(d)
		case *types.Func:
			r.functionUnits(d)
		}
	}
	var problems Problems
	if c.entry, problems = c.entryPoint(); problems != nil {
		return problems
	}
	for key := range c.defined {
		if strings.HasPrefix(key, initPrefix) {
			delete(c.Next.names, key)
		}
	}
	c.updateClosures()
	c.warnOfLosses()
	if c.entry != "" || c.sideEffects != nil {
		// Run comes first, since the runtime has no name for a module's first function.
		c.Program = c.Next.assemble("func main() {}\nfunc Run() {\n"+c.entry+"}\n", c.sideEffects)
	}
	return nil
}

var symbolPattern = regexp.MustCompile(`[\pL\pN_]*` + mark + `[0-9a-z]*`)

// assemble returns a program with some code and all the units that it needs.
func (s *State) assemble(code string, sideEffects []string) toolchain.Program {
	p := toolchain.Program{Imports: sideEffects}
	var imports []string
	for _, path := range sideEffects {
		imports = append(imports, fmt.Sprintf("import _ %q", path))
	}
	units, seen := []string{code}, set{}
	for i := 0; i < len(units); i++ {
		for _, symbol := range symbolPattern.FindAllString(units[i], -1) {
			unit := s.units[symbol]
			if unit == "" || seen[symbol] {
				continue
			}
			seen[symbol] = true
			if !strings.HasPrefix(unit, "import ") {
				units = append(units, unit)
				continue
			}
			imports = append(imports, unit)
			if path, _ := strconv.Unquote(strings.Fields(unit)[2]); path != "unsafe" {
				p.Imports = append(p.Imports, path)
			}
		}
	}
	p.Source = "package main\n\n" + strings.Join(imports, "\n") + "\n\n" + strings.Join(units, "\n\n") + "\n"
	return p
}

// storageOf returns the type as which a variable is stored. Structs and arrays
// are boxed: each declaration makes a new one, to which the storage points.
func storageOf(t types.Type) (storage string, boxed bool) {
	switch t := t.Underlying().(type) {
	case *types.Struct, *types.Array:
		return pointerStorage, true
	case *types.Slice:
		return sliceStorage, false
	case *types.Interface:
		return anyStorage, false
	case *types.Basic:
		if t.Info()&types.IsString != 0 {
			return stringStorage, false
		} else if t.Kind() != types.UnsafePointer {
			return "complex128", false
		}
	}
	return pointerStorage, false
}

func (e *entity) boxed() bool {
	_, boxed := storageOf(e.obj.Type())
	return boxed
}

// declareVariable writes the units of a variable: its storage, and under its
// symbol an alias for its type. If the type has no name that a cell could use,
// the symbol is a witness instead, which the declaring statement writes.
func (r *renderer) declareVariable(e *entity) {
	text, ok := r.typeText(e.obj.Type())
	if e.witness = !ok; r.export != nil {
		r.plainVariable(e, text)
		return
	}
	storage, _ := storageOf(e.obj.Type())
	r.Next.units[e.storage] = fmt.Sprintf("var %s %s", e.storage, storage)
	if ok {
		r.Next.units[e.symbol()] = fmt.Sprintf("type %s = %s", e.symbol(), text)
	}
}

// address returns an expression for the address of a variable's storage.
func (e *entity) address() string {
	storage := rt + "Pointer(&" + e.storage + ")"
	switch {
	case e.witness && e.boxed():
		return fmt.Sprintf("%sAsBoxed(&%s, %s)", rt, e.symbol(), storage)
	case e.witness:
		return fmt.Sprintf("%sAs(&%s, %s)", rt, e.symbol(), storage)
	case e.boxed():
		return fmt.Sprintf("(**%s)(%s)", e.symbol(), storage)
	}
	return fmt.Sprintf("(*%s)(%s)", e.symbol(), storage)
}

// allocation returns an expression for a new zero value of a variable's type.
func (r *renderer) allocation(e *entity) string {
	if text, _ := r.typeText(e.obj.Type()); r.export != nil {
		return "new(" + text + ")"
	}
	if e.witness {
		return fmt.Sprintf("%sZero(&%s)", rt, e.symbol())
	}
	return "new(" + e.symbol() + ")"
}

// constantText returns an expression with exactly the given value and type.
func (r *renderer) constantText(v constant.Value, t types.Type) (string, bool) {
	basic := t.Underlying().(*types.Basic)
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
	name, ok := r.typeText(t)
	return name + "(" + text + ")", ok
}

func fraction(v constant.Value) string {
	v = constant.ToFloat(v)
	if constant.Num(v).Kind() == constant.Unknown { // it is huge or tiny, and in hexadecimal
		return "(" + v.ExactString() + ")"
	}
	return fmt.Sprintf("(%s.0 / %s.0)", constant.Num(v).ExactString(), constant.Denom(v).ExactString())
}

// needs starts a line that names a unit which goes with the one above.
const needs = "//needs "

// typeUnit declares a type with the fronts of its methods, which have the
// methods' true names.
func (r *renderer) typeUnit(d definition) string {
	specs := d.source.specs()
	spec := specs[slices.IndexFunc(specs, func(s ast.Spec) bool { return s.(*ast.TypeSpec).Name == d.name })]
	unit := r.doc(d) + r.line(spec.Pos()) + "type " + r.text(spec)
	for _, m := range r.Next.methodsOf(d.entity) {
		if m.fixed {
			unit += "\n" + needs + m.symbol()
		} else {
			unit += "\n" + r.front(m)
		}
	}
	return unit
}

func (r *renderer) functionUnits(d definition) {
	f, name := d.source.function(), d.symbol()
	if f.Recv != nil && d.fixed {
		name = f.Name.Name
	}
	r.indirect = r.waits(f.Body)
	r.findTransient(f.Body)
	if reach(d.entity, wholeOf)[d.entity] && !d.quick {
		r.checkRecursion(f.Body)
	}
	r.Next.units[d.symbol()] = fmt.Sprintf("%s%sfunc %s %s%s%s %s %s", r.doc(d), r.line(f.Pos()),
		r.fields(f.Recv), name, r.fields(f.Type.TypeParams), r.fields(f.Type.Params), r.fields(f.Type.Results), r.text(f.Body))
	r.registerClosures(d.id)
	if d.fixed {
		return
	}
	r.Next.units[d.slot] = fmt.Sprintf("var %s %s\nvar %[1]sv uint64", d.slot, pointerStorage)
	if r.export != nil {
		signature, _ := r.typeText(plainSignature(d.obj.(*types.Func).Signature()))
		r.Next.units[d.slot] = fmt.Sprintf("var %s %s", d.slot, signature)
	}
	if f.Recv == nil {
		r.Next.units[d.symbol()+"f"] = r.front(d.entity)
	}
}

// doc returns what has to stay of a declaration's comment.
func (r *renderer) doc(d definition) string {
	if r.export != nil {
		return d.decl.Doc
	} else if d.isFunction() {
		return d.decl.noinline()
	}
	return ""
}

func (r *renderer) fields(list *ast.FieldList) string {
	if list == nil {
		return ""
	}
	return r.text(list)
}

// slotOf returns an expression for the latest definition of a function.
func (r *renderer) slotOf(e *entity) string {
	signature, _ := r.typeText(plainSignature(e.obj.(*types.Func).Signature())) // the user has written it
	return fmt.Sprintf("(*(*%s)(%sPointer(&%s)))", signature, rt, e.slot)
}

// direct returns an expression for this definition of a function.
func (r *renderer) direct(e *entity) string {
	if recv := e.obj.(*types.Func).Signature().Recv(); recv != nil {
		receiver, _ := r.typeText(recv.Type())
		return "(" + receiver + ")." + e.symbol()
	}
	return e.symbol()
}

func (r *renderer) front(e *entity) string {
	sig := plainSignature(e.obj.(*types.Func).Signature())
	var params, args, results []string
	for i := range sig.Params().Len() {
		name := fmt.Sprint("p", i)
		t, _ := r.typeText(sig.Params().At(i).Type())
		if sig.Variadic() && i == sig.Params().Len()-1 {
			params, args = append(params, name+" ..."+t[len("[]"):]), append(args, name+"...")
		} else {
			params, args = append(params, name+" "+t), append(args, name)
		}
	}
	for v := range sig.Results().Variables() {
		t, _ := r.typeText(v.Type())
		results = append(results, t)
	}
	head, call := e.symbol()+"f", "%s("+strings.Join(args, ", ")+")"
	if e.receiver() != "" {
		head, params = "("+params[0]+") "+e.obj.Name(), params[1:]
	}
	if results != nil {
		call = "return " + call
	}
	head = fmt.Sprintf("func %s(%s) (%s)", head, strings.Join(params, ", "), strings.Join(results, ", "))
	if r.export != nil {
		return fmt.Sprintf("%s { %s }", head, fmt.Sprintf(call, e.slot))
	}
	return fmt.Sprintf("/*line front:1*/%s { if %sv == 0x%s { %s } else { %s } }", head, e.slot, e.id, fmt.Sprintf(call, r.direct(e)), fmt.Sprintf(call, r.slotOf(e)))
}
