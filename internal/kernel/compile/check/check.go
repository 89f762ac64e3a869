package check

import (
	"errors"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"maps"
	"regexp"
	"runtime"
	"slices"
	"strings"

	"github.com/gopherlab/gopherlab/internal/kernel/compile/goast"
)

// checked is the outcome of one attempt to check a cell.
type checked struct {
	goast.Info
	Unused map[token.Pos]bool // variables and labels
	Fresh  []Definition       // the constants, types and functions that it has checked

	FreshVariables []*Entity
	Retyped        []*Entity // those of them that earlier cells have declared
	keptTypes      []Problem // warnings of variables that := only assigns to
}

// A Definition is an entity with its syntax.
type Definition struct {
	*Entity
	Source *Source
	Name   *ast.Ident
}

// check finds the types of the cell and of what depends on it. An earlier
// declaration that no longer compiles is set aside, and the rest checked again.
func (c *Cell) check() Problems {
	before, broken := c.Next.Names, map[*Decl]string{}
	for {
		c.Next.Names = maps.Clone(before)
		problems := c.attempt(broken)
		again := false
		for _, p := range problems {
			if p.decl != nil && p.decl.From != c.From && broken[p.decl] == "" && !c.lenient {
				broken[p.decl], again = fmt.Sprintf("%v: %s", p.Position, p.Text), true
			}
		}
		if !again {
			return c.withHints(problems)
		}
	}
}

// attempt checks in three passes, since each needs the one before: constants,
// types and signatures; then statements, which declare variables; then bodies.
func (c *Cell) attempt(broken map[*Decl]string) Problems {
	c.checked = checked{Info: goast.NewInfo(), Unused: map[token.Pos]bool{}}
	sources := slices.Concat(c.Declarations, c.reopen(broken))
	if problems := c.checkDeclarations(sources); problems != nil && !c.lenient {
		return problems
	}
	c.retypeVariables()
	if problems := c.checkStatements(); problems != nil && !c.lenient {
		return problems
	}
	var problems Problems
	for _, s := range sources {
		if f := s.Function(); f != nil && (!c.lenient || s.From == c.From) {
			anonymous := *f
			anonymous.Name = &ast.Ident{NamePos: f.Name.Pos(), Name: "_"}
			problems = append(problems, c.checkFiles(true, []*Source{s}, []*ast.File{s.fileWith(&anonymous)}, nil)...)
		}
	}
	return problems
}

// reopen parses again the earlier declarations that depend on the cell.
func (c *Cell) reopen(broken map[*Decl]string) []*Source {
	var sources []*Source
	seen := map[*Decl]bool{}
	for _, key := range c.Changed.Sorted() {
		e := c.Next.Names[key]
		switch {
		case e == nil || e.IsVariable() || c.Defined[key]:
		case broken[e.Decl] != "":
			c.setAside(e, broken[e.Decl])
		case !seen[e.Decl]:
			seen[e.Decl] = true
			s, _ := c.parseDecl(e.Decl) // it has been parsed before
			if s.receiver != "" && c.unaliased(goast.ReceiverName(s.Function())) != s.receiver {
				c.setAside(e, goast.ReceiverName(s.Function())+" stands for another type now")
				continue
			}
			for other, name := range s.names {
				if now := c.Next.Names[other]; c.Defined[other] || now == nil || now.Decl != e.Decl {
					name.Name = "_" // a later definition has won
					delete(s.names, other)
				}
			}
			sources = append(sources, s)
		}
	}
	return sources
}

// setAside keeps the text of a definition that no longer compiles, until a later cell mends it.
func (c *Cell) setAside(e *Entity, why string) {
	c.Next.Names[e.Key] = &Entity{Key: e.Key, Decl: e.Decl, Mentions: e.Mentions, Broken: why, from: e.from}
}

