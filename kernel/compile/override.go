package compile

import (
	"context"
	"errors"
	"fmt"
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"github.com/gopherlab/gopherlab/kernel/syntax"
)

// A Param is a value for a parameter, as it is typed on a command line: a string
// needs no quotes, and a list no type.
type Param struct{ Name, Value string }

// Override returns a cell that gives other values to variables or constants that a
// planned cell declares, and declares again those that it computes from them.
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
	for _, d := range p.declarations {
		unset := slices.ContainsFunc(d.names, func(name string) bool { return settings[name] == "" })
		again := unset && p.Next.dependsOn(d.uses, changed)
		if again {
			code.WriteString(d.text + "\n")
		}
		for _, name := range d.names {
			changed[name] = changed[name] || again
			code.WriteString(settings[name])
		}
	}
	return code.String(), nil
}

// A variableDecl is a statement that declares variables of the notebook.
type variableDecl struct {
	names []string
	uses  set
	text  string
}

func (c *cell) noteDeclarations() {
	for _, st := range c.steps {
		spec := st.spec()
		if spec == nil {
			continue
		}
		stmt := unlabelled(st.stmt)
		d := variableDecl{uses: freeNames(stmt), text: c.body.between(stmt.Pos(), stmt.End())}
		if _, isVar := stmt.(*ast.DeclStmt); isVar {
			d.text = "var " + c.body.between(spec.Pos(), spec.End())
		}
		for _, name := range st.names() {
			d.names = append(d.names, name.Name)
		}
		c.declarations = append(c.declarations, d)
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
