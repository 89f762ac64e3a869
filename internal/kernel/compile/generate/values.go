package generate

import (
	"go/ast"
	"slices"
	"strings"

	"github.com/gopherlab/gopherlab/internal/kernel/compile/check"
	"github.com/gopherlab/gopherlab/internal/kernel/compile/emit"
	"github.com/gopherlab/gopherlab/kernel/cellrt"
)

// A function value may outlive a redefinition, and no later cell can compile it again.
// So it has a flag, which the worker sets once something that it uses has changed. It
// then runs a second, following copy of its body, which calls functions through their
// forwarders, and warns if there is a change that even those cannot reach. The flag
// is also set to stop the calls of a package that has been interrupted.

// FunctionValue implements [emit.Target].
func (w *writer) FunctionValue(name *ast.Ident, f *check.Entity) string {
	if !w.TopLevel || f.Direct || f.Receiver() != "" {
		return emit.ForwarderName(f)
	}
	id := w.watched(name, map[string]stamp{f.Key: stampOf(f, true)})
	return w.gen.switched(id, f.Symbol(), emit.ForwarderName(f))
}

// FunctionLiteral implements [emit.Target].
func (w *writer) FunctionLiteral(literal *ast.FuncLit) string {
	if w.neverRuns {
		return w.Text(literal.Type) + " { panic(0) }"
	}
	top, copies, indirect, place := w.TopLevel, w.copies, w.indirect, w.place
	w.TopLevel, w.copies = false, map[*check.Entity]string{}
	code := w.closure(literal, top)
	w.TopLevel, w.copies, w.indirect, w.place = top, copies, indirect, place
	return code + w.Line(literal.End())
}

// closure chooses the cheapest form in which a function literal can follow redefinitions.
func (w *writer) closure(literal *ast.FuncLit, atTopLevel bool) string {
	if w.CallsIndirectly(literal.Body) {
		w.checkRecursion(literal.Body)
	}
	if w.IsTransient(literal) {
		return w.Splice(literal)
	}
	stamps := w.stampsOf(literal)
	if len(stamps) == 0 { // it has nothing to follow, and so no flag
		w.Prefix(literal.Body, pollIfCalledBack)
		return w.Splice(literal)
	}
	id := w.watched(literal, stamps)
	alwaysFollows := w.indirect || w.Waits(literal.Body) || w.Recovers(literal.Body)
	hasSlot := func(e *check.Entity) bool { return e.Slot != "" }
	switch {
	case atTopLevel && !alwaysFollows && w.OuterLocals(literal) == nil:
		w.place = id
		direct := w.Line(literal.Pos()) + w.Splice(literal)
		return w.gen.switched(id, direct, w.followingCopy(literal, id))
	case alwaysFollows || !slices.ContainsFunc(w.References(literal), hasSlot):
		return w.followingCopy(literal, id)
	}
	return w.bothCopies(literal, id)
}

// following ends the place of a closure's following copy.
const following = "f"

var warnIfStale = emit.NewTemplate(`if $flag == $stale { $rt.Outdated("$id") };`)

// followingChecks returns the statements with which a following copy starts.
func followingChecks(id string) string {
	return pollIfCalledBack + warnIfStale.Fill(emit.Fields{"flag": flagOf(id), "stale": cellrt.Stale, "id": id})
}

// followingCopy returns a closure that calls through forwarders, and warns if it is stale.
func (w *writer) followingCopy(literal *ast.FuncLit, id string) string {
	w.indirect, w.place = true, id+following
	body := w.Line(literal.Pos()) + followingChecks(id) + w.Body(literal.Body, literal.Body.List)
	return w.Text(literal.Type) + " { " + body + "}"
}

var twoCopies = emit.NewTemplate(`
	$head {
		${line}if $flag != 0 { $checks$callFollowing }
		$direct
	}`)

// bothCopies returns a closure that calls directly until its flag is set.
func (w *writer) bothCopies(literal *ast.FuncLit, id string) string {
	w.place = id
	params, args := w.namedParameters(literal.Type.Params)
	head, direct := "func("+params+") "+w.Fields(literal.Type.Results), w.Body(literal.Body, literal.Body.List)
	w.indirect, w.place = true, id+following
	call := head + " " + w.Text(literal.Body) + forwarderLine + "(" + args + ")"
	if literal.Type.Results.NumFields() > 0 {
		call = "return " + call
	} else {
		call += "; return"
	}
	return twoCopies.Fill(emit.Fields{
		"head": head, "line": w.Line(literal.Pos()), "flag": flagOf(id),
		"checks": followingChecks(id), "callFollowing": forwarderLine + call, "direct": direct,
	})
}

// namedParameters returns a list of parameters that all have names, and the
// arguments that pass them on.
func (w *writer) namedParameters(list *ast.FieldList) (string, string) {
	var params, args []string
	for _, field := range list.List {
		for i := range max(len(field.Names), 1) {
			name := emit.Temporary("param", len(params))
			if i < len(field.Names) && field.Names[i].Name != "_" {
				name = field.Names[i].Name
			}
			params = append(params, name+" "+w.Text(field.Type))
			if _, variadic := field.Type.(*ast.Ellipsis); variadic {
				name += "..."
			}
			args = append(args, name)
		}
	}
	return strings.Join(params, ", "), strings.Join(args, ", ")
}

var switchedValue = emit.NewTemplate(`
	$name := $rt.Switched("$id", $direct, $following)
	_ = $name`)

// switched returns a function value that the worker turns from one function to
// another once something has changed, so that a call tests no flag. Neither may
// capture a variable.
func (g *generator) switched(id, direct, following string) string {
	name := emit.Temporary("switched", id)
	if !slices.ContainsFunc(g.arguments, func(code string) bool { return strings.HasPrefix(code, name+" ") }) {
		fields := emit.Fields{"name": name, "id": id, "direct": direct, "following": following}
		g.arguments = append(g.arguments, switchedValue.Fill(fields)+"\n")
	}
	return name
}
