package parallel_test

import (
	"sync"
	"testing"

	"pgregory.net/rapid"

	"github.com/gopherlab/gopherlab/internal/devtest"
	"github.com/gopherlab/gopherlab/internal/parallel"
	"github.com/gopherlab/gopherlab/internal/property"
)

func TestPartialsCoverTheRangeInOrder(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		n, grain := rapid.IntRange(0, 1000).Draw(t, "n"), rapid.IntRange(1, 300).Draw(t, "grain")
		next := 0
		for _, r := range parallel.Partials(n, grain, func(lo, hi int) [2]int { return [2]int{lo, hi} }) {
			if r != [2]int{next, min(next+grain, n)} {
				t.Fatalf("range %v after %d", r, next)
			}
			next = r[1]
		}
		if next != n {
			t.Fatalf("covered %d of %d", next, n)
		}
	})
}

// Helpers go from one loop to the next, so each must still get every range just once.
func TestLoopsInQuickSuccessionAndWithinEachOther(t *testing.T) {
	var wg sync.WaitGroup
	for range 3 {
		wg.Go(func() {
			var visits [4][3]int
			for round := 1; round <= 3000; round++ {
				parallel.For(4, 1, func(i, _ int) { parallel.For(3, 1, func(j, _ int) { visits[i][j]++ }) })
				if row := [3]int{round, round, round}; visits != [4][3]int{row, row, row, row} {
					t.Errorf("round %d has left %v", round, visits)
					return
				}
			}
		})
	}
	wg.Wait()
}

func TestForPassesOnAPanic(t *testing.T) {
	devtest.Panics(t, func() {
		parallel.For(1000, 1, func(lo, _ int) {
			if lo >= 500 {
				panic("in the body")
			}
		})
	}, "in the body")
}
