package compile

import (
	"cmp"
	"context"
	"fmt"
	"go/ast"
	"go/format"
	"go/types"
	"regexp"
	"slices"
	"strings"

	"github.com/gopherlab/gopherlab/internal/kernel/syntax"
	"github.com/gopherlab/gopherlab/internal/kernel/toolchain"
)

const commandsPath = toolchain.Module + "/kernel/commands"

// An exporter turns a whole notebook into one plain program: a function for each
// cell, and the notebook's names at package level. Successive definitions of a
// name are numbered, and a type has all its methods from the start.
type exporter struct {
	versions map[string]set    // of each function and storage, from a first pass
	used     map[string]bool   // by the layouts of the types that statements have used: true if in an interface
	boxing   set               // ids of the functions that use interfaces
	asserted set               // the methods that type assertions have asked for
	taken    set               // identifiers in the notebook
	methods  map[string]string // true names by symbol; "" for the versions behind a front
	imports  []string          // for their side effects
}

// varies reports whether a function or a variable is defined more than once.
func (x *exporter) varies(name string) bool { return len(x.versions[name]) > 1 }

// Export returns a package main that does what the cells do. s is the state
// before any of them, and split takes a cell apart in a later one.
func (s *State) Export(ctx context.Context, cells []string, split func(ctx context.Context, s *State, code string, count int) (*syntax.Cell, error)) (toolchain.Program, error) {
	x := &exporter{versions: map[string]set{}, methods: map[string]string{}, boxing: set{}, taken: set{"main": true, "init": true}}
	var state *State
	var code strings.Builder
	for range 2 {
		state, x.used, x.asserted = s, map[string]bool{}, set{}
		code.Reset()
		var calls string
		for i, text := range cells {
			parts, err := split(ctx, state, text, i+1)
			if err != nil {
				return toolchain.Program{}, err
			}
			c := state.begin(ctx, parts, i+1)
			c.export = x
			if _, err := c.plan(); err != nil {
				return toolchain.Program{}, err
			}
			if state = c.Next; c.entry != "" {
				name := fmt.Sprint("_cell", i+1, mark)
				calls += name + "()\n"
				fmt.Fprintf(&code, "\nfunc %s() {\n%s}\n", name, c.entry)
			}
			x.imports = append(x.imports, c.sideEffects...)
		}
		fmt.Fprintf(&code, "\nfunc main() {\n%s}\n", calls)
	}
	p := state.assemble(code.String(), slices.Compact(slices.Sorted(slices.Values(x.imports))))
	p.Source = strings.Replace(p.Source, code.String(), "", 1) + code.String() // declarations first
	source, err := format.Source([]byte(x.withPlainNames(p.Source)))
	p.Source = string(source)
	return p, err
}

// withPlainNames gives each symbol the user's name for it, with a number if that
// is needed to tell it from another. The notebook's own names choose first.
func (x *exporter) withPlainNames(source string) string {
	source = regexp.MustCompile("\n"+needs+".*").ReplaceAllString(source, "")
	names, given := map[string]string{}, set{"main": true, "init": true}
	imports, rest, _ := strings.Cut(strings.TrimPrefix(source, "package main\n\n"), "\n\n")
	symbols := slices.DeleteFunc(symbolPattern.FindAllString(rest, -1), func(symbol string) bool { return strings.Contains(imports, " "+symbol+" ") })
	for _, symbol := range append(symbols, symbolPattern.FindAllString(imports, -1)...) {
		method, isMethod := x.methods[symbol]
		if names[symbol] = cmp.Or(names[symbol], method); names[symbol] != "" {
			continue
		}
		base := Plain(strings.Replace(symbol, toolchain.SharedPrefix, "_", 1))
		invented := isMethod || inventedName.MatchString(symbol) || types.Universe.Lookup(base) != nil
		name := base
		for n := 2; given[name] || (invented || name != base) && (x.taken[name] || types.Universe.Lookup(name) != nil); n++ {
			name = fmt.Sprint(base, n)
		}
		names[symbol], given[name] = name, true
	}
	var list []string
	for line := range strings.Lines(symbolPattern.ReplaceAllStringFunc(imports, func(symbol string) string { return names[symbol] })) {
		spec := strings.Fields(line)[1:]
		if strings.HasSuffix(strings.Replace(spec[1], `"`, "/", 1), "/"+spec[0]+`"`) && !strings.Contains(spec[1], ".") || strings.HasPrefix(spec[1], `"`+toolchain.Module) && strings.HasSuffix(spec[1], "/"+spec[0]+`"`) {
			spec = spec[1:]
		}
		list = append(list, strings.Join(spec, " "))
	}
	rest = symbolPattern.ReplaceAllStringFunc(rest, func(symbol string) string { return names[symbol] })
	return "package main\n\nimport (\n" + strings.Join(list, "\n") + "\n)\n\n" + rest
}

