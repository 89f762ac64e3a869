package expand

import (
	"reflect"
	"runtime"
	"slices"
	"strings"
	"sync"
	"unsafe"
)

// A Tag is what a marked function value holds besides the function. It is the first
// variable of a closure, and so follows the address of that closure's code.
type Tag struct {
	Magic     uint64
	Code      string
	Addresses func() []any // of what Code captures
}

// Magic tells a tag from whatever else follows the address of some code.
const Magic = 0x9e5c_6f70_6865_7221

//go:nocheckptr
func tagOf(closure unsafe.Pointer) *Tag {
	if tag := (*Tag)(unsafe.Add(closure, 8)); tag.Magic == Magic {
		return tag
	}
	return nil
}

// CodeOf returns the translation of a closure, or "" if it has none.
func CodeOf(closure unsafe.Pointer) string {
	if tag := tagOf(closure); tag != nil {
		return tag.Code
	}
	return ""
}

var definitions sync.Map // the key of a function to its *Tag

// Define makes some code the latest definition of a function.
func Define(key string, tag Tag) { definitions.Store(key, &tag) }

// A Capture is the way from a kernel's function value to all that it reads on the host. It
// also holds what the expansion took for granted: which functions, types and nil pointers
// lie on that way. While those stay the same, so does the kernel's code.
type Capture struct {
	steps []step
	Grids []Grid
	now   Found // during the expansion
}

// A Grid is the array of a vector or a grid.
type Grid struct {
	Address
	Name string
}

// An Address is relative to the result of a step. Step 0 is the variable that holds the kernel.
type Address struct {
	Step   int
	Offset uintptr
}

type step struct {
	kind stepKind
	from Address // of a pointer or function; for an outer, the step of its scope and its number
	key  string  // of a definition

	// What it has met in the expansion.
	code  string
	isNil bool
	t     reflect.Type
}

type stepKind int

const (
	followPointer stepKind = iota
	followFunction
	lookUp
	takeOuter
)

// Found is the results of the steps of a capture, for one launch.
type Found []struct {
	at     unsafe.Pointer
	outers []any
}

// At returns an address as it is in this launch.
func (f Found) At(a Address) unsafe.Pointer { return unsafe.Add(f[a.Step].at, a.Offset) }

// take stores the result of a step, which has that number, and returns what it has met.
func (f Found) take(number int, s *step) (code string, isNil bool, t reflect.Type) {
	result, tag := &f[number], (*Tag)(nil)
	switch s.kind {
	case takeOuter:
		address := f[s.from.Step].outers[s.from.Offset]
		result.at = reflect.ValueOf(address).UnsafePointer()
		return "", false, reflect.TypeOf(address)
	case lookUp:
		found, _ := definitions.Load(s.key)
		tag, _ = found.(*Tag)
	default:
		result.at = *(*unsafe.Pointer)(f.At(s.from))
		if isNil = result.at == nil; s.kind == followFunction && !isNil {
			tag = tagOf(result.at)
		}
	}
	if tag != nil {
		if code = tag.Code; tag.Addresses != nil {
			result.outers = tag.Addresses()
		}
	}
	return code, isNil, nil
}

// Follow takes all steps from the function at an address, and reports whether they met what they did at first.
func (c *Capture) Follow(function unsafe.Pointer, found *Found) bool {
	*found = slices.Grow((*found)[:0], 1+len(c.steps))[:1+len(c.steps)]
	(*found)[0].at = function
	for i := range c.steps {
		s := &c.steps[i]
		if code, isNil, t := found.take(i+1, s); isNil != s.isNil || t != s.t || code != s.code {
			return false
		}
	}
	return true
}

func newCapture(function unsafe.Pointer) *Capture {
	c := new(Capture)
	c.Follow(function, &c.now)
	return c
}

// finish lets go of the values of the first launch.
func (c *Capture) finish() *Capture {
	c.now = nil
	return c
}

// add takes a step unless it has been taken, and returns it with its number.
func (c *Capture) add(s step) (step, int) {
	i := slices.IndexFunc(c.steps, func(old step) bool { return old.kind == s.kind && old.from == s.from && old.key == s.key })
	if i < 0 {
		i, c.now = len(c.steps), append(c.now, make(Found, 1)...)
		s.code, s.isNil, s.t = c.now.take(i+1, &s)
		c.steps = append(c.steps, s)
	}
	return c.steps[i], i + 1
}

func (c *Capture) pointer(at Address) (to Address, ok bool) {
	s, number := c.add(step{kind: followPointer, from: at})
	return Address{Step: number}, !s.isNil
}

func (c *Capture) function(at Address) (code string, scope int, ok bool) {
	s, number := c.add(step{kind: followFunction, from: at})
	if !s.isNil && s.code == "" {
		panic(&Unmarked{runtime.FuncForPC(*(*uintptr)(c.now[number].at)).Name()})
	}
	return s.code, number, !s.isNil
}

func (c *Capture) definition(key string) (code string, scope int, ok bool) {
	s, number := c.add(step{kind: lookUp, key: key})
	return s.code, number, s.code != ""
}

func (c *Capture) outer(scope, k int) host {
	s, number := c.add(step{kind: takeOuter, from: Address{scope, uintptr(k)}})
	return host{Address: Address{Step: number}, t: s.t.Elem()}
}

func (c *Capture) grid(at Address, name string) int {
	i := slices.IndexFunc(c.Grids, func(g Grid) bool { return g.Address == at })
	if i < 0 {
		i, c.Grids = len(c.Grids), append(c.Grids, Grid{at, strings.TrimSuffix(name, ".")})
	}
	return i
}
