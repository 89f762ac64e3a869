package cuda

import (
	"os"
	"os/signal"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
)

func TestSignalsSurviveCompiles(t *testing.T) {
	c, caught := compilerOrSkip(t), make(chan os.Signal, 1)
	signal.Notify(caught, os.Interrupt)
	defer signal.Stop(caught)
	var compiles sync.WaitGroup
	var left atomic.Int32
	for range 2 {
		left.Add(1)
		compiles.Go(func() {
			defer left.Add(-1)
			if _, err := c.Compile(scaling("2"), 90); err != nil {
				t.Error(err)
			}
		})
	}
	// The signals meet a thread that runs Go code, on whose small stack the handler cannot run.
	for last := false; !last; <-caught {
		last = left.Load() == 0
		Signal(func() { _ = syscall.Tgkill(os.Getpid(), syscall.Gettid(), syscall.SIGINT) })
	}
	compiles.Wait()
}
