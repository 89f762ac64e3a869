// Package params gives the variables and constants of a cell values from a command line.
package params

import (
	"context"
	"errors"
	"fmt"
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"github.com/gopherlab/gopherlab/internal/kernel/compile/check"
	"github.com/gopherlab/gopherlab/internal/kernel/compile/goast"
	"github.com/gopherlab/gopherlab/internal/kernel/syntax"
)

// A Param is a value for a parameter, as it is typed on a command line: a string
// needs no quotes, and a list no type.
type Param struct{ Name, Value string }

// Override returns a cell that gives other values to variables or constants that a
// checked cell declares, and does again what that cell does with them.
func Override(ctx context.Context, c *check.Cell, params []Param) (string, error) {
	var code strings.Builder
	settings, changed := map[string]string{}, goast.Set{}
	for _, param := range params {
		setting, err := setting(ctx, c, param.Name, param.Value)
		if err != nil {
			return "", err
		} else if settings[param.Name] != "" {
			return "", fmt.Errorf("the parameter %s is given twice", param.Name)
		}
		settings[param.Name], changed[param.Name] = setting+"\n", true
		if !c.Next.Names[param.Name].IsVariable() {
			code.WriteString(settings[param.Name])
		}
	}
	statements := statementsOf(c)
	again := affected(c, statements, changed, settings)
	for i, s := range statements {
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
func affected(c *check.Cell, statements []statement, changed goast.Set, settings map[string]string) []bool {
	again := make([]bool, len(statements))
	for more := true; more; {
		more = false
		for i, s := range statements {
			onlyDefaults := len(s.sets) > 0 && !slices.ContainsFunc(s.sets, func(name string) bool {
				return settings[name] == ""
			})
			remade := s.declares && slices.ContainsFunc(s.sets, func(name string) bool {
				return changed[name] && settings[name] == ""
			})
			if again[i] || s.plain && onlyDefaults || !remade && !dependsOn(c.Next, s.uses, changed) {
				continue
			}
			again[i], more = true, true
			for _, e := range c.Declared {
				onlyRead := s.uses[e.Key] && goast.IsBasic(e.Obj.Type()) && !slices.Contains(s.sets, e.Key)
				changed[e.Key] = changed[e.Key] ||
					!onlyRead && (slices.Contains(s.sets, e.Key) || dependsOn(c.Next, s.uses, goast.Set{e.Key: true}))
			}
		}
	}
	return again
}

// A statement is one at the top level of a cell.
type statement struct {
	text     string
	uses     goast.Set
	sets     []string // the notebook's variables that it declares, assigns to or takes the address of
	declares bool
	plain    bool // it is a declaration or an assignment to names, and so does nothing else
}

func statementsOf(c *check.Cell) (statements []statement) {
	for i, st := range c.Steps {
		if st.Stmt == nil || st.Repeated || c.ShowsList && i == len(c.Steps)-1 {
			continue
		}
		stmt := st.Stmt
		if st.Spec() != nil {
			stmt = goast.Unlabelled(stmt)
		}
		s := statement{text: c.Statements.Between(stmt.Pos(), stmt.End()), uses: c.FreeNames(stmt),
			declares: st.Spec() != nil}
		switch stmt := stmt.(type) {
		case *ast.DeclStmt:
			s.plain = true
			if s.declares {
				s.text = "var " + c.Statements.Between(st.Spec().Pos(), stmt.End())
			}
		case *ast.AssignStmt:
			s.plain = !slices.ContainsFunc(stmt.Lhs, func(x ast.Expr) bool {
				_, isName := x.(*ast.Ident)
				return !isName
			})
		case *ast.ExprStmt:
			if !c.Calls(stmt) && len(c.ResultsOf(stmt.X)) > 0 {
				continue // it only shows a value
			}
		}
		for _, name := range st.Names() {
			s.sets = append(s.sets, name.Name)
		}
		for n := range ast.Preorder(stmt) {
			for _, x := range c.Changes(n) {
				if e := c.Next.EntityOf(c.Denotes(x)); e.IsVariable() && !slices.Contains(s.sets, e.Key) {
					s.sets = append(s.sets, e.Key)
				}
			}
		}
		statements = append(statements, s)
	}
	return statements
}

// dependsOn reports whether some names lead to changed ones, also through the
// notebook's constants, functions and methods.
func dependsOn(s *check.State, names, changed goast.Set) bool {
	seen := goast.Set{}
	for queue := names.Sorted(); len(queue) > 0; queue = queue[1:] {
		name := queue[0]
		if changed[name] {
			return true
		}
		for key, e := range s.Names {
			if !seen[key] && (key == name || key == e.Receiver()+name) {
				seen[key], queue = true, append(queue, e.Mentions.Sorted()...)
			}
		}
	}
	return false
}

// setting returns a statement that gives a parameter its value.
func setting(ctx context.Context, c *check.Cell, name, value string) (string, error) {
	var known []string
	for _, e := range c.Next.Names {
		if _, isConst := e.Obj.(*types.Const); isConst && e.Decl.From == c.From || slices.Contains(c.Declared, e) {
			known = append(known, e.Key)
		}
	}
	slices.Sort(known)
	if !slices.Contains(known, name) {
		return "", fmt.Errorf("%s is not a parameter; the parameters are: %s", name, strings.Join(known, ", "))
	}
	obj := c.Next.Names[name].Obj
	t := types.Default(obj.Type())
	c.Next.Lock()
	typeText := types.TypeString(t, goast.ShortName)
	expr, err := valueExpression(t, value)
	c.Next.Unlock()
	code := fmt.Sprintf("%s = %s", name, expr)
	if _, isConst := obj.(*types.Const); isConst {
		code = fmt.Sprintf("const %s %s = %s", name, typeText, expr)
	}
	if err == nil {
		err = compiles(ctx, c.Next, code)
	}
	if err != nil {
		return "", fmt.Errorf("parameter %s has type %s, which %q is not: %w", name, typeText, value, err)
	}
	if _, isConst := obj.(*types.Const); isConst && t != obj.Type() {
		code = fmt.Sprintf("const %s = %s", name, untyped(t, expr))
	}
	return code, nil
}

// compiles returns the first problem of some code, without its place.
func compiles(ctx context.Context, s *check.State, code string) error {
	c := s.Open(ctx, syntax.Split(code, s.Defines), 0)
	defer c.Close()
	if problems := c.Analyse(); problems != nil {
		return errors.New(problems[0].Text)
	}
	return nil
}
