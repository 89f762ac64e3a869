package cuda

import (
	"sync"
	"syscall"
	"unsafe"

	"github.com/ebitengine/purego"
)

// While it compiles, NVRTC handles these signals itself, by ending the process. Afterwards it puts
// Go's handlers back without their flags, so that the next signal could crash the runtime.
var takenSignals = [...]syscall.Signal{syscall.SIGINT, syscall.SIGTERM, syscall.SIGXFSZ}

var signals struct {
	sync.Mutex
	sigaction entry
	compiles  int
	saved     [len(takenSignals)][32]uint64 // room for a struct sigaction
	waiting   []func()
}

// lendSignals precedes a compile. The function that it returns follows it.
func lendSignals() (takeBack func()) {
	s := &signals
	s.Lock()
	defer s.Unlock()
	if s.compiles++; s.compiles == 1 {
		s.sigaction.addr, _ = purego.Dlsym(purego.RTLD_DEFAULT, "sigaction") // which NVRTC could not do without
		for i, signal := range takenSignals {
			s.sigaction.call(uintptr(signal), 0, uintptr(unsafe.Pointer(&s.saved[i])))
		}
	}
	return func() {
		s.Lock()
		defer s.Unlock()
		if s.compiles--; s.compiles > 0 {
			return
		}
		for i, signal := range takenSignals {
			s.sigaction.call(uintptr(signal), uintptr(unsafe.Pointer(&s.saved[i])), 0)
		}
		for _, send := range s.waiting {
			send()
		}
		s.waiting = nil
	}
}

// Signal calls send, which signals this process: at once, or when the compiles under way have ended.
func Signal(send func()) {
	signals.Lock()
	defer signals.Unlock()
	if signals.compiles == 0 {
		send()
	} else {
		signals.waiting = append(signals.waiting, send)
	}
}
