package runner

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gopherlab/gopherlab/internal/kernel/notebook"
	"github.com/gopherlab/gopherlab/internal/kernel/wire"
	"github.com/gopherlab/gopherlab/internal/safefile"
)

// checkpointEvery is the least time between two saves of a run in progress.
var checkpointEvery = 5 * time.Second

// Beside returns path with its extension replaced by suffix.
func Beside(path, suffix string) string {
	return strings.TrimSuffix(path, filepath.Ext(path)) + suffix
}

// RunTo is [Run] with the result saved at path, also if a cell fails. It
// returns where the result is, or "" if there is none.
//
// While it runs, it keeps the output so far beside path, as NAME.partial.ipynb.
// An interrupted run stays there if path holds an earlier result. If path
// cannot be written, the result goes to the folder for temporary files.
func RunTo(ctx context.Context, nb *notebook.Notebook, path string, opt Options) (saved string, err error) {
	if err := safefile.Check(path); err != nil {
		return "", err
	}
	partial, last := Beside(path, ".partial.ipynb"), time.Now()
	p, err := run(ctx, nb, opt, func(p *Provenance) {
		if time.Since(last) >= checkpointEvery {
			_ = p.save(nb, partial) // the last save reports a lasting fault
			last = time.Now()
		}
	})
	if p == nil {
		return "", err
	}
	if _, missing := os.Stat(path); err != nil && ctx.Err() != nil && missing == nil {
		path = partial
	}
	if fault := p.save(nb, path); fault != nil {
		return p.rescue(nb, filepath.Base(path)), errors.Join(err, fault)
	}
	if path != partial {
		os.Remove(partial)
	}
	return path, err
}

func (p *Provenance) rescue(nb *notebook.Notebook, name string) string {
	dir, err := os.MkdirTemp("", "gopherlab-rescued-")
	if err != nil {
		return ""
	}
	path := filepath.Join(dir, name)
	if p.save(nb, path) != nil {
		os.Remove(dir)
		return ""
	}
	return path
}

// SaveFigures writes each picture among the outputs of nb into dir, as
// cell-COUNT-N.EXT, and returns the paths.
func SaveFigures(nb *notebook.Notebook, dir string) (paths []string, err error) {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return nil, err
	}
	for _, cell := range nb.Cells {
		for i, o := range cell.Outputs {
			pictures, err := wire.Pictures(o.Data)
			if err != nil {
				return paths, fmt.Errorf("the picture of cell %d: %w", cell.Count, err)
			}
			for ext, data := range pictures {
				path := filepath.Join(dir, fmt.Sprintf("cell-%d-%d.%s", cell.Count, i+1, ext))
				if err := safefile.Write(path, data, 0o666); err != nil {
					return paths, err
				}
				paths = append(paths, path)
			}
		}
	}
	return paths, nil
}
