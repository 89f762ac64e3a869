package compile

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
)

// usesChannel reports whether a node may wait for a channel. Generated code waits
// for an interrupt too.
func (c *cell) usesChannel(n ast.Node) bool {
	switch n := n.(type) {
	case *ast.SendStmt, *ast.SelectStmt:
		return true
	case *ast.UnaryExpr:
		return n.Op == token.ARROW
	case *ast.RangeStmt:
		return isChannel(c.info.TypeOf(n.X))
	}
	return false
}

// isChannel reports whether t is a channel, or a type parameter that stands for one.
func isChannel(t types.Type) bool {
	switch t := t.Underlying().(type) {
	case *types.Chan:
		return true
	case *types.Interface:
		return slices.ContainsFunc(slices.Collect(t.EmbeddedTypes()), isChannel)
	case *types.Union:
		return isChannel(t.Term(0).Type())
	}
	return false
}

func (r *renderer) receive(x *ast.UnaryExpr) string {
	function := "Receive"
	if results := r.resultsOf(x); len(results) == 2 {
		function = "ReceiveOK"
		if ok, nameable := r.typeText(types.Default(results[1])); nameable && ok != "bool" && !types.IsInterface(results[1]) {
			function = "ReceiveAs[" + ok + "]"
		}
	}
	return rt + function + "(" + r.text(x.X) + ")"
}

// rangeChannel returns the code for a loop over a channel.
func (r *renderer) rangeChannel(s *ast.RangeStmt) string {
	const over, value, ok = "_over" + mark, "_value" + mark, "_ok" + mark
	take := "_ = " + value
	if s.Key != nil && !isName(s.Key, "_") {
		take = fmt.Sprintf("%s %v %s", r.text(s.Key), s.Tok, value)
	}
	return fmt.Sprintf("for %[1]s := (%[2]s); ; { %[3]s, %[4]s := %[5]sNothing(%[1]s); "+
		"select { case %[3]s, %[4]s = <-%[1]s: default: %[3]s, %[4]s = %[5]sAwait(%[1]s) }; if !%[4]s { break }; %[6]s; %[7]s }",
		over, r.text(s.X), value, ok, rt, take, r.text(s.Body))
}

func (r *renderer) commClause(s *ast.CommClause) string {
	switch comm := s.Comm.(type) {
	case nil:
		return "default: " + r.body(s, s.Body)
	case *ast.ExprStmt:
		r.verbatim[ast.Unparen(comm.X)] = true
	case *ast.AssignStmt:
		r.verbatim[ast.Unparen(comm.Rhs[0])] = true
	}
	r.verbatim[s.Comm] = true
	r.prefix(s, r.uses(s.Comm))
	return "case " + r.reportReceived(s) + ": " + r.body(s, s.Body)
}

func (r *renderer) selectStatement(s *ast.SelectStmt) string {
	if slices.ContainsFunc(s.Body.List, func(c ast.Stmt) bool { return c.(*ast.CommClause).Comm == nil }) {
		return ""
	}
	// The empty select is never reached. It keeps the statement a terminating one.
	return fmt.Sprintf("select { case <-%[1]sStop(): %[1]sPoll(); select {}\n%s}", rt, r.body(s.Body, s.Body.List))
}
