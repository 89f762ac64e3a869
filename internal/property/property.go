// Package property runs property tests on the same cases every time.
// RAPID_SEED=N or -rapid.seed=N tries other cases, and 0 new ones on each run.
package property

import (
	"cmp"
	"flag"
	"os"
	"testing"

	"pgregory.net/rapid"
)

func init() {
	if err := flag.Set("rapid.seed", cmp.Or(os.Getenv("RAPID_SEED"), "1")); err != nil {
		panic(err)
	}
}

// Check fails the test if it finds a case for which the property does not hold.
func Check(t *testing.T, property func(*rapid.T)) {
	t.Helper()
	rapid.Check(t, property)
}
