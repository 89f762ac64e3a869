package sweep

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"maps"
	"path/filepath"
	"slices"

	"github.com/gopherlab/gopherlab/internal/safefile"
	"github.com/gopherlab/gopherlab/internal/spreadsheet"
)

var statusColumns = []string{"status", "error", "notebook"}

func writeTable(path string, p *plan, results []result) error {
	var buf bytes.Buffer
	if err := csv.NewWriter(&buf).WriteAll(tabulate(p, results)); err != nil {
		return err
	}
	return safefile.Write(path, buf.Bytes(), 0o666)
}

// tabulate returns a header and a row for each point: its parameters, its recorded values and its status.
func tabulate(p *plan, results []result) [][]string {
	var names []string
	values := make([]map[string]string, len(results))
	seen := map[string]bool{}
	for i, r := range results {
		values[i] = map[string]string{}
		for _, record := range r.records {
			flatten(record.Name, record.Value, func(name, value string) {
				if values[i][name] = value; !seen[name] {
					names, seen[name] = append(names, name), true
				}
			})
		}
	}
	rows := [][]string{header(p.Points[0], names)}
	for i, point := range p.Points {
		var row []string
		for _, param := range point {
			row = append(row, param.Value)
		}
		for _, name := range names {
			row = append(row, values[i][name])
		}
		file := ""
		if results[i].status != pending {
			file = filepath.Join(filepath.Base(p.Folder), filepath.Base(p.path(point)))
		}
		rows = append(rows, append(row, results[i].status, results[i].reason, file))
	}
	for _, row := range rows {
		for j := range row {
			row[j] = spreadsheet.Inert(row[j])
		}
	}
	return rows
}

// header names each column once, by a prefix where names clash.
func header(point Point, records []string) (columns []string) {
	taken := map[string]bool{}
	for _, name := range statusColumns {
		taken[name] = true
	}
	add := func(prefix, name string) {
		for taken[name] {
			name = prefix + name
		}
		columns, taken[name] = append(columns, name), true
	}
	for _, param := range point {
		add("parameter.", param.Name)
	}
	for _, name := range records {
		add("recorded.", name)
	}
	return append(columns, statusColumns...)
}

// flatten gives each field of a struct or map a column of its own. A list stays JSON.
func flatten(name string, value json.RawMessage, put func(name, value string)) {
	var fields map[string]json.RawMessage
	var text string
	switch {
	case json.Unmarshal(value, &text) == nil:
		put(name, text)
	case json.Unmarshal(value, &fields) == nil:
		for _, key := range slices.Sorted(maps.Keys(fields)) {
			flatten(name+"."+key, fields[key], put)
		}
	default:
		put(name, string(value))
	}
}
