package gpu

import (
	"math/bits"
	"strings"
	"unsafe"

	"github.com/gopherlab/gopherlab/kernels/jit/internal/ir"
)

const (
	mostPartBytes      = 512  // which leaves room for a few parts among the arguments of one kernel
	mostPartStatements = 1000 // a longer part would not make do with the 64 registers of a solver's threads
)

// PartSource returns a program as CUDA C++ for use within another kernel, in which NAME is still to be replaced.
// The program must have small indices. Its last statement stores one number, which the part returns instead.
// If it stores anything else or is too large, the result is "".
func PartSource(p *ir.Program) string {
	var stores []ir.Store
	statements := 0
	ir.Walk(p.Body, func(s ir.Statement) {
		statements++
		if store, ok := s.(ir.Store); ok && store.Memory.Space == ir.Device {
			stores = append(stores, store)
		}
	})
	var sums []sum
	for i, store := range stores {
		if store.Part != i || store.Memory != stores[0].Memory || p.Body[len(p.Body)-len(stores)+i] != store {
			return ""
		}
		sums = append(sums, sum{store.Memory.Kind.String(), "0"})
	}
	if len(stores) == 0 || p.Bytes > mostPartBytes || statements > mostPartStatements {
		return ""
	}
	data := style{fused: findFused(p), guest: true, result: stores[0].Memory}.point(p, true)
	data["Sums"] = sums
	return filled("part.cu.tmpl", data)
}

// Named returns the result of [PartSource] with a name of its own, and the type that a kernel takes it as.
func Named(source, name string) (text, cType string) {
	return strings.Replace(source, "NAME", name, 1), "go::" + name + "::Part"
}

// A divisor is a Divisor of launch.cuh (Granlund and Montgomery, 1994).
type divisor struct{ factor, shift uint32 }

func newDivisor(d int) divisor {
	shift := 31 + bits.Len(uint(d-1))
	return divisor{uint32(1<<shift/uint64(d) + 1), uint32(shift)}
}

// PartArgument returns the Part of part.cu.tmpl. Its sites are numbered after firstSite.
func (d *Device) PartArgument(inputs []byte, size [3]int, firstSite int) []byte {
	rest := struct {
		launch
		nx, ny divisor
	}{d.addressed(launch{firstSite: firstSite, size: size}), newDivisor(size[0]), newDivisor(size[1])}
	return append(inputs[:len(inputs):len(inputs)], unsafe.Slice((*byte)(unsafe.Pointer(&rest)), unsafe.Sizeof(rest))...)
}
