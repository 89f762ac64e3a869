package jit

import (
	"fmt"
	"math"
	"reflect"
	"unsafe"

	"github.com/gopherlab/gopherlab/internal/device"
)

// A Reduction says how the results of a kernel are combined.
type Reduction int

// The reductions.
const (
	Sum Reduction = iota + 1
	Min
	Max
)

// On the CPU, the points of a reduction are cut into pieces by their number alone.
// The points of a piece are dealt in turn to so many strands, which vector
// instructions of any width can add side by side.
const strands = 8

func pieceLength(points int) int { return max(64, (points/1024+strands)&^(strands-1)) }

// A reducer combines each real number of the results apart, as a float64, an int64 or a uint64.
type reducer struct {
	how    Reduction
	size   int // of a result
	parts  []part
	totals []uint64 // their bits
}

type part struct {
	kind   reflect.Kind
	offset int
	size   int
}

func (p part) float() bool  { return p.kind >= reflect.Float32 }
func (p part) signed() bool { return p.kind <= reflect.Int64 }

func newReducer(how Reduction, t reflect.Type) (*reducer, error) {
	fields, err := device.FieldsOf(t)
	if err != nil {
		return nil, err
	}
	r := &reducer{how: how, size: int(t.Size())}
	for _, f := range fields {
		switch isComplex := f.Kind >= reflect.Complex64; {
		case f.Kind == reflect.Bool:
			return nil, fmt.Errorf("the kernel returns a bool; return 1 or 0 instead")
		case isComplex && how != Sum:
			return nil, fmt.Errorf("complex numbers have no order; return a part or the modulus")
		case isComplex:
			kind, half := f.Kind-reflect.Complex64+reflect.Float32, f.Size/2
			r.parts = append(r.parts, part{kind, f.Offset, half}, part{kind, f.Offset + half, half})
		default:
			r.parts = append(r.parts, part{f.Kind, f.Offset, f.Size})
		}
	}
	for p := range r.parts {
		r.totals = append(r.totals, r.neutral(p))
	}
	return r, nil
}

// neutral returns the value of part p that changes no result.
func (r *reducer) neutral(p int) uint64 {
	var least, most uint64 = 0, math.MaxUint64
	switch {
	case r.parts[p].float():
		least, most = math.Float64bits(math.Inf(-1)), math.Float64bits(math.Inf(1))
	case r.parts[p].signed():
		least, most = 1<<63, math.MaxInt64
	}
	return [...]uint64{Sum: 0, Min: most, Max: least}[r.how]
}

func (r *reducer) combine(p int, a, b uint64) uint64 {
	switch {
	case r.parts[p].float():
		return math.Float64bits(combined(r.how, math.Float64frombits(a), math.Float64frombits(b)))
	case r.parts[p].signed():
		return uint64(combined(r.how, int64(a), int64(b)))
	}
	return combined(r.how, a, b)
}

func combined[T float64 | int64 | uint64](how Reduction, a, b T) T {
	switch how {
	case Min:
		return min(a, b)
	case Max:
		return max(a, b)
	}
	return a + b
}

// addStrands finishes a reduction on the CPU, given the strands of each part of each piece.
func (r *reducer) addStrands(partials []uint64) {
	for at := 0; at < len(partials); at += strands {
		p, sum := at/strands%len(r.parts), partials[at]
		for _, strand := range partials[at+1 : at+strands] {
			sum = r.combine(p, sum, strand)
		}
		r.totals[p] = r.combine(p, r.totals[p], sum)
	}
}

// widen returns the part of the result at an address, in 64 bits.
func (p part) widen(result unsafe.Pointer) (bits uint64) {
	at := unsafe.Add(result, p.offset)
	switch {
	case p.size == 8:
		return *(*uint64)(at)
	case p.float():
		return math.Float64bits(float64(*(*float32)(at)))
	}
	copy(bytesAt(unsafe.Pointer(&bits), p.size), bytesAt(at, p.size))
	if unused := 64 - 8*p.size; p.signed() {
		return uint64(int64(bits) << unused >> unused)
	}
	return bits
}

// store writes the totals as a result, rounded or wrapped around.
func (r *reducer) store(result unsafe.Pointer) {
	for i, p := range r.parts {
		bits := r.totals[i]
		if p.kind == reflect.Float32 {
			bits = uint64(math.Float32bits(float32(math.Float64frombits(bits))))
		}
		copy(bytesAt(unsafe.Add(result, p.offset), p.size), bytesAt(unsafe.Pointer(&bits), p.size))
	}
}

func bytesAt(at unsafe.Pointer, n int) []byte { return unsafe.Slice((*byte)(at), n) }
