package display

import (
	"encoding/base64"
	"fmt"
	"html"
	"sync"
	"time"

	"github.com/gopherlab/gopherlab/internal/kernel/wire"
)

const (
	barDelay    = 500 * time.Millisecond // quicker work shows no bar
	barInterval = 200 * time.Millisecond
)

// A Bar shows how far some long work has come. It appears after half a second
// and goes when the work is done or its cell ends. Its methods are cheap enough for a loop, and
// safe to call from any goroutine.
type Bar struct {
	label string
	total int
	start time.Time

	mu      sync.Mutex
	next    time.Time // when to draw again
	place   *Handle
	picture []byte
	done    bool
}

// Progress returns a bar for work of so many steps.
func Progress(label string, total int) *Bar {
	now := time.Now()
	return &Bar{label: label, total: total, start: now, next: now.Add(barDelay)}
}

// Set says how many steps are done. The last one removes the bar.
func (b *Bar) Set(steps int) {
	if steps >= b.total {
		b.Done()
		return
	}
	b.Report(steps, float64(steps)/float64(b.total))
}

// Report is [Bar.Set] for work whose length is not known in advance. fraction
// is an estimate, from 0 to 1.
func (b *Bar) Report(steps int, fraction float64) {
	b.mu.Lock()
	defer b.mu.Unlock()
	now := time.Now()
	if b.done || now.Before(b.next) || !wire.Connected() {
		return
	}
	b.next = now.Add(barInterval)
	if !(fraction > 0) {
		fraction = 0
	}
	text := fmt.Sprintf("%s: %d steps, %.0f%%, %v", b.label, steps, 100*min(fraction, 1), now.Sub(b.start).Round(time.Second/10))
	page := fmt.Sprintf(`<progress value="%.3f"></progress> %s`, fraction, html.EscapeString(text))
	if b.picture != nil {
		page += `<br><img width="560" alt="progress" src="data:image/png;base64,` + base64.StdEncoding.EncodeToString(b.picture) + `">`
	}
	d := Transient(MakeData3(MIMETypeHTML, text, page))
	d.Metadata[wire.Bar] = true
	if b.place == nil {
		b.place = new(New(d))
	} else {
		b.place.Update(d)
	}
}

// Illustrate puts a PNG picture under the bar, from the next report on.
func (b *Bar) Illustrate(png []byte) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.picture = png
}

// Done removes the bar.
func (b *Bar) Done() {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.place != nil && !b.done {
		b.place.Update(Transient(""))
	}
	b.done = true
}
