package device

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"sync"
	"unsafe"

	"github.com/gopherlab/gopherlab/internal/hostmem"
	"github.com/gopherlab/gopherlab/internal/parallel"
)

// Users' vectors of structs are stored in planes: first one field of all elements,
// then the next. Neighbouring threads, and the lanes of a CPU's vector instructions,
// then read neighbouring bytes, and a kernel that needs one field reads no other.

// MostFields is the limit on the numbers in one element.
const MostFields = 1024

// A Field is one number or bool of an element.
type Field struct {
	Kind   reflect.Kind
	Size   int
	Offset int // within the element, as Go stores it
	Plane  int // the bytes that each element has in the planes before this one
}

var fieldsByType sync.Map // reflect.Type to []Field

// FieldsOf returns the numbers in a value of type t, in Go's order, or an error if t has anything else.
func FieldsOf(t reflect.Type) ([]Field, error) {
	if known, ok := fieldsByType.Load(t); ok {
		return known.([]Field), nil
	}
	fields, err := appendFields(nil, t, 0)
	if err != nil {
		return nil, fmt.Errorf("%v %w", t, err)
	}
	if len(fields) == 0 {
		return nil, fmt.Errorf("%v holds no number", t)
	}
	// With the widest fields first, every plane is aligned.
	order := make([]*Field, len(fields))
	for i := range fields {
		order[i] = &fields[i]
	}
	slices.SortStableFunc(order, func(a, b *Field) int { return cmp.Compare(b.Size, a.Size) })
	for i, f := range order[1:] {
		f.Plane = order[i].Plane + order[i].Size
	}
	fieldsByType.Store(t, fields)
	return fields, nil
}

func appendFields(fields []Field, t reflect.Type, offset int) (_ []Field, err error) {
	switch kind := t.Kind(); {
	case kind == reflect.Struct:
		for i := 0; i < t.NumField() && err == nil; i++ {
			fields, err = appendFields(fields, t.Field(i).Type, offset+int(t.Field(i).Offset))
		}
	case kind == reflect.Array:
		for i := 0; i < t.Len() && t.Size() > 0 && err == nil; i++ {
			fields, err = appendFields(fields, t.Elem(), offset+i*int(t.Elem().Size()))
		}
	case kind > reflect.Complex128:
		err = fmt.Errorf("is not made of numbers alone: it has a %v", kind)
	case len(fields) == MostFields:
		err = fmt.Errorf("has more than %d numbers", MostFields)
	default:
		fields = append(fields, Field{Kind: kind, Size: int(t.Size()), Offset: offset})
	}
	return fields, err
}

// A Location is where a kernel finds an array.
type Location struct {
	Device *Device // nil for the zero Array
	Base   uintptr // of the whole allocation, which is kept while Owner is reachable
	Owner  any
	Freed  bool
	Total  int // the elements of that allocation, and so of each plane
	First  int // the one with which the array begins
	Len    int
}

// ElementOf returns E, given the type Array[E].
func ElementOf(array reflect.Type) reflect.Type {
	return array.Field(0).Type.Elem().Field(0).Type.Elem()
}

// Locate sets l to the location of a. Nothing here depends on the elements, so any array can be asked as one of bytes.
func Locate(a *Array[byte], l *Location) {
	if *l = (Location{}); a.store == nil {
		return
	}
	l.Device, l.Total, l.First, l.Len = a.store.dev, a.store.total, a.off, a.n
	switch host := a.store.host.Load(); {
	case host == nil:
		l.Freed = true
	case a.store.gpu == nil:
		l.Base, l.Owner = uintptr(unsafe.Pointer(unsafe.SliceData(*host))), host
	default:
		l.Base, l.Owner = a.store.gpu.Addr(0, 0), a.store
	}
}

// Plane returns the bytes of one field of all elements of a, which is stored in planes.
func Plane[E any](a Array[E], f Field) Array[byte] {
	bytes := newArray(a.store.dev, int(hostmem.Bytes[E](a.store.total)), hostmem.Cast[byte](*a.store.host.Load()), a.store.gpu)
	lo := f.Plane*a.store.total + a.off*f.Size
	return bytes.Slice(lo, lo+a.n*f.Size)
}

// ReadPlanes is [Array.Read] for an array that is stored in planes.
func ReadPlanes[E any](a Array[E], fields []Field, dst []E) {
	to, size := hostmem.Cast[byte](dst), int(hostmem.Bytes[E](1))
	for _, f := range fields {
		if len(dst) > 0 {
			CopyStrided(to[f.Offset:], size, Plane(a, f).OnHost(), f.Size, f.Size, a.n)
		}
	}
}

// WritePlanes is [Array.Write] for an array that is stored in planes.
func WritePlanes[E any](a Array[E], fields []Field, src []E) {
	from, size := hostmem.Cast[byte](src), int(hostmem.Bytes[E](1))
	for _, f := range fields {
		switch plane := Plane(a, f); {
		case len(src) == 0:
		case a.Device() == CPU:
			CopyStrided(plane.Data(), f.Size, from[f.Offset:], size, f.Size, a.n)
		default:
			staged := hostmem.Undefined[byte](plane.n)
			CopyStrided(staged, f.Size, from[f.Offset:], size, f.Size, a.n)
			plane.Write(staged)
		}
	}
}

// Exchange copies element i of an array in planes on the CPU into e, or with write from it.
func Exchange[E any](a Array[E], fields []Field, i int, e *E, write bool) {
	all, element := hostmem.Cast[byte](*a.store.host.Load()), hostmem.Cast[byte](unsafe.Slice(e, 1))
	for _, f := range fields {
		stored, own := all[f.Plane*a.store.total+(a.off+i)*f.Size:][:f.Size], element[f.Offset:][:f.Size]
		if write {
			copy(stored, own)
		} else {
			copy(own, stored)
		}
	}
}

// CopyStrided copies n items of size bytes, which are so many bytes apart on each side.
func CopyStrided(dst []byte, dstStride int, src []byte, srcStride, size, n int) {
	parallel.For(n, copyGrain/8, func(lo, hi int) {
		for i := lo; i < hi; i++ {
			if to, from := dst[i*dstStride:], src[i*srcStride:]; size == 8 {
				*(*[8]byte)(to) = [8]byte(from)
			} else {
				copy(to[:size], from)
			}
		}
	})
}
