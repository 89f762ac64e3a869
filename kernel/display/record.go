package display

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math"
	"reflect"
	"strings"

	"github.com/gopherlab/gopherlab/kernel/wire"
)

// Record keeps a value under a name among the results of a run, where
// gopherlab verify and gopherlab sweep find it. A later value replaces an
// earlier one. The value is stored as JSON, with NaN, infinities and complex
// numbers as strings; Record panics if JSON cannot hold it.
func Record(name string, value any) {
	text, err := json.Marshal(value)
	if err != nil {
		text, err = json.Marshal(spelled(reflect.ValueOf(value), 0))
	}
	if err != nil {
		panic(fmt.Errorf("display.Record %q: %w", name, err))
	}
	wire.Post(wire.Event{Record: &wire.Record{Name: name, Value: text}})
}

// spelled returns a copy of v with strings for the numbers that JSON lacks.
func spelled(v reflect.Value, depth int) any {
	const deepest = 32 // what lies deeper, such as a cycle, is left for JSON to refuse
	switch kind := v.Kind(); {
	case !v.IsValid():
		return nil
	case depth > deepest:
	case v.CanComplex(), v.CanFloat() && (math.IsNaN(v.Float()) || math.IsInf(v.Float(), 0)):
		return fmt.Sprint(v)
	case kind == reflect.Pointer || kind == reflect.Interface:
		return spelled(v.Elem(), depth+1)
	case kind == reflect.Slice || kind == reflect.Array:
		list := make([]any, v.Len())
		for i := range list {
			list[i] = spelled(v.Index(i), depth+1)
		}
		return list
	case kind == reflect.Map:
		entries := map[string]any{}
		for key, entry := range v.Seq2() {
			entries[fmt.Sprint(key)] = spelled(entry, depth+1)
		}
		return entries
	case kind == reflect.Struct:
		fields := map[string]any{}
		for field, value := range v.Fields() {
			if name := jsonName(field); name != "-" {
				fields[name] = spelled(value, depth+1)
			}
		}
		return fields
	}
	return v.Interface()
}

func jsonName(field reflect.StructField) string {
	name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
	if !field.IsExported() {
		return "-"
	}
	return cmp.Or(name, field.Name)
}
