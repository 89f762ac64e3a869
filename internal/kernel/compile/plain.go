package compile

import (
	"fmt"
	"go/ast"
	"go/token"
	"regexp"
	"slices"
	"strings"

	"github.com/gopherlab/gopherlab/internal/kernel/syntax"
)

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
