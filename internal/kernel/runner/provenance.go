package runner

import (
	"bytes"
	"fmt"
	"maps"
	"path/filepath"
	"runtime"
	"slices"

	"github.com/gopherlab/gopherlab/internal/fingerprint"
	"github.com/gopherlab/gopherlab/internal/kernel/jupyter"
	"github.com/gopherlab/gopherlab/internal/kernel/notebook"
	"github.com/gopherlab/gopherlab/internal/kernel/session"
	"github.com/gopherlab/gopherlab/internal/kernel/version"
)

// format is the version of [Provenance] as it is stored.
const format = 1

// Provenance is what a run notes in the notebook's metadata, under gopherlab.run.
type Provenance struct {
	Format      int               `json:"format"`
	Gopherlab   string            `json:"gopherlab"`
	Platform    string            `json:"platform"`
	Dir         string            `json:"dir"` // the working directory; stored relative to the notebook's folder
	Parameters  map[string]string `json:"parameters"`
	Offered     string            `json:"offered,omitempty"` // the kind of device that a sweep gave the run
	AllowErrors bool              `json:"allow_errors,omitempty"`
	Complete    bool              `json:"complete"` // the run reached the end
	Error       string            `json:"error,omitempty"`
	RecordedIn  map[string]int    `json:"recorded_in,omitempty"` // the execution count of the cell that set each record last

	session.Provenance
}

func newProvenance(nb *notebook.Notebook, opt Options) *Provenance {
	p := &Provenance{
		Format: format, Gopherlab: version.String(), Platform: runtime.GOOS + "/" + runtime.GOARCH, Dir: opt.Session.Dir,
		Parameters: map[string]string{}, RecordedIn: map[string]int{},
		Offered: opt.Offered, AllowErrors: opt.AllowErrors,
	}
	for _, param := range opt.Params {
		p.Parameters[param.Name] = param.Value
	}
	if len(opt.Params) == 0 && slices.ContainsFunc(nb.Cells, func(c *notebook.Cell) bool { return c.HasTag(tagInjected) }) {
		if earlier, _ := ProvenanceOf(nb, ""); earlier != nil {
			maps.Copy(p.Parameters, earlier.Parameters) // they are still in force
		}
	}
	return p
}

// observe takes over the session's account after a cell.
func (p *Provenance) observe(now session.Provenance, cell *notebook.Cell) {
	before := p.Values()
	for _, r := range now.Records {
		if cell != nil && !bytes.Equal(before[r.Name], r.Value) {
			p.RecordedIn[r.Name] = cell.Count
		}
	}
	p.Provenance = now
}

// Values returns the recorded values by name, as JSON.
func (p *Provenance) Values() map[string][]byte {
	values := map[string][]byte{}
	for _, r := range p.Records {
		values[r.Name] = r.Value
	}
	return values
}

// Changed returns the first file, folder or source that is no longer as the run found it, or "".
// It takes the fingerprints that are in known, by path, and adds those that it makes.
func (p *Provenance) Changed(known map[string]string) string {
	for _, hashes := range []map[string]string{p.Files, p.Folders, p.Sources} {
		for _, name := range slices.Sorted(maps.Keys(hashes)) {
			path := name
			if !filepath.IsAbs(path) {
				path = filepath.Join(p.Dir, path)
			}
			if _, ok := known[path]; !ok {
				known[path] = fingerprint.Of(path, nil)
			}
			if known[path] != hashes[name] {
				return name
			}
		}
	}
	return ""
}

// ProvenanceOf returns the provenance of a notebook that was read from path, or nil if it has none.
func ProvenanceOf(nb *notebook.Notebook, path string) (*Provenance, error) {
	var stored struct{ Run *Provenance }
	err := nb.Metadata.Get("gopherlab", &stored)
	switch p := stored.Run; {
	case p != nil && p.Format > format:
		return nil, fmt.Errorf("%s was run by a newer Gopherlab (%s); update this one", path, p.Gopherlab)
	case err != nil:
		return nil, fmt.Errorf("%s: the metadata under gopherlab is malformed: %w", path, err)
	case p != nil && !filepath.IsAbs(p.Dir):
		p.Dir = filepath.Join(realPath(filepath.Dir(path)), p.Dir)
	}
	return stored.Run, nil
}

// save writes nb with p in its metadata.
func (p *Provenance) save(nb *notebook.Notebook, path string) error {
	stored := *p
	var err error
	if stored.Dir, err = filepath.Rel(realPath(filepath.Dir(path)), realPath(p.Dir)); err != nil {
		return err
	}
	nb.Metadata.Child("gopherlab")["run"] = stored
	maps.Copy(nb.Metadata.Child("kernelspec"), notebook.Object{
		"name": jupyter.KernelName, "display_name": jupyter.DisplayName, "language": jupyter.Language,
	})
	maps.Copy(nb.Metadata.Child("language_info"), jupyter.LanguageInfo(p.Go))
	return nb.Write(path)
}

// realPath makes dir absolute and free of links, as far as it exists.
func realPath(dir string) string {
	if abs, err := filepath.Abs(dir); err == nil {
		dir = abs
	}
	if resolved, err := filepath.EvalSymlinks(dir); err == nil {
		dir = resolved
	}
	return dir
}
