package hostmem

import "syscall"

// preferHugePages asks the system for pages of 2 MiB for a large allocation,
// which many give only on request. They make its first use and every pass over it faster.
func preferHugePages(memory []byte) {
	if len(memory) >= 4<<20 {
		_ = syscall.Madvise(memory, syscall.MADV_HUGEPAGE) // only advice
	}
}