func (c *Cell) checkDeclarations(sources []*Source) Problems {
	var files []*ast.File
	sized := goast.Set{} // what constants and types refer to, as in len(table)
	for _, s := range sources {
		files = append(files, s.fileWith(s.Tree.Decls...))
		for key := range s.names {
			delete(c.Next.Names, key)
		}
		if s.Function() == nil && s.From == c.From {
			maps.Copy(sized, sizeArguments(s.Tree))
		}
	}
	early, hidden := c.earlyVariables(sized)
	for _, s := range sources {
		if s.receiver != "" { // go/types needs its declaration; one that is not among these has been replaced
			hidden[s.receiver], hidden[goast.ReceiverName(s.Function())] = true, true
		}
	}
	if early != nil {
		sources, files = append(slices.Clip(sources), c.Statements), append(files, c.Statements.fileWith(early...))
	}
	problems := c.checkFiles(false, sources, files, func(scope map[string]types.Object) {
		maps.DeleteFunc(scope, func(name string, _ types.Object) bool { return hidden[name] })
	})
	for _, s := range sources {
		for _, key := range slices.Sorted(maps.Keys(s.names)) {
			if obj := c.Defs[s.names[key]]; obj != nil {
				e := &Entity{Key: key, Obj: obj, Decl: s.Decl, Mentions: s.mentions, from: s.From}
				c.Next.Names[key] = e
				c.Next.entities[obj] = e
				c.Fresh = append(c.Fresh, Definition{e, s, s.names[key]})
			}
		}
	}
	if problems == nil || c.lenient {
		c.hashLayouts()
	}
	return problems
}

// sizeArguments returns the names in the arguments of calls.
func sizeArguments(root ast.Node) goast.Set {
	names := goast.Set{}
	for n := range ast.Preorder(root) {
		if call, ok := n.(*ast.CallExpr); ok && len(call.Args) == 1 {
			maps.Copy(names, goast.VocabularyOf(call.Args[0]).Used)
		}
	}
	return names
}

// earlyVariables returns those of the cell's variables whose sizes its
// constants and types need, as declarations.
func (c *Cell) earlyVariables(wanted goast.Set) (decls []ast.Decl, names goast.Set) {
	names = goast.Set{}
	for _, st := range c.Steps {
		spec := st.Spec()
		if spec != nil && slices.ContainsFunc(spec.Names, func(n *ast.Ident) bool {
			return wanted[n.Name] && !names[n.Name]
		}) {
			decls = append(decls, &ast.GenDecl{Tok: token.VAR, Specs: []ast.Spec{spec}})
			for _, n := range spec.Names {
				names[n.Name] = true
			}
		}
	}
	return decls, names
}

var (
	unusedName = regexp.MustCompile(`^(declared and not used: |(label )?\S+ declared and not used)`)
	harmless   = regexp.MustCompile(`^\S+ imported (as \S+ )?and not used|^\S+ already declared through import`)
)

// checkFiles checks files as a package that has what the notebook has defined of the
// names in sources. It is the same package each time, emptied, so that
// lower-case members from earlier cells are open to it.
func (c *Cell) checkFiles(bodies bool, sources []*Source, files []*ast.File,
	adjust func(map[string]types.Object)) Problems {
	scope := map[string]types.Object{}
	for _, s := range sources {
		for name := range s.mentions {
			if e := c.Next.Names[name]; e != nil && e.Obj != nil {
				scope[name] = e.Obj
			} else if obj := c.Unqualified(name, s.dots); obj != nil && !c.Changed[name] {
				scope[name] = obj
			}
		}
	}
	if adjust != nil {
		adjust(scope)
	}
	pkg := c.Next.Pkg
	*pkg.Scope() = *types.NewScope(types.Universe, token.NoPos, token.NoPos, "notebook")
	for _, obj := range scope {
		pkg.Scope().Insert(obj)
	}
	var problems Problems
	config := types.Config{Importer: imported{c}, IgnoreFuncBodies: !bodies,
		Sizes: types.SizesFor("gc", runtime.GOARCH)}
	config.Error = func(err error) {
		var e types.Error
		errors.As(err, &e)
		switch {
		case unusedName.MatchString(e.Msg):
			c.Unused[e.Pos] = true
		case harmless.MatchString(e.Msg), strings.HasPrefix(e.Msg, "\t"):
		case strings.HasSuffix(e.Msg, " is not used") && c.startsStep(e.Pos):
		default:
			problems = append(problems, c.Problem(e.Pos, "%s", e.Msg))
		}
	}
	_ = types.NewChecker(&config, c.Workspace.Fset, pkg, c.Info.Info).Files(files) // its errors have been reported
	return problems
}
