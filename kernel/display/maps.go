package display

import (
	"cmp"
	"reflect"
	"slices"
)

type entry struct{ key, value reflect.Value }

// outermost returns the first and the last few entries of a map, by their keys, so
// that it looks the same each time.
func outermost(m reflect.Value, few int) (kept []entry) {
	byKey := func(e entry, key reflect.Value) int { return compareKeys(e.key, key) }
	for key, value := range m.Seq2() {
		at, _ := slices.BinarySearchFunc(kept, key, byKey)
		if kept = slices.Insert(kept, at, entry{key, value}); len(kept) > 2*few {
			kept = slices.Delete(kept, few, few+1)
		}
	}
	return kept
}

func compareKeys(a, b reflect.Value) (order int) {
	switch {
	case a.CanInt():
		return cmp.Compare(a.Int(), b.Int())
	case a.CanUint():
		return cmp.Compare(a.Uint(), b.Uint())
	case a.CanFloat():
		return cmp.Compare(a.Float(), b.Float())
	case a.Kind() == reflect.String:
		return cmp.Compare(a.String(), b.String())
	case a.Kind() == reflect.Array:
		for i := 0; order == 0 && i < a.Len(); i++ {
			order = compareKeys(a.Index(i), b.Index(i))
		}
		return order
	case a.Kind() == reflect.Struct:
		for i := 0; order == 0 && i < a.NumField(); i++ {
			order = compareKeys(a.Field(i), b.Field(i))
		}
		return order
	}
	return cmp.Compare(printer{spare: 4 * edge}.text(a), printer{spare: 4 * edge}.text(b))
}
