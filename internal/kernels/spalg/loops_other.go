//go:build !amd64

package spalg

import "unsafe"

var hasFast = false

// Without assembly these are never called.
var (
	countFast  func(rows []int32, ptr *int64, col *int32, stamps *uint32, stamp uint32) int
	gatherFast func(rows []int32, ptr *int64, col *int32, stamps *uint32, stamp uint32, scales, val, sums unsafe.Pointer, found *int32) int
	sortFast   func(sorted *int32, columns []int32)
)
