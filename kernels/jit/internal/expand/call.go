package expand

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gopherlab/gopherlab/internal/form"
)

// A unit is translated code together with the variables that it has captured.
type unit struct {
	entry     form.Form
	functions map[string]form.Form // of other packages
	scope     int                  // of the capture
	values    map[string]*function // of functions without type arguments, so that equal ones are one
}

// The kinds of function value, apart from null, captured and choice.
type (
	function struct {
		unit  *unit
		code  form.Form
		slots []place // of the function around a literal
		first []value // type arguments
	}

	// A bound is a method with its receiver.
	bound struct{ method, receiver value }

	// An indirect is a method of a value that is given a pointer to that.
	indirect struct{ method value }

	builtin struct{ name, subject string }
)

func (x *expander) newUnit(code string, scope int) *unit {
	forms, err := form.Read(code)
	if err != nil {
		panic(fmt.Errorf("jit: a damaged translation: %w", err))
	}
	u := &unit{entry: forms[0].(form.Form), scope: scope, functions: map[string]form.Form{}, values: map[string]*function{}}
	if form.Name(u.entry) == form.Refused {
		refusal := &Refusal{u.entry[1].(string), u.entry[2].(string)}
		if refusal.Position == "" {
			refusal.Position = x.position
		}
		panic(refusal)
	}
	for _, f := range forms[1:] {
		u.functions[f.(form.Form)[form.FuncName].(string)] = f.(form.Form)
	}
	return u
}

// thunk returns the value of a function that only computes one.
func (x *expander) thunk(u *unit, code form.Form) value {
	caller := x.frame
	x.frame = &frame{u, make([]place, form.Int(code[form.FuncSlots])), map[int]*label{}}
	x.run(code[form.FuncBody])
	x.goOn()
	result := x.load(x.slots[0])
	x.frame = caller
	return result
}

func (x *expander) functionValue(f form.Form) value {
	switch form.Name(f) {
	case "closure":
		return &function{unit: x.unit, code: f[1].(form.Form), slots: slices.Clone(x.slots)}
	case "builtin":
		return builtin{f[1].(string), f[2].(string)}
	case "bind":
		return &bound{x.eval(f[1]), x.eval(f[2])}
	case "global":
		return x.thunk(x.unit, x.unit.functions[f[1].(string)])
	case "method":
		return x.method(x.shape(f[1]), f[2].(string))
	}
	linked := x.link(f[1].(string), mapped(f[3:], x.shape))
	if linked.code[form.FuncSignature] != f[2] {
		x.refuse("call " + shortName(f[1].(string)) + ", whose parameters or results have changed: define what calls it again")
	}
	return linked
}

func shortName(key string) string {
	return strings.TrimPrefix(key[strings.LastIndexByte(key, '/')+1:], "main.")
}

// link finds a function in the present unit, or else among the definitions.
func (x *expander) link(key string, typeArguments []*shape) *function {
	u, code := x.unit, x.unit.functions[key]
	for _, other := range x.callers {
		if code == nil { // a method of a type argument is in the unit that has named the type
			u, code = other, other.functions[key]
		}
	}
	if code == nil {
		if x.units[key] == nil {
			text, scope, ok := x.capture.definition(key)
			if !ok {
				x.refuse("call " + shortName(key) + ", which has not been translated: it must be declared on that very type, in your own code")
			}
			x.units[key] = x.newUnit(text, scope)
		}
		u, code = x.units[key], x.units[key].entry
	}
	if len(typeArguments) > 0 {
		return &function{unit: u, code: code, first: mapped(typeArguments, func(s *shape) value { return s })}
	}
	if u.values[key] == nil {
		u.values[key] = &function{unit: u, code: code}
	}
	return u.values[key]
}

// method returns a method of the type that a type parameter stands for.
func (x *expander) method(s *shape, name string) value {
	f := x.link(s.name+"."+name, s.arguments)
	if s.isPointer && !strings.HasPrefix(f.code[form.FuncSignature].(string), "*") {
		return indirect{f}
	}
	return f
}

// call inlines a call, and returns its results.
func (x *expander) call(callee value, arguments []value) tuple {
	switch f := x.resolve(callee).(type) {
	case *function:
		return x.inline(f, arguments)
	case *bound:
		return x.call(f.method, append([]value{f.receiver}, arguments...))
	case indirect:
		return x.call(f.method, append([]value{x.load(x.deref(arguments[0]))}, arguments[1:]...))
	case builtin:
		return x.builtin(f, arguments)
	case *choice:
		return each(x, f.index, f.options, func(option value) value { return x.call(option, arguments) }).(tuple)
	}
	x.fail("call of a nil function")
	return nil
}

func (x *expander) inline(f *function, arguments []value) tuple {
	if len(x.callers) > deepestCall {
		x.refuse("be recursive, since a GPU's threads have next to no stack: write a loop")
	}
	caller, position := x.frame, x.position
	x.frame = &frame{f.unit, slices.Clone(f.slots), map[int]*label{}}
	x.callers = append(x.callers, f.unit)
	if f.slots == nil {
		x.slots = make([]place, form.Int(f.code[form.FuncSlots]))
	}
	for i, v := range slices.Concat(f.first, arguments) {
		x.slots[form.Int(form.List(f.code[form.FuncParameters])[i])] = x.declare(v)
	}
	results := mapped(form.List(f.code[form.FuncResults]), func(result any) place {
		slot := form.Int(form.List(result)[0])
		x.slots[slot] = x.declare(x.shape(form.List(result)[1]).zero())
		return x.slots[slot]
	})
	x.labelled(0, func(*label) { x.run(f.code[form.FuncBody]) })
	x.goOn()
	x.frame, x.position, x.callers = caller, position, x.callers[:len(x.callers)-1]
	return mapped(results, x.load)
}
