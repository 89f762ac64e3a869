package verify

import (
	"bytes"
	"encoding/json"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/gopherlab/gopherlab/internal/kernel/session"
)

// recordsOf returns the names of the values that the cell with this count set last, in either run.
func (c *comparer) recordsOf(count int) (names []string) {
	for _, r := range slices.Concat(c.before.Records, c.after.Records) {
		if max(c.before.RecordedIn[r.Name], c.after.RecordedIn[r.Name]) == count {
			names = append(names, r.Name)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// records compares the values that the cell with this count set last.
func (c *comparer) records(count int) string {
	values := textComparer{exact: c.text.exact, tol: c.text.tol, devices: c.text.devices, unrounded: true}
	for _, name := range c.recordsOf(count) {
		if !c.before.known() {
			c.skip("the recorded value " + name + ", which the notebook does not store")
			continue
		}
		was, is := c.before.record(name), c.after.record(name)
		// The new run says where the timings are, since it knows their types.
		skipped := map[string]bool{}
		spell := func(r session.Record) string {
			if r.Value == nil {
				return "(none)"
			}
			return encode(untimed(decode(r.Value), is.Timings, name, skipped))
		}
		d := values.difference(spell(was), spell(is))
		for _, path := range slices.Sorted(maps.Keys(skipped)) {
			c.skip("the recorded timing " + path)
		}
		if d != "" {
			return "the recorded value " + name + d
		}
	}
	return ""
}

func (o outcome) record(name string) session.Record {
	if at := slices.IndexFunc(o.Records, func(r session.Record) bool { return r.Name == name }); at >= 0 {
		return o.Records[at]
	}
	return session.Record{}
}

// untimed blanks out the parts of a value that are timings, and notes their paths.
func untimed(value, timings any, path string, skipped map[string]bool) any {
	if timings == true {
		skipped[path] = true
		return "<timing>"
	}
	where, _ := timings.(map[string]any)
	for key, below := range where {
		switch v := value.(type) {
		case map[string]any:
			if field, ok := v[key]; ok {
				v[key] = untimed(field, below, path+"."+key, skipped)
			}
		case []any:
			if i, err := strconv.Atoi(key); err == nil && i < len(v) {
				v[i] = untimed(v[i], below, path+"[]", skipped)
			}
		}
	}
	return value
}

// decode reads JSON so that [encode] writes it in one way, whichever program saved it last.
func decode(data []byte) (value any) {
	d := json.NewDecoder(bytes.NewReader(data))
	d.UseNumber()
	_ = d.Decode(&value) // it was part of a notebook or of an event
	return respelled(value)
}

func encode(value any) string {
	var text strings.Builder
	e := json.NewEncoder(&text)
	e.SetEscapeHTML(false)
	_ = e.Encode(value)
	return strings.TrimSpace(text.String())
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
