package main

import (
	"context"
	"os"
	"path/filepath"
	"slices"

	"github.com/gopherlab/gopherlab/bench/internal/bench"
	"github.com/gopherlab/gopherlab/kernel/notebook"
	"github.com/gopherlab/gopherlab/kernel/runner"
)

// notebooks times an edit of each cell of the shipped notebooks.
func (l lab) notebooks() {
	_, _, _, _, _ = context.Background, os.Args, filepath.Glob, slices.Clone[[]int], bench.Row
	_, _ = notebook.Sources, runner.Runnable
}
