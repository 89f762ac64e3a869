package compile

import (
	"fmt"
	"go/types"
	"maps"
	"slices"
	"strings"

	"github.com/gopherlab/gopherlab/internal/kernel/syntax"
)

// entryOwner stands for the id of a cell's statements, which is a hash of the
// code that it is part of. It is replaced as text, so no user's string may hold it.
const entryOwner = "q7zk0vx3wj9ry5tm"

const timer = "_timer" + mark

// topLevel is what only the statements outside functions need.
type topLevel struct {
	arguments []string // statements that fetch the lifted constants, and make the switched functions
	witnesses map[string]string
	errors    int // temporaries so far
}

// entryPoint returns the body of the function that the worker calls.
func (c *cell) entryPoint() (string, Problems) {
	r := c.newRenderer(c.body, entryOwner)
	r.top = &topLevel{witnesses: map[string]string{}}
	if c.export != nil {
		return r.plainEntry()
	}
	var steps strings.Builder
	steps.WriteString(r.freshFlags())
	for i, st := range c.steps {
		if st.stmt != nil && !st.repeated {
			r.top.lift(r, st.stmt)
		}
		steps.WriteString(r.step(st, i == len(c.steps)-1))
	}
	code := steps.String()
	if code != "" {
		code = strings.Join(r.top.arguments, "") + r.pollIf("Doomed") + code
	}
	if slices.ContainsFunc(c.Inline, syntax.Command.Times) {
		code = fmt.Sprintf("var %s %sTimer; _ = %[1]s\n%[3]s", timer, rt, code)
	}
	id := hashOf(code)
	c.Next.places[id] = place{from: c.from}
	r.registerClosures(id)
	for symbol, unit := range r.top.witnesses {
		c.Next.units[symbol] = strings.ReplaceAll(unit, entryOwner, id)
	}
	if code = r.retirements() + r.installations() + r.typeDefinitions() + c.watches(id) + code; code != "" {
		code = "/*line " + placeDir + id + ":1*/" + code
	}
	return strings.ReplaceAll(code, entryOwner, id), nil
}

// freshFlags returns code that lets a whole program define its flags again.
func (r *renderer) freshFlags() string {
	isProgram := slices.ContainsFunc(r.steps, func(st *step) bool { return st.call == "main" })
	if !isProgram || !slices.ContainsFunc(append(r.decls, r.source), func(s *source) bool { return s.imports["flag"] == "flag" }) {
		return ""
	}
	return fmt.Sprintf("%s = %s(\"main\", %s)\n", r.member("flag", "CommandLine"), r.member("flag", "NewFlagSet"), r.member("flag", "PanicOnError"))
}

// installs reports whether the worker has to be told of a definition.
func (c *cell) installs(e *entity) bool {
	was := c.prev.names[e.key]
	return c.defined[e.key] || was == nil || was.id != e.id
}

// installations returns code that makes the cell's definitions the latest.
func (r *renderer) installations() string {
	var code strings.Builder
	for _, d := range r.fresh {
		if d.isFunction() && !d.fixed && r.installs(d.entity) {
			fmt.Fprintf(&code, "%s = %s; %sv = 0x%s\n", r.slotOf(d.entity), r.direct(d.entity), d.slot, d.id)
		}
	}
	for _, key := range r.changed.sorted() {
		if r.prev.names[key].isVariable() && !r.Next.names[key].isVariable() {
			fmt.Fprintf(&code, "%sBind(%q, nil)\n", rt, key)
		}
	}
	for _, e := range r.retyped {
		if e.id != r.prev.names[e.key].id {
			fmt.Fprintf(&code, "%sBind(%q, %s)\n", rt, e.key, e.address())
		}
	}
	for _, e := range r.declared {
		if e.boxed() && len(r.decls) > 0 { // a function may use it before its declaration has run
			fmt.Fprintf(&code, "if p := %s; *p == nil { *p = %s }\n", e.address(), r.allocation(e))
		}
	}
	return code.String()
}

// typeDefinitions returns code that registers the cell's types.
func (r *renderer) typeDefinitions() string {
	var list, tables strings.Builder
	for _, d := range r.fresh {
		named, ok := d.obj.Type().(*types.Named)
		if !d.isType() || !ok || !r.installs(d.entity) || isConstraint(named) {
			continue
		}
		pointer := "nil"
		if named.TypeParams().Len() == 0 {
			pointer = "(*" + d.symbol() + ")(nil)"
			tables.WriteString(r.methodTables(d.entity))
		}
		fmt.Fprintf(&list, "%sType{Name: %q, Identity: %q, Layout: %q, Pointer: %s}, ", rt, d.key, d.id, d.layout, pointer)
	}
	if list.Len() == 0 {
		return ""
	}
	return fmt.Sprintf("if %sDoomed < 0 { %s}\n%[1]sDefine(%[3]s)\n", rt, &tables, &list)
}

func isConstraint(t types.Type) bool {
	i, ok := t.Underlying().(*types.Interface)
	return ok && !i.IsMethodSet()
}

func (c *cell) watches(entry string) string {
	owners := set{entry: true}
	for _, d := range c.fresh {
		owners[d.id] = c.installs(d.entity)
	}
	var code strings.Builder
	for _, id := range slices.Sorted(maps.Keys(c.closures)) {
		if owners[c.closures[id].owner] {
			fmt.Fprintf(&code, "%sWatch(%q, &%s)\n", rt, id, flagOf(id))
		}
	}
	return code.String()
}
