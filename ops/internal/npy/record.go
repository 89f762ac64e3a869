package npy

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"
)

// A field is a part of a record: an array, perhaps of no dimensions, of numbers or of records.
type field struct {
	name   string
	offset int
	shape  []int
	item   header // of which only the type and the size are set
}

// largestRecord is the limit on the bytes of a record.
const largestRecord = 1 << 24

var errRecord = errors.New("the file is damaged: the type of its records cannot be read")

// parseType reads a type such as '<f8' or [('x', '<f8'), ('v', '<f4', (3,))].
func parseType(descr any) (h header, err error) {
	if text, ok := descr.(string); ok {
		h = header{dtype: strings.TrimLeft(text, "<>|="), bigEndian: strings.HasPrefix(text, ">")}
		if h.size, err = strconv.Atoi(h.dtype[min(1, len(h.dtype)):]); err != nil || h.size < 1 || h.size > 64 {
			return h, fmt.Errorf("the type %.20q is not supported", text)
		}
		if h.dtype[0] == 'U' {
			h.size *= 4
		}
		return h, nil
	}
	fields, _ := descr.([]any)
	for _, described := range fields {
		f, size, err := parseField(described)
		if err != nil {
			return h, err
		}
		f.offset = h.size
		h.dtype, h.fields, h.size = "records", append(h.fields, f), h.size+size
	}
	if h.size == 0 || h.size > largestRecord {
		return h, errRecord
	}
	return h, nil
}

// parseField reads a name, a type and perhaps a shape.
func parseField(described any) (f field, size int, err error) {
	parts, _ := described.([]any)
	if len(parts) == 2 {
		parts = append(parts, []any{})
	}
	if len(parts) != 3 {
		return f, 0, errRecord
	}
	if f.item, err = parseType(parts[1]); err != nil {
		return f, 0, err
	}
	name, named := parts[0].(string)
	extents, shaped := parts[2].([]any)
	array := f.item
	if !named || !shaped || array.parseShape(extents, false, largestRecord) != nil {
		return f, 0, errRecord
	}
	f.name, f.shape = name, array.shape
	return f, array.entries * array.size, nil
}

// peel returns the lengths of the arrays that t is made of, from the outermost, and what they hold.
func peel(t reflect.Type) (shape []int, item reflect.Type) {
	for ; t.Kind() == reflect.Array; t = t.Elem() {
		shape = append(shape, t.Len())
	}
	return shape, t
}

func fieldName(t reflect.Type, i int) string {
	if name := t.Field(i).Name; name != "_" {
		return name
	}
	return fmt.Sprint("_", i) // NumPy wants names that differ
}

// describe returns NumPy's type for a number, or for a struct without its padding.
func describe(t reflect.Type) string {
	if t.Kind() != reflect.Struct {
		return "'<" + dtypeFor(t.Kind(), int(t.Size())) + "'"
	}
	var fields []string
	for i := range t.NumField() {
		shape, item := peel(t.Field(i).Type)
		fields = append(fields, fmt.Sprintf("(%+q, %s, (%s))", fieldName(t, i), describe(item), commas(shape)))
	}
	return "[" + strings.Join(fields, ", ") + "]"
}

// locate lists the numbers of a record at an offset that make a value of type t, in Go's order.
// Fields are found by name, in any letter case.
func locate(numbers []field, t reflect.Type, h header, offset int) (_ []field, err error) {
	if t.Kind() != reflect.Struct {
		if h.fields != nil {
			return nil, fmt.Errorf("the array holds records with the fields %v; read it as a struct", h.names())
		}
		return append(numbers, field{offset: offset, item: h}), nil
	}
	for i := range t.NumField() {
		name := fieldName(t, i)
		k := slices.Index(h.names(), name)
		if k < 0 {
			k = slices.IndexFunc(h.names(), func(other string) bool { return strings.EqualFold(name, other) })
		}
		if k < 0 {
			return nil, fmt.Errorf("the records have no field %s, only %v", name, h.names())
		}
		f := h.fields[k]
		shape, item := peel(t.Field(i).Type)
		if !slices.Equal(shape, f.shape) {
			return nil, fmt.Errorf("the field %s has the shape %v in the file, and %v in Go", name, f.shape, shape)
		}
		for n := 0; n < product(shape) && err == nil; n++ {
			numbers, err = locate(numbers, item, f.item, offset+f.offset+n*f.item.size)
		}
		if err != nil {
			return nil, err
		}
	}
	return numbers, nil
}

func (h *header) names() (names []string) {
	for _, f := range h.fields {
		names = append(names, f.name)
	}
	return names
}

func product(shape []int) int {
	n := 1
	for _, extent := range shape {
		n *= extent
	}
	return n
}
