package cellrt

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"sync"
	"unsafe"
)

// Pointer spares generated code the import of package unsafe.
type Pointer = unsafe.Pointer

// As gives the storage of a variable the type of a sample. It serves for
// types that generated code cannot name.
func As[T any](_ *T, storage Pointer) *T { return (*T)(storage) }

// AsBoxed is [As] for storage that points to the variable.
func AsBoxed[T any](_ *T, storage Pointer) **T { return (**T)(storage) }

// Zero returns a new variable of the type of a sample.
func Zero[T any](*T) *T { return new(T) }

// state is what the worker knows about the notebook's names.
var state = struct {
	sync.Mutex
	variables map[string]reflect.Value // where each is stored
	types     map[string]definition
	closures  map[string]*closure
}{variables: map[string]reflect.Value{}, types: map[string]definition{}, closures: map[string]*closure{}}

// Declared notes that the cell's variable number i has come into being, and
// lets go of the variable that had its name.
func Declared(i int, name string, storage any) {
	r := Current()
	r.mu.Lock()
	if !slices.Contains(r.done.Declared, i) {
		r.done.Declared = append(r.done.Declared, i)
	}
	r.mu.Unlock()
	Bind(name, storage)
}

// Bind says where a name's value is stored, and with which type. A nil storage
// means that the name is no longer a variable.
func Bind(name string, storage any) {
	state.Lock()
	defer state.Unlock()
	old, now := state.variables[name], reflect.ValueOf(storage)
	moved := old.IsValid() && (storage == nil || old.Pointer() != now.Pointer())
	if moved && !slices.Contains(Current().request.Keep, name) {
		old.Elem().SetZero()
	}
	if storage == nil {
		delete(state.variables, name)
	} else {
		state.variables[name] = now
	}
}

// reported holds the numbers as the session has last been told of them.
var reported = map[string]string{}

// changedNumbers returns the variables that are numbers and have changed since the last
// call, by which a replay can tell what it has not brought back.
func changedNumbers() map[string]string {
	state.Lock()
	defer state.Unlock()
	changed := map[string]string{}
	for name := range reported {
		if !state.variables[name].IsValid() {
			changed[name] = ""
		}
	}
	for name, address := range state.variables {
		if text := numberText(address.Elem()); text != reported[name] {
			changed[name] = text
		}
	}
	maps.Copy(reported, changed)
	maps.DeleteFunc(reported, func(_, text string) bool { return text == "" })
	return changed
}

// numberText returns a number without calling its methods, or "" for any other value.
func numberText(v reflect.Value) string {
	switch {
	case v.CanInt():
		return fmt.Sprint(v.Int())
	case v.CanUint():
		return fmt.Sprint(v.Uint())
	case v.CanFloat():
		return strconv.FormatFloat(v.Float(), 'g', -1, v.Type().Bits())
	case v.CanComplex():
		return strconv.FormatComplex(v.Complex(), 'g', -1, v.Type().Bits())
	case v.Kind() == reflect.Bool:
		return fmt.Sprint(v.Bool())
	}
	return ""
}
