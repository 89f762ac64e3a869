// Survey times every public operation from Go and from a cell, at three sizes,
// beside its peer in Python and its bandwidth limit, with its peak memory and the
// time of its first call. It ends with the gaps that it has found.
package main

import (
	"cmp"
	"encoding/json"
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"sync"

	"github.com/gopherlab/gopherlab/bench/internal/bench"
	"github.com/gopherlab/gopherlab/bench/survey/jobs"
	"github.com/gopherlab/gopherlab/ops"
)

var (
	only    = flag.String("run", "", "a regular expression for the groups to time, as area/name")
	inCells = flag.Bool("cells", true, "time from cells as well")
	peers   = flag.Bool("peers", true, "time the peers as well")
	firstOf = flag.Int("first", -1, "only print the times of the first calls in the group of this number")
)

// A group is a jobs.Group with its measurements.
type group struct {
	jobs.Group
	number int // in jobs.Groups
	sizes  [3]int
	rows   []row
}

// A row has the measurements of a job at each size, in seconds and bytes.
type row struct {
	name, statement  string
	first            float64
	ours, cell, peer [3]float64
	moved, peak      [3]int // the peak is not taken at the small size
}

func main() {
	flag.Parse()
	if *firstOf >= 0 {
		printFirstCalls(jobs.Groups[*firstOf])
		return
	}
	dir := bench.Must(os.MkdirTemp("", "survey"))
	defer os.RemoveAll(dir)
	self := bench.Must(os.Executable())
	bench.Check(os.Chdir(dir))
	emptyKernelCache(dir)
	var nb *notebook
	if *inCells {
		nb = startNotebook(dir)
		defer nb.Close()
	}
	dev := bench.Start("Every operation")
	groups := choose(dev)
	firstCalls(self, groups)
	groups = slices.DeleteFunc(groups, func(g *group) bool { return len(g.rows) == 0 }) // they need a GPU
	for _, g := range groups {
		g.measure(dev, nb)
	}
	if *peers {
		measurePeers(dev, groups)
	}
	report(groups, bench.CopyBandwidth(dev))
}

// emptyKernelCache moves the user's cache folder to dir, so that first calls find no
// compiled kernel. The caches of Go and of cells stay where they are.
func emptyKernelCache(dir string) {
	usual := bench.Must(os.UserCacheDir())
	for name, folder := range map[string]string{"GOCACHE": "go-build", "GOPHERLAB_CACHE": "gopherlab"} {
		bench.Check(os.Setenv(name, cmp.Or(os.Getenv(name), filepath.Join(usual, folder))))
	}
	bench.Check(os.Setenv("XDG_CACHE_HOME", dir))
}

func choose(dev ops.Device) (groups []*group) {
	pattern := bench.Must(regexp.Compile(*only))
	for i, g := range jobs.Groups {
		if pattern.MatchString(g.Area + "/" + g.Name) {
			groups = append(groups, &group{Group: g, number: i, sizes: sizesOn(dev, g)})
		}
	}
	return groups
}

func sizesOn(dev ops.Device, g jobs.Group) [3]int {
	if dev.IsGPU() {
		return g.GPU
	}
	return g.CPU
}

// firstCalls runs each group at its small size in a new process, one for every two cores.
func firstCalls(self string, groups []*group) {
	var wg sync.WaitGroup
	turns := make(chan struct{}, max(1, runtime.NumCPU()/2))
	for _, g := range groups {
		wg.Go(func() {
			turns <- struct{}{}
			defer func() { <-turns }()
			cmd := exec.Command(self, "-first", strconv.Itoa(g.number))
			cmd.Dir, cmd.Stderr = bench.Must(os.MkdirTemp(".", "first")), os.Stderr
			var times []float64
			bench.Check(json.Unmarshal(bench.Must(cmd.Output()), &times))
			for _, t := range times {
				g.rows = append(g.rows, row{first: t})
			}
		})
	}
	wg.Wait()
}

func printFirstCalls(g jobs.Group) {
	var times []float64
	for _, job := range g.Jobs(sizesOn(ops.Default(), g)[0]) {
		times = append(times, job.Time(1))
	}
	bench.Check(json.NewEncoder(os.Stdout).Encode(times))
}
