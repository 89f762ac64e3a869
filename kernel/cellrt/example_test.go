package cellrt_test

import (
	"fmt"

	"github.com/gopherlab/gopherlab/internal/kernel/wire"
	"github.com/gopherlab/gopherlab/kernel/cellrt"
)

// A cell that waits for a channel is interrupted, and runs its deferred calls.
func Example() {
	run := cellrt.Begin(wire.Run{})
	done := run.Do(func() {
		defer fmt.Println("cleaning up")
		run.Interrupt()
		fmt.Println(cellrt.Receive(make(chan int))) // the code for <-make(chan int)
	})
	fmt.Println(done.Fault.Text)
	// Output:
	// cleaning up
	// the cell was interrupted
}
