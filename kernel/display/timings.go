package display

import (
	"maps"
	"strconv"
)

// What a speller gives for a time.Duration and for an embedded struct. As JSON they are a number and an object.
type (
	spelledDuration int64
	spelledEmbedded map[string]any
)

// timings says where the durations are in what a speller has returned: true for one,
// a map from names or indices to the same for a value that holds some, and else nil.
func timings(spelled any) any {
	found := map[string]any{}
	add := func(key string, part any) {
		if where := timings(part); where != nil {
			found[key] = where
		}
	}
	switch v := spelled.(type) {
	case spelledDuration:
		return true
	case spelledEmbedded:
		return timings(map[string]any(v))
	case []any:
		for i, entry := range v {
			add(strconv.Itoa(i), entry)
		}
	case map[string]any:
		for name, field := range v {
			add(name, field)
			if _, embedded := field.(spelledEmbedded); embedded { // package json lists its fields among the others
				promoted, _ := timings(field).(map[string]any)
				maps.DeleteFunc(promoted, func(name string, _ any) bool { _, hidden := v[name]; return hidden })
				maps.Copy(found, promoted)
			}
		}
	}
	if len(found) == 0 {
		return nil
	}
	return found
}
