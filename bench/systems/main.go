// Command systems times direct solves, eigenvalues and multigrid for systems beside
// SciPy, PyAMG and CuPy. The public matrices are looked for below $GOPHERLAB_REFDATA.
package main

import (
	_ "embed"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"

	"github.com/gopherlab/gopherlab/bench/internal/bench"
	"github.com/gopherlab/gopherlab/ops"
	"github.com/gopherlab/gopherlab/ops/sparse"
)

//go:embed peers.py
var peersScript string

var (
	only      = flag.String("only", "", "run the tables whose name matches this regular expression")
	withPeers = flag.Bool("peers", true, "time the peers that are written in Python")
)

// A workshop has the device, and the folder through which matrices go to the peers.
type workshop struct {
	dev   ops.Device
	dir   string
	files []string
}

func main() {
	flag.Parse()
	w := &workshop{dev: bench.Start("Direct solves, eigenvalues and multigrid"),
		dir: bench.Must(os.MkdirTemp("", "gopherlab-bench"))}
	defer os.RemoveAll(w.dir)
	for _, table := range []struct {
		name string
		run  func(*workshop)
	}{{"direct", direct}, {"eigen", eigen}, {"fields", fields}, {"steps", steps}} {
		if bench.Must(regexp.MatchString(*only, table.name)) {
			w.files = nil
			table.run(w)
		}
	}
}

// share saves a matrix for the next call of ask.
func share[T ops.Scalar](w *workshop, a *sparse.Matrix[T]) {
	w.files = append(w.files, filepath.Join(w.dir, fmt.Sprint(len(w.files), ".npz")))
	bench.Check(sparse.WriteMatrix(w.files[len(w.files)-1], a))
}

// ask returns what a function of peers.py gives for each shared matrix, or zeros.
func (w *workshop) ask(function string) []float64 {
	var answers []float64
	if !*withPeers || !bench.Python(function, peersScript, &answers, append([]string{function}, w.files...)...) {
		return make([]float64, len(w.files))
	}
	return answers
}

// least returns the shortest time of a few calls of f, or of one that is long.
func (w *workshop) least(f func()) float64 {
	best := bench.Once(w.dev, f)
	for spent, calls := best, 1; spent < 0.6 && calls < 30 || calls == 1 && w.dev.IsGPU(); calls++ {
		t := bench.Once(w.dev, f)
		best, spent = min(best, t), spent+t
	}
	return best
}
