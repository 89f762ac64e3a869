package custom

import (
	"cmp"
	"errors"
	"fmt"
	"go/token"
	"go/types"
	"slices"
	"strings"
)

// wrapperImports have names that do not get in the way of a user's.
const wrapperImports = `import (
	_custom "github.com/gopherlab/gopherlab/ops/custom"
	_ops "github.com/gopherlab/gopherlab/ops"
)

var _ _ops.Device
`

// GoSource returns Go source, from the imports on, with a typed function for
// each __global__ function. A template with one type parameter becomes a
// generic function, for those of the four scalar types with which it compiles.
// A name that Go reserves gets an underscore at its end. The error is an [Error].
func (m *Module) GoSource() (string, error) {
	if len(m.functions) == 0 {
		return "", Error{{1, "the source defines no __global__ function"}}
	}
	var out strings.Builder
	out.WriteString(wrapperImports)
	taken := map[string]bool{}
	for _, f := range m.functions {
		name := f.name[strings.LastIndexByte(f.name, ':')+1:]
		if token.IsKeyword(name) || types.Universe.Lookup(name) != nil || name == "init" || name == "main" {
			name += "_"
		}
		if taken[name] {
			return "", f.problem("has the name of another kernel; give each a name of its own")
		}
		taken[name] = true
		kernel, constraint := fmt.Sprintf("%q", f.name), ""
		signature, scalars, err := m.goSignature(f)
		if err != nil {
			return "", err
		}
		if f.template {
			kernel, constraint = "_custom.Instance[T]("+kernel+")", "[T "+strings.Join(scalars, " | ")+"]"
		}
		declared, args := []string{"grid _custom.Grid"}, []string{"grid"}
		for i, p := range signature {
			args = append(args, f.goName(i, args))
			declared = append(declared, args[i+1]+" "+fmt.Sprintf(p.format, p.element))
		}
		fmt.Fprintf(&out, "\n// %s launches the CUDA kernel %s.\nfunc %[1]s%[3]s(%s) {\n\t_custom.MustCompile(%q).Launch(%s, %s)\n}\n",
			name, f.name, constraint, strings.Join(declared, ", "), m.source, kernel, strings.Join(args, ", "))
	}
	return out.String(), nil
}

// goName returns a name for parameter i that is not among those used.
func (f function) goName(i int, used []string) string {
	name := fmt.Sprint("arg", i+1)
	if i < len(f.parameters) && token.IsIdentifier(f.parameters[i]) && !strings.HasPrefix(f.parameters[i], "_") {
		name = f.parameters[i]
	}
	for name == "T" || slices.Contains(used, name) {
		name += "_"
	}
	return name
}

// goSignature returns the parameters of f. For a template, it also returns the
// scalars with which that compiles, and an element that follows them is "T".
func (m *Module) goSignature(f function) (signature []parameter, scalars []string, err error) {
	if !f.template {
		if signature, err = m.signature(f.name); err != nil {
			return nil, nil, Error{{f.line, err.Error()}}
		}
		return signature, nil, nil
	}
	var first error
	var instances [][]parameter
	for _, scalar := range []struct{ goName, instance string }{
		{"float64", Instance[float64](f.name)}, {"float32", Instance[float32](f.name)},
		{"complex128", Instance[complex128](f.name)}, {"complex64", Instance[complex64](f.name)},
	} {
		instance, err := m.signature(scalar.instance)
		if first = cmp.Or(first, err); err == nil {
			instances, scalars = append(instances, instance), append(scalars, scalar.goName)
		}
	}
	if len(instances) == 0 {
		return nil, nil, f.templateProblem(first)
	}
	signature = slices.Clone(instances[0])
	for i, p := range signature {
		follows, fixed := true, true
		for k, instance := range instances {
			follows = follows && instance[i].format == p.format && instance[i].element == scalars[k]
			fixed = fixed && instance[i] == p
		}
		if follows {
			signature[i].element = "T"
		} else if !fixed {
			return nil, nil, f.problem(fmt.Sprintf("cannot be called from Go: the type of parameter %d must be fixed, the template's type, or a pointer to that", i+1))
		}
	}
	return signature, scalars, nil
}

// templateProblem explains why no instance of f can be called.
func (f function) templateProblem(err error) Error {
	refusal, ok := errors.AsType[Error](err)
	switch {
	case !ok:
		return Error{{f.line, err.Error()}}
	case refusal[0].Line > 0:
		return refusal
	}
	return f.problem("cannot be called from Go: a template must take one type, and compile with a real or complex one")
}
