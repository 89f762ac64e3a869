package main

import (
	"context"
	"embed"
	"fmt"
	"io/fs"
	"log"
	"slices"
	"strconv"
	"strings"

	"github.com/gopherlab/gopherlab/bench/internal/bench"
	"github.com/gopherlab/gopherlab/internal/kernel/session"
)

//go:embed jobs/*.go
var sources embed.FS

// A notebook is a session in which each file of package jobs has run as a cell.
type notebook struct {
	*session.Session
	cells int
}

func startNotebook(dir string) *notebook {
	nb := &notebook{Session: session.New(session.Config{Dir: dir})}
	const base = "jobs/job.go"
	rest := slices.DeleteFunc(bench.Must(fs.Glob(sources, "jobs/*.go")), func(path string) bool {
		return path == base || strings.HasSuffix(path, "_test.go")
	})
	for _, path := range append([]string{base}, rest...) {
		_, code, _ := strings.Cut(string(bench.Must(sources.ReadFile(path))), "package jobs\n")
		nb.run(code)
	}
	return nb
}

func (nb *notebook) run(code string) {
	nb.cells++
	if err := nb.Execute(context.Background(), session.Request{Code: code, Count: nb.cells, Silent: true}, nil); err != nil {
		log.Fatal(err)
	}
}

// prepare makes the jobs of a group at a size, in place of those before.
func (nb *notebook) prepare(g *group, n int) {
	nb.run(fmt.Sprintf("current := Groups[%d].Jobs(%d)", g.number, n))
}

// timer returns the Time of one of those jobs.
func (nb *notebook) timer(job int) func(calls int) float64 {
	return func(calls int) float64 {
		value := bench.Must(nb.Evaluate(context.Background(), fmt.Sprintf("current[%d].Time(%d)", job, calls)))
		return bench.Must(strconv.ParseFloat(fmt.Sprint(value.Data["text/plain"]), 64))
	}
}

func (nb *notebook) release() { nb.run("current = nil; debug.FreeOSMemory()") }
