package check

import (
	"cmp"
	"go/ast"
	"go/types"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/gopherlab/gopherlab/internal/kernel/compile/goast"
	"github.com/gopherlab/gopherlab/internal/kernel/toolchain"
)

// The effects of a step are what it may do with the notebook's variables, also
// through the functions that it leads to.
type effects struct {
	reads   goast.Set
	changes goast.Set // without declaring them
	sets    goast.Set // those that it gives a value which may refer to memory
	holds   goast.Set // those to whose memory such a value may refer
	chance  string    // a function that it calls and that does not repeat, or ""
}

func (c *Cell) effectsOf(st *Step) effects {
	e := effects{goast.Set{}, goast.Set{}, goast.Set{}, goast.Set{}, ""}
	var code ast.Node = &ast.EmptyStmt{}
	start := []*Entity{st.Call}
	if st.Stmt != nil {
		code = st.Stmt
	}
	if st.Call == nil {
		start = c.References(code)
	}
	mayWrite := st.Call != nil || c.mayWrite(code)
	e.chance = c.chanceIn(code)
	maps.Copy(e.changes, c.assignedIn(code))
	for v := range Reach(start...) {
		if v.IsFunction() && mayWrite {
			e.chance = cmp.Or(e.chance, v.chance)
			maps.Copy(e.changes, v.assigns)
		} else if v.IsVariable() {
			e.reads[v.Key] = true
			if mayWrite && !goast.IsBasic(v.Obj.Type()) {
				e.changes[v.Key] = true
			}
		}
	}
	c.findSharing(st, &e)
	return e
}

// findSharing notes the variables that a step makes parts of others or pointers to them,
// and those that its closures capture. What most calls return is taken to be new.
func (c *Cell) findSharing(st *Step, e *effects) {
	var targets, values []ast.Expr
	if assign, ok := st.Stmt.(*ast.AssignStmt); ok {
		targets, values = assign.Lhs, assign.Rhs
	} else if spec := st.Spec(); spec != nil {
		for _, name := range spec.Names {
			targets, values = append(targets, name), spec.Values
		}
	}
	for _, x := range targets {
		if v := c.variableAt(x); v != nil && !goast.IsBasic(c.TypeOf(x)) {
			e.sets[v.Key] = true
		}
	}
	for _, x := range values {
		ast.PreorderStack(x, nil, func(n ast.Node, stack []ast.Node) bool {
			if name, ok := n.(*ast.Ident); ok && c.variableAt(name) != nil {
				v := c.variableAt(name)
				if !goast.IsBasic(v.Obj.Type()) || goast.InnermostLiteral(stack) != nil || c.Next.Pointed[v.Storage] {
					e.holds[v.Key] = true
				}
			}
			call, isCall := c.RealCall(n)
			return !isCall || returnsView.MatchString(goast.FullName(c.Callee(call))) ||
				goast.InnermostLiteral(stack) != nil
		})
	}
}

// returnsView matches the methods of vectors, grids and matrices that share their memory.
var returnsView = regexp.MustCompile(`\)\.(Slice\w*|\w*View|Raw\w*|Grid\d|Vector|T)$`)

// variableAt returns the notebook's variable of which an expression is a part, or nil.
func (c *Cell) variableAt(x ast.Expr) *Entity {
	for n := range ast.Preorder(x) {
		if name, ok := n.(*ast.Ident); ok {
			if v := c.Next.EntityOf(c.ObjectOf(name)); v.IsVariable() {
				return v
			}
			break
		}
	}
	return nil
}

// assignedIn returns the variables that code sets, or sets a part of, but does not declare.
func (c *Cell) assignedIn(code ast.Node) goast.Set {
	names := goast.Set{}
	for n := range ast.Preorder(code) {
		for _, x := range c.Changes(n) {
			if name, _ := x.(*ast.Ident); x != nil && c.Defs[name] == nil && c.variableAt(x) != nil {
				names[c.variableAt(x).Key] = true
			}
		}
	}
	return names
}

// mayWrite reports whether code can change memory in more ways than assignments to the notebook's names.
func (c *Cell) mayWrite(code ast.Node) (found bool) {
	for n := range ast.Preorder(code) {
		if call, ok := n.(*ast.CallExpr); ok && !c.Types[call.Fun].IsType() {
			readsOnly := goast.InPackages(c.Callee(call), []string{"math", DisplayPath, toolchain.Module + "/plots"}) ||
				strings.Contains(goast.FullName(c.Callee(call)), "fmt.Print") || goast.IsName(call.Fun, "len")
			found = found || !readsOnly
		}
		found = found || c.UsesChannel(n) || slices.ContainsFunc(goast.TargetsOf(n), func(x ast.Expr) bool {
			_, isName := x.(*ast.Ident)
			return x != nil && !isName && c.variableAt(x) == nil
		})
	}
	return found
}

// byChance matches the functions that draw unseeded random numbers or read the clock.
var byChance = regexp.MustCompile(`^((math/rand(/v2)?|crypto/rand)\.([^N]|N$|Norm)|time\.(Now|Since|Until)$)`)

func (c *Cell) chanceIn(code ast.Node) string {
	for n := range ast.Preorder(code) {
		name, _ := n.(*ast.Ident)
		if f, ok := c.Uses[name].(*types.Func); ok && byChance.MatchString(f.FullName()) {
			return f.Pkg().Name() + "." + f.Name()
		}
	}
	return ""
}

// noteEffects keeps with each function what its syntax will not be there to tell.
func (c *Cell) noteEffects() {
	for _, d := range c.Fresh {
		if d.IsFunction() {
			d.assigns, d.chance = c.assignedIn(d.Source.Tree), c.chanceIn(d.Source.Tree)
		}
	}
}
