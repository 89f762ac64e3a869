package verify

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/gopherlab/gopherlab/internal/kernel/notebook"
	"github.com/gopherlab/gopherlab/internal/kernel/runner"
)

// tagTiming marks a cell whose whole output depends on the clock.
const tagTiming = "timing"

var (
	// readsClock matches code that can learn how long something took.
	readsClock = regexp.MustCompile(`\btime\.(Now|Since|Until)\b|\btesting\.Benchmark\b|\.\w*(Time|Elapsed|[sS]econds)\b`)
	// namesTiming matches the name of a recorded timing.
	namesTiming = regexp.MustCompile(`(?i:(^|[^a-z])(time|seconds|secs?|elapsed|duration|[mnu]s)$)|[a-z](Time|Seconds|Duration)$`)
)

// A comparer compares the cells of two runs, in order.
type comparer struct {
	before, after outcome
	text          textComparer

	pictures, timings int // passed over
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
	c.text.clock = c.text.clock || readsClock.MatchString(is.Source)
	a, b := parts(was), parts(is)
	failed := func(p part) bool { return p.kind == "error" }
	if at := slices.IndexFunc(b, failed); at >= 0 && !slices.ContainsFunc(a, failed) {
		return "it now fails with " + b[at].text
	}
	if is.HasTag(tagTiming) {
		c.timings++
		return ""
	}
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
			c.pictures++
		case a[i].picture():
			if strings.TrimSpace(a[i].text) != strings.TrimSpace(b[i].text) {
				return "its picture is another"
			}
		default:
			if d := c.text.difference(a[i].text, b[i].text); d != "" {
				if readsClock.MatchString(is.Source) {
					d += fmt.Sprintf("\n  If that is a timing, print it with its unit, or tag the cell %q.", tagTiming)
				}
				return a[i].kind + d
			}
		}
	}
	return ""
}

// records compares the values that the cell with this count set last, in either run.
func (c *comparer) records(count int) string {
	if !c.before.known() {
		return ""
	}
	was, is := c.before.Values(), c.after.Values()
	names := maps.Clone(is)
	maps.Copy(names, was)
	values := textComparer{exact: c.text.exact, tol: c.text.tol, devices: c.text.devices, unrounded: true}
	for _, name := range slices.Sorted(maps.Keys(names)) {
		if max(c.before.RecordedIn[name], c.after.RecordedIn[name]) != count || c.text.clock && namesTiming.MatchString(name) {
			continue
		}
		if d := values.difference(untimed(was[name]), untimed(is[name])); d != "" {
			return "the recorded value " + name + d
		}
	}
	return ""
}

// solverTimes matches the fields of a recorded solve.Result that are timings.
var solverTimes = regexp.MustCompile(`"(Setup|Solve)Time":\d+`)

func untimed(record []byte) string { return solverTimes.ReplaceAllString(canonical(record), "") }

// canonical writes JSON in one way, whichever program saved it last.
func canonical(data []byte) string {
	var value any
	d := json.NewDecoder(bytes.NewReader(data))
	d.UseNumber()
	if d.Decode(&value) != nil {
		return "(none)"
	}
	data, _ = json.Marshal(respelled(value))
	return string(data)
}

// respelled gives each number one spelling, as 1e-9 for 1e-09. Whole numbers keep all their digits.
func respelled(value any) any {
	switch v := value.(type) {
	case json.Number:
		if x, err := v.Float64(); err == nil && strings.ContainsAny(string(v), ".eE") {
			return x
		}
	case []any:
		for i := range v {
			v[i] = respelled(v[i])
		}
	case map[string]any:
		for key := range v {
			v[key] = respelled(v[key])
		}
	}
	return value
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
			text, ok := o.Data[mime].(string)
			if !ok {
				data, _ := json.Marshal(o.Data[mime])
				text = canonical(data)
			}
			all = append(all, part{mime, text})
		}
	}
	return all
}
