package sweep

import (
	"context"
	"encoding/csv"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/gopherlab/gopherlab/internal/kernel/runner"
	"github.com/gopherlab/gopherlab/internal/kernel/session"
	"github.com/gopherlab/gopherlab/internal/kernel/verify"
)

// IsSweep reports whether a path names the table of a sweep or the folder of its points.
func IsSweep(path string) bool {
	ext := filepath.Ext(filepath.Clean(path))
	return strings.EqualFold(ext, ".csv") || ext == ".points"
}

// Verify runs every point of a sweep's table again, so many at once, and checks
// that its notebook reproduces and that its row has the notebook's values.
func Verify(ctx context.Context, path string, opt verify.Options, jobs int, log io.Writer) (*verify.Report, error) {
	if path = filepath.Clean(path); filepath.Ext(path) == ".points" {
		path = runner.Beside(path, ".csv")
	}
	rows, err := readTable(path)
	if err != nil {
		return nil, err
	}
	gpus, _ := localGPUs() // the report notes another device
	var mu sync.Mutex
	ended := 0
	inLanes(ctx, rows, jobs, gpus, func(r *row, env []string) {
		opt := opt
		opt.Session.Env = env
		r.verify(ctx, filepath.Dir(path), opt)
		mu.Lock()
		defer mu.Unlock()
		if ended++; ctx.Err() == nil {
			outcome := map[bool]string{true: "ok", false: "differs"}[len(r.report.Differences) == 0]
			fmt.Fprintf(log, "[%d/%d] %s: %s\n", ended, len(rows), r.label, outcome)
		}
	})
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	all := &verify.Report{Exact: true, Points: len(rows)}
	for _, r := range rows {
		all.Cells, all.Exact = all.Cells+r.report.Cells, all.Exact && r.report.Exact
		all.Notes, all.Skipped = union(all.Notes, r.report.Notes), union(all.Skipped, r.report.Skipped)
		for _, d := range r.report.Differences {
			all.Differences = append(all.Differences, r.label+": "+d)
		}
	}
	return all, nil
}

func union(lines, more []string) []string {
	return append(lines, slices.DeleteFunc(more, func(line string) bool { return slices.Contains(lines, line) })...)
}

// A row is one point of a table.
type row struct {
	fields map[string]string // by column
	label  string
	report *verify.Report
}

func readTable(path string) (rows []*row, err error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	reader := csv.NewReader(strings.NewReader(strings.TrimPrefix(string(data), "\ufeff")))
	reader.TrimLeadingSpace = true
	lines, err := reader.ReadAll()
	const advice = "give the table as gopherlab sweep wrote it, with commas; the same sweep writes it again"
	if err != nil {
		return nil, fmt.Errorf("%s: %w; %s", path, err, advice)
	}
	if len(lines) < 2 || !slices.Contains(lines[0], "notebook") || !slices.Contains(lines[0], "status") {
		return nil, fmt.Errorf("%s has no rows under the columns status and notebook; %s", path, advice)
	}
	for i, line := range lines[1:] {
		r := &row{fields: map[string]string{}, label: fmt.Sprint("row ", i+2)}
		for j, column := range lines[0] {
			r.fields[column] = strings.TrimSpace(line[j])
		}
		if strings.Join(line, "") != "" {
			rows = append(rows, r)
		}
	}
	return rows, nil
}

func (r *row) verify(ctx context.Context, dir string, opt verify.Options) {
	r.report = &verify.Report{Exact: true}
	if status := r.fields["status"]; status != done {
		r.report.Differences = []string{fmt.Sprintf("its status is %q, so it has no result to verify", status)}
		return
	}
	path := filepath.Join(dir, r.fields["notebook"])
	stored := new(plan).read(path)
	if stored.status != done {
		r.report.Differences = []string{fmt.Sprintf("its notebook %s is missing or holds no whole run", path)}
		return
	}
	mismatches := r.compare(stored)
	if report, err := verify.File(ctx, path, opt); err != nil {
		r.report.Differences = []string{err.Error()}
	} else {
		r.report = report
	}
	r.report.Differences = append(mismatches, r.report.Differences...)
}

// compare labels the row, and returns the fields that are not those of its notebook.
func (r *row) compare(stored result) (mismatches []string) {
	var point Point
	for _, name := range slices.Sorted(maps.Keys(stored.run.Parameters)) {
		point = append(point, session.Param{Name: name, Value: stored.run.Parameters[name]})
	}
	r.label = point.String()
	table := tabulate(&plan{Points: []Point{point}}, []result{stored})
	for j, column := range table[0][:len(table[0])-len(statusColumns)] {
		got, want := r.fields[column], strings.TrimSpace(table[1][j])
		if got != want && !sameNumber(got, want) {
			const text = "the table has %.60q under %s, but the point's notebook has %.60q"
			mismatches = append(mismatches, fmt.Sprintf(text, got, column, want))
		}
	}
	return mismatches
}

func sameNumber(a, b string) bool {
	x, errA := strconv.ParseFloat(a, 64)
	y, errB := strconv.ParseFloat(b, 64)
	return errA == nil && errB == nil && x == y
}
