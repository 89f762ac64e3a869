package device

import (
	"fmt"
	"reflect"

	"github.com/gopherlab/gopherlab/internal/hostmem"
)

// A Column is numbers of a kind that is known only at run time: all of an array of
// numbers, or one field of an array of structs. Primitives that take columns are
// compiled once, and not again for every type of a user's.
type Column struct {
	Kind  reflect.Kind
	Size  int // of a number
	bytes Array[byte]
}

// Columns returns the columns of an array of numbers, or of one that is stored in planes.
func Columns[E any](a Array[E]) []Column {
	fields, err := FieldsOf(reflect.TypeFor[E]())
	if err != nil {
		panic(err)
	}
	columns := make([]Column, len(fields))
	for i, f := range fields {
		columns[i] = Column{f.Kind, f.Size, Plane(a, f)}
	}
	return columns
}

// ColumnOf returns an array of numbers as a column.
func ColumnOf[E any](a Array[E]) Column { return Columns(a)[0] }

// As returns the memory of c as numbers of another type, as many as fit. For a wider one, c must be aligned.
func As[E any](c Column) Array[E] {
	s, size := c.bytes.store, int(hostmem.Bytes[E](1))
	all := newArray(s.dev, s.total/size, hostmem.Cast[E](*s.host.Load()), s.gpu)
	return all.Slice(c.bytes.off/size, (c.bytes.off+c.bytes.n)/size)
}

// IsAligned reports whether c and its allocation begin at multiples of so many bytes.
func (c Column) IsAligned(bytes int) bool {
	var at Location
	Locate(&c.bytes, &at)
	return int(at.Base)%bytes == 0 && at.First%bytes == 0
}

// Len returns the count of numbers.
func (c Column) Len() int { return c.bytes.n / c.Size }

// Device returns the device that holds c.
func (c Column) Device() *Device { return c.bytes.Device() }

// Bytes returns the memory of c, which is how a kernel is given it.
func (c Column) Bytes() Array[byte] { return c.bytes }

// IsFloat reports whether c has real or complex floating-point numbers.
func (c Column) IsFloat() bool { return c.Kind >= reflect.Float32 }

// IsSigned reports whether c has signed integers.
func (c Column) IsSigned() bool { return reflect.Int <= c.Kind && c.Kind <= reflect.Int64 }

// Parts returns 2 for complex numbers, and else 1.
func (c Column) Parts() int {
	if c.Kind >= reflect.Complex64 {
		return 2
	}
	return 1
}

// CName returns the type of the numbers in CUDA source that includes "scalar.cuh".
func (c Column) CName() string {
	switch {
	case c.Parts() == 2:
		return c.Kind.String()
	case c.IsFloat():
		return map[int]string{4: "float", 8: "double"}[c.Size]
	case c.IsSigned():
		return "signed " + integerNames[c.Size]
	}
	return Unsigned(c.Size)
}

var integerNames = [...]string{1: "char", 2: "short", 4: "int", 8: "long long"}

// Unsigned returns the name in CUDA source of the unsigned integers of so many bytes.
func Unsigned(size int) string { return "unsigned " + integerNames[size] }

// SumNames returns the template arguments for a kernel that adds the numbers of c: their own type,
// and that of the sums. Integers are unsigned, to wrap around as Go's do, and floats are widened.
func (c Column) SumNames() (own, sum string) {
	if c.IsFloat() {
		return c.CName(), fmt.Sprintf("Wide<%s>", c.CName())
	}
	return Unsigned(c.Size), Unsigned(c.Size)
}

// Addend is a type as which the parts of a column's numbers are added.
type Addend interface {
	uint32 | uint64 | float32 | float64
}

// ForSums returns the one of four instances of a function that suits c, as [Column.SumNames] does
// for a GPU. c must not have integers of fewer than 32 bits.
func ForSums[F any](c Column, forUint32, forUint64, forFloat32, forFloat64 F) F {
	switch single := c.Size == 4*c.Parts(); {
	case c.IsFloat() && single:
		return forFloat32
	case c.IsFloat():
		return forFloat64
	case single:
		return forUint32
	}
	return forUint64
}

// ForSize returns the one of four instances of a function that suits numbers of 1, 2, 4 or 8 bytes.
func ForSize[F any](c Column, for1, for2, for4, for8 F) F {
	return [...]F{1: for1, 2: for2, 4: for4, 8: for8}[c.Size]
}

// Word is a type as which numbers are moved, or compared by their bits.
type Word interface {
	uint8 | uint16 | uint32 | uint64
}
