package sweep

import (
	"fmt"
	"io"
	"maps"
	"os"
	"slices"

	"github.com/gopherlab/gopherlab/internal/kernel/runner"
)

// resume returns the stored results that still hold, and pending for the other points, and
// says why any is out of date. Such a result is set aside, and comes back if its cause does.
func (p *plan) resume(log io.Writer) []result {
	fingerprints := map[string]string{} // most points read the same files
	outOfDate := func(r result) string {
		if name := r.run.Changed(fingerprints); name != "" {
			return name + " has changed"
		}
		if !p.adopt(r.kind) {
			return fmt.Sprintf("they ran on a %s, and this sweep uses a %s", r.kind, p.Kind)
		}
		return ""
	}
	results, causes := make([]result, len(p.Points)), map[string]int{}
	for i, point := range p.Points {
		path := p.path(point)
		aside := runner.Beside(path, ".old.ipynb")
		r, cause := p.read(path), ""
		if r.status == done {
			cause = outOfDate(r)
		}
		if r.status != done || cause != "" {
			earlier := p.read(aside)
			switch {
			case earlier.status == done && outOfDate(earlier) == "" && exchange(path, aside):
				r, cause = earlier, ""
			case r.status != done && earlier.status == done:
				os.Remove(path) // a failure is worth less than what is aside
				r = result{status: pending}
			default:
				_ = os.Rename(path, aside) // most points have none
				r = result{status: pending}
			}
		}
		r.run = nil
		results[i] = r
		causes[cause]++
	}
	delete(causes, "")
	const mostCauses = 5
	for _, cause := range slices.Sorted(maps.Keys(causes))[:min(len(causes), mostCauses)] {
		fmt.Fprintf(log, "%d points run again, since %s\n", causes[cause], cause)
	}
	return results
}

// exchange swaps two files, of which the first may be missing.
func exchange(path, aside string) bool {
	between := aside + ".tmp"
	_ = os.Rename(path, between)
	err := os.Rename(aside, path)
	_ = os.Rename(between, aside)
	return err == nil
}

// adopt reports whether a result of a kind of device belongs into the table.
// If the plan has no kind yet, the first result that has one decides.
func (p *plan) adopt(kind string) bool {
	if p.Kind == "" {
		p.Kind = kind
	}
	return kind == "" || kind == p.Kind
}
