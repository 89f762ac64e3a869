package cellrt

import (
	"reflect"
	"slices"
	"sync"
	"unsafe"

	"github.com/gopherlab/gopherlab/kernel/wire"
)

// Pointer spares generated code the import of package unsafe.
type Pointer = unsafe.Pointer

// As gives the storage of a variable the type of its witness. It serves for
// types that generated code cannot name.
func As[T any](_ *T, storage Pointer) *T { return (*T)(storage) }

// AsBoxed is [As] for storage that points to the variable.
func AsBoxed[T any](_ *T, storage Pointer) **T { return (**T)(storage) }

// Zero returns a new variable of the type of its witness.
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
	if moved && !slices.Contains(Current().keep, name) {
		old.Elem().SetZero()
	}
	if storage == nil {
		delete(state.variables, name)
	} else {
		state.variables[name] = now
	}
}

// The values of a closure's flag, besides zero.
const (
	Changed = 1 // it has to look up the functions that it calls
	Stale   = 2 // it also has to call [Outdated]
)

type closure struct {
	wire.Closure
	flag   *uint8
	warned *Run
}

func closureNamed(id string) *closure {
	if state.closures[id] == nil {
		state.closures[id] = &closure{flag: new(uint8)}
	}
	return state.closures[id]
}

func (c *closure) setFlag() {
	switch {
	case c.Stale != "":
		*c.flag = Stale
	case c.Changed:
		*c.flag = Changed
	default:
		*c.flag = 0
	}
}

// Watch registers the flag that the closures from one function literal test
// when they are called.
func Watch(id string, flag *uint8) {
	state.Lock()
	defer state.Unlock()
	c := closureNamed(id)
	c.flag = flag
	c.setFlag()
}

func updateClosures(changes map[string]wire.Closure) {
	state.Lock()
	defer state.Unlock()
	for id, change := range changes {
		c := closureNamed(id)
		c.Closure = change
		c.setFlag()
	}
}

// Outdated warns, once in a cell, that a closure runs with an old definition.
//
//go:noinline
func Outdated(id string) {
	state.Lock()
	defer state.Unlock()
	if c := closureNamed(id); c.warned != latest.Load() {
		c.warned = latest.Load()
		warn(c.Stale)
	}
}