// inventedName matches the symbols that stand for none of the user's names: those
// of temporaries and cells, with no hash, and those of fronts and slots.
var inventedName = regexp.MustCompile(mark + `(\d{0,4}|[0-9a-f]{16}[fs])$`)

// note records a cell's definitions, and refuses those that one program cannot have.
func (x *exporter) note(c *cell) Problems {
	version := func(name, id string) {
		if x.versions[name] == nil {
			x.versions[name] = set{}
		}
		x.versions[name][id] = true
	}
	for _, s := range c.sources {
		for n := range ast.Preorder(s.tree) {
			if name, ok := n.(*ast.Ident); ok {
				x.taken[name.Name] = true
			}
		}
	}
	for i, e := range c.declared {
		version(e.storage, fmt.Sprint(c.from.count, ":", i))
	}
	for _, d := range c.fresh {
		if !d.isFunction() {
			continue
		}
		version(d.slot, d.id)
		if owner := c.Next.names[d.receiver()]; owner != nil {
			method := owner.layout + d.key
			version(method, cmp.Or(d.slot, d.id))
			if x.isLate(c, d, owner) || x.varies(method) {
				return Problems{c.problem(d.name.Pos(), "a program cannot change a type's methods as it runs: define %s once, before %s is used", d.key, owner.key)}
			}
		}
		if !x.varies(d.slot) {
			d.fixed, d.slot = true, ""
		}
		if d.receiver() != "" {
			if x.methods[d.symbol()] = ""; d.fixed {
				x.methods[d.symbol()] = d.obj.Name()
			}
		}
	}
	x.noteUses(c)
	return nil
}

// noteUses records what could tell whether a type has a method that comes later.
func (x *exporter) noteUses(c *cell) {
	r, reached := c.newRenderer(c.body, ""), reachFrom(c.references(c.body.tree), wholeOf)
	for _, d := range c.fresh {
		x.boxing[d.id] = d.isFunction() && r.usesInterfaces(d.source.function().Body)
	}
	inInterface := r.usesInterfaces(c.body.tree)
	for e := range reached {
		inInterface = inInterface || x.boxing[e.id]
	}
	for e := range reached {
		x.used[e.layout] = x.used[e.layout] || inInterface
	}
	for _, s := range c.codeSources() {
		for n := range ast.Preorder(s.tree) {
			var targets []ast.Expr
			switch n := n.(type) {
			case *ast.TypeAssertExpr:
				targets = []ast.Expr{n.Type}
			case *ast.CaseClause:
				targets = n.List
			}
			for _, target := range targets {
				if tv := c.info.Types[target]; tv.IsType() && types.IsInterface(tv.Type) {
					for m := range tv.Type.Underlying().(*types.Interface).Methods() {
						x.asserted[m.Name()] = true
					}
				}
			}
		}
	}
}

// isLate reports whether a new method would change what earlier cells do, if its
// type had it from the start.
func (x *exporter) isLate(c *cell, method definition, owner *entity) bool {
	was, name := c.prev.names[owner.key], method.obj.Name()
	inInterface, used := x.used[owner.layout]
	if !used || was == nil || !was.isType() || c.prev.names[method.key] != nil {
		return false
	}
	hidden, _, _ := types.LookupFieldOrMethod(was.obj.Type(), true, c.Next.pkg, name)
	return hidden != nil || inInterface && (x.asserted[name] || slices.Contains(optionalMethods, name))
}

// optionalMethods are those that other packages look for in any value.
var optionalMethods = []string{"String", "Error", "Format", "GoString", "MarshalJSON", "MarshalText", "UnmarshalJSON", "UnmarshalText", "Unwrap", "Is", "As"}
