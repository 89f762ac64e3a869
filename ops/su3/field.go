package su3

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/gopherlab/gopherlab/internal/device"
	"github.com/gopherlab/gopherlab/internal/observe"
	"github.com/gopherlab/gopherlab/ops"
	"github.com/gopherlab/gopherlab/ops/internal/need"
	"github.com/gopherlab/gopherlab/ops/rng"
	"github.com/gopherlab/gopherlab/ops/su3/internal/gauge"
)

// A Field has a matrix of SU(3) on every link of a periodic lattice in two,
// three or four dimensions. Directions count from 0, and the last is time.
// Sites are numbered with x fastest. U_μ(x) leads from x to x + μ.
//
// Links are stored as T, and always computed with in double precision.
type Field[T ops.Complex] struct{ links gauge.Field[T] }

// MaxSites is the largest number of sites of a lattice.
const MaxSites = math.MaxInt32

func newLattice(dims []int) (gauge.Lattice, error) {
	if len(dims) < 2 || len(dims) > 4 {
		return gauge.Lattice{}, fmt.Errorf("a lattice has 2, 3 or 4 extents, not %v", dims)
	}
	room := MaxSites
	for _, n := range dims {
		if n < 1 || n > room {
			return gauge.Lattice{}, fmt.Errorf("the extents %v must be positive and give at most %d sites", dims, MaxSites)
		}
		room /= n
	}
	return gauge.NewLattice(dims), nil
}

func mustLattice(op string, dims []int) gauge.Lattice {
	l, err := newLattice(dims)
	if err != nil {
		panic(op + ": " + err.Error())
	}
	return l
}

func makeField[T ops.Complex](dev ops.Device, l gauge.Lattice) *Field[T] {
	return &Field[T]{gauge.NewField[T](dev, l)}
}

// Cold returns a field of unit matrices with the given extents, on the default device.
func Cold[T ops.Complex](dims ...int) *Field[T] {
	l := mustLattice("su3.Cold", dims)
	f := makeField[T](ops.Default(), l)
	f.links.Cold()
	return f
}

// Hot returns a field of Haar-random matrices, on the default device.
func Hot[T ops.Complex](g *rng.Generator, dims ...int) *Field[T] {
	l := mustLattice("su3.Hot", dims)
	f := makeField[T](ops.Default(), l)
	f.links.Hot(normals[T](g, l.Links()))
	return f
}

// Dims returns the extents.
func (f *Field[T]) Dims() []int { return slices.Clone(f.links.Size[:f.links.Dims]) }

// Sites returns the number of sites.
func (f *Field[T]) Sites() int { return f.links.Sites }

// Device returns the device that holds f.
func (f *Field[T]) Device() ops.Device { return f.links.Data.Device() }

// Clone returns a copy of f.
func (f *Field[T]) Clone() *Field[T] { return f.copyTo("su3.Clone", f.Device()) }

// To returns a copy of f on a device.
func (f *Field[T]) To(dev ops.Device) *Field[T] {
	return f.copyTo("su3.To", need.Device("su3.To", dev))
}

func (f *Field[T]) copyTo(op string, dev ops.Device) *Field[T] {
	links := f.use(op)
	out := makeField[T](dev, links.Lattice)
	out.links.CopyFrom(links)
	return out
}

// Convert returns a copy of f whose links are stored as D.
func Convert[D, T ops.Complex](f *Field[T]) *Field[D] {
	links := f.use("su3.Convert")
	out := makeField[D](f.Device(), links.Lattice)
	gauge.Convert(&out.links, links)
	return out
}

// Free releases the memory at once. It is optional, and may be called again.
func (f *Field[T]) Free() { f.links.Data.Free() }

// use returns the links for the operation op, after giving an interrupt its chance.
func (f *Field[T]) use(op string) *gauge.Field[T] {
	if device.Of(f.links.Data).Freed() {
		panic(op + ": the field has been freed")
	}
	observe.Poll()
	return &f.links
}

// String gives the extents, type, device and plaquette.
func (f *Field[T]) String() string {
	extents := strings.ReplaceAll(strings.Trim(fmt.Sprint(f.Dims()), "[]"), " ", "×")
	head := fmt.Sprintf("SU(3) field, %s, %T on %v", extents, T(0), f.Device())
	if device.Of(f.links.Data).Freed() {
		return head + ", freed"
	}
	return fmt.Sprintf("%s, plaquette %.6f", head, f.Plaquette())
}
