// Command results times integrals, fits, tables, ODEs and Fourier transforms beside SciPy and
// pandas, and on a GPU beside CuPy and JAX. Both sides give a number, which must agree.
package main

import (
	_ "embed"
	"flag"
	"fmt"
	"math"
	"os"
	"regexp"
	"slices"

	"github.com/gopherlab/gopherlab/bench/internal/bench"
)

//go:embed peer.py
var peer string

// A work is timed here, and under its name in peer.py.
type work struct {
	name string
	// prepare makes the inputs, and returns what is timed.
	prepare func() (do func() float64)
}

func main() {
	run := flag.String("run", "", "time only the work whose name matches this regular expression")
	flag.Parse()
	dev := bench.Start("From numbers to a result")
	folder := bench.Must(os.MkdirTemp("", "results"))
	defer os.RemoveAll(folder)
	bench.Check(os.Chdir(folder))
	all := slices.Concat(transforms(dev.IsGPU()), boxes(dev.IsGPU()))
	if !dev.IsGPU() {
		all = slices.Concat(integrals(), fits(), tables(), odes(), all)
	}
	wanted := bench.Must(regexp.Compile(*run))
	all = slices.DeleteFunc(all, func(w work) bool { return !wanted.MatchString(w.name) })

	args, seconds, values := []string{fmt.Sprint(dev.IsGPU())}, map[string]float64{}, map[string]float64{}
	for _, w := range all {
		do := w.prepare()
		args, values[w.name] = append(args, w.name), do()
		seconds[w.name] = bench.Seconds(dev, func() { do() })
	}
	var theirs map[string]struct{ Seconds, Value float64 }
	bench.Python("The peer", peer, &theirs, args...)
	bench.Table("work", "µs", "peer, µs", "speed-up", "results differ by")
	for _, w := range all {
		ours, p := seconds[w.name], theirs[w.name]
		bench.Row(w.name, 1e6*ours, 1e6*p.Seconds, p.Seconds/ours, math.Abs(values[w.name]/p.Value-1))
	}
}

func tabulate(n int, f func(i float64) float64) []float64 {
	values := make([]float64, n)
	for i := range values {
		values[i] = f(float64(i))
	}
	return values
}

// scatter stands in for noise in [-½, ½) that both languages can make.
func scatter(i float64) float64 {
	_, part := math.Modf(i * i * 0.6180339887498949)
	return part - 0.5
}
