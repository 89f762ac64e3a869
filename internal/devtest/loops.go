package devtest

import (
	"os"
	"testing"

	"github.com/gopherlab/gopherlab/internal/kernels/each"
	"github.com/gopherlab/gopherlab/ops"
)

// EachTranslated is [Each], and also a subtest "translated", in which the CPU runs the
// loops of package each as a GPU would get them. Each distinct loop then costs a compile.
func EachTranslated(t *testing.T, test func(t *testing.T, dev ops.Device)) {
	t.Helper()
	Each(t, test)
	t.Run("translated", func(t *testing.T) {
		defer func(was bool) { each.Translate = was }(each.Translate)
		each.Translate = true
		On(ops.CPU(), func() { test(t, ops.CPU()) })
	})
}

// With GOPHERLAB_TEST_TRANSLATED set, all tests of a package run that way.
func init() { each.Translate = os.Getenv("GOPHERLAB_TEST_TRANSLATED") != "" }
