package table

import (
	"fmt"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/gopherlab/gopherlab/ops/internal/numbers"
	"github.com/gopherlab/gopherlab/ops/stats"
)

// New returns a table without columns, to add some to with [Table.With].
func New() *Table { return &Table{} }

// FromStructs returns a table with a row for each struct of a slice, and a column for each field,
// also the lower-case ones. The fields of a struct within get names such as "outer.inner".
func FromStructs(structs any) *Table {
	list, ok := numbers.Elements(structs)
	if !ok || pointee(list.Type().Elem()).Kind() != reflect.Struct {
		panic(fmt.Sprintf("table.FromStructs: got a %T, but need a slice of structs", structs))
	}
	return &Table{columns: columnsOf("", list), rows: list.Len()}
}

// With returns t with one more column, or with new values in one that it has. They are a slice
// or a vector of numbers, texts, estimates or other structs.
func (t *Table) With(name string, values any) *Table {
	list, ok := numbers.Elements(values)
	if !ok || name == "" {
		panic(fmt.Sprintf("table.With: got the name %q and a %T, but need a name and a slice or a vector", name, values))
	}
	if len(t.columns) > 0 && list.Len() != t.rows {
		panic(fmt.Sprintf("table.With: %d values for column %q, but the table has %d rows", list.Len(), name, t.rows))
	}
	replaced := func(c *column) bool { return c.name == name || strings.HasPrefix(c.name, name+".") }
	at := slices.IndexFunc(t.columns, replaced)
	kept := slices.DeleteFunc(slices.Clone(t.columns), replaced)
	if at < 0 {
		at = len(kept)
	}
	return &Table{columns: slices.Insert(kept, at, columnsOf(name, list)...), rows: list.Len()}
}

func pointee(t reflect.Type) reflect.Type {
	if t.Kind() == reflect.Pointer {
		return t.Elem()
	}
	return t
}

func columnsOf(name string, list reflect.Value) []*column {
	if plain, ok := list.Interface().([]float64); ok {
		return []*column{{name: name, floats: append([]float64{}, plain...)}}
	}
	copied := reflect.MakeSlice(reflect.SliceOf(list.Type().Elem()), list.Len(), list.Len()) // whose fields have addresses
	reflect.Copy(copied, list)
	return flatten(name, list.Type().Elem(), list.Len(), copied.Index, nil)
}

// flatten returns the columns for n values of a type. at gives the zero Value for one that is behind a nil pointer.
func flatten(
	name string, t reflect.Type, n int, at func(i int) reflect.Value, outer []reflect.Type,
) (columns []*column) {
	target := func(i int) reflect.Value { return reflect.Indirect(at(i)) }
	_, isNumber := numbers.Float(reflect.Zero(pointee(t)))
	describesItself := t.Implements(reflect.TypeFor[fmt.Stringer]()) && pointee(t) != reflect.TypeFor[stats.Estimate]()
	switch t := pointee(t); {
	case isNumber:
		return []*column{numberColumn(name, t, n, target)}
	case t.Kind() != reflect.Struct || describesItself && name != "" || slices.Contains(outer, t):
		return []*column{{name: name, texts: each(n, func(i int) string { return describe(at(i)) })}}
	}
	for field := range pointee(t).Fields() {
		if field.Name == "_" {
			continue
		}
		inner := func(i int) reflect.Value {
			v := target(i)
			if !v.IsValid() {
				return v
			}
			return reflect.NewAt(field.Type, v.Field(field.Index[0]).Addr().UnsafePointer()).Elem() // even if lower-case
		}
		full := strings.TrimPrefix(name+"."+field.Name, ".")
		columns = append(columns, flatten(full, field.Type, n, inner, append(outer, pointee(t)))...)
	}
	return columns
}

// numberColumn also keeps texts for booleans, named constants, and integers that a float cannot hold.
// A duration is in seconds.
func numberColumn(name string, t reflect.Type, n int, at func(i int) reflect.Value) *column {
	isDuration := t == reflect.TypeFor[time.Duration]()
	spelled := t.Kind() == reflect.Bool || t.Implements(reflect.TypeFor[fmt.Stringer]()) && !isDuration
	c := &column{name: name, floats: slices.Repeat([]float64{math.NaN()}, n)}
	for i := range n {
		switch v := at(i); {
		case !v.IsValid():
		case isDuration:
			c.floats[i] = time.Duration(v.Int()).Seconds()
		case t.Kind() == reflect.Float32: // 0.1 stays 0.1
			c.floats[i], _ = strconv.ParseFloat(strconv.FormatFloat(v.Float(), 'g', -1, 32), 64)
		default:
			c.floats[i], _ = numbers.Float(v)
			spelled = spelled || !v.CanFloat() && math.Abs(c.floats[i]) >= 1e15
		}
	}
	if spelled {
		c.texts = each(n, func(i int) string { return describe(at(i)) })
	}
	return c
}

func describe(v reflect.Value) string {
	if !v.IsValid() || (v.Kind() == reflect.Pointer || v.Kind() == reflect.Interface) && v.IsNil() {
		return ""
	}
	if v.Kind() == reflect.Slice || v.Kind() == reflect.Array {
		if _, ok := numbers.Float(reflect.Zero(v.Type().Elem())); ok {
			return listOf(numbers.Floats("table", v.Interface()))
		}
	}
	if v.Kind() == reflect.Pointer && v.Elem().Kind() == reflect.String {
		v = v.Elem()
	}
	return fmt.Sprint(v.Interface())
}

// listOf writes numbers as a sweep does, for [Row.List].
func listOf(values []float64) string {
	return "[" + strings.Join(each(len(values), func(i int) string {
		if !numbers.Finite(values[i]) {
			return strconv.Quote(fmt.Sprint(values[i]))
		}
		return string(appendNumber(nil, values[i]))
	}), ",") + "]"
}
