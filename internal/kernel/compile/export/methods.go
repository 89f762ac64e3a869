package export

import (
	"cmp"
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"github.com/gopherlab/gopherlab/internal/kernel/compile/check"
	"github.com/gopherlab/gopherlab/internal/kernel/compile/goast"
)

// A methodWatch refuses the changes of methods that one program cannot follow.
type methodWatch struct {
	first    map[string]string // what each method was when it was first defined, by its type's layout and its key
	used     map[string]bool   // by the layouts of the types that statements have used: true if in an interface
	boxing   goast.Set         // IDs of the functions that use interfaces
	asserted goast.Set         // the methods that type assertions have asked for
}

func newMethodWatch() *methodWatch {
	return &methodWatch{map[string]string{}, map[string]bool{}, goast.Set{}, goast.Set{}}
}

// admit returns a problem if a cell changes a method's signature or a direct method,
// or adds one too late. Otherwise it notes what the cell uses.
func (m *methodWatch) admit(c *check.Cell) check.Problems {
	for _, d := range c.Fresh {
		owner := c.Next.Names[d.Receiver()]
		if owner == nil {
			continue
		}
		key, now := owner.Layout+d.Key, cmp.Or(d.Slot, d.ID)
		m.first[key] = cmp.Or(m.first[key], now)
		if m.first[key] != now || m.isLate(c, d, owner) {
			const text = "a program cannot change a type's methods as it runs: define %s once, before %s is used"
			return check.Problems{c.Problem(d.Name.Pos(), text, d.Key, owner.Key)}
		}
	}
	m.noteUses(c)
	m.noteAssertions(c)
	return nil
}

// optionalMethods are those that other packages look for in any value.
var optionalMethods = strings.Fields(`String Error Format GoString Unwrap Is As
	MarshalJSON MarshalText UnmarshalJSON UnmarshalText`)

// isLate reports whether a new method would change what earlier cells do, if its
// type had it from the start.
func (m *methodWatch) isLate(c *check.Cell, method check.Definition, owner *check.Entity) bool {
	was, name := c.Prev.Names[owner.Key], method.Obj.Name()
	inInterface, used := m.used[owner.Layout]
	if !used || was == nil || !was.IsType() || c.Prev.Names[method.Key] != nil {
		return false
	}
	promoted, _, _ := types.LookupFieldOrMethod(was.Obj.Type(), true, c.Next.Pkg, name)
	return promoted != nil || inInterface && (m.asserted[name] || slices.Contains(optionalMethods, name))
}

// noteUses records the types that a cell's statements lead to.
func (m *methodWatch) noteUses(c *check.Cell) {
	for _, d := range c.Fresh {
		m.boxing[d.ID] = d.IsFunction() && c.UsesInterfaces(d.Source.Function().Body)
	}
	reached, inInterface := check.Reach(c.References(c.Statements.Tree)...), c.UsesInterfaces(c.Statements.Tree)
	for e := range reached {
		inInterface = inInterface || m.boxing[e.ID]
	}
	for e := range reached {
		m.used[e.Layout] = m.used[e.Layout] || inInterface
	}
}

func (m *methodWatch) noteAssertions(c *check.Cell) {
	for _, s := range c.CodeSources() {
		for n := range ast.Preorder(s.Tree) {
			var targets []ast.Expr
			switch n := n.(type) {
			case *ast.TypeAssertExpr:
				targets = []ast.Expr{n.Type}
			case *ast.CaseClause:
				targets = n.List
			}
			for _, target := range targets {
				if tv := c.Types[target]; tv.IsType() && types.IsInterface(tv.Type) {
					for method := range tv.Type.Underlying().(*types.Interface).Methods() {
						m.asserted[method.Name()] = true
					}
				}
			}
		}
	}
}
