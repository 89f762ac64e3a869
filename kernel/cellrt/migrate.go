package cellrt

import (
	"cmp"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"unsafe"
)

// A Type is one that a cell defines.
type Type struct {
	Name     string
	Identity string // changes with its fields or its methods
	Layout   string // changes with its fields only
	Pointer  any    // a nil pointer to it, or nil if it is generic
}

// A definition is the present meaning of a type's name.
type definition struct {
	Type
	former []Type
}

// Define registers types. A type that has gained a method is a new type to
// Go, so the interface values that the notebook's variables lead to are moved
// to the new type. A variable that leads to one that cannot move is named.
func Define(types ...Type) {
	state.Lock()
	defer state.Unlock()
	m := migration{to: map[reflect.Type]reflect.Type{}, lost: map[reflect.Type]string{}, holds: map[reflect.Type]bool{}}
	for _, t := range types {
		d, known := state.types[t.Name]
		if known && d.Identity != t.Identity {
			d.former = append(slices.DeleteFunc(d.former, func(f Type) bool {
				return f.Identity == t.Identity
			}), d.Type)
			m.plan(d.former, t)
		}
		state.types[t.Name] = definition{t, d.former}
	}
	if len(m.to)+len(m.lost)+len(m.generic) == 0 {
		return
	}
	all := maps.Clone(*cmp.Or(successors.Load(), &m.to))
	maps.Copy(all, m.to)
	maps.DeleteFunc(all, func(from, _ reflect.Type) bool {
		return slices.Contains(slices.Collect(maps.Values(m.to)), from)
	})
	successors.Store(&all)
	m.seen = map[visit]bool{}
	for _, name := range slices.Sorted(maps.Keys(state.variables)) {
		m.stale = ""
		for m.queue = append(m.queue, state.variables[name].Elem()); len(m.queue) > 0; {
			next := m.queue[len(m.queue)-1]
			m.queue = m.queue[:len(m.queue)-1]
			m.walk(next)
		}
		if m.stale != "" {
			warn(fmt.Sprintf("%s holds a value of the earlier type %s; make it again to use the new one", name,
				m.stale))
		}
	}
}

// successors holds the present type for each one that has since gained a method.
var successors atomic.Pointer[map[reflect.Type]reflect.Type]

// Upgraded returns a value with the present definition of its type. Assertions
// use it for what [Define] could not reach, such as a value in a channel.
func Upgraded(value any) any {
	if all := successors.Load(); all != nil {
		if to := (*all)[reflect.TypeOf(value)]; to != nil {
			return reflect.NewAt(to, addressable(reflect.ValueOf(value)).Addr().UnsafePointer()).Elem().Interface()
		}
	}
	return value
}

type visit struct {
	address unsafe.Pointer
	length  int
	t       reflect.Type
}

type migration struct {
	to      map[reflect.Type]reflect.Type
	lost    map[reflect.Type]string // types whose fields have changed
	generic []string                // generic types that have changed
	holds   map[reflect.Type]bool
	seen    map[visit]bool
	queue   []reflect.Value // what pointers lead to: a list can be longer than a stack
	stale   string
}

func (m *migration) plan(former []Type, now Type) {
	for _, old := range former {
		from, to := reflect.TypeOf(old.Pointer), reflect.TypeOf(now.Pointer)
		switch {
		case from == nil:
			m.generic = append(m.generic, old.Name)
		case to != nil && old.Layout == now.Layout:
			m.to[from], m.to[from.Elem()] = to, to.Elem()
		default:
			m.lost[from.Elem()] = old.Name
		}
	}
}

// mayHold reports whether a value of type t can lead to an interface value.
func (m *migration) mayHold(t reflect.Type) bool {
	holds, known := m.holds[t]
	if known {
		return holds
	}
	m.holds[t] = true // while t is open, as it is for a recursive type
	switch t.Kind() {
	case reflect.Interface:
		holds = true
	case reflect.Pointer, reflect.Slice, reflect.Array:
		holds = m.mayHold(t.Elem())
	case reflect.Map:
		holds = m.mayHold(t.Key()) || m.mayHold(t.Elem())
	case reflect.Struct:
		// What another package hides may be in use by its goroutines.
		holds = t == reflect.TypeFor[sync.Map]() || t == reflect.TypeFor[atomic.Value]()
		for f := range t.Fields() {
			holds = holds || isOpen(f) && m.mayHold(f.Type)
		}
	}
	m.holds[t] = holds
	return holds
}

