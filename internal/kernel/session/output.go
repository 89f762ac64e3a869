package session

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"
	"unicode/utf8"

	"github.com/gopherlab/gopherlab/internal/kernel/wire"
)

// Data is one value in several MIME types, ready for JSON as Jupyter wants it.
type Data struct {
	Data     map[string]any
	Metadata map[string]any // never nil
	ID       string         // by which it can be updated, or ""
	Panel    *wire.Panel    // controls that can be shown in its place, for [Session.Move], or nil
}

func dataOf(b *wire.Bundle) Data {
	d := Data(*b)
	if d.Data == nil {
		d.Data = map[string]any{}
	}
	if d.Metadata == nil {
		d.Metadata = map[string]any{}
	}
	return d
}

// A Sink takes a cell's output. Its methods are called in order, one at a time,
// from any goroutine.
type Sink interface {
	// Stream takes text for "stdout" or "stderr".
	Stream(name, text string)
	// Display takes something to show.
	Display(d Data)
	// Update replaces what has been shown with d.ID, perhaps by an earlier cell.
	Update(d Data)
	// Clear removes the output so far, at once or when the next arrives.
	Clear(wait bool)
	// Result takes the value of the cell. It comes last, if at all.
	Result(d Data)
}

const (
	batchTime   = 30 * time.Millisecond
	maxText     = 2 << 20 // bytes that a cell shows from the start of its output
	tailText    = 8 << 10 // and from its end
	maxMessages = 2000    // displays and changes of stream
)

// output batches and caps what goes to the sink.
type output struct {
	mu    sync.Mutex
	sink  Sink
	timer *time.Timer

	name    string // of the stream that text is for
	text    []byte
	updates []Data   // the latest for each id
	bars    []string // the ids of the progress bars that are showing

	bytes, messages int
	tail            []byte // the end of the text that has been dropped
	dropped         int    // bytes
	skipped         int    // displays
}

// direct ends the output so far, and sends what follows to another sink, which
// may be nil. It returns the one before.
func (o *output) direct(sink Sink) Sink {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.finish()
	sink, o.sink = o.sink, sink
	return sink
}

// end ends the output of a cell, with its result if it has one.
func (o *output) end(result *wire.Bundle) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.finish(); result != nil && o.sink != nil {
		o.sink.Result(dataOf(result))
	}
}

// watch keeps track of the progress bars.
func (o *output) watch(b *wire.Bundle) {
	o.bars = slices.DeleteFunc(o.bars, func(id string) bool { return id == b.ID })
	if b.Metadata[wire.Bar] != nil {
		o.bars = append(o.bars, b.ID)
	}
}

func (o *output) finish() {
	for _, id := range o.bars { // of work that was left early, or whose worker died
		o.updates = append(o.updates, transient("", id))
	}
	o.bars = nil
	o.send(true)
	if tail := o.tail[max(len(o.tail)-tailText, 0):]; o.dropped > 0 {
		if _, lines, found := strings.Cut(string(tail), "\n"); found && lines != "" && o.dropped > len(tail) {
			tail = []byte(lines)
		}
		o.sink.Stream("stderr", fmt.Sprintf("[%d bytes left out; the output ends with:]\n", o.dropped-len(tail)))
		o.sink.Stream("stdout", strings.ToValidUTF8(string(tail), "\uFFFD"))
	}
	if o.skipped > 0 {
		o.sink.Stream("stderr", fmt.Sprintf("[%d displays left out]\n", o.skipped))
	}
	o.resetCaps()
}

func (o *output) resetCaps() { o.bytes, o.messages, o.tail, o.dropped, o.skipped = 0, 0, nil, 0, 0 }

func (o *output) flush() {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.send(false)
}

// send passes on the batch. Unless it is the last, it keeps a character that has
// come only in part.
func (o *output) send(last bool) {
	o.timer = nil
	end := len(o.text)
	for i := max(end-utf8.UTFMax+1, 0); !last && i < end; i++ {
		if utf8.RuneStart(o.text[i]) && !utf8.FullRune(o.text[i:]) {
			end = i
		}
	}
	if end > 0 {
		o.sink.Stream(o.name, strings.ToValidUTF8(string(o.text[:end]), "\uFFFD"))
	}
	for _, d := range o.updates {
		o.sink.Update(d)
	}
	o.text, o.updates = append([]byte(nil), o.text[end:]...), nil
}

func (o *output) sendSoon() {
	if o.timer == nil {
		o.timer = time.AfterFunc(batchTime, o.flush)
	}
}

func (o *output) stream(name string, text []byte) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if len(text) == 0 || o.sink == nil {
		return
	}
	room := maxText - o.bytes
	if o.messages >= maxMessages {
		room = 0
	} else if name != o.name && room > 0 {
		o.send(true)
		o.name, o.messages = name, o.messages+1
	}
	shown, rest := text[:min(len(text), room)], text[min(len(text), room):]
	o.text, o.bytes = append(o.text, shown...), o.bytes+len(shown)
	o.sendSoon()
	if len(rest) > 0 && o.dropped == 0 {
		o.send(true)
		o.sink.Stream("stderr", "\n[too much output: the rest is left out, but for its end]\n")
	}
	o.dropped, o.tail = o.dropped+len(rest), append(o.tail, rest...)
	if len(o.tail) > 16*tailText {
		o.tail = append(o.tail[:0], o.tail[len(o.tail)-tailText:]...)
	}
}

func (o *output) warn(lines []string) {
	for _, line := range lines {
		o.stream("stderr", []byte(line+"\n"))
	}
}

// event passes on an event, if it is output.
func (o *output) event(e wire.Event) {
	o.stream("stderr", e.Stderr)
	o.mu.Lock()
	defer o.mu.Unlock()
	switch {
	case o.sink == nil:
	case e.Update != nil:
		o.watch(e.Update)
		o.updates = append(slices.DeleteFunc(o.updates, func(d Data) bool {
			return d.ID == e.Update.ID
		}), dataOf(e.Update))
		o.sendSoon()
	case e.Display != nil && o.messages >= maxMessages:
		o.skipped++
	case e.Display != nil:
		o.send(true)
		o.messages++
		o.watch(e.Display)
		o.sink.Display(dataOf(e.Display))
	case e.Clear != nil:
		o.send(true)
		o.resetCaps()
		o.sink.Clear(*e.Clear)
	}
}
