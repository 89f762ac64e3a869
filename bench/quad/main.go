// Command quad times H(div) interpolation and the finite element operations beside the copy
// bandwidth and MFEM. On the CPU it builds and runs MFEM's side if MFEM_DIR names an installation;
// on a GPU it sets recorded H100 figures beside its own.
package main

import (
	_ "embed"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/gopherlab/gopherlab/bench/internal/bench"
	"github.com/gopherlab/gopherlab/ops"
)

//go:embed peer/mfem.cpp
var peerSource string

func main() {
	points := flag.Float64("points", 0, "quadrature points of a case (default 30e6 on a GPU, 1e6 on the CPU)")
	tables := flag.String("tables", "mfem,orders,methods,fem,darcy", "the tables to print")
	flag.Parse()
	s := setting{dev: bench.Start("H(div) interpolation and finite elements"), points: *points}
	if s.points == 0 {
		s.points = map[bool]float64{true: 30e6, false: 1e6}[s.dev.IsGPU()]
	}
	s.bandwidth = bench.CopyBandwidth(s.dev)
	fmt.Printf("\nCopy bandwidth %.0f GB/s; %.3g points a case.\n", s.bandwidth/1e9, s.points)
	if dir := os.Getenv("MFEM_DIR"); dir != "" && !s.dev.IsGPU() {
		folder := bench.Must(os.MkdirTemp("", "mfem"))
		defer func() { bench.Check(os.RemoveAll(folder)) }()
		s.peer = buildPeer(dir, folder)
	} else if !s.dev.IsGPU() {
		fmt.Println("\nMFEM did not run: MFEM_DIR is not set.")
	}
	printers := map[string]func(){"mfem": s.besideMFEM, "orders": s.highOrders, "methods": s.methods, "fem": s.elements, "darcy": s.darcy}
	for name := range strings.SplitSeq(*tables, ",") {
		if printers[name] == nil {
			bench.Check(fmt.Errorf("no table is named %q", name))
		}
		printers[name]()
	}
}

// A setting is what all tables share.
type setting struct {
	dev               ops.Device
	points, bandwidth float64
	peer              string // the MFEM program, if there is one
}

func buildPeer(mfem, folder string) string {
	program, lib := filepath.Join(folder, "mfem"), filepath.Join(mfem, "lib")
	cmd := exec.Command("c++", "-O2", "-std=c++17", "-DOMPI_SKIP_MPICXX", "-x", "c++", "-", "-o", program,
		"-I", filepath.Join(mfem, "include"), "-L", lib, "-Wl,-rpath,"+lib, "-lmfem")
	cmd.Stdin = strings.NewReader(peerSource)
	if out, err := cmd.CombinedOutput(); err != nil {
		fmt.Printf("\nMFEM did not run: %v\n%s", err, out)
		return ""
	}
	return program
}

// mfem returns the peer's seconds for a case, which are zeros without a peer.
func (s *setting) mfem(mode string, c size) (seconds [8]float64) {
	if s.peer != "" {
		args := strings.Fields(fmt.Sprint(mode, " ", c.dim, c.order, c.q1d, c.across(s.points)))
		bench.Peer("MFEM", exec.Command(s.peer, args...), &seconds)
	}
	return seconds
}
