package spalg

import (
	"unsafe"

	"golang.org/x/sys/cpu"
)

// hasFast says whether the loops below can run. They give the bits of the
// portable ones with fewer instructions, and fetch memory ahead.
var hasFast = cpu.X86.HasAVX2

// countFast is the accumulator's count. The capacity of rows holds more rows of b.
//
//go:noescape
func countFast(rows []int32, ptr *int64, col *int32, stamps *uint32, stamp uint32) int

// gatherFast is the accumulator's gather for float64.
//
//go:noescape
func gatherFast(rows []int32, ptr *int64, col *int32, stamps *uint32, stamp uint32,
	scales, val, sums unsafe.Pointer, found *int32) int

// sortFast is sortByRank for one column or more. It reads up to overread elements past them.
//
//go:noescape
func sortFast(sorted *int32, columns []int32)
