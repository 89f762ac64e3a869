// Command quad times H(div) interpolation and the finite element operations beside the copy
// bandwidth and MFEM. On the CPU it builds and runs MFEM's side if MFEM_DIR names an installation;
// on a GPU it sets recorded H100 figures beside its own.
package main

import (
	"cmp"
	_ "embed"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"strings"

	"github.com/gopherlab/gopherlab/bench/internal/bench"
	"github.com/gopherlab/gopherlab/ops"
)

//go:embed peer/mfem.cpp
var peerSource string

func main() {
	points := flag.Float64("points", 0, "quadrature points of a case (default 30e6 on a GPU, 1e6 on the CPU)")
	tables := flag.String("tables", "mfem,orders,methods,fem,darcy,files", "the tables to print")
	unknowns := flag.Float64("unknowns", 0, "unknowns of the largest Darcy problem (default 1e7 on a GPU, 1e6 on the CPU)")
	flag.Parse()
	s := setting{dev: bench.Start("H(div) interpolation and finite elements"), folder: bench.Must(os.MkdirTemp("", "quad"))}
	defer func() { bench.Check(os.RemoveAll(s.folder)) }()
	s.points, s.unknowns = cmp.Or(*points, 1e6), cmp.Or(*unknowns, 1e6)
	if s.dev.IsGPU() {
		s.points, s.unknowns = cmp.Or(*points, 30e6), cmp.Or(*unknowns, 1e7)
	}
	s.bandwidth = bench.CopyBandwidth(s.dev)
	fmt.Printf("\nCopy bandwidth %.0f GB/s; %.3g points a case.\n", s.bandwidth/1e9, s.points)
	if !s.dev.IsGPU() {
		s.peer = bench.BuildMFEM(peerSource, s.folder)
	}
	printers := map[string]func(){"mfem": s.besideMFEM, "orders": s.highOrders, "methods": s.methods, "fem": s.elements, "darcy": s.darcy, "files": s.files}
	for name := range strings.SplitSeq(*tables, ",") {
		if printers[name] == nil {
			bench.Check(fmt.Errorf("no table is named %q", name))
		}
		printers[name]()
	}
}

// A setting is what all tables share.
type setting struct {
	dev                         ops.Device
	points, unknowns, bandwidth float64
	folder                      string // for files
	peer                        string // the MFEM program, if there is one
}

// mfem returns the peer's figures, which are zeros without a peer.
func (s *setting) mfem(args ...any) (figures [8]float64) {
	if s.peer != "" {
		cmd := exec.Command(s.peer)
		for _, arg := range args {
			cmd.Args = append(cmd.Args, fmt.Sprint(arg))
		}
		bench.Peer("MFEM", cmd, &figures)
	}
	return figures
}

// beside returns a cell for each time: its milliseconds and, if the peer has run, how much slower that is.
func beside(own, peer []float64) (cells []any) {
	for i, seconds := range own {
		cell := fmt.Sprintf("%.4g", seconds*1e3)
		if peer[i] > 0 {
			cell += fmt.Sprintf(" (%.1f)", peer[i]/seconds)
		}
		cells = append(cells, cell)
	}
	return cells
}
