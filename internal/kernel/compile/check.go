package compile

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
)

// checked is the outcome of one attempt to check a cell.
type checked struct {
	info   *types.Info
	unused map[token.Pos]bool // variables and labels
	fresh  []definition       // the constants, types and functions that it has checked

	freshVariables []*entity
	retyped        []*entity // those of them that earlier cells have declared
}

// A definition is an entity with its syntax.
type definition struct {
	*entity
	source *source
	name   *ast.Ident
}

// check finds the types of the cell and of what depends on it. An earlier
// declaration that no longer compiles is set aside, and the rest checked again.
func (c *cell) check() Problems {
	before, broken := c.Next.names, map[*decl]string{}
	for {
		c.Next.names = maps.Clone(before)
		problems := c.attempt(broken)
		again := false
		for _, p := range problems {
			if p.decl != nil && p.decl.from != c.from && broken[p.decl] == "" && !c.lenient {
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
func (c *cell) attempt(broken map[*decl]string) Problems {
	c.checked = checked{info: newInfo(), unused: map[token.Pos]bool{}}
	sources := slices.Concat(c.decls, c.reopen(broken))
	if problems := c.checkDeclarations(sources); problems != nil && !c.lenient {
		return problems
	}
	c.retypeVariables()
	if problems := c.checkStatements(); problems != nil && !c.lenient {
		return problems
	}
	var problems Problems
	for _, s := range sources {
		if f := s.function(); f != nil && (!c.lenient || s.from == c.from) {
			anonymous := *f
			anonymous.Name = &ast.Ident{NamePos: f.Name.Pos(), Name: "_"}
			problems = append(problems, c.run(true, []*source{s}, []*ast.File{s.fileWith(&anonymous)}, nil)...)
		}
	}
	return problems
}

// reopen parses again the earlier declarations that depend on the cell.
func (c *cell) reopen(broken map[*decl]string) []*source {
	var sources []*source
	seen := map[*decl]bool{}
	for _, key := range c.changed.sorted() {
		e := c.Next.names[key]
		switch {
		case e == nil || e.isVariable() || c.defined[key]:
		case broken[e.decl] != "":
			c.Next.names[key] = &entity{key: key, decl: e.decl, mentions: e.mentions, broken: broken[e.decl]}
		case !seen[e.decl]:
			seen[e.decl] = true
			s, _ := c.parseDecl(e.decl) // it has been parsed before
			if s.receiver != "" && c.unaliased(receiverName(s.function())) != s.receiver {
				c.Next.names[key] = &entity{key: key, decl: e.decl, mentions: e.mentions, broken: receiverName(s.function()) + " stands for another type now"}
				continue
			}
			for other, name := range s.names {
				if now := c.Next.names[other]; c.defined[other] || now == nil || now.decl != e.decl {
					name.Name = "_" // a later definition has won
					delete(s.names, other)
				}
			}
			sources = append(sources, s)
		}
	}
	return sources
}

func (c *cell) checkDeclarations(sources []*source) Problems {
	var files []*ast.File
	sized := set{} // what constants and types refer to, as in len(table)
	for _, s := range sources {
		files = append(files, s.fileWith(s.tree.Decls...))
		for key := range s.names {
			delete(c.Next.names, key)
		}
		if s.function() == nil && s.from == c.from {
			maps.Copy(sized, sizeArguments(s.tree))
		}
	}
	early, hidden := c.earlyVariables(sized)
	for _, s := range sources {
		if s.receiver != "" { // go/types needs its declaration; one that is not among these has been replaced
			hidden[s.receiver], hidden[receiverName(s.function())] = true, true
		}
	}
	if early != nil {
		sources, files = append(slices.Clip(sources), c.body), append(files, c.body.fileWith(early...))
	}
	problems := c.run(false, sources, files, func(scope map[string]types.Object) {
		maps.DeleteFunc(scope, func(name string, _ types.Object) bool { return hidden[name] })
	})
	for _, s := range sources {
		for _, key := range slices.Sorted(maps.Keys(s.names)) {
			if obj := c.info.Defs[s.names[key]]; obj != nil {
				e := &entity{key: key, obj: obj, decl: s.decl, mentions: s.mentions}
				c.Next.names[key] = e
				c.Next.entities[obj] = e
				c.fresh = append(c.fresh, definition{e, s, s.names[key]})
			}
		}
	}
	if problems == nil || c.lenient {
		c.hashLayouts()
	}
	return problems
}

// sizeArguments returns the names in the arguments of calls.
func sizeArguments(root ast.Node) set {
	names := set{}
	for n := range ast.Preorder(root) {
		if call, ok := n.(*ast.CallExpr); ok && len(call.Args) == 1 {
			maps.Copy(names, vocabularyOf(call.Args[0]).used)
		}
	}
	return names
}

// earlyVariables returns those of the cell's variables whose sizes its
// constants and types need, as declarations.
func (c *cell) earlyVariables(wanted set) (decls []ast.Decl, names set) {
	names = set{}
	for _, st := range c.steps {
		spec := st.spec()
		if spec != nil && slices.ContainsFunc(spec.Names, func(n *ast.Ident) bool { return wanted[n.Name] && !names[n.Name] }) {
			decls = append(decls, &ast.GenDecl{Tok: token.VAR, Specs: []ast.Spec{spec}})
			for _, n := range spec.Names {
				names[n.Name] = true
			}
		}
	}
	return decls, names
}

var (
	unusedName = regexp.MustCompile(`^(declared and not used: |\S+ declared and not used|label \S+ declared and not used)`)
	harmless   = regexp.MustCompile(`^\S+ imported (as \S+ )?and not used|^\S+ already declared through import`)
)

// run checks files as a package that has what the notebook has defined of the
// names in sources. It is the same package each time, emptied, so that
// lower-case members from earlier cells are open to it.
func (c *cell) run(bodies bool, sources []*source, files []*ast.File, adjust func(map[string]types.Object)) Problems {
	scope := map[string]types.Object{}
	for _, s := range sources {
		for name := range s.mentions {
			if e := c.Next.names[name]; e != nil && e.obj != nil {
				scope[name] = e.obj
			} else if obj := c.unqualified(name, s.dots); obj != nil && !c.changed[name] {
				scope[name] = obj
			}
		}
	}
	if adjust != nil {
		adjust(scope)
	}
	pkg := c.Next.pkg
	*pkg.Scope() = *types.NewScope(types.Universe, token.NoPos, token.NoPos, "notebook")
	for _, obj := range scope {
		pkg.Scope().Insert(obj)
	}
	var problems Problems
	config := types.Config{Importer: imported{c}, IgnoreFuncBodies: !bodies, Sizes: types.SizesFor("gc", runtime.GOARCH)}
	config.Error = func(err error) {
		var e types.Error
		errors.As(err, &e)
		switch {
		case unusedName.MatchString(e.Msg):
			c.unused[e.Pos] = true
		case harmless.MatchString(e.Msg), strings.HasPrefix(e.Msg, "\t"):
		case strings.HasSuffix(e.Msg, " is not used") && c.startsStep(e.Pos):
		default:
			problems = append(problems, c.problem(e.Pos, "%s", e.Msg))
		}
	}
	_ = types.NewChecker(&config, c.ws.Fset, pkg, c.info).Files(files) // its errors have been reported
	return problems
}

var undefinedName = regexp.MustCompile(`^undefined: (\S+)|\.(\S+) undefined \(type \*?(\w+) `)

// withHints adds to problems what only a notebook can get wrong.
func (c *cell) withHints(problems Problems) Problems {
	for i, p := range problems {
		if m := undefinedName.FindStringSubmatch(p.Text); m != nil {
			for _, key := range []string{m[1], m[3] + "." + m[2]} {
				if e := c.Next.names[key]; e != nil && e.broken != "" {
					problems[i].Text = fmt.Sprintf("%s no longer compiles: %s", key, e.broken)
				}
			}
		}
		for _, name := range vocabularyOf(c.body.tree).used.sorted() {
			if e := c.prev.names[name]; e.isVariable() && slices.Contains(strings.FieldsFunc(p.Text, isSeparator), name) {
				if t := c.prev.outdatedType(e); t != "" {
					problems[i].Text += fmt.Sprintf(" (%s is of the earlier type %s; declare it again)", name, t)
				}
			}
		}
	}
	return problems
}

func isSeparator(r rune) bool { return strings.ContainsRune(" .,()[]&*", r) }
