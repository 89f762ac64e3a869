// Command kernels times formulas that are written as kernels in Go, from a program and from
// cells, beside JAX, torch.compile, Numba and CUDA C++ by hand, and compares their results.
// Its kernels must be translated: start it with "gopherlab go run ./bench/kernels".
package main

import (
	"cmp"
	"flag"
	"fmt"
	"maps"
	"os"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/gopherlab/gopherlab/bench/internal/bench"
	"github.com/gopherlab/gopherlab/bench/internal/cells"
	"github.com/gopherlab/gopherlab/bench/kernels/work"
	"github.com/gopherlab/gopherlab/ops"
)

var (
	only     = flag.String("run", "", "a regular expression for the workloads to time, such as 'Heat|Ising 256'")
	set      = flag.String("set", "usual", "the workloads: usual, further or all")
	inCells  = flag.Bool("cells", true, "time from cells as well")
	patience = flag.Duration("patience", 2*time.Minute, "how long the peers may take to compile")
	peerList = flag.String("peers", "true", "false, or some of jax,torch,numba,numba_cuda; true suits the device")
)

func main() {
	flag.Parse()
	dev := bench.Start("Kernels in Go")
	dir := bench.Must(os.MkdirTemp("", "kernels"))
	defer os.RemoveAll(dir)
	bench.Check(os.CopyFS(dir, scripts))
	jobs, peers := chooseJobs(dev), choosePeers(dev)

	// All that compiles does so side by side, and nothing is timed until it is done.
	deadline, owners := time.Now().Add(*patience), map[string][]*process{}
	kind, _, _ := strings.Cut(dev.String(), ":")
	for _, peer := range peers {
		owners[peer] = startPeer(dir, peer, kind, jobs, max(1, runtime.NumCPU()/(len(peers)+1)))
	}
	var nb *cells.Notebook
	if *inCells {
		nb = cells.Start(dir, sources, "work/work.go")
		defer nb.Close()
	}
	for _, p := range slices.Concat(slices.Collect(maps.Values(owners))...) {
		defer p.stop()
		// Each gets a moment, so that one which hangs does not cost the figures of those after it.
		_, _ = p.ask("", time.Now().Add(max(time.Until(deadline), time.Second))) // its jobs meet any error again
	}

	r := newReport(peers, bench.CopyBandwidth(dev))
	for k, j := range jobs {
		times := measure(dev, j, nb)
		for _, peer := range peers {
			m, err := owners[peer][k].ask(j.request(), time.Now().Add(*patience))
			times[peer] = m
			if err != nil {
				r.note("%s did not run %v: %v", peer, j, err)
			}
		}
		r.add(j, times)
	}
	r.finish()
	if nb != nil {
		latency(nb)
	}
}

// measure times a job in all ways that need no Python.
func measure(dev ops.Device, j job, nb *cells.Notebook) map[string]work.Measurement {
	defer runtime.GC()
	times := map[string]work.Measurement{program: j.start(j.n).Measure(j.steps)}
	if dev.IsGPU() && j.byHand != nil {
		times[hand] = j.byHand(j.n).Measure(j.steps)
	}
	if nb != nil {
		times[cell] = inCell(nb, j)
	}
	return times
}

func chooseJobs(dev ops.Device) (jobs []job) {
	pattern := bench.Must(regexp.Compile(*only))
	if !slices.Contains([]string{"usual", "further", "all"}, *set) {
		bench.Check(fmt.Errorf("-set is usual, further or all, not %q", *set))
	}
	for _, w := range workloads {
		sizes := w.cpu
		if dev.IsGPU() {
			sizes = w.gpu
		}
		for _, s := range sizes {
			j := job{w, s}
			if pattern.MatchString(j.String()) && (*set == "all" || w.further == (*set == "further")) {
				jobs = append(jobs, j)
			}
		}
	}
	return jobs
}

func choosePeers(dev ops.Device) []string {
	switch list := cmp.Or(*peerList, "false"); {
	case list == "false":
		return nil
	case list != "true":
		return strings.Split(list, ",")
	case dev.IsGPU():
		return []string{"jax", "torch", "numba_cuda"}
	}
	return []string{"numba"}
}
