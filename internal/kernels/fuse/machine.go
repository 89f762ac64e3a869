// Package fuse runs short sequences of vector steps and scalar logic on either
// device, so that an iterative method is written once.
//
// A [Machine] holds vectors and scalars. [Machine.Record] turns the steps that
// a function states into a [Program], and fuses neighbouring steps into phases,
// each of which is one pass over memory. The CPU runs a phase on all cores, in
// pieces that stay in the cache. A GPU runs it as a kernel composed from the
// steps, and a loop as one kernel for many rounds, with a barrier between
// phases. Scalars have double precision and stay on the device. Sums are added
// in an order that depends only on the lengths and the kind of device.
package fuse

import (
	"github.com/gopherlab/gopherlab/internal/device"
	"github.com/gopherlab/gopherlab/internal/scalar"
)

// A Stop is the reason with which a program ended itself; 0 if it did not.
type Stop int

// maxVars is the most variables, sums included, that a machine can have.
const maxVars = 62

// A Machine is the state that its programs share. One goroutine at a time may use it.
type Machine[T scalar.Type] struct {
	// FuseLengths lets one kernel of a GPU have passes of different lengths, such as the levels of
	// multigrid. That saves their launches, but each arrangement of them is compiled anew.
	FuseLengths bool

	dev     *device.Device
	arrays  []device.Array[T] // of the stored vectors
	temps   []device.Array[T]
	inputs  []complex128
	numVars int

	// The host's view of the scalars. On a GPU it is as of the last fetch.
	vars    [maxVars]complex128
	stop    Stop
	records []complex128

	recording *Program[T]
	gpu       gpuState[T]
}

// New returns an empty machine on a device.
func New[T scalar.Type](dev *device.Device) *Machine[T] { return &Machine[T]{dev: dev} }

// Free releases the machine's own memory.
func (m *Machine[T]) Free() {
	for _, a := range m.temps {
		a.Free()
	}
	m.gpu.free()
}

// A Vec is a vector of a machine: a stored one, or one whose entries are worked
// out where they are read.
type Vec struct {
	n      int
	arrays [2]int // the numbers, from 1, of the arrays whose product it is; 0 for none
}

// Len returns the number of entries.
func (v Vec) Len() int { return v.n }

func (v Vec) isStored() bool { return v.arrays[0] != 0 && v.arrays[1] == 0 }

// Involves reports whether v is the stored vector other, or is worked out from that.
func (v Vec) Involves(other Vec) bool {
	return v.arrays[0] == other.array() || v.arrays[1] == other.array()
}

// Ones returns the vector of n ones, which takes no memory.
func Ones(n int) Vec { return Vec{n: n} }

// Times returns the vector that is the entrywise product of the stored vectors
// a and b, whatever they hold when it is read. It takes no memory.
func Times(a, b Vec) Vec { return Vec{n: a.n, arrays: [2]int{a.array(), b.array()}} }

func (v Vec) array() int {
	if !v.isStored() {
		panic("fuse: a stored vector is needed")
	}
	return v.arrays[0]
}

// Bind returns the vector that is stored in a.
func (m *Machine[T]) Bind(h device.Holder[T]) Vec {
	a := device.Of(h)
	m.arrays = append(m.arrays, a)
	return Vec{n: a.Len(), arrays: [2]int{len(m.arrays)}}
}

// Rebind makes later runs find v in a, which has its length. Steps are fused as
// if the arrays of different vectors did not overlap.
func (m *Machine[T]) Rebind(v Vec, a device.Holder[T]) { m.arrays[v.array()-1] = device.Of(a) }

// Temp returns a stored vector of the machine's own, with undefined entries.
func (m *Machine[T]) Temp(n int) Vec { return m.Bind(m.Alloc(n)) }

// Alloc returns an array with undefined entries that is freed with the machine.
func (m *Machine[T]) Alloc(n int) device.Array[T] {
	a := device.Make[T](m.dev, n)
	m.temps = append(m.temps, a)
	return a
}

// Array returns the memory of a stored vector.
func (m *Machine[T]) Array(v Vec) device.Array[T] { return m.arrays[v.array()-1] }

// Var returns a new variable, which starts at 0.
func (m *Machine[T]) Var() *Scalar {
	if m.numVars++; m.numVars > maxVars {
		panic("solve: a method has too many variables and sums")
	}
	return &Scalar{kind: variable, index: m.numVars - 1}
}

// Input returns a scalar that the host sets between runs, starting at value.
func (m *Machine[T]) Input(value complex128) *Scalar {
	m.inputs = append(m.inputs, value)
	return &Scalar{kind: input, index: len(m.inputs) - 1}
}

// Set changes an input.
func (m *Machine[T]) Set(in *Scalar, value complex128) { m.inputs[in.indexOf(input)] = value }

// Get waits for the programs run so far and returns the value of s.
func (m *Machine[T]) Get(s *Scalar) complex128 {
	m.fetch()
	return m.eval(s)
}

// Records waits for the programs run so far and returns what they have emitted
// since the last call.
func (m *Machine[T]) Records() []complex128 {
	m.fetch()
	records := m.records
	m.records = nil
	return records
}
