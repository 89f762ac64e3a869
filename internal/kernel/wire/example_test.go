package wire_test

import (
	"fmt"
	"io"
	"os"

	"github.com/gopherlab/gopherlab/internal/kernel/wire"
)

// An event is announced among the printed text, and travels on a pipe of its own.
func Example() {
	wire.Connect("[marker]", os.Stdout, io.Discard, os.Stdout)
	fmt.Print("printed")
	wire.Post(wire.Event{Warning: &wire.Warning{Text: "careful"}})
	// Output: printed[marker]{"Warning":{"Text":"careful","Stack":null}}
}
