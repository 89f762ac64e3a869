package emit

import (
	"go/ast"
	"go/token"
	"strings"

	"github.com/gopherlab/gopherlab/internal/kernel/compile/goast"
)

// statement returns the code for a statement, or "" if it needs no rewriting
// but that of its parts.
func (p *Printer) statement(stmt ast.Stmt) string {
	p.prepare(stmt)
	if code := p.target.Statement(stmt); code != "" {
		return code
	}
	switch s := stmt.(type) {
	case *ast.BlockStmt:
		return "{ " + p.Body(s, s.List) + "}"
	case *ast.CaseClause:
		if s.List == nil {
			return "default: " + p.Body(s, s.Body)
		}
		return "case " + p.Texts(s.List) + ": " + p.Body(s, s.Body)
	case *ast.CommClause:
		if s.Comm == nil {
			return "default: " + p.Body(s, s.Body)
		}
		return "case " + p.reportReceived(s) + ": " + p.Body(s, s.Body)
	case *ast.DeclStmt:
		if p.HasRepeatedName(s) {
			return p.localConstants(s)
		}
	case *ast.LabeledStmt:
		if p.Unused[s.Label.Pos()] {
			return p.Text(s.Stmt) + " "
		}
	}
	return ""
}

// prepare arranges for what a statement's head needs and has no room for: a use of
// its unused variables, and a report of the errors that it drops.
func (p *Printer) prepare(stmt ast.Stmt) {
	switch s := stmt.(type) {
	case *ast.AssignStmt, *ast.DeclStmt, *ast.ExprStmt:
		p.noteDropped(s)
	case *ast.IfStmt:
		p.Prefix(s.Body, p.uses(s.Init))
	case *ast.ForStmt:
		p.Prefix(s.Body, p.uses(s.Init))
	case *ast.RangeStmt:
		p.Prefix(s.Body, p.uses(s))
	case *ast.CommClause:
		p.Prefix(s, p.uses(s.Comm))
	case *ast.SwitchStmt:
		p.prefixFirst(s.Body, p.uses(s.Init))
	case *ast.TypeSwitchStmt:
		p.prefixFirst(s.Body, p.uses(s.Init)+p.uses(s.Assign))
	}
}

// Body returns the code for the statements of a block or a clause, after its prefixes.
func (p *Printer) Body(owner ast.Node, list []ast.Stmt) string {
	code := p.target.List(owner, list)
	if p.prefixes[owner] == "" {
		return code
	}
	return p.target.Line(owner.Pos()) + p.prefixes[owner] + code
}

// Prefix puts code at the start of a block or clause, once however often that is printed.
func (p *Printer) Prefix(block ast.Node, code string) {
	if !strings.Contains(p.prefixes[block], code) {
		p.prefixes[block] += code
	}
}

func (p *Printer) prefixFirst(clauses *ast.BlockStmt, code string) {
	if len(clauses.List) > 0 {
		p.Prefix(clauses.List[0], code)
	} else if code != "" {
		p.Replaced[clauses] = "{ default: " + code + "}"
	}
}

// uses returns code that uses the variables which a statement declares for nothing.
func (p *Printer) uses(s ast.Stmt) string {
	var code string
	for _, name := range goast.DeclaredBy(s) {
		if p.Unused[name.Pos()] && name.Name != "_" {
			code += "_ = " + name.Name + "; "
		}
	}
	return code
}

// Standalone returns the code for a statement that other statements can follow. They
// use what it declares for nothing, and at the top level report the errors that it drops.
func (p *Printer) Standalone(stmt ast.Stmt) string {
	var code string
	switch s := stmt.(type) {
	case *ast.AssignStmt:
		if p.TopLevel && (s.Tok == token.ASSIGN || s.Tok == token.DEFINE) {
			code = p.assignment(s)
		}
	case *ast.ExprStmt:
		if p.TopLevel {
			code = p.expressionStatement(s)
		}
	}
	if code == "" {
		code = p.Text(stmt)
	}
	if _, isRange := goast.Unlabelled(stmt).(*ast.RangeStmt); !isRange && p.uses(stmt) != "" {
		code += "; " + p.uses(stmt)
	}
	return code
}
