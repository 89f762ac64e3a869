package display

import (
	"cmp"
	"encoding"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"reflect"
	"strings"
	"time"

	"github.com/gopherlab/gopherlab/internal/kernel/wire"
)

// Record keeps a value under a name among the results of a run, where
// gopherlab verify and gopherlab sweep find it. A later value replaces an
// earlier one. The value is stored as JSON, with the lower-case fields of the
// notebook's types, and with errors, NaN, infinities and complex numbers as
// strings. A vector is stored as its entries. Record panics if JSON cannot hold
// the value, or would hold nothing of it.
func Record(name string, value any) { record("display.Record", name, value, false) }

// RecordTiming is [Record] for a value that depends on the clock, such as a rate,
// which gopherlab verify then passes over. A [time.Duration] needs no such mark.
func RecordTiming(name string, value any) { record("display.RecordTiming", name, value, true) }

func record(op, name string, value any, timing bool) {
	r, err := recorded(value)
	if err != nil {
		panic(fmt.Errorf("%s %q: %w", op, name, err))
	}
	if timing {
		r.Timings = true
	}
	r.Name = name
	wire.Post(wire.Event{Record: &r})
}

func recorded(value any) (r wire.Record, err error) {
	if isOpaque(reflect.ValueOf(value)) {
		return r, fmt.Errorf("a %T has no fields that can be stored: record numbers taken from it", value)
	}
	var s speller
	spelled := s.spell(reflect.ValueOf(value), 0)
	if s.endless {
		return r, errors.New("the value contains itself, or is nested too deeply")
	}
	if s.needed {
		value = spelled
	}
	if s.timed {
		r.Timings = timings(spelled)
	}
	r.Value, err = json.Marshal(value)
	return r, err
}

// A speller copies a value into a form that JSON holds without loss.
type speller struct {
	needed  bool // JSON would refuse the value itself, or leave out some of it
	timed   bool // it holds a time.Duration
	endless bool
}

func (s *speller) spell(v reflect.Value, depth int) any {
	const deepest = 10000 // as in package json
	if s.endless = s.endless || depth > deepest; s.endless || !v.IsValid() || (v.Kind() == reflect.Pointer || v.Kind() == reflect.Interface) && v.IsNil() {
		return nil
	}
	if form := s.byMethod(v); form != nil {
		return form()
	}
	switch kind := v.Kind(); {
	case v.Type() == reflect.TypeFor[time.Duration]():
		s.timed = true
		return spelledDuration(v.Int())
	case v.CanComplex(), v.CanFloat() && (math.IsNaN(v.Float()) || math.IsInf(v.Float(), 0)):
		s.needed = true
		return fmt.Sprint(v)
	case kind == reflect.Pointer || kind == reflect.Interface:
		return s.spell(v.Elem(), depth+1)
	case kind == reflect.Slice || kind == reflect.Array:
		list := make([]any, v.Len())
		for i := range list {
			list[i] = s.spell(v.Index(i), depth+1)
		}
		return list
	case kind == reflect.Map:
		entries, key := map[string]any{}, reflect.Zero(v.Type().Key())
		s.needed = s.needed || !key.CanInt() && !key.CanUint() && key.Kind() != reflect.String && !key.Type().Implements(reflect.TypeFor[encoding.TextMarshaler]())
		for key, entry := range v.Seq2() {
			entries[fmt.Sprint(key)] = s.spell(entry, depth+1)
		}
		return entries
	case kind == reflect.Struct:
		return s.fields(v, depth+1)
	}
	return v.Interface()
}

// byMethod returns the function that gives the form of a value by one of its methods, or nil.
func (s *speller) byMethod(v reflect.Value) func() any {
	switch value := v.Interface().(type) {
	case json.Marshaler, encoding.TextMarshaler, []byte:
		return func() any { return value }
	case error:
		s.needed = true
		return func() any { return value.Error() }
	case interface{ Len() int }: // a vector of package ops, of any scalar
		if host := v.MethodByName("Host"); host.IsValid() && host.Type().NumIn() == 0 && host.Type().NumOut() == 1 {
			s.needed = true
			return func() any { return s.spell(host.Call(nil)[0], 1) }
		}
	}
	return nil
}

// isOpaque reports whether a value is, or points to, a struct of which nothing would be stored.
func isOpaque(v reflect.Value) bool {
	target := reflect.Indirect(v)
	if target.Kind() != reflect.Struct || target.NumField() == 0 {
		return false
	}
	for _, field := range reflect.VisibleFields(target.Type()) {
		if field.IsExported() || field.PkgPath == "main" {
			return false
		}
	}
	return new(speller).byMethod(v) == nil
}

func (s *speller) fields(v reflect.Value, depth int) map[string]any {
	copied := reflect.New(v.Type()).Elem() // so that its fields have addresses
	copied.Set(v)
	fields := map[string]any{}
	for field, value := range copied.Fields() {
		tag, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		kind := field.Type.Kind()
		own := field.PkgPath == "main" && field.Name != "_" && kind != reflect.Func && kind != reflect.Chan
		if tag != "-" && (field.IsExported() || own) {
			s.needed = s.needed || own
			spelled := s.spell(reflect.NewAt(field.Type, value.Addr().UnsafePointer()).Elem(), depth)
			if inner, ok := spelled.(map[string]any); ok && field.Anonymous && tag == "" {
				spelled = spelledEmbedded(inner)
			}
			fields[cmp.Or(tag, field.Name)] = spelled
		}
	}
	return fields
}
