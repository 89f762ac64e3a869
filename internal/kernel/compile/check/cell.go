package check

import (
	"context"
	"go/ast"
	"go/token"
	"maps"
	"slices"
	"strings"

	"github.com/gopherlab/gopherlab/internal/kernel/compile/goast"
	"github.com/gopherlab/gopherlab/internal/kernel/syntax"
	"github.com/gopherlab/gopherlab/internal/kernel/toolchain"
)

const maxCell = 8 << 20 // bytes

// A Cell is a cell with all that is known about it.
type Cell struct {
	Prev, Next *State // before it, and once all of it has run
	From       *Origin
	Parts      *syntax.Cell
	Workspace  *toolchain.Workspace
	ctx        context.Context
	lenient    bool // make the most of broken code, and compile no package

	sources      map[*token.File]*Source
	Declarations []*Source // its own constants, types and functions
	Statements   *Source
	Steps        []*Step
	ShowsList    bool     // the last statement is a list of values
	listStart    int      // its offset
	SideEffects  []string // packages imported only to be initialised

	Defined   goast.Set // the keys of all that it defines
	variables goast.Set // those that are variables
	Changed   goast.Set // those, and the keys of all that depends on them
	Declared  []*Entity // its variables, in order

	checked
	repeatedNames map[*ast.Ident]bool
	transient     map[*ast.FuncLit]bool
	Advice        []string // warnings to give before it runs
	Warnings      []string // what its definitions cannot reach
}

// Open starts on a cell. No other cell of the notebook can be opened until it is closed.
func (s *State) Open(ctx context.Context, parts *syntax.Cell, count int) *Cell {
	s.Lock()
	return &Cell{
		Prev: s, Next: s.clone(), From: &Origin{parts.ID, count, parts.Text, parts.StandsFor}, Parts: parts,
		Workspace: s.Workspace, ctx: ctx, sources: map[*token.File]*Source{},
		Defined: goast.Set{}, variables: goast.Set{}, Changed: goast.Set{}, transient: map[*ast.FuncLit]bool{},
	}
}

// Close lets other cells be opened. The cell's positions are then forgotten by all but its sources.
func (c *Cell) Close() {
	for file := range c.sources {
		c.Workspace.Fset.RemoveFile(file)
	}
	c.Next.Unlock()
}

// Analyse fills in the cell and the next state, or returns why it does not compile.
func (c *Cell) Analyse() Problems {
	if len(c.Parts.Text) > maxCell {
		return Problems{c.Problem(token.NoPos, "a cell may have up to %d MB of code: read data from a file",
			maxCell>>20)}
	}
	for _, stage := range []func() Problems{c.readImports, c.read, c.check} {
		if problems := stage(); problems != nil {
			return problems
		}
	}
	c.findRepeatedNames()
	c.hashDefinitions()
	if problems := c.findEarlyUses(); problems != nil {
		return problems
	}
	for _, st := range c.Steps {
		st.Call = c.Next.Names[st.callKey]
		if strings.HasPrefix(st.callKey, initPrefix) {
			delete(c.Next.Names, st.callKey) // as in Go, nothing else can call it
		}
	}
	c.findQuickFunctions()
	c.findShared()
	c.findTransient()
	c.noteEffects()
	c.noteVersion()
	c.advise()
	c.warnOfLosses()
	c.warnOfHiddenValues()
	c.noteSuspect()
	return nil
}

// Explore finds the types of as much as it can of a cell that is being typed. It
// reports whether there was anything to check.
func (c *Cell) Explore() bool {
	c.lenient = true
	_, _ = c.readImports(), c.read() // unfinished code has problems
	if f := c.Statements.Function(); f == nil || f.Body == nil {
		c.Info = goast.NewInfo()
		return false
	}
	_ = c.check()
	return true
}

// Installs reports whether a definition is new to the program that runs the cells.
func (c *Cell) Installs(e *Entity) bool {
	was := c.Prev.Names[e.Key]
	return c.Defined[e.Key] || was == nil || was.ID != e.ID
}

// read parses the cell's declarations and statements.
func (c *Cell) read() Problems {
	var problems Problems
	isFunction := func(chunk syntax.Chunk) bool { return strings.HasPrefix(chunk.Text, "func") }
	functions := slices.DeleteFunc(slices.Clone(c.Parts.Decls), func(chunk syntax.Chunk) bool {
		return !isFunction(chunk)
	})
	others := slices.DeleteFunc(slices.Clone(c.Parts.Decls), isFunction)
	for _, chunk := range append(others, functions...) { // methods after their types
		s, bad := c.parseDecl(&Decl{Chunk: chunk, From: c.From})
		c.Declarations, problems = append(c.Declarations, s), append(problems, bad...)
		if s.receiver != "" { // also for a method named _
			c.Changed[s.receiver] = true
		}
		for key, name := range s.names {
			if c.Defined[key] {
				problems = append(problems, c.Problem(name.Pos(), "%s redeclared in this cell", key))
			}
			c.Defined[key] = true
		}
	}
	problems = append(problems, c.readStatements()...)
	if problems != nil && !c.lenient {
		return problems
	}
	maps.Copy(c.Defined, c.variables)
	c.withdraw()
	c.bindAll(append(slices.Clip(c.Declarations), c.Statements))
	c.findChanged()
	return nil
}

// findChanged finds all that depends on what the cell defines.
func (c *Cell) findChanged() {
	users := map[string][]string{}
	for key, e := range c.Next.Names {
		for name := range e.Mentions {
			users[name] = append(users[name], key)
		}
	}
	queue := slices.Concat(c.Defined.Sorted(), c.Changed.Sorted(), c.Prev.pending)
	for clear(c.Changed); len(queue) > 0; queue = queue[1:] {
		if key := queue[0]; !c.Changed[key] {
			c.Changed[key] = true
			queue = append(queue, users[key]...)
			if receiver := (&Entity{Key: key}).Receiver(); receiver != "" {
				queue = append(queue, receiver)
			}
		}
	}
}

// After returns the state that a cell leaves behind which has declared only
// some of its variables, by number, before it stopped.
func (c *Cell) After(declared []int) *State {
	if len(declared) == len(c.Declared) {
		return c.Next
	}
	s := c.Next.clone()
	for _, e := range c.Declared {
		s.pending = append(s.pending, e.Key)
		delete(s.Names, e.Key)
		if c.Prev.Names[e.Key] != nil {
			s.Names[e.Key] = c.Prev.Names[e.Key]
		}
	}
	for _, i := range declared {
		s.Names[c.Declared[i].Key] = c.Declared[i]
	}
	return s
}

// CodeSources returns the cell's statements, and the functions that it has checked.
func (c *Cell) CodeSources() []*Source {
	sources := []*Source{c.Statements}
	for _, d := range c.Fresh {
		if d.IsFunction() {
			sources = append(sources, d.Source)
		}
	}
	return sources
}
