package expand

import (
	"fmt"
	"reflect"
	"slices"

	"github.com/gopherlab/gopherlab/kernels/jit/internal/ir"
)

// A place is where a value is: a *cell, a host, or one of the types below.
type place any

type (
	// A group is a variable that consists of others.
	group struct {
		parts []place
		join  func([]value) value
	}

	fixed struct{ value } // which has no address, or must not change

	repeated struct { // a large array of equal entries
		value
		length int
	}

	// A oneOf is the place that an index, which is in range, selects.
	oneOf struct {
		index   *ir.Node
		options []place
	}

	// A large array of the kernel has a memory for each number of an entry. rows is
	// the array itself, from an index of those memories on, and a slot is one number.
	rows struct {
		entry  func(index *ir.Node) place
		first  *ir.Node
		length int
	}
	slot struct {
		memory *ir.Memory
		index  *ir.Node
		isBool bool
	}
)

// declare returns a new variable with a value.
func (x *expander) declare(v value) place {
	p := x.allocate(v)
	x.store(p, v)
	return p
}

func (x *expander) allocate(like value) place {
	if list, join := parts(like); join != nil {
		return &group{mapped(list, x.allocate), join}
	}
	switch like := like.(type) {
	case bulk:
		return x.allocateEach(like, 1)(integer(0))
	case opaque, *shape:
		return &fixed{like}
	}
	return x.newCell(like)
}

// allocateEach makes memory for count values, and returns the function that finds each.
func (x *expander) allocateEach(like value, count int) func(index *ir.Node) place {
	if list, join := parts(like); join != nil {
		each := mapped(list, func(v value) func(*ir.Node) place { return x.allocateEach(v, count) })
		return func(index *ir.Node) place {
			return &group{mapped(each, func(at func(*ir.Node) place) place { return at(index) }), join}
		}
	}
	switch like := like.(type) {
	case *ir.Node:
		m := &ir.Memory{Space: ir.Local, Kind: stored(like.Kind), Len: count}
		return func(index *ir.Node) place { return slot{m, index, like.Kind == ir.Bool} }
	case bulk:
		length := x.length(like.place)
		if length > mostLocalNumbers/count {
			x.refuse(tooMuchMemory)
		}
		entry := x.allocateEach(x.load(x.entry(like.place, integer(0))), count*length)
		return func(index *ir.Node) place { return &rows{entry, x.Op(ir.Mul, index, integer(length)), length} }
	case opaque:
		return func(*ir.Node) place { return &fixed{like} }
	}
	x.refuse(fmt.Sprintf("have an array of more than %d pointers, slices or functions: keep indices in it", smallArray))
	return nil
}

// Memory holds a bool as a byte.
func stored(k ir.Kind) ir.Kind {
	if k == ir.Bool {
		return ir.U8
	}
	return k
}

func (x *expander) toByte(n *ir.Node) *ir.Node {
	if n.Kind != ir.Bool {
		return n
	}
	return x.Select(n, ir.Int(ir.U8, 1), ir.Zero(ir.U8))
}

func (x *expander) fromByte(n *ir.Node, isBool bool) *ir.Node {
	if !isBool {
		return n
	}
	return x.Op(ir.Not, x.Op(ir.Eq, n, ir.Zero(ir.U8)))
}

func (x *expander) load(p place) value {
	switch p := p.(type) {
	case *cell:
		return x.read(p)
	case *group:
		return p.join(mapped(p.parts, x.load))
	case *fixed:
		return p.value
	case *oneOf:
		return x.pick(p.index, mapped(p.options, x.load))
	case slot:
		return x.fromByte(x.Load(p.memory, p.index, 0), p.isBool)
	case element:
		return x.loadElement(p.grid, p.offset)
	case *rows:
		return bulk{x.declare(bulk{p})}
	case host:
		return x.loadHost(p)
	}
	return bulk{p}
}

func (x *expander) store(p place, v value) {
	switch p := p.(type) {
	case *cell:
		x.write(p, v)
	case *group:
		list, _ := parts(v)
		for i, part := range p.parts {
			x.store(part, list[i])
		}
	case *oneOf:
		for i, option := range p.options {
			x.store(option, x.either(x.is(p.index, i), v, x.load(option)))
		}
	case slot:
		x.Store(ir.Store{Memory: p.memory, Index: p.index, Value: x.toByte(v.(*ir.Node))})
	case element:
		x.storeElement(p.grid, p.offset, v)
	case *rows:
		copyEntry := func(i *ir.Node) { x.store(x.entry(p, i), x.load(x.entry(v.(bulk).place, i))) }
		if _, listed := v.(bulk).place.(*fixed); !listed {
			x.count(p.length, copyEntry)
			return
		}
		for i := range p.length {
			copyEntry(integer(i))
		}
	case *fixed:
		switch p.value.(type) {
		case opaque, *shape:
		default:
			x.refuse("change a variable of another package: copy it into a variable of the kernel")
		}
	default:
		x.refuse("assign to a variable that it has captured, which all its indices would share: " +
			"return the values to ops.SumOver, write them into a vector with Set, or work on a copy")
	}
}

