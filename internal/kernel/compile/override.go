package compile

import (
	"context"
	"errors"
	"fmt"
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"github.com/gopherlab/gopherlab/internal/kernel/syntax"
)

// A Param is a value for a parameter, as it is typed on a command line: a string
// needs no quotes, and a list no type.
type Param struct{ Name, Value string }

// Override returns a cell that gives other values to variables or constants that a
// planned cell declares, and does again what that cell does with them.
func (p *Plan) Override(ctx context.Context, params []Param) (string, error) {
	var code strings.Builder
	settings, changed := map[string]string{}, set{}
	for _, param := range params {
		setting, err := p.setting(ctx, param.Name, param.Value)
		if err != nil {
			return "", err
		} else if settings[param.Name] != "" {
			return "", fmt.Errorf("the parameter %s is given twice", param.Name)
		}
		if settings[param.Name], changed[param.Name] = setting+"\n", true; !p.Next.names[param.Name].isVariable() {
			code.WriteString(settings[param.Name])
		}
	}
	again := p.affected(changed, settings)
	for i, s := range p.statements {
		if again[i] {
			code.WriteString(s.text + "\n")
		}
		for _, name := range s.sets {
			if again[i] || s.declares {
				code.WriteString(settings[name])
			}
		}
	}
	return code.String(), nil
}

// affected tells which statements have to run again, since they lead to a changed name.
// What they may change of the cell's variables is made anew too, so they start as they did.
func (p *Plan) affected(changed set, settings map[string]string) []bool {
	again := make([]bool, len(p.statements))
	for more := true; more; {
		more = false
		for i, s := range p.statements {
			onlyDefaults := len(s.sets) > 0 && !slices.ContainsFunc(s.sets, func(name string) bool { return settings[name] == "" })
			remade := s.declares && slices.ContainsFunc(s.sets, func(name string) bool { return changed[name] && settings[name] == "" })
			if again[i] || s.plain && onlyDefaults || !remade && !p.Next.dependsOn(s.uses, changed) {
				continue
			}
			again[i], more = true, true
			for _, e := range p.declared {
				onlyRead := s.uses[e.key] && isBasic(e.obj.Type()) && !slices.Contains(s.sets, e.key)
				changed[e.key] = changed[e.key] || !onlyRead && (slices.Contains(s.sets, e.key) || p.Next.dependsOn(s.uses, set{e.key: true}))
			}
		}
	}
	return again
}

// A statement is one at the top level of a cell.
type statement struct {
	text     string
	uses     set
	sets     []string // the notebook's variables that it declares, assigns to or takes the address of
	declares bool
	plain    bool // it is a declaration or an assignment to names, and so does nothing else
}

func (c *cell) noteStatements() {
	for i, st := range c.steps {
		if st.stmt == nil || st.repeated || c.showsList && i == len(c.steps)-1 {
			continue
		}
		stmt := st.stmt
		if st.spec() != nil {
			stmt = unlabelled(stmt)
		}
		s := statement{text: c.body.between(stmt.Pos(), stmt.End()), uses: freeNames(stmt), declares: st.spec() != nil}
		switch stmt := stmt.(type) {
		case *ast.DeclStmt:
			if s.plain = true; s.declares {
				s.text = "var " + c.body.between(st.spec().Pos(), stmt.End())
			}
		case *ast.AssignStmt:
			s.plain = !slices.ContainsFunc(stmt.Lhs, func(x ast.Expr) bool { _, isName := x.(*ast.Ident); return !isName })
		case *ast.ExprStmt:
			if !c.calls(stmt) && len(c.resultsOf(stmt.X)) > 0 {
				continue // it only shows a value
			}
		}
		for _, name := range st.names() {
			s.sets = append(s.sets, name.Name)
		}
		for n := range ast.Preorder(stmt) {
			for _, x := range c.changes(n) {
				if e := c.Next.entityOf(c.objectOf(x)); e.isVariable() && !slices.Contains(s.sets, e.key) {
					s.sets = append(s.sets, e.key)
				}
			}
		}
		c.statements = append(c.statements, s)
	}
}

// dependsOn reports whether some names lead to changed ones, also through the
// notebook's constants, functions and methods.
func (s *State) dependsOn(names, changed set) bool {
	seen := set{}
	for queue := names.sorted(); len(queue) > 0; queue = queue[1:] {
		name := queue[0]
		if changed[name] {
			return true
		}
		for key, e := range s.names {
			if !seen[key] && (key == name || key == e.receiver()+name) {
				seen[key], queue = true, append(queue, e.mentions.sorted()...)
			}
		}
	}
	return false
}

// setting returns a statement that gives a parameter its value.
func (p *Plan) setting(ctx context.Context, name, value string) (string, error) {
	var known []string
	for _, e := range p.Next.names {
		if _, isConst := e.obj.(*types.Const); isConst && e.decl.from == p.from || slices.Contains(p.declared, e) {
			known = append(known, e.key)
		}
	}
	if slices.Sort(known); !slices.Contains(known, name) {
		return "", fmt.Errorf("%s is not a parameter; the parameters are: %s", name, strings.Join(known, ", "))
	}
	obj := p.Next.names[name].obj
	t := types.Default(obj.Type())
	p.Next.mu.Lock()
	typeText := types.TypeString(t, shortName)
	expr, err := valueExpression(t, value)
	p.Next.mu.Unlock()
	code := fmt.Sprintf("%s = %s", name, expr)
	if _, isConst := obj.(*types.Const); isConst {
		code = fmt.Sprintf("const %s %s = %s", name, typeText, expr)
	}
	if err == nil {
		_, err = p.Next.Plan(ctx, syntax.Split(code, p.Next.Defines), 0)
	}
	if problems := Problems(nil); errors.As(err, &problems) {
		err = errors.New(problems[0].Text)
	}
	if err != nil {
		return "", fmt.Errorf("parameter %s has type %s, which %q is not: %w", name, typeText, value, err)
	}
	if _, isConst := obj.(*types.Const); isConst && t != obj.Type() {
		code = fmt.Sprintf("const %s = %s", name, untyped(t, expr))
	}
	return code, nil
}
