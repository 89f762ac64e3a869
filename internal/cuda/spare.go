package cuda

import "unsafe"

var (
	cuMemAlloc = driverEntry("cuMemAlloc_v2")
	cuMemFree  = driverEntry("cuMemFree_v2")
)

// A spareList stands in for the driver's pool on a GPU that has none, such as
// some virtual ones. There, allocating is slow and freeing waits for all queued
// work, so freed memory is kept for the next buffer of its size. That is safe
// since all work goes in order to one stream.
type spareList struct {
	ctx    *Context
	bySize map[int][]uintptr
	bytes  int
}

func (s *spareList) take(bytes int) (addr uintptr, err error) {
	if list := s.bySize[bytes]; len(list) > 0 {
		s.bySize[bytes], s.bytes = list[:len(list)-1], s.bytes-bytes
		return list[len(list)-1], nil
	}
	if s.bytes > minHeadroom { // or buffers of ever new sizes would fill the GPU
		s.trim()
	}
	err = s.ctx.attempt(cuMemAlloc, uintptr(unsafe.Pointer(&addr)), uintptr(max(bytes, 1)))
	return addr, err
}

func (s *spareList) giveBack(addr uintptr, bytes int) {
	s.bySize[bytes] = append(s.bySize[bytes], addr)
	s.bytes += bytes
}

func (s *spareList) trim() {
	if s.ctx.attempt(cuStreamSynchronize, 0) != nil {
		return // the next call reports the fault
	}
	for _, list := range s.bySize {
		for _, addr := range list {
			_ = s.ctx.attempt(cuMemFree, addr)
		}
	}
	clear(s.bySize)
	s.bytes = 0
}
