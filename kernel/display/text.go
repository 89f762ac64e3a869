package display

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strings"
)

const (
	maxValues = 2000     // numbers and strings in a value that is printed in full
	maxBytes  = 32 << 10 // of any text
	maxDepth  = 6        // of an abbreviated value
	edge      = 3        // entries that are kept at each end of an abbreviated list
)

// Text returns a value as [fmt.Sprint] does, but abbreviated if it is huge or
// contains itself.
func Text(value any) string {
	if value == nil {
		return "<nil>"
	}
	var p printer
	p.print(reflect.ValueOf(value), 0)
	return clip(p.String())
}

func clip(s string) string {
	if len(s) <= maxBytes {
		return s
	}
	const kept = maxBytes / 8
	return strings.ToValidUTF8(fmt.Sprintf("%s … (%d bytes) … %s", s[:kept], len(s), s[len(s)-kept:]), "")
}

// printsItself reports whether fmt leaves the printing of v to its methods.
func printsItself(v reflect.Value) bool {
	return v.CanInterface() && slices.ContainsFunc(printers, v.Type().Implements)
}

var printers = []reflect.Type{reflect.TypeFor[fmt.Formatter](), reflect.TypeFor[fmt.Stringer](), reflect.TypeFor[error]()}

// fits reports whether fmt prints v with the given number of values to spare.
func fits(v reflect.Value, top bool, spare *int) bool {
	if *spare--; *spare < 0 || !v.IsValid() || printsItself(v) {
		return *spare >= 0
	}
	ok := true
	switch v.Kind() {
	case reflect.Pointer:
		ok = !top || fits(v.Elem(), false, spare)
	case reflect.Interface:
		ok = fits(v.Elem(), false, spare)
	case reflect.String:
		ok = v.Len() <= maxBytes
	case reflect.Array, reflect.Slice:
		for i := 0; ok && i < v.Len(); i++ {
			ok = fits(v.Index(i), false, spare)
		}
	case reflect.Struct:
		for i := 0; ok && i < v.NumField(); i++ {
			ok = fits(v.Field(i), false, spare)
		}
	case reflect.Map:
		for entry := v.MapRange(); ok && entry.Next(); {
			ok = fits(entry.Key(), false, spare) && fits(entry.Value(), false, spare)
		}
	}
	return ok
}

type printer struct{ strings.Builder }

func (p *printer) print(v reflect.Value, depth int) {
	spare := maxValues
	if depth > 0 {
		spare = 4 * edge
	}
	switch {
	case depth > maxDepth || p.Len() > maxBytes/4:
		p.WriteString("…")
	case depth > 0 && v.Kind() == reflect.Pointer && !printsItself(v):
		fmt.Fprintf(p, "%#x", v.Pointer())
	case fits(v, depth == 0, &spare):
		fmt.Fprint(p, v)
	default:
		p.abbreviate(v, depth+1)
	}
}

func (p *printer) abbreviate(v reflect.Value, depth int) {
	switch v.Kind() {
	case reflect.String:
		p.WriteString(clip(v.String()))
	case reflect.Pointer:
		p.WriteString("&")
		p.print(v.Elem(), depth)
	case reflect.Interface:
		p.print(v.Elem(), depth)
	case reflect.Struct:
		p.list("{", "}", v.NumField(), v.NumField(), func(i int) { p.print(v.Field(i), depth) })
	case reflect.Map:
		entries := outermost(v)
		p.list("map[", "]", v.Len(), edge, func(int) {
			p.print(entries[0].key, depth)
			p.WriteString(":")
			p.print(entries[0].value, depth)
			entries = entries[1:]
		})
	default:
		p.list("[", "]", v.Len(), edge, func(i int) { p.print(v.Index(i), depth) })
	}
}

type entry struct{ key, value reflect.Value }

// outermost returns the first and the last few entries of a map, by their keys, so
// that it looks the same each time.
func outermost(m reflect.Value) (kept []entry) {
	for key, value := range m.Seq2() {
		at, _ := slices.BinarySearchFunc(kept, key, func(e entry, key reflect.Value) int { return compareKeys(e.key, key) })
		if kept = slices.Insert(kept, at, entry{key, value}); len(kept) > 2*edge {
			kept = slices.Delete(kept, edge, edge+1)
		}
	}
	return kept
}

func compareKeys(a, b reflect.Value) int {
	switch {
	case a.CanInt():
		return cmp.Compare(a.Int(), b.Int())
	case a.CanUint():
		return cmp.Compare(a.Uint(), b.Uint())
	case a.CanFloat():
		return cmp.Compare(a.Float(), b.Float())
	case a.Kind() == reflect.String:
		return cmp.Compare(a.String(), b.String())
	}
	return cmp.Compare(fmt.Sprint(a), fmt.Sprint(b))
}

// list prints the first and the last few of n entries.
func (p *printer) list(opening, closing string, n, few int, show func(int)) {
	p.WriteString(opening)
	for i := 0; i < n; i++ {
		if i > 0 {
			p.WriteString(" ")
		}
		if i == few && n > 2*few {
			fmt.Fprintf(p, "… (%d entries) … ", n)
			i = n - few
		}
		show(i)
	}
	p.WriteString(closing)
}
