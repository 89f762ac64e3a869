package runner

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"

	"github.com/gopherlab/gopherlab/internal/kernel/notebook"
	"github.com/gopherlab/gopherlab/internal/kernel/session"
)

// A collector stores output in cells as a front end would. Output may come at
// any time, from goroutines that outlive their cell.
type collector struct {
	stdout, stderr io.Writer

	mu       sync.Mutex
	closed   bool
	displays map[string][]placed     // by display id
	clearing map[*notebook.Cell]bool // the next output replaces all before it
	stream   *notebook.Output        // the one whose text is in text
	text     *strings.Builder
}

type placed struct {
	cell   *notebook.Cell
	output *notebook.Output
}

func newCollector(stdout, stderr io.Writer) *collector {
	if stdout == nil {
		stdout, stderr = io.Discard, io.Discard
	}
	return &collector{stdout: stdout, stderr: stderr, displays: map[string][]placed{}, clearing: map[*notebook.Cell]bool{}}
}

// locked runs f while no output arrives, or not at all once the collector is closed.
func (c *collector) locked(f func()) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if !c.closed {
		f()
	}
}

func (c *collector) close() { c.locked(func() { c.closed = true }) }

// A sink is the [session.Sink] of one cell.
type sink struct {
	*collector
	cell *notebook.Cell
}

func (s sink) add(o *notebook.Output) {
	if s.clearing[s.cell] {
		s.cell.Outputs, s.clearing[s.cell] = nil, false
	}
	s.cell.Outputs = append(s.cell.Outputs, o)
}

// Stream adds text to the last output, if that is of the same stream.
func (s sink) Stream(name, text string) {
	s.locked(func() {
		n := len(s.cell.Outputs)
		if n == 0 || s.cell.Outputs[n-1] != s.stream || s.stream.Name != name || s.clearing[s.cell] {
			s.stream, s.text = &notebook.Output{Type: notebook.Stream, Name: name}, &strings.Builder{}
			s.add(s.stream)
		}
		s.text.WriteString(text)
		s.stream.Text = s.text.String()
		if name == "stderr" {
			fmt.Fprint(s.stderr, text)
		} else {
			fmt.Fprint(s.stdout, text)
		}
	})
}

// Display adds something to show.
func (s sink) Display(d session.Data) { s.show(notebook.Display, d) }

// Result adds the cell's value.
func (s sink) Result(d session.Data) { s.show(notebook.Result, d) }

func (s sink) show(kind string, d session.Data) {
	s.Update(d) // front ends show the same under one id everywhere
	s.locked(func() {
		o := &notebook.Output{Type: kind, Data: d.Data, Metadata: d.Metadata}
		s.add(o)
		if d.ID != "" {
			s.displays[d.ID] = append(s.displays[d.ID], placed{s.cell, o})
		}
		if text, _ := d.Data["text/plain"].(string); text != "" && (d.ID == "" || !Transient(o)) {
			fmt.Fprintln(s.stdout, strings.TrimSuffix(text, "\n"))
		}
	})
}

// Update replaces what is shown under an id, in any cell.
func (s sink) Update(d session.Data) {
	s.locked(func() {
		for _, p := range s.displays[d.ID] {
			p.output.Data, p.output.Metadata = d.Data, d.Metadata
			if Transient(p.output) && len(d.Data) == 1 && d.Data["text/plain"] == "" { // a progress bar has ended
				p.cell.Outputs = slices.DeleteFunc(p.cell.Outputs, func(o *notebook.Output) bool { return o == p.output })
			}
		}
	})
}

// Clear removes the cell's output, at once or when the next arrives.
func (s sink) Clear(wait bool) {
	s.locked(func() {
		if s.clearing[s.cell] = wait; !wait {
			s.cell.Outputs = nil
		}
	})
}

func (s sink) fail(e *session.Error) {
	s.locked(func() {
		s.add(&notebook.Output{Type: notebook.Error, Name: e.Name, Text: e.Value, Traceback: e.Traceback})
		fmt.Fprintln(s.stderr, strings.Join(e.Traceback, "\n"))
	})
}

// Transient reports whether the kernel has marked an output as depending on the clock.
func Transient(o *notebook.Output) bool {
	var mark struct{ Transient bool }
	return o.Metadata.Get("gopherlab", &mark) == nil && mark.Transient
}
