// Command vectors times the vector operations and the random fills: on a GPU
// beside a copy, CuPy and cuRAND, and on the CPU beside NumPy.
package main

import (
	"cmp"
	_ "embed"
	"flag"
	"fmt"
	"maps"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/gopherlab/gopherlab/bench/internal/bench"
	"github.com/gopherlab/gopherlab/ops"
)

//go:embed peer.py
var peerScript string

var (
	parts = flag.String("parts", "long,short,random", "the tables to print")
	peers = flag.Bool("peers", true, "run CuPy or NumPy too")
	turns = flag.Int("turns", 3, "how often to time each side beside CuPy or NumPy; the best time counts")
	size  = flag.Int("n", 0, "the length of long vectors; 0 for 2^28 on a GPU and 2^22 on the CPU")
)

const short = 1000

func main() {
	flag.Parse()
	dev := bench.Start("Vectors and random numbers")
	n := *size
	if n == 0 {
		if n = 1 << 22; dev.IsGPU() {
			n = 1 << 28
		}
	}
	for part := range strings.SplitSeq(*parts, ",") {
		switch {
		case part == "long" && dev.IsGPU():
			besideCopy(dev, n)
		case part == "long":
			besideNumPy(dev, n)
		case part == "short":
			shortCalls(dev)
		case part == "random" && dev.IsGPU():
			besideCuRAND(dev, n)
		case part == "random":
			besideNumPyRandom(dev, n)
		default:
			bench.Check(fmt.Errorf("there is no part %q", part))
		}
	}
}

// timings are seconds a call, by type and operation, as in "float32 add".
type timings map[string]float64

func peerName(dev ops.Device) string {
	if dev.IsGPU() {
		return "CuPy"
	}
	return "NumPy"
}

// inTurns times our calls and the same ones in CuPy or NumPy alternately, since
// the speed of a shared machine drifts, and returns the best times.
func inTurns(dev ops.Device, n int, measure func() timings) (ours, theirs timings) {
	ours, theirs = timings{}, timings{}
	for range *turns {
		ours.keepBest(measure())
		var reply timings
		if *peers {
			bench.Python(peerName(dev), peerScript, &reply, slices.AppendSeq([]string{strings.ToLower(peerName(dev)), strconv.Itoa(n)}, maps.Keys(ours))...)
		}
		theirs.keepBest(reply)
	}
	return ours, theirs
}

func (t timings) keepBest(more timings) {
	for key, seconds := range more {
		t[key] = min(seconds, cmp.Or(t[key], seconds))
	}
}

// measure times all operations on the given types.
func measure(dev ops.Device, n int, types ...string) (seconds, bytes timings) {
	seconds, bytes = timings{}, timings{}
	for _, t := range types {
		all, free := operationsOf[t](n)
		for name, op := range all {
			seconds[t+" "+name], bytes[t+" "+name] = bench.Seconds(dev, op.run), float64(n*op.bytes)
		}
		free()
	}
	return seconds, bytes
}

// grid prints a table with a cell for each operation and type.
func grid(title string, cell func(key string) any) {
	bench.Table(append([]string{title}, typeNames...)...)
	for _, name := range operationNames {
		row := []any{name}
		for _, t := range typeNames {
			row = append(row, cell(t+" "+name))
		}
		bench.Row(row...)
	}
}

func besideCopy(dev ops.Device, n int) {
	var compiled sync.WaitGroup // side by side, which is quicker
	for _, t := range typeNames {
		all, _ := operationsOf[t](short)
		for _, op := range all {
			compiled.Go(op.run)
		}
	}
	compiled.Wait()
	copied := bench.CopyBandwidth(dev)
	seconds, bytes := measure(dev, n, typeNames...)
	fmt.Printf("\n%d entries. A copy moves %.0f GB/s.\n", n, copied/1e9)
	grid("% of copy bandwidth", func(key string) any { return 100 * bytes[key] / seconds[key] / copied })
}

func onOneCore(f func()) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	f()
}

func besideNumPy(dev ops.Device, n int) {
	one, theirs := inTurns(dev, n, func() (one timings) {
		onOneCore(func() { one, _ = measure(dev, n, typeNames...) })
		return one
	})
	all, _ := measure(dev, n, typeNames...)
	fmt.Printf("\n%d entries.\n", n)
	grid("times NumPy's speed, one core", func(key string) any { return theirs[key] / one[key] })
	grid("all cores, times one core's speed", func(key string) any { return one[key] / all[key] })
}

func shortCalls(dev ops.Device) {
	ours, theirs := inTurns(dev, short, func() timings {
		seconds, _ := measure(dev, short, "float64")
		return seconds
	})
	bench.Table(fmt.Sprintf("µs a call, %d float64", short), "Gopherlab", peerName(dev), "ratio")
	for _, op := range operationNames {
		key := "float64 " + op
		bench.Row(op, 1e6*ours[key], 1e6*theirs[key], ours[key]/theirs[key])
	}
}
