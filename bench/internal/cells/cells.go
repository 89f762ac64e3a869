// Package cells runs the files of a benchmark's package as the cells of a notebook.
package cells

import (
	"context"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/gopherlab/gopherlab/bench/internal/bench"
	"github.com/gopherlab/gopherlab/internal/kernel/session"
)

// A Notebook is a session whose failures end the benchmark.
type Notebook struct {
	*session.Session
	count int
}

// Start runs the file first as a cell, and then the other files of its package, in the folder dir.
func Start(dir string, sources fs.FS, first string) *Notebook {
	nb := &Notebook{Session: session.New(session.Config{Dir: dir})}
	pkg := path.Dir(first)
	rest := slices.DeleteFunc(bench.Must(fs.Glob(sources, pkg+"/*.go")), func(file string) bool {
		return file == first || strings.HasSuffix(file, "_test.go")
	})
	for _, file := range append([]string{first}, rest...) {
		_, code, _ := strings.Cut(string(bench.Must(fs.ReadFile(sources, file))), "package "+pkg+"\n")
		nb.Run(code)
	}
	return nb
}

// Run runs a cell.
func (nb *Notebook) Run(code string) {
	nb.count++
	bench.Check(nb.Execute(context.Background(), session.Request{Code: code, Count: nb.count, Silent: true}, nil))
}

// Float returns the value of an expression.
func (nb *Notebook) Float(expression string) float64 {
	value := bench.Must(nb.Evaluate(context.Background(), expression))
	return bench.Must(strconv.ParseFloat(fmt.Sprint(value.Data["text/plain"]), 64))
}
