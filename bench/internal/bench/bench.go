// Package bench has what the benchmark programs share: timing, peers written
// in Python, and Markdown tables.
package bench

import (
	"cmp"
	"encoding/json"
	"fmt"
	"log"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	"github.com/gopherlab/gopherlab/internal/device"
	"github.com/gopherlab/gopherlab/ops"
)

// Start returns the default device, after printing a heading that names it.
func Start(title string) ops.Device {
	log.SetFlags(0)
	dev := Must(ops.Current())
	info := dev.Info()
	fmt.Printf("\n## %s\n\n%s\n", title, strings.TrimSuffix(fmt.Sprintf("%s, %d cores, %s", info.Name, info.Cores, info.Driver), ", "))
	return dev
}

// Check ends the benchmark on an error.
func Check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

// Must returns v, or ends the benchmark on an error.
func Must[V any](v V, err error) V {
	Check(err)
	return v
}

// Once returns the seconds that one call of f takes, with its work on dev.
func Once(dev ops.Device, f func()) float64 {
	Check(dev.Sync())
	start := time.Now()
	f()
	Check(dev.Sync())
	return time.Since(start).Seconds()
}

// Seconds returns the time of a call of f: after a warm-up, the median of five
// batches of calls, each of which lasts at least about 10 ms.
func Seconds(dev ops.Device, f func()) float64 {
	f()
	return PerCall(5, 0.01, func(calls int) float64 {
		return Once(dev, func() {
			for range calls {
				f()
			}
		})
	})
}

// PerCall returns the median time of a call over some batches, each of which
// lasts at least about the given seconds. batch makes the calls and times them.
func PerCall(batches int, seconds float64, batch func(calls int) float64) float64 {
	calls, times := 1, []float64{batch(1)}
	for times[0] < 0.8*seconds {
		calls = int(float64(calls)*min(seconds/times[0], 100)) + 1
		times[0] = batch(calls)
	}
	for len(times) < batches {
		times = append(times, batch(calls))
	}
	return Median(times) / float64(calls)
}

// Median returns the middle one of values.
func Median(values []float64) float64 { return slices.Sorted(slices.Values(values))[len(values)/2] }

// CopyBandwidth returns the bytes read plus written per second by a large copy on dev.
func CopyBandwidth(dev ops.Device) float64 {
	n := 1 << 25
	if dev.IsGPU() {
		n = 1 << 28
	}
	src, dst := device.Make[float64](dev, n), device.Make[float64](dev, n)
	defer src.Free()
	defer dst.Free()
	src.Clear()
	return 16 * float64(n) / Seconds(dev, func() { dst.CopyFrom(src) })
}

// Interpreter returns $GOPHERLAB_PYTHON or python3.
func Interpreter() string { return cmp.Or(os.Getenv("GOPHERLAB_PYTHON"), "python3") }

// Python runs a peer's script, and decodes
// the JSON on the last line of its output into result. If that fails, as where
// the peer is not installed, it says so and returns false.
func Python(peer, script string, result any, args ...string) bool {
	cmd := exec.Command(Interpreter(), append([]string{"-c", script}, args...)...)
	cmd.Env = append(os.Environ(), "XLA_PYTHON_CLIENT_PREALLOCATE=false")
	return Peer(peer, cmd, result)
}

// Peer is [Python] for any command.
func Peer(peer string, cmd *exec.Cmd, result any) bool {
	var stderr strings.Builder
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err == nil {
		err = json.Unmarshal([]byte(lastLine(string(out))), result)
	}
	if err != nil {
		fmt.Printf("\n%s did not run: %s\n", peer, cmp.Or(lastLine(stderr.String()), err.Error()))
	}
	return err == nil
}

func lastLine(text string) string {
	text = strings.TrimSpace(text)
	return text[strings.LastIndexByte(text, '\n')+1:]
}
