package translate

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"slices"

	"github.com/gopherlab/gopherlab/internal/form"
)

// A target is a block that some branch statements leave.
type target struct {
	by    token.Token // break, continue or goto
	name  string      // of Go's label, if there is one
	label int
}

func (l *lowerer) newLabel() int {
	l.labels++
	return l.labels
}

// within returns the statements that f emits while a target is open.
func (l *lowerer) within(t target, f func()) []any {
	l.targets = append(l.targets, t)
	defer func() { l.targets = l.targets[:len(l.targets)-1] }()
	return l.nested(f)
}

// block emits what f emits, in a block that such branch statements leave.
func (l *lowerer) block(by token.Token, name string, f func()) {
	t := target{by, name, l.newLabel()}
	l.emit("block", t.label, withoutFinalBreaks(l.within(t, f), t.label))
}

func (l *lowerer) branch(s *ast.BranchStmt) {
	for _, t := range slices.Backward(l.targets) {
		if t.by == s.Tok && (s.Label == nil || s.Label.Name == t.name) {
			l.emit("break", t.label)
			return
		}
	}
	l.refuse(s.Pos(), "follow this goto, which crosses another", "write a loop with break and continue")
}

// withoutFinalBreaks turns the breaks that skip the rest of a block into else branches
// where it can. The threads of a device stay together more easily in those.
func withoutFinalBreaks(list []any, label int) []any {
	leaves := func(list []any) bool {
		return len(list) > 0 && form.Name(list[len(list)-1]) == "break" && list[len(list)-1].(form.Form)[1] == label
	}
	for i, s := range list {
		f, rest := s.(form.Form), list[i+1:]
		switch name := form.Name(f); {
		case name == "break" && f[1] == label:
			return list[:i]
		case name == "block" && len(rest) == 0:
			f[2] = withoutFinalBreaks(form.List(f[2]), label)
		case name == "if":
			then, otherwise := form.List(f[2]), form.List(f[3])
			switch {
			case leaves(then):
				otherwise = slices.Concat(otherwise, rest)
			case leaves(otherwise):
				then = slices.Concat(then, rest)
			case len(rest) > 0:
				continue
			}
			f[2], f[3] = withoutFinalBreaks(then, label), withoutFinalBreaks(otherwise, label)
			return list[:i+1]
		}
	}
	return list
}

// statements emits a list. A goto forwards leaves a block that ends at its label,
// and one backwards goes on with a loop that begins there.
func (l *lowerer) statements(list []ast.Stmt) {
	for len(list) > 0 {
		if name := labelOf(list[0]); name != "" && slices.ContainsFunc(list, jumpsTo(name)) {
			exit := l.newLabel()
			body := l.nested(func() {
				l.block(token.GOTO, name, func() {
					l.statements(l.firstOf(list))
					l.emit("break", exit)
				})
			})
			l.emit("loop", exit, nil, false, nil, truth, body, nil)
			return
		}
		list = l.firstOf(list)
	}
}

// firstOf emits the first statement of a list, with all that a goto from it may skip, and returns the rest.
func (l *lowerer) firstOf(list []ast.Stmt) []ast.Stmt {
	var ahead []int
	end := 1
	for k := 1; k < len(list); k++ {
		if name := labelOf(list[k]); name != "" && slices.ContainsFunc(list[:min(end, k)], jumpsTo(name)) {
			ahead, end = append(ahead, k), k
		}
	}
	var upTo func(n int)
	upTo = func(n int) {
		if n == 0 {
			l.statement(list[0], "")
			return
		}
		l.block(token.GOTO, labelOf(list[ahead[n-1]]), func() {
			upTo(n - 1)
			from := 1
			if n > 1 {
				from = ahead[n-2]
			}
			l.statements(list[from:ahead[n-1]])
		})
	}
	upTo(len(ahead))
	return list[end:]
}

func labelOf(s ast.Stmt) string {
	if labelled, ok := s.(*ast.LabeledStmt); ok {
		return labelled.Label.Name
	}
	return ""
}

func jumpsTo(name string) func(ast.Stmt) bool {
	return func(s ast.Stmt) (found bool) {
		ast.Inspect(s, func(n ast.Node) bool {
			branch, ok := n.(*ast.BranchStmt)
			found = found || ok && branch.Tok == token.GOTO && branch.Label.Name == name
			_, literal := n.(*ast.FuncLit)
			return !literal
		})
		return found
	}
}

func (l *lowerer) switchStatement(s *ast.SwitchStmt, name string) {
	if s.Init != nil {
		l.statement(s.Init, "")
	}
	matches := l.expr
	if s.Tag != nil {
		tag := l.hold("temp", l.expr(s.Tag))
		matches = func(x ast.Expr) form.Form { return form.New("binary", "==", tag, l.exprAs(x, l.info.TypeOf(s.Tag))) }
	}
	l.block(token.BREAK, name, func() { l.clauses(s.Body.List, matches) })
}

