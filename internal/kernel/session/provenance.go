package session

import (
	"maps"
	"path/filepath"
	"slices"
	"sync"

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
	Files    map[string]string `json:"files,omitempty"`   // SHA-256 by path, which is relative within the notebook's folder
	Records  []Record          `json:"records,omitempty"` // in the order in which their names first came
}

// A Record is a value that a cell has given to display.Record.
type Record = wire.Record

type provenance struct {
	mu sync.Mutex
	Provenance
	ws      *toolchain.Workspace
	records map[string]int // their places
}

func (p *provenance) use(ws *toolchain.Workspace) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.ws == nil {
		p.Modules, p.Files, p.records = map[string]string{}, map[string]string{}, map[string]int{}
	} else {
		maps.Copy(p.Modules, p.ws.Modules())
	}
	p.ws, p.Go = ws, ws.Go.Version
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
		path := e.Opened.Path
		if inside, err := filepath.Rel(dir, path); err == nil && filepath.IsLocal(inside) {
			path = inside
		}
		p.Files[path] = e.Opened.SHA256
	case e.Record != nil:
		if i, known := p.records[e.Record.Name]; known {
			p.Records[i] = *e.Record
		} else {
			p.records[e.Record.Name], p.Records = len(p.Records), append(p.Records, *e.Record)
		}
	}
}

// Provenance returns what the cells so far have depended on and recorded.
func (s *Session) Provenance() Provenance {
	p := &s.record
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.ws != nil {
		maps.Copy(p.Modules, p.ws.Modules())
	}
	all := p.Provenance
	all.Modules, all.Files, all.Seeds, all.Records = maps.Clone(p.Modules), maps.Clone(p.Files), slices.Clone(p.Seeds), slices.Clone(p.Records)
	return all
}
