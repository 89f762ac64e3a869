package ops

import (
	"errors"
	"fmt"
	"os"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/gopherlab/gopherlab/internal/cuda"
	"github.com/gopherlab/gopherlab/internal/device"
)

// A Device is the CPU, with all its cores, or one GPU. Devices can be compared
// with ==, and have the methods String, IsGPU, Info and Sync.
type Device = *device.Device

// CPU returns the device that stands for all cores of this machine.
func CPU() Device { return device.CPU }

var (
	chosen atomic.Pointer[device.Device]
	notice atomic.Pointer[string]
)

// Open returns a device by name: "cpu", "cuda" (the first GPU), "cuda:N", or
// "auto" or "" for the first GPU if it can be used and the CPU otherwise.
func Open(name string) (Device, error) {
	kind, number, numbered := strings.Cut(strings.ToLower(strings.TrimSpace(name)), ":")
	ordinal, err := strconv.Atoi(number)
	switch {
	case !numbered && (kind == "" || kind == "auto"):
		return automatic(), nil
	case !numbered && kind == "cpu":
		return CPU(), nil
	case kind == "cuda" && (!numbered || err == nil):
		return device.OpenGPU(ordinal)
	}
	return nil, fmt.Errorf("unknown device %q: use auto, cpu, cuda or cuda:N", name)
}

var automatic = sync.OnceValue(func() Device {
	dev, err := device.OpenGPU(0)
	if err == nil {
		return dev
	}
	if !errors.Is(err, cuda.ErrNoGPU) {
		notice.Store(new("Running on the CPU: " + err.Error()))
	}
	return CPU()
})

// Notice says why the automatic choice passed over a GPU, and how to fix that.
// It is "" if it did not, or if no choice has been made yet.
func Notice() string {
	if text := notice.Load(); text != nil {
		return *text
	}
	return ""
}

// Current returns the device on which new data is made: the last one given to
// [SetDefault], or else the one that GOPHERLAB_DEVICE names, as for [Open].
func Current() (Device, error) {
	if dev := chosen.Load(); dev != nil {
		return dev, nil
	}
	name := os.Getenv("GOPHERLAB_DEVICE")
	dev, err := Open(name)
	if err != nil {
		return nil, fmt.Errorf("GOPHERLAB_DEVICE=%s: %w", name, err)
	}
	chosen.CompareAndSwap(nil, dev)
	return chosen.Load(), nil
}

// Default is [Current], but panics with the error where that device is missing.
func Default() Device {
	dev, err := Current()
	if err != nil {
		panic(err)
	}
	return dev
}

// SetDefault chooses the device for new data; nil goes back to the one that
// GOPHERLAB_DEVICE names. Existing data stays where it is.
func SetDefault(dev Device) { chosen.Store(dev) }

// Chosen returns the default device, or nil if nothing has needed one yet.
// Unlike [Default] it never starts a GPU, which takes about a second.
func Chosen() Device { return chosen.Load() }
