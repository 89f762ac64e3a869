package notebook

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"
)

// An Object is a JSON object. Numbers read from a file are [json.Number], so
// that they keep their digits.
type Object map[string]any

// Get decodes the value of key into dst, which it leaves alone if there is none.
func (o Object) Get(key string, dst any) error {
	value, ok := o[key]
	if !ok {
		return nil
	}
	data, err := json.Marshal(value)
	if err != nil {
		return err
	}
	return decoder(data).Decode(dst)
}

// Child returns the object stored under key, after adding an empty one if there is none.
func (o Object) Child(key string) Object {
	child, ok := o[key].(map[string]any)
	if !ok {
		child = map[string]any{}
		o[key] = child
	}
	return child
}

func decoder(data []byte) *json.Decoder {
	d := json.NewDecoder(bytes.NewReader(data))
	d.UseNumber()
	return d
}

// fields takes the known fields out of an object and remembers the first that is malformed.
type fields struct {
	rest Object
	err  error
}

func fieldsOf(value any) *fields {
	object, ok := value.(map[string]any)
	if !ok {
		return &fields{err: fmt.Errorf("not a JSON object")}
	}
	return &fields{rest: object}
}

func (f *fields) fail(key, want string) {
	if f.err == nil {
		f.err = fmt.Errorf("%q must be %s", key, want)
	}
}

// take removes a field of type T. A missing or null one is the zero value.
func take[T any](f *fields, key, want string) T {
	value, ok := f.rest[key].(T)
	if !ok && f.rest[key] != nil {
		f.fail(key, want)
	}
	delete(f.rest, key)
	return value
}

func (f *fields) string(key string) string { return take[string](f, key, "a string") }

func (f *fields) list(key string) []any { return take[[]any](f, key, "a list") }

func (f *fields) object(key string) Object {
	if object := take[map[string]any](f, key, "an object"); object != nil {
		return object
	}
	return Object{}
}

func (f *fields) count(key string) int {
	number := take[json.Number](f, key, "a whole number")
	n, err := number.Int64()
	if number != "" && (err != nil || n < 0) {
		f.fail(key, "a whole number")
	}
	return int(n)
}

func (f *fields) strings(key string) []string {
	var all []string
	for _, item := range f.list(key) {
		s, ok := item.(string)
		if !ok {
			f.fail(key, "a list of strings")
		}
		all = append(all, s)
	}
	return all
}

// text takes a string that may be stored as a list of lines.
func (f *fields) text(key string) string {
	if _, split := f.rest[key].([]any); split {
		return strings.Join(f.strings(key), "")
	}
	return f.string(key)
}

// lines splits text as Jupyter stores it, which keeps diffs small.
func lines(text string) []string {
	all := []string{}
	for line := range strings.Lines(text) {
		all = append(all, line)
	}
	return all
}

// orNull is how an execution count is stored.
func orNull(count int) any {
	if count == 0 {
		return nil
	}
	return count
}

func orEmpty(o Object) Object {
	if o == nil {
		return Object{}
	}
	return o
}
