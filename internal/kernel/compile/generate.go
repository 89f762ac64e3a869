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

	"github.com/gopherlab/gopherlab/internal/kernel/toolchain"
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
	if problems := c.findEarlyUses(); problems != nil {
		return problems
	}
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
		if problems := c.writeUnits(d); problems != nil {
			return problems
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
	c.findUnderway()
	c.warnOfLosses()
	c.warnOfHideouts()
	c.findHideouts()
	c.noteStatements()
	if c.entry != "" || c.sideEffects != nil {
		// Run comes first, since the runtime has no name for a module's first function.
		c.Program = c.Next.assemble("func main() {}\nfunc Run() {\n"+c.entry+"}\n", c.sideEffects)
	}
	return nil
}

// writeUnits writes the code of a constant, a type or a function.
func (c *cell) writeUnits(d definition) Problems {
	r := c.newRenderer(d.source, d.id)
	c.Next.places[d.id] = place{from: d.decl.from, above: d.decl.from.at(d.decl.Offset).Line - 1}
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
