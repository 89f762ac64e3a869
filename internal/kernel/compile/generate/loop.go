package generate

import (
	"go/ast"
	"go/token"
	"go/types"

	"github.com/gopherlab/gopherlab/internal/kernel/compile/check"
	"github.com/gopherlab/gopherlab/internal/kernel/compile/emit"
	"github.com/gopherlab/gopherlab/internal/kernel/compile/goast"
)

// A look for an interrupt can double the time of a tight loop. So a counted loop
// with a quick body is written twice: as it is, for few turns, and in stretches
// with a look between them, for many.
const stretch = 1 << 14 // turns

var (
	forTwice = emit.NewTemplate(`{
		$init
		if $i > $end || uint64($end - $i) < $stretch {
			for $i := $i; $condition; $i++ $body
		} else {
			$long
		}
	}`)
	rangeTwice = emit.NewTemplate(`{
		@over := $over
		if @length := $length; @length < $stretch {
			$head range @over $body
		} else {
			@index := @length - @length
			$long
		}
	}`)
	// $op is < or <=. A sum that has wrapped around is less than $i.
	inStretches = emit.NewTemplate(`
		for $i $op $end {
			@stop := $i + $stretch
			if @stop > $end || @stop < $i { @stop = $end }
			for ; $i $op @stop; $i++ $body
			if $i $op @stop { break }
			$rt.Tick()
		}`)
	everyTurn = emit.NewTemplate(`for $i := $i; $condition; $i++ { $look$body }`)
)

// mayWriteTwice reports whether a loop is tight, and has nothing that there can be only one of.
func (w *writer) mayWriteTwice(loop ast.Stmt, body *ast.BlockStmt) bool {
	for n := range ast.Preorder(body) {
		switch n.(type) {
		case *ast.LabeledStmt, *ast.FuncLit, *ast.TypeSpec:
			return false
		}
	}
	return !w.hidesBuiltins && !w.labelled[loop] && w.IsQuick(body) && w.Turns(loop) > check.MaxWork
}

// lookEachTurn starts each turn of a loop with a look for an interrupt.
func (w *writer) lookEachTurn(loop ast.Stmt, body *ast.BlockStmt) {
	switch {
	case w.IsQuick(loop):
	case w.Calls(loop) || !w.IsQuick(body): // a turn may outlast the time for which Stopping is set
		w.Prefix(body, w.Checkpoint())
	default:
		w.Prefix(body, pollIfStopping)
	}
}

func (w *writer) forLoop(s *ast.ForStmt) string {
	bound := w.Bound(s)
	if bound == nil || w.Calls(bound) || !w.IsQuick(bound) || !w.mayWriteTwice(s, s.Body) {
		w.lookEachTurn(s, s.Body)
		return ""
	}
	fields := emit.Fields{
		"init": w.Text(s.Init), "i": w.Counter(s).Name, "condition": w.Text(s.Cond), "end": "(" + w.Text(bound) + ")",
		"op": s.Cond.(*ast.BinaryExpr).Op, "stretch": stretch, "look": pollIfStopping,
	}
	if w.isSteady(bound, s.Body) {
		block, writeBack := w.tightBody(s.Body)
		fields["body"] = block + writeBack
		fields["long"] = inStretches.Fill(fields)
	} else {
		fields["body"] = w.Text(s.Body)
		fields["long"] = everyTurn.Fill(fields)
	}
	return forTwice.Fill(fields)
}

// isSteady reports whether a loop's body cannot change its bound.
func (w *writer) isSteady(bound ast.Expr, body *ast.BlockStmt) bool {
	return w.IsIsolated(body) && !goast.Contains(bound, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.Ident:
			if v, isVariable := w.Uses[n].(*types.Var); isVariable {
				_, isSlice := v.Type().Underlying().(*types.Slice)
				return !goast.IsBasic(v.Type()) && !isSlice || w.Sets(body, v)
			}
		case *ast.SelectorExpr, *ast.IndexExpr, *ast.StarExpr:
			return w.Types[n.(ast.Expr)].Value == nil
		}
		return false
	})
}

func (w *writer) rangeLoop(s *ast.RangeStmt) string {
	if w.UsesChannel(s) {
		w.lookEachTurn(s, s.Body)
		return w.rangeChannel(s)
	}
	_, isSlice := w.TypeOf(s.X).Underlying().(*types.Slice)
	if !isSlice && !check.IsWideInteger(w.TypeOf(s.X)) || s.Tok == token.ASSIGN || !w.mayWriteTwice(s, s.Body) {
		w.lookEachTurn(s, s.Body)
		return ""
	}
	over, index := emit.Temporary("over"), emit.Temporary("index")
	length := over
	if isSlice {
		length = "len(" + over + ")"
	}
	var variables string
	for k, name := range goast.DeclaredBy(s) {
		if name.Name != "_" {
			variables += name.Name + " := " + [...]string{index, over + "[" + index + "]"}[k] + "; "
		}
	}
	body, writeBack := w.tightBody(s.Body)
	long := inStretches.Fill(emit.Fields{
		"i": index, "op": token.LSS, "end": emit.Temporary("length"), "stretch": stretch,
		"body": "{ " + variables + body + " }" + writeBack,
	})
	return rangeTwice.Fill(emit.Fields{
		"over": w.Text(s.X), "length": length, "stretch": stretch,
		"head": w.Source.Between(s.For, s.Range), "body": body + writeBack, "long": long,
	})
}
