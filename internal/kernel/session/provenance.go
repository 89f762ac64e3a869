package session

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/gopherlab/gopherlab/internal/fingerprint"
	"github.com/gopherlab/gopherlab/internal/kernel/toolchain"
	"github.com/gopherlab/gopherlab/internal/kernel/wire"
)

// Provenance is what the results of a notebook depend on, besides its cells.
type Provenance struct {
	Go       string            `json:"go"`
	Modules  map[string]string `json:"modules"` // versions by path, of those that cells have used
	Device   string            `json:"device"`  // "" if no cell has needed one
	Hardware string            `json:"hardware,omitempty"`
	GPU      bool              `json:"gpu"`
	Driver   string            `json:"driver,omitempty"`
	Seeds    []uint64          `json:"seeds,omitempty"`   // the first thousand
	Streams  []Stream          `json:"streams,omitempty"` // the first hundred that were drawn from
	Records  []Record          `json:"records,omitempty"` // in the order in which their names first came

	// These hold SHA-256 by path, which is relative within the notebook's folder.
	Files   map[string]string `json:"files,omitempty"`   // that cells have read; "" if it was missing
	Folders map[string]string `json:"folders,omitempty"` // that cells have listed
	Sources map[string]string `json:"sources,omitempty"` // of the local packages that cells have imported
}

// A Record is a value that a cell has given to display.Record.
type Record = wire.Record

// A Stream is a sequence of random numbers.
type Stream = wire.Stream

type provenance struct {
	mu sync.Mutex
	Provenance
	ws      *toolchain.Workspace
	dir     string         // the notebook's folder
	since   time.Time      // when ws was made
	records map[string]int // their places
}

func (p *provenance) use(ws *toolchain.Workspace, dir string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.ws == nil {
		p.Modules, p.records = map[string]string{}, map[string]int{}
		p.Files, p.Folders, p.Sources = map[string]string{}, map[string]string{}, map[string]string{}
	} else {
		p.noteImports()
	}
	p.ws, p.Go, p.dir, p.since = ws, ws.Go.Version, dir, time.Now()
}

// noteImports takes the modules and the local sources of the cells that are loaded.
func (p *provenance) noteImports() {
	maps.Copy(p.Modules, p.ws.Modules())
	for _, file := range p.ws.LocalFiles() {
		for _, path := range []string{file, filepath.Join(filepath.Dir(file), fingerprint.GoFiles)} {
			name := within(p.dir, path)
			if _, known := p.Sources[name]; known {
				continue
			}
			p.Sources[name] = fingerprint.Of(path, nil)
			info, err := os.Stat(path)
			if err == nil && info.ModTime().After(p.since) && info.ModTime().Before(time.Now()) {
				p.Sources[name] = "" // which version was compiled is not known
			}
		}
	}
}

// note takes from an event what belongs here. dir is the notebook's folder.
func (p *provenance) note(e wire.Event, dir string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	switch {
	case e.Done != nil && e.Done.Device != nil:
		if d := e.Done.Device; d.GPU || !p.GPU { // results depend on a GPU that was in use at any time
			p.Device, p.Hardware, p.GPU, p.Driver = d.Name, d.Hardware, d.GPU, d.Driver
		}
	case e.Seed != nil && !slices.Contains(p.Seeds, *e.Seed):
		p.Seeds = append(p.Seeds, *e.Seed)
	case e.Opened != nil:
		p.noteFile(*e.Opened, dir)
	case e.Stream != nil && !slices.Contains(p.Streams, *e.Stream):
		p.Streams = append(p.Streams, *e.Stream)
	case e.Record != nil:
		if i, known := p.records[e.Record.Name]; known {
			p.Records[i] = *e.Record
		} else {
			p.records[e.Record.Name], p.Records = len(p.Records), append(p.Records, *e.Record)
		}
	}
}

// noteFile keeps the version of a file that was read first.
func (p *provenance) noteFile(f wire.File, dir string) {
	path, hashes := within(dir, f.Path), p.Files
	if f.Folder {
		hashes = p.Folders
	}
	if f.Own {
		delete(p.Files, path)
		delete(p.Folders, path)
	} else if _, known := hashes[path]; !known {
		hashes[path] = f.SHA256
	}
}

// within returns a path relative to dir, if it is in there.
func within(dir, path string) string {
	if inside, err := filepath.Rel(dir, path); err == nil && filepath.IsLocal(inside) {
		return inside
	}
	return path
}

// Provenance returns what the cells so far have depended on and recorded.
func (s *Session) Provenance() Provenance {
	p := &s.record
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.ws != nil {
		p.noteImports()
	}
	all := p.Provenance
	all.Seeds, all.Streams, all.Records = slices.Clone(p.Seeds), slices.Clone(p.Streams), slices.Clone(p.Records)
	all.Modules, all.Sources = maps.Clone(p.Modules), maps.Clone(p.Sources)
	all.Files, all.Folders = maps.Clone(p.Files), maps.Clone(p.Folders)
	return all
}
