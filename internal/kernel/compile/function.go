package compile

import (
	"fmt"
	"go/ast"
	"go/types"
	"strings"
)

// functionUnits writes a function, with its slot and its front.
func (r *renderer) functionUnits(d definition) {
	f, name := d.source.function(), d.symbol()
	if f.Recv != nil && d.fixed {
		name = f.Name.Name
	}
	r.indirect = r.waits(f.Body)
	r.findTransient(f.Body)
	if d.work == 0 && (reach(d.entity, wholeOf)[d.entity] || r.callsIndirectly(f.Body)) {
		r.checkRecursion(f.Body)
	}
	unit := func(name, body string) string {
		return fmt.Sprintf("%s%sfunc %s %s%s%s %s %s", r.doc(d), r.line(f.Pos()),
			r.fields(f.Recv), name, r.fields(f.Type.TypeParams), r.fields(f.Type.Params), r.fields(f.Type.Results), body)
	}
	body, at := r.text(f.Body), r.Next.places[d.id]
	stamps, _ := r.stampsOf(f)
	r.Next.units[d.symbol()] = unit(name, body)
	r.Next.places[d.id] = place{at.from, at.above, usage{stamps, r.indirect, d.key, d.whole.text}}
	r.registerClosures(d.id)
	if d.fixed {
		if f.Recv == nil && r.export == nil { // in place of a front, its values are a copy that warns
			r.Next.units[name+"f"] = unit(name+"f", "{ "+staleCheck(d.id)+body[len("{"):])
			r.watch(d.id, &closure{owner: d.id, stamps: map[string]stamp{d.key: stampOf(d.entity, true)}, subject: "function value"})
		}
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

// frontLine marks code that only passes a call on, and that no traceback shows.
const frontLine = "/*line front:1*/"

// front returns the front of a function or a method.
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
	return fmt.Sprintf("%s%s { if %sv == 0x%s { %s } else { %s } }", frontLine, head, e.slot, e.id, fmt.Sprintf(call, r.direct(e)), fmt.Sprintf(call, r.slotOf(e)))
}
