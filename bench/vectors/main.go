// Command vectors times the vector operations and the random fills: on a GPU
// beside a copy, CuPy and cuRAND, and on the CPU beside NumPy.
package main

import (
	"flag"
	"fmt"
	"strings"
	"sync"

	"github.com/gopherlab/gopherlab/bench/internal/bench"
	"github.com/gopherlab/gopherlab/ops"
)

var (
	parts = flag.String("parts", "long,short,random", "the tables to print")
	turns = flag.Int("turns", 5, "how often to time each side beside CuPy or NumPy; the best time counts")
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

// figures are results by type and operation, as in "float32 add".
type figures map[string]float64

// each calls visit with all operations on n entries of each type.
func each(n int, visit func(key string, op operation)) {
	for _, t := range typeNames {
		all, free := operationsOf[t](n)
		for name, op := range all {
			visit(t+" "+name, op)
		}
		free()
	}
}

// print prints a table with a cell for each operation and type.
func (f figures) print(title string) {
	bench.Table(append([]string{title}, typeNames...)...)
	for _, name := range operationNames {
		row := []any{name}
		for _, t := range typeNames {
			row = append(row, f[t+" "+name])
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
	shares := figures{}
	each(n, func(key string, op operation) {
		shares[key] = 100 * float64(n*op.bytes) / bench.Seconds(dev, op.run) / copied
	})
	fmt.Printf("\n%d entries. A copy moves %.0f GB/s.\n", n, copied/1e9)
	shares.print("% of copy bandwidth")
}

func besideNumPy(dev ops.Device, n int) {
	numpy, speed, scaling := startPeer(dev, n), figures{}, figures{}
	defer numpy.stop()
	each(n, func(key string, op operation) {
		one, theirs := numpy.race(key, op.run)
		speed[key], scaling[key] = theirs/one, one/bench.Seconds(dev, op.run)
	})
	fmt.Printf("\n%d entries.\n", n)
	speed.print("times NumPy's speed, one core")
	scaling.print("all cores, times one core's speed")
}

func shortCalls(dev ops.Device) {
	p := startPeer(dev, short)
	defer p.stop()
	all, _ := operationsOf["float64"](short)
	bench.Table(fmt.Sprintf("µs a call, %d float64", short), "Gopherlab", p.name, "ratio")
	for _, name := range operationNames {
		if op, ok := all[name]; ok {
			ours, theirs := p.race("float64 "+name, op.run)
			bench.Row(name, 1e6*ours, 1e6*theirs, ours/theirs)
		}
	}
}
