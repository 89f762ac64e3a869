// Package export turns a whole notebook into one plain program: a function for each
// cell, and the notebook's names at package level. Successive definitions of a name
// are numbered, and a type has all its methods from the start.
package export

import (
	"context"
	"fmt"
	"go/ast"
	"go/format"
	"maps"
	"slices"
	"strings"

	"github.com/gopherlab/gopherlab/internal/kernel/compile/check"
	"github.com/gopherlab/gopherlab/internal/kernel/compile/emit"
	"github.com/gopherlab/gopherlab/internal/kernel/compile/goast"
	"github.com/gopherlab/gopherlab/internal/kernel/syntax"
	"github.com/gopherlab/gopherlab/internal/kernel/toolchain"
)

// A Notebook is what is to be exported.
type Notebook struct {
	Cells []string
	// Parameters has the index of the cell whose variables become flags, if there is one,
	// and then that of any cell which gives them other defaults.
	Parameters []int
	// Split takes a cell apart. defines tells which names the cells before it have defined.
	Split func(ctx context.Context, code string, defines func(string) bool, count int) (*syntax.Cell, error)
}

// An exporter is what has been learnt about the notebook.
type exporter struct {
	versions map[string]goast.Set // of each slot and storage
	taken    goast.Set            // the identifiers in the notebook
	declared goast.Set            // those that it declares within functions
	hidden   goast.Set            // the symbols of methods whose true names their forwarders have

	units      emit.Units
	methods    *methodWatch
	parameters map[string]parameter
	effects    []string // packages imported only to be initialised
	imported   []string // the others, used or not
}

// varies reports whether a function's slot or a variable's storage is given more than one definition.
func (x *exporter) varies(name string) bool { return len(x.versions[name]) > 1 }

// Program returns a package main that does what the cells do.
func Program(ctx context.Context, ws *toolchain.Workspace, nb Notebook) (toolchain.Program, error) {
	x := &exporter{versions: map[string]goast.Set{}, taken: goast.Set{}, declared: goast.Set{}, hidden: goast.Set{}}
	// How a definition is written depends on whether a later cell replaces it, so the
	// first pass only counts them.
	if _, err := x.pass(ctx, ws, nb); err != nil {
		return toolchain.Program{}, err
	}
	code, err := x.pass(ctx, ws, nb)
	if err != nil {
		return toolchain.Program{}, err
	}
	imports, declarations := x.units.Needed(code)
	for _, path := range x.imported { // a package may register something, as the formats of images do
		basic := ws.Packages[path] != nil && (!strings.Contains(path, "/") || strings.HasPrefix(path, toolchain.Module))
		if !basic && !slices.Contains(emit.Paths(imports), path) {
			x.effects = append(x.effects, path)
		}
	}
	imports = append(emit.ForEffect(slices.Compact(slices.Sorted(slices.Values(x.effects)))), imports...)
	for _, path := range emit.Paths(imports) { // no cell has asked for those that only generated code uses
		if _, err := ws.Import(ctx, path); err != nil {
			return toolchain.Program{}, err
		}
	}
	source, err := format.Source([]byte(x.withPlainNames(ws, imports, strings.Join(declarations, "\n\n")+"\n"+code)))
	return toolchain.Program{Source: string(source), Imports: emit.Paths(imports)}, err
}

// pass writes the units of all cells, and returns their functions and main.
func (x *exporter) pass(ctx context.Context, ws *toolchain.Workspace, nb Notebook) (string, error) {
	x.units, x.methods, x.parameters = emit.NewUnits(), newMethodWatch(), map[string]parameter{}
	state := check.New(ws)
	state.MethodsFirst = true
	var functions, calls strings.Builder
	for i, text := range nb.Cells {
		parts, err := nb.Split(ctx, text, state.Defines, i+1)
		if err != nil {
			return "", err
		}
		c := state.Open(ctx, parts, i+1)
		body, problems := x.cell(c, slices.Index(nb.Parameters, i))
		if problems != nil {
			return "", problems
		}
		state = c.Next
		if name := emit.Temporary(fmt.Sprint("cell", i+1)); body != "" {
			calls.WriteString(name + "()\n")
			functions.WriteString("\nfunc " + name + "() {\n" + body + "}\n")
		}
	}
	return functions.String() + "\nfunc main() {\n" + x.start(functions.String()) + calls.String() + "}\n", nil
}

// cell writes a cell's units, closes it, and returns the body of its function.
// rank is its place among the cells of parameters, or -1.
func (x *exporter) cell(c *check.Cell, rank int) (string, check.Problems) {
	defer c.Close()
	if problems := c.Analyse(); problems != nil {
		return "", problems
	}
	if problems := x.methods.admit(c); problems != nil {
		return "", problems
	}
	x.note(c)
	statements := x.newWriter(c, c.Statements, fmt.Sprintf("%016x", c.From.Count))
	for _, v := range c.FreshVariables {
		statements.declareVariable(v)
	}
	for _, d := range c.Fresh {
		if problems := x.newWriter(c, d.Source, d.ID).define(d); problems != nil {
			return "", problems
		}
	}
	statements.isParameters = rank >= 0
	if statements.isParameters {
		statements.noteParameters(rank == 0)
	}
	return statements.cellBody()
}

// note records a cell's definitions and names.
func (x *exporter) note(c *check.Cell) {
	version := func(name, id string) {
		if x.versions[name] == nil {
			x.versions[name] = goast.Set{}
		}
		x.versions[name][id] = true
	}
	for i, v := range c.Declared {
		version(v.Storage, fmt.Sprint(c.From.Count, ":", i))
	}
	for _, d := range c.Fresh {
		if d.Slot != "" {
			version(d.Slot, d.ID)
		}
	}
	for _, s := range append(slices.Clip(c.Declarations), c.Statements) {
		for n := range ast.Preorder(s.Tree) {
			if name, ok := n.(*ast.Ident); ok {
				x.taken[name.Name] = true
				x.declared[name.Name] = x.declared[name.Name] || isLocal(c, name)
			}
		}
	}
	x.effects = append(x.effects, c.SideEffects...)
	x.imported = slices.AppendSeq(append(x.imported, c.Next.Dots...), maps.Values(c.Next.Imports))
}

// isLocal reports whether an identifier declares something within a function, where it could hide a package.
func isLocal(c *check.Cell, name *ast.Ident) bool {
	obj := c.Defs[name]
	return obj != nil && obj.Parent() != nil && c.Next.EntityOf(obj) == nil
}
