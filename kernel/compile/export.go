package compile

import (
	"cmp"
	"context"
	"fmt"
	"go/ast"
	"go/format"
	"go/token"
	"go/types"
	"regexp"
	"slices"
	"strings"

	"github.com/gopherlab/gopherlab/kernel/syntax"
	"github.com/gopherlab/gopherlab/kernel/toolchain"
)

const commandsPath = toolchain.Module + "/kernel/commands"

// An exporter turns a whole notebook into one plain program: a function for each
// cell, and the notebook's names at package level. Successive definitions of a
// name are numbered, and a type has all its methods from the start.
type exporter struct {
	versions map[string]set    // of each function and storage, from a first pass
	printed  set               // layouts of the types that statements have put into interfaces
	taken    set               // identifiers in the notebook
	methods  map[string]string // true names by symbol; "" for the versions behind a front
	imports  []string          // for their side effects
}

// varies reports whether a function or a variable is defined more than once.
func (x *exporter) varies(name string) bool { return len(x.versions[name]) > 1 }

// Export returns a package main that does what the cells do. s is the state
// before any of them, and split takes a cell apart in a later one.
func (s *State) Export(ctx context.Context, cells []string, split func(ctx context.Context, s *State, code string, count int) (*syntax.Cell, error)) (toolchain.Program, error) {
	x := &exporter{versions: map[string]set{}, methods: map[string]string{}, taken: set{"main": true, "init": true}}
	var state *State
	var code strings.Builder
	for range 2 {
		state, x.printed = s, set{}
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
			late := c.prev.names[d.key] == nil && x.printed[owner.layout] && slices.Contains(printingMethods, d.obj.Name())
			if late || x.varies(method) {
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
	if c.newRenderer(c.body, "").usesInterfaces(c.body.tree) {
		for _, e := range c.references(c.body.tree) {
			for t := range reach(e, wholeOf) {
				x.printed[t.layout] = true
			}
			x.printed[e.layout] = true
		}
	}
	return nil
}

// printingMethods change what a program prints even where it does not call them.
var printingMethods = []string{"String", "Error", "Format", "GoString", "MarshalJSON", "MarshalText"}

// plainConstant returns a constant's declaration as it was written, or "" if it
// depends on its place in a group.
func (r *renderer) plainConstant(d definition) string {
	for _, spec := range d.source.specs() {
		spec := spec.(*ast.ValueSpec)
		if i := slices.Index(spec.Names, d.name); i >= 0 && i < len(spec.Values) && !vocabularyOf(spec).used["iota"] {
			t := ""
			if spec.Type != nil {
				t = r.text(spec.Type)
			}
			return fmt.Sprintf("%sconst %s %s = %s", d.decl.Doc, d.symbol(), t, r.text(spec.Values[i]))
		}
	}
	return ""
}

// plainVariable declares a variable at package level.
func (r *renderer) plainVariable(e *entity, typeText string) {
	unit := "var %s %s"
	if r.isBoxed(e) {
		unit = "var %s = new(%s)"
	}
	if !e.witness {
		r.Next.units[e.storage] = fmt.Sprintf(unit, e.storage, typeText)
	}
}

// plainEntry returns the body of a cell's function.
func (r *renderer) plainEntry() (string, Problems) {
	var code strings.Builder
	for _, command := range slices.Concat(r.Leading, r.Trailing) {
		if command.Name == "%reset" || command.Name == "%replay" || command.Body != "" {
			return "", Problems{{Position: r.from.at(command.Offset), Text: "a program cannot do " + command.Name}}
		}
	}
	for _, command := range r.Leading {
		code.WriteString(r.command(command))
	}
	if slices.ContainsFunc(r.Inline, syntax.Command.Times) {
		fmt.Fprintf(&code, "var %s %sTimer\n_ = %[1]s\n", timer, rt)
	}
	for _, d := range r.fresh {
		if d.slot != "" && r.installs(d.entity) {
			fmt.Fprintf(&code, "%s = %s\n", d.slot, r.direct(d.entity))
		}
	}
	for _, d := range r.Decls { // their comments go with them
		end := strings.LastIndexByte(r.Text[:d.Offset], '\n') + 1 - r.source.shift
		if start := end - len(d.Doc); !strings.ContainsAny(d.Doc, "`*") {
			r.source.text = r.source.text[:start] + strings.Repeat(" ", len(d.Doc)) + r.source.text[end:]
		}
	}
	at := r.source.function().Body.Lbrace + 1
	for i, st := range r.steps {
		if st.stmt != nil && st.stmt.Pos() >= at {
			code.WriteString(r.remarks(at, st.stmt.Pos()))
			at = st.stmt.End()
		}
		code.WriteString(strings.TrimSuffix(r.step(st, i == len(r.steps)-1), "\n"))
		if st.spec() != nil {
			if problems := r.plainWitnesses(st); problems != nil {
				return "", problems
			}
		}
		code.WriteString("; ")
	}
	code.WriteString(r.remarks(at, r.source.function().Body.Rbrace))
	for _, command := range r.Trailing {
		code.WriteString(r.command(command))
	}
	return strings.TrimLeft(strings.TrimSpace(code.String())+"\n", "\n"), nil
}

var remark = regexp.MustCompile(`//.*|/\*(?s:.*?)\*/|\n`)

// remarks returns the comments and line ends between two statements.
func (r *renderer) remarks(from, to token.Pos) string {
	return strings.Join(remark.FindAllString(r.source.between(from, to), -1), "")
}

// plainWitnesses declares the variables of a step whose types have no name. They
// get them from their values, which must be safe to compute a second time.
func (r *renderer) plainWitnesses(st *step) Problems {
	spec := st.spec()
	for i, name := range spec.Names {
		if e := r.Next.entityOf(r.info.Defs[name]); e != nil && e.witness {
			if len(spec.Values) != len(spec.Names) || r.objectOf(spec.Values[i]) == nil {
				return Problems{r.problem(name.Pos(), "a program cannot share %s among cells, since its type %v is not exported: give it an interface type", name.Name, e.obj.Type())}
			} else if r.Next.units[e.storage] == "" {
				r.Next.units[e.storage] = fmt.Sprintf("var %s = %s", e.storage, r.text(spec.Values[i]))
			}
		}
	}
	return nil
}

// command returns the code for a command.
func (r *renderer) command(c syntax.Command) string {
	if r.export == nil {
		return fmt.Sprintf("/*line %s%s:%d*/%sCommand(%q, %q)\n", placeDir, r.owner, syntax.Line(r.Text, c.Offset), rt, c.Name, c.Args)
	} else if !c.ActsOnProcess() {
		return ""
	}
	return fmt.Sprintf("if err := %s(%q, %q); err != nil { panic(err) }\n", r.member(commandsPath, "Run"), c.Name, c.Args)
}
