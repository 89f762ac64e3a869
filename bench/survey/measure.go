package main

import (
	"github.com/gopherlab/gopherlab/internal/device"

	_ "embed"
	"encoding/json"
	"fmt"
	"log"
	"os"
	"runtime/debug"
	"strings"

	"github.com/gopherlab/gopherlab/bench/internal/bench"
	"github.com/gopherlab/gopherlab/ops"
)

// A job is timed in three batches of batchSeconds, or by one call if that takes longCall.
const batchSeconds, longCall = 0.003, 0.1

// perCall returns the time of a call, after one that warms it up.
func perCall(batch func(calls int) float64) float64 {
	if warmUp := batch(1); warmUp > longCall {
		if second := batch(1); second > longCall { // or else the first only compiled a kernel
			return min(warmUp, second)
		}
	}
	return bench.PerCall(3, batchSeconds, batch)
}

// measure times each job from Go and then at once in nb, unless that is nil, so that
// the machine's other work slows both alike.
func (g *group) measure(dev ops.Device, nb *notebook) {
	for k, n := range g.sizes {
		list := g.Jobs(n)
		if len(list) != len(g.rows) {
			log.Fatalf("%s/%s has %d jobs at size %d, and %d at the first", g.Area, g.Name, len(list), n, len(g.rows))
		}
		if nb != nil {
			nb.prepare(g, n)
		}
		for i, job := range list {
			r := &g.rows[i]
			r.name, r.statement, r.moved[k] = job.Name, job.Peer, job.Bytes
			if r.ours[k] = perCall(job.Time); nb != nil {
				r.cell[k] = perCall(nb.timer(i))
			}
		}
		if nb != nil {
			nb.release()
		}
		// Memory comes last, as it is measured from pages that the system must supply anew.
		for i := 0; i < len(list) && k > 0; i++ {
			g.rows[i].peak[k] = peakMemory(dev, func() { list[i].Time(1) })
		}
	}
}

// peakMemory returns the most bytes that f adds to the process and to a GPU.
func peakMemory(dev ops.Device, f func()) (bytes int) {
	const resetHighWater = "5"
	debug.FreeOSMemory()
	_ = os.WriteFile("/proc/self/clear_refs", []byte(resetHighWater), 0) // where that fails, only a new record shows
	before := highWater()
	if gpu := device.Context(dev); gpu != nil {
		gpu.Peak()
		before += gpu.Used()
		defer func() { bytes += gpu.Peak() }()
	}
	f()
	return highWater() - before
}

// highWater returns the most bytes that the process has had resident.
func highWater() int {
	var kB int
	_, rest, _ := strings.Cut(string(bench.Must(os.ReadFile("/proc/self/status"))), "VmHWM:")
	_, _ = fmt.Sscan(rest, &kB)
	return kB << 10
}

//go:embed peer.py
var peerScript string

// measurePeers times the peers of all groups in one Python process.
func measurePeers(dev ops.Device, groups []*group) {
	type request struct {
		Setup      string
		Sizes      [3]int
		Statements []string
	}
	requests := make([]request, len(groups))
	for i, g := range groups {
		requests[i] = request{Setup: g.Peer, Sizes: g.sizes, Statements: []string{}}
		for _, r := range g.rows {
			requests[i].Statements = append(requests[i].Statements, r.statement)
		}
	}
	bench.Check(os.WriteFile("peers.json", bench.Must(json.Marshal(requests)), 0o600))
	if gpu := device.Context(dev); gpu != nil {
		gpu.Trim()
	}
	var reply struct {
		Seconds  [][][3]float64 // by group, job and size
		Failures []string
	}
	if !bench.Python("The peer", peerScript, &reply, "peers.json", fmt.Sprint(dev.IsGPU()), fmt.Sprint(batchSeconds), fmt.Sprint(longCall)) {
		return
	}
	for _, failure := range reply.Failures {
		fmt.Printf("\nThe peer did not run %s\n", failure)
	}
	for i, g := range groups {
		for j := range g.rows {
			g.rows[j].peer = reply.Seconds[i][j]
		}
	}
}