// clauses emits those of a switch, given the condition for each of their cases.
func (l *lowerer) clauses(list []ast.Stmt, matches func(ast.Expr) form.Form) {
	clause := func(i int) *ast.CaseClause { return list[i].(*ast.CaseClause) }
	var run, test func(i int)
	run = func(i int) {
		body := clause(i).Body
		if n := len(body); n > 0 && isFallthrough(body[n-1]) {
			l.statements(body[:n-1])
			run(i + 1)
		} else {
			l.statements(body)
		}
	}
	test = func(i int) {
		switch {
		case i == len(list):
			if i = slices.IndexFunc(list, func(c ast.Stmt) bool { return c.(*ast.CaseClause).List == nil }); i >= 0 {
				run(i)
			}
		case clause(i).List == nil:
			test(i + 1)
		default:
			l.at(clause(i).Pos())
			condition := matches(clause(i).List[0])
			for _, x := range clause(i).List[1:] {
				condition = l.shortCircuit(token.LOR, condition, func() form.Form { return matches(x) })
			}
			l.emit("if", condition, l.nested(func() { run(i) }), l.nested(func() { test(i + 1) }))
		}
	}
	test(0)
}

func isFallthrough(s ast.Stmt) bool {
	branch, ok := s.(*ast.BranchStmt)
	return ok && branch.Tok == token.FALLTHROUGH
}

// A loop is the parts of a for statement, as functions that emit them.
type loop struct {
	name       string
	renewed    []any
	condition  func() form.Form
	body, post func()
	indexes    bool
}

func (l *lowerer) loop(p loop, source *ast.BlockStmt) {
	for n := range ast.Preorder(source) {
		_, isIndex := n.(*ast.IndexExpr)
		p.indexes = p.indexes || isIndex
	}
	var condition form.Form
	head, exit := l.nested(func() { condition = p.condition() }), target{token.BREAK, p.name, l.newLabel()}
	body := l.within(exit, func() { l.block(token.CONTINUE, p.name, p.body) })
	l.emit("loop", exit.label, p.renewed, p.indexes, head, condition, body, l.nested(p.post))
}

func (l *lowerer) forStatement(s *ast.ForStmt, name string) {
	p := loop{name: name, body: func() { l.statements(s.Body.List) }}
	if s.Init != nil {
		l.statement(s.Init, "")
	}
	if init, ok := s.Init.(*ast.AssignStmt); ok && init.Tok == token.DEFINE {
		for _, x := range init.Lhs {
			if v := l.info.Defs[x.(*ast.Ident)]; v != nil {
				p.renewed = append(p.renewed, l.slots[declaredAs(v)])
			}
		}
	}
	p.condition = func() form.Form {
		l.at(s.Pos())
		if s.Cond == nil {
			return truth
		}
		return l.expr(s.Cond)
	}
	p.post = func() {
		if s.Post != nil {
			l.statement(s.Post, "")
		}
	}
	l.loop(p, s.Body)
}

func (l *lowerer) rangeStatement(s *ast.RangeStmt, name string) {
	t := l.info.TypeOf(s.X)
	if _, isFunction := t.Underlying().(*types.Signature); isFunction {
		l.refuse(s.Pos(), "range over a function", "write the loop out, or pass the body as a function")
	}
	over := l.hold("temp", l.expr(s.X))
	length := over
	if !isInteger(t) {
		length, t = l.hold("temp", form.New("len", over)), types.Typ[types.Int]
	} else if s.Key != nil && l.info.TypeOf(s.Key) != nil {
		t = l.info.TypeOf(s.Key) // which an untyped constant takes
		length = l.hold("temp", form.New("conv", l.typeOf(t), over))
	}
	counter := l.hold("let", form.New("zero", l.typeOf(t)))
	l.loop(loop{
		name: name, indexes: s.Value != nil,
		condition: func() form.Form { return form.New("binary", "<", counter, length) },
		body: func() {
			if s.Value != nil {
				l.assign([]ast.Expr{s.Key, s.Value}, []any{counter, form.New("index", over, counter)})
			} else if s.Key != nil {
				l.assign([]ast.Expr{s.Key}, []any{counter})
			}
			l.statements(s.Body.List)
		},
		post: func() { l.set(counter, form.New("binary", "+", counter, l.constant(constant.MakeInt64(1), t))) },
	}, s.Body)
}

// isInteger reports whether a type over which Go can range is one of integers.
func isInteger(t types.Type) bool { return types.ConvertibleTo(t, types.Typ[types.Int]) }
