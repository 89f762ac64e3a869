package compile

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"maps"
	"slices"
	"strings"

	"github.com/gopherlab/gopherlab/internal/kernel/syntax"
)

// A step is one thing that a cell does at its top level.
type step struct {
	stmt     ast.Stmt
	call     string           // or the key of a function init or main to call
	commands []syntax.Command // to run first
	timed    bool             // by %time
	repeated bool             // by %timeit
}

// names returns the variables of the notebook that a step declares.
func (st *step) names() []*ast.Ident {
	if _, isRange := unlabelled(st.stmt).(*ast.RangeStmt); isRange || st.repeated {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(declaredBy(st.stmt)), func(n *ast.Ident) bool { return n.Name == "_" })
}

// spec returns a step that declares variables in the form of var, or else nil.
func (st *step) spec() *ast.ValueSpec {
	if st.repeated {
		return nil
	}
	switch s := unlabelled(st.stmt).(type) {
	case *ast.DeclStmt:
		if d := s.Decl.(*ast.GenDecl); d.Tok == token.VAR && len(d.Specs) == 1 {
			return d.Specs[0].(*ast.ValueSpec)
		}
	case *ast.AssignStmt:
		if s.Tok == token.DEFINE {
			return &ast.ValueSpec{Names: declaredBy(s), Values: s.Rhs}
		}
	}
	return nil
}

func (st *step) isVar() bool {
	_, ok := st.stmt.(*ast.DeclStmt)
	return ok && !st.repeated
}

func unlabelled(s ast.Stmt) ast.Stmt {
	if l, ok := s.(*ast.LabeledStmt); ok {
		return unlabelled(l.Stmt)
	}
	return s
}

// readStatements parses the cell's statements into steps.
func (c *cell) readStatements() Problems {
	var problems Problems
	c.body, problems = c.parse(&decl{Chunk: syntax.Chunk{Text: c.Body}, from: c.from}, syntax.BodyPrefix, syntax.BodySuffix)
	if listed := c.listedValues(problems); listed != "" {
		c.showsList = true
		c.body, problems = c.parse(&decl{Chunk: syntax.Chunk{Text: listed}, from: c.from}, syntax.BodyPrefix, syntax.BodySuffix)
	}
	f := c.body.function()
	if f == nil || f.Body == nil {
		return problems
	}
	if end := f.Body.Rbrace; end.IsValid() && c.body.file.Offset(end) < len(c.body.text)-len(syntax.BodySuffix) {
		problems = append(Problems{c.problem(end, "unexpected }")}, problems...)[:1]
	}
	c.addSteps(f.Body.List)
	c.orderVariables()
	c.addCalls()
	for _, st := range c.steps {
		if st.isVar() && strings.Contains(syntax.CommentAbove(c.Body, c.body.file.Offset(st.stmt.Pos())+c.body.shift), "//go:embed ") {
			problems = append(problems, c.problem(st.stmt.Pos(), "a cell cannot embed a file: use os.ReadFile or os.DirFS"))
		}
		for _, name := range st.names() {
			if c.variables[name.Name] = true; c.defined[name.Name] {
				problems = append(problems, c.problem(name.Pos(), "%s redeclared in this cell", name.Name))
			}
		}
	}
	return problems
}

// listedValues returns the statements with the last one made an expression, if
// it is a list such as a, b. Otherwise it returns "".
func (c *cell) listedValues(problems Problems) string {
	if len(problems) == 0 || problems[0].Text != "expected 1 expression" || c.body.function() == nil {
		return ""
	}
	list := c.body.function().Body.List
	if len(list) == 0 {
		return ""
	}
	start := c.body.file.Offset(list[len(list)-1].Pos()) + c.body.shift
	if problems[0].Position != c.from.at(start) {
		return ""
	}
	const keyword = "return " // after which the parser takes a list, and finds its end
	s, bad := c.parse(&decl{Chunk: syntax.Chunk{Text: keyword + c.Body[start:]}, from: c.from}, syntax.BodyPrefix, syntax.BodySuffix)
	if bad != nil || len(s.function().Body.List) != 1 {
		return ""
	}
	end := start + s.file.Offset(s.function().Body.List[0].End()) + s.shift - len(keyword)
	return c.Body[:start] + "[]interface{}{" + c.Body[start:end] + "}"
}

func (c *cell) addSteps(list []ast.Stmt) {
	commands := c.Inline
	for i, stmt := range list {
		st := &step{stmt: stmt}
		for ; len(commands) > 0 && commands[0].Offset < c.body.file.Offset(stmt.Pos())+c.body.shift; commands = commands[1:] {
			switch commands[0].Name {
			case "%time":
				st.timed = true
			case "%timeit":
				st.repeated = true
			case "%%timeit":
				st.repeated, st.stmt = true, &ast.BlockStmt{Lbrace: stmt.Pos(), List: list[i:], Rbrace: list[len(list)-1].End()}
				c.steps = append(c.steps, st)
				return
			default:
				st.commands = append(st.commands, commands[0])
			}
		}
		c.steps = append(c.steps, splitGroup(st)...)
	}
	if len(commands) > 0 {
		c.steps = append(c.steps, &step{commands: commands})
	}
}

