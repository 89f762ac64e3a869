package expand

import "github.com/gopherlab/gopherlab/kernels/jit/internal/ir"

// An element is one entry of a device's array, at an offset that is in range.
type element struct {
	grid
	offset *ir.Node
}

// arrayData is the method Data of a device.Array: a slice of the device's memory.
// With it the library's own loops over plain slices are kernels as they stand.
func (x *expander) arrayData(array value) slice {
	store, ok := array.(tuple)[0].(captured) // which lies at the array's own address
	if !ok {
		x.refuse("choose between arrays: choose between their data")
	}
	g := grid{number: x.capture.grid(store.at.Address, "an array"), element: store.at.t.Elem().Field(0).Type.Elem()}
	entries := &rows{entry: func(index *ir.Node) place { return element{g, x.size(index)} }, first: integer(0)}
	return slice{pointer{entries}, integer(0), x.extent(g, 0), x.extent(g, 0)}
}
