package check

import (
	"fmt"
	"go/ast"
	"go/types"
	"regexp"
	"slices"
	"strings"

	"github.com/gopherlab/gopherlab/internal/kernel/compile/goast"
	"github.com/gopherlab/gopherlab/internal/kernel/toolchain"
)

// When a type gains a method, the worker moves the values that variables lead to on to the
// new type. It cannot look into channels, closures, goroutines or other packages, and no
// search of the code could follow a value there. So all that is noted is which cells have
// used both the type and any such place, and the warning says "may".

// A suspect is such a cell.
type suspect struct {
	count     int
	variables goast.Set // those that it has declared
}

// noteSuspect makes the cell a suspect for all types that its statements lead to,
// if they lead to any place that the worker cannot look into.
func (c *Cell) noteSuspect() {
	for _, d := range c.Fresh {
		d.hides = d.IsFunction() && c.mayHide(d.Source.Function().Body)
	}
	reached, hides := Reach(c.References(c.Statements.Tree)...), c.mayHide(c.Statements.Tree)
	for e := range reached {
		hides = hides || e.hides
	}
	for e := range reached {
		if hides && e.IsType() {
			c.Next.suspects[e.Key] = append(slices.Clip(c.Next.suspects[e.Key]), &suspect{c.From.Count, c.variables})
		}
	}
}

// warnOfHiddenValues gives one warning for all the types that the cell changes. A suspect
// is cleared if the cell declares all its variables again.
func (c *Cell) warnOfHiddenValues() {
	names, cells := goast.Set{}, goast.Set{}
	for key := range c.Changed {
		if was, now := c.Prev.Names[key], c.Next.Names[key]; was == nil || now != nil && now.ID == was.ID {
			continue
		}
		for _, s := range c.Next.suspects[key] {
			isKept := func(name string) bool { return !c.variables[name] }
			if len(s.variables) == 0 || slices.ContainsFunc(s.variables.Sorted(), isKept) {
				names[key], cells[fmt.Sprint("cell ", s.count)] = true, true
			}
		}
		delete(c.Next.suspects, key)
	}
	if len(names) > 0 {
		c.warn("%s may have left the earlier %s in a channel, a closure or another package; if so, run that again",
			strings.Join(cells.Sorted(), " or "), strings.Join(names.Sorted(), " or "))
	}
}

// mayHide reports whether code gives an interface value, or a type, to such a place.
func (c *Cell) mayHide(code ast.Node) (found bool) {
	ast.PreorderStack(code, nil, func(n ast.Node, stack []ast.Node) bool {
		switch n := n.(type) {
		case *ast.SendStmt:
			found = found || isOpaque(c.TypeOf(n.Chan), nil)
		case *ast.GoStmt:
			found = found || goast.HoldsInterface(c.TypeOf(n.Call.Fun))
		case *ast.FuncLit:
			call, _ := stack[len(stack)-1].(*ast.CallExpr)
			if !c.IsTransient(n) && (call == nil || !goast.InPackages(c.Callee(call), []string{"sort", "slices"})) {
				found = found || slices.ContainsFunc(c.OuterLocals(n), func(v types.Object) bool {
					return isOpaque(v.Type(), nil)
				})
			}
		case *ast.SelectorExpr:
			call, _ := stack[len(stack)-1].(*ast.CallExpr)
			if s := c.Selections[n]; s != nil && s.Kind() != types.FieldVal && (call == nil || call.Fun != n) {
				method := c.Next.EntityOf(s.Obj()) // as a value; the others have forwarders
				found = found || method == nil || method.Direct
			}
		case *ast.CallExpr:
			found = found || c.mayKeep(n)
		}
		return !found
	})
	return found
}

// keepNothing matches the functions that are done with their arguments when they return,
// or put them only where the worker looks.
var keepNothing = regexp.MustCompile(`^[(*]*(fmt|log|errors|sort|cmp|context|sync|container|encoding|\w+/template|` +
	regexp.QuoteMeta(DisplayPath) + `)\b|` +
	`^(slices|maps)\.(Sort|Index|Contains|Equal|Collect|Clone|Delete|Reverse|Min|Max)`)

// mayKeep reports whether a call gives another package an interface value or one of the notebook's types.
func (c *Cell) mayKeep(call *ast.CallExpr) bool {
	f := c.Callee(call)
	if f == nil || !goast.IsForeign(f) || keepNothing.MatchString(f.FullName()) {
		return false
	}
	isOwn := func(t types.Type) bool { return c.Next.TypesIn(t) != nil }
	if slices.ContainsFunc(slices.Collect(c.Instances[goast.CalledName(call.Fun)].TypeArgs.Types()), isOwn) {
		return !strings.HasPrefix(f.Pkg().Path(), toolchain.Module) // the library only stores their fields
	}
	return goast.HoldsInterface(c.TypeOf(call.Fun)) && slices.ContainsFunc(call.Args, func(x ast.Expr) bool {
		return slices.ContainsFunc(c.ResultsOf(x), func(t types.Type) bool { return isOwn(t) || isOpaque(t, nil) })
	})
}

// isOpaque reports whether a value of type t can hold one whose type the code does not name.
func isOpaque(t types.Type, within []types.Type) bool {
	named, _ := types.Unalias(t).(*types.Named)
	switch u := t.Underlying().(type) {
	case *types.Interface:
		return !goast.IsError(t)
	case interface{ Elem() types.Type }:
		return !slices.Contains(within, t) && isOpaque(u.Elem(), append(within, t))
	case *types.Struct:
		return (named == nil || !goast.IsForeign(named.Obj())) &&
			slices.ContainsFunc(slices.Collect(u.Fields()), func(f *types.Var) bool {
				return isOpaque(f.Type(), within)
			})
	}
	return false
}
