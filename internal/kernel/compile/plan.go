package compile

import (
	"context"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"maps"
	"slices"
	"strings"

	"github.com/gopherlab/gopherlab/internal/kernel/syntax"
	"github.com/gopherlab/gopherlab/internal/kernel/toolchain"
	"github.com/gopherlab/gopherlab/internal/kernel/wire"
)

const maxCell = 8 << 20 // bytes

// A Plan is a compiled cell.
type Plan struct {
	Program  toolchain.Program // without source if there is nothing to run
	Run      wire.Run          // all but its plugin
	Warnings []string          // what the cell's definitions cannot reach
	Next     *State            // once all of the cell has run

	prev       *State
	from       *origin
	declared   []*entity // its variables, in order
	statements []statement
	entry      string // the body of its function Run
}

// A cell is a plan in the making.
type cell struct {
	*Plan
	*syntax.Cell
	ctx     context.Context
	ws      *toolchain.Workspace
	lenient bool      // make the most of broken code, and compile no package
	export  *exporter // nil if the code is for the worker

	sources     map[*token.File]*source
	decls       []*source // its own
	body        *source
	steps       []*step
	showsList   bool     // the last statement is a list of values
	sideEffects []string // packages imported only to be initialised

	defined   set // the keys of all that it defines
	variables set // those that are variables
	changed   set // those, and the keys of all that depends on them

	checked
	closures map[string]*closure // those that it has rendered
}

func (s *State) begin(ctx context.Context, text *syntax.Cell, count int) *cell {
	return &cell{
		Plan: &Plan{Next: s.clone(), prev: s, from: &origin{count, text.Text, text.StandsFor}}, Cell: text, ctx: ctx, ws: s.ws,
		sources: map[*token.File]*source{}, defined: set{}, variables: set{}, changed: set{}, closures: map[string]*closure{},
	}
}

// Plan compiles a cell as far as Go source. Its error is of type [Problems].
func (s *State) Plan(ctx context.Context, text *syntax.Cell, count int) (*Plan, error) {
	return s.begin(ctx, text, count).plan()
}

func (c *cell) plan() (*Plan, error) {
	if len(c.Text) > maxCell {
		return nil, Problems{{Position: c.from.at(0), Text: fmt.Sprintf("a cell may have up to %d MB of code: read data from a file", maxCell>>20)}}
	}
	defer c.forgetSources()
	c.Next.mu.Lock()
	defer c.Next.mu.Unlock()
	for _, stage := range []func() Problems{c.readImports, c.read, c.check, c.generate} {
		if problems := stage(); problems != nil {
			return nil, problems
		}
	}
	return c.Plan, nil
}

func (c *cell) forgetSources() {
	for file := range c.sources {
		c.ws.Fset.RemoveFile(file)
	}
}

// read parses the cell's declarations and statements.
func (c *cell) read() Problems {
	var problems Problems
	isFunction := func(chunk syntax.Chunk) bool { return strings.HasPrefix(chunk.Text, "func") }
	functions := slices.DeleteFunc(slices.Clone(c.Decls), func(chunk syntax.Chunk) bool { return !isFunction(chunk) })
	for _, chunk := range append(slices.DeleteFunc(slices.Clone(c.Decls), isFunction), functions...) { // methods after their types
		s, bad := c.parseDecl(&decl{Chunk: chunk, from: c.from})
		c.decls, problems = append(c.decls, s), append(problems, bad...)
		if s.receiver != "" { // also for a method named _
			c.changed[s.receiver] = true
		}
		for key, name := range s.names {
			if c.defined[key] {
				problems = append(problems, c.problem(name.Pos(), "%s redeclared in this cell", key))
			}
			c.defined[key] = true
		}
	}
	problems = append(problems, c.readStatements()...)
	if problems != nil && !c.lenient {
		return problems
	}
	maps.Copy(c.defined, c.variables)
	c.bindAll(append(slices.Clip(c.decls), c.body))
	c.findChanged()
	return nil
}

// findChanged finds all that depends on what the cell defines.
func (c *cell) findChanged() {
	users := map[string][]string{}
	for key, e := range c.Next.names {
		for name := range e.mentions {
			users[name] = append(users[name], key)
		}
	}
	queue := slices.Concat(c.defined.sorted(), c.changed.sorted(), c.prev.pending)
	for clear(c.changed); len(queue) > 0; queue = queue[1:] {
		if key := queue[0]; !c.changed[key] {
			c.changed[key] = true
			queue = append(queue, users[key]...)
			if receiver := (&entity{key: key}).receiver(); receiver != "" {
				queue = append(queue, receiver)
			}
		}
	}
}

// After returns the state that a cell leaves behind which has declared only
// some of its variables, by number, before it stopped.
func (p *Plan) After(declared []int) *State {
	if len(declared) == len(p.declared) {
		return p.Next
	}
	s := p.Next.clone()
	for _, e := range p.declared {
		s.pending = append(s.pending, e.key)
		if delete(s.names, e.key); p.prev.names[e.key] != nil {
			s.names[e.key] = p.prev.names[e.key]
		}
	}
	for _, i := range declared {
		s.names[p.declared[i].key] = p.declared[i]
	}
	return s
}

func newInfo() *types.Info {
	return &types.Info{
		Types: map[ast.Expr]types.TypeAndValue{}, Defs: map[*ast.Ident]types.Object{}, Uses: map[*ast.Ident]types.Object{},
		Selections: map[*ast.SelectorExpr]*types.Selection{}, Scopes: map[ast.Node]*types.Scope{},
		Instances: map[*ast.Ident]types.Instance{},
	}
}
