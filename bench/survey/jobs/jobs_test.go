package jobs

import (
	"slices"
	"testing"
)

func TestEveryJobRunsTwiceAtItsSmallSize(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, g := range Groups {
		t.Run(g.Area+"/"+g.Name, func(t *testing.T) {
			if g.Dim < 1 || !slices.IsSorted(g.CPU[:]) || !slices.IsSorted(g.GPU[:]) {
				t.Fatalf("sizes %v and %v to the power %d", g.CPU, g.GPU, g.Dim)
			}
			for _, job := range g.Jobs(g.CPU[0]) {
				job.Time(2) // which panics if it fails
			}
		})
	}
}
