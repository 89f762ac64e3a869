package display

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
)

// A matrix is rows of numbers, or of other small values.
type matrix struct {
	caption    string
	rows, cols int
	at         func(i, j int) string
	rowName    func(i int) string // nil if rows and columns have no names
}

// shaped is what gonum's matrices of every type have in common.
type shaped interface{ Dims() (r, c int) }

// matrixOf recognises grids, matrices and rows by their methods and kinds. This
// package is part of every cell, and so imports no numerics.
func matrixOf(v reflect.Value) (m matrix, ok bool) {
	switch value := v.Interface().(type) {
	case grid:
		return gridOf(value)
	case sparseMatrix:
		return sparseOf(value)
	case fmt.Stringer, fmt.Formatter, error:
	case shaped:
		at := entries(v, 2)
		m.rows, m.cols = value.Dims()
		m.caption = fmt.Sprintf("%d×%d %s", m.rows, m.cols, strings.TrimPrefix(v.Type().String(), "*"))
		m.at = func(i, j int) string { return number(at(i, j)) }
		return m, at != nil
	}
	return rowsOf(reflect.Indirect(v))
}

// entries returns a value's method At, if it has one that takes so many indices.
func entries(v reflect.Value, indices int) func(...int) reflect.Value {
	at := v.MethodByName("At")
	wanted := slices.Repeat([]reflect.Type{reflect.TypeFor[int]()}, indices)
	if !at.IsValid() || at.Type().NumOut() != 1 || !slices.Equal(slices.Collect(at.Type().Ins()), wanted) {
		return nil
	}
	return func(indices ...int) reflect.Value {
		var args []reflect.Value
		for _, i := range indices {
			args = append(args, reflect.ValueOf(i))
		}
		return at.Call(args)[0]
	}
}

// number writes an entry, to six digits as in a vector.
func number(v reflect.Value) string {
	if (v.CanFloat() || v.CanComplex()) && !printsItself(v.Type()) {
		return fmt.Sprintf("%.6g", v.Interface())
	}
	return cell(shown(v, 4*edge))
}

// summary returns what a vector, grid or sparse matrix says of itself before its
// entries, and whether it has them still.
func summary(value fmt.Stringer) (text string, live bool) {
	text, _, _ = strings.Cut(value.String(), ": [")
	return text, !strings.HasSuffix(text, ", freed")
}

type grid interface {
	fmt.Stringer
	Shape() []int
	Free()
}

// gridOf lays a grid out with x across, and y and then z downwards.
func gridOf(g grid) (m matrix, ok bool) {
	shape := g.Shape()
	at := entries(reflect.ValueOf(g), len(shape))
	if m.caption, ok = summary(g); !ok || at == nil || len(shape) != 2 && len(shape) != 3 {
		return m, false
	}
	m.cols, m.rows = shape[0], shape[1]
	m.at = func(j, i int) string { return number(at([]int{i, j % shape[1], j / shape[1]}[:len(shape)]...)) }
	m.rowName = func(j int) string { return fmt.Sprint("y=", j) }
	if len(shape) == 3 {
		m.rows *= shape[2]
		m.rowName = func(j int) string { return fmt.Sprintf("z=%d y=%d", j/shape[1], j%shape[1]) }
	}
	return m, true
}

type sparseMatrix interface {
	fmt.Stringer
	Dims() (r, c int)
	NNZ() int
	IsSymmetric() bool
}

// sparseOf lays out a matrix that is small enough to show its pattern.
func sparseOf(a sparseMatrix) (m matrix, ok bool) {
	m.rows, m.cols = a.Dims()
	method := reflect.ValueOf(a).MethodByName("Dense")
	if m.caption, ok = summary(a); !ok || max(m.rows, m.cols) > maxColumns || !method.IsValid() {
		return m, false
	}
	dense := method.Call(nil)[0]
	m.at = func(i, j int) string {
		if x := dense.Index(i*m.cols + j); !x.IsZero() {
			return number(x)
		}
		return "·"
	}
	return m, true
}

// rowsOf lays out a list of lists of numbers or strings, which may differ in length.
func rowsOf(v reflect.Value) (m matrix, ok bool) {
	plainList := func(t reflect.Type) bool { return isList(t) && !printsItself(t) }
	if !plainList(v.Type()) || !plainList(v.Type().Elem()) || !isScalar(v.Type().Elem().Elem()) {
		return m, false
	}
	m.rows = v.Len()
	for _, row := range v.Seq2() {
		m.cols = max(m.cols, row.Len())
	}
	m.at = func(i, j int) string {
		if j >= v.Index(i).Len() {
			return ""
		}
		return number(v.Index(i).Index(j))
	}
	return m, true
}

func isScalar(t reflect.Type) bool {
	return t.Kind() <= reflect.Complex128 || t.Kind() == reflect.String
}

func (m matrix) table() table {
	if m.cols <= maxColumns {
		t := m.tableOf(kept(m.cols, m.cols))
		if _, width := t.widths(); width <= maxWidth || m.cols <= 2*fewColumns+1 {
			return t
		}
	}
	return m.tableOf(kept(m.cols, fewColumns))
}

func (m matrix) tableOf(columns []int) table {
	t, rows := table{caption: m.caption, keyed: m.rowName != nil}, keptRows(m.rows)
	if t.caption == "" && (len(rows) < m.rows || len(columns) < m.cols) {
		t.caption = fmt.Sprintf("%d rows of %d", m.rows, m.cols)
	}
	line := func(name string, at func(j int) string) (row []string) {
		if t.keyed {
			row = append(row, name)
		}
		for _, j := range columns {
			if j == gap {
				row = append(row, "…")
			} else {
				row = append(row, at(j))
			}
		}
		return row
	}
	if t.keyed {
		t.header = line("", func(j int) string { return fmt.Sprint("x=", j) })
	}
	for _, i := range rows {
		name, at := "", func(int) string { return "⋮" }
		if i != gap {
			at = func(j int) string { return m.at(i, j) }
		}
		if i != gap && t.keyed {
			name = m.rowName(i)
		}
		t.rows = append(t.rows, line(name, at))
	}
	return t
}
