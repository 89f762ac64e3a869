package parallel

import (
	"runtime"
	"sync/atomic"
	"testing"
	"time"
)

// An interrupted cell ends the goroutine that it is on, which may be the caller's or a helper's.
func TestForLeavesNothingRunningAfterGoexit(t *testing.T) {
	for stopAt := range 20 {
		var running atomic.Int32
		ended := make(chan int32)
		go func() {
			defer func() { ended <- running.Load() }()
			For(1000, 1, func(lo, _ int) {
				running.Add(1)
				defer running.Add(-1)
				time.Sleep(100 * time.Microsecond)
				if lo == stopAt {
					runtime.Goexit()
				}
			})
			t.Error("For has returned")
		}()
		if n := <-ended; n != 0 {
			t.Errorf("%d calls are still running", n)
		}
	}
}
