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

// parseType reads a type such as '<f8' or [('x','<f8'),('v','<f4',(3,))], and returns the text after it.
func parseType(text string) (h header, rest string, err error) {
	rest, isRecord := strings.CutPrefix(text, "[")
	if !isRecord {
		descr, rest := quoted(text)
		h = header{dtype: strings.TrimLeft(descr, "<>|="), bigEndian: strings.HasPrefix(descr, ">")}
		if h.size, err = strconv.Atoi(h.dtype[min(1, len(h.dtype)):]); err != nil || h.size < 1 || h.size > 64 {
			return h, "", fmt.Errorf("the type %.20q is not supported", descr)
		}
		if h.dtype[0] == 'U' {
			h.size *= 4
		}
		return h, rest, nil
	}
	for h.dtype = "records"; strings.HasPrefix(rest, "('"); rest = strings.TrimPrefix(rest, ",") {
		f := field{offset: h.size}
		f.name, rest = quoted(rest[1:])
		if f.item, rest, err = parseType(strings.TrimPrefix(rest, ",")); err != nil {
			return h, "", err
		}
		array, extents := f.item, ""
		if after, shaped := strings.CutPrefix(rest, ",("); shaped {
			extents, rest, _ = strings.Cut(after, ")")
		}
		if array.parseShape(extents, false, largestRecord) != nil || !strings.HasPrefix(rest, ")") {
			return h, "", errRecord
		}
		f.shape, rest = array.shape, rest[1:]
		h.fields, h.size = append(h.fields, f), h.size+array.entries*array.size
	}
	if h.size == 0 || h.size > largestRecord || !strings.HasPrefix(rest, "]") {
		return h, "", errRecord
	}
	return h, rest[1:], nil
}

func quoted(text string) (inside, rest string) {
	inside, rest, _ = strings.Cut(strings.TrimPrefix(text, "'"), "'")
	if plain, err := strconv.Unquote(`"` + inside + `"`); err == nil {
		inside = plain
	}
	return inside, rest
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
