package sweep

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gopherlab/gopherlab/internal/kernel/notebook"
	"github.com/gopherlab/gopherlab/internal/kernel/runner"
	"github.com/gopherlab/gopherlab/internal/kernel/session"
	"github.com/gopherlab/gopherlab/internal/kernel/wire"
)

const planFormat = 1

// A plan is all that is needed to run points. It holds the notebook itself, so
// that editing the file does not change a sweep that is under way.
type plan struct {
	Format   int             `json:"format"`
	Notebook json.RawMessage `json:"notebook"`
	Code     string          `json:"code"`   // a hash of the cells that run
	Dir      string          `json:"dir"`    // the working directory of the cells
	Folder   string          `json:"folder"` // of the results
	Points   []Point         `json:"points"`
}

func hash(parts ...any) string {
	data, _ := json.Marshal(parts)
	return fmt.Sprintf("%.8x", sha256.Sum256(data))
}

func codeHash(nb *notebook.Notebook) string { return hash(notebook.Sources(runner.Runnable(nb))) }

// path names the executed notebook of a point.
func (p *plan) path(point Point) string {
	var pairs []string
	for _, param := range point {
		pairs = append(pairs, param.Name+"="+param.Value)
	}
	slices.Sort(pairs)
	return filepath.Join(p.Folder, hash(p.Code, pairs)+".ipynb")
}

func (p *plan) runPoint(ctx context.Context, point Point, env []string) error {
	nb, err := notebook.Parse(p.Notebook)
	if err != nil {
		return err
	}
	_, err = runner.RunTo(ctx, nb, p.path(point), runner.Options{Session: session.Config{Dir: p.Dir, Env: env}, Params: point})
	return err
}

// The states of a point.
const (
	pending = "pending"
	done    = "ok"
	failed  = "failed"
)

// A result is what is known of a point.
type result struct {
	status, reason string
	records        []session.Record
}

// read returns the stored result of a point. One that was computed from other input files does not count.
func (p *plan) read(point Point, stale func(*runner.Provenance) bool) result {
	path := p.path(point)
	nb, err := notebook.Read(path)
	if err != nil {
		return result{status: pending}
	}
	run, _ := runner.ProvenanceOf(nb, path)
	if run == nil {
		return result{status: pending}
	}
	if run.Dir = p.Dir; stale != nil && stale(run) {
		return result{status: pending}
	}
	if !run.Complete {
		return result{failed, cmp.Or(run.Error, "the run did not end"), run.Records}
	}
	return result{done, uncheckedError(nb), run.Records}
}

// uncheckedError returns the first error that a cell has dropped, such as that of a
// solve which did not converge, or "". Nobody reads the output of every point.
func uncheckedError(nb *notebook.Notebook) string {
	for _, cell := range nb.Cells {
		for _, o := range cell.Outputs {
			for line := range strings.Lines(o.Text) {
				if o.Name == "stderr" && strings.Contains(line, wire.Unchecked) {
					return strings.TrimSpace(line)
				}
			}
		}
	}
	return ""
}

// discard removes the result of a point that is about to run again.
func (p *plan) discard(point Point) {
	os.Rename(p.path(point), runner.Beside(p.path(point), ".old.ipynb")) //nolint:errcheck // most points have none
}
