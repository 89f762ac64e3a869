package main

import (
	"cmp"

	"github.com/gopherlab/gopherlab/internal/device"

	_ "embed"
	"fmt"
	"io"
	"math"
	"os/exec"
	"runtime"
	"strconv"
	"strings"

	"github.com/gopherlab/gopherlab/bench/internal/bench"
	"github.com/gopherlab/gopherlab/ops"
)

//go:embed peer.py
var peerScript string

// A peer is NumPy or CuPy in a process that times one call at a time, so that it
// can take turns with ours: the speed of a shared machine drifts within seconds.
type peer struct {
	name     string
	dev      ops.Device
	cmd      *exec.Cmd
	requests io.WriteCloser
	replies  io.Reader
	failure  error // to start
}

func startPeer(dev ops.Device, n int) *peer {
	p := &peer{name: "NumPy", dev: dev}
	if dev.IsGPU() {
		p.name = "CuPy"
		device.Context(dev).Trim()
	}
	p.cmd = exec.Command(bench.Interpreter(), "-c", peerScript, strings.ToLower(p.name), strconv.Itoa(n))
	p.requests, p.replies = bench.Must(p.cmd.StdinPipe()), bench.Must(p.cmd.StdoutPipe())
	p.cmd.Stderr = new(strings.Builder)
	p.failure = p.cmd.Start()
	return p
}

// race returns the best seconds of our call and of the peer's for a key such as
// "float32 add", on one core of a CPU. The peer's are 0 if it does not run.
func (p *peer) race(key string, call func()) (ours, theirs float64) {
	if !p.dev.IsGPU() {
		defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	}
	ours, theirs = math.Inf(1), math.Inf(1)
	for range *turns {
		var seconds float64
		_, _ = fmt.Fprintln(p.requests, key)
		_, _ = fmt.Fscanln(p.replies, &seconds)
		theirs = min(theirs, seconds)
		call()
		ours = min(ours, bench.PerCall(1, 0.005, func(calls int) float64 {
			return bench.Once(p.dev, func() {
				for range calls {
					call()
				}
			})
		}))
	}
	return ours, theirs
}

func (p *peer) stop() {
	_ = p.requests.Close()
	if err := cmp.Or(p.failure, p.cmd.Wait()); err != nil {
		lines := strings.Split(strings.TrimSpace(fmt.Sprint(p.cmd.Stderr)), "\n")
		fmt.Printf("\n%s did not run: %s\n", p.name, cmp.Or(lines[len(lines)-1], err.Error()))
	}
}