// field returns a field of a struct.
func (x *expander) field(p place, i int) place {
	switch p := p.(type) {
	case *group:
		return p.parts[i]
	case *oneOf:
		return &oneOf{p.index, mapped(p.options, func(option place) place { return x.field(option, i) })}
	case host:
		return p.field(i)
	}
	return &fixed{x.load(p).(tuple)[i]}
}

// length returns the number of entries of an array.
func (x *expander) length(p place) int {
	switch p := p.(type) {
	case *group:
		return len(p.parts)
	case *oneOf:
		return x.length(p.options[0])
	case *rows:
		return p.length
	case *repeated:
		return p.length
	case host:
		return p.t.Len()
	}
	if b, ok := x.load(p).(bulk); ok {
		return x.length(b.place)
	}
	return len(x.load(p).(tuple))
}

// entry returns an entry of an array, at an index that is in range.
func (x *expander) entry(p place, index *ir.Node) place {
	switch p := p.(type) {
	case *oneOf:
		// Of arrays with different lengths, the index may only be in range for the one that is meant.
		some := slices.MaxFunc(p.options, func(a, b place) int { return x.length(a) - x.length(b) })
		return &oneOf{p.index, mapped(p.options, func(option place) place {
			if x.length(option) == 0 {
				option = some
			}
			return x.entry(option, x.Op(ir.Min, index, integer(x.length(option)-1)))
		})}
	case *rows:
		return p.entry(x.Op(ir.Add, p.first, index))
	case *repeated:
		return &fixed{p.value}
	case *fixed:
		if b, ok := p.value.(bulk); ok {
			return x.entry(b.place, index)
		}
	case host:
		if entry, ok := x.hostEntry(p, index); ok {
			return entry
		}
	}
	if i, ok := index.Int(); ok || x.length(p) == 0 {
		if uint64(i) >= uint64(x.length(p)) {
			x.fail("index out of range") // which an earlier check has reported
		}
		return x.field(p, int(i))
	}
	options := make([]place, x.length(p))
	for i := range options {
		options[i] = x.field(p, i)
	}
	return &oneOf{index, options}
}

// isArray reports whether a place holds an array, and not a slice or a pointer.
func (x *expander) isArray(p place) bool {
	switch p := p.(type) {
	case *cell:
		return false
	case *group:
		_, isTuple := p.join(mapped(p.parts, func(place) value { return integer(0) })).(tuple)
		return isTuple
	case *oneOf:
		return x.isArray(p.options[0])
	case *fixed:
		_, isTuple := p.value.(tuple)
		_, isBulk := p.value.(bulk)
		return isTuple || isBulk
	case host:
		return p.t.Kind() == reflect.Array
	}
	return true
}

// deref returns the place that a pointer points to.
func (x *expander) deref(v value) place {
	p := x.target(v, ir.Truth(true))
	if p == nil {
		x.fail("nil pointer dereference")
	}
	return p
}

// target is deref for a pointer that is used if reached holds. It returns nil for a nil pointer.
func (x *expander) target(v value, reached *ir.Node) place {
	switch v := x.resolve(v).(type) {
	case pointer:
		return v.to
	case *choice:
		options, some := make([]place, len(v.options)), place(nil)
		for i, option := range v.options {
			chosen := x.Op(ir.And, reached, x.is(v.index, i))
			if options[i] = x.target(option, chosen); options[i] == nil {
				x.check(chosen, "nil pointer dereference")
			} else {
				some = options[i]
			}
		}
		if some == nil {
			return nil
		}
		for i := range options {
			if options[i] == nil {
				options[i] = some
			}
		}
		return &oneOf{v.index, options}
	}
	return nil
}

// sliced returns an array, a pointer to one or a slice as a slice.
func (x *expander) sliced(p place) slice {
	if !x.isArray(p) {
		v := x.onDevice(x.load(p))
		if s, ok := v.(slice); ok {
			return s
		}
		p = x.deref(v)
	}
	n := integer(x.length(p))
	return slice{pointer{p}, integer(0), n, n}
}

func (x *expander) index(p place, index *ir.Node) place {
	s := x.sliced(p)
	index = x.bound(index, s.len, "")
	return x.entry(x.deref(s.array), x.Op(ir.Add, s.first, index))
}

// slice returns p[low:high:limit], where any of the three may be nil.
func (x *expander) slice(p place, low, high, limit *ir.Node) slice {
	s := x.sliced(p)
	given := func(n, otherwise *ir.Node) *ir.Node {
		if n == nil {
			return otherwise
		}
		return x.Convert(ir.I64, n)
	}
	low, high, limit = given(low, integer(0)), given(high, s.len), given(limit, s.cap)
	for _, order := range [][2]*ir.Node{{limit, s.cap}, {high, limit}, {low, high}, {integer(0), low}} {
		x.check(x.Op(ir.Lt, order[1], order[0]), "slice bounds out of range [%d:%d] with capacity %d", low, high, s.cap)
	}
	return slice{s.array, x.Op(ir.Add, s.first, low), x.Op(ir.Sub, high, low), x.Op(ir.Sub, limit, low)}
}
