package generate

import (
	"go/ast"
	"go/token"
	"go/types"

	"github.com/gopherlab/gopherlab/internal/kernel/compile/emit"
	"github.com/gopherlab/gopherlab/internal/kernel/compile/goast"
)

// Wherever code waits for a channel, it waits for an interrupt too.

func (w *writer) receive(x *ast.UnaryExpr) string {
	function := "Receive"
	if results := w.ResultsOf(x); len(results) == 2 {
		function = "ReceiveOK"
		ok, nameable := w.TypeText(types.Default(results[1]))
		if nameable && ok != "bool" && !types.IsInterface(results[1]) {
			function = "ReceiveAs[" + ok + "]"
		}
	}
	return rt + function + "(" + w.Text(x.X) + ")"
}

func (w *writer) send(s *ast.SendStmt) string {
	if w.verbatim[s] {
		return ""
	}
	return rt + "To(" + w.Text(s.Chan) + ").Send(" + w.Text(s.Value) + ")"
}

var channelLoop = emit.NewTemplate(`
	for @over := ($channel); ; {
		@value, @ok := $rt.Nothing(@over)
		select {
		case @value, @ok = <-@over:
		default:
			@value, @ok = $rt.Await(@over)
		}
		if !@ok { break }
		$variable $assign @value
		$body
	}`)

// rangeChannel returns the code for a loop over a channel.
func (w *writer) rangeChannel(s *ast.RangeStmt) string {
	fields := emit.Fields{"variable": "_", "assign": token.ASSIGN}
	if s.Key != nil && !goast.IsName(s.Key, "_") {
		fields["variable"], fields["assign"] = w.Text(s.Key), s.Tok
	}
	fields["channel"], fields["body"] = w.Text(s.X), w.Text(s.Body)
	return channelLoop.Fill(fields)
}

// The empty select is never reached. It keeps the statement a terminating one.
var stoppableSelect = emit.NewTemplate(`
	select {
	case <-$rt.Stop():
		$rt.Poll()
		select {}
	$clauses}`)

func (w *writer) selectStatement(s *ast.SelectStmt) string {
	waits := true
	for _, clause := range s.Body.List {
		switch comm := clause.(*ast.CommClause).Comm.(type) {
		case nil:
			waits = false
		case *ast.SendStmt:
			w.verbatim[comm] = true
		case *ast.ExprStmt:
			w.verbatim[ast.Unparen(comm.X)] = true
		case *ast.AssignStmt:
			w.verbatim[ast.Unparen(comm.Rhs[0])] = true
		}
	}
	if !waits {
		return ""
	}
	return stoppableSelect.Fill(emit.Fields{"clauses": w.Body(s.Body, s.Body.List)})
}
