package sweep

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"path/filepath"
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
	Code     string          `json:"code"`   // a hash of the cells that run, and of their modules
	Dir      string          `json:"dir"`    // the working directory of the cells
	Folder   string          `json:"folder"` // of the results
	Points   []Point         `json:"points"`
	Kind     string          `json:"kind"`  // of device; "" while only the nodes of a cluster can tell
	Tasks    int             `json:"tasks"` // of the Slurm job array
}

func hash(parts ...any) string {
	data, _ := json.Marshal(parts)
	return fmt.Sprintf("%.8x", sha256.Sum256(data))
}

func codeHash(nb *notebook.Notebook) string { return hash(notebook.Sources(runner.Runnable(nb))) }

// path names the executed notebook of a point.
func (p *plan) path(point Point) string {
	return filepath.Join(p.Folder, hash(p.Code, point.pairs())+".ipynb")
}

func (p *plan) runPoint(ctx context.Context, point Point, env []string) error {
	nb, err := notebook.Parse(p.Notebook)
	if err != nil {
		return err
	}
	opt := runner.Options{Session: session.Config{Dir: p.Dir, Env: env}, Params: point, Offered: p.Kind}
	_, err = runner.RunTo(ctx, nb, p.path(point), opt)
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
	kind           string // of device; "" if the point has used none
	records        []session.Record
	streams        []session.Stream
	run            *runner.Provenance // which a tally does not keep
}

// read returns the result that is stored at path.
func (p *plan) read(path string) result {
	nb, err := notebook.Read(path)
	if err != nil {
		return result{status: pending}
	}
	run, _ := runner.ProvenanceOf(nb, path)
	if run == nil {
		return result{status: pending}
	}
	run.Dir = p.Dir
	r := result{status: done, reason: uncheckedError(nb), records: run.Records, streams: run.Streams, run: run}
	if !run.Complete {
		r.status, r.reason = failed, cmp.Or(run.Error, "the run did not end")
	}
	// A notebook that chooses its device itself differs from what it was offered each time.
	if run.Device != "" {
		r.kind = cmp.Or(run.Offered, map[bool]string{false: onCPU, true: onGPU}[run.GPU])
	}
	return r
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
