package jobs

import (
	"slices"
	"sync"
	"testing"

	"github.com/gopherlab/gopherlab/internal/devtest"
)

// Under the race detector, this is the whole library in use from many goroutines.
func TestEveryJobRunsInSeveralGoroutines(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, g := range Groups {
		t.Run(g.Area+"/"+g.Name, func(t *testing.T) {
			if g.Dim < 1 || !slices.IsSorted(g.CPU[:]) || !slices.IsSorted(g.GPU[:]) {
				t.Fatalf("sizes %v and %v to the power %d", g.CPU, g.GPU, g.Dim)
			}
			if g.Name == "kernels in Go" {
				devtest.OnCPU(t) // plain go test does not translate them
			}
			var wg sync.WaitGroup
			for range 3 {
				wg.Go(func() {
					for _, job := range g.Jobs(g.CPU[0]) {
						job.Time(2) // which panics if it fails
					}
				})
			}
			wg.Wait()
		})
	}
}
