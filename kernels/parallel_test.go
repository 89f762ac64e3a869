package kernels_test

import (
	"testing"

	"pgregory.net/rapid"

	"github.com/gopherlab/gopherlab/internal/devtest"
	"github.com/gopherlab/gopherlab/internal/property"
	"github.com/gopherlab/gopherlab/kernels"
)

func TestPartialsCoverTheRangeInOrder(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		n, grain := rapid.IntRange(0, 1000).Draw(t, "n"), rapid.IntRange(1, 300).Draw(t, "grain")
		next := 0
		for _, r := range kernels.Partials(n, grain, func(lo, hi int) [2]int { return [2]int{lo, hi} }) {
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

func TestForPassesOnAPanic(t *testing.T) {
	devtest.Panics(t, func() {
		kernels.For(1000, 1, func(lo, _ int) {
			if lo >= 500 {
				panic("in the body")
			}
		})
	}, "in the body")
}