func isOpen(f reflect.StructField) bool {
	return slices.Contains([]string{"", "main", "container/list", "container/ring", "errors", "fmt"}, f.PkgPath) ||
		f.PkgPath == "context" && (f.Name == "key" || f.Name == "val")
}

func (m *migration) first(v reflect.Value, length int) bool {
	key := visit{v.UnsafePointer(), length, v.Type()}
	seen := m.seen[key]
	m.seen[key] = true
	return !seen && !v.IsNil()
}

// walk moves the interface values in v, which is addressable, and reports
// whether it has changed v itself.
func (m *migration) walk(v reflect.Value) (changed bool) {
	if !m.mayHold(v.Type()) {
		return false
	}
	v = reflect.NewAt(v.Type(), v.Addr().UnsafePointer()).Elem() // may be set even if unexported
	switch v.Kind() {
	case reflect.Interface:
		return !v.IsNil() && m.walkInterface(v)
	case reflect.Pointer:
		if m.first(v, 0) {
			m.queue = append(m.queue, v.Elem())
		}
	case reflect.Slice, reflect.Array:
		if v.Kind() == reflect.Array || m.first(v, v.Len()) {
			for i := range v.Len() {
				changed = m.walk(v.Index(i)) || changed
			}
		}
	case reflect.Struct:
		m.walkShared(v.Addr().Interface())
		for f, field := range v.Fields() {
			changed = isOpen(f) && m.walk(field) || changed
		}
	case reflect.Map:
		if m.first(v, 0) {
			m.walkMap(v)
		}
	}
	return changed
}

// walkShared moves what the containers of sync and sync/atomic hold.
func (m *migration) walkShared(container any) {
	moves := func(held *any) bool { return m.walk(reflect.ValueOf(held).Elem()) }
	switch c := container.(type) {
	case *sync.Map:
		for key, entry := range c.Range {
			newKey := key
			moved := moves(&newKey)
			if moved {
				c.Delete(key)
			}
			if moves(&entry) || moved {
				c.Store(newKey, entry)
			}
		}
	case *atomic.Value:
		if held := c.Load(); moves(&held) {
			var fresh atomic.Value // Store refuses a value of another type
			fresh.Store(held)
			reflect.ValueOf(c).Elem().Set(reflect.ValueOf(&fresh).Elem())
		}
	}
}

func addressable(v reflect.Value) reflect.Value {
	c := reflect.New(v.Type()).Elem()
	c.Set(v)
	return c
}

func (m *migration) walkInterface(v reflect.Value) bool {
	held := addressable(v.Elem())
	to := m.to[held.Type()]
	moved := to != nil && to.Implements(v.Type())
	if moved {
		held = reflect.NewAt(to, held.Addr().UnsafePointer()).Elem()
	} else {
		m.noteIfOld(held.Type())
	}
	if changed := m.walk(held); !changed && !moved {
		return false
	}
	v.Set(held)
	return true
}

func (m *migration) noteIfOld(t reflect.Type) {
	for t.Name() == "" && slices.Contains([]reflect.Kind{reflect.Pointer, reflect.Slice, reflect.Array, reflect.Map,
		reflect.Chan}, t.Kind()) {
		t = t.Elem()
	}
	name, _, _ := strings.Cut(t.Name(), "[")
	if m.to[t] != nil || m.lost[t] != "" || t.PkgPath() == "main" && slices.Contains(m.generic, name) {
		m.stale = name
	}
}

func (m *migration) walkMap(v reflect.Value) {
	for _, key := range v.MapKeys() {
		entry := v.MapIndex(key)
		if !entry.IsValid() { // its key is a NaN
			continue
		}
		newKey, entry := addressable(key), addressable(entry)
		moved := m.walk(newKey)
		if moved {
			v.SetMapIndex(key, reflect.Value{})
		}
		if m.walk(entry) || moved {
			v.SetMapIndex(newKey, entry)
		}
	}
}
