package expand

import (
	"reflect"
	"slices"
	"strings"

	"github.com/gopherlab/gopherlab/internal/device"
	"github.com/gopherlab/gopherlab/kernels/jit/internal/ir"
)

// A grid is a vector or a grid of package ops.
type grid struct {
	vector  host
	number  int // in the capture
	element reflect.Type
	dims    *host // the array of its extents, or nil for a vector
}

// findGrid takes a grid apart. Its first field is, in the end, a vector, and that begins with an array.
func (x *expander) findGrid(h host, name string) (g grid) {
	for !strings.HasPrefix(h.t.Name(), "Vector[") {
		if h.t.NumField() > 1 {
			g.dims = new(h.field(1))
		}
		h = h.field(0)
	}
	g.vector, g.element = h, device.ElementOf(h.field(0).t)
	g.number = x.capture.grid(h.Address, name)
	return g
}

func (x *expander) extent(g grid, axis int) *ir.Node {
	if g.dims == nil {
		return x.size(x.Param(ir.I64, x.input(Length{g.number}, 8)))
	}
	return x.size(x.hostNumber(g.dims.field(axis), ir.I64))
}

func (x *expander) gridMethod(f builtin, receiver place, arguments []value) tuple {
	if several, ok := receiver.(*oneOf); ok {
		return each(x, several.index, several.options, func(p place) value { return x.gridMethod(f, p, arguments) }).(tuple)
	}
	h, ok := receiver.(host)
	if !ok {
		x.refuse("call " + f.subject + " on a copy of a vector or grid: keep the pointer that package ops returns")
	}
	g := x.findGrid(h, f.subject[:strings.LastIndexByte(f.subject, '.')+1])
	switch f.name {
	case "ops.Vector":
		return tuple{pointer{g.vector}}
	case "ops.Len":
		return tuple{x.extent(grid{number: g.number}, 0)}
	case "ops.Dims":
		if strings.HasPrefix(h.t.Name(), "Grid2[") {
			return tuple{x.extent(g, 0), x.extent(g, 1)}
		}
		return tuple{x.extent(g, 0), x.extent(g, 1), x.extent(g, 2)}
	case "ops.Set":
		last := len(arguments) - 1
		x.storeElement(g, x.offset(g, f, arguments[:last]), arguments[last])
		return nil
	}
	return tuple{x.loadElement(g, x.offset(g, f, arguments))}
}

// offset checks or wraps some indices, and returns the number of their element.
func (x *expander) offset(g grid, f builtin, indices []value) *ir.Node {
	checked := make([]*ir.Node, len(indices))
	for axis, index := range indices {
		n, where := x.extent(g, axis), " in "+strings.ReplaceAll(f.subject, "%", "%%")
		if len(indices) > 1 {
			where += ", along " + "xyz"[axis:axis+1]
		}
		if f.name == "ops.Wrap" {
			x.check(x.Op(ir.Eq, n, integer(0)), "an empty grid"+where)
			checked[axis] = x.Op(ir.Wrap, index.(*ir.Node), n)
		} else if slices.Contains(x.vouched, index.(*ir.Node)) {
			checked[axis] = index.(*ir.Node)
		} else {
			checked[axis] = x.bound(index.(*ir.Node), n, where)
		}
	}
	offset := checked[len(checked)-1]
	for axis := len(checked) - 2; axis >= 0; axis-- {
		offset = x.size(x.Op(ir.Add, checked[axis], x.size(x.Op(ir.Mul, offset, x.extent(g, axis)))))
	}
	return offset
}

// planes returns the memory of each real number of a grid's elements, in Go's order, and which of a pair it is.
func (x *expander) planes(g grid, offset *ir.Node) (all []ir.Store) {
	fields, err := device.FieldsOf(g.element)
	if err != nil {
		x.refuse("use this vector: " + err.Error())
	}
	for _, field := range fields {
		in := x.input(Plane{g.number, field}, 8)
		if x.memories[in] == nil {
			x.memories[in] = &ir.Memory{Space: ir.Device, Kind: stored(numberKinds[field.Kind]), Pairs: isComplex(field.Kind), Input: in}
		}
		if all = append(all, ir.Store{Memory: x.memories[in], Index: offset}); isComplex(field.Kind) {
			all = append(all, ir.Store{Memory: x.memories[in], Index: offset, Part: 1})
		}
	}
	return all
}

func (x *expander) loadElement(g grid, offset *ir.Node) value {
	planes := x.planes(g, offset)
	var fill func(like value) value
	fill = func(like value) value {
		switch like := like.(type) {
		case *ir.Node:
			p := planes[0]
			planes = planes[1:]
			return x.fromByte(x.Load(p.Memory, offset, p.Part), like.Kind == ir.Bool)
		case bulk:
			return arrayOf(mapped(x.entries(like), fill))
		}
		list, join := parts(like)
		return join(mapped(list, fill))
	}
	return fill(shapeOf(g.element).zero())
}

func (x *expander) storeElement(g grid, offset *ir.Node, v value) {
	stores := x.planes(g, offset)
	for i, n := range x.numbers(v) {
		stores[i].Value = x.toByte(n)
	}
	x.Store(stores...)
}
