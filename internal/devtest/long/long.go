// Package long sets apart the tests that make test-all runs, and make test has no time for.
package long

import (
	"os"
	"testing"
)

// Wanted reports whether the long tests are to run.
func Wanted() bool { return os.Getenv("GOPHERLAB_TEST_LONG") != "" }

// Only skips a test unless they are. why says what takes the time.
func Only(t testing.TB, why string) {
	t.Helper()
	if !Wanted() {
		t.Skipf("left to make test-all, since it %s", why)
	}
}
