package observe_test

import (
	"fmt"

	"github.com/gopherlab/gopherlab/internal/observe"
)

type printer struct{}

func (printer) Poll()                       { fmt.Println("poll") }
func (printer) Progress(p observe.Progress) { fmt.Println(p.Label, p.Steps, p.Fraction, p.Ended) }
func (printer) Opened(path string)          { fmt.Println("opened", path) }
func (printer) Seeded(seed uint64)          { fmt.Println("seed", seed) }

func Example() {
	observe.Set(printer{})
	defer observe.Set(nil)

	observe.Opened("A.mtx")
	observe.Seeded(42)
	task := observe.Begin("sweeps")
	task.Advance(5, 0.5, nil)
	task.End()
	// Output:
	// opened A.mtx
	// seed 42
	// sweeps 5 0.5 false
	// poll
	// sweeps 5 0.5 true
}
