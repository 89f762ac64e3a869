package jobs

import (
	"slices"
	"sync"
	"testing"

	"github.com/gopherlab/gopherlab/internal/devtest"
	"github.com/gopherlab/gopherlab/internal/devtest/long"
	"github.com/gopherlab/gopherlab/ops"
)

// Under the race detector, this is the whole library in use from many goroutines.
func TestEveryJobRunsInSeveralGoroutines(t *testing.T) {
	long.Only(t, "compiles every kernel of the library")
	t.Chdir(t.TempDir())
	if ops.IsKernel(func(int) {}) != nil {
		devtest.OnCPU(t) // a GPU needs "gopherlab go test", which translates the jobs' kernels
	}
	for _, g := range Groups {
		t.Run(g.Area+"/"+g.Name, func(t *testing.T) {
			if g.Dim < 1 || !slices.IsSorted(g.CPU[:]) || !slices.IsSorted(g.GPU[:]) {
				t.Fatalf("sizes %v and %v to the power %d", g.CPU, g.GPU, g.Dim)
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
