package cuda

import (
	"fmt"
	"reflect"
	"unsafe"
)

// Memory is a kernel argument that is passed as a device pointer.
type Memory interface {
	// DeviceAddr returns the pointer. It panics unless the memory is on c.
	DeviceAddr(c *Context) uintptr
}

// Arguments is the scratch space in which a launch lays out its arguments.
type Arguments struct {
	values   []byte
	ends     []int
	pointers []unsafe.Pointer
}

// Put adds an argument, which holds no Go pointers. A device address is a uintptr.
func Put[V any](a *Arguments, v V) { a.add(unsafe.Pointer(&v), unsafe.Sizeof(v)) }

// PutBytes is [Put] for a value of any size.
func PutBytes(a *Arguments, v []byte) { a.add(unsafe.Pointer(unsafe.SliceData(v)), uintptr(len(v))) }

func (a *Arguments) add(value unsafe.Pointer, bytes uintptr) {
	a.values = append(a.values, unsafe.Slice((*byte)(value), bytes)...)
	a.ends = append(a.ends, len(a.values))
}

// putAny adds an argument of [Kernel.Launch].
func (a *Arguments) putAny(c *Context, arg any) {
	switch v := arg.(type) {
	case nil:
		Put(a, uintptr(0))
	case Memory:
		Put(a, v.DeviceAddr(c))
	case []byte:
		PutBytes(a, v)
	case int:
		Put(a, v)
	case int32:
		Put(a, v)
	case float32:
		Put(a, v)
	case float64:
		Put(a, v)
	default:
		t := reflect.TypeOf(arg)
		if !plain(t) || t.Size() == 0 {
			panic(fmt.Sprintf("cuda: a %v cannot be passed to a kernel", t))
		}
		value := reflect.New(t)
		value.Elem().Set(reflect.ValueOf(arg))
		a.add(value.UnsafePointer(), t.Size())
	}
}

// pack returns the driver's array of pointers to the arguments that put adds.
func (a *Arguments) pack(k *Kernel, put func(*Arguments)) unsafe.Pointer {
	a.values, a.ends, a.pointers = a.values[:0], a.ends[:0], a.pointers[:0]
	put(a)
	if k.sizes != nil && len(a.ends) != len(k.sizes) {
		panic(fmt.Sprintf("cuda: %s takes %d arguments, not %d", k.name, len(k.sizes), len(a.ends)))
	}
	start := 0
	for i, end := range a.ends {
		if k.sizes != nil && end-start != k.sizes[i] {
			panic(fmt.Sprintf("cuda: argument %d of %s has %d bytes, but the value has %d", i+1, k.name, k.sizes[i], end-start))
		}
		a.pointers, start = append(a.pointers, unsafe.Pointer(&a.values[start])), end
	}
	return unsafe.Pointer(unsafe.SliceData(a.pointers))
}

// plain reports whether a type holds only numbers.
func plain(t reflect.Type) bool {
	switch t.Kind() {
	case reflect.Array:
		return plain(t.Elem())
	case reflect.Struct:
		for i := range t.NumField() {
			if !plain(t.Field(i).Type) {
				return false
			}
		}
		return true
	}
	return reflect.Bool <= t.Kind() && t.Kind() <= reflect.Complex128
}
