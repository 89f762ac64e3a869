package display

import (
	"fmt"
	"reflect"
	"slices"
	"unicode/utf8"
)

// tableOf lays out the values that are easier to read in rows than on a line.
func tableOf(value any) (t table, ok bool) {
	v := reflect.ValueOf(value)
	if !reflect.Indirect(v).IsValid() {
		return t, false
	}
	if m, ok := matrixOf(v); ok {
		return m.table(), m.rows > 0 && m.cols > 0
	}
	if vec, ok := value.(vector); ok {
		return vectorTable(vec)
	}
	if printsItself(v.Type()) {
		return t, false
	}
	switch v = reflect.Indirect(v); {
	case v.Kind() == reflect.Map && v.Len() > 0:
		return mapTable(v), true
	case isList(v.Type()) && v.Len() > 0 && (isRecord(v.Type().Elem()) || !isScalar(v.Type().Elem()) && isLong(v)):
		return listTable(v.Len(), v.Index), true
	case isRecord(v.Type()) && isLong(v):
		names, values := fieldsOf(v)
		return entryTable(len(names), func(i int) (string, reflect.Value) { return names[i], values[i] }), true
	}
	return t, false
}

func isLong(v reflect.Value) bool { return utf8.RuneCountInString(shown(v, maxValues)) > maxWidth }

// isRecord reports whether a type is, or points to, a struct that is shown by its fields.
func isRecord(t reflect.Type) bool {
	if t.Kind() == reflect.Pointer && !printsItself(t) {
		t = t.Elem()
	}
	isMatrix := t.Implements(reflect.TypeFor[shaped]())
	return t.Kind() == reflect.Struct && !printsItself(t) && !isMatrix && hasPublicFields(t)
}

type vector interface {
	fmt.Stringer
	Len() int
	Free()
}

// vectorTable lays out a vector of structs. One of numbers says enough of itself.
func vectorTable(v vector) (table, bool) {
	at := entries(reflect.ValueOf(v), 1)
	caption, live := summary(v)
	if at == nil || !live || v.Len() == 0 || !isRecord(at(0).Type()) {
		return table{}, false
	}
	t := listTable(v.Len(), func(i int) reflect.Value { return at(i) })
	t.caption = caption
	return t, true
}

func listTable(n int, at func(i int) reflect.Value) table {
	return entryTable(n, func(i int) (string, reflect.Value) { return fmt.Sprint(i), at(i) })
}

func mapTable(m reflect.Value) table {
	sorted := outermost(m, maxRows/2)
	return entryTable(m.Len(), func(i int) (string, reflect.Value) {
		if i >= maxRows/2 {
			i -= m.Len() - len(sorted)
		}
		return shown(sorted[i].key, 4*edge), sorted[i].value
	})
}

// entryTable gives each of n named values a row. If they are structs of one type,
// each field has a column.
func entryTable(n int, entry func(i int) (name string, value reflect.Value)) table {
	rows := keptRows(n)
	names, values := make([]string, len(rows)), make([]reflect.Value, len(rows))
	for k, i := range rows {
		if names[k] = "⋮"; i != gap {
			names[k], values[k] = entry(i)
		}
	}
	t := table{keyed: true, left: []bool{true}}
	if n > maxRows {
		t.caption = fmt.Sprint(n, " entries")
	}
	byField := isRecord(values[0].Type()) &&
		!slices.ContainsFunc(values, func(v reflect.Value) bool { return v.IsValid() && v.Type() != values[0].Type() })
	for k, v := range values {
		var cells []reflect.Value
		if byField && reflect.Indirect(v).IsValid() {
			t.header, cells = fieldsOf(reflect.Indirect(v))
			t.header = slices.Insert(t.header, 0, "")
		} else if v.IsValid() {
			cells = append(cells, v)
		}
		row := []string{cell(names[k])}
		for j, c := range cells {
			if j+1 == len(t.left) {
				t.left = append(t.left, false)
			}
			isNumber := c.CanInt() || c.CanUint() || c.CanFloat() || c.CanComplex()
			t.left[j+1] = t.left[j+1] || !isNumber
			row = append(row, cell(shown(c, 8*edge)))
		}
		t.rows = append(t.rows, row)
	}
	return t
}
