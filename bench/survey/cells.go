package main

import (
	"embed"
	"fmt"

	"github.com/gopherlab/gopherlab/bench/internal/cells"
)

//go:embed jobs/*.go
var sources embed.FS

// A notebook is a session in which each file of package jobs has run as a cell.
type notebook struct{ *cells.Notebook }

func startNotebook(dir string) *notebook { return &notebook{cells.Start(dir, sources, "jobs/job.go")} }

// prepare makes the jobs of a group at a size, in place of those before.
func (nb *notebook) prepare(g *group, n int) {
	nb.Run(fmt.Sprintf("current := Groups[%d].Jobs(%d)", g.number, n))
}

// timer returns the Time of one of those jobs.
func (nb *notebook) timer(job int) func(calls int) float64 {
	return func(calls int) float64 { return nb.Float(fmt.Sprintf("current[%d].Time(%d)", job, calls)) }
}

func (nb *notebook) release() { nb.Run("current = nil; debug.FreeOSMemory()") }
