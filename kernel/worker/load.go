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
	for _, path := range paths {
		run, err := loader.Open(path)
		if err != nil {
			log.Fatal(err)
		}
		run()
	}
}
