// Package devtest runs tests on the devices and with the reference data that
// this machine has.
package devtest

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gopherlab/gopherlab/ops"
)

// environment returns the device that GOPHERLAB_DEVICE names. With "cuda"
// there, a missing GPU fails the test.
func environment(t testing.TB) ops.Device {
	t.Helper()
	dev, err := ops.Open(os.Getenv("GOPHERLAB_DEVICE"))
	if err != nil {
		t.Fatal(err)
	}
	return dev
}

// GPU returns the GPU, or skips the test if there is none.
func GPU(t testing.TB) ops.Device {
	t.Helper()
	dev := environment(t)
	if !dev.IsGPU() {
		t.Skip("no GPU")
	}
	return dev
}

// Each runs test as a subtest "cpu" and, if there is a GPU, as a subtest
// "cuda", with that device as the default. The tests must not be parallel.
func Each(t *testing.T, test func(t *testing.T, dev ops.Device)) {
	t.Helper()
	t.Run("cpu", func(t *testing.T) { On(ops.CPU(), func() { test(t, ops.CPU()) }) })
	if dev := environment(t); dev.IsGPU() {
		t.Run("cuda", func(t *testing.T) { On(dev, func() { test(t, dev) }) })
	}
}

// On runs f with dev as the default device.
func On(dev ops.Device, f func()) {
	defer ops.SetDefault(ops.Chosen())
	ops.SetDefault(dev)
	f()
}

// OnCPU makes the CPU the default device until a test of host code ends.
func OnCPU(t *testing.T) {
	before := ops.Chosen()
	ops.SetDefault(ops.CPU())
	t.Cleanup(func() { ops.SetDefault(before) })
}

// Sized returns usual, or small under -short, with which the sanitizers run.
func Sized[V any](usual, small V) V {
	if testing.Short() {
		return small
	}
	return usual
}

// RefData returns a path below the folder of reference data that
// GOPHERLAB_REFDATA names, or skips the test if that is not set.
func RefData(t testing.TB, elem ...string) string {
	t.Helper()
	dir := os.Getenv("GOPHERLAB_REFDATA")
	if dir == "" {
		t.Skip("GOPHERLAB_REFDATA is not set")
	}
	return filepath.Join(dir, filepath.Join(elem...))
}

// Panics checks that f panics with a message that contains all of want.
func Panics(t testing.TB, f func(), want ...string) {
	t.Helper()
	defer func() {
		t.Helper()
		r := recover()
		if r == nil {
			t.Errorf("no panic, want one with %q", want)
			return
		}
		for _, w := range want {
			if got := fmt.Sprint(r); !strings.Contains(got, w) {
				t.Errorf("panic %q does not contain %q", got, w)
			}
		}
	}()
	f()
}
