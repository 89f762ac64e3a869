package check

import (
	"go/ast"
	"go/token"
	"slices"
	"strings"

	"github.com/gopherlab/gopherlab/internal/kernel/compile/goast"
	"github.com/gopherlab/gopherlab/internal/kernel/syntax"
)

// A Step is one thing that a cell does at its top level.
type Step struct {
	Stmt     ast.Stmt
	Call     *Entity // or a function init or main to call
	callKey  string
	Commands []syntax.Command // to run first
	Timed    bool             // by %time
	Repeated bool             // by %timeit
}

// Names returns the variables of the notebook that a step declares.
func (st *Step) Names() []*ast.Ident {
	if _, isRange := goast.Unlabelled(st.Stmt).(*ast.RangeStmt); isRange || st.Repeated {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(goast.DeclaredBy(st.Stmt)), func(n *ast.Ident) bool { return n.Name == "_" })
}

// Spec returns a step that declares variables in the form of var, or else nil.
func (st *Step) Spec() *ast.ValueSpec {
	if st.Repeated {
		return nil
	}
	switch s := goast.Unlabelled(st.Stmt).(type) {
	case *ast.DeclStmt:
		if d := s.Decl.(*ast.GenDecl); d.Tok == token.VAR && len(d.Specs) == 1 {
			return d.Specs[0].(*ast.ValueSpec)
		}
	case *ast.AssignStmt:
		if s.Tok == token.DEFINE {
			return &ast.ValueSpec{Names: goast.DeclaredBy(s), Values: s.Rhs}
		}
	}
	return nil
}

func (st *Step) isVar() bool {
	_, ok := st.Stmt.(*ast.DeclStmt)
	return ok && !st.Repeated
}

// readStatements parses the cell's statements into steps.
func (c *Cell) readStatements() Problems {
	var problems Problems
	c.Statements, problems = c.parseStatements(c.Parts.Body)
	if listed := c.listedValues(problems); listed != "" {
		c.ShowsList = true
		c.Statements, problems = c.parseStatements(listed)
	}
	f := c.Statements.Function()
	if f == nil || f.Body == nil {
		return problems
	}
	end := f.Body.Rbrace
	if end.IsValid() && c.Statements.File.Offset(end) < len(c.Statements.Text)-len(syntax.BodySuffix) {
		problems = append(Problems{c.Problem(end, "unexpected }")}, problems...)[:1]
	}
	c.addSteps(f.Body.List)
	c.orderVariables()
	c.addCalls()
	for _, st := range c.Steps {
		if st.isVar() && strings.Contains(syntax.CommentAbove(c.Parts.Body, c.offset(st.Stmt.Pos())), "//go:embed ") {
			const text = "a cell cannot embed a file: use os.ReadFile or os.DirFS"
			problems = append(problems, c.Problem(st.Stmt.Pos(), text))
		}
		for _, name := range st.Names() {
			c.variables[name.Name] = true
			if c.Defined[name.Name] {
				problems = append(problems, c.Problem(name.Pos(), "%s redeclared in this cell", name.Name))
			}
		}
	}
	return problems
}

const listPrefix = "[]interface{}{"

// listedValues returns the statements with the last one made an expression, if
// it is a list such as a, b. Otherwise it returns "".
func (c *Cell) listedValues(problems Problems) string {
	if len(problems) == 0 || problems[0].Text != "expected 1 expression" || c.Statements.Function() == nil {
		return ""
	}
	list := c.Statements.Function().Body.List
	if len(list) == 0 {
		return ""
	}
	start := c.offset(list[len(list)-1].Pos())
	if problems[0].Position != c.From.At(start) {
		return ""
	}
	const keyword = "return " // after which the parser takes a list, and finds its end
	s, bad := c.parseStatements(keyword + c.Parts.Body[start:])
	if bad != nil || len(s.Function().Body.List) != 1 {
		return ""
	}
	end := start + s.File.Offset(s.Function().Body.List[0].End()) + s.Shift - len(keyword)
	c.listStart = start
	return c.Parts.Body[:start] + listPrefix + c.Parts.Body[start:end] + "}"
}

