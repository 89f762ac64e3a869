package worker

import (
	"crypto/sha256"
	"encoding/hex"
	"io"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gopherlab/gopherlab/internal/kernel/wire"
	"github.com/gopherlab/gopherlab/kernel/cellrt"
	"github.com/gopherlab/gopherlab/kernel/display"
	"github.com/gopherlab/gopherlab/ops/observe"
	"github.com/gopherlab/gopherlab/plots"
)

const (
	maxSeeds        = 1000 // that are reported
	pictureInterval = time.Second
)

// The observer stops the library at an interrupt, shows its progress, and tells
// the session what a result depends on.
type observer struct {
	tasks sync.Map // of *task, by number
	files sync.Map // the versions that have been hashed
	seeds sync.Map
	count atomic.Int32 // of seeds
}

type task struct {
	bar     *display.Bar
	drawn   time.Time
	drawing atomic.Bool
}

// Poll ends the calling goroutine if its cell has been stopped.
func (*observer) Poll() {
	if atomic.LoadInt32(&cellrt.Doomed) != 0 {
		cellrt.Poll()
	}
}

// Progress shows a bar, and for a solver its residuals so far.
func (o *observer) Progress(p observe.Progress) {
	known, ok := o.tasks.Load(p.Task)
	if p.Ended {
		if ok {
			o.tasks.Delete(p.Task)
			known.(*task).bar.Done()
		}
		return
	}
	if !ok {
		known = &task{bar: display.Progress(p.Label, 0), drawn: time.Now()}
		o.tasks.Store(p.Task, known)
	}
	t := known.(*task)
	if len(p.History) > 1 && time.Since(t.drawn) > pictureInterval && t.drawing.CompareAndSwap(false, true) {
		t.drawn = time.Now()
		go t.draw(p.Label, slices.Clone(p.History))
	}
	t.bar.Report(p.Steps, p.Fraction)
}

func (t *task) draw(label string, history []float64) {
	defer t.drawing.Store(false)
	defer func() { _ = recover() }() // a history that cannot be drawn leaves the bar alone
	png, _ := plots.Residuals(label, history).SimpleRender()[display.MIMETypePNG].([]byte)
	t.bar.Illustrate(png)
}

// Opened reports the file's hash, once for each version of it.
func (o *observer) Opened(path string) {
	path, err := filepath.Abs(path)
	if err != nil {
		return
	}
	// Reading a pipe would take its contents away from the reader.
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		return
	}
	if _, seen := o.files.LoadOrStore([...]any{path, info.Size(), info.ModTime()}, true); seen {
		return
	}
	file, err := os.Open(path)
	if err != nil {
		return // the reader reports it
	}
	defer file.Close()
	hash := sha256.New()
	for err == nil {
		o.Poll()
		_, err = io.CopyN(hash, file, 16<<20)
	}
	wire.Post(wire.Event{Opened: &wire.File{Path: path, SHA256: hex.EncodeToString(hash.Sum(nil))}})
}

// Seeded reports a seed, once.
func (o *observer) Seeded(seed uint64) {
	if o.count.Load() >= maxSeeds {
		return
	}
	if _, seen := o.seeds.LoadOrStore(seed, true); !seen {
		o.count.Add(1)
		wire.Post(wire.Event{Seed: &seed})
	}
}
