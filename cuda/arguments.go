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

// arguments is the scratch space in which launches lay out their arguments.
type arguments struct {
	values   []byte
	starts   []int
	pointers []unsafe.Pointer
}

// pack returns the driver's array of pointers to the values of args.
func (a *arguments) pack(k *Kernel, args []any) unsafe.Pointer {
	if k.sizes != nil && len(args) != len(k.sizes) {
		panic(fmt.Sprintf("cuda: %s takes %d arguments, not %d", k.name, len(k.sizes), len(args)))
	}
	a.values, a.starts, a.pointers = a.values[:0], a.starts[:0], a.pointers[:0]
	for i, arg := range args {
		start := len(a.values)
		a.values = appendValue(a.values, k.ctx, arg)
		if bytes := len(a.values) - start; k.sizes != nil && bytes != k.sizes[i] {
			panic(fmt.Sprintf("cuda: argument %d of %s has %d bytes, but a %T has %d", i+1, k.name, k.sizes[i], arg, bytes))
		}
		a.starts = append(a.starts, start)
	}
	for _, start := range a.starts {
		a.pointers = append(a.pointers, unsafe.Pointer(&a.values[start]))
	}
	return unsafe.Pointer(unsafe.SliceData(a.pointers))
}

func appendValue(dst []byte, c *Context, arg any) []byte {
	switch v := arg.(type) {
	case nil:
		return appendBytes(dst, uint64(0))
	case Memory:
		return appendBytes(dst, uint64(v.DeviceAddr(c)))
	case int:
		return appendBytes(dst, int64(v))
	case int32:
		return appendBytes(dst, v)
	case float32:
		return appendBytes(dst, v)
	case float64:
		return appendBytes(dst, v)
	}
	t := reflect.TypeOf(arg)
	if !plain(t) || t.Size() == 0 {
		panic(fmt.Sprintf("cuda: a %v cannot be passed to a kernel", t))
	}
	value := reflect.New(t)
	value.Elem().Set(reflect.ValueOf(arg))
	return append(dst, unsafe.Slice((*byte)(value.UnsafePointer()), t.Size())...)
}

func appendBytes[V any](dst []byte, v V) []byte {
	return append(dst, unsafe.Slice((*byte)(unsafe.Pointer(&v)), unsafe.Sizeof(v))...)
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
