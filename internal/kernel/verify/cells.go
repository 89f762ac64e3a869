package verify

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/gopherlab/gopherlab/internal/kernel/jupyter"
	"github.com/gopherlab/gopherlab/internal/kernel/notebook"
	"github.com/gopherlab/gopherlab/internal/kernel/runner"
)

// tagTiming marks a cell whose whole output depends on the clock.
const tagTiming = "timing"

// A comparer compares the cells of two runs, in order.
type comparer struct {
	before, after outcome
	text          textComparer

	formatted []string // the units of time that formats of the cells so far put behind numbers
	skipped   []string // what has been passed over in this cell
}

func (c *comparer) skip(what string) {
	if !slices.Contains(c.skipped, what) {
		c.skipped = append(c.skipped, what)
	}
}

func newComparer(before, after outcome, exact bool, tol Tolerance) *comparer {
	c := &comparer{before: before, after: after, text: textComparer{exact: exact, tol: tol}}
	if before.Device != after.Device {
		c.text.devices = slices.DeleteFunc([]string{before.Device, after.Device}, func(s string) bool { return s == "" })
	}
	return c
}

// cell returns the first difference between two results of a cell, or "".
func (c *comparer) cell(was, is *notebook.Cell) string {
	c.skipped = nil
	a, b := parts(was), parts(is)
	failed := func(p part) bool { return p.kind == "error" }
	if at := slices.IndexFunc(b, failed); at >= 0 && !slices.ContainsFunc(a, failed) {
		return "it now fails with " + b[at].text
	}
	if is.HasTag(tagTiming) {
		c.skip(fmt.Sprintf("all output, as the cell is tagged %q", tagTiming))
		for _, name := range c.recordsOf(is.Count) {
			c.skip("the recorded value " + name)
		}
		return ""
	}
	if slices.ContainsFunc(is.Outputs, runner.Transient) {
		c.skip("output that is marked as depending on the clock")
	}
	c.formatted = append(c.formatted, unitsIn(is.Source, formatsUnit)...)
	c.text.ownUnits, c.text.skip = append(unitsIn(is.Source, spellsUnit), c.formatted...), c.skip
	if d := c.records(is.Count); d != "" {
		return d
	}
	for i := range max(len(a), len(b)) {
		switch {
		case i >= len(a):
			return "there is new output: " + b[i].String()
		case i >= len(b):
			return "output is missing: " + a[i].String()
		case a[i].kind != b[i].kind:
			return fmt.Sprintf("its output is of another kind\n  was: %v\n  now: %v", a[i], b[i])
		case a[i].picture() && !c.text.exact:
			c.skip("pictures, which only an exact check compares")
		case a[i].picture():
			if strings.TrimSpace(a[i].text) != strings.TrimSpace(b[i].text) {
				return "its picture is another"
			}
		default:
			if d := c.text.difference(a[i].text, b[i].text); d != "" {
				return a[i].kind + d
			}
		}
	}
	return ""
}

// A part is a run of text on one stream, an error, or one form of a display.
type part struct{ kind, text string }

func (p part) picture() bool {
	return strings.HasPrefix(p.kind, "image/") || p.kind == "application/pdf" ||
		p.kind == "text/html" && (strings.Contains(p.text, ";base64,") || strings.Contains(p.text, "<svg"))
}

// String describes the part in a line.
func (p part) String() string {
	if p.picture() {
		return "a picture"
	}
	return fmt.Sprintf("%s %q", p.kind, excerpt(p.text, 0))
}

// parts lists what counts of a cell's output. How a stream was cut into messages does not.
func parts(cell *notebook.Cell) (all []part) {
	outputs := slices.DeleteFunc(slices.Clone(cell.Outputs), runner.Transient)
	var stream strings.Builder
	for i, o := range outputs {
		switch o.Type {
		case notebook.Stream:
			stream.WriteString(o.Text)
			if i+1 == len(outputs) || outputs[i+1].Type != notebook.Stream || outputs[i+1].Name != o.Name {
				all = append(all, part{o.Name, stream.String()})
				stream.Reset()
			}
		case notebook.Error:
			all = append(all, part{"error", o.Name + ": " + o.Text})
		}
		for _, mime := range slices.Sorted(maps.Keys(o.Data)) {
			if mime == jupyter.WidgetMIME {
				continue // the live form of controls, which the text beside it describes
			}
			text, ok := o.Data[mime].(string)
			if !ok {
				data, _ := json.Marshal(o.Data[mime])
				text = encode(decode(data))
			}
			all = append(all, part{mime, text})
		}
	}
	return all
}
