// Package generate writes the Go program that runs a checked cell in the worker.
//
// Each cell becomes a package main of its own, which declares again whatever it
// uses of the notebook's constants, types and functions. Their symbols hold their
// IDs, so the dynamic loader makes equal types of different cells one type, and
// calls are direct and can be inlined. Variables are globals that the loader unites
// in the same way.
//
// The rest of the package serves three ends: function values that follow a
// redefinition or warn that they cannot (values.go, stale.go), code that can be
// interrupted (interrupt.go, loop.go, channel.go), and speed (lift.go, copies.go).
// kernels.go adds the translations with which functions run on a GPU.
// The files in ../testdata show what comes out.
package generate

import (
	"fmt"
	"go/types"
	"maps"
	"slices"
	"strings"

	"github.com/gopherlab/gopherlab/internal/kernel/compile/check"
	"github.com/gopherlab/gopherlab/internal/kernel/compile/emit"
	"github.com/gopherlab/gopherlab/internal/kernel/toolchain"
	"github.com/gopherlab/gopherlab/internal/kernel/wire"
	"github.com/gopherlab/gopherlab/internal/translate"
)

// A State is the code that the cells so far have left. It never changes.
type State struct {
	units    emit.Units
	places   map[string]place // by the file name that generated code gives itself
	closures map[string]*closure
	sources  *translate.Sources // shared by all states of a notebook
}

// New returns the state of an empty notebook.
func New(ws *toolchain.Workspace) *State {
	s := &State{emit.NewUnits(), map[string]place{}, map[string]*closure{}, ws.Sources()}
	maps.Copy(s.units, storageTypes)
	return s
}

// Code is what is generated for one cell.
type Code struct {
	Program toolchain.Program // without source if there is nothing to run
	Run     wire.Run          // all but its plugin
	State   *State            // with this cell's code
}

// A generator makes the code of one cell.
type generator struct {
	*check.Cell
	*State // the next one
	before *State
	run    wire.Run

	written   map[string]*closure // the closures that this cell has written
	arguments []string            // statements that fetch the lifted constants, and make the switched functions

	kernelDefinitions string
	refusals          check.Problems // of a kernel that the cell launches
}

// Cell returns the code for a cell, which has to be open.
func (s *State) Cell(c *check.Cell) (*Code, check.Problems) {
	next := &State{maps.Clone(s.units), maps.Clone(s.places), maps.Clone(s.closures), s.sources}
	g := &generator{Cell: c, State: next, before: s, written: map[string]*closure{}}
	statements := g.newWriter(c.Statements, entryOwner)
	for _, v := range c.FreshVariables {
		statements.declareVariable(v)
	}
	for _, d := range c.Fresh {
		if problems := g.define(d); problems != nil {
			return nil, problems
		}
	}
	entry := statements.entryPoint()
	if g.refusals != nil {
		return nil, g.refusals
	}
	g.tellPlaces()
	g.updateClosures()
	g.findUnderway()
	return &Code{g.program(entry), g.run, next}, nil
}

// define writes the units of a constant, a type or a function.
func (g *generator) define(d check.Definition) (problems check.Problems) {
	w := g.newWriter(d.Source, d.ID)
	g.places[d.ID] = place{from: d.Decl.From, above: d.Decl.From.At(d.Decl.Offset).Line - 1}
	switch d.Obj.(type) {
	case *types.Const:
		g.units[d.Symbol()], problems = w.Constant(d)
	case *types.TypeName:
		g.units[d.Symbol()] = w.Type(d) + w.methods(d.Entity)
	case *types.Func:
		w.function(d)
		if g.Installs(d.Entity) {
			g.kernelDefinitions += w.kernelDefinition(d)
		}
	}
	return problems
}

// program returns the package with an entry point and all the units that it needs.
func (g *generator) program(entry string) toolchain.Program {
	effects := slices.DeleteFunc(slices.Clone(g.SideEffects), func(path string) bool {
		return g.Workspace.Holds([]string{path}) // the worker has initialised it
	})
	if entry == "" && len(effects) == 0 {
		return toolchain.Program{}
	}
	imports, declarations := g.units.Needed(entry)
	imports = append(emit.ForEffect(effects), imports...)
	var source strings.Builder
	source.WriteString("package main\n\n")
	for _, i := range imports {
		fmt.Fprintf(&source, "import %s %q\n", i.Name, i.Path)
	}
	// Something comes before Run, since the runtime has no name for a module's first function.
	source.WriteString("\nfunc main() {}\nfunc Run() {\n" + entry + "}\n")
	for _, unit := range declarations {
		source.WriteString("\n" + unit + "\n")
	}
	return toolchain.Program{Source: source.String(), Imports: emit.Paths(imports)}
}
