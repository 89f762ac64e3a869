package display

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
)

const (
	maxValues   = 2000     // numbers and strings in a value that is printed in full
	maxBytes    = 32 << 10 // of any text
	maxDepth    = 4        // of an abbreviated value
	maxPointers = 3        // that are followed one after another
	edge        = 3        // entries that are kept at each end of an abbreviated list
)

// Text returns a value on one line as [fmt.Sprint] does, but with the names of
// fields, with what pointers point to, and abbreviated if it is huge or contains itself.
func Text(value any) string { return printer{spare: maxValues}.text(reflect.ValueOf(value)) }

// shown is [Text] for a value that the user has asked for, within so many values.
// A panic in its String method goes on, and so is reported with its cell and line.
func shown(v reflect.Value, most int) string { return printer{spare: most, strict: true}.text(v) }

type printer struct {
	out      []byte
	spare    int  // values, until the printer gives up
	brief    bool // it abbreviates instead
	strict   bool
	pointers []uintptr // that lead to the current value
}

func (p printer) text(v reflect.Value) string {
	if p.print(v, 0); p.spare < 0 {
		p.out, p.spare, p.brief = nil, 0, true
		p.print(v, 0)
	}
	return clip(string(p.out))
}

func clip(s string) string {
	if len(s) <= maxBytes {
		return s
	}
	const kept = maxBytes / 8
	return strings.ToValidUTF8(fmt.Sprintf("%s … (%d bytes) … %s", s[:kept], len(s), s[len(s)-kept:]), "")
}

// printsItself reports whether fmt leaves the printing of a type to its methods.
func printsItself(t reflect.Type) bool { return slices.ContainsFunc(printers, t.Implements) }

var printers = []reflect.Type{
	reflect.TypeFor[fmt.Formatter](), reflect.TypeFor[fmt.Stringer](), reflect.TypeFor[error](),
}

func (p *printer) write(s string) { p.out = append(p.out, s...) }

func (p *printer) print(v reflect.Value, depth int) {
	if v.Kind() == reflect.Interface {
		v = v.Elem()
	}
	if !p.brief {
		p.spare--
	}
	switch kind := v.Kind(); {
	case p.spare < 0:
	case !v.IsValid():
		p.write("<nil>")
	case p.brief && (depth >= maxDepth || len(p.out) > maxBytes/4):
		p.write("…")
	case v.CanInterface() && printsItself(v.Type()):
		p.write(p.byMethod(v.Interface()))
	case p.strict && v.CanInterface() && reflect.Indirect(v).IsValid() && p.printMatrix(v, depth):
	case kind == reflect.Pointer && !v.IsNil():
		p.follow(v, depth)
	case (kind == reflect.Func || kind == reflect.Chan) && !v.IsNil():
		p.write(v.Type().String())
	case kind == reflect.Struct:
		names, values := fieldsOf(v)
		p.list("{", "}", len(names), len(names), func(i int) {
			p.write(names[i] + ":")
			p.print(values[i], depth+1)
		})
	case kind == reflect.Map:
		entries := outermost(v, p.few(v.Len()))
		p.list("map[", "]", v.Len(), p.few(v.Len()), func(int) {
			p.print(entries[0].key, depth+1)
			p.write(":")
			p.print(entries[0].value, depth+1)
			entries = entries[1:]
		})
	case isList(v.Type()):
		p.list("[", "]", v.Len(), p.few(v.Len()), func(i int) { p.print(v.Index(i), depth+1) })
	default:
		p.write(clip(fmt.Sprint(v)))
	}
}

func isList(t reflect.Type) bool { return t.Kind() == reflect.Slice || t.Kind() == reflect.Array }

func (p *printer) byMethod(value any) string {
	text := fmt.Sprint(value)
	if p.strict && strings.Contains(text, "(PANIC=") { // fmt has caught it
		switch value := value.(type) {
		case error:
			return value.Error()
		case fmt.Stringer:
			return value.String()
		}
	}
	return text
}

// printMatrix prints a matrix of gonum's as its rows, and reports whether v is one.
func (p *printer) printMatrix(v reflect.Value, depth int) bool {
	if !v.Type().Implements(reflect.TypeFor[shaped]()) || entries(v, 2) == nil {
		return false
	}
	rows, cols := v.Interface().(shaped).Dims()
	at := entries(v, 2)
	p.list("[", "]", rows, p.few(rows), func(i int) {
		p.list("[", "]", cols, p.few(cols), func(j int) { p.print(at(i, j), depth) })
	})
	return true
}

// follow prints what a pointer points to, unless that is a package's private
// business, where goroutines may be at work.
func (p *printer) follow(v reflect.Value, depth int) {
	target := v.Type().Elem()
	switch {
	case depth == 0 && !isList(target) && target.Kind() != reflect.Struct && target.Kind() != reflect.Map:
		p.write(fmt.Sprint(v)) // the address is what was asked for
	case !v.CanInterface() || len(p.pointers) == maxPointers || slices.Contains(p.pointers, v.Pointer()):
		p.write("&…")
	case depth > 0 && target.Kind() == reflect.Struct && !hasPublicFields(target):
		p.write("&" + target.String() + "{…}")
	default:
		p.write("&")
		p.pointers = append(p.pointers, v.Pointer())
		p.print(v.Elem(), depth)
		p.pointers = p.pointers[:len(p.pointers)-1]
	}
}

// isPublic reports whether a field is exported, or of one of the notebook's own types.
func isPublic(f reflect.StructField) bool { return f.IsExported() || f.PkgPath == "main" }

func hasPublicFields(t reflect.Type) bool {
	return slices.ContainsFunc(slices.Collect(t.Fields()), isPublic)
}

// fieldsOf returns the fields of a struct, so that the methods of the public ones can be called.
func fieldsOf(v reflect.Value) (names []string, values []reflect.Value) {
	if v.CanInterface() && !v.CanAddr() {
		copied := reflect.New(v.Type()).Elem()
		copied.Set(v)
		v = copied
	}
	for field, value := range v.Fields() {
		if v.CanInterface() && isPublic(field) {
			value = reflect.NewAt(field.Type, value.Addr().UnsafePointer()).Elem()
		}
		if field.Name != "_" {
			names, values = append(names, field.Name), append(values, value)
		}
	}
	return names, values
}

// few returns how many of n entries are kept at each end.
func (p *printer) few(n int) int {
	if !p.brief && n > p.spare {
		p.spare = -1
	}
	if p.spare < 0 || p.brief && n > 4*edge {
		return edge
	}
	return n
}

// list prints the first and the last few of n entries.
func (p *printer) list(opening, closing string, n, few int, show func(int)) {
	p.write(opening)
	for k, i := range kept(n, few) {
		if k > 0 {
			p.write(" ")
		}
		if i == gap {
			p.write(fmt.Sprintf("… (%d entries) …", n))
		} else {
			show(i)
		}
	}
	p.write(closing)
}

// gap stands for the indices that are left out.
const gap = -1

// kept returns the first and the last few of n indices.
func kept(n, few int) (indices []int) {
	for i := 0; i < n; i++ {
		if i == few && n > 2*few {
			indices, i = append(indices, gap), n-few
		}
		indices = append(indices, i)
	}
	return indices
}