func (c *Cell) addSteps(list []ast.Stmt) {
	commands := c.Parts.Inline
	for i, stmt := range list {
		st := &Step{Stmt: stmt}
		for ; len(commands) > 0 && commands[0].Offset < c.offset(stmt.Pos()); commands = commands[1:] {
			switch commands[0].Name {
			case "%time":
				st.Timed = true
			case "%timeit":
				st.Repeated = true
			case "%%timeit":
				st.Repeated = true
				st.Stmt = &ast.BlockStmt{Lbrace: stmt.Pos(), List: list[i:], Rbrace: list[len(list)-1].End()}
				c.Steps = append(c.Steps, st)
				return
			default:
				st.Commands = append(st.Commands, commands[0])
			}
		}
		c.Steps = append(c.Steps, splitGroup(st)...)
	}
	if len(commands) > 0 {
		c.Steps = append(c.Steps, &Step{Commands: commands})
	}
}

// splitGroup makes a step of each line of var (...).
func splitGroup(st *Step) []*Step {
	if !st.isVar() {
		return []*Step{st}
	}
	steps := []*Step{}
	if st.Commands != nil {
		steps = append(steps, &Step{Commands: st.Commands})
	}
	group := st.Stmt.(*ast.DeclStmt).Decl.(*ast.GenDecl)
	for _, spec := range group.Specs {
		single := &ast.GenDecl{TokPos: spec.Pos(), Tok: group.Tok, Specs: []ast.Spec{spec}}
		steps = append(steps, &Step{Stmt: &ast.DeclStmt{Decl: single}, Timed: st.Timed})
	}
	return steps
}

// startsStep reports whether a position is in a top-level expression that
// stands alone.
func (c *Cell) startsStep(pos token.Pos) bool {
	return slices.ContainsFunc(c.Steps, func(st *Step) bool {
		stmt := st.Stmt
		if block, ok := stmt.(*ast.BlockStmt); ok && st.Repeated && len(block.List) > 0 {
			stmt = block.List[len(block.List)-1]
		}
		e, ok := stmt.(*ast.ExprStmt)
		return ok && (pos == e.Pos() || pos == ast.Unparen(e.X).Pos())
	})
}

// addCalls makes the cell call its init functions after its leading var
// declarations, and then main if it has nothing else to do.
func (c *Cell) addCalls() {
	at := slices.IndexFunc(c.Steps, func(st *Step) bool { return st.Stmt != nil && !st.isVar() })
	var calls []*Step
	for _, s := range c.Declarations {
		for key := range s.names {
			if strings.HasPrefix(key, initPrefix) {
				calls = append(calls, &Step{callKey: key})
			}
		}
	}
	if at < 0 {
		at = len(c.Steps)
		if slices.ContainsFunc(c.Declarations, func(s *Source) bool {
			return s.names["main"] != nil && s.Function() != nil
		}) {
			calls = append(calls, &Step{callKey: "main"})
		}
	}
	c.Steps = slices.Insert(c.Steps, at, calls...)
}

// IsStep reports whether a statement stands at the cell's top level itself.
func (c *Cell) IsStep(s ast.Node) bool {
	return slices.ContainsFunc(c.Steps, func(st *Step) bool { return st.Stmt == s })
}

func (c *Cell) parseStatements(text string) (*Source, Problems) {
	return c.parse(&Decl{Chunk: syntax.Chunk{Text: text}, From: c.From}, syntax.BodyPrefix, syntax.BodySuffix)
}

// offset returns where a position among the statements is in the cell's text.
func (c *Cell) offset(pos token.Pos) int {
	at := c.Statements.File.Offset(pos) + c.Statements.Shift
	if c.ShowsList && at > c.listStart {
		return max(at-len(listPrefix), c.listStart)
	}
	return at
}
