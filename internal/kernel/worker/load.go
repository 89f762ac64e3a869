package worker

import (
	"log"

	"github.com/gopherlab/gopherlab/internal/kernel/loader"
	"github.com/gopherlab/gopherlab/internal/kernel/wire"
	"github.com/gopherlab/gopherlab/kernel/cellrt"
)

func load(path string) func() {
	if path == "" {
		return func() {}
	}
	run, err := loader.Open(path)
	if err != nil {
		cellrt.Fail(wire.LoadError, err)
	}
	return run
}

// check runs the plugins with which the one-off build tests the toolchain.
func check(paths []string) {
	log.SetFlags(0)
	// A goroutine is told by a register, and belongs to the latest run unless a run has started it.
	first, latest := cellrt.Begin(wire.Run{}), cellrt.Begin(wire.Run{})
	first.Do(func() {
		other := make(chan *cellrt.Run)
		go func() { other <- cellrt.Current() }()
		if <-other != latest || cellrt.Current() != first {
			log.Fatal("it is not true that a register tells goroutines apart")
		}
	})
	for _, path := range paths {
		run, err := loader.Open(path)
		if err != nil {
			log.Fatal(err)
		}
		run()
	}
}
