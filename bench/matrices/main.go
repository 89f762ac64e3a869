// Command matrices times the multigrid and approximate-inverse preconditioners
// and large files of sparse matrices beside their peers. The rest of package
// sparse is in bench/survey.
package main

import (
	"flag"
	"log"
	"os"
	"runtime"
	"strings"

	"github.com/gopherlab/gopherlab/bench/internal/bench"
	"github.com/gopherlab/gopherlab/ops"
)

func main() {
	parts := flag.String("parts", "multigrid,preconditioners,files", "the parts of the table to print")
	entries := flag.Int("entries", 10_000_000, "entries of the matrix in the files")
	peers := flag.Bool("peers", true, "run the peers")
	flag.Parse()
	dev := bench.Start("Matrices")
	dir := bench.Must(os.MkdirTemp("", "gopherlab-bench-"))
	defer os.RemoveAll(dir)
	s := session{dev, dir, *peers}
	bench.Table("float64; seconds (iterations)", "ours", "against", "its time", "ratio", "target")
	for part := range strings.SplitSeq(*parts, ",") {
		switch part {
		case "files":
			s.files(*entries)
		case "multigrid":
			s.multigrid()
		case "preconditioners":
			s.preconditioners()
		default:
			log.Printf("there is no part %q", part)
		}
	}
}

// A session is what every part needs.
type session struct {
	dev   ops.Device
	dir   string // for files that the peers read
	peers bool
}

// best returns the seconds of the faster of two calls, as the peers do.
func (s session) best(f func()) float64 {
	once := func() float64 {
		runtime.GC()
		return bench.Once(s.dev, f)
	}
	return min(once(), once())
}