// splitGroup makes a step of each line of var (...).
func splitGroup(st *step) []*step {
	if !st.isVar() {
		return []*step{st}
	}
	steps := []*step{}
	if st.commands != nil {
		steps = append(steps, &step{commands: st.commands})
	}
	group := st.stmt.(*ast.DeclStmt).Decl.(*ast.GenDecl)
	for _, spec := range group.Specs {
		single := &ast.GenDecl{TokPos: spec.Pos(), Tok: group.Tok, Specs: []ast.Spec{spec}}
		steps = append(steps, &step{stmt: &ast.DeclStmt{Decl: single}, timed: st.timed})
	}
	return steps
}

// startsStep reports whether a position is in a top-level expression that
// stands alone.
func (c *cell) startsStep(pos token.Pos) bool {
	return slices.ContainsFunc(c.steps, func(st *step) bool {
		stmt := st.stmt
		if block, ok := stmt.(*ast.BlockStmt); ok && st.repeated && len(block.List) > 0 {
			stmt = block.List[len(block.List)-1]
		}
		e, ok := stmt.(*ast.ExprStmt)
		return ok && (pos == e.Pos() || pos == ast.Unparen(e.X).Pos())
	})
}

// checkStatements checks the statements as the body of a function, and makes
// the variables at its top level the notebook's.
//
// As in Go, a, err := f() assigns to an err that exists, even from an earlier
// cell. If that does not compile, it declares both anew.
func (c *cell) checkStatements() Problems {
	problems := c.checkBody(true)
	if problems != nil {
		problems = c.checkBody(false)
	}
	c.declared = nil
	for _, st := range c.steps {
		for _, name := range st.names() {
			if obj := c.info.Defs[name]; obj != nil && (problems == nil || c.lenient) {
				e := c.newVariable(name.Name, obj.Type(), groupOf(st))
				c.Next.entities[obj] = e
				c.declared = append(c.declared, e)
			}
		}
	}
	return problems
}

func groupOf(st *step) string { return fmt.Sprint(st.names()) }

func (c *cell) checkBody(reuse bool) Problems {
	f := *c.body.function()
	reused := c.reusedVariables(reuse)
	f.Body = &ast.BlockStmt{Lbrace: f.Body.Lbrace, Rbrace: f.Body.Rbrace}
	f.Type = &ast.FuncType{Func: f.Type.Func, Params: &ast.FieldList{}}
	typeNames, inScope := map[string]types.Object{}, set{}
	for name, e := range reused {
		typeNames[name+mark] = types.NewTypeName(token.NoPos, nil, name+mark, e.obj.Type())
		f.Type.Params.List = append(f.Type.Params.List, &ast.Field{Names: []*ast.Ident{ast.NewIdent(name)}, Type: ast.NewIdent(name + mark)})
		inScope[name] = true
	}
	block := f.Body
	for _, st := range c.steps {
		names := st.names()
		again := len(slices.DeleteFunc(slices.Clone(names), func(n *ast.Ident) bool { return !inScope[n.Name] }))
		if again > 0 && (again == len(names) || !reuse || st.isVar()) {
			inner := &ast.BlockStmt{Lbrace: st.stmt.Pos(), Rbrace: block.Rbrace}
			block.List, block, inScope = append(block.List, inner), inner, set{}
		}
		for _, name := range names {
			inScope[name.Name] = true
			delete(c.info.Defs, name)
			delete(c.info.Uses, name)
		}
		if st.repeated {
			block.List = append(block.List, &ast.BlockStmt{Lbrace: st.stmt.Pos(), List: []ast.Stmt{st.stmt}, Rbrace: st.stmt.End()})
		} else if st.stmt != nil {
			block.List = append(block.List, st.stmt)
		}
	}
	problems := c.run(true, []*source{c.body}, []*ast.File{c.body.fileWith(&f)}, func(scope map[string]types.Object) { maps.Copy(scope, typeNames) })
	for _, param := range f.Type.Params.List {
		c.Next.entities[c.info.Defs[param.Names[0]]] = reused[param.Names[0].Name]
	}
	return problems
}

// reusedVariables returns the earlier cells' variables that stand left of :=
// beside a new one. A variable that the same list has declared counts as new,
// so that a cell means the same when it runs again.
func (c *cell) reusedVariables(reuse bool) map[string]*entity {
	reused, seen := map[string]*entity{}, set{}
	for _, st := range c.steps {
		old, anyNew := map[string]*entity{}, false
		for _, name := range st.names() {
			if e := c.Next.names[name.Name]; seen[name.Name] {
				continue
			} else if e.isVariable() && e.group != groupOf(st) && c.body.imports[name.Name] == "" {
				old[name.Name] = e
			} else {
				anyNew = true
			}
			seen[name.Name] = true
		}
		if reuse && anyNew && !st.isVar() {
			maps.Copy(reused, old)
		}
	}
	return reused
}
