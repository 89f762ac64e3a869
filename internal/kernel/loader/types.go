package loader

import (
	"fmt"
	"reflect"
	"sync"
	"unsafe"

	"github.com/ebitengine/purego"
)

// A descriptor is the start of the runtime's description of a type.
type descriptor struct {
	_    [2]uintptr
	hash uint32 // type switches are compiled with it
	_    [4]byte
	_    [2]uintptr
	name int32 // negative if package reflect made the type
}

// words is how an interface value is laid out.
type words struct{ table, data unsafe.Pointer }

func descriptorOf(t any) *descriptor { return (*descriptor)((*words)(unsafe.Pointer(&t)).data) }

func typeAt(p unsafe.Pointer) reflect.Type {
	var value any
	(*words)(unsafe.Pointer(&value)).table = p
	return reflect.TypeOf(value)
}

// reflectCaches are the variables in which reflect keeps the types that it has
// made, with where in each its sync.Map lies.
var reflectCaches = map[string]uintptr{
	"reflect.ptrMap":            0,
	"reflect.lookupCache":       0,
	"reflect.funcLookupCache":   unsafe.Sizeof(sync.Mutex{}),
	"reflect.structLookupCache": unsafe.Sizeof(sync.Mutex{}),
}

// madeTypes returns the types from reflect.SliceOf and its like, by how they print.
func madeTypes() (map[string][]reflect.Type, error) {
	made := map[string][]reflect.Type{}
	add := func(entry reflect.Value) {
		d := descriptorOf(entry.Interface())
		// A struct that has methods from StructOf is not the compiler's struct.
		if t := typeAt(unsafe.Pointer(d)); d.name < 0 && t.NumMethod() == 0 {
			made[t.String()] = append(made[t.String()], t)
		}
	}
	for name, offset := range reflectCaches {
		cache, err := address(purego.RTLD_DEFAULT, name)
		if err != nil {
			return nil, fmt.Errorf("this Go has no %s: %w", name, err)
		}
		for _, entry := range (*sync.Map)(unsafe.Add(cache, offset)).Range {
			if list := reflect.ValueOf(entry); list.Kind() != reflect.Slice {
				add(list)
			} else {
				for _, element := range list.Seq2() {
					add(element)
				}
			}
		}
	}
	return made, nil
}

// adoptTypes makes the module use the types that package reflect has made.
func (m *module) adoptTypes() error {
	made, err := madeTypes()
	if len(made) == 0 {
		return err
	}
	if err := m.adoptHashes(made); err != nil {
		return err
	}
	return m.redirect(m.types, func(p unsafe.Pointer) unsafe.Pointer {
		own := typeAt(p)
		for _, t := range made[own.String()] {
			if identical(own, t) {
				descriptorOf(t).hash = descriptorOf(own).hash
				return unsafe.Pointer(descriptorOf(t))
			}
		}
		return p
	})
}

// A mapDescriptor is the start of that of a map type.
type mapDescriptor struct {
	descriptor
	_      [3]uintptr
	hasher unsafe.Pointer
}

// adoptHashes makes the module's named map types hash as those from reflect.MapOf do,
// which is not as the compiler's do. A map can be converted from one to the other.
func (m *module) adoptHashes(made map[string][]reflect.Type) error {
	for _, reference := range m.types {
		own := typeAt(*reference)
		if own.Kind() != reflect.Map || own.Name() == "" || !m.holds(*reference) {
			continue
		}
		for _, t := range made[fmt.Sprintf("map[%v]%v", own.Key(), own.Elem())] {
			if !identical(own.Key(), t.Key()) || !identical(own.Elem(), t.Elem()) {
				continue
			}
			hasher := (*mapDescriptor)(unsafe.Pointer(descriptorOf(t))).hasher
			field := []*unsafe.Pointer{&(*mapDescriptor)(*reference).hasher}
			if err := m.redirect(field, func(unsafe.Pointer) unsafe.Pointer { return hasher }); err != nil {
				return err
			}
		}
	}
	return nil
}

// identical is Go's rule for two types, of which the second may be made by reflect.
func identical(a, b reflect.Type) bool {
	if a == b || a.Kind() != b.Kind() || a.Name() != "" || b.Name() != "" {
		return a == b
	}
	switch a.Kind() {
	case reflect.Pointer, reflect.Slice:
		return identical(a.Elem(), b.Elem())
	case reflect.Array:
		return a.Len() == b.Len() && identical(a.Elem(), b.Elem())
	case reflect.Chan:
		return a.ChanDir() == b.ChanDir() && identical(a.Elem(), b.Elem())
	case reflect.Map:
		return identical(a.Key(), b.Key()) && identical(a.Elem(), b.Elem())
	case reflect.Func:
		return a.IsVariadic() == b.IsVariadic() &&
			pairwise(a.NumIn(), b.NumIn(), func(i int) bool { return identical(a.In(i), b.In(i)) }) &&
			pairwise(a.NumOut(), b.NumOut(), func(i int) bool { return identical(a.Out(i), b.Out(i)) })
	case reflect.Struct:
		return pairwise(a.NumField(), b.NumField(), func(i int) bool {
			f, g := a.Field(i), b.Field(i)
			return f.Name == g.Name && f.PkgPath == g.PkgPath && f.Tag == g.Tag && f.Anonymous == g.Anonymous &&
				identical(f.Type, g.Type)
		})
	}
	return false
}

func pairwise(n, m int, same func(i int) bool) bool {
	for i := range min(n, m) {
		if !same(i) {
			return false
		}
	}
	return n == m
}
