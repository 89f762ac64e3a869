package expand

import (
	"reflect"

	"github.com/gopherlab/gopherlab/internal/device"
	"github.com/gopherlab/gopherlab/kernels/jit/internal/ir"
)

// A host is a place that a kernel has captured, or that such a place leads to.
type host struct {
	Address
	t reflect.Type

	// Within an array whose index is only known in the kernel, all of the array is an input.
	array reflect.Type
	bytes *ir.Node // from its start to the entry
	inner uintptr  // and from there to the place
}

// field returns a field of a struct, or an entry of an array.
func (h host) field(i int) host {
	if h.t.Kind() == reflect.Array {
		return h.moved(uintptr(i)*h.t.Elem().Size(), h.t.Elem())
	}
	return h.moved(h.t.Field(i).Offset, h.t.Field(i).Type)
}

func (h host) moved(by uintptr, t reflect.Type) host {
	if h.t = t; h.array == nil {
		h.Offset += by
	} else {
		h.inner += by
	}
	return h
}

// hostEntry returns an entry of an array of numbers, whose index is not constant.
func (x *expander) hostEntry(h host, index *ir.Node) (entry host, ok bool) {
	element := h.t.Elem()
	for element.Kind() == reflect.Array {
		element = element.Elem()
	}
	if _, err := device.FieldsOf(element); err != nil || index.Op == ir.Const {
		return h, false
	}
	if h.array == nil {
		h.array, h.bytes = h.t, integer(0)
	}
	h.t = h.t.Elem()
	h.bytes = x.Op(ir.Add, h.bytes, x.Op(ir.Mul, index, integer(int(h.t.Size()))))
	return h, true
}

// The sources of a kernel's inputs.
type (
	// Bytes are copied from the host.
	Bytes struct {
		Address
		Size int
	}

	// A Plane is the address of a field of the first element of a grid, by its number in the capture.
	Plane struct {
		Grid  int
		Field device.Field
	}

	// A Length is that of a grid's vector.
	Length struct{ Grid int }
)

func (x *expander) input(source any, size int) *ir.Input {
	if x.inputs[source] == nil {
		x.inputs[source] = &ir.Input{Size: size, Source: source}
	}
	return x.inputs[source]
}

func (x *expander) hostNumber(h host, kind ir.Kind) *ir.Node {
	if h.array == nil {
		return x.Param(kind, x.input(Bytes{h.Address, kind.Size()}, kind.Size()))
	}
	size := int(h.array.Size())
	m := &ir.Memory{Space: ir.Captured, Kind: kind, Input: x.input(Bytes{h.Address, size}, size)}
	offset := x.Convert(ir.U64, x.Op(ir.Add, h.bytes, integer(int(h.inner))))
	return x.Load(m, x.Convert(ir.I64, x.Op(ir.Div, offset, ir.Int(ir.U64, int64(kind.Size())))), 0)
}

func (x *expander) loadHost(h host) value {
	kind, isNumber := numberKinds[h.t.Kind()]
	fields := func(n int) (all []value) {
		for i := range n {
			all = append(all, x.loadHost(h.field(i)))
		}
		return all
	}
	switch k := h.t.Kind(); {
	case isComplex(k):
		return pair{x.hostNumber(h, kind), x.hostNumber(h.moved(uintptr(kind.Size()), h.t), kind)}
	case isNumber:
		return x.fromByte(x.hostNumber(h, stored(kind)), kind == ir.Bool)
	case k == reflect.Struct:
		return tuple(fields(h.t.NumField()))
	case k == reflect.Array && h.t.Len() > smallArray:
		return bulk{h}
	case k == reflect.Array:
		return tuple(fields(h.t.Len()))
	case k == reflect.Pointer || k == reflect.Func:
		return captured{h}
	case h.t == errorType: // whose first word is 0 if it is nil
		return x.Op(ir.Not, x.Op(ir.Eq, x.hostNumber(h, ir.U64), ir.Zero(ir.U64)))
	case k == reflect.Slice:
		return slice{hostSlice{}, integer(0), integer(0), integer(0)}
	}
	return opaque{h.t.Kind().String()}
}

// resolve follows a pointer or a function of the host. Each launch checks that it leads to the same kind of thing.
func (x *expander) resolve(v value) value {
	c, ok := v.(captured)
	if !ok {
		return v
	}
	h := c.at
	if h.t.Kind() == reflect.Pointer {
		if to, ok := x.capture.pointer(h.Address); ok {
			return pointer{host{Address: to, t: h.t.Elem()}}
		}
		return null{}
	}
	code, scope, ok := x.capture.function(h.Address)
	if !ok {
		return null{}
	}
	if x.units[h] == nil {
		x.units[h] = x.newUnit(code, scope)
	}
	return x.thunk(x.units[h], x.units[h].entry)
}
