package worker

import (
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gopherlab/gopherlab/internal/kernel/wire"
	"github.com/gopherlab/gopherlab/internal/observe"
	"github.com/gopherlab/gopherlab/kernel/cellrt"
	"github.com/gopherlab/gopherlab/kernel/display"
	"github.com/gopherlab/gopherlab/plots"
)

const (
	maxSeeds        = 1000 // that are reported
	maxStreams      = 100
	pictureInterval = time.Second
)

// The observer stops the library at an interrupt, shows its progress, and tells
// the session what a result depends on.
type observer struct {
	tasks   sync.Map // of *task, by number
	seeds   firstFew[uint64]
	streams firstFew[wire.Stream]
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

// Opened reports a file that a reader is about to open, or to find missing.
func (*observer) Opened(path string) { inputs.opened(path, reading) }

// Seeded reports a seed, once.
func (o *observer) Seeded(seed uint64) {
	if o.seeds.add(seed, maxSeeds) {
		wire.Post(wire.Event{Seed: &seed})
	}
}

// Drew reports a stream of random numbers that is in use, once.
func (o *observer) Drew(seed, stream uint64) {
	if s := (wire.Stream{Seed: seed, Stream: stream}); o.streams.add(s, maxStreams) {
		wire.Post(wire.Event{Stream: new(s)})
	}
}

// firstFew is a set that stops growing, and then costs next to nothing.
type firstFew[K comparable] struct {
	keys  sync.Map
	count atomic.Int32
}

// add reports whether key is new and there was room for it.
func (f *firstFew[K]) add(key K, limit int32) bool {
	if f.count.Load() >= limit {
		return false
	}
	_, seen := f.keys.LoadOrStore(key, true)
	if !seen {
		f.count.Add(1)
	}
	return !seen
}
